"""Obligate against transient, by the paper's energies and methods, beside the interface model."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from reportgen.core.tables.table import Table
from reportgen.core.workers import Workers
from reportgen.evaluation import learners
from reportgen.evaluation.nested import Fold, Learner
from reportgen.experiments.feature_study import report
from reportgen.experiments.feature_study.dataset import Dataset, describe_work, plan_folds
from reportgen.experiments.feature_study.study import FeatureStudy, common_learners, run_study, tuned_rslda
from reportgen.experiments.interface_classification import claims, model, paper, rows
from reportgen.experiments.interface_classification.settings import Settings
from reportgen.results.records import Result
from reportgen.structure import features
from reportgen.structure.classification.labelled import Labelled
from reportgen.structure.classification.labels import OBLIGATE, TRANSIENT

METHOD_NAMES = {
    model.METHOD: "Interface model",
    "rslda": "rSLDA",
    "rslda-28": "rSLDA, m = 28",
    "rslda-282": "rSLDA, all 282",
    **report.METHOD_NAMES,
    "homomer-rule": "Homomer rule",
    "contact-count": "Contact count",
}


class Plan(NamedTuple):
    found: Labelled  # its obligate and transient rows
    data: Dataset
    settings: Settings
    folds: list[Fold]
    methods: dict[str, Learner]

    def describe(self) -> str:
        return describe_work(self.data, self.folds, len(self.methods))


class EnergyFacts(NamedTuple):
    study: report.StudyFacts
    measure: str  # the column of `scores` on which the methods are compared
    headline: bool  # whether the families are enough for one
    transient_homomers: int | None
    model: model.ModelFacts | None


def plan(found: Labelled, settings: Settings, path: Path) -> Plan:
    assert found.features is not None
    y = (found.labels == OBLIGATE).astype(int)
    data = Dataset(
        about=rows.identities(found),
        names=list(features.NAMES),
        X=found.features,
        classes=[TRANSIENT, OBLIGATE],
        y=y,
        positive=1,
        groups=rows.families(found),
        strata=2 * y + rows.homomers(found),
        standardise=False,
    )
    folds = plan_folds(data, settings, path, "families")
    return Plan(found, data, settings, folds, _learners(found, data, settings))


def _learners(found: Labelled, data: Dataset, settings: Settings) -> dict[str, Learner]:
    methods = common_learners(data, settings)
    for m in (paper.PAPER_M, len(features.NAMES)):
        methods[f"rslda-{m}"] = partial(learners.fixed_rslda, data.X, settings.gamma, m, False)
    methods |= {name: tuned_rslda(data, settings, columns) for name, columns in paper.ENERGY_SETS.items()}
    if found.homomer is not None:
        methods["homomer-rule"] = partial(learners.rule, found.homomer.astype(int))
    if found.contacts is not None:
        methods["contact-count"] = partial(learners.centroid, found.contacts[:, None])
    if found.descriptors:
        methods[model.METHOD] = partial(model.learner, found._replace(features=None))
    return methods


def run(planned: Plan, workers: Workers) -> Result:
    found, data, settings, folds, methods = planned
    study = run_study(data, settings, folds, methods, workers, paper.PAPER_M)
    headline, homomer = rows.headline_measure(found), rows.homomers(found)
    measures = {"accuracy": study.accuracy(), rows.BALANCED: study.balanced_accuracy()}
    if headline == rows.ON_HETEROMERS:
        measures[headline] = study.balanced_accuracy().among(~homomer)
    measure = headline or rows.BALANCED
    names = {method: name for method, name in METHOD_NAMES.items() if method in methods}
    lead = model.METHOD if model.METHOD in methods else "rslda"

    tables = report.study_tables(study, names, measures, lead) | paper.tables(study, measures[measure])
    tables |= _by_kind(study, found, names, lead)
    certificates = report.study_certificates(study)
    pages, model_facts = [*report.METHOD_PAGES, "energy", "interface-features"], None
    if lead == model.METHOD:
        about_model = model.report(
            study, ~homomer if headline == rows.ON_HETEROMERS and homomer.any() else None
        )
        tables |= about_model.tables
        tables["predictions"] = _with_probability(tables["predictions"], about_model.probability)
        certificates.append(about_model.certificate)
        pages, model_facts = pages + model.METHOD_PAGES, about_model.facts

    transient_homomers = None if found.homomer is None else homomer[found.labels == TRANSIENT].sum()
    facts = EnergyFacts(
        report.study_facts(study, lead), measure, headline is not None, transient_homomers, model_facts
    )
    verdicts = claims.claims(study, measures[measure], tested=headline is not None)
    tolerances = report.TOLERANCES | model.TOLERANCES
    return Result(facts, tables, pages, certificates, verdicts, tolerances=tolerances)


def _with_probability(predictions: Table, probability: np.ndarray) -> Table:
    rows = [[*row, value] for row, value in zip(predictions.rows, probability.ravel().tolist())]
    return Table([*predictions.columns, "probability"], rows)


def _by_kind(study: FeatureStudy, found: Labelled, names: dict[str, str], lead: str) -> dict[str, Table]:
    """Accuracy within each label, for heteromers and homomers apart, and within each basis of the labels."""
    kinds, bases = found.labels, np.array(found.about["basis"])
    if found.homomer is not None:
        kinds = np.char.add(kinds, np.where(found.homomer, " homomers", " heteromers"))
    counts = Counter(sorted(zip(kinds.tolist(), bases.tolist())))
    return {
        "kinds": Table.from_records(
            {"method": method, "title": name}
            | {kind.replace(" ", "_"): study.correct[method][kinds == kind].mean() for kind, _ in counts}
            for method, name in names.items()
        ),
        "bases": Table.from_records(
            {"kind": kind, "basis": basis, "rows": count}
            | {"accuracy": study.correct[lead][(kinds == kind) & (bases == basis)].mean()}
            for (kind, basis), count in counts.items()
        ),
    }
