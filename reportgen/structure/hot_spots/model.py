"""The change in binding energy on mutation to alanine, ΔΔG in kcal/mol, as a weighted sum of a few terms.

Measured values have a long upper tail, and scatter more where they are large. So the sum is fitted to a
compressed ΔΔG, on which errors are alike everywhere and no single measurement can pull far. No weight may be
negative: each term keeps its physical meaning.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from reportgen.core import versioned
from reportgen.core.files import bundled
from reportgen.structure.hot_spots.terms import NAMES

BUNDLED, HOLDS = "hot_spot_model.json", "a hot-spot model"
HOT = 2.0  # kcal/mol; a residue that is measured to cost this much is a hot spot
RIDGE = 50.0
RANGE = 0.1, 0.9  # the quantiles of the errors that make an estimate's range
TOLERANCE, MAX_SWEEPS = 1e-12, 10_000
DECIMALS = 2  # of an estimate
KEPT_DECIMALS = 7  # of a model's own numbers


class Model(NamedTuple):
    """Arrays have an entry per term. A term is held within the range that it had in training."""

    weights: np.ndarray
    mean: np.ndarray
    least: np.ndarray
    most: np.ndarray
    intercept: float
    error_low: float  # of the compressed ΔΔG
    error_high: float
    threshold: float  # the least estimate that is called a hot spot

    def contributions(self, terms: np.ndarray) -> np.ndarray:
        """What each term adds for each residue, against the average residue of the training data."""
        # eq: c_k = w_k (min(max(x_k, least_k), most_k) − mean_k)
        return self.weights * (terms.clip(self.least, self.most) - self.mean)

    def estimate(self, terms: np.ndarray, error: float = 0.0) -> np.ndarray:
        """ΔΔG for each row of terms. With `error_low` or `error_high`, an end of its range."""
        # eq: "ΔΔG" = 2 sinh(b + ∑_k c_k + e)
        ddg = 2 * np.sinh(self.intercept + self.contributions(terms).sum(axis=1) + error)
        return ddg.round(DECIMALS) + 0.0

    def is_hot(self, terms: np.ndarray, glycine: np.ndarray) -> np.ndarray:
        """Glycine is never a hot spot: it has no side chain, and its estimate is the cost of gaining one."""
        return (self.estimate(terms) >= self.threshold) & ~glycine


class Fit(NamedTuple):
    model: Model
    residual: float  # the largest breach of the optimality conditions, per row


def compress(ddg: np.ndarray) -> np.ndarray:
    # eq: y = asinh(frac{"ΔΔG"}{2})
    return np.arcsinh(ddg / 2)


def fit(terms: np.ndarray, ddg: np.ndarray) -> Fit:
    """Ridge regression on standardised terms, with no negative weight."""
    y, mean, spread = compress(ddg), terms.mean(axis=0), terms.std(axis=0)
    spread[spread < 1e-9] = np.inf  # a constant term gets no weight
    # eq: z_k = frac{x_k − mean_k}{s_k}
    z = (terms - mean) / spread
    # eq: β = argmin_{β ≥ 0} ‖y − b − Z β‖^2 + 50 ‖β‖^2
    beta, residual = non_negative_solution((z.T @ z + RIDGE * np.eye(len(mean))) / len(y), z.T @ y / len(y))
    errors = np.quantile(y - y.mean() - z @ beta, RANGE)
    arrays = np.round([beta / spread, mean, terms.min(axis=0), terms.max(axis=0)], KEPT_DECIMALS)
    model = Model._make([*arrays, *np.round([y.mean(), *errors], KEPT_DECIMALS).tolist(), HOT])
    return Fit(model._replace(threshold=matching_threshold(model.estimate(terms), ddg)), residual)


def non_negative_solution(gram: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, float]:
    """The minimum of ½ βᵀGβ − cᵀβ over β ≥ 0, one coordinate at a time; and how far it is from optimal."""
    beta = np.zeros(len(target))
    for _ in range(MAX_SWEEPS):
        for k in range(len(beta)):
            # eq: β_k ← max(0, β_k + frac{c_k − (G β)_k}{G_{k k}})
            beta[k] = max(0, beta[k] + (target[k] - gram[k] @ beta) / gram[k, k])
        # At the optimum, each weight is zero or has no slope, and no slope is negative.
        # eq: residual = max_k |min(β_k, (G β − c)_k)|
        residual = float(np.abs(np.minimum(beta, gram @ beta - target)).max())
        if residual <= TOLERANCE:
            break
    return beta, residual


def matching_threshold(scores: np.ndarray, ddg: np.ndarray) -> float:
    """The score that as many residues reach as were measured to be hot spots.

    Estimates shrink towards the mean, so few reach 2 kcal/mol, and a list cut there misses most hot spots.
    Cut here, it is about as likely to hold a false one as to miss a true one.
    """
    hot_spots = max(int(np.count_nonzero(ddg >= HOT)), 1)
    return float(np.sort(scores)[-hot_spots])


def encode(model: Model) -> bytes:
    return versioned.encode(HOLDS, {"terms": NAMES, **model._asdict()})


@cache
def bundled_model() -> Model:
    def restore(saved: versioned.Payload) -> Model:
        values = (saved[name] for name in Model._fields)
        return Model._make(np.array(value) if isinstance(value, list) else value for value in values)

    return versioned.load(bundled(BUNDLED), HOLDS, restore)
