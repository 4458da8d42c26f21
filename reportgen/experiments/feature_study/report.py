"""The tables, facts and certificates that every study of a table of features reports."""

from collections.abc import Mapping
from statistics import median_high
from typing import NamedTuple

import numpy as np

from reportgen.core.tables.table import Table
from reportgen.evaluation import learners, metrics
from reportgen.evaluation.accuracy import Accuracy
from reportgen.experiments import solvers
from reportgen.experiments.feature_study.study import FeatureStudy
from reportgen.models import precision
from reportgen.results.records import Certificate

METHOD_PAGES = ["validation", "lda", "rslda", "svm", "rvm", "logistic"]
METHOD_NAMES = {
    "rslda": "rSLDA",
    "pca+lda": "PCA and Fisher LDA",
    "svm": "SVM",
    "rvm": "RVM",
    "majority": "Majority class",
}
CHOSEN_SETTINGS = ("m", "l1", "components", "C")
TOLERANCES = {"weights.weight": precision.TOLERANCE, **solvers.TOLERANCES}
Cells = dict[str, float | str | None]


class StudyFacts(NamedTuple):
    lead: str  # the method that the others are compared with
    rows: int
    features: int
    groups: int
    classes: dict[str, int]  # the rows of each
    positive: str | None
    standardised: bool
    m: int  # by the paper's protocol
    top: int
    shared_by_two_folds: float  # of their `top` features, on average
    shared_by_chance: float
    kernel_sample: int | None  # the rows that a kernel machine was fitted to, if not all


def study_facts(study: FeatureStudy, lead: str) -> StudyFacts:
    data, folds, top = study.data, study.validation.folds, study.selection.top
    times_kept = study.selection.stability() * len(folds)
    sampled = max(len(fold.train) for fold in folds) > learners.MOST_KERNEL_ROWS
    return StudyFacts(
        lead=lead,
        rows=len(data.y),
        features=len(data.names),
        groups=data.groups.max() + 1,
        classes=dict(zip(data.classes, np.bincount(data.y))),
        positive=None if data.positive is None else data.classes[data.positive],
        standardised=data.standardise,
        m=study.holdouts.m,
        top=top,
        shared_by_two_folds=times_kept @ (times_kept - 1) / (len(folds) * (len(folds) - 1)),
        shared_by_chance=top**2 / len(data.names),
        kernel_sample=learners.MOST_KERNEL_ROWS if sampled else None,
    )


def study_tables(
    study: FeatureStudy, names: Mapping[str, str], measures: Mapping[str, Accuracy], lead: str
) -> dict[str, Table]:
    """`names` has the methods to show. Each of `measures` gives them an interval, and a gap to `lead`."""
    curves = study.holdouts.curves
    return {
        "scores": _scores(study, names, measures),
        "differences": _differences(names, measures, lead),
        "error_curve": Table.from_columns(
            {
                "m": np.arange(curves.shape[1]) + 1,
                "error": curves.mean(axis=0),
                "sd": curves.std(axis=0, ddof=1),
            }
        ),
        "weights": _weights(study),
        "choices": Table.from_records(
            {"method": method, **_repeat_and_fold(study, number), **answer.chosen}
            for method, answers in study.validation.answers.items()
            for number, answer in enumerate(answers)
            if answer.chosen
        ),
        "predictions": _predictions(study, list(names)),
        "paper_predictions": Table.from_records(
            {"split": split, **_identity(study, row), "call": study.data.classes[call]}
            for split, (fold, calls) in enumerate(zip(study.holdouts.folds, study.holdouts.calls), 1)
            for row, call in zip(fold.test, calls)
        ),
    }


def holdout_scores(study: FeatureStudy) -> list[metrics.Scores]:
    """On each of the paper's splits."""
    data, splits = study.data, zip(study.holdouts.folds, study.holdouts.calls)
    return [metrics.scores(data.y[fold.test], calls, data.positive) for fold, calls in splits]


