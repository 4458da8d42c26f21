"""The linear kernel's programme, by a primal–dual interior-point method (Mehrotra 1992), in batches.

Write each multiplier as a share p = a/C of its cost, and q = 1 − p. Let s be a row's surplus over the margin
and ξ its shortfall. The optimum is where w = Zᵀβ, Σ β = 0, t·y − 1 = s − ξ, and p·s = q·ξ = 0, with p, q, s
and ξ not negative. The method takes Newton steps towards p·s = q·ξ = μ while μ falls to 0. A step solves one
weighted ridge regression, so it costs rows × columns², and the scale of the columns hardly matters.

The bias is the weight of a column of ones that the ridge J leaves out; its row of J w = Zᵀβ reads Σ β = 0.
The weights are carried along rather than summed from β, which would lose every digit of a large column.
"""

from typing import NamedTuple

import numpy as np

from reportgen.models.algebra import dot
from reportgen.models.batches import select
from reportgen.models.kernel.linear import LinearFeatures, RidgeSystem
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

MAX_ITERATIONS = 500
# Below the relative gap NEAR, so many iterations without a smaller one mean that rounding allows none.
NEAR = 1e-3
PATIENCE = 8


class Programme(NamedTuple):
    """Arrays are problems × rows. Rows of cost 0 are padding."""

    Z: LinearFeatures  # whose last dense column holds ones
    t: np.ndarray
    C: np.ndarray
    J: np.ndarray  # problems × weights: 0 for the bias, and 1 for the others
    radius: np.ndarray  # the largest ‖z‖ of each problem


class Point(NamedTuple):
    """The unknowns, or a change in them."""

    w: np.ndarray
    p: np.ndarray
    q: np.ndarray
    s: np.ndarray
    xi: np.ndarray

    def moved(self, change: "Point", length: np.ndarray) -> "Point":
        return Point(*(value + length[:, None] * step for value, step in zip(self, change)))


class Solution(NamedTuple):
    weights: np.ndarray  # of the columns, the last of which is the bias, and then of the classes
    multipliers: np.ndarray
    certificate: Certificate


def multipliers(C: np.ndarray, at: Point) -> np.ndarray:
    """Rounding takes p + q a little way from 1, and must not take a past its bound."""
    # eq: a = C p
    return C * at.p / (at.p + at.q)


def margins_and_sums(problem: Programme, at: Point) -> tuple[np.ndarray, np.ndarray]:
    """Each row's margin, and the weights that the multipliers call for."""
    # eq: t y = t Z w,  Z^T β = Z^T (t C p)
    return problem.t * problem.Z.scores(at.w), problem.Z.weights(problem.t * problem.C * at.p)


