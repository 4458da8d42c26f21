"""The measures of agreement against brute force, and an independent scoring of the peers' clusters."""

import csv
import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ranking_inputs import network_of

from reportgen.network.baselines.agreement import agreement, heaviest_matching
from reportgen.network.baselines.comparing import Entry, by_density, cluster_entry, sampled_f_measures
from reportgen.network.io import matching
from reportgen.network.ranking.catalogue import findable
from reportgen.network.ranking.sizes import ANY, TRIMERS
from reportgen.network.sets import ProteinSets

CHAIN = network_of([("A", "B", 1), ("B", "C", 1), ("C", "D", 9), ("D", "E", 3)])


@given(st.integers(0, 10_000))
def test_the_matching_equals_scipys(seed):
    optimize, rng = pytest.importorskip("scipy.optimize"), np.random.default_rng(seed)
    weights = rng.integers(-6, 7, rng.integers(1, 15, 2)).clip(0) / 7
    wanted = weights[optimize.linear_sum_assignment(weights, maximize=True)].sum()
    rows, columns = np.nonzero(weights)
    assert heaviest_matching(rows.tolist(), columns.tolist(), weights[rows, columns]) == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("name", "network"),
    [("wiphi", "wiphi.tsv.gz"), ("collins", "collins2007.txt.gz"), ("krogan", "krogan2006_core.txt")],
)
def test_the_peers_get_their_reference_scores(shared, name, network):
    folder = shared / "reference/clusters"
    matched = matching.load(shared / "data/yeast" / network, shared / "data/yeast/CYC2008_complex.tab")
    known, number = findable(matched.complexes, matched.network), matched.network.index
    rows = csv.DictReader((folder / "scores.tsv").read_text().splitlines(), delimiter="\t")
    rows = [row for row in rows if row["network"] == name]
    assert len(rows) == 3
    for row in rows:
        lines = gzip.decompress((folder / row["file"]).read_bytes()).decode().splitlines()
        clusters = [[number[protein] for protein in line.split()] for line in lines]
        [sets] = cluster_entry("", matched.network, clusters, ANY, ranked=False).judged(1)
        wanted = [float(row[key]) for key in ("known", "f_exact", "f_half", "mmr", "fraction", "accuracy")]
        assert [len(known), *agreement(sets, known)] == pytest.approx(wanted, abs=6e-4)


def test_only_what_the_network_could_hold_counts():
    complexes = [(0, 1, 2), (0, 1, 2, 9), (2, 3, 4, 8), (3, 4, 7, 8, 9), (0, 9), (7, 8, 9)]
    assert list(findable(complexes, CHAIN)) == [(0, 1, 2), (2, 3, 4)]
    assert list(findable(complexes, CHAIN, TRIMERS)) == [(0, 1, 2)]


def test_unordered_clusters_go_by_mean_inner_weight_and_ranked_ones_keep_their_order():
    clusters = [(0, 1, 2), (2, 3, 7), (0, 1), (2, 3, 4), (0, 1, 2), (4,)]
    assert list(by_density(CHAIN, ProteinSets.of(clusters[:4]))) == [(2, 3, 4), (0, 1), (0, 1, 2), (2, 3, 7)]
    assert list(cluster_entry("", CHAIN, clusters, TRIMERS, True).judged(2)[0]) == [(0, 1, 2), (2, 3, 7)]
    assert len(cluster_entry("", CHAIN, clusters, ANY, False).judged(2)[0]) == 4


def test_a_difference_is_paired():
    """Two lists that share 40 hits, one with 10 more: their own intervals overlap, yet the lead is clear."""
    known = ProteinSets.of_rows(np.arange(200).reshape(-1, 2))
    wrong = ProteinSets.of_rows(np.arange(200, 220).reshape(-1, 2))
    entries = [Entry("a", [known[:50]], 0), Entry("b", [ProteinSets.joined([known[:40], wrong])], 0)]
    sampled = sampled_f_measures(entries, known, 50, 0)
    lead, binomial = sampled.difference("a", "b"), 1.96 * np.sqrt(100 * 0.1 * 0.9) * 2 / 150
    assert sampled.of("a").value == pytest.approx(100 / 150) and sampled.of("a").low < sampled.of("b").high
    assert lead == pytest.approx((20 / 150, 20 / 150 - binomial, 20 / 150 + binomial), abs=0.02)
