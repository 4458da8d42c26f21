"""A worked example of folds, scores and intervals."""

import numpy as np

from reportgen.audit.examples import Page, Step
from reportgen.core.tables.table import Table
from reportgen.evaluation import intervals, metrics, splits
from reportgen.structure import families


def validation() -> list[Step]:
    protein = "MKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQ"
    family = families.families(
        [["a"], ["b"], ["c"], ["c"], ["d"], ["e"]], [[protein], [protein[1:]], [], [], [], []]
    )
    truth, probability = np.array([1, 1, 0, 0, 1, 0]), np.array([0.9, 0.4, 0.2, 0.6, 0.8, 0.1])
    fold = splits.grouped_folds(truth, family, 2, np.random.default_rng(0))
    found, bins = metrics.scores(truth, probability > 0.5), metrics.reliability(truth, probability, bins=2)
    first, second = [0.8, 0.9, 0.7, 0.8, 0.9], [0.7, 0.7, 0.7, 0.8, 0.7]
    right = (probability > 0.5) == truth
    draws = intervals.bootstrap(
        lambda rows: {"score": right[rows] @ metrics.balanced_weights(truth[rows])}, family, draws=4
    ).draws["score"]
    return [
        Step(
            Table.from_columns(
                {"family": family, "fold": fold + 1, "class": truth, "probability": probability}
            )
        ),
        Step(
            Table.from_records(
                [
                    {name.replace("_", " "): value for name, value in found._asdict().items()}
                    | {
                        "average precision": metrics.precision_recall_curve(
                            truth, probability
                        ).average_precision
                    }
                ]
            )
        ),
        Step(
            Table.from_columns({"rows": bins.rows, "predicted": bins.predicted, "observed": bins.observed}),
            {"calibration_error": bins.calibration_error},
        ),
        Step(Table.from_columns({"draw": [1, 2, 3, 4], "balanced accuracy": draws})),
        Step(
            Table.from_records([metrics.paired_difference(first, second, folds=5)._asdict()]),
            {"first": first, "second": second},
        ),
    ]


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
            "experiments.feature_study.study",
            "structure.families",
        ],
        validation,
    ),
]
