"""The programme for any kernel, by an active-set method that reads only the kernel rows it needs.

The unknowns are β = t·a, each between two bounds. The slope of the dual along a β is the residual g = t − y.
At the optimum g is 0 for every free row (one strictly between its bounds), and presses every other row
against its bound. A row that g pulls away from its bound is an offender.

Each iteration takes the free rows and the worst offenders as a working set, and maximises the dual over them,
less a penalty ½ρ‖Δβ‖². The penalty makes the problem strictly concave even for a singular kernel. It falls
with the offences, so the last iterations are Newton steps and land on the optimum. If a step fails, ρ is
raised. Until that first happens the method is hasty: a step that pins a small share of many rows is taken as
it is, and the next iteration restores Σ β = 0.

The constants that steer the search affect only its speed. The certificate decides whether it has succeeded.
"""

import math
from typing import NamedTuple

import numpy as np

from reportgen.models.batches import select
from reportgen.models.kernel.kernels import KernelRows
from reportgen.models.precision import SCORE_ERROR, tie_breakers
from reportgen.models.svm.equations import Equations
from reportgen.models.svm.programme import (
    LAST_TRIES,
    TOLERANCE,
    Certificate,
    Norms,
    certify,
    dual_objective,
    duality_gap,
    is_exact,
)
from reportgen.models.svm.working_set import Bounds, Step, WorkingSet, climb

MAX_ITERATIONS = 1000
MAX_HASTY_ITERATIONS = 40
LEAST_OFFENDERS = 48  # that a working set has room for, on each side
# So many iterations without a better objective mean that rounding allows no more.
PATIENCE = 60


class Solution(NamedTuple):
    coefficients: np.ndarray  # β
    bias: float
    scores: np.ndarray  # y, for every row
    certificate: Certificate

    def start_for(self, cost: np.ndarray, factor: float) -> "Solution":
        """A start for costs `factor` times as large: scaled with them, unless most support rows are free."""
        a = np.abs(self.coefficients)
        if 2 * np.count_nonzero(factor * a > 0.999 * cost) < np.count_nonzero(a):
            return self
        return Solution(
            factor * self.coefficients, factor * self.bias, factor * self.scores, self.certificate
        )


class Point(NamedTuple):
    beta: np.ndarray
    bias: float
    g: np.ndarray
    # Offenders are judged by g as it was before any hasty pinning, which the free rows will offset.
    pull: np.ndarray
    balanced: bool = True  # whether Σ β = 0


def centre_bias(at: Point, bounds: Bounds) -> Point:
    """For when no free row fixes the bias. Midway, there are offenders on both sides to trade between."""
    # eq: Δb = frac{1}{2} (max_{β_i "may rise"} g_i + min_{β_i "may fall"} g_i)
    shift = (at.g[at.beta < bounds.high].max() + at.g[at.beta > bounds.low].min()) / 2
    return at._replace(bias=at.bias + shift, g=at.g - shift, pull=at.g - shift)


