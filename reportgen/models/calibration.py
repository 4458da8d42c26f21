"""Probabilities from scores, by Platt's method (1999): a logistic curve fitted to out-of-fold scores.

The slope is kept positive, so the probability never reverses the ranking. Calling a row positive where its
log odds are positive makes label, rank and probability follow from one number.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from reportgen.models.checks import as_labels, as_matrix, stored_array
from reportgen.models.scaling import Scaler

# In log odds per standard deviation of the scores: what scores that tell nothing, or mislead, are given.
LEAST_SLOPE = 1e-6
MAX_STEPS = 100
CUT_OFF = 700


def sigmoid(x: np.ndarray) -> np.ndarray:
    """The logistic function. Its argument is cut off where the exponential would overflow."""
    # eq: σ(x) = frac{1}{1 + e^{−x}}
    return 1 / (1 + np.exp(np.minimum(-x, CUT_OFF)))


class Platt(NamedTuple):
    slope: float
    offset: float

    @classmethod
    def fit(cls, scores: ArrayLike, positive: ArrayLike, weights: ArrayLike | None = None) -> "Platt":
        """Minimise the cross-entropy by Newton's method, halving any step that would raise it."""
        column = as_matrix(np.reshape(scores, (-1, 1)))
        is_positive = as_labels(positive, len(column))[1] > 0
        weight = np.ones(len(column)) if weights is None else np.asarray(weights, dtype=float)
        scaler = Scaler.fit(column)
        design = np.column_stack([scaler.transform(column), np.ones(len(column))])
        negatives, positives = np.bincount(is_positive)
        # Targets just short of 0 and 1 keep the slope finite when the scores separate the classes.
        # eq: p_+ = frac{n_+ + 1}{n_+ + 2},  p_− = frac{1}{n_− + 2}
        target = np.where(is_positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))

        def loss(line: np.ndarray) -> float:
            odds = design @ line
            # eq: L = ∑_i c_i (log(1 + e^{f_i}) − p_i f_i)
            return weight @ (np.logaddexp(0, odds) - target * odds)

        base_rate = np.average(target, weights=weight)
        line = flat = np.array([LEAST_SLOPE, np.log(base_rate / (1 - base_rate))])
        for _ in range(MAX_STEPS):
            p = sigmoid(design @ line)
            hessian = (design.T * (weight * p * (1 - p))) @ design
            step = np.linalg.lstsq(hessian, design.T @ (weight * (target - p)), rcond=None)[0]
            while loss(line + step) > loss(line) * (1 + 1e-12):
                step /= 2
            line = line + step
            if np.abs(step).max() < 1e-10:
                break
        slope, offset = line if line[0] > LEAST_SLOPE else flat
        return cls(float(slope / scaler.scale[0]), float(offset - slope * scaler.mean[0] / scaler.scale[0]))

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
