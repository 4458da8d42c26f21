"""One step of the active-set method: the best change d in the β of a working set of rows.

It maximises gᵀd − ½ dᵀHd, where every β stays between its bounds and all of them sum to 0. The bounds are met
by the primal–dual active-set rule: solve the linear equations for the free rows, pin those that overshoot to
their bounds, free the pinned rows that pull away from theirs, and solve again.
"""

from typing import NamedTuple

import numpy as np

from reportgen.models.svm.equations import Equations

MAX_REPINNINGS = 12


class Bounds(NamedTuple):
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def of(cls, t: np.ndarray, cost: np.ndarray) -> "Bounds":
        # eq: min(0, t_i C_i) ≤ β_i ≤ max(0, t_i C_i)
        return cls(np.minimum(t * cost, 0), np.maximum(t * cost, 0))

    def pin(self, beta: np.ndarray) -> np.ndarray:
        return np.minimum(np.maximum(beta, self.low), self.high)


class Step(NamedTuple):
    beta: np.ndarray
    shift: float  # the change in the bias
    unpinned: np.ndarray | None = None  # of a hasty step: the β that sum to 0, before the last pinning


class WorkingSet(NamedTuple):
    H: np.ndarray
    g: np.ndarray
    start: np.ndarray  # β before the step
    bounds: Bounds

    def slope(self, beta: np.ndarray) -> np.ndarray:
        # eq: "slope" = g − H d,  d = β − β_{"start"}
        return self.g - self.H @ (beta - self.start)

    def gain(self, beta: np.ndarray, slope: np.ndarray, shift: float) -> float:
        # eq: "gain" = (g − Δb)^T d − frac{1}{2} d^T H d
        return (beta - self.start) @ ((self.g + slope) / 2 - shift)

    def pulls_away(self, beta: np.ndarray, slope: np.ndarray, shift: float) -> np.ndarray:
        """Which rows at a bound would gain by leaving it."""
        # eq: "slope"_i > Δb "at the lower bound",  "slope"_i ≤ Δb "at the upper"
        return (slope > shift) == (beta == self.bounds.low)

    def most_willing(self, beta: np.ndarray, slope: np.ndarray, lacking: float) -> int:
        """The row that gains most by taking up what the sum of the β lacks."""
        able, gain = (beta < self.bounds.high, slope) if lacking > 0 else (beta > self.bounds.low, -slope)
        return int(np.where(able, gain, -np.inf).argmax())

    def among(self, free: np.ndarray) -> np.ndarray:
        return self.H if len(free) == len(self.H) else self.H.take(free, axis=0).take(free, axis=1)


def is_small_share(overshot: int, free: int) -> bool:
    """Whether so few of so many rows overshot that the next iteration can make up for pinning them."""
    return 0 < overshot < 0.3 * (free - 50)


def climb(rows: WorkingSet, lacking: float, equations: Equations, hasty: bool) -> Step | None:
    """A step uphill whose changes sum to `lacking`, or None if the pinning does not settle."""
    beta, slope, free = rows.start.copy(), rows.g, np.ones(len(rows.g), bool)
    promised = 0.0
    for _ in range(MAX_REPINNINGS):
        if not free.any():
            free[rows.most_willing(beta, slope, lacking)] = True
        F = free.nonzero()[0]
        change, shift = equations.solve(rows.among(F), slope[F], lacking)
        beta[F] += change
        pinned = rows.bounds.pin(beta)
        overshot = pinned != beta
        if hasty and is_small_share(int(np.count_nonzero(overshot)), len(F)):
            return Step(pinned, shift, unpinned=beta)
        slope = rows.slope(beta)
        gain, freed = rows.gain(beta, slope, shift), ~free & rows.pulls_away(beta, slope, shift)
        promised = max(promised, gain)
        # A feasible step will do if it is the best one, or if it gains a fair share of what seemed possible.
        if not overshot.any() and (not freed.any() or gain > promised / 1000):
            return Step(beta, shift)
        free = (free | freed) & ~overshot
        beta, slope, lacking = pinned, rows.slope(pinned), (beta - pinned).sum()
    return None
