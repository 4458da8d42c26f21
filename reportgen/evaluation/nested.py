"""Nested validation: hold out whole groups, and make every choice on inner folds of the training rows.

A learner is handed the labels of its training rows only, so it has no way to see the others.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from reportgen.core.workers import Workers
from reportgen.evaluation.splits import grouped_folds, train_test
from reportgen.models.scaling import Scaler


class Fold(NamedTuple):
    """One outer fold, as a learner sees it."""

    train: np.ndarray  # row numbers
    test: np.ndarray
    y: np.ndarray  # the classes of `train`, numbered from 0
    inner: list[tuple[np.ndarray, np.ndarray]]  # positions within `train`, to fit on and to score on
    seed: int

    def parts(self, X: np.ndarray, standardise: bool) -> tuple[np.ndarray, np.ndarray]:
        """The training rows and the test rows, scaled by the training rows alone."""
        train, test = X[self.train], X[self.test]
        if not standardise:
            return train, test
        scaler = Scaler.fit(train)
        return scaler.transform(train), scaler.transform(test)


@dataclass(frozen=True)
class Answer:
    """What a learner makes of one fold. A learner with more to tell has a subclass."""

    calls: np.ndarray  # a class per test row
    chosen: Mapping[str, float] = field(default_factory=dict)  # the settings that the inner folds chose


Learner = Callable[[Fold], Answer]
AnyAnswer = TypeVar("AnyAnswer", bound=Answer)


def nested_folds(
    y: np.ndarray, strata: np.ndarray, groups: np.ndarray, outer: int, inner: int, rng: np.random.Generator
) -> list[Fold]:
    """One repeat, with `strata` spread evenly. An inner fold that holds all of a class is not used."""
    folds = []
    for train, test in train_test(grouped_folds(strata, groups, outer, rng)):
        within = grouped_folds(strata[train], groups[train], min(inner, len(set(groups[train]))), rng)
        usable = [(fit, check) for fit, check in train_test(within) if set(y[train][fit]) == set(y)]
        folds.append(Fold(train, test, y[train], usable, int(rng.integers(2**32))))
    return folds


def least_error(errors: np.ndarray) -> int:
    """The index of the least error; the first such, so that a tie goes to the simpler model."""
    # eq: m^* = argmin_m "error"(m)
    return int(errors.round(9).argmin())


class Validation(NamedTuple):
    """Every method's answer on every fold."""

    folds: list[Fold]  # of one repeat after another
    answers: dict[str, list[Answer]]

    @classmethod
    def run(cls, learners: Mapping[str, Learner], folds: list[Fold], workers: Workers) -> "Validation":
        by_fold = list(workers.map(partial(_answers_on, learners), folds, "folds"))
        return cls(folds, {method: [answers[method] for answers in by_fold] for method in learners})

    def by_row(self, by_fold: Iterable[np.ndarray]) -> np.ndarray:
        """From values for each fold's test rows to an array of (repeats, rows)."""
        rows = len(self.folds[0].train) + len(self.folds[0].test)
        tested = np.concatenate([fold.test for fold in self.folds]).reshape(-1, rows)
        values = np.concatenate(list(by_fold)).reshape(tested.shape)
        return np.take_along_axis(values, tested.argsort(axis=1), axis=1)

    def calls(self, method: str) -> np.ndarray:
        """The class that the method gave to each row while it was held out: (repeats, rows)."""
        return self.by_row(answer.calls for answer in self.answers[method])

    def answers_of(self, kind: type[AnyAnswer]) -> list[AnyAnswer]:
        return [answer for answers in self.answers.values() for answer in answers if isinstance(answer, kind)]


def _answers_on(learners: Mapping[str, Learner], fold: Fold) -> dict[str, Answer]:
    return {method: learner(fold) for method, learner in learners.items()}
