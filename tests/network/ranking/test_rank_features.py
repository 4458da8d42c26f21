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
from reportgen.network.ranking import candidates
from reportgen.network.ranking import evidence as rank_evidence
from reportgen.network.ranking import features as rank_features
from reportgen.network.ranking.evidence import weigh_edges
from reportgen.network.ranking.features import describe
from reportgen.network.ranking.table import best_rivals, strongest_outsiders
from reportgen.network.simulate import simulate


def shortlist(network, size, domains, workers):
    evidence = weigh_edges(network, workers)
    sets = candidates.most_cohesive(evidence, size)
    return sets.rows(), np.column_stack(list(describe(evidence, sets, domains, workers).values()))


def place(value, values):
    return (values > value).sum() + ((values == value).sum() + 1) / 2


def cosine(rows):
    gram = rows @ rows.T
    return gram / np.sqrt(np.outer(gram.diagonal(), gram.diagonal()) + 1e-300)


def defined_views(network, core_places):
    n, weights = len(network.proteins), network.weights / network.weights.max()
    u = dense(network, weights)
    r = np.array([[place(u[i, j], u[i][u[i] > 0]) for j in range(n)] for i in range(n)])
    u *= np.minimum(r, r.T) <= core_places
    mutual = 1 / np.sqrt(r * r.T)
    views = {
        "weight": u,
        "prominence": dense(network, [(1 + 2 * place(w, weights) / n) ** -0.5 for w in weights]),
        "standing": np.sqrt(u * mutual),
        "shared": cosine(np.sign(u)),
        "overlap": cosine(u),
        "affinity": np.cbrt(u * mutual * cosine(u**2 + np.diag(u.max(axis=1) ** 2))),
    }
    return {name: view * (u > 0) for name, view in views.items()}


@given(small_networks(), st.sampled_from([2, 50]), st.sampled_from([3, 1000]))
def test_views_equal_their_definitions(network, core_places, wedges):
    with (
        patch.object(rank_evidence, "CORE_RANKS", core_places),
        patch.object(triangles, "WEDGES_PER_TASK", wedges),
    ):
        evidence = weigh_edges(network, Workers())
    for name, wanted in defined_views(network, core_places).items():
        np.testing.assert_allclose(dense(evidence.core, getattr(evidence, name)[:-1]), wanted, atol=1e-6)


def test_weights_above_the_99th_percentile_are_drawn_in():
    u = rank_evidence.relative_weights(np.array([1.0] + [4.0] * 300 + [4 * np.e**3]))
    np.testing.assert_allclose(u[[0, 1, -1]], [0.25, 1, 4], rtol=1e-6)


@given(small_networks(), st.sampled_from([2, 3]))
def test_features_equal_brute_force(network, size):
    views, n = defined_views(network, 50), len(network.proteins)
    domains = [("D",) * (i % 3) for i in range(n)]
    with patch.object(candidates, "INNER_PARTNERS", n), patch.object(rank_evidence, "CLOSEST_PARTNERS", n):
        members, features = shortlist(network, size, domains, Workers())
    edge = views["weight"] > 0
    connected = [x for x in combinations(range(n), size) if edge[np.ix_(x, x)].sum() >= 2 * (size - 1)]
    assert sorted(map(tuple, members.tolist())) == connected
    holds = []
    for x, found in zip(members, features):
        inner = {name: v[np.ix_(x, x)].sum(axis=1) / (size - 1) for name, v in views.items()}
        outer = {name: v[x] * ~np.isin(np.arange(n), x) for name, v in views.items()}
        pull = {name: v.mean(axis=0).max() for name, v in outer.items()}
        holds.append(inner["affinity"].min())
        wanted = [
            holds[-1] - pull["affinity"],
            inner["standing"].min(),
            *(inner[name].mean() for name in ("standing", "prominence", "shared")),
            outer["standing"].max(),
            outer["weight"].max(axis=1).mean(),
            outer["weight"].max(axis=1).min(),
            pull["overlap"],
            pull["prominence"],
            np.log1p(x % 3).mean(),
        ]
        np.testing.assert_allclose(found, wanted, atol=1e-6)
    assert (np.diff(holds) < 1e-6).all()


@given(small_networks(), st.sampled_from([2, 3]))
def test_a_short_shortlist_is_the_head_of_the_long_one(network, size):
    everything = shortlist(network, size, None, Workers())[0]
    with patch.object(candidates, "LEAST_SHORTLIST", 1):
        head = shortlist(network, size, None, Workers())[0]
    assert head.tolist() == everything[: max(len(network.proteins) // 2, 1)].tolist()


@given(small_networks(), st.floats(1e-30, 1e30), st.randoms())
def test_order_direction_and_unit_change_nothing(network, unit, random):
    edges = [(*random.sample([a, b], 2), w * unit) for a, b, w in edges_of(network)]
    random.shuffle(edges)
    first, second = (shortlist(one, 3, None, Workers()) for one in (network, network_of(edges)))
    assert [part.tobytes() for part in first] == [part.tobytes() for part in second]


@pytest.mark.parametrize("processes", [False, True])
def test_many_tasks_give_the_bytes_of_a_serial_run(monkeypatch, processes):
    monkeypatch.setattr(triangles, "WEDGES_PER_TASK", 300)
    monkeypatch.setattr(rank_features, "SETS_PER_TASK", 100)
    network = simulate(1, 400).network
    serial = shortlist(network, 3, None, Workers())
    with ThreadPoolExecutor(2) as threads, Workers(2, executor=None if processes else threads) as workers:
        assert len(list(triangles.triangles(network, workers))) > 3
        spread = shortlist(network, 3, None, workers)
    assert [part.tobytes() for part in serial] == [part.tobytes() for part in spread]


@given(small_networks(), st.sampled_from([2, 3]))
def test_evidence_columns_equal_brute_force(network, size):
    members, w = shortlist(network, size, None, Workers())[0], dense(network, network.weights)
    sets = list(map(set, members.tolist()))
    rivals = [next((k for k, y in enumerate(sets) if x & y and x != y), len(sets)) for x in sets]
    assert best_rivals(members).tolist() == rivals
    for x, outsiders, weights in zip(members, *strongest_outsiders(network, members, 3)):
        best = w[x].max(axis=0) * ~np.isin(np.arange(len(w)), x)
        assert weights.tolist() == sorted(best, reverse=True)[:3]
        assert best[outsiders[weights > 0]].tolist() == weights[weights > 0].tolist()
