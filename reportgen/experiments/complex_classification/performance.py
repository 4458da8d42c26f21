"""How well each model did, and the differences between models on the same folds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.core.tables.table import Table, plain
from reportgen.evaluation import metrics
from reportgen.evaluation.splits import train_test
from reportgen.experiments.complex_classification.design import Design, Model
from reportgen.experiments.complex_classification.protocol import Repeat
from reportgen.network.graph import Floats

MEASURES = ("accuracy", "precision", "recall", "f_measure")
RECALLS = np.arange(1, 41) / 40  # at which a curve is stored


class Performance(NamedTuple):
    """Of one model. A repeat gives the measures of each fold, and one curve of all its folds."""

    by_fold: dict[str, Floats]  # repeats × folds, for each of `MEASURES`
    curves: list[metrics.Curve]

    @classmethod
    def of(cls, model: Model, repeats: Sequence[Repeat]) -> "Performance":
        folds, curves = [], []
        for repeat in repeats:
            labels, scores = repeat.sample.labels, repeat.models[model].scores
            tests = [test for _, test in train_test(repeat.sample.fold)]
            folds.append([metrics.scores(labels[test], scores[test] > 0) for test in tests])
            curves.append(metrics.precision_recall_curve(labels, scores))
        by_fold = {
            name: np.array([[getattr(one, name) for one in row] for row in folds]) for name in MEASURES
        }
        return cls(by_fold, curves)

    @property
    def f_measure(self) -> float:
        """Rounded, so that models with the same calls tie."""
        return round(float(self.by_fold["f_measure"].mean()), 9)


class Comparison(NamedTuple):
    """The F-measure of one model less that of another, with its 95% interval."""

    model: Model
    against: Model
    difference: metrics.Difference

    @property
    def name(self) -> str:
        model, against = self.model, self.against
        if model.alpha == against.alpha:
            return f"{model.method.upper()} against {against.method.upper()} at α = {model.alpha:g}"
        return f"α = {model.alpha:g} against {against.alpha:g} for {model.method.upper()}"


def comparisons(design: Design, found: dict[Model, Performance]) -> list[Comparison]:
    """Each method against phase one or else the first, and each alpha against the first."""
    method, alpha = "svm" if "svm" in design.methods else design.methods[0], design.alphas[0]
    pairs = [(model, model._replace(method=method)) for model in found if model.method != method]
    pairs += [(model, model._replace(alpha=alpha)) for model in found if model.alpha != alpha]
    f = {model: performance.by_fold["f_measure"] for model, performance in found.items()}
    return [Comparison(a, b, metrics.paired_difference(f[a], f[b], f[a].shape[1])) for a, b in pairs]


def scores_table(found: dict[Model, Performance]) -> Table:
    rows = []
    for model, performance in found.items():
        row = model._asdict()
        for name, values in performance.by_fold.items():
            row |= metrics.spread_cells(name, values.mean(axis=1))
        averages = [curve.average_precision for curve in performance.curves]
        rows.append(row | metrics.spread_cells("average_precision", averages))
    return Table.from_records(rows)


def curves_table(found: dict[Model, Performance]) -> Table:
    rows = []
    for model, performance in found.items():
        precisions = [
            one.precision[np.searchsorted(one.recall, RECALLS - 1e-9)] for one in performance.curves
        ]
        for recall, values in zip(RECALLS, np.transpose(precisions)):
            rows.append({**model._asdict(), "recall": recall, **metrics.spread_cells("precision", values)})
    return Table.from_records(rows)


def folds_table(found: dict[Model, Performance]) -> Table:
    rows = []
    for model, performance in found.items():
        for repeat, fold in np.ndindex(performance.by_fold["f_measure"].shape):
            measures = {name: values[repeat, fold] for name, values in performance.by_fold.items()}
            rows.append({**model._asdict(), "repeat": repeat + 1, "fold": fold + 1, **measures})
    return Table.from_records(rows)


def differences_table(compared: Sequence[Comparison]) -> Table:
    models = ["method", "alpha", "against_method", "against_alpha"]
    columns = ["comparison", *models, "difference", "low", "high", "wins", "losses"]
    return Table(columns, plain([[one.name, *one.model, *one.against, *one.difference] for one in compared]))
