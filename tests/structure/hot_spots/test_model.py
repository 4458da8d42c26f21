"""The fit, against scikit-learn; and the bundled model, against the shipped table."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reportgen.core.files import bundled
from reportgen.structure.hot_spots import measured, model


@settings(max_examples=10)
@given(st.integers(0, 10_000), st.integers(30, 300))
def test_the_fit_is_ridge_regression_with_no_negative_weight(seed, rows):
    ridge = pytest.importorskip("sklearn.linear_model").Ridge(model.RIDGE, positive=True, tol=1e-12)
    rng = np.random.default_rng(seed)
    terms = rng.normal(size=(rows, 9)) @ rng.normal(size=(9, 9))
    ddg = 1 + terms @ rng.normal(0, 0.3, 9) + rng.normal(size=rows)
    z = (terms - terms.mean(axis=0)) / terms.std(axis=0)
    expected = 2 * np.sinh(ridge.fit(z, np.arcsinh(ddg / 2)).predict(z))
    fitted, residual = model.fit(terms, ddg)
    assert fitted.estimate(terms) == pytest.approx(expected, abs=0.006)
    assert residual <= model.TOLERANCE and (fitted.weights >= 0).all()


def test_a_constant_term_gets_no_weight():
    terms = np.column_stack([np.arange(40.0), np.full(40, 0.3)])
    weights = model.fit(terms, np.arange(40) / 10).model.weights
    assert weights[0] > 0 and weights[1] == 0


def test_no_term_counts_beyond_its_range_in_training():
    fitted = model.bundled_model()
    assert fitted.estimate(fitted.most[None] + 1000) == fitted.estimate(fitted.most[None])


def test_the_threshold_calls_as_many_as_are_hot():
    assert model.matching_threshold(np.array([0.1, 1.5, 0.9, 1.2]), np.array([2.0, 0, 1.99, 3])) == 1.2


def test_the_bundled_model_is_the_fit_to_the_develop_rows():
    training = measured.shipped_training_set()
    assert {one.split for one in training.mutations} == {"develop"}
    assert model.encode(model.fit(training.terms, training.ddg).model) == bundled(model.BUNDLED).read_bytes()
