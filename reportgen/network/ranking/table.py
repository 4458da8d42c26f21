"""A ranking as a table, each row with its evidence."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np

from reportgen.core.tables.table import Table
from reportgen.models.calibration import sigmoid
from reportgen.network.graph import Network, locate
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.ranking.catalogue import statuses, within
from reportgen.network.ranking.paralogues import look_like_paralogues
from reportgen.network.ranking.scoring import Ranking
from reportgen.network.ranking.surroundings import Inside, strongest_partners
from reportgen.network.sets import ProteinSets, nearest, overlaps

Columns = dict[str, Any]
PARALOGUES = "possible paralogues"


def joined(members: Iterable[int], names: Sequence[str]) -> str:
    """With spaces between them, or semicolons too if a name holds a space."""
    listed = [names[protein] for protein in members]
    return ("; " if any(" " in name for name in listed) else " ").join(listed)


def strongest_outsiders(network: Network, sets: ProteinSets, count: int) -> list[dict[int, float]]:
    """For each set, up to `count` outside proteins by their heaviest edge to it, and that edge's weight."""
    n = len(network.proteins)
    near = strongest_partners(network, network.weights, count + sets.sizes.max(initial=1) - 1)[sets.members]
    member, other = np.nonzero(near >= 0)[0], near[near >= 0]
    owner, weight = sets.owner[member], network.weight(sets.members[member], other)
    order = np.lexsort((other, -weight))
    order = order[locate(sets.owner * n + sets.members, (owner * n + other)[order]) < 0]
    found: list[dict[int, float]] = [{} for _ in range(len(sets))]
    for number, protein, heaviest in zip(*(column[order].tolist() for column in (owner, other, weight))):
        if len(found[number]) < count:
            found[number].setdefault(protein, heaviest)
    return found


def best_rivals(listed: ProteinSets) -> np.ndarray:
    """For each set, the first other one that has one of its proteins; `len(listed)` if there is none."""
    earlier = listed.earlier_holders()
    first, second = np.full((2, listed.members.max() + 1), len(listed))
    first[listed.members[earlier == 0]] = listed.owner[earlier == 0]
    second[listed.members[earlier == 1]] = listed.owner[earlier == 1]
    return listed.least(np.where(earlier > 0, first[listed.members], second[listed.members]))


def look_alikes(ranking: Ranking) -> np.ndarray:
    """For each listed set, how many others have exactly the features that its model reads."""
    rows = ranking.candidates.matrix(ranking.scorers[0].features)[ranking.order]
    _, kind, alike = np.unique(rows, axis=0, return_inverse=True, return_counts=True)
    return alike[kind.ravel()] - 1


def _pair_weights(inside: Inside, weights: np.ndarray) -> list[str]:
    cells = (f"{weight:g}" for weight in np.append(weights, 0)[inside.edge].tolist())
    return [" ".join(islice(cells, size * (size - 1) // 2)) for size in inside.sets.sizes.tolist()]


def _nearest_known(matched: MatchedNetwork, sets: ProteinSets) -> Columns:
    """A complex with no name is shown by its members."""
    numbers, overlap = nearest(sets, ProteinSets.of(matched.complexes))
    names, extra, missing = ([""] * len(sets) for _ in range(3))
    for row, (members, number) in enumerate(zip(sets, numbers.tolist())):
        if number >= 0:
            known = matched.complexes[number]
            names[row] = matched.complex_names[number] or joined(known, matched.labels)
            extra[row] = joined((p for p in members if p not in known), matched.labels)
            missing[row] = joined((p for p in known if p not in members), matched.labels)
    return {"nearest": names, "overlap": overlap, "extra": extra, "missing": missing}


def _flags(matched: MatchedNetwork, listed: ProteinSets, rows: np.ndarray) -> list[str]:
    """Paralogues need no warning if they lie in a known complex, or in a better-ranked set."""
    sets = listed[rows]
    pairs = overlaps(sets, listed)
    in_better = pairs.first[(pairs.shared == sets.sizes[pairs.first]) & (pairs.second < rows[pairs.first])]
    suspect = look_like_paralogues(matched, sets) & ~within(sets, ProteinSets.of(matched.complexes))
    suspect[in_better] = False
    return [PARALOGUES if flagged else "" for flagged in suspect]


def ranking_table(matched: MatchedNetwork, ranking: Ranking, top: int, protein: int | None = None) -> Table:
    """The best `top` sets, or the best with this protein. A column that needs an input comes only with it."""
    network, listed, labels = ranking.network, ranking.listed, matched.labels
    rows = (np.arange(len(listed)) if protein is None else listed.owner[listed.members == protein])[:top]
    sets, score = listed[rows], ranking.score[ranking.order[rows]]
    columns: Columns = {
        "rank": rows + 1,
        "proteins": [joined(members, matched.ids) for members in sets],
        "score": score,
        "probability": sigmoid(score) if ranking.learned else [None] * len(rows),
    }
    if labels != matched.ids or "names" in matched.reports:
        columns["genes"] = [joined(members, labels) for members in sets]
    if matched.complexes or matched.held_back:
        columns["status"] = statuses(
            sets, ProteinSets.of(matched.complexes), ProteinSets.of(matched.held_back)
        )
    inside = Inside.of(network, sets)
    columns["inner_weights"] = _pair_weights(inside, network.weights)
    outsiders = strongest_outsiders(network, sets, 1)
    columns["outside_partner"] = [joined(found, labels) for found in outsiders]
    columns["outside_weight"] = [max(found.values(), default=None) for found in outsiders]
    rivals = [k if k < len(listed) else None for k in best_rivals(listed)[rows].tolist()]
    columns["rival"] = ["" if k is None else joined(listed.members_of(k), labels) for k in rivals]
    columns["rival_rank"] = [None if k is None else k + 1 for k in rivals]
    columns["ties"] = look_alikes(ranking)[rows]
    if "domains" in matched.reports:
        columns["domains"] = ["; ".join(" ".join(matched.domains[p]) or "none" for p in one) for one in sets]
    columns["size"] = sets.sizes
    if matched.complexes:
        columns |= _nearest_known(matched, sets)
    columns["flags"] = _flags(matched, listed, rows)
    if len(matched.layers) > 1:
        for number, layer in enumerate(matched.layers, 1):
            columns[f"weights_{number}"] = _pair_weights(inside, layer.weights)
    return Table.from_columns(columns)


def mostly_tied(table: Table) -> int:
    """The rows that look exactly like another candidate, if they are over a quarter of all; else 0."""
    tied = int(np.count_nonzero(table.column("ties")))
    return tied if 4 * tied > len(table.rows) else 0
