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
from reportgen.network.ranking.scoring import Ranking
from reportgen.network.ranking.surroundings import strongest_partners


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


def ranking_table(matched: MatchedNetwork, ranking: Ranking, top: int) -> Table:
    """The best `top` candidates. Columns that an input would fill are there only if it was given."""
    network, order = matched.network, ranking.order
    ranked, score = ranking.candidates.sets[order].rows(), ranking.score[order[:top]]
    members = ranked[:top]
    rows = members.tolist()

    def joined(row: Sequence[int], names: Sequence[str] = matched.ids) -> str:
        return " ".join(names[protein] for protein in row)

    columns: dict[str, Any] = {
        "rank": np.arange(len(rows)) + 1,
        "proteins": [joined(row) for row in rows],
        "score": score,
        "probability": sigmoid(score) if ranking.calibrated else [None] * len(rows),
    }
    if matched.labels != matched.ids or "names" in matched.reports:
        columns["genes"] = [joined(row, matched.labels) for row in rows]
    if matched.complexes:
        columns["status"] = statuses(members, matched.complexes)
    inner = np.column_stack([network.weight(a, b) for a, b in combinations(members.T, 2)])
    columns["inner_weights"] = [" ".join(f"{weight:g}" for weight in row) for row in inner.tolist()]
    outsider, weight = (column[:, 0] for column in strongest_outsiders(network, members, 1))
    columns["outside_partner"] = [matched.labels[k] if w else "" for k, w in zip(outsider, weight)]
    columns["outside_weight"] = [w or None for w in weight.tolist()]
    best = [k if k < len(ranked) else None for k in best_rivals(ranked)[:top].tolist()]
    columns["rival"] = ["" if k is None else joined(ranked[k], matched.labels) for k in best]
    columns["rival_rank"] = [None if k is None else k + 1 for k in best]
    _, kind, alike = np.unique(ranking.candidates.matrix, axis=0, return_inverse=True, return_counts=True)
    columns["ties"] = alike[kind.ravel()][order[:top]] - 1
    if "domains" in matched.reports:
        columns["domains"] = ["; ".join(" ".join(matched.domains[p]) or "none" for p in row) for row in rows]
    return Table.from_columns(columns)


def mostly_tied(table: Table) -> int:
    """The rows that look exactly like another candidate, if they are over a quarter of all; else 0."""
    tied = int(np.count_nonzero(table.column("ties")))
    return tied if 4 * tied > len(table.rows) else 0
