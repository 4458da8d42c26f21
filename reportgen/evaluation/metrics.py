"""How good a set of predictions is."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Scores(NamedTuple):
    accuracy: float
    precision: float
    recall: float
    f_measure: float
    balanced_accuracy: float


def scores(truth: ArrayLike, predicted: ArrayLike, positive: int | str | None = 1) -> Scores:
    """Precision, recall and F-measure are those of the class `positive`; with None, means over the classes.

    A ratio with nothing to count is 0. Balanced accuracy is the mean recall of the classes that `truth` has.
    """
    truth, predicted = np.asarray(truth), np.asarray(predicted)
    classes = np.union1d(truth, predicted)
    is_class, is_called = truth == classes[:, None], predicted == classes[:, None]
    hits, members, calls = (is_class & is_called).sum(axis=1), is_class.sum(axis=1), is_called.sum(axis=1)
    # eq: precision = frac{TP}{TP + FP}
    precision = hits / np.maximum(calls, 1)
    # eq: recall = frac{TP}{TP + FN}
    recall = hits / np.maximum(members, 1)
    # eq: F = frac{2 TP}{2 TP + FP + FN}
    f_measure = 2 * hits / (calls + members)
    # eq: "balanced accuracy" = frac{1}{k} ∑_c recall_c
    balanced = recall[members > 0].mean()
    weight = np.full(len(classes), 1 / len(classes)) if positive is None else classes == positive
    overall = (hits.sum() / len(truth), precision @ weight, recall @ weight, f_measure @ weight, balanced)
    return Scores(*map(float, overall))


def balanced_weights(classes: np.ndarray) -> np.ndarray:
    """A weight per row, such that all sum to 1 and each of the k classes present counts alike.

    Classes are numbered from 0. The weights of the rows called rightly add up to the balanced accuracy.
    """
    sizes = np.bincount(classes)
    # eq: w_i = frac{1}{k n_{y_i}}
    return 1 / (np.count_nonzero(sizes) * sizes[classes])


class Curve(NamedTuple):
    """Precision and recall of calling positive every score of at least `threshold`, highest first."""

    threshold: np.ndarray
    precision: np.ndarray
    recall: np.ndarray
    average_precision: float


def precision_recall_curve(truth: ArrayLike, score: ArrayLike) -> Curve:
    """`truth` is positive where above zero. Tied scores are called together, so row order does not matter."""
    negated, level = np.unique(-np.asarray(score, dtype=float), return_inverse=True)
    hits = np.bincount(level, np.asarray(truth) > 0).cumsum()
    precision, recall = hits / np.bincount(level).cumsum(), hits / max(hits[-1], 1)
    # eq: AP = ∑_t (recall_t − recall_{t−1}) precision_t
    average = np.diff(recall, prepend=0) @ precision
    return Curve(-negated, precision, recall, float(average))


def ranks(values: ArrayLike) -> np.ndarray:
    """From 1 for the least. Tied values share the mean of their ranks."""
    _, level, ties = np.unique(np.asarray(values), return_inverse=True, return_counts=True)
    return (ties.cumsum() - (ties - 1) / 2)[level]


def auc(truth: ArrayLike, score: ArrayLike) -> float:
    """The area under the ROC curve: the chance that a positive outscores a negative, a tie counting half.

    `truth` is positive where above zero. With one class only, the area is NaN.
    """
    positive = np.asarray(truth) > 0
    positives, negatives = int(positive.sum()), int((~positive).sum())
    if not positives or not negatives:
        return math.nan
    # eq: AUC = frac{∑_{i "positive"} rank_i − n_1 (n_1 + 1) / 2}{n_1 n_0}
    return float(ranks(score)[positive].sum() - positives * (positives + 1) / 2) / (positives * negatives)


def pearson(first: ArrayLike, second: ArrayLike) -> float:
    """The correlation of two series; NaN if either never varies."""
    x, y = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if not len(x) or not np.ptp(x) or not np.ptp(y):
        return math.nan
    x, y = x - x.mean(), y - y.mean()
    # eq: r = frac{x ⋅ y}{‖x‖ ‖y‖} "after centring"
    return float(x @ y / (np.linalg.norm(x) * np.linalg.norm(y)))


def spearman(first: ArrayLike, second: ArrayLike) -> float:
    """The correlation of their ranks."""
    return pearson(ranks(first), ranks(second))


class Spread(NamedTuple):
    mean: float
    sd: float


def spread(values: ArrayLike) -> Spread:
    """The mean and the sample standard deviation; that of a single value is 0."""
    values = np.asarray(values, dtype=float)
    return Spread(float(values.mean()), float(values.std(ddof=1)) if values.size > 1 else 0.0)


def spread_cells(name: str, values: ArrayLike) -> dict[str, float | None]:
    """`spread` as the columns `name` and `name_sd` of a table, where a single value has no deviation."""
    mean, sd = spread(values)
    return {name: mean, f"{name}_sd": sd if np.size(values) > 1 else None}


class Reliability(NamedTuple):
    """Per occupied bin its rows, their mean probability and their share of positives; then two summaries."""

    rows: np.ndarray
    predicted: np.ndarray
    observed: np.ndarray
    calibration_error: float
    brier: float


def reliability(truth: ArrayLike, probability: ArrayLike, bins: int = 10) -> Reliability:
    """Do events given probability p happen a share p of the time? Bins are of equal width."""
    event, probability = np.asarray(truth) > 0, np.asarray(probability, dtype=float)
    bin_of = np.minimum((probability * bins).round(9).astype(int), bins - 1)
    _, occupied, rows = np.unique(bin_of, return_inverse=True, return_counts=True)
    predicted, observed = np.bincount(occupied, probability) / rows, np.bincount(occupied, event) / rows
    # eq: ECE = ∑_b frac{n_b}{n} |observed_b − predicted_b|
    error = rows @ np.abs(observed - predicted) / len(event)
    # eq: Brier = frac{1}{n} ∑_i (p_i − y_i)^2
    brier = np.mean((probability - event) ** 2)
    return Reliability(rows, predicted, observed, float(error), float(brier))
