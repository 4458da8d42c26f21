"""The graph, its candidates, their features and the domain kernel, against brute force."""

from itertools import permutations, product

import numpy as np
import pytest
import study_oracles as oracle
from hypothesis import given
from hypothesis import strategies as st

from reportgen.core.errors import InputError
from reportgen.network.graph import Network
from reportgen.network.paper import candidates, features
from reportgen.network.paper.domain_kernel import composition_classes, protein_classes

sizes = st.sampled_from([2, 3])
name = st.sampled_from(["7_1", "71", "071", "NA", "a", "B", "é"])


@given(st.lists(st.tuples(name, name, st.integers(1, 3)), min_size=1), st.randoms(use_true_random=False))
def test_the_network_is_the_same_in_any_order_or_direction(rows, rng):
    expected = {}
    for a, b, w in rows:
        if a != b:
            pair = (min(a, b), max(a, b))
            expected[pair] = max(w, expected.get(pair, 0))
    rng.shuffle(rows)
    network = Network.from_pairs(*zip(*[(a, b, w) if rng.random() < 0.5 else (b, a, w) for a, b, w in rows]))
    assert network.proteins == sorted({p for pair in expected for p in pair})
    assert list(oracle.named_edges(network).items()) == sorted(expected.items())


@given(oracle.networks)
def test_adjacency_and_look_up(network):
    w, n = oracle.weights_of(network), len(network.proteins)
    for i in range(n):
        own = slice(*network.starts[i : i + 2])
        assert network.neighbours[own].tolist() == [j for j in range(n) if frozenset((i, j)) in w]
        assert network.edge_ids[own].tolist() == network.find(i, network.neighbours[own]).tolist()
    pairs = list(product(range(n), repeat=2))
    assert network.weight(*zip(*pairs)).tolist() == [w.get(frozenset(pair), 0) for pair in pairs]


@pytest.mark.parametrize("block", [4, candidates.BLOCK])
@given(network=oracle.networks, size=sizes)
def test_candidates_and_features(block, network, size):
    domains = oracle.random_domains(network)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(candidates, "BLOCK", block)
        patch.setattr(features, "BLOCK", 4 * block)
        sets = candidates.connected_sets(network, size)
        found = features.Features(network, np.array(list(map(len, domains))), size)(sets)
    assert sorted(map(tuple, sets.tolist())) == oracle.connected(network, size)
    assert found.tolist() == [oracle.features(network, domains, x) for x in sets.tolist()]


@given(oracle.networks, sizes, st.lists(st.sets(st.integers(0, 12), min_size=2, max_size=6), max_size=12))
def test_examples(network, size, catalogue):
    complexes = sorted({tuple(sorted(members)) for members in catalogue})
    every = oracle.connected(network, size)
    within = [x for x in every if any(set(x) < set(members) for members in complexes)]
    found = candidates.examples(network, complexes, size)
    positives = [x for x in every if x in complexes and (size == 3 or x not in within)]
    assert list(map(tuple, found.positives.tolist())) == positives
    assert list(map(tuple, found.negatives.tolist())) == [x for x in within if x not in complexes]
    assert found.inside_larger == len(within)


@given(oracle.networks, sizes)
def test_the_kernel_is_one_where_a_permutation_pairs_off_the_families(network, size):
    domains, sets = oracle.random_domains(network), candidates.connected_sets(network, size)[:25]
    classes = composition_classes(protein_classes(domains), sets)
    for (x, g), (z, h) in product(zip(sets, classes), repeat=2):
        paired = any(all(set(domains[i]) == set(domains[j]) for i, j in zip(x, p)) for p in permutations(z))
        assert (g == h) == paired


def test_too_many_candidates_are_refused_before_any_is_made():
    leaves = [f"leaf{i}" for i in range(12_000)]
    star = Network.from_pairs(["hub"] * len(leaves), leaves, np.ones(len(leaves)))
    with pytest.raises(InputError, match="71,994,000 paths.*too many candidates.*min_weight"):
        candidates.connected_sets(star, 3)
