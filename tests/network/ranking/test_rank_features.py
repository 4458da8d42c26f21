"""The evidence, the shortlist and the features against their definitions on dense matrices."""

from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ranking_inputs import dense, edges_of, network_of, small_networks

from reportgen.core.workers import Workers
from reportgen.network import triangles
from reportgen.network.graph import Network
from reportgen.network.ranking import candidates, evidence, features, layers, linkage
from reportgen.network.ranking.crowds import crowd_edges
from reportgen.network.ranking.evidence import weigh_edges
from reportgen.network.ranking.sizes import ANY, Sizes
from reportgen.network.ranking.table import best_rivals, strongest_outsiders
from reportgen.network.sets import ProteinSets
from reportgen.network.simulate import simulate


def described(network, sizes=ANY, workers=None):
    weighed = weigh_edges(network, workers or Workers())
    sets = candidates.shortlist(weighed, sizes)
    found = features.describe(sets, weighed, (), None, workers or Workers())
    return list(sets), {name: values.tobytes() for name, values in found.items()}


def rank_of(value, values):
    return (values > value).sum() + ((values == value).sum() + 1) / 2


def cosine(rows):
    gram = rows @ rows.T
    return gram / np.sqrt(np.outer(gram.diagonal(), gram.diagonal()) + 1e-300)


def defined_views(network, core_ranks=50):
    n, weights = len(network.proteins), network.weights / network.weights.max()
    u = dense(network, weights)
    r = np.array([[rank_of(u[i, j], u[i][u[i] > 0]) for j in range(n)] for i in range(n)])
    u *= np.minimum(r, r.T) <= core_ranks
    mutual = 1 / np.sqrt(r * r.T)
    prominence = dense(network, [(1 + 2 * rank_of(w, weights) / n) ** -0.5 for w in weights])
    views = {
        "weight": u,
        "prominence": prominence,
        "eminence": prominence**3,
        "standing": np.sqrt(u * mutual),
        "shared": cosine(np.sign(u)),
        "overlap": cosine(u),
        "affinity": np.cbrt(u * mutual * cosine(u**2 + np.diag(u.max(axis=1) ** 2))),
    }
    return {name: view * (u > 0) for name, view in views.items()}


@given(small_networks(), st.sampled_from([2, 50]), st.sampled_from([3, 1000]))
def test_views_equal_their_definitions(network, core_ranks, wedges):
    with patch.object(evidence, "CORE_RANKS", core_ranks), patch.object(triangles, "WEDGES_PER_TASK", wedges):
        weighed = weigh_edges(network, Workers())
    for name, wanted in defined_views(network, core_ranks).items():
        np.testing.assert_allclose(dense(weighed.core, getattr(weighed, name)[:-1]), wanted, atol=1e-6)


def test_weights_above_the_99th_percentile_are_drawn_in():
    u = evidence.relative_weights(np.array([1.0] + [4.0] * 300 + [4 * np.e**3]))
    np.testing.assert_allclose(u[[0, 1, -1]], [0.25, 1, 4], rtol=1e-6)


@given(small_networks(), st.sampled_from([2, 12]), st.data())
def test_features_of_any_set_equal_brute_force(network, closest, data):
    views, n = defined_views(network), len(network.proteins)
    sets = data.draw(st.lists(st.sets(st.integers(0, n - 1), min_size=2), min_size=1, max_size=6))
    with patch.object(evidence, "CLOSEST_PARTNERS", closest), patch.object(features, "EDGES_PER_TASK", 10):
        weighed = weigh_edges(network, Workers())
        layer = features.LayerEvidence(weighed.weight, np.arange(n) % 2 == 0)
        domains = [("D",) * (i % 3) for i in range(n)]
        found = features.describe(ProteinSets.of(sets), weighed, [layer], domains, Workers())
    for k, x in enumerate(map(sorted, sets)):
        outsider = np.isin(np.arange(n), weighed.partners[x]) & ~np.isin(np.arange(n), x)
        inner = {name: v[np.ix_(x, x)].sum(axis=1) / (len(x) - 1) for name, v in views.items()}
        outer = {name: v[x] * outsider for name, v in views.items()}
        pull = {name: v.mean(axis=0).max() for name, v in outer.items()}
        wanted = {
            "margin": inner["affinity"].min() - pull["affinity"],
            "weakest member's standing": inner["standing"].min(),
            "inner standing": inner["standing"].mean(),
            "inner prominence": inner["prominence"].mean(),
            "inner shared partners": inner["shared"].mean(),
            "strongest outside standing": outer["standing"].max(),
            "mean outside weight": outer["weight"].max(axis=1).mean(),
            "least outside weight": outer["weight"].max(axis=1).min(),
            "pull by overlap": pull["overlap"],
            "pull by prominence": pull["prominence"],
            "margin by eminence": inner["eminence"].min() - pull["eminence"],
            "eminence kept inside": np.mean(
                inner["eminence"] * (len(x) - 1) / views["eminence"][x].sum(axis=1)
            ),
            "log partners": np.log(network.degrees[x]).mean(),
            "log size": np.log(len(x)),
            "inner evidence in network 1": inner["weight"].mean(),
            "pull in network 1": pull["weight"],
            "members in network 1": np.mean(np.array(x) % 2 == 0),
            "domain hits": np.log1p(np.array(x) % 3).mean(),
        }
        assert {name: values[k] for name, values in found.items()} == pytest.approx(wanted, abs=1e-6)


