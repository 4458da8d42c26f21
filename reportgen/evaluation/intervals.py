"""How sure one can be of a score, and of a difference between two methods.

Cross-validated predictions need wider intervals than those of a fixed model. Each row helps to fit the models
that score the others, so a chance likeness of two rows is counted twice: when the first is tested, and when
the second is. Where a model has learned only noise, that doubles the variance of its score.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

DRAWS = 1000
REFITTING = 2.0  # the factor on the variance


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def rounded(cls, value: float, low: float, high: float) -> "Estimate":
        """Without the last digits, so that rounding error cannot move an end across zero."""
        return cls(*(np.round([value, low, high], 9) + 0.0).tolist())

    def within(self, least: float, most: float) -> "Estimate":
        """With its ends kept to the values that are possible."""
        return self._replace(low=max(self.low, least), high=min(self.high, most))

    def cells(self, name: str) -> dict[str, float]:
        """As the columns `name`, `name_low` and `name_high` of a table."""
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


class Bootstrap(NamedTuple):
    """Named statistics on all rows, and on each draw. All met the same draws, so differences are paired."""

    values: dict[str, float]
    draws: dict[str, np.ndarray]

    def of(self, name: str) -> Estimate:
        return _middle_95(self.values[name], self.draws[name])

    def difference(self, first: str, second: str) -> Estimate:
        """First minus second."""
        return _middle_95(self.values[first] - self.values[second], self.draws[first] - self.draws[second])

    def cross_validated(self) -> "Bootstrap":
        """Widened, for predictions of models that were fitted to the other rows. Draws may leave 0 to 1."""
        spread = {name: REFITTING**0.5 * (self.draws[name] - value) for name, value in self.values.items()}
        return self._replace(draws={name: value + spread[name] for name, value in self.values.items()})


def bootstrap(
    statistics: Callable[[np.ndarray], Mapping[str, float]],
    groups: ArrayLike,
    seed: int | Sequence[int] = 0,
    draws: int = DRAWS,
) -> Bootstrap:
    """`statistics` scores fixed predictions on the row numbers that it is given, in which a row may repeat.

    `groups` names each row's group. Whole groups are drawn, with replacement, because related rows tend to be
    right or wrong together. A statistic that a draw leaves undefined is NaN there, and that draw is left out.
    """
    group = np.unique(np.asarray(groups), return_inverse=True)[1]
    values = {name: float(value) for name, value in statistics(np.arange(len(group))).items()}
    drawn = [statistics(rows) for rows in _resampled_rows(group, np.random.default_rng(seed), draws)]
    return Bootstrap(values, {name: np.array([one[name] for one in drawn], float) for name in values})


def _resampled_rows(group: np.ndarray, rng: np.random.Generator, draws: int) -> Iterator[np.ndarray]:
    count = group.max() + 1
    for _ in range(draws):
        times_drawn = np.bincount(rng.integers(count, size=count), minlength=count)
        yield np.repeat(np.arange(len(group)), times_drawn[group])


def _middle_95(value: float, draws: np.ndarray) -> Estimate:
    defined = draws[~np.isnan(draws)]
    # eq: (low, high) = (Q_{0.025}(θ^*), Q_{0.975}(θ^*))
    low, high = np.quantile(defined, [0.025, 0.975]) if len(defined) else (np.nan, np.nan)
    return Estimate.rounded(value, low, high)


def jackknife(value: float, without_each_fold: np.ndarray) -> Estimate:
    """For a property of a fit to all rows, from the fits that each lacked one of k folds: (repeats, k)."""
    repeats, k = without_each_fold.shape
    # eq: V = frac{k − 1}{k} ∑_f (θ_{−f} − mean(θ_{−f}))^2
    variance = (k - 1) * without_each_fold.var(axis=1).mean()
    half = student_975(repeats * (k - 1)) * math.sqrt(variance)
    return Estimate.rounded(value, value - half, value + half)


def student_975(freedom: int) -> float:
    """The 97.5% point of Student's t. With t = √ν tan θ, the density of θ goes as (cos θ)^(ν − 1)."""
    angle = np.linspace(0, math.pi / 2, 20001)
    density = np.cos(angle) ** (freedom - 1)
    area = density.cumsum() - (density + density[0]) / 2
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * area[-1], area, angle))
