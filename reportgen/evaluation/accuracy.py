"""Accuracy and balanced accuracy, with 95% intervals that hold on few rows, few groups and rare classes.

A bootstrap fails there: it gives no width to a score of 1, or to a class whose few rows are all missed. So a
score gets Wilson's interval, on as many independent rows as the groups are worth. How often these intervals
hold the truth is measured by `benchmarks/interval_coverage.py`.
"""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from reportgen.evaluation.intervals import REFITTING, Estimate, student_975
from reportgen.evaluation.metrics import balanced_weights

NORMAL_975 = 1.959964
# What cross-validation adds to the variance of one right-or-wrong call at an accuracy of one half. Theory
# gives 2/π for a linear model of noise; the rest allows for the long upper tail of its score.
REFITTING_AT_HALF = 0.75


class Accuracy(NamedTuple):
    """Each method's share of right calls, averaged over strata. With classes as strata it is balanced."""

    correct: Mapping[str, np.ndarray]  # per method and row: 1 or 0, or the mean of these over repeats
    strata: np.ndarray  # numbered from 0
    groups: np.ndarray  # numbered from 0
    cross_validated: bool

    def among(self, rows: np.ndarray) -> "Accuracy":
        correct = {method: values[rows] for method, values in self.correct.items()}
        return Accuracy(correct, self.strata[rows], self.groups[rows], self.cross_validated)

    def of(self, method: str) -> Estimate:
        weights, correct = balanced_weights(self.strata), self.correct[method]
        value = min(float(weights @ correct), 1.0)
        rows = effective_rows(value, group_variance(correct, self.strata, self.groups), weights, self.groups)
        return wilson(value, rows, REFITTING_AT_HALF if self.cross_validated else 0)

    def difference(self, first: str, second: str) -> Estimate:
        """First minus second, on the same rows."""
        weights, gains = balanced_weights(self.strata), 1.0 * self.correct[first] - self.correct[second]
        value, (count, concentration) = float(weights @ gains), _group_sizes(weights, self.groups)
        variance = group_variance(gains, self.strata, self.groups) * (
            REFITTING if self.cross_validated else 1
        )
        # As if one more group had told them apart, so that methods that never differed are not surely equal.
        # eq: h = t_{0.975, 1/u − 1} sqrt{κ V + frac{u}{G}}
        half = student_975(max(round(1 / concentration) - 1, 1)) * math.sqrt(variance + concentration / count)
        return Estimate.rounded(value, value - half, value + half).within(-1, 1)


def group_variance(values: np.ndarray, strata: np.ndarray, groups: np.ndarray) -> float:
    """The variance of the balanced mean, when whole groups are drawn at random.

    A group that is a share h of its stratum draws the mean towards itself, which 1 − h makes up for.
    """
    sizes = np.bincount(strata)[strata]
    cell = np.unique(groups * (strata.max() + 1) + strata, return_inverse=True)[1]
    elsewhere = np.maximum(1 - np.bincount(cell)[cell] / sizes, 1 / sizes)
    deviations = values - np.bincount(strata, values)[strata] / sizes
    # eq: V = ∑_g (∑_{i ∈ g} frac{w_i (x_i − mean_{s(i)})}{sqrt{1 − h_i}})^2
    return float(
        np.square(np.bincount(groups, balanced_weights(strata) * deviations / np.sqrt(elsewhere))).sum()
    )


def _group_sizes(weights: np.ndarray, groups: np.ndarray) -> tuple[int, float]:
    """The number G of groups, and u, which is 1/G if they weigh alike and greater if they do not."""
    totals = np.bincount(groups, weights)
    # eq: u = ∑_g (∑_{i ∈ g} w_i)^2
    return int(np.count_nonzero(totals)), float(totals @ totals)


def effective_rows(value: float, variance: float, weights: np.ndarray, groups: np.ndarray) -> float:
    """How many independent rows would give a share this variance; never more than the rows themselves.

    One group's worth of doubt is added, so that with no errors to judge by, each group counts as one row.
    """
    count, concentration = _group_sizes(weights, groups)
    # eq: n = min(frac{a (1 − a) + 1/G}{V + u/G}, frac{1}{∑_i w_i^2})
    return float(
        min((value * (1 - value) + 1 / count) / (variance + concentration / count), 1 / (weights @ weights))
    )


def wilson(value: float, rows: float, refitting: float) -> Estimate:
    """Every true share from which the score `value` could well have come."""
    plausible = partial(is_plausible, value, rows, refitting)
    return Estimate.rounded(value, _edge(plausible, value, 0), _edge(plausible, value, 1))


def is_plausible(value: float, rows: float, refitting: float, share: float) -> bool:
    """Whether the score lies within 1.96 standard errors of a true share θ.

    What refitting adds is greatest at one half, and fades as a model's calls become sure.
    """
    spread = share * (1 - share)
    # eq: (a − θ)^2 ≤ z^2 frac{θ (1 − θ)}{n} (1 + 4 ρ θ (1 − θ))
    return (value - share) ** 2 <= NORMAL_975**2 * spread / rows * (1 + 4 * refitting * spread)


def _edge(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """Where `holds` ends, by bisection."""
    for _ in range(50):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside
