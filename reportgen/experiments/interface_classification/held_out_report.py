"""The scores of the interface model and the simple rules on held-out rows."""

from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

import numpy as np

from reportgen.core.tables.table import Table
from reportgen.evaluation.accuracy import Accuracy
from reportgen.evaluation.intervals import Bootstrap, bootstrap
from reportgen.evaluation.metrics import Reliability, auc, reliability
from reportgen.experiments.feature_study.dataset import HEADLINE_GROUPS
from reportgen.experiments.interface_classification import model, rows
from reportgen.experiments.interface_classification.held_out import HeldOut
from reportgen.experiments.interface_classification.rows import Contrast
from reportgen.models import precision
from reportgen.results.records import Result
from reportgen.structure.classification.labels import BIOLOGICAL, CRYSTAL, OBLIGATE, TRANSIENT

METHOD_NAMES = {
    model.METHOD: "Interface model",
    "buried-area": "Buried area",
    "best-descriptor": "Best descriptor",
    "elixir-descriptor": "Best descriptor for ELIXIR",
    "homomer-rule": "Homomer rule",
    "homomer-or-area": "Homomer rule, then buried area",
    "homomer-or-descriptor": "Homomer rule, then best descriptor",
}
SHARES_LOST = np.arange(51) / 50
CALIBRATION_BINS = 5
TOLERANCES = dict.fromkeys(
    ["held_out_calls.*", "calibration.predicted", "facts.held_out.cut", "facts.held_out.calibration_error.*"],
    precision.TOLERANCE,
)


class HeldOutFacts(NamedTuple):
    folds: int | None  # None where the rows marked `test` were held out
    bundled_model: bool
    rows: int
    families: int
    training_rows: int  # of the first split
    cut: float  # the median over the splits
    descriptors: dict[str, str]  # of each simple rule; the commonest over the splits
    calibration_error: dict[str, float]
    obligate_measure: str | None


class Measure(NamedTuple):
    name: str
    rows: np.ndarray  # a mask of those that it rests on
    methods: list[str]
    scores: Accuracy | Bootstrap


def result(held: HeldOut) -> Result:
    found, splits = held.found, held.plan.splits
    measures = [*_real_measures(held), *_obligate_measures(held)]
    curves = _reliabilities(held)
    facts = HeldOutFacts(
        folds=len(splits) if len(splits) > 1 else None,
        bundled_model=held.plan.bundled_model,
        rows=len(found.labels),
        families=len(set(found.about["family"])),
        training_rows=len(splits[0][0]),
        cut=median(held.cuts),
        descriptors={
            method: opinion.descriptor
            for opinions in held.opinions.values()
            for method, opinion in opinions.items()
            if opinion.descriptor
        },
        calibration_error={name: curve.calibration_error for name, curve in curves.items()},
        obligate_measure=rows.headline_measure(found) if "obligate" in held.opinions else None,
    )
    tables = {
        "held_out": _scores(held, measures),
        "held_out_calls": _calls(held),
        "tradeoff": _tradeoff(held),
        "calibration": model.reliability_table(curves),
    }
    filled = {name: table for name, table in tables.items() if table.rows}
    pages = ["validation", *model.METHOD_PAGES]
    if "real" in held.opinions:
        pages.append("crystal-contacts")
    return Result(facts, filled, pages, [model.certificate(held.residuals)], tolerances=TOLERANCES)


def _contact_sets(held: HeldOut) -> dict[str, Contrast]:
    """Real against ordinary crystal contacts, and within ELIXIR; each if it has families enough."""
    if "real" not in held.opinions:
        return {}
    question, elixir = rows.real_or_crystal(held.found), rows.of_elixir(held.found)
    sets = {"ordinary": question.among(~elixir), "elixir": question.among(elixir)}
    family = rows.families(held.found)
    return {name: one for name, one in sets.items() if one.least_families(family) >= HEADLINE_GROUPS}


def _real_measures(held: HeldOut) -> Iterator[Measure]:
    sets, family = _contact_sets(held), rows.families(held.found)
    if not sets:
        return
    opinions = held.opinions["real"]
    for name, contrast in sets.items():
        yield Measure(f"auc_{name}", contrast.rows, list(opinions), _aucs(held, contrast))
    counted = {f"caught_{name}": contrast.no for name, contrast in sets.items()}
    counted |= {"lost_real": held.found.labels != CRYSTAL, "lost_transient": held.found.labels == TRANSIENT}
    called_crystal = {method: ~opinion.yes for method, opinion in opinions.items()}
    shares = Accuracy(called_crystal, np.zeros_like(family), family, len(held.plan.splits) > 1)
    for name, members in counted.items():
        if len(np.unique(family[members])) >= HEADLINE_GROUPS:
            yield Measure(name, members, list(opinions), shares.among(members))


