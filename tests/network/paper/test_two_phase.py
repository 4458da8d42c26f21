"""Both phases against brute force, libsvm and an independent prototype's fold on the real data."""

import numpy as np
import pytest
import study_oracles as oracle
from hypothesis import given
from hypothesis import strategies as st

from reportgen.core.tables.reader import read_table
from reportgen.models import RVM, SVM, batches
from reportgen.network.io.matching import load
from reportgen.network.paper import candidates, features, two_phase


@given(oracle.networks, st.sampled_from([2, 3]), st.integers(0, 99), st.sampled_from([1, 1 << 16]))
def test_neighbour_means(network, size, seed, at_once):
    rng, every = np.random.default_rng(seed), oracle.connected(network, size)
    if not every:
        return
    chosen = rng.permutation(every)[:6]
    domains = oracle.random_domains(network)
    examples, _ = two_phase.describe(network, domains, size, chosen)
    # Whole numbers make some scores exactly 0, which are neither positive nor negative.
    fits = two_phase.Fits(
        rng.integers(-1, 2, (3, 7)) * 2.0, rng.integers(-2, 3, (3, examples.composition.max() + 2)) * 1.0
    )
    around = two_phase.Neighbourhood(fits, chosen, len(network.proteins))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(candidates, "BLOCK", at_once)
        patch.setattr(batches, "BLOCK_CELLS", at_once)
        lists = features.Features(network, features.domain_counts(domains), size)
        for block in two_phase.Describer(lists, domains, chosen).whole_network():
            around.add(block)
    means, neighbours = around.means(), around.sizes

    def composition(x):
        return tuple(sorted(tuple(sorted(set(domains[i]))) for i in x))

    column = {composition(x): g for x, g in zip(chosen, examples.composition)}
    for w, offsets, found in zip(*fits, means):
        y = {
            x: w @ oracle.features(network, domains, x) + offsets[column.get(composition(x), -1)]
            for x in every
        }
        expected = [oracle.neighbour_means(y, tuple(x)) for x in chosen.tolist()]
        np.testing.assert_allclose(found, [three for three, _ in expected], atol=1e-9)
        assert neighbours.tolist() == [count for _, count in expected]


@pytest.fixture(scope="module")
def small():
    network = oracle.random_network(1, 22, 0.3, 50)
    sets = np.random.default_rng(0).permutation(oracle.connected(network, 3))[:70]
    examples, everything = two_phase.describe(network, oracle.random_domains(network), 3, sets)
    noise = np.random.default_rng(1).normal(0, 4, len(sets))
    return examples, everything, (examples.features[:, 1] + noise > 9).astype(int)


@pytest.mark.parametrize("standardise", [False, True])
def test_every_candidate_is_scored_as_libsvm_would(small, standardise):
    svm = pytest.importorskip("sklearn.svm")
    (examples, everything, labels), train = small, np.arange(50)
    fits, _ = two_phase.fit(
        SVM("linear", alpha=0.5), [examples.features], examples.composition, labels, [train], standardise
    )
    X = examples.features[train]
    mean, scale = (X.mean(axis=0), X.std(axis=0)) if standardise else (0, 1)

    def kernel(of):
        same = of.composition[:, None] == examples.composition[train]
        return (of.features - mean) / scale @ ((X - mean) / scale).T + 0.5 * same

    peer = svm.SVC(kernel="precomputed", tol=1e-4).fit(kernel(examples)[train], labels[train])
    ours = fits.scores(everything.features, everything.composition)[0]
    np.testing.assert_allclose(ours, peer.decision_function(kernel(everything)), atol=2e-2)


def test_an_rvm_keeps_its_scores_in_the_collapsed_form(small):
    examples, everything, labels = small
    fits, [machine] = two_phase.fit(
        RVM("linear", alpha=2.0), [examples.features], examples.composition, labels, [np.arange(50)], False
    )
    np.testing.assert_allclose(fits.scores(*everything[1:])[0], machine.decision_function(*everything[1:]))


@pytest.fixture(scope="module")
def yeast(shared):
    folder = shared / "data/yeast"
    return load(folder / "wiphi.tsv.gz", folder / "CYC2008_complex.tab", folder / "pfam.tsv.gz")


def test_the_counts_of_wiphi_and_cyc2008(yeast):
    network = yeast.network
    assert (len(network.proteins), len(network.edges)) == (5_953, 49_607)
    triples = len(candidates.connected_sets(network, 3))
    assert (triples, (candidates.count_paths(network, 3) - triples) / 2) == (1_583_623, 154_065)
    trimers, dimers = (candidates.examples(network, yeast.complexes, size) for size in (3, 2))
    assert (trimers.known, len(trimers.positives)) == (87, 80)
    assert (trimers.inside_larger, len(trimers.negatives)) == (32_647, 32_644)
    assert (len(dimers.positives), len(dimers.negatives)) == (152, 5_345)


def test_the_reference_fold(yeast, shared):
    table = read_table(shared / "reference/trimer_fold.tsv")

    def columns(*names):
        return np.column_stack([table.numbers(table.need(name)) for name in names])

    sets = np.array([[yeast.network.index[p] for p in table.text(table.need(c))] for c in "abc"]).T
    labels, train = (
        columns("label")[:, 0],
        np.flatnonzero(np.array(table.text(table.need("part"))) == "train"),
    )
    examples, everything = two_phase.describe(yeast.network, yeast.domains, 3, sets)
    np.testing.assert_array_equal(examples.features, columns(*(f"F{i}" for i in range(1, 8))))

    def fit(features):
        fits, [svm] = two_phase.fit(
            SVM("linear", alpha=0.5), [features], examples.composition, labels, [train], False
        )
        assert svm.certificate_.gap < 1e-5
        return fits, svm.certificate_.objective

    first, objective = fit(examples.features)
    assert objective == pytest.approx(30.06236, abs=2e-5)
    assert (
        two_phase.neighbourhood(first, everything, sets).sizes.tolist()
        == columns("neighbours")[:, 0].tolist()
    )
    [extended] = two_phase.second_features(first, everything, examples)
    expected = columns("y", "mean_positive", "mean_negative", "mean_all")
    np.testing.assert_allclose(extended[:, 7:], expected, atol=1e-4)
    second, objective = fit(extended)
    assert objective == pytest.approx(6.82190, abs=1e-4)
    np.testing.assert_allclose(
        second.scores(extended, examples.composition).T, columns("y_second"), atol=1e-3
    )
