import numpy as np
import pytest

from reportgen.evaluation import metrics
from reportgen.evaluation.intervals import bootstrap, jackknife, student_975


@pytest.mark.parametrize(("size", "independent"), [(1, 1800), (9, 200)])
def test_the_bootstrap_is_as_wide_as_the_groups_make_it(size, independent):
    correct = np.repeat(np.random.default_rng(0).random(200) < 0.5, 9)
    found = bootstrap(lambda rows: {"share": correct[rows].mean()}, np.arange(1800) // size).of("share")
    assert found.value == pytest.approx(correct.mean())
    assert found.high - found.low == pytest.approx(2 * 1.96 * 0.5 / np.sqrt(independent), rel=0.1)


def test_a_difference_is_paired():
    values = np.random.default_rng(0).normal(size=50)
    found = bootstrap(lambda rows: {"a": values[rows].mean() + 0.01, "b": values[rows].mean()}, range(50))
    assert found.of("a").low < found.of("b").value
    assert found.difference("a", "b") == pytest.approx((0.01, 0.01, 0.01))


def test_a_draw_that_leaves_a_statistic_undefined_is_left_out():
    truth = np.array([1, 0, 0, 0])
    found = bootstrap(lambda rows: {"auc": metrics.auc(truth[rows], truth[rows])}, list("abcd"), draws=50)
    assert np.isnan(found.draws["auc"]).any()
    assert found.of("auc") == (1, 1, 1)


def test_cross_validation_doubles_the_variance():
    values = np.random.default_rng(0).normal(size=50)
    fixed = bootstrap(lambda rows: {"mean": values[rows].mean()}, range(50))
    assert fixed.cross_validated().draws["mean"].var() == pytest.approx(2 * fixed.draws["mean"].var())


def test_the_jackknife_of_a_mean_is_its_t_interval():
    stats = pytest.importorskip("scipy.stats")
    values = np.random.default_rng(0).normal(size=6)
    without_each = (values.sum() - values) / 5
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert jackknife(values.mean(), without_each[None])[1:] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("freedom", [1, 2, 24, 999])
def test_students_quantile_equals_scipy(freedom):
    assert student_975(freedom) == pytest.approx(
        pytest.importorskip("scipy.stats").t.ppf(0.975, freedom), 1e-5
    )
