"""The interface model as one of the study's methods, and what its held-out answers say about it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reportgen.core.tables.table import Table
from reportgen.evaluation.metrics import Reliability, reliability
from reportgen.evaluation.nested import Answer, Fold
from reportgen.experiments.feature_study.study import FeatureStudy
from reportgen.models import logistic, precision
from reportgen.results.records import Certificate
from reportgen.structure.classification import classifier
from reportgen.structure.classification.labelled import Labelled
from reportgen.structure.classification.labels import OBLIGATE, TRANSIENT

METHOD = "interface-model"
METHOD_PAGES = ["surface", "descriptors", "logistic", "interface-model"]
TOLERANCES = dict.fromkeys(
    ["predictions.probability", "descriptors.separation", "reliability.predicted", "facts.energies.model.*"],
    precision.TOLERANCE,
)


@dataclass(frozen=True, kw_only=True)
class ModelAnswer(Answer):
    probability: np.ndarray  # of obligate
    unlike_training: np.ndarray
    contributions: np.ndarray  # (test rows, descriptors), in log odds
    descriptors: list[str]
    residual: float


class ModelFacts(NamedTuple):
    calibration_error: float
    brier: float
    heteromers_obligate: float | None  # their share, where heteromers are shown apart
    unlike_training: float  # the share of the held-out interfaces


class ModelReport(NamedTuple):
    facts: ModelFacts
    tables: dict[str, Table]
    probability: np.ndarray  # (repeats, rows)
    certificate: Certificate


def learner(found: Labelled, fold: Fold) -> ModelAnswer:
    rows, _, families, homomer = found.take(fold.train).training_set()
    labels = np.where(fold.y, OBLIGATE, TRANSIENT)
    scorer = classifier.fit(rows, labels, families, homomer, fold.seed).obligate
    test = found.take(fold.test).descriptors
    assert scorer and test
    probability = precision.rounded(scorer.probability(test))
    return ModelAnswer(
        (probability >= 0.5).astype(int),
        {"penalty": scorer.training.penalty},
        probability=probability,
        unlike_training=scorer.unusual(test).sum(axis=1) > 0,
        contributions=scorer.contributions(test),
        descriptors=list(scorer.descriptors),
        residual=scorer.training.residual,
    )


def report(study: FeatureStudy, heteromers: np.ndarray | None) -> ModelReport:
    """`heteromers` marks the rows that get a reliability curve of their own."""
    validation, y = study.validation, study.data.y
    answers = validation.answers_of(ModelAnswer)
    probability = validation.by_row(answer.probability for answer in answers)
    truth = np.broadcast_to(y, probability.shape)
    overall = reliability(truth.ravel(), probability.ravel())
    curves = {"all interfaces": overall}
    if heteromers is not None:
        curves["heteromers alone"] = reliability(
            truth[:, heteromers].ravel(), probability[:, heteromers].ravel()
        )
    tables = {
        "reliability": reliability_table(curves),
        "descriptors": _separations(study, answers),
    }
    facts = ModelFacts(
        overall.calibration_error,
        overall.brier,
        None if heteromers is None else y[heteromers].mean(),
        validation.by_row(answer.unlike_training for answer in answers).mean(),
    )
    return ModelReport(facts, tables, probability, certificate([answer.residual for answer in answers]))


def reliability_table(curves: dict[str, Reliability]) -> Table:
    """A row for each bin of each named curve."""
    return Table.from_records(
        {"rows": name, "calls": count, "predicted": predicted, "observed": observed}
        for name, curve in curves.items()
        for count, predicted, observed in zip(curve.rows, curve.predicted, curve.observed)
    )


def certificate(residuals: list[float]) -> Certificate:
    return Certificate.of(METHOD, "gradient", residuals, logistic.TOLERANCE)


def _separations(study: FeatureStudy, answers: list[ModelAnswer]) -> Table:
    """Each descriptor's mean contribution on held-out obligate interfaces, less that on transient ones."""
    contributions = np.concatenate([answer.contributions for answer in answers])
    obligate = np.concatenate([study.data.y[fold.test] for fold in study.validation.folds]) == 1
    gaps = precision.rounded(contributions[obligate].mean(axis=0) - contributions[~obligate].mean(axis=0))
    order = np.argsort(-gaps, kind="stable")
    return Table.from_columns(
        {"descriptor": np.array(answers[0].descriptors)[order], "separation": gaps[order]}
    )