@given(small_networks(), st.sampled_from([2, 3]))
def test_the_small_shortlist_is_the_connected_sets_by_hold(network, size):
    affinity, n = defined_views(network)["affinity"], len(network.proteins)
    with patch.object(candidates, "INNER_PARTNERS", n), patch.object(evidence, "CLOSEST_PARTNERS", n):
        weighed = weigh_edges(network, Workers())
        with patch.object(candidates, "SETS_PER_PROTEIN", 1000):
            sets = list(candidates.most_cohesive(weighed, size))
        with patch.multiple(candidates, LEAST_SHORTLIST=1):
            assert list(candidates.most_cohesive(weighed, size)) == sets[: n // 2]
    edge = affinity > 0
    assert sorted(sets) == [
        x for x in combinations(range(n), size) if edge[np.ix_(x, x)].sum() >= 2 * (size - 1)
    ]
    assert (np.diff([affinity[np.ix_(x, x)].sum(axis=1).min() for x in sets]) < 1e-6).all()


def test_no_hub_fills_the_shortlist():
    weighed = weigh_edges(network_of([("hub", f"p{k}", k + 1) for k in range(500)]), Workers())
    assert len(candidates.most_cohesive(weighed, 2)) == candidates.SETS_PER_PROTEIN


@given(small_networks(), st.integers(0, 100), st.sampled_from([4, 100]))
def test_linkage_equals_joining_one_pair_at_a_time(network, seed, largest):
    values = np.random.default_rng(seed).random(len(network.edges))
    matrix, clusters, wanted = dense(network, values), [(p,) for p in range(len(network.proteins))], {}
    while len(clusters) > 1:
        close, a, b = max((matrix[np.ix_(a, b)].mean(), a, b) for a, b in combinations(clusters, 2))
        if not close:
            break
        clusters = [other for other in clusters if other not in (a, b)]
        if len(a + b) <= largest:
            clusters.append(tuple(sorted(a + b)))
            wanted[clusters[-1]] = close
    with patch.object(linkage, "LARGEST", largest):
        assert dict(zip(*linkage.linkage_clusters(network, values))) == pytest.approx(wanted, rel=1e-6)


@given(small_networks(), st.floats(1e-30, 1e30), st.randoms())
def test_order_direction_and_unit_change_nothing(network, unit, random):
    edges = [(*random.sample([a, b], 2), w * unit) for a, b, w in edges_of(network)]
    random.shuffle(edges)
    assert described(network) == described(network_of(edges))


def test_the_sizes_asked_for_only_filter_the_shortlist():
    network = simulate(1, 300).network
    everything = described(network)[0]
    assert len(set(everything)) == len(everything)
    for sizes in (Sizes(2, 2), Sizes(3, 5), Sizes(6, 6)):
        assert (
            described(network, sizes)[0] == [x for x in everything if sizes.low <= len(x) <= sizes.high] != []
        )


@pytest.mark.parametrize("processes", [False, True])
def test_many_tasks_give_the_bytes_of_a_serial_run(monkeypatch, processes):
    monkeypatch.setattr(triangles, "WEDGES_PER_TASK", 300)
    monkeypatch.setattr(features, "EDGES_PER_TASK", 10_000)
    network = simulate(1, 400).network
    with ThreadPoolExecutor(2) as threads, Workers(2, executor=None if processes else threads) as workers:
        assert len(list(triangles.triangles(network, workers))) > 3
        assert described(network, ANY, workers) == described(network)


@given(small_networks())
def test_evidence_columns_equal_brute_force(network):
    sets, w = ProteinSets.of(described(network)[0]), dense(network, network.weights)
    listed = list(map(set, sets))
    rivals = [next((k for k, y in enumerate(listed) if x & y and x != y), len(listed)) for x in listed]
    assert best_rivals(sets).tolist() == rivals
    for x, outsiders in zip(map(list, sets), strongest_outsiders(network, sets, 3)):
        best = w[x].max(axis=0) * ~np.isin(np.arange(len(w)), x)
        assert list(outsiders.items()) == [
            (p, best[p]) for p in np.argsort(-best, kind="stable")[:3] if best[p]
        ]


@pytest.mark.parametrize(
    ("size", "density", "rest", "set_aside"),
    [(300, 1, True, True), (300, 1, False, False), (150, 1, True, False), (500, 0.6, True, False)],
)
def test_only_a_large_dense_block_beside_other_edges_is_a_crowd(size, density, rest, set_aside):
    block = np.column_stack(np.triu_indices(size, 1))
    block = block[np.random.default_rng(0).random(len(block)) < density]
    edges = np.concatenate([block, [[size - 1, size], [size, size + 1]][: 1 + rest]])
    network = Network([f"p{k:03}" for k in range(edges.max() + 1)], edges, np.ones(len(edges)))
    assert (crowd_edges(network) == (edges < size).all(axis=1) & set_aside).all()


def test_two_networks_combine_as_by_hand():
    """Each has two edges among three proteins, and one of the four reports is a repeat, so the power is 2."""
    network = network_of([("A", "B", 1), ("B", "C", 1), ("C", "D", 1)])
    prominences = [layers.layer_prominence(network, np.array(w)) for w in ([9, 1, 0], [0, 700, 20])]
    first, second = (1 + 2 / 3) ** -0.5, (1 + 4 / 3) ** -0.5
    wanted = np.sqrt([first**2 / 2, (first**2 + second**2) / 2, second**2 / 2])
    votes = layers.vote_weights(network, prominences, Workers())
    np.testing.assert_allclose(layers.combined(network, prominences, votes).weights, wanted)