def _scores(study: FeatureStudy, names: Mapping[str, str], measures: Mapping[str, Accuracy]) -> Table:
    """A row per method under the nested protocol, then rSLDA under the paper's."""
    data, rows = study.data, []
    for method, name in names.items():
        choices = [answer.chosen for answer in study.validation.answers[method]]
        usual = {setting: median_high(chosen[setting] for chosen in choices) for setting in choices[0]}
        repeats = [metrics.scores(data.y, calls, data.positive) for calls in study.validation.calls(method)]
        row = {"method": method, "title": name, "protocol": "nested", **_score_cells(usual, repeats)}
        for column, measure in measures.items():
            row |= measure.of(method).cells(column)
        rows.append(row)
    cells = _score_cells({"m": study.holdouts.m, "l1": 0}, holdout_scores(study))
    rows.append({"method": "rslda", "title": names["rslda"], "protocol": "paper", **cells})
    return Table.from_records(rows)


def _score_cells(chosen: Mapping[str, float], runs: list[metrics.Scores]) -> Cells:
    """The settings, the mean of each score over the runs, and then their standard deviations."""
    spreads = dict(zip(metrics.Scores._fields, map(metrics.spread, zip(*runs))))
    return {
        **{setting: chosen.get(setting) for setting in CHOSEN_SETTINGS},
        **{name: spread.mean for name, spread in spreads.items()},
        **{f"{name}_sd": spread.sd if len(runs) > 1 else None for name, spread in spreads.items()},
    }


def _differences(names: Mapping[str, str], measures: Mapping[str, Accuracy], lead: str) -> Table:
    rows = []
    for method, name in names.items():
        if method != lead:
            row: Cells = {"method": method, "title": name}
            for column, measure in measures.items():
                row |= measure.difference(lead, method).cells(column)
            rows.append(row)
    return Table.from_records(rows)


def _weights(study: FeatureStudy) -> Table:
    order = study.selection.weights.ranking
    ranks = np.arange(len(order)) + 1
    return Table.from_columns(
        {
            "rank": ranks,
            "index": order + 1,
            "feature": [study.data.names[j] for j in order],
            "weight": precision.rounded(study.selection.weights.shares[order]),
            "selected": ranks <= study.holdouts.m,
            "stability": study.selection.stability()[order],
        }
    )


def _predictions(study: FeatureStudy, methods: list[str]) -> Table:
    """A row per repeat and example: its fold, and each method's call."""
    validation, classes = study.validation, study.data.classes
    fold_of = validation.by_row(
        np.full(len(fold.test), _repeat_and_fold(study, number)["fold"])
        for number, fold in enumerate(validation.folds)
    )
    calls = {method: validation.calls(method) for method in methods}
    identities = [_identity(study, row) for row in range(len(study.data.y))]
    return Table.from_records(
        {"repeat": repeat + 1, "fold": fold_of[repeat, row], **identity}
        | {method: classes[calls[method][repeat, row]] for method in methods}
        for repeat in range(study.settings.repeats)
        for row, identity in enumerate(identities)
    )


def _repeat_and_fold(study: FeatureStudy, number: int) -> dict[str, int]:
    repeat, fold = divmod(number, study.settings.folds)
    return {"repeat": repeat + 1, "fold": fold + 1}


def _identity(study: FeatureStudy, row: int) -> dict[str, str]:
    data = study.data
    return {name: cells[row] for name, cells in data.about.items()} | {"label": data.classes[data.y[row]]}


def study_certificates(study: FeatureStudy) -> list[Certificate]:
    answers_of, certificates = study.validation.answers_of, []
    lassos = [fit for answer in answers_of(learners.SparseAnswer) for fit in answer.fits if fit.iterations]
    if lassos:
        certificates += solvers.of_sparse_ldas(lassos)
    svms, rvms = answers_of(learners.SVMAnswer), answers_of(learners.RVMAnswer)
    certificates += solvers.of_svms([fit for answer in svms for fit in answer.fits])
    certificates += solvers.of_rvms([fit for answer in rvms for fit in answer.fits], rvms[0].trace)
    return certificates
