"""The result of `interface-classification`: the common study, each kind of interface, and the model."""

from collections import Counter
from typing import Any

import numpy as np

from reportgen.core.tables.table import Table
from reportgen.evaluation.metrics import reliability
from reportgen.experiments.feature_study import summary
from reportgen.experiments.feature_study.validation import FeatureStudy
from reportgen.experiments.interface_classification import paper
from reportgen.models import logistic
from reportgen.results.sentences import Certificate, Headline, Result
from reportgen.structure.classification.descriptors import LABELS
from reportgen.structure.classification.labelled import Labelled

MODEL = "interface-model"
TITLES = {
    MODEL: "Interface model",
    "rslda": "rSLDA",
    "rslda-28": "rSLDA, m = 28",
    **summary.TITLES,
    "homomer-rule": "Homomer rule",
    "contact-count": "Contact count",
}
BASES = {
    "bm55": "Docking Benchmark 5.5",
    "dockground": "Dockground 4",
    "affinity": "PRODIGY affinity set",
    "header": "model-labelled from the entry's header",
    "elixir": "physiological dimer of the ELIXIR benchmark (Schweke et al. 2023), a proxy for obligate",
    "zellner": "homodimer of a set attributed to Zellner et al., a proxy for obligate",
    "zhu-recalled": "the list of Zhu et al. 2006 as a model recalled it, unchecked",
    "": "not stated",
}


def result(study: FeatureStudy, found: Labelled) -> Result:
    y, measures = study.data.y, summary.measures(study)
    headline, name = measures["balanced_accuracy"], "balanced accuracy"
    apart = found.homomer is not None and len(set(y[~found.homomer])) == 2
    if apart:
        headline = measures["heteromer_balanced_accuracy"] = study.measure(
            np.where(np.asarray(found.homomer), -1, y)
        )
        name += " on heteromers"
    titles = {method: title for method, title in TITLES.items() if method in study.methods}
    lead = next(iter(titles))
    tables = summary.tables(study, titles, measures, lead) | paper.tables(study, headline)
    tables |= _by_kind(study, found, titles, lead)
    facts = summary.facts(study, lead) | {
        "heteromers_apart": apart,
        "families_from": found.families_from,
        "largest_family": np.bincount(study.data.groups).max(),
        "recalled": found.about["basis"].count("zhu-recalled"),
        "transient_homomers": None if found.homomer is None else (found.homomer & ~found.obligate).sum(),
    }
    certificates, pages = list(summary.certificates(study)), ["energy", "interface-features"]
    if lead == MODEL:
        _add_model(study, found, tables, facts, certificates)
        pages += ["surface", "interface-model"]

    accuracy, hopeful = measures["accuracy"].of(lead).value, summary.paper_scores(study)[:, 0].mean()
    subject = "the interface model" if lead == MODEL else "rSLDA"
    return Result(
        f"On families that it has not seen, {subject} has a {name} of {headline.of(lead).text()} and an "
        f"overall accuracy of {accuracy:.2f}. The paper's recipe of 28 energy features has "
        f"{headline.of('rslda-28').value:.2f} and {measures['accuracy'].of('rslda-28').value:.2f}.",
        [
            Headline(f"{headline.of(lead).value:.2f}", f"{name}, by {subject}", "scores", "validation"),
            Headline(f"{accuracy:.2f}", f"accuracy over all rows, by {subject}", "scores", "validation"),
            Headline(f"{hopeful:.2f}", "accuracy of rSLDA by the paper's own protocol", "scores", "rslda"),
        ],
        tables,
        summary.METHOD_PAGES + pages,
        facts,
        certificates,
        paper.claims(study, measures["accuracy"], headline, name),
        paper.DEPARTURES,
    )


def _by_kind(study: FeatureStudy, found: Labelled, titles: dict[str, str], lead: str) -> dict[str, Table]:
    """Accuracy within each label, for heteromers and homomers apart, and within each basis of the labels."""
    kinds = np.array(study.data.classes)[study.data.y]
    if found.homomer is not None:
        kinds = np.char.add(kinds, np.where(found.homomer, " homomers", " heteromers"))
    correct, basis = dict(zip(study.methods, study.correct)), np.array(found.about["basis"])
    counts = Counter(sorted(zip(kinds.tolist(), basis.tolist())))
    return {
        "kinds": Table.from_records(
            {"method": method, "title": title}
            | {kind.replace(" ", "_"): correct[method][kinds == kind].mean() for kind, _ in counts}
            for method, title in titles.items()
        ),
        "bases": Table.from_records(
            {"kind": kind, "basis": BASES.get(code, code), "rows": count}
            | {"accuracy": correct[lead][(kinds == kind) & (basis == code)].mean()}
            for (kind, code), count in counts.items()
        ),
    }


def _add_model(
    study: FeatureStudy,
    found: Labelled,
    tables: dict[str, Table],
    facts: dict[str, Any],
    certificates: list[Certificate],
) -> None:
    details, y = [answer.details for answer in study.answers[MODEL]], study.data.y
    probability = study.gathered(one["probability"] for one in details)
    tables["predictions"].columns.append("probability")
    for row, value in zip(tables["predictions"].rows, probability.ravel().round(4).tolist()):
        row.append(value)

    subsets = {"all interfaces": np.ones(len(y), dtype=bool)}
    if facts["heteromers_apart"] and np.any(found.homomer):
        subsets["heteromers alone"] = ~np.asarray(found.homomer)
    curves = {
        name: reliability(np.tile(y[rows], len(probability)), probability[:, rows].ravel())
        for name, rows in subsets.items()
    }
    tables["reliability"] = Table.from_records(
        {"rows": name, "calls": count, "predicted": predicted, "observed": observed}
        for name, curve in curves.items()
        for count, predicted, observed in zip(*curve[:3])
    )
    facts["calibration_error"], facts["brier"] = curves["all interfaces"][3:]
    facts["obligate_share"] = {name: y[rows].mean() for name, rows in subsets.items()}
    facts["unlike_training"] = study.gathered(one["unlike"] for one in details).mean()

    rows = np.array(found.descriptors)
    pushes = np.concatenate(
        [one["model"].pushes(rows[f.test].tolist()) for one, f in zip(details, study.folds)]
    )
    truth = np.concatenate([y[fold.test] for fold in study.folds]) == 1
    gap = (pushes[truth].mean(axis=0) - pushes[~truth].mean(axis=0)).round(6)
    tables["descriptors"] = Table.from_records(
        {"descriptor": list(LABELS)[j], "meaning": list(LABELS.values())[j], "separation": gap[j]}
        for j in np.argsort(-gap, kind="stable")
    )
    residuals = [one["model"].training["residual"] for one in details]
    quantity = "largest entry of the logistic loss's gradient, per row"
    certificates.append(Certificate.of("interface-model", quantity, residuals, logistic.TOLERANCE))
