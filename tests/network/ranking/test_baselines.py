"""MCL against its author's program, and the walks against dense algebra and a seed-by-seed loop."""

import shutil
import subprocess
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ranking_inputs import dense, edges_of, network_of, small_networks, write_edges

from reportgen.core.workers import Workers
from reportgen.network.baselines import clustering, sparse
from reportgen.network.baselines.sparse import Rows
from reportgen.network.baselines.weight_gap import by_rule
from reportgen.network.simulate import simulate


def filled(rows):
    matrix = np.zeros((rows.size, rows.size))
    matrix[rows.row, rows.column] = rows.value
    return matrix


@given(small_networks(), st.sampled_from([1, 3, 1000]), st.sampled_from([0, 0.5]))
def test_sparse_algebra_equals_dense(network, rows, floor):
    right = Rows.of(network, network.weights)
    left = right.where(right.row % 3 != 1).stochastic()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sparse, "BLOCK_ROWS", rows)
        product = left.times(right, lambda _: floor + 1e-9)
    wanted = filled(left) @ filled(right)
    np.testing.assert_allclose(filled(product), wanted * (wanted > floor + 1e-9))
    np.testing.assert_allclose(filled(left.plus(product)), filled(left) + filled(product))


@given(small_networks())
def test_pushed_walks_are_just_below_the_closed_form(network):
    w = dense(network, network.weights)
    exact = 0.6 * np.linalg.inv(np.eye(len(w)) - 0.4 * w / w.sum(axis=1, keepdims=True))
    missing = exact - filled(clustering.walk_affinities(network))
    assert missing.min() > -1e-7 and missing.max() < 1e-3


@pytest.mark.parametrize("weighted", [False, True])
def test_growth_equals_a_loop_over_seeds(weighted):
    network = simulate(2, 150).network
    affinity = clustering.walk_affinities(network)
    walks = filled(affinity)
    vote_weight = dense(network, network.weights).sum(axis=1) if weighted else np.ones(len(walks))
    scored = {}
    for seed in range(len(walks)):
        members, last = [seed], 0
        while len(members) < 11:
            reach = np.average(walks[members], axis=0, weights=vote_weight[members])
            reach[members] = 0
            if reach.max() < max(0.6 * last, 1e-4):
                break
            members, last = sorted([*members, int(reach.argmax())]), reach.max()
            means = [np.mean([walks[i, k] for k in members if k != i]) for i in members]
            scored[tuple(members)] = np.average(means, weights=vote_weight[members]) * len(members) ** 0.5
    kept = []
    for cluster in sorted(scored, key=scored.get, reverse=True):
        if all(len(set(cluster) & set(other)) <= 0.2 * min(len(cluster), len(other)) for other in kept):
            kept.append(cluster)
    assert clustering.grown_clusters(network, affinity, weighted) == kept


@pytest.mark.skipif(not shutil.which("mcl"), reason="needs the mcl program")
@pytest.mark.parametrize("inflation", [2, 4])
def test_mcl_agrees_with_its_authors_program(tmp_path, inflation):
    network = simulate(3, 800).network
    path = write_edges(tmp_path / "edges", edges_of(network))
    words = ["mcl", path, "--abc", "-I", str(inflation), "-o", "-"]
    lines = subprocess.run(words, capture_output=True, text=True, check=True).stdout.splitlines()
    theirs = {tuple(sorted(network.index[name] for name in line.split())) for line in lines}
    ours = clustering.markov_clusters(network, inflation)
    assert sorted(sum(ours, ())) == list(range(len(network.proteins)))
    assert len(theirs & set(ours)) >= 0.95 * len(theirs) > 100


@given(small_networks(), st.integers(1, 4))
def test_a_row_keeps_its_strongest_entries(network, count):
    rows = Rows.of(network, network.weights)
    wanted = filled(rows)
    np.put_along_axis(wanted, np.argsort(-wanted, axis=1, kind="stable")[:, count:], 0, axis=1)
    assert (filled(rows.strongest(count)) == wanted).all()


def test_a_clique_costs_no_more_than_its_rows_hold(monkeypatch):
    monkeypatch.setattr(clustering, "MAX_ENTRIES", 10)
    longest, times = [], Rows.times

    def watched(left, right, floor):
        longest.append(np.bincount(right.row).max())
        return times(left, right, floor)

    monkeypatch.setattr(Rows, "times", watched)
    network = network_of([(a, b, 1) for a, b in combinations(map(str, range(70)), 2)])
    assert [len(cluster) for cluster in clustering.markov_clusters(network, 2)] == [70]
    clustering.walk_affinities(network)
    assert max(longest) <= 11


@given(small_networks(), st.sampled_from([2, 3]))
def test_the_rule_equals_brute_force(network, size):
    w = dense(network, network.weights / network.weights.max())
    expected = {}
    for members in map(list, combinations(range(len(w)), size)):
        if lightest := min(w[a, b] for a, b in combinations(members, 2)):
            expected[tuple(members)] = lightest - np.delete(w[members], members, axis=1).max(initial=0)
    sets, gaps = by_rule(network, size, 10_000, Workers())
    assert dict(zip(map(tuple, sets.tolist()), gaps)) == pytest.approx(expected, abs=1e-5)
    assert (np.diff(gaps) <= 0).all()
