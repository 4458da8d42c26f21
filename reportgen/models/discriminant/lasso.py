"""The lasso step: minimise ½ βᵀ(G + ρI)β − cᵀβ + μ‖β‖₁, where G = WᵀW and ρ > 0.

Write z = c − Gβ. The optimum is the one β at which ρβ equals z shrunk towards zero by μ. So once the
coordinates with |z| > μ and their signs are known, β follows from one linear system, and all others are
exactly zero.

The solver guesses that set from the current z, solves the system, and looks again. This is Newton's method on
the dual problem, which is convex and piecewise quadratic. Steps are shortened until the dual falls, so the
guesses cannot cycle, and the method stops at the exact solution once it is on the right piece.
"""

from typing import NamedTuple

import numpy as np

from reportgen.models.discriminant.gram import Gram

TOLERANCE = 1e-8
MAX_STEPS = 500
STEP_LENGTHS = 0.5 ** np.arange(40)


class Lasso(NamedTuple):
    beta: np.ndarray
    iterations: int
    residual: float  # the largest breach of the optimality conditions, as a share of the largest |c|
    converged: bool


def shrink(z: np.ndarray, penalty: float) -> np.ndarray:
    # eq: shrink(z, μ) = sign(z) max(|z| − μ, 0)
    return z - z.clip(-penalty, penalty)


def lasso(gram: Gram, c: np.ndarray, penalty: float, start: np.ndarray) -> Lasso:
    """Solve for the penalty μ, from any `start`; one near the solution saves steps."""
    b, Gb, unit = start, gram.times(start), float(np.abs(c).max()) or 1.0
    for iteration in range(1, MAX_STEPS + 1):  # noqa: B007
        z = c - Gb
        active = np.flatnonzero(np.abs(z) > penalty)
        beta = np.zeros(len(c))
        # eq: β_A = (G_{A A} + ρ I)^{−1} (c_A − μ sign(z_A))
        beta[active] = gram.solve(c[active] - penalty * np.sign(z[active]), active)
        Gbeta = gram.times(beta)
        residual = _breach(c - Gbeta - gram.ridge * beta, beta, penalty) / unit
        if residual <= TOLERANCE:
            break
        before = _dual(b, Gb, c, penalty, gram.ridge)
        for length in STEP_LENGTHS:
            trial = b + length * (beta - b), Gb + length * (Gbeta - Gb)
            if _dual(*trial, c, penalty, gram.ridge) < before:
                break
        b, Gb = trial
    return Lasso(beta, iteration, residual, residual <= TOLERANCE)


def _dual(b: np.ndarray, Gb: np.ndarray, c: np.ndarray, penalty: float, ridge: float) -> float:
    excess = shrink(c - Gb, penalty)
    # eq: φ(b) = frac{1}{2} b^T G b + frac{‖shrink(c − G b, μ)‖^2}{2 ρ}
    return (b @ Gb + excess @ excess / ridge) / 2


def _breach(pull: np.ndarray, beta: np.ndarray, penalty: float) -> float:
    """How far `beta` is from optimal, given the negative gradient g = c − (G + ρI)β of the smooth part."""
    # eq: g_j = μ sign(β_j) "where" β_j ≠ 0
    # eq: |g_j| ≤ μ "where" β_j = 0
    return float(np.abs(np.where(beta == 0, shrink(pull, penalty), pull - penalty * np.sign(beta))).max())
