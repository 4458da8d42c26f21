import numpy as np
import pytest
from study_tables import QUICK

from reportgen.core.workers import Workers
from reportgen.evaluation.accuracy import Accuracy
from reportgen.evaluation.nested import Validation
from reportgen.experiments.feature_study.dataset import Dataset, plan_folds
from reportgen.experiments.feature_study.settings import StudySettings
from reportgen.experiments.feature_study.study import tuned_rslda


def plain(correct, size=1):
    rows = np.arange(len(correct))
    return Accuracy({"a": correct}, np.zeros_like(rows), rows // size, cross_validated=False)


@pytest.mark.parametrize(("right", "rows"), [(0, 10), (7, 10), (45, 60), (500, 500)])
def test_independent_rows_of_a_fixed_model_get_wilsons_interval(right, rows):
    """But for the variance's n − 1 in place of n."""
    stats = pytest.importorskip("scipy.stats")
    expected = stats.binomtest(right, rows).proportion_ci(method="wilson")
    assert plain(np.arange(rows) < right).of("a") == pytest.approx((right / rows, *expected), abs=0.1 / rows)


@pytest.mark.parametrize("right", [14, 20])
def test_rows_that_are_right_or_wrong_together_count_as_one(right):
    once = np.arange(20) < right
    assert plain(np.repeat(once, 9), size=9).of("a") == pytest.approx(plain(once).of("a"))


def test_large_groups_of_unrelated_rows_cost_little():
    correct = np.random.default_rng(0).random(3000) < 0.8
    assert plain(correct, size=10).of("a") == pytest.approx(plain(correct).of("a"), abs=0.006)


def test_one_huge_group_widens_the_interval_only_as_far_as_it_stands_apart():
    row, correct = np.arange(900), np.random.default_rng(0).random(900) < 0.8
    groups = np.maximum(row - 299, 0)
    usual, apart = (plain(one)._replace(groups=groups).of("a") for one in (correct, correct & (row >= 150)))
    assert usual.high - usual.low < 0.12 < 0.3 < apart.high - apart.low


def test_a_rare_class_sets_the_width_of_a_balanced_score():
    y = np.arange(1005) < 5
    found = Accuracy({"a": ~y}, y.astype(int), np.arange(1005), cross_validated=False).of("a")
    assert found.value == 0.5 and found.high > 0.65


def test_a_difference_has_the_paired_t_interval_and_twice_its_variance_if_cross_validated():
    stats = pytest.importorskip("scipy.stats")
    first, second = 1.0 * (np.random.default_rng(0).random((2, 2000)) < 0.7)
    fixed = plain(first)._replace(correct={"a": first, "b": second})
    assert fixed.difference("a", "b")[1:] == pytest.approx(
        stats.ttest_rel(first, second).confidence_interval(), abs=1e-4
    )
    widths = [np.ptp(one.difference("a", "b")) for one in (fixed, fixed._replace(cross_validated=True))]
    assert widths[1] / widths[0] == pytest.approx(np.sqrt(2), abs=0.01)


def test_methods_that_never_differed_on_a_few_rows_are_not_known_to_be_equal():
    assert plain(np.ones(12)).difference("a", "a").high > 0.1


def test_on_noise_the_interval_holds_chance_and_one_that_ignores_refitting_does_not():
    """`benchmarks/interval_coverage.py` has more tables, of more shapes."""
    y, settings, held = np.arange(100) % 2, StudySettings(**QUICK | {"l1": (0,)}), {True: [], False: []}
    for seed in range(300):
        X = np.random.default_rng(seed).normal(size=(100, 3))
        data = Dataset({}, [], X, ["a", "b"], y, 1, np.arange(100), y, False)
        found = Validation.run(
            {"a": tuned_rslda(data, settings)}, plan_folds(data, settings, "", ""), Workers()
        )
        for cross_validated, holds in held.items():
            estimate = Accuracy({"a": found.calls("a")[0] == y}, y, data.groups, cross_validated).of("a")
            holds.append(estimate.low <= 0.5 <= estimate.high)
    assert np.mean(held[True]) >= 0.93 > np.mean(held[False])
