"""The definitions of the trimer study, by brute force on dictionaries, and random networks to try them on."""

from itertools import combinations

import numpy as np
from hypothesis import strategies as st

from reportgen.network.graph import Network


def random_network(seed, proteins=12, density=0.35, levels=4):
    """Few distinct weights, so that ties are the rule."""
    rng = np.random.default_rng(seed)
    pairs = [(0, 1)] + [pair for pair in combinations(range(proteins), 2) if rng.random() < density]
    names = [[f"p{pair[end]:02}" for pair in pairs] for end in (0, 1)]
    return Network.from_pairs(*names, rng.integers(1, levels + 1, len(pairs)) / 2)


networks = st.builds(
    random_network,
    st.integers(0, 10**6),
    st.integers(2, 11),
    st.sampled_from([0.1, 0.3, 0.6, 1.0]),
    st.sampled_from([1, 3, 1000]),
)


def random_domains(network, seed=0):
    rng = np.random.default_rng(seed)
    return [tuple(sorted(rng.choice(["a", "b"], rng.integers(3)))) for _ in network.proteins]


def weights_of(network):
    return {frozenset(edge): w for edge, w in zip(network.edges.tolist(), network.weights.tolist())}


def named_edges(network):
    pairs = zip(network.edges.tolist(), network.weights.tolist())
    return {(network.proteins[i], network.proteins[j]): w for (i, j), w in pairs}


def connected(network, size):
    w = weights_of(network)
    sets = combinations(range(len(network.proteins)), size)
    return [x for x in sets if sum(frozenset(pair) in w for pair in combinations(x, 2)) >= size - 1]


def features(network, domains, x):
    w = weights_of(network)
    outside = [r for r in range(len(network.proteins)) if r not in x]
    inner = [w[frozenset(pair)] for pair in combinations(x, 2) if frozenset(pair) in w]
    outer = [w[frozenset((i, r))] for i in x for r in outside if frozenset((i, r)) in w] or [0]
    common = [
        (w[frozenset((i, r))], w[frozenset((j, r))])
        for i, j in combinations(x, 2)
        for r in outside
        if frozenset((i, r)) in w and frozenset((j, r)) in w
    ] or [(0, 0)]
    counts = [len(domains[i]) for i in x]
    shared = [max(outer), min(outer), max(map(min, common))]
    if len(x) == 2:
        return [inner[0], *shared, max(abs(a - b) for a, b in common), max(counts), min(counts)]
    return [max(inner), min(inner), *shared, max(counts), min(counts)]


def neighbour_means(scores, x):
    """`scores` maps every candidate to its y."""
    near = [y for other, y in scores.items() if other != x and set(other) & set(x)]
    parts = ([y for y in near if y > 0], [y for y in near if y < 0], near)
    return [sum(part) / len(part) if part else 0 for part in parts], len(near)
