"""Probabilities from scores, by Platt's method (1999): a logistic curve fitted to out-of-fold scores.

The slope is kept positive, so the probability never reverses the ranking. Calling a row positive where its
log odds are positive makes label, rank and probability follow from one number.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from reportgen.models.checks import as_matrix, as_two_classes, stored_array
from reportgen.models.logistic import logistic, sigmoid
from reportgen.models.scaling import Scaler

# In log odds per standard deviation of the scores: what scores that tell nothing, or mislead, are given.
LEAST_SLOPE = 1e-6
# Too slight to move a curve. It keeps the equations solvable when all the scores are equal.
RIDGE = 1e-10


def softened_targets(is_positive: np.ndarray) -> np.ndarray:
    """Targets just short of 0 and 1 keep the slope finite when the scores separate the classes."""
    negatives, positives = np.bincount(is_positive)
    # eq: p_+ = frac{n_+ + 1}{n_+ + 2},  p_− = frac{1}{n_− + 2}
    return np.where(is_positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))


class Platt(NamedTuple):
    slope: float
    offset: float

    @classmethod
    def fit(cls, scores: ArrayLike, positive: ArrayLike, weights: ArrayLike | None = None) -> "Platt":
        """A logistic regression of the softened targets on the standardised scores."""
        column = as_matrix(np.reshape(scores, (-1, 1)))
        target = softened_targets(as_two_classes(positive, len(column))[1])
        weight = np.ones(len(column)) if weights is None else np.asarray(weights, dtype=float)
        scaler = Scaler.fit(column)
        line = logistic(scaler.transform(column), target, weight / weight.mean(), RIDGE, RIDGE)
        slope, offset = line.weights[0], line.bias
        if slope <= LEAST_SLOPE:
            base_rate = np.average(target, weights=weight)
            slope, offset = LEAST_SLOPE, np.log(base_rate / (1 - base_rate))
        slope /= scaler.scale[0]
        return cls(float(slope), float(offset - slope * scaler.mean[0]))

    def log_odds(self, scores: ArrayLike) -> np.ndarray:
        # eq: f = A y + B
        return self.slope * np.asarray(scores, dtype=float) + self.offset

    def probability(self, scores: ArrayLike) -> np.ndarray:
        return sigmoid(self.log_odds(scores))

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Platt":
        slope, offset = stored_array([saved["slope"], saved["offset"]], (2,)).tolist()
        if slope <= 0:
            raise ValueError("the slope is not positive")
        return cls(slope, offset)