def progress(
    problem: Programme, at: Point, margin: np.ndarray, summed: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The duality gap and the breach of Σ β = 0, as a share of the objective; and whether it is exact."""
    a = multipliers(problem.C, at)
    gap = duality_gap(a, problem.C, margin, dot((at.w - summed) ** 2, problem.J))
    dual, error = dual_objective(a, dot(summed**2, problem.J)), gap + summed[:, problem.Z.width - 1] ** 2
    return error / (np.abs(dual) + error + 1e-300), is_exact(error, dual, problem.radius)


class Newton:
    """The conditions of the optimum, made linear at one point."""

    def __init__(self, problem: Programme, at: Point, margin: np.ndarray, summed: np.ndarray) -> None:
        self.problem, self.at, self.margin = problem, at, margin
        self.residual = summed - problem.J * at.w
        self.s_per_p, self.xi_per_q = at.s / at.p, at.xi / at.q
        # eq: W_i = frac{C_i}{s_i / p_i + ξ_i / q_i}
        self.stiffness = self.s_per_p + self.xi_per_q
        self.W = problem.C / self.stiffness
        self.system = RidgeSystem.of(problem.Z, self.W, problem.J[0, : problem.Z.width])

    def direction(self, s_aim: np.ndarray | float, xi_aim: np.ndarray | float, refine: bool = False) -> Point:
        """The step towards p·s = μ_s and q·ξ = μ_ξ, given as `s_aim` = μ_s/p and `xi_aim` = μ_ξ/q."""
        Z, t = self.problem.Z, self.problem.t
        # eq: h = 1 − t y + frac{μ_s}{p} − frac{μ_ξ}{q}
        h = 1 - self.margin + (s_aim - xi_aim)
        # eq: (J + Z^T W Z) Δw = Z^T (β + t W h) − J w
        dw = self.system.solve(self.residual + Z.weights(t * self.W * h))
        # eq: Δp = −Δq = frac{W}{C} (h − t Z Δw)
        dp = (h - t * Z.scores(dw)) / self.stiffness
        if refine:
            # Where W is huge it magnifies the rounding in Δp. Solving again for what is left removes that.
            # eq: (J + Z^T W Z) Δw′ = Z^T (β + Δβ) − J (w + Δw)
            again = self.system.solve(
                self.residual + Z.weights(t * self.problem.C * dp) - self.problem.J * dw
            )
            dw, dp = dw + again, dp - t * Z.scores(again) / self.stiffness
        # eq: Δs = frac{μ_s}{p} − s − frac{s}{p} Δp,  Δξ = frac{μ_ξ}{q} − ξ − frac{ξ}{q} Δq
        ds, dxi = s_aim - self.at.s - self.s_per_p * dp, xi_aim - self.at.xi + self.xi_per_q * dp
        return Point(dw, dp, -dp, ds, dxi)


def step_length(at: Point, change: Point, share: np.ndarray | float) -> np.ndarray:
    """A whole step, or `share` of the way to the nearest bound of p, q, s or ξ if that is shorter."""
    # eq: λ = min(1, "share" · min_{Δx < 0} frac{x}{−Δx}),  x ∈ (p, q, s, ξ)
    fastest_fall = -np.min([(step / value).min(axis=1) for value, step in zip(at[1:], change[1:])], axis=0)
    return share / np.maximum(fastest_fall, share)


def mean_product(C: np.ndarray, at: Point) -> np.ndarray:
    # eq: μ = frac{∑ C (p s + q ξ)}{2 ∑ C}
    return dot(C, at.p * at.s + at.q * at.xi) / (2 * C.sum(axis=1))


def predictor_corrector(newton: Newton) -> Point:
    """The next point. A trial step aims at μ = 0, and how far it gets sets the aim of the real one."""
    at, C = newton.at, newton.problem.C
    trial = newton.direction(0, 0)
    length, mu = step_length(at, trial, 1), mean_product(C, at)
    # eq: r = frac{μ_{"reached"}}{μ} = 1 − λ + λ^2 frac{∑ C (Δp Δs + Δq Δξ)}{∑ C (p s + q ξ)}
    reached = 1 - length + length**2 * mean_product(C, trial) / mu
    # Among many rows a few can block the trial, and the cap keeps those few from holding up the rest.
    # eq: μ′ = μ min(0.03, r^3)
    aim = (mu * np.minimum(reached**3, 0.03) + 1e-60)[:, None]
    # The real step also makes up for the products that the linear equations neglect.
    # eq: μ_s = μ′ − Δp Δs,  μ_ξ = μ′ − Δq Δξ
    change = newton.direction(
        (aim - trial.p * trial.s) / at.p, (aim - trial.q * trial.xi) / at.q, mu.min() < 1e-8
    )
    # It stops short of the nearest bound, by more where the trial did badly.
    return at.moved(change, step_length(at, change, 0.999 - reached.clip(0, 1) / 10))


class Best:
    """Each problem's best point so far, and the iteration at which it stops looking for a better one."""

    def __init__(self, start: Point) -> None:
        count = len(start.w)
        self.at, self.iteration = Point(*map(np.copy, start)), np.zeros(count, int)
        self.gap, self.deadline = np.full(count, np.inf), np.full(count, MAX_ITERATIONS)

    def offer(self, problems: np.ndarray, at: Point, gap: np.ndarray, iteration: int) -> np.ndarray:
        """Keep the points that are better, and say which of these problems go on."""
        better = gap < self.gap[problems]
        kept = problems[better]
        for best, values in zip(self.at, at):
            best[kept] = values[better]
        self.gap[kept], self.iteration[kept] = gap[better], iteration
        self.deadline[kept[self.gap[kept] < NEAR]] = iteration + PATIENCE
        self.deadline[kept[self.gap[kept] < TOLERANCE / 1e4]] = iteration + LAST_TRIES
        return iteration < self.deadline[problems]


def iterate(problem: Programme) -> Best:
    """A problem leaves the batch once it is solved: further steps would make its equations singular."""
    half, one = np.full(problem.t.shape, 0.5), np.ones(problem.t.shape)
    at = Point(np.zeros(problem.J.shape), half, half, one, one)
    best, unsolved = Best(at), np.arange(len(at.w))
    for iteration in range(MAX_ITERATIONS + 1):
        margin, summed = margins_and_sums(problem, at)
        gap, exact = progress(problem, at, margin, summed)
        going = best.offer(unsolved, at, gap, iteration) & ~exact
        if not going.any():
            break
        if not going.all():
            problem, at = select(problem, going), select(at, going)
            unsolved, margin, summed = unsolved[going], margin[going], summed[going]
        at = predictor_corrector(Newton(problem, at, margin, summed))
    return best


def solve_linear(Z: LinearFeatures, t: np.ndarray, cost: np.ndarray) -> list[Solution]:
    """Solve and certify each problem of a batch."""
    bias, J = Z.width - 1, np.ones((len(t), Z.width + Z.classes))
    J[:, bias] = 0
    radius = np.sqrt((Z.dense[:, :bias] ** 2).sum(axis=1).max(axis=1) + Z.alpha)
    best = iterate(Programme(Z, t, cost, J, radius))
    w, a = best.at.w, multipliers(cost, best.at)
    summed = Z.weights(t * a)
    norms = Norms(dot(summed**2, J), dot((w - summed) ** 2, J), radius)
    shift, certificates = certify(a, cost, t, Z.scores(w), norms, best.iteration)
    w[:, bias] += shift[:, 0]
    return [Solution(*parts) for parts in zip(w, a, certificates)]
