"""The programme for any kernel, by an active-set method that reads only the kernel rows it needs.

The unknowns are β = t·a, each between two bounds. The slope of the dual along a β is the residual g = t − y.
At the optimum g is 0 for every free row (one strictly between its bounds), and pushes every other row against
its bound. Each iteration takes the free rows and the worst offenders as a working set, and maximises the dual
over them, less a penalty ½ρ‖Δβ‖². The penalty makes the problem strictly concave even for a singular kernel.
It falls with the offences, so the last iterations are Newton steps and land on the optimum.

Within the working set, rows that overshoot are pinned to their bounds, pinned rows that pull away are freed,
and the linear equations are solved again (the primal–dual active-set rule). If that does not soon give a
feasible step uphill, ρ is raised. Until that first happens the method is hasty: a step that pins a small
share of many rows is taken as it is, and the next iteration makes up for the pinning.

The constants that steer the search affect only its speed. The certificate decides whether it has succeeded.
"""

import math
from typing import NamedTuple

import numpy as np

from reportgen.models.kernel.kernels import KernelRows
from reportgen.models.svm.equations import Equations
from reportgen.models.svm.programme import AIM, Certificate, certify, duality_gap

MAX_ITERATIONS = 1000
MAX_HASTY_ITERATIONS = 40
MAX_REPINNINGS = 12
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


def solve_kernel(K: KernelRows, t: np.ndarray, cost: np.ndarray, start: Solution | None = None) -> Solution:
    """Solve one problem. A row of cost 0 takes no part, but gets its score."""
    low, high, C = np.minimum(t * cost, 0), np.maximum(t * cost, 0), cost.max()
    beta, bias = (start.coefficients.clip(low, high), start.bias) if start else (np.zeros(len(t)), 0.0)
    g = pull = t - start.scores if start else t
    # Ties between offenders are broken alike on every machine, and without favouring neighbouring rows.
    tie_break = 1 + 1e-6 * np.cos(np.arange(len(t)))
    rho, failures, balanced, failed = 1 / C, 0, True, False
    equations, best, deadline = Equations(), 0.0, PATIENCE
    for iteration in range(MAX_ITERATIONS + 1):
        may_rise, may_fall = beta < high, beta > low
        working = may_rise & may_fall
        if not (free := np.count_nonzero(working)):
            # No row fixes the bias. Midway, there are offenders on both sides for a step to trade between.
            shift = (g[may_rise].max() + g[may_fall].min()) / 2
            bias, g, pull = bias + shift, g - shift, g - shift
        if balanced:
            norm = beta @ (t - g)
            dual, gap = duality_gap(t * beta, cost, 1 - t * g, norm, norm)
            if dual > best + 1e-10 * (dual + gap):
                best, deadline = float(dual), iteration + PATIENCE
            if gap <= AIM * dual or iteration > deadline:
                break
        count, offence = max(math.isqrt(len(t)), 48, int(free) // 3), pull * tie_break * ~working
        offenders = np.concatenate(
            [_largest(offence * may_rise, count), _largest(-offence * may_fall, count)]
        )
        working[offenders] = True
        W = working.nonzero()[0]
        if not failed:
            # eq: ρ = frac{2^{"failures"} "mean" |g_{"offenders"}|}{2 C}
            wanted = 2.0**failures * np.abs(offence[offenders]).sum() / max(len(offenders), 1) / (2 * C)
            rho = min(rho, max(wanted, rho / 10))
        # eq: H = K_{W W} + ρ I
        H = K.among(W)
        diagonal = H.reshape(-1)[:: len(W) + 1]
        diagonal += rho + 1e-13 * diagonal
        hasty = not failures and iteration < MAX_HASTY_ITERATIONS
        step = _step(equations, H, g[W], beta[W], low[W], high[W], -beta.sum(), hasty)
        if failed := step is None:
            rho, failures, pull = min(4 * rho, 1e100), min(failures + 1, 20), g
            continue
        pinned, unpinned, shift = step
        balanced = pinned is unpinned
        # Offenders are judged by their `pull` before any hasty pinning, which the free rows will offset.
        # eq: Δg = −K Δβ − Δb
        after = g - shift - K.sum(np.array([pinned] if balanced else [pinned, unpinned]) - beta[W], W)
        beta[W], bias, g, pull = pinned, bias + shift, after[0], after[-1]
    # The certificate rests on scores summed afresh, free of the rounding that the updates have gathered.
    support = beta.nonzero()[0]
    (scores,) = K.sum(beta[None, support], support)
    norm = beta @ scores
    biases, (certificate,) = certify(t * beta, cost, t, scores, norm, norm, iteration)
    return Solution(beta, biases.item(), scores + biases, certificate)


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of at most `count` of the largest positive values."""
    places = (values > 0).nonzero()[0]
    return places if len(places) <= count else places[values[places].argpartition(-count)[-count:]]


def _step(
    equations: Equations,
    H: np.ndarray,
    g: np.ndarray,
    start: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    total: float,
    hasty: bool,
) -> tuple[np.ndarray, np.ndarray, float] | None:
    """Move the working set uphill within its bounds, by changes d that sum to `total`. None if that fails.

    Returns the new β, the same before any hasty pinning, and the change in the bias.
    """
    beta, free, slope = start.copy(), np.ones(len(g), bool), g
    promised = 0.0
    for _ in range(MAX_REPINNINGS):
        if not free.any():
            # Every row is pinned. The one that gains most by it takes up what the sum still lacks.
            able, gain = (beta < high, slope) if total > 0 else (beta > low, -slope)
            free[np.where(able, gain, -np.inf).argmax()] = True
        F = free.nonzero()[0]
        part = H if len(F) == len(H) else H.take(F, axis=0).take(F, axis=1)
        move, shift = equations.solve(part, slope[F], total)
        beta[F] += move
        pinned = np.minimum(np.maximum(beta, low), high)
        inside = pinned == beta
        overshot = len(beta) - np.count_nonzero(inside)
        if hasty and 0 < overshot < 0.3 * (len(F) - 50):
            return pinned, beta, shift
        d = beta - start
        slope = g - shift - H @ d
        # eq: "gain" = (g − Δb)^T d − frac{1}{2} d^T H d
        gain = d @ (g - shift + slope) / 2
        promised = max(promised, gain)
        freed = ~free & ((slope > 0) == (beta == low))
        # A feasible step will do if it is the best one, or if it gains a fair share of what seemed possible.
        if not overshot and (gain > promised / 1000 or not freed.any()):
            return beta, beta, shift
        free = inside & (free | freed)
        beta, slope, total = pinned, g - H @ (pinned - start), (beta - pinned).sum()
    return None
