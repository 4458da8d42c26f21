"""The support vector machine's quadratic programme, and the certificate that a solution is optimal.

With targets t = ±1, a cost C for each row and scores y = ⟨w, z⟩ + b, the primal problem is to minimise
P = ½‖w‖² + Σ C·max(0, 1 − t·y). Its dual is to maximise D = Σ a − ½ βᵀKβ, where β = t·a, over multipliers
0 ≤ a ≤ C with Σ β = 0. Every P is at least every D, so their difference bounds how far both are from the
optimum, whatever method found them. Two methods do: `qp_interior` for the linear kernel and `qp_newton` for a
kernel matrix.
"""

from typing import NamedTuple

import numpy as np

# A problem is solved when its duality gap is at most this share of its objective.
TOLERANCE = 1e-8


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


def is_solved(dual: np.ndarray, gap: np.ndarray) -> np.ndarray:
    return gap <= TOLERANCE * dual


def kkt_residual(a: np.ndarray, cost: np.ndarray, targets: np.ndarray, margin: np.ndarray) -> np.ndarray:
    """The worst breach of the Karush–Kuhn–Tucker conditions.

    At the optimum a row beyond the margin has a = 0, a row inside it has a = C, and the β sum to 0.
    """
    # eq: r_i = a_i − min(C_i, max(0, a_i + 1 − t_i y_i))
    breach = a - np.clip(a + 1 - margin, 0, cost)
    # eq: "residual" = max(max_i |r_i|, |∑_i a_i t_i|)
    return np.maximum(np.abs(breach).max(axis=-1), np.abs((a * targets).sum(axis=-1)))
