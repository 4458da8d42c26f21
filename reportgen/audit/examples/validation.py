"""A worked example of folds, scores and intervals."""

import numpy as np

from reportgen.audit.examples import Page, Step
from reportgen.core.tables.table import Table
from reportgen.evaluation import intervals, metrics, splits
from reportgen.evaluation.accuracy import Accuracy


def validation() -> list[Step]:
    family = [1, 1, 2, 2, 3, 4]
    truth, probability = np.array([1, 1, 0, 0, 1, 0]), np.array([0.9, 0.4, 0.2, 0.6, 0.8, 0.1])
    fold = splits.grouped_folds(truth, family, 2, np.random.default_rng(0))
    scores = metrics.scores(truth, probability > 0.5)._asdict()
    ordering = {
        "AUC": metrics.auc(truth, probability),
        "average precision": metrics.precision_recall_curve(truth, probability).average_precision,
        "Pearson": metrics.pearson(truth, probability),
        "Spearman": metrics.spearman(truth, probability),
    }
    bins = metrics.reliability(truth, probability, bins=2)
    resampled = intervals.bootstrap(lambda rows: {"mean": probability[rows].mean()}, family)
    return [
        Step(
            Table.from_columns(
                {"family": family, "fold": fold + 1, "class": truth, "probability": probability}
            )
        ),
        Step(Table.from_records([{name.replace("_", " "): value for name, value in scores.items()}])),
        Step(Table.from_records([ordering])),
        Step(
            Table.from_columns({"rows": bins.rows, "predicted": bins.predicted, "observed": bins.observed}),
            {"calibration_error": bins.calibration_error},
        ),
        Step(Table.from_records([resampled.of("mean")._asdict()])),
        Step(_accuracy_intervals()),
    ]


def _accuracy_intervals() -> Table:
    """Sixty rows, of which the first 45 are called rightly."""
    row, records = np.arange(60), []
    for size, cross_validated in ((1, False), (1, True), (5, True)):
        accuracy = Accuracy({"method": row < 45}, np.zeros_like(row), row // size, cross_validated)
        records.append(
            {"rows in a group": size, "cross-validated": cross_validated, **accuracy.of("method")._asdict()}
        )
    return Table.from_records(records)


PAGES = [
    Page(
        "validation",
        150,
        [
            "evaluation.nested",
            "evaluation.holdout",
            "evaluation.splits",
            "evaluation.learners",
            "evaluation.metrics",
            "evaluation.intervals",
            "evaluation.accuracy",
            "experiments.feature_study.study",
        ],
        validation,
    ),
]