def _aucs(held: HeldOut, contrast: Contrast) -> Bootstrap:
    real = contrast.yes[contrast.rows]
    scores = {method: opinion.score[contrast.rows] for method, opinion in held.opinions["real"].items()}
    resampled = bootstrap(
        lambda drawn: {method: auc(real[drawn], score[drawn]) for method, score in scores.items()},
        rows.families(held.found)[contrast.rows],
        [held.plan.seed, 4],
    )
    return resampled.cross_validated() if len(held.plan.splits) > 1 else resampled


def _obligate_measures(held: HeldOut) -> Iterator[Measure]:
    headline = rows.headline_measure(held.found)
    if "obligate" not in held.opinions or headline is None:
        return
    question, family = rows.obligate_or_transient(held.found), rows.families(held.found)
    correct = {method: opinion.yes == question.yes for method, opinion in held.opinions["obligate"].items()}
    balanced = Accuracy(correct, question.yes.astype(int), family, len(held.plan.splits) > 1)
    members = question.rows & ~rows.homomers(held.found) if headline == rows.ON_HETEROMERS else question.rows
    yield Measure(headline, members, list(correct), balanced.among(members))
    overall = balanced._replace(strata=np.zeros_like(family))
    yield Measure("accuracy", question.rows, list(correct), overall.among(question.rows))


def _scores(held: HeldOut, measures: list[Measure]) -> Table:
    """A row per measure and method. `gap` is the model's score less that method's."""
    family, records = rows.families(held.found), []
    for name, members, methods, scores in measures:
        for method in methods:
            record = {"measure": name, "method": method, "title": METHOD_NAMES[method], "rows": members.sum()}
            record["families"] = len(np.unique(family[members]))
            record |= scores.of(method).within(0, 1).cells("score")
            if method != model.METHOD:
                record |= scores.difference(model.METHOD, method).within(-1, 1).cells("gap")
            records.append(record)
    return Table.from_records(records)


def _calls(held: HeldOut) -> Table:
    """The model's probabilities and its call on each held-out row."""
    splits, found = held.plan.splits, held.found
    columns: dict[str, object] = {
        **rows.identities(found),
        "basis": found.about["basis"],
        "label": found.labels,
    }
    if len(splits) > 1:
        columns["fold"] = np.repeat(np.arange(len(splits)) + 1, [len(test) for _, test in splits])
    calls = np.full(len(found.labels), BIOLOGICAL)
    if "obligate" in held.opinions:
        opinion = held.opinions["obligate"][model.METHOD]
        columns["probability"], calls = opinion.score, np.where(opinion.yes, OBLIGATE, TRANSIENT)
    if "real" in held.opinions:
        opinion = held.opinions["real"][model.METHOD]
        columns["biological"], calls = opinion.score, np.where(opinion.yes, calls, CRYSTAL)
    return Table.from_columns(columns | {"call": calls})


def _tradeoff(held: HeldOut) -> Table:
    """The share of a set's crystal contacts under the cut that loses each share of its real interfaces."""
    records = []
    for name, contrast in _contact_sets(held).items():
        for method, opinion in held.opinions["real"].items():
            cuts = np.quantile(opinion.score[contrast.yes], SHARES_LOST, method="lower")
            caught = (opinion.score[contrast.no] < cuts[:, None]).mean(axis=1)
            about = {"contacts": name, "method": method, "title": METHOD_NAMES[method]}
            records += [about | {"lost": x, "caught": y} for x, y in zip(SHARES_LOST, caught)]
    return Table.from_records(records)


def _reliabilities(held: HeldOut) -> dict[str, Reliability]:
    """Of the probability of biological, over all held-out rows and within each set of contacts."""
    sets = _contact_sets(held)
    if len(sets) > 1:
        sets = {"all": rows.real_or_crystal(held.found), **sets}
    return {
        name: reliability(
            one.yes[one.rows], held.opinions["real"][model.METHOD].score[one.rows], CALIBRATION_BINS
        )
        for name, one in sets.items()
    }
