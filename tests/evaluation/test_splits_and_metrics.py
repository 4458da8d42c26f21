import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reportgen.core.errors import InputError
from reportgen.evaluation import metrics, splits

seeds = st.integers(0, 10**6)


@given(seeds, st.integers(2, 7))
def test_stratified_folds_are_even_overall_and_in_each_class(seed, folds):
    rng = np.random.default_rng(seed)
    labels = rng.choice(["a", "b", "c"], rng.integers(7, 80), p=[0.7, 0.2, 0.1])
    fold = splits.stratified_folds(labels, folds, rng)
    for rows in (fold, *(fold[labels == c] for c in "abc")):
        assert np.ptp(np.bincount(rows, minlength=folds)) <= 1
    tested = [test for train, test in splits.train_test(fold) if not set(train) & set(test)]
    assert sorted(np.concatenate(tested)) == list(range(len(labels)))


@given(seeds, st.integers(2, 5))
def test_a_group_is_never_divided_and_no_fold_is_empty(seed, folds):
    rng = np.random.default_rng(seed)
    groups = np.r_[np.arange(folds), rng.integers(0, 12, rng.integers(0, 60))]
    fold = splits.grouped_folds(rng.integers(0, 3, len(groups)), groups, folds, rng)
    assert len(set(zip(groups, fold))) == len(set(groups))
    assert set(fold) == set(range(folds))


def test_grouped_folds_spread_a_rare_class_and_follow_the_generator():
    groups = np.random.default_rng(0).integers(0, 300, 600)
    labels = groups < 30
    first, again, other = (
        splits.grouped_folds(labels, groups, 5, np.random.default_rng(s)) for s in (1, 1, 2)
    )
    assert np.ptp(np.bincount(first[labels])) <= 2
    assert np.array_equal(first, again)
    assert np.mean(first == other) < 0.5


def test_holdout_takes_a_share_of_each_class():
    labels = np.repeat([0, 1, 2, 3], [75, 62, 2, 1])
    test = splits.stratified_holdout(labels, 0.2, np.random.default_rng(0))
    assert np.bincount(labels[test], minlength=4).tolist() == [15, 12, 1, 0]


def test_too_few_groups_are_refused():
    with pytest.raises(InputError, match="2 groups cannot be divided into 3 folds"):
        splits.grouped_folds([0, 1, 0, 1], ["x", "x", "y", "y"], 3, np.random.default_rng(0))


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(seeds, st.integers(2, 4))
def test_scores_equal_scikit_learn(seed, classes):
    peer = pytest.importorskip("sklearn.metrics")
    truth, called = np.random.default_rng(seed).integers(0, classes, (2, 1 + seed % 20))
    average, positive = ("binary", 1) if classes == 2 else ("macro", None)
    three = peer.precision_recall_fscore_support(truth, called, average=average, zero_division=0)[:3]
    expected = (peer.accuracy_score(truth, called), *three, peer.balanced_accuracy_score(truth, called))
    assert metrics.scores(truth, called, positive) == pytest.approx(expected)


@given(seeds)
def test_the_curve_equals_scikit_learn_with_ties(seed):
    peer = pytest.importorskip("sklearn.metrics")
    rng = np.random.default_rng(seed)
    truth, score = np.r_[1, rng.choice([-1, 1], 30)], rng.integers(0, 9, 31) / 4
    curve = metrics.precision_recall_curve(truth, score)
    precision, recall, threshold = peer.precision_recall_curve(truth, score)
    assert np.allclose(curve[:3], [threshold[::-1], precision[-2::-1], recall[-2::-1]])
    assert curve.average_precision == pytest.approx(peer.average_precision_score(truth, score))


def test_reliability_by_hand():
    found = metrics.reliability([0, 1, 1, 1], [0.1, 0.3, 0.8, 1.0], bins=2)
    assert np.allclose(found[:3], [[2, 2], [0.2, 0.9], [0.5, 1]])
    assert found[3:] == pytest.approx((0.2, (0.01 + 0.49 + 0.04) / 4))


@given(seeds)
def test_auc_counts_the_pairs_in_order(seed):
    rng = np.random.default_rng(seed)
    truth, score = np.r_[0, 1, rng.integers(0, 2, 20)], rng.integers(0, 6, 22)
    pairs = np.sign(score[truth == 1, None] - score[truth == 0])
    assert metrics.auc(truth, score) == pytest.approx((pairs.mean() + 1) / 2)


@given(seeds)
def test_correlations_equal_scipy_with_ties(seed):
    stats = pytest.importorskip("scipy.stats")
    x, y = np.c_[[[0, 9], [1, 7]], np.random.default_rng(seed).integers(0, 6, (2, 15))]
    assert metrics.pearson(x, y) == pytest.approx(stats.pearsonr(x, y)[0])
    assert metrics.spearman(x, y) == pytest.approx(stats.spearmanr(x, y)[0])


def test_what_cannot_be_measured_is_not_a_number():
    assert np.isnan([metrics.auc([1, 1], [0, 1]), metrics.pearson([0.1] * 3, [1, 2, 3])]).all()


@pytest.mark.parametrize(
    ("sizes", "expected"), [([200, 19800], [200, 800]), ([900, 10, 900], [495, 10, 495]), ([3, 4], [3, 4])]
)
def test_an_even_sample_cuts_only_the_large_classes(sizes, expected):
    labels = np.repeat(range(len(sizes)), sizes)
    assert (
        np.bincount(labels[splits.even_sample(labels, 1000, np.random.default_rng(0))]).tolist() == expected
    )
