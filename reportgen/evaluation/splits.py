"""Ways to hold rows out. Each draws only from the generator that it is given.

A k-fold split is one number per row, its fold: fold `f` is tested by a model fitted to all other folds.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from reportgen.core.errors import InputError


def stratified_folds(labels: ArrayLike, folds: int, rng: "np.random.Generator") -> np.ndarray:
    """The fold of each row. The rows are shuffled, ordered by class, and dealt out like cards.

    The folds' sizes differ by one at most, overall and within each class.
    """
    classes = _codes(labels)
    _require(len(classes), "rows", folds)
    fold = np.empty(len(classes), dtype=np.intp)
    fold[_shuffled_by_class(classes, rng)] = np.arange(len(classes)) % folds
    return fold


def grouped_folds(labels: ArrayLike, groups: ArrayLike, folds: int, rng: "np.random.Generator") -> np.ndarray:
    """The fold of each row, such that a group is never divided and the classes are spread evenly.

    Let `s_gc` be the share of class c that lies in group g, and `h_fc` the share that fold f holds so far.
    The folds are even when the sum of all `h_fc` squared is least. Adding g to f raises that sum by twice the
    product below, plus a term that is the same for every fold. Groups go in largest first, ties in random
    order.
    """
    classes, group = _codes(labels), _codes(groups)
    _require(group.max(initial=-1) + 1, "groups", folds)
    counts = np.zeros((group.max() + 1, classes.max() + 1))
    np.add.at(counts, (group, classes), 1)
    share, size = counts / counts.sum(axis=0), counts.sum(axis=1)
    held, rows = np.zeros((folds, share.shape[1])), np.zeros(folds)
    fold = np.empty(len(share), dtype=np.intp)
    for g in np.lexsort((rng.permutation(len(size)), -size)):
        # eq: f(g) = argmin_f ∑_c h_{f c} s_{g c}
        f = fold[g] = np.lexsort((rows, (held @ share[g]).round(12)))[0]
        held[f] += share[g]
        rows[f] += size[g]
    return fold[group]


def stratified_holdout(labels: ArrayLike, share: float, rng: "np.random.Generator") -> np.ndarray:
    """A mask of the test rows: `share` of each class, rounded, leaving each class a row to train on."""
    classes = _codes(labels)
    sizes = np.bincount(classes)
    wanted = np.minimum(np.maximum(np.floor(share * sizes + 0.5), 1), sizes - 1)
    return _draw_from_each_class(classes, wanted, rng)


def even_sample(labels: ArrayLike, most: int, rng: "np.random.Generator") -> np.ndarray:
    """A mask of at most `most` rows. The large classes are cut to one size, so a rare class stays whole."""
    classes = _codes(labels)
    sizes = np.bincount(classes)
    totals = np.minimum(sizes, np.arange(most + 1)[:, None]).sum(axis=1)  # for each size to cut to
    return _draw_from_each_class(classes, np.minimum(sizes, np.flatnonzero(totals <= most)[-1]), rng)


def _draw_from_each_class(classes: np.ndarray, wanted: np.ndarray, rng: "np.random.Generator") -> np.ndarray:
    sizes, order = np.bincount(classes), _shuffled_by_class(classes, rng)
    rank_in_class = np.arange(len(classes)) - (np.cumsum(sizes) - sizes)[classes[order]]
    drawn = np.empty(len(classes), dtype=bool)
    drawn[order] = rank_in_class < wanted[classes[order]]
    return drawn


def train_test(fold: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each fold in turn, the indices of the rows to train on and of the rows to test."""
    for f in range(fold.max() + 1):
        yield np.flatnonzero(fold != f), np.flatnonzero(fold == f)


def _codes(values: ArrayLike) -> np.ndarray:
    return np.unique(np.asarray(values), return_inverse=True)[1]


def _shuffled_by_class(classes: np.ndarray, rng: "np.random.Generator") -> np.ndarray:
    return np.lexsort((rng.permutation(len(classes)), classes))


def _require(count: int, what: str, folds: int) -> None:
    if not 2 <= folds <= count:
        raise InputError(
            f"{count} {what} cannot be divided into {folds} folds", f"Use fewer folds or more {what}"
        )
