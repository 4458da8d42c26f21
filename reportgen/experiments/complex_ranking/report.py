"""The result of a `complex-ranking` experiment: its tables and facts."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from reportgen.core.tables.table import Table
from reportgen.evaluation.metrics import reliability, spread, spread_cells
from reportgen.experiments import solvers
from reportgen.models.calibration import sigmoid
from reportgen.network.baselines import paper_models
from reportgen.network.baselines.comparing import Entry, among, curve_rows, score_row
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.ranking.model import FOLDS, Scorer
from reportgen.network.ranking.pictures import neighbourhoods
from reportgen.network.ranking.saved import RankingModel
from reportgen.network.ranking.scoring import Ranking, is_weighted
from reportgen.network.ranking.table import mostly_tied, ranking_table
from reportgen.results.records import Claim, Result, verdict_of_parts

OURS = "reportgen"
PICTURES = 20


class Comparison(NamedTuple):
    entries: list[Entry]  # ours first
    top: int
    depth: int
    held_back: np.ndarray | None  # the second catalogue's complexes of this size
    paper_skipped: bool  # the network is too large for the paper's models, or they have too few examples


@dataclass
class Facts:
    candidates: int
    weighted: bool
    tied: int
    pictures: list[dict[str, Any]]
    top: int | None = None
    known: int | None = None
    known_shortlisted: int | None = None
    unseen: int | None = None
    folds: int = FOLDS
    paper_skipped: bool = False


def _listing(matched: MatchedNetwork, ranking: Ranking, scorers: list[Scorer], rows: int) -> Result:
    """What every run shows: the ranking, its pictures, and what the model weighs."""
    members = ranking.candidates.sets.rows()
    table = ranking_table(matched, ranking, rows)
    weights = [
        {"feature": name, **dict(zip(("weight", "weight_sd"), spread(column)))}
        for name, column in zip(
            ranking.candidates.features, np.transpose([scorer.weights for scorer in scorers])
        )
    ]
    pictures = neighbourhoods(matched, members[ranking.order[: min(rows, PICTURES)]])
    facts = Facts(len(members), is_weighted(matched.network), mostly_tied(table), pictures)
    return Result(
        facts, {"ranking": table, "weights": Table.from_records(weights)}, ["ranking", "svm", "rvm"]
    )


def applied(matched: MatchedNetwork, ranking: Ranking, model: RankingModel, rows: int) -> Result:
    """A ranking by a model fitted elsewhere. It may have seen these complexes, so no accuracy is given."""
    return _listing(matched, ranking, [model.scorer], rows)


def compared(
    matched: MatchedNetwork, rankings: dict[int, Ranking], comparison: Comparison, rows: int
) -> Result:
    """Out-of-fold rankings, one for each seed, beside the other methods."""
    entries, top, depth, held_back, skipped = comparison
    first = next(iter(rankings.values()))
    fits = [fit for ranking in rankings.values() for fit in ranking.fits]
    result = _listing(matched, first, [fit.scorer for fit in fits], rows)
    members, facts = first.candidates.sets.rows(), result.facts
    known = matched.known(members.shape[1])
    is_known = among(members, known)
    scores = [score_row(entry, known, top, depth) for entry in entries]
    for row in scores[1:]:  # a short list is compared with as short a one of ours
        row["ours_right"] = np.mean([among(sets[: row["listed"]], known).sum() for sets in entries[0].runs])
    result.tables |= {
        "scores": Table.from_records(scores),
        "curves": Table.from_records(row for entry in entries for row in curve_rows(entry, known, depth)),
        "calibration": _calibration(is_known, rankings),
        "predictions": _predictions(matched, is_known, rankings),
        "lists": Table.from_records(
            {"method": entry.method, "rank": rank, "proteins": _named(matched, row), "known": hit}
            for entry in entries
            for rank, (row, hit) in enumerate(
                zip(entry.runs[0][:depth], among(entry.runs[0][:depth], known)), 1
            )
        ),
    }
    facts.top, facts.known, facts.known_shortlisted = top, len(known), int(is_known.sum())
    facts.paper_skipped = skipped
    if held_back is not None:
        unseen = held_back[~among(held_back, known) & (held_back < len(matched.network.proteins)).all(axis=1)]
        facts.unseen = len(unseen)
        result.tables["held_back"] = Table.from_records(_held_back(e, known, unseen, top) for e in entries)

    result.certificates = solvers.of_svms([fit.svm.certificate_ for fit in fits])
    result.certificates += solvers.of_rvms(
        [fit.rvm.certificate_ for fit in fits], fits[0].rvm.trace_.tolist()
    )
    by_method = {row["method"]: row for row in scores}
    result.methods += ["baselines", "validation"]
    if paper_models.METHODS[0] in by_method:
        result.methods += ["graph", "features", "domain-kernel", "phase-two"]
    if members.shape[1] == 3 and {"NWE", *paper_models.METHODS} <= by_method.keys():
        result.claims = [_claim(by_method)]
    return result


def _named(matched: MatchedNetwork, row: np.ndarray) -> str:
    return " ".join(matched.ids[p] if p < len(matched.ids) else "(not in the network)" for p in row.tolist())


def _calibration(is_known: np.ndarray, rankings: dict[int, Ranking]) -> Table:
    probability = sigmoid(np.concatenate([ranking.score for ranking in rankings.values()]))
    bins = reliability(np.tile(is_known, len(rankings)), probability, bins=5)
    return Table.from_columns(
        {"predicted": bins.predicted, "observed": bins.observed, "candidates": bins.rows / len(rankings)}
    )


def _predictions(matched: MatchedNetwork, is_known: np.ndarray, rankings: dict[int, Ranking]) -> Table:
    sets, features = next(iter(rankings.values())).candidates
    columns: dict[str, Any] = {"proteins": [_named(matched, row) for row in sets.rows()], "known": is_known}
    for seed, ranking in rankings.items():
        columns |= {f"fold_{seed}": ranking.fold, f"score_{seed}": ranking.score}
    return Table.from_columns(columns | features)


def _held_back(entry: Entry, known: np.ndarray, unseen: np.ndarray, top: int) -> dict[str, Any]:
    """Among a method's top sets, those that the first catalogue lacks, and how many the second one has."""
    missed = [sets[:top][~among(sets[:top], known)] for sets in entry.runs]
    return {
        "method": entry.method,
        "not_known": np.mean([len(sets) for sets in missed]),
        **spread_cells("confirmed", [among(sets, unseen).sum() for sets in missed]),
    }


def _claim(by_method: dict[str, Any]) -> Claim:
    nwe, *models = (by_method[method]["f_measure"] for method in ("NWE", *paper_models.METHODS))
    verdict = verdict_of_parts(["holds" if model > nwe else "does not hold" for model in models])
    return Claim("trimers", "better than NWE", verdict, "scores")
