"""Two ways to estimate how well a classifier will do.

The paper's: hold out a fifth of the rows at random, five times, plot the error against the number m of
features kept, and report the lowest point. That is too hopeful twice over. Relatives of a test row stay in
the training set, and m is chosen on the very rows that score it.

The nested one: hold out whole groups, and make every choice on inner folds of the training rows. A learner is
handed the labels of its training rows only, so it has no way to see the others.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from reportgen.evaluation.splits import grouped_folds, stratified_holdout, train_test
from reportgen.models.discriminant.sparse_lda import SparseLDA
from reportgen.models.scaling import Scaler

HOLDOUTS = 5
TEST_SHARE = 0.2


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


class Answer(NamedTuple):
    calls: np.ndarray  # a class per test row
    chosen: Mapping[str, float] = {}  # the settings that the inner folds chose
    details: Mapping[str, Any] = {}


Learner = Callable[[Fold], Answer]


def holdout_curves(
    X: np.ndarray, y: np.ndarray, gamma: float, standardise: bool, rng: np.random.Generator
) -> tuple[list[Fold], np.ndarray]:
    """The paper's splits, and on each the test error for every m."""
    masks = [stratified_holdout(y, TEST_SHARE, rng) for _ in range(HOLDOUTS)]
    folds = [Fold(np.flatnonzero(~test), np.flatnonzero(test), y[~test], [], 0) for test in masks]
    curves = []
    for fold in folds:
        train, test = fold.parts(X, standardise)
        curves.append(SparseLDA(gamma).fit(train, fold.y).error_curve(test, y[fold.test]))
    return folds, np.array(curves)


def lowest(errors: np.ndarray) -> int:
    """Where the error is least; the first such place, so that a tie goes to the simpler model."""
    # eq: m^* = argmin_m "error"(m)
    return int(errors.round(9).argmin())


def nested_folds(
    y: np.ndarray, strata: np.ndarray, groups: np.ndarray, outer: int, inner: int, rng: np.random.Generator
) -> list[Fold]:
    """One repeat, with `strata` spread evenly. An inner fold that holds all of a class is not used."""
    folds = []
    for train, test in train_test(grouped_folds(strata, groups, outer, rng)):
        within = grouped_folds(strata[train], groups[train], min(inner, len(set(groups[train]))), rng)
        usable = [(a, b) for a, b in train_test(within) if len(set(y[train][a])) == y.max() + 1]
        folds.append(Fold(train, test, y[train], usable, int(rng.integers(2**32))))
    return folds


def answer_all(learners: Mapping[str, Learner], fold: Fold) -> dict[str, Answer]:
    return {name: learner(fold) for name, learner in learners.items()}
