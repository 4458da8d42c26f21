"""The lasso step: minimise ½ βᵀ(G + ρI)β − cᵀβ + μ‖β‖₁, where G = WᵀW and ρ > 0.

Write z = c − Gβ. The optimum is the one β at which ρβ equals z shrunk towards zero by μ. So once the
coordinates with |z| > μ and their signs are known, β follows from one linear system, and all others are
exactly zero.

The solver guesses those signs from the current z, solves the system, and looks again. This is Newton's method
on the dual problem, which is convex and piecewise quadratic. Steps are shortened until the dual falls, so the
guesses cannot cycle, and the method stops at the exact solution once it is on the right piece.
"""

from typing import NamedTuple

import numpy as np

from reportgen.models.discriminant.gram import ActiveSystems, Gram

TOLERANCE = 1e-8
MAX_STEPS = 500
STEP_LENGTHS = 0.5 ** np.arange(40)


class Lasso(NamedTuple):
    beta: np.ndarray
    iterations: int
    residual: float  # the largest breach of the optimality conditions, as a share of the largest |c|
    converged: bool
    error: float  # a bound on the distance from the exact β


def shrink(z: np.ndarray, penalty: float) -> np.ndarray:
    # eq: shrink(z, μ) = sign(z) max(|z| − μ, 0)
    return z - z.clip(-penalty, penalty)


class Point(NamedTuple):
    beta: np.ndarray
    product: np.ndarray  # Gβ

    def towards(self, other: "Point", share: float) -> "Point":
        return Point(*(mine + share * (theirs - mine) for mine, theirs in zip(self, other)))


class Problem(NamedTuple):
    systems: ActiveSystems
    c: np.ndarray
    penalty: float  # μ

    def signs_at(self, at: Point) -> np.ndarray:
        """The signs that β would have if `at` were the optimum."""
        # eq: s = sign(shrink(c − G b, μ))
        return np.sign(shrink(self.c - at.product, self.penalty))

    def newton_point(self, signs: np.ndarray) -> Point:
        """The optimum, if these are its signs."""
        active, beta = signs != 0, np.zeros(len(signs))
        # eq: β_A = (G_{A A} + ρ I)^{−1} (c_A − μ s_A),  A = { j : s_j ≠ 0 }
        beta[active], product = self.systems.solve(active, (self.c - self.penalty * signs)[active])
        return Point(beta, product)

    def dual(self, at: Point) -> float:
        excess = shrink(self.c - at.product, self.penalty)
        # eq: φ(b) = frac{1}{2} b^T G b + frac{‖shrink(c − G b, μ)‖^2}{2 ρ}
        return (at.beta @ at.product + excess @ excess / self.systems.gram.ridge) / 2

    def descend(self, at: Point, aim: Point) -> Point:
        """Go towards `aim`, halving the way until the dual falls."""
        before = self.dual(at)
        for share in STEP_LENGTHS:
            trial = at.towards(aim, share)
            if self.dual(trial) < before:
                break
        return trial

    def breach(self, at: Point) -> np.ndarray:
        """How far each coordinate is from the conditions of the optimum."""
        # eq: g = c − (G + ρ I) β
        g = self.c - at.product - self.systems.gram.ridge * at.beta
        # eq: g_j = μ sign(β_j) "where" β_j ≠ 0
        # eq: |g_j| ≤ μ "where" β_j = 0
        return np.where(at.beta == 0, shrink(g, self.penalty), g - self.penalty * np.sign(at.beta))

    def error(self, at: Point) -> float:
        """The ridge curves the objective by at least ρ in every direction."""
        # eq: ‖β − β^*‖ ≤ frac{‖"breach"‖}{ρ}
        return float(np.linalg.norm(self.breach(at)) / self.systems.gram.ridge)


class Lassos:
    """Solves one lasso after another with the same G. Each starts from the signs of the last solution."""

    def __init__(self, gram: Gram) -> None:
        self.systems, self.last = ActiveSystems(gram), np.zeros(gram.matrix.shape[1])

    def solve(self, c: np.ndarray, penalty: float) -> Lasso:
        problem, unit = Problem(self.systems, c, penalty), np.abs(c).max() or 1.0
        at = guess = problem.newton_point(np.sign(self.last))
        for iteration in range(1, MAX_STEPS + 1):  # noqa: B007
            residual = float(np.abs(problem.breach(guess)).max() / unit)
            if residual <= TOLERANCE or iteration == MAX_STEPS:
                break
            guess = problem.newton_point(problem.signs_at(at))
            at = problem.descend(at, guess)
        self.last = guess.beta
        return Lasso(guess.beta, iteration, residual, residual <= TOLERANCE, problem.error(guess))
