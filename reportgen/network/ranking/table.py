"""A ranking as a table, each row with its evidence."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from reportgen.core.tables.table import Table
from reportgen.models.calibration import sigmoid
from reportgen.network.graph import Network
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.ranking.features import strongest_partners
from reportgen.network.ranking.scoring import Ranking, is_weighted


def statuses(members: np.ndarray, complexes: Sequence[Sequence[int]]) -> list[str]:
    """How each set stands to the catalogue."""
    holders = defaultdict(set)
    for number, listed in enumerate(complexes):
        for protein in listed:
            holders[protein].add(number)

    def status(row: list[int]) -> str:
        sizes = [len(complexes[k]) for k in set.intersection(*(holders[protein] for protein in row))]
        return "known" if len(row) in sizes else "part of a larger complex" if sizes else "novel"

    return [status(row) for row in members.tolist()]


def strongest_outsiders(network: Network, members: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each set, up to `count` outside proteins by their heaviest edge to it, and that edge's weight.

    Where there are fewer, the rest have the weight 0.
    """
    partners = strongest_partners(network, network.weights, count + members.shape[1] - 1)[members]
    outside = np.sort(partners.reshape(len(members), -1), axis=1)
    weight = network.weight(members.T[:, :, None], outside.clip(0)).max(axis=0)
    weight[(np.diff(outside, prepend=-1) == 0) | (outside == members.T[:, :, None]).any(axis=0)] = 0
    best = np.argsort(-weight, axis=1, kind="stable")[:, :count]
    return np.take_along_axis(outside, best, 1), np.take_along_axis(weight, best, 1)


def best_rivals(ranked: np.ndarray) -> np.ndarray:
    """For each row, the first other row that has one of its proteins; `len(ranked)` if there is none."""
    row = np.arange(len(ranked))[:, None].repeat(ranked.shape[1], axis=1)
    first, second = np.full((2, ranked.max() + 1), len(ranked))
    np.minimum.at(first, ranked, row)
    later = row > first[ranked]
    np.minimum.at(second, ranked[later], row[later])
    return np.where(later, first[ranked], second[ranked]).min(axis=1)


def ranking_table(study: MatchedNetwork, ranking: Ranking, top: int) -> Table:
    """The best `top` candidates. Columns that an input would fill are there only if it was given."""
    network, order = study.network, ranking.order
    ranked, score = ranking.candidates.members[order], ranking.score[order[:top]]
    members = ranked[:top]
    rows = members.tolist()

    def joined(row: Sequence[int], names: Sequence[str] = study.ids) -> str:
        return " ".join(names[protein] for protein in row)

    columns: dict[str, Any] = {
        "rank": np.arange(len(rows)) + 1,
        "proteins": [joined(row) for row in rows],
        "score": score,
        "probability": sigmoid(score) if ranking.calibrated else [None] * len(rows),
    }
    if study.labels != study.ids or "names" in study.reports:
        columns["genes"] = [joined(row, study.labels) for row in rows]
    if study.complexes:
        columns["status"] = statuses(members, study.complexes)
    inner = np.column_stack([network.weight(a, b) for a, b in combinations(members.T, 2)])
    columns["inner_weights"] = [" ".join(f"{weight:g}" for weight in row) for row in inner.tolist()]
    outsider, weight = (column[:, 0] for column in strongest_outsiders(network, members, 1))
    columns["outside_partner"] = [study.labels[k] if w else "" for k, w in zip(outsider, weight)]
    columns["outside_weight"] = [w or None for w in weight.tolist()]
    best = [k if k < len(ranked) else None for k in best_rivals(ranked)[:top].tolist()]
    columns["rival"] = ["" if k is None else joined(ranked[k], study.labels) for k in best]
    columns["rival_rank"] = [None if k is None else k + 1 for k in best]
    _, kind, alike = np.unique(ranking.candidates.features, axis=0, return_inverse=True, return_counts=True)
    columns["ties"] = alike[kind.ravel()][order[:top]] - 1
    if "domains" in study.reports:
        columns["domains"] = ["; ".join(" ".join(study.domains[p]) or "none" for p in row) for row in rows]
    return Table.from_columns(columns)


def cautions(study: MatchedNetwork, ranking: Ranking, table: Table) -> list[str]:
    """What a reader must know before trusting this table."""
    found = []
    if not is_weighted(study.network):
        found.append("All edges have the same weight, so only the pattern of edges ranks the candidates.")
    if not ranking.calibrated:
        other = "without" if is_weighted(study.network) else "with"
        found.append(
            f"No probabilities are given, because the model was fitted to a network {other} weights. "
            "To get them, give known complexes and no model."
        )
    tied = np.count_nonzero(table.column("ties"))
    if 4 * tied > len(table.rows):
        found.append(
            f"{tied:,} of these {len(table.rows):,} candidates look exactly like some other one (the column "
            "`ties`), and the order among those means nothing."
        )
    return found