def dual_and_gap(at: Point, t: np.ndarray, cost: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    # eq: β^T K β = β^T (t − g) "when" ∑ β = 0
    norm = at.beta @ (t - at.g)
    a = t * at.beta
    return dual_objective(a, norm), duality_gap(a, cost, 1 - t * at.g, 0)


def worst_offenders(offence: np.ndarray, beta: np.ndarray, bounds: Bounds, count: int) -> np.ndarray:
    """The `count` rows pulled hardest up from their lower bound, and those pulled down from their upper."""
    rising, falling = offence * (beta == bounds.low), -offence * (beta == bounds.high)
    return np.concatenate([_largest(rising, count), _largest(falling, count)])


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """The rows of at most `count` of the largest positive values."""
    rows = (values > 0).nonzero()[0]
    return rows if len(rows) <= count else rows[values[rows].argpartition(-count)[-count:]]


class Penalty:
    """ρ, and the failed steps that have raised it."""

    def __init__(self, largest_cost: float) -> None:
        self.C, self.rho = largest_cost, 1 / largest_cost
        self.failures, self.just_raised = 0, False

    def follow(self, offences: np.ndarray) -> None:
        """Fall with the offences, at most tenfold at a time, and not straight after a failure."""
        # eq: ρ = frac{2^{"failures"} "mean" |g_{"offenders"}|}{2 C}
        wanted = 2.0**self.failures * np.abs(offences).sum() / max(len(offences), 1) / (2 * self.C)
        if not self.just_raised:
            self.rho = min(self.rho, max(wanted, self.rho / 10))
        self.just_raised = False

    def raise_after_failure(self) -> None:
        self.rho, self.failures, self.just_raised = min(4 * self.rho, 1e100), min(self.failures + 1, 20), True


def penalised_kernel(K: KernelRows, W: np.ndarray, rho: float) -> np.ndarray:
    """The slight excess keeps the matrix invertible where rounding swallows ρ."""
    H = K.among(W)
    diagonal = np.einsum("ii->i", H)
    # eq: H = K_{W W} + ρ I
    diagonal += rho + 1e-13 * diagonal
    return H


def take_step(at: Point, K: KernelRows, W: np.ndarray, step: Step) -> Point:
    ends = [step.beta] if step.unpinned is None else [step.beta, step.unpinned]
    # eq: Δg = −K Δβ − Δb
    residuals = at.g - step.shift - K.sum(np.array(ends) - at.beta[W], W)
    beta = at.beta.copy()
    beta[W] = step.beta
    return Point(beta, at.bias + step.shift, residuals[0], residuals[-1], step.unpinned is None)


class Progress:
    """Says when to stop: the solution is exact, or rounding allows no better one."""

    def __init__(self, radius: float, aim: float) -> None:
        self.radius, self.aim = radius, aim
        self.best_dual, self.least_gap, self.deadline = 0.0, np.inf, PATIENCE

    def is_over(self, dual: np.ndarray, gap: np.ndarray, iteration: int) -> bool:
        # Far from the optimum progress shows in the objective, and near it in the gap.
        if dual > self.best_dual + 1e-10 * (dual + gap):
            self.best_dual, self.deadline = float(dual), iteration + PATIENCE
        if gap < min(self.least_gap / 2, TOLERANCE / 1e4 * dual):
            self.least_gap, self.deadline = float(gap), iteration + LAST_TRIES
        return bool(is_exact(gap, dual, self.radius, self.aim) or iteration >= self.deadline)


def iterate(
    K: KernelRows, t: np.ndarray, cost: np.ndarray, bounds: Bounds, at: Point, aim: float
) -> tuple[Point, int]:
    """The last point, and the number of iterations."""
    priority = tie_breakers(np.arange(len(t))) * (cost > 0)  # a row of cost 0 never offends
    penalty, progress, equations = Penalty(cost.max()), Progress(K.radius, aim), Equations()
    for iteration in range(MAX_ITERATIONS + 1):
        working = (bounds.low < at.beta) & (at.beta < bounds.high)
        if not working.any():
            at = centre_bias(at, bounds)
        if at.balanced and progress.is_over(*dual_and_gap(at, t, cost), iteration):
            break
        room = max(LEAST_OFFENDERS, math.isqrt(len(t)), int(np.count_nonzero(working)) // 3)
        offence = priority * at.pull
        offenders = worst_offenders(offence, at.beta, bounds, room)
        penalty.follow(offence[offenders])
        working[offenders] = True
        W = working.nonzero()[0]
        rows = WorkingSet(penalised_kernel(K, W, penalty.rho), at.g[W], at.beta[W], select(bounds, W))
        hasty = not penalty.failures and iteration < MAX_HASTY_ITERATIONS
        if step := climb(rows, -at.beta.sum(), equations, hasty):
            at = take_step(at, K, W, step)
        else:
            penalty.raise_after_failure()
            at = at._replace(pull=at.g)
    return at, iteration


def solve_kernel(
    K: KernelRows, t: np.ndarray, cost: np.ndarray, start: Solution | None = None, aim: float = SCORE_ERROR
) -> Solution:
    """Solve and certify one problem. A row of cost 0 takes no part, but gets its score."""
    bounds, at = Bounds.of(t, cost), Point(np.zeros(len(t)), 0.0, t, t)
    if start:
        at = Point(bounds.pin(start.coefficients), start.bias, t - start.scores, t - start.scores)
    at, iterations = iterate(K, t, cost, bounds, at, aim)
    # The certificate rests on scores summed afresh, free of the rounding that the updates have gathered.
    support = at.beta.nonzero()[0]
    (scores,) = K.sum(at.beta[None, support], support)
    norms = Norms(at.beta @ scores, 0, K.radius)
    bias, (certificate,) = certify(t * at.beta, cost, t, scores, norms, iterations)
    return Solution(at.beta, bias.item(), scores + bias, certificate)
