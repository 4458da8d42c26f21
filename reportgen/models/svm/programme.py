"""The support vector machine's quadratic programme, and the certificate that a solution is optimal.

With targets t = ±1, a cost C for each row and scores y = ⟨w, z⟩ + b, the primal problem is to minimise
P = ½‖w‖² + Σ C·max(0, 1 − t·y). Its dual is to maximise D = Σ a − ½ βᵀKβ, where β = t·a, over multipliers
0 ≤ a ≤ C with Σ β = 0. Every P is at least every D, so their difference bounds how far both are from the
optimum, whatever method found them. Two methods do: `interior_point` for the linear kernel and `active_set`
for any other.
"""

from typing import NamedTuple

import numpy as np

# Solvers go on until the duality gap is this share of the objective, or until rounding allows no more.
AIM = 1e-8
# A fit has converged if the share is at most this.
TOLERANCE = 1e-6


class Certificate(NamedTuple):
    iterations: int
    objective: float  # of the dual
    gap: float
    kkt_residual: float
    converged: bool


def duality_gap(
    a: np.ndarray, cost: np.ndarray, margin: np.ndarray, primal_norm: np.ndarray, dual_norm: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The dual objective and the gap, given the margins t·y, ‖w‖² and βᵀKβ. Rows run along the last axis."""
    # eq: P = frac{1}{2} ‖w‖^2 + ∑_i C_i max(0, 1 − t_i y_i)
    primal = primal_norm / 2 + (cost * np.maximum(1 - margin, 0)).sum(axis=-1)
    # eq: D = ∑_i a_i − frac{1}{2} ∑_{i j} a_i a_j t_i t_j K_{i j}
    dual = a.sum(axis=-1) - dual_norm / 2
    # Only rounding can put P below D, and that is counted as error too.
    # eq: "gap" = |P − D|
    return dual, np.abs(primal - dual)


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
    primal_norm: np.ndarray,
    dual_norm: np.ndarray,
    iterations: np.ndarray | int,
) -> tuple[np.ndarray, list[Certificate]]:
    """The best shift of each problem's scores, and its certificate once that is added.

    The Karush–Kuhn–Tucker conditions give a second view of optimality: a row beyond the margin has a = 0, a
    row inside it has a = C, and the β sum to 0. The residual is their worst breach.
    """
    shift = best_shift(targets - scores, targets, cost)
    margin = targets * (scores + shift)
    dual, gap = duality_gap(a, cost, margin, primal_norm, dual_norm)
    # eq: r_i = a_i − min(C_i, max(0, a_i + 1 − t_i y_i))
    breach, imbalance = a - np.clip(a + 1 - margin, 0, cost), np.abs((a * targets).sum(axis=-1))
    # eq: "residual" = max(max_i |r_i|, |∑_i a_i t_i|)
    residual = np.maximum(np.abs(breach).max(axis=-1), imbalance)
    fields = iterations, dual, gap, residual, np.maximum(gap, imbalance) <= TOLERANCE * dual
    return shift, [Certificate(*values) for values in zip(*(np.ravel(field).tolist() for field in fields))]
