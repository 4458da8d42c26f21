"""Candidates that were folded by a structure predictor, beside their network evidence."""

from reportgen.api.ranking import Plan
from reportgen.core.tables.table import Table
from reportgen.experiments.interface_screen import item_tables
from reportgen.network.export.jobs import job_key, job_name
from reportgen.network.ranking.scoring import Ranking
from reportgen.network.ranking.table import joined
from reportgen.results.records import Result

NETWORK_COLUMNS = ["rank", "proteins", "genes", "score"]


def _candidates_by_key(plan: Plan, ranking: Ranking, keys: set[str | None]) -> dict[str | None, list[object]]:
    """`NETWORK_COLUMNS` of the shortlisted sets that have these keys. One that is not listed has no rank."""
    rank_of = {number: rank for rank, number in enumerate(ranking.order.tolist(), 1)}
    ids, labels = plan.matched.ids, plan.matched.labels
    return {
        key: [
            rank_of.get(number),
            joined(members, ids),
            joined(members, labels),
            ranking.score[number].item(),
        ]
        for number, members in enumerate(ranking.candidates.sets)
        if (key := job_key(job_name(ids[protein] for protein in members))) in keys
    }


def add(result: Result, plan: Plan, ranking: Ranking, screen: Result) -> None:
    """Add the table `folded`, with a row for each predicted interface, and the interfaces' pages.

    A job is matched by the key that `reportgen export` put in its name. One that matches nothing comes last.
    """
    table = screen.tables["interfaces"]
    columns = ["model_rank" if name == "rank" else name for name in table.columns]
    interfaces = Table(columns, table.rows).records()
    keyed = [(job_key(row["job"] or row["file"]), row) for row in interfaces]
    candidates = _candidates_by_key(plan, ranking, {key for key, _ in keyed})
    rows = [dict(zip(NETWORK_COLUMNS, candidates.get(key, [None, "", "", None]))) | row for key, row in keyed]
    rows.sort(key=lambda row: (row["rank"] is None, row["score"] is None, row["rank"] or 0))
    result.tables |= {"folded": Table.from_records(rows), **item_tables(screen)}
    result.items, result.failures = screen.items, screen.failures
    result.methods += [method for method in screen.methods if method not in result.methods]
    inherited = {place.replace("interfaces.", "folded.", 1): gap for place, gap in screen.tolerances.items()}
    result.tolerances = {**inherited, **result.tolerances}
