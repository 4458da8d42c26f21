"""The interface paper's way to estimate how well rSLDA will do.

Hold out a fifth of the rows at random, five times, plot the error against the number m of features kept, and
report the lowest point. That is too hopeful twice over. Relatives of a test row stay in the training set, and
m is chosen on the very rows that score it.
"""

import numpy as np

from reportgen.evaluation.nested import Fold
from reportgen.evaluation.splits import stratified_holdout
from reportgen.models.discriminant.sparse_lda import SparseLDA

HOLDOUTS = 5
TEST_SHARE = 0.2


def holdout_curves(
    X: np.ndarray, y: np.ndarray, gamma: float, standardise: bool, rng: np.random.Generator
) -> tuple[list[Fold], np.ndarray]:
    """The splits, and on each the test error for every m."""
    masks = [stratified_holdout(y, TEST_SHARE, rng) for _ in range(HOLDOUTS)]
    folds = [Fold(np.flatnonzero(~test), np.flatnonzero(test), y[~test], [], 0) for test in masks]
    curves = []
    for fold in folds:
        train, test = fold.parts(X, standardise)
        curves.append(SparseLDA(gamma).fit(train, fold.y).error_curve(test, y[fold.test]))
    return folds, np.array(curves)
