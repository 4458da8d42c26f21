"""The result of a `complex-ranking` experiment: its tables, and the sentences built from them."""

from typing import Any, NamedTuple

import numpy as np

from reportgen.core.tables.table import Table
from reportgen.evaluation.metrics import reliability, spread, spread_cells
from reportgen.experiments import certificates
from reportgen.models.calibration import sigmoid
from reportgen.network.baselines import paper_models
from reportgen.network.baselines.comparing import Entry, curve_rows, score_row
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.ranking.features import DOMAIN_FEATURES, NETWORK_FEATURES
from reportgen.network.ranking.model import FOLDS, Scorer
from reportgen.network.ranking.pictures import neighbourhoods
from reportgen.network.ranking.saved import BUNDLED_TRAINING, RankingModel
from reportgen.network.ranking.scoring import NOUNS, Ranking, among
from reportgen.network.ranking.table import cautions, ranking_table
from reportgen.results.sentences import Claim, Headline, Result, verdict

OURS = "reportgen"
PICTURES = 20
FEATURES = (*NETWORK_FEATURES, *DOMAIN_FEATURES)


class Comparison(NamedTuple):
    entries: list[Entry]  # ours first
    top: int
    depth: int
    held_back: np.ndarray | None  # the second catalogue's complexes of this size
    skipped: str  # why the paper's models are missing


def _listing(study: MatchedNetwork, ranking: Ranking, scorers: list[Scorer], rows: int) -> Result:
    """What every run shows: the ranking, its pictures, and what the model weighs."""
    members = ranking.candidates.members
    table = ranking_table(study, ranking, rows)
    weights = [
        {"feature": name, **dict(zip(("weight", "weight_sd"), spread(column)))}
        for name, column in zip(FEATURES, np.transpose([scorer.weights for scorer in scorers]))
    ]
    facts = {
        "noun": NOUNS[members.shape[1]],
        "candidates": len(members),
        "cautions": cautions(study, ranking, table),
        "pictures": neighbourhoods(study, members[ranking.order[: min(rows, PICTURES)]]),
    }
    return Result(
        "", [], {"ranking": table, "weights": Table.from_records(weights)}, ["ranking", "svm", "rvm"], facts
    )


def applied(study: MatchedNetwork, ranking: Ranking, model: RankingModel, rows: int, bundled: bool) -> Result:
    """A ranking by a model fitted elsewhere. It may have seen these complexes, so no accuracy is given."""
    result = _listing(study, ranking, [model.scorer], rows)
    facts, first = result.facts, next(result.tables["ranking"].records())
    facts["model"] = f"the bundled model, fitted to {BUNDLED_TRAINING}" if bundled else "a saved model"
    result.finding = (
        f"Of {facts['candidates']:,} shortlisted {facts['noun']}, {first.get('genes', first['proteins'])} "
        f"ranks first under {facts['model']}. This run measures no accuracy."
    )
    result.headlines = [Headline(f"{facts['candidates']:,}", "candidates ranked", "ranking", "ranking")]
    if ranking.calibrated:
        likely = np.count_nonzero(ranking.score > 0)
        result.headlines.append(
            Headline(f"{likely:,}", "with a probability above one half", "ranking", "ranking")
        )
    return result


