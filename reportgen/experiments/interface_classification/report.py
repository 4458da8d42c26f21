"""The result of `interface-classification`: the common study, each kind of interface, and the model."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from reportgen.core.tables.table import Table
from reportgen.experiments.feature_study import report
from reportgen.experiments.feature_study.study import FeatureStudy
from reportgen.experiments.interface_classification import claims, model, paper
from reportgen.results.records import Result
from reportgen.structure.classification.labelled import Labelled
from reportgen.structure.classification.labels import TRANSIENT

METHOD_NAMES = {
    model.METHOD: "Interface model",
    "rslda": "rSLDA",
    "rslda-28": "rSLDA, m = 28",
    **report.METHOD_NAMES,
    "homomer-rule": "Homomer rule",
    "contact-count": "Contact count",
}


class Facts(NamedTuple):
    study: report.StudyFacts
    measure: str  # the column of `scores` that is the headline
    families_from: str
    largest_family: int
    recalled: int  # rows from the model-recalled list
    transient_homomers: int | None
    model: model.ModelFacts | None


def result(study: FeatureStudy, found: Labelled) -> Result:
    measures = {"accuracy": study.accuracy(), "balanced_accuracy": study.balanced_accuracy()}
    headline, heteromers = "balanced_accuracy", None
    if found.homomer is not None and len(set(study.data.y[~found.homomer])) == 2:
        headline = "heteromer_balanced_accuracy"
        measures[headline] = study.balanced_accuracy(among=~found.homomer)
        heteromers = ~found.homomer if found.homomer.any() else None
    names = {method: name for method, name in METHOD_NAMES.items() if method in study.correct}
    lead = model.METHOD if model.METHOD in names else "rslda"
    tables = report.study_tables(study, names, measures, lead) | paper.tables(study, measures[headline])
    tables |= _by_kind(study, found, names, lead)
    certificates = report.study_certificates(study)
    pages, model_facts = [*report.METHOD_PAGES, "energy", "interface-features"], None
    if lead == model.METHOD:
        about_model = model.report(study, heteromers)
        tables |= about_model.tables
        tables["predictions"] = _with_probability(tables["predictions"], about_model.probability)
        certificates.append(about_model.certificate)
        pages, model_facts = pages + model.METHOD_PAGES, about_model.facts
    facts = Facts(
        study=report.study_facts(study, lead),
        measure=headline,
        families_from=found.families_from,
        largest_family=np.bincount(study.data.groups).max(),
        recalled=found.about["basis"].count("zhu-recalled"),
        transient_homomers=None if found.homomer is None else found.homomer[found.labels == TRANSIENT].sum(),
        model=model_facts,
    )
    verdicts = claims.claims(study, measures["accuracy"], measures[headline])
    return Result(
        facts, tables, pages, certificates, verdicts, tolerances=report.TOLERANCES | model.TOLERANCES
    )


def _with_probability(predictions: Table, probability: np.ndarray) -> Table:
    rows = [[*row, value] for row, value in zip(predictions.rows, probability.ravel().round(4).tolist())]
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
