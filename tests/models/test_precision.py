"""Each solver's bound on the error of a score is true, and rounding error does not steer any solver."""

import numpy as np
import pytest
from awkward_tables import FLAWS, table, tables
from hypothesis import given
from hypothesis import strategies as st

from reportgen.models import RVM, SVM, fit_all, logistic, precision
from reportgen.models.svm import active_set, interior_point

PLAIN = tables(["none", "repeats", "whole numbers", "unrelated"])


@given(PLAIN, st.integers(0, 12))
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("name", "solver"), [("linear", interior_point), ("rbf", active_set)])
def test_an_svm_cut_short_is_within_its_bound(name, solver, data, iterations):
    X, y, composition = data
    exact = SVM(name, alpha=0.5).fit(*data)
    assert exact.certificate_.score_error <= precision.SCORE_ERROR
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solver, "MAX_ITERATIONS", iterations)
        short = SVM(name, alpha=0.5).fit(*data)
    error = np.abs(short.decision_function(X, composition) - exact.decision_function(X, composition)).max()
    assert error <= short.certificate_.score_error + exact.certificate_.score_error + 1e-12


@given(PLAIN, st.integers(1, 6), st.sampled_from([0.01, 1]))
def test_a_logistic_regression_cut_short_is_within_its_bound(data, steps, penalty):
    X, y, _ = data
    exact = logistic.logistic(X, y, np.ones(len(y)), penalty)
    assert exact.score_error < 1e-7 and exact.residual <= logistic.TOLERANCE
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(logistic, "MAX_STEPS", steps)
        short = logistic.logistic(X, y, np.ones(len(y)), penalty)
    error = np.abs(X @ (short.weights - exact.weights) + short.bias - exact.bias).max()
    assert error <= short.score_error + exact.score_error + 1e-12


def jittered_scores(model, sets, jitter):
    """The training scores after a change to each column that is as small as another processor's rounding."""
    rng = np.random.default_rng(0)
    changed = [(X * (1 + jitter * rng.normal(size=X.shape[1])), y, classes) for X, y, classes in sets]
    return np.concatenate(
        [fit.decision_function(X, c) for fit, (X, _, c) in zip(fit_all(model, changed), sets)]
    )


@pytest.mark.parametrize("name", ["linear", "rbf"])
@pytest.mark.parametrize("Model", [SVM, RVM])
def test_rounding_error_does_not_choose_among_equal_rows(Model, name):
    sets = [table(seed, 80, 3, flaw) for flaw in FLAWS for seed in range(3)]
    plain, jittered = (jittered_scores(Model(name, alpha=0.5), sets, jitter) for jitter in (0, 1e-15))
    assert np.abs(plain - jittered).max() < precision.SCORE_ERROR / 100


def test_rounding_error_does_not_choose_the_rvms_columns():
    """As for dimers: large correlated features, a rare class, and a kernel of low rank."""
    sets = []
    for seed in range(12):
        X, y, composition = table(seed, 1500, 6)
        keep = ~y | (np.arange(1500) < 150)
        sets.append(((30 * X.cumsum(axis=1) + 200)[keep], y[keep], composition[keep]))
    model = RVM("linear", alpha=0.5, class_weight="balanced")
    plain, jittered = (jittered_scores(model, sets, jitter) for jitter in (0, 1e-15))
    assert np.abs(plain - jittered).max() < precision.SCORE_ERROR / 10