def compared(
    study: MatchedNetwork, rankings: dict[int, Ranking], comparison: Comparison, rows: int
) -> Result:
    """Out-of-fold rankings, one for each seed, beside the other methods."""
    entries, top, depth, held_back, skipped = comparison
    first = next(iter(rankings.values()))
    fits = [fit for ranking in rankings.values() for fit in ranking.fits]
    result = _listing(study, first, [fit.scorer for fit in fits], rows)
    members, noun = first.candidates.members, result.facts["noun"]
    known = study.known(members.shape[1])
    is_known = among(members, known)
    ours, *rivals = scores = [score_row(entry, known, top, depth) for entry in entries]
    for row in rivals:  # a short list is compared with as short a one of ours
        row["ours_right"] = np.mean([among(sets[: row["listed"]], known).sum() for sets in entries[0].runs])
    result.tables |= {
        "scores": Table.from_records(scores),
        "curves": Table.from_records(row for entry in entries for row in curve_rows(entry, known, depth)),
        "calibration": _calibration(is_known, rankings),
        "predictions": _predictions(study, is_known, rankings),
        "lists": Table.from_records(
            {"method": entry.method, "rank": rank, "proteins": _named(study, row), "known": hit}
            for entry in entries
            for rank, (row, hit) in enumerate(
                zip(entry.runs[0][:depth], among(entry.runs[0][:depth], known)), 1
            )
        ),
    }
    result.facts |= {
        "top": top,
        "known": len(known),
        "known_shortlisted": int(is_known.sum()),
        "folds": FOLDS,
    }
    result.facts |= {"ours": OURS, "skipped": skipped}
    if held_back is not None:
        unseen = held_back[~among(held_back, known) & (held_back < len(study.network.proteins)).all(axis=1)]
        result.facts["unseen"] = len(unseen)
        result.tables["held_back"] = Table.from_records(_held_back(e, known, unseen, top) for e in entries)

    mean = f" on average over {len(rankings)} seeds" if len(rankings) > 1 else ""
    result.finding = (
        f"Of the top {ours['listed']:,} {noun}, {ours['right']:.1f} are known complexes{mean}, each scored "
        "by a model that trained on nothing that overlaps it."
    )
    result.headlines = [
        Headline(f"{ours['right']:.1f} of {ours['listed']:,}", f"top {noun} are known", "scores", "ranking"),
        Headline(
            f"{ours['f_measure']:.2f}", f"F-measure against all {len(known):,} known", "scores", "ranking"
        ),
    ]
    if rivals:
        best = max(rivals, key=lambda row: row["right"])
        found = f"{best['right']:.0f} of {best['listed']:,}"
        result.finding += f" The best of the other methods run here ({best['method']}) gets {found}"
        shorter = best["listed"] < ours["listed"]
        result.finding += f"; in as many rows ours gets {best['ours_right']:.1f}." if shorter else "."
        result.headlines.append(
            Headline(found, f"best other method: {best['method']}", "scores", "baselines")
        )
    result.certificates = certificates.of_svms([fit.svm.certificate_ for fit in fits])
    result.certificates += certificates.of_rvms(
        [fit.rvm.certificate_ for fit in fits], fits[0].rvm.trace_.tolist()
    )
    by_method = {row["method"]: row for row in scores}
    result.methods += ["baselines", "validation"]
    if paper_models.METHODS[0] in by_method:
        result.methods += ["graph", "features", "domain-kernel", "phase-two"]
    result.departures = _departures(by_method)
    if noun == NOUNS[3] and {"NWE", *paper_models.METHODS} <= by_method.keys():
        result.claims = [_claim(by_method, top)]
    return result


def _named(study: MatchedNetwork, row: np.ndarray) -> str:
    return " ".join(study.ids[p] if p < len(study.ids) else "(not in the network)" for p in row.tolist())


def _calibration(is_known: np.ndarray, rankings: dict[int, Ranking]) -> Table:
    probability = sigmoid(np.concatenate([ranking.score for ranking in rankings.values()]))
    bins = reliability(np.tile(is_known, len(rankings)), probability, bins=5)
    return Table.from_columns(
        {"predicted": bins.predicted, "observed": bins.observed, "candidates": bins.rows / len(rankings)}
    )


def _predictions(study: MatchedNetwork, is_known: np.ndarray, rankings: dict[int, Ranking]) -> Table:
    members, features = next(iter(rankings.values())).candidates
    columns: dict[str, Any] = {"proteins": [_named(study, row) for row in members], "known": is_known}
    for seed, ranking in rankings.items():
        columns |= {f"fold_{seed}": ranking.fold, f"score_{seed}": ranking.score}
    return Table.from_columns(columns | dict(zip(FEATURES, features.T)))


def _held_back(entry: Entry, known: np.ndarray, unseen: np.ndarray, top: int) -> dict[str, Any]:
    """Among a method's top sets, those that the first catalogue lacks, and how many the second one has."""
    missed = [sets[:top][~among(sets[:top], known)] for sets in entry.runs]
    return {
        "method": entry.method,
        "not_known": np.mean([len(sets) for sets in missed]),
        **spread_cells("confirmed", [among(sets, unseen).sum() for sets in missed]),
    }


def _departures(by_method: dict[str, Any]) -> list[str]:
    found = [
        "The ranking method is this project's, not the paper's. The paper scores its models on the known "
        "complexes against a hundred decoys, and NWE on the whole network; here every method faces the "
        "whole network."
    ]
    if "NWE" in by_method:
        found.append(
            "RRW and NWE are reconstructed from their abstracts. Their authors' programs may give other "
            "clusters: for trimers in WI-PHI, the paper reports 19 right of the 54 that NWE itself listed."
        )
    if paper_models.METHODS[0] in by_method:
        found.append(
            f"The paper's models use unscaled features, C = 1, α = {paper_models.ALPHA} (0 without domains) "
            f"and one sample of up to {paper_models.NEGATIVES} negatives. Their {paper_models.FOLDS} folds "
            "hold out each example, but not the sets that overlap it."
        )
    return found


def _claim(by_method: dict[str, Any], top: int) -> Claim:
    nwe, *models = (by_method[method] for method in ("NWE", *paper_models.METHODS))
    ahead = [model["f_measure"] > nwe["f_measure"] for model in models]
    counts = ", ".join(f"{row['method']} {row['right']:.0f}" for row in (*models, nwe))
    found = f"With every method on the whole network, the known trimers in the top {top:,} are: {counts}."
    claim = "The three models find trimers better than NWE does."
    return Claim("trimers", claim, found, verdict(all(ahead), any(ahead)), "scores")
