"""How well each model did, and the differences between models on the same folds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.core.tables.table import Table, plain
from reportgen.evaluation import metrics
from reportgen.evaluation.intervals import Bootstrap, Estimate, bootstrap
from reportgen.evaluation.splits import train_test
from reportgen.experiments.complex_classification.design import Model
from reportgen.experiments.complex_classification.protocol import Repeat
from reportgen.network.graph import Floats, Indices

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


def outcomes(model: Model, repeats: Sequence[Repeat]) -> Floats:
    """For each example: in how many repeats it was a true positive, and in how many an error."""
    example = np.unique(np.concatenate([repeat.sample.rows for repeat in repeats]), return_inverse=True)[1]
    positive = np.concatenate([repeat.sample.labels for repeat in repeats]) > 0
    called = np.concatenate([repeat.models[model].scores for repeat in repeats]) > 0
    return np.column_stack(
        [np.bincount(example, called & positive), np.bincount(example, called != positive)]
    )


def resampled(found: dict[Model, Performance], repeats: Sequence[Repeat], seed: int) -> Bootstrap:
    """How each F-measure would vary with the examples. Repeats reuse the known complexes, and hide that.

    An example is drawn with all its repeats. Each model also gets a made-up example that it calls rightly and
    one that it calls wrongly, so that a few examples without a fault, or without a disagreement, do not pass
    for certainty. The draws give only the spread around the measured value.
    """
    real = np.stack([outcomes(model, repeats) for model in found], axis=1)
    made_up = len(repeats) * np.eye(real[0].size).reshape(-1, *real.shape[1:])
    counts = np.concatenate([real, made_up])  # examples × models × (true positives, errors)

    def pooled(examples: Indices) -> Floats:
        hits, errors = np.tensordot(np.bincount(examples, minlength=len(counts)), counts, 1).T
        return 2 * hits / np.maximum(2 * hits + errors, 1)

    every = np.arange(len(counts))
    offset = np.array([one.f_measure for one in found.values()]) - pooled(every)
    names = [model.column for model in found]
    return bootstrap(
        lambda examples: dict(zip(names, pooled(examples) + offset)), every, seed
    ).cross_validated()


class Comparison(NamedTuple):
    model: Model
    against: Model
    difference: Estimate  # in F-measure
    wins: int  # folds
    losses: int

    @property
    def name(self) -> str:
        model, against = self.model, self.against
        if model.alpha == against.alpha:
            return f"{model.method.upper()} against {against.method.upper()} at α = {model.alpha:g}"
        return f"α = {model.alpha:g} against {against.alpha:g} for {model.method.upper()}"


def comparisons(found: dict[Model, Performance], draws: Bootstrap) -> list[Comparison]:
    """Each method against phase one, and each alpha against 0; or, without those, against the first."""

    def compare(model: Model, against: Model) -> Comparison:
        ahead = (found[model].by_fold["f_measure"] - found[against].by_fold["f_measure"]).round(12)
        difference = draws.difference(model.column, against.column)
        return Comparison(model, against, difference, int((ahead > 0).sum()), int((ahead < 0).sum()))

    first = next(iter(found))
    method = next((model.method for model in found if model.method == "svm"), first.method)
    alpha = 0.0 if any(model.alpha == 0 for model in found) else first.alpha
    of_methods = [compare(model, model._replace(method=method)) for model in found if model.method != method]
    return of_methods + [
        compare(model, model._replace(alpha=alpha)) for model in found if model.alpha != alpha
    ]


def scores_table(found: dict[Model, Performance], f_measures: dict[Model, Estimate]) -> Table:
    rows = []
    for model, performance in found.items():
        row = model._asdict()
        for name, values in performance.by_fold.items():
            row |= metrics.spread_cells(name, values.mean(axis=1))
        averages = [curve.average_precision for curve in performance.curves]
        row |= metrics.spread_cells("average_precision", averages)
        rows.append(row | f_measures[model].cells("f_measure"))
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
    rows = [[one.name, *one.model, *one.against, *one.difference, one.wins, one.losses] for one in compared]
    return Table(columns, plain(rows))
