import json

import numpy as np
import pytest
from awkward_tables import table, tables
from hypothesis import given

from reportgen.models import Platt, Scaler

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_platt_recovers_a_known_curve(scale):
    rng = np.random.default_rng(0)
    scores = rng.normal(size=20_000)
    platt = Platt.fit(scale * scores, rng.random(20_000) < 1 / (1 + np.exp(1.5 - 2 * scores)))
    assert (platt.slope * scale, platt.offset) == pytest.approx((2, -1.5), abs=0.08)


def test_platt_is_logistic_regression_on_softened_targets():
    linear = pytest.importorskip("sklearn.linear_model")
    X, y, _ = table(1, columns=1)
    weights, target = np.where(y, 2.0, 1), np.where(y, (y.sum() + 1) / (y.sum() + 2), 1 / ((~y).sum() + 2))
    peer = linear.LogisticRegression(C=1e12, tol=1e-10)
    peer.fit(np.vstack([X, X]), np.repeat([1, 0], len(y)), np.r_[weights * target, weights * (1 - target)])
    assert Platt.fit(X[:, 0], y, weights) == pytest.approx(
        (peer.coef_.item(), peer.intercept_.item()), abs=1e-5
    )


@given(tables())
def test_probabilities_never_reverse_the_ranking(data):
    X, y, _ = data
    for scores in (X[:, 0], -X[:, 0]):
        platt = Platt.fit(scores, y)
        probability = platt.probability(np.sort(scores))
        assert (np.diff(probability) >= 0).all() and 0 < probability[0] <= probability[-1] < 1
        assert Platt.from_dict(json.loads(json.dumps(platt.to_dict()))) == platt


def test_misleading_scores_give_the_base_rate():
    X, y, _ = table(2, 500)
    assert Platt.fit(-X[:, 0], y).probability(X[:, 0]) == pytest.approx(y.mean(), abs=0.01)


@given(tables())
def test_scaled_columns_have_mean_0_and_variance_1_or_are_0(data):
    X = np.column_stack([data[0], np.full(len(data[0]), 0.1)])
    scaled = Scaler.from_dict(json.loads(json.dumps(Scaler.fit(X).to_dict()))).transform(X)
    assert scaled.mean(axis=0) == pytest.approx(0, abs=1e-6)
    assert scaled.std(axis=0) == pytest.approx(1.0 * (np.ptp(X, axis=0) > 0), abs=1e-6)


@pytest.mark.parametrize(
    ("kind", "saved"),
    [
        (Scaler, {"mean": [0, 1], "scale": [1]}),
        (Scaler, {"mean": [0], "scale": [0]}),
        (Platt, {"slope": -1, "offset": 0}),
        (Platt, {"slope": 1, "offset": None}),
    ],
)
def test_impossible_saved_values_are_refused(kind, saved):
    with pytest.raises(ValueError, match="expected finite|not positive"):
        kind.from_dict(saved)
