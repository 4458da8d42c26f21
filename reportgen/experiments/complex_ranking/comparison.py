"""The tables and verdicts of a comparison with a catalogue."""

from typing import Any

import numpy as np

from reportgen.api.ranking import Plan
from reportgen.core.tables.table import Table
from reportgen.evaluation.intervals import Bootstrap
from reportgen.evaluation.metrics import reliability, spread_cells
from reportgen.experiments.complex_ranking.listing import Compared
from reportgen.experiments.complex_ranking.rivals import OURS, Field
from reportgen.models.calibration import sigmoid
from reportgen.network.baselines import paper_models
from reportgen.network.baselines.agreement import Agreement, agreement
from reportgen.network.baselines.comparing import Entry, right_so_far, sampled_f_measures
from reportgen.network.ranking.catalogue import findable
from reportgen.network.ranking.folds import FOLDS
from reportgen.network.ranking.scoring import Ranking
from reportgen.network.ranking.table import joined
from reportgen.network.sets import ProteinSets
from reportgen.results.records import Claim, Result, verdict_of_interval, verdict_of_parts

Row = dict[str, Any]


def _score_row(entry: Entry, field: Field, sampled: Bootstrap) -> Row:
    """Each figure is a mean over the method's runs."""
    lists, known = entry.judged(field.top), field.known
    listed, right = len(lists[0]), np.array([sets.among(known).sum() for sets in lists])
    so_far = right_so_far(entry, known, field.depth)
    f_so_far = 2 * so_far / (np.arange(so_far.shape[1]) + 1 + len(known))
    measures = dict(zip(Agreement._fields, np.transpose([agreement(sets, known) for sets in lists])))
    row: Row = {"method": entry.method, "runs": len(lists), "called": entry.called, "listed": listed}
    for name, values in {
        "right": right,
        "precision": right / max(listed, 1),
        "recall": right / len(known),
        "f_measure": measures.pop("f_measure"),
        "best_f_measure": f_so_far.max(axis=1, initial=0),
    }.items():
        row |= spread_cells(name, values)
    interval = sampled.of(entry.method).within(0, 1)
    row |= {"f_measure_low": interval.low, "f_measure_high": interval.high}
    row |= {name: values.mean() for name, values in measures.items()}
    if entry.method != OURS:
        lead = sampled.difference(OURS, entry.method)
        row["ours_right"] = np.mean([sets[:listed].among(known).sum() for sets in field.entries[0].runs])
        row |= lead.cells("lead") | {"ours_better": verdict_of_interval(lead.low, lead.high)}
    return row


def _curves(field: Field) -> Table:
    return Table.from_records(
        {"method": entry.method, "rank": rank, "right": right, "precision": right / rank}
        for entry in field.entries
        for rank, right in enumerate(right_so_far(entry, field.known, field.depth).mean(axis=0).tolist(), 1)
    )


def _lists(plan: Plan, field: Field) -> Table:
    lists = {entry.method: entry.runs[0][: None if entry.whole else field.depth] for entry in field.entries}
    return Table.from_records(
        {"method": method, "rank": rank, "proteins": joined(members, plan.matched.ids), "known": hit}
        for method, sets in lists.items()
        for rank, (members, hit) in enumerate(zip(sets, sets.among(field.known)), 1)
    )


def _calibration(plan: Plan, rankings: list[Ranking]) -> Table:
    known = np.concatenate([plan.overlap[one.order] == 1 for one in rankings])
    bins = reliability(known, sigmoid(np.concatenate([one.score[one.order] for one in rankings])), bins=5)
    return Table.from_columns(
        {"predicted": bins.predicted, "observed": bins.observed, "candidates": bins.rows / len(rankings)}
    )


def _predictions(plan: Plan, field: Field, rankings: dict[int, Ranking]) -> Table:
    """Every candidate of the sizes asked for, with its folds, scores and features."""
    wanted = plan.request.sizes.allow(plan.candidates.sets.sizes)
    sets, features = plan.candidates.where(wanted)
    columns: dict[str, Any] = {
        "proteins": [joined(members, plan.matched.ids) for members in sets],
        "known": sets.among(field.known),
    }
    for seed, ranking in rankings.items():
        columns |= {f"fold_{seed}": np.asarray(ranking.fold)[wanted], f"score_{seed}": ranking.score[wanted]}
    return Table.from_columns(columns | features)


def _held_back_row(entry: Entry, field: Field, unseen: ProteinSets) -> Row:
    """Among a method's top sets, those that the first catalogue lacks, and how many the second one has."""
    lists = entry.judged(field.top)
    return {
        "method": entry.method,
        "not_known": np.mean([np.count_nonzero(~sets.among(field.known)) for sets in lists]),
        **spread_cells("confirmed", [sets.among(unseen).sum() for sets in lists]),
    }


def _claim(sampled: Bootstrap) -> Claim:
    """That each of the trimer paper's models has a higher F-measure than NWE."""
    run = [method for method in paper_models.METHODS if {method, "NWE"} <= sampled.values.keys()]
    leads = {method: sampled.difference(method, "NWE") for method in run}
    verdict = verdict_of_parts([verdict_of_interval(lead.low, lead.high) for lead in leads.values()])
    return Claim("trimers", "better than NWE", verdict, "scores", leads)


def add(result: Result, plan: Plan, rankings: dict[int, Ranking], field: Field) -> None:
    """Add the comparison to the result of the ranking alone."""
    sampled = sampled_f_measures(field.entries, field.known, field.top, min(rankings)).cross_validated()
    result.tables |= {
        "scores": Table.from_records(_score_row(entry, field, sampled) for entry in field.entries),
        "curves": _curves(field),
        "calibration": _calibration(plan, list(rankings.values())),
        "predictions": _predictions(plan, field, rankings),
        "lists": _lists(plan, field),
    }
    unseen = findable(plan.matched.held_back, plan.network, plan.request.sizes)
    unseen = unseen[~unseen.among(field.known)]
    if plan.matched.held_back:
        result.tables["held_back"] = Table.from_records(
            _held_back_row(e, field, unseen) for e in field.entries
        )
    paper_run = paper_models.METHODS[0] in sampled.values
    result.facts.compared = Compared(
        top=field.top,
        known=len(field.known),
        known_shortlisted=int(field.known.among(plan.candidates.sets).sum()),
        right_shown=int(field.entries[0].runs[0][: field.top].among(field.known).sum()),
        unseen=len(unseen),
        folds=FOLDS,
        paper_skipped=field.paper_asked and not paper_run,
    )
    result.methods += ["baselines", "comparing", "validation"]
    if paper_run:
        result.methods += ["graph", "features", "domain-kernel", "phase-two", "svm", "rvm"]
    if field.paper_asked and plan.request.sizes.single == 3:
        result.claims = [_claim(sampled)]
