"""The support vector machine's quadratic programme, and the certificate that a solution is optimal.

With targets t = ±1, a cost C for each row and scores y = ⟨w, z⟩ + b, the primal problem is to minimise
P = ½‖w‖² + Σ C·max(0, 1 − t·y). Its dual is to maximise D = Σ a − ½ βᵀKβ, where β = t·a, over multipliers
0 ≤ a ≤ C with Σ β = 0. Every P is at least every D, so their difference bounds how far both are from the
optimum, whatever method found them. Two methods do: `interior_point` for the linear kernel and `active_set`
for any other.
"""

from typing import NamedTuple

import numpy as np

from reportgen.models.algebra import dot
from reportgen.models.precision import SCORE_ERROR

# A fit has converged if the duality gap is at most this share of the objective. Solvers go on from there
# until `is_exact`, or until so many iterations without a smaller gap show that rounding allows none.
TOLERANCE = 1e-6
LAST_TRIES = 2


class Certificate(NamedTuple):
    iterations: int
    objective: float  # of the dual
    gap: float
    kkt_residual: float
    converged: bool
    score_error: float | None = None  # a bound for the training rows


class Norms(NamedTuple):
    """Lengths in the space of the features z."""

    dual: np.ndarray  # ‖Σ β z‖², which is βᵀKβ
    mismatch: np.ndarray | float  # ‖w − Σ β z‖²
    radius: np.ndarray | float  # R, the largest ‖z‖ of a row


def dual_objective(a: np.ndarray, norm: np.ndarray) -> np.ndarray:
    """Given βᵀKβ as `norm`. Rows run along the last axis."""
    # eq: D = ∑_i a_i − frac{1}{2} ∑_{i j} a_i a_j t_i t_j K_{i j}
    return a.sum(axis=-1) - norm / 2


def duality_gap(
    a: np.ndarray, cost: np.ndarray, margin: np.ndarray, mismatch: np.ndarray | float
) -> np.ndarray:
    """P − D, given the margins t·y and the `mismatch` ‖w − Σ β z‖², which is 0 if w is that sum.

    Subtracting D from P would leave only their rounding errors. With Σ β = 0, the difference is also a sum of
    terms that are never negative, and that keeps its digits.
    """
    # eq: P − D = frac{1}{2} ‖w − ∑_i β_i z_i‖^2 + ∑_i (C_i − a_i) max(0, 1 − t_i y_i)
    # eq: + ∑_i a_i max(0, t_i y_i − 1)
    return mismatch / 2 + dot(cost - a, np.maximum(1 - margin, 0)) + dot(a, np.maximum(margin - 1, 0))


def score_error(gap: np.ndarray, radius: np.ndarray | float) -> np.ndarray:
    """A bound on how far the score of a row with ‖z‖ ≤ R is from that of the exact optimum.

    P rises at least as ½‖w − w*‖² from its minimum. That bounds the error in ⟨w, z⟩, and the bias is a
    quantile of such terms, so it errs by no more than they do.
    """
    # eq: |y − y^*| ≤ 2 R ‖w − w^*‖ ≤ 2 R sqrt{2 (P − D)}
    return 2 * radius * np.sqrt(2 * gap)


def is_exact(
    gap: np.ndarray, dual: np.ndarray, radius: np.ndarray | float, aim: float = SCORE_ERROR
) -> np.ndarray:
    """Whether a solver may stop: it is well within the tolerance, and no score errs by more than `aim`."""
    return (gap <= TOLERANCE / 100 * dual) & (score_error(gap, radius) <= aim)


def best_shift(residual: np.ndarray, targets: np.ndarray, cost: np.ndarray) -> np.ndarray:
    """What to add to the bias to minimise P, given the residuals t − y. Of a range of minima, the middle.

    The slope of P starts at minus the total cost of the positives, and gains a row's cost as the shift passes
    that row's residual. So the best shift is a weighted quantile of the residuals.
    """
    order = residual.argsort(axis=-1)
    passed = np.take_along_axis(cost, order, -1).cumsum(axis=-1)
    # eq: ∑_{t_i − y_i < Δb} C_i = ∑_{t_i = 1} C_i
    level = (cost * (targets > 0)).sum(axis=-1, keepdims=True)
    ends = np.stack([(passed < level * share).sum(axis=-1) for share in (1 - 1e-11, 1 + 1e-11)], axis=-1)
    rows = np.take_along_axis(order, ends.clip(max=order.shape[-1] - 1), -1)
    return np.take_along_axis(residual, rows, -1).mean(axis=-1, keepdims=True)


def certify(
    a: np.ndarray,
    cost: np.ndarray,
    targets: np.ndarray,
    scores: np.ndarray,
    norms: Norms,
    iterations: np.ndarray | int,
) -> tuple[np.ndarray, list[Certificate]]:
    """The best shift of each problem's scores, and its certificate once that is added.

    The Karush–Kuhn–Tucker conditions give a second view of optimality: a row beyond the margin has a = 0, a
    row inside it has a = C, and the β sum to 0. The residual is their worst breach.
    """
    shift = best_shift(targets - scores, targets, cost)
    margin = targets * (scores + shift)
    dual, gap = dual_objective(a, norms.dual), duality_gap(a, cost, margin, norms.mismatch)
    # eq: r_i = a_i − min(C_i, max(0, a_i + 1 − t_i y_i))
    breach, imbalance = a - np.clip(a + 1 - margin, 0, cost), np.abs((a * targets).sum(axis=-1))
    # eq: "residual" = max(max_i |r_i|, |∑_i a_i t_i|)
    residual = np.maximum(np.abs(breach).max(axis=-1), imbalance)
    converged = np.maximum(gap, imbalance) <= TOLERANCE * dual
    fields = iterations, dual, gap, residual, converged, score_error(gap, norms.radius)
    return shift, [Certificate(*values) for values in zip(*(np.ravel(field).tolist() for field in fields))]
