"""The tables that answer for the whole network: every protein, every listed set, and the map."""

import numpy as np

from reportgen.api.ranking import Plan
from reportgen.core.arrays import owned_spans
from reportgen.core.tables.table import Table
from reportgen.network.graph import Network
from reportgen.network.ranking.table import joined, strongest_outsiders
from reportgen.network.sets import ProteinSets

PARTNERS = SETS = 5  # for each protein
MOST_MAPPED = 500
LEAST_CLOSENESS = 0.1  # of a neighbour on the map, as a share of the set's closeness to itself
# What a page works out from the other columns and the table of proteins.
DERIVED = {"genes", "size", "outside_partner", "outside_weight", "rival", "rival_rank", "ties", "domains"}


def listed_table(ranking: Table) -> Table:
    return Table.from_columns({name: ranking.column(name) for name in ranking.columns if name not in DERIVED})


def protein_table(plan: Plan, listed: ProteinSets) -> Table:
    matched, n = plan.matched, len(plan.network.proteins)
    ranks: list[list[str]] = [[] for _ in range(n)]
    best = listed.earlier_holders() < SETS
    for protein, number in zip(listed.members[best].tolist(), listed.owner[best].tolist()):
        ranks[protein].append(str(number + 1))
    partners = strongest_outsiders(plan.network, ProteinSets.of_rows(np.arange(n)[:, None]), PARTNERS)
    return Table.from_columns(
        {
            "protein": matched.ids[:n],
            "gene": matched.labels[:n],
            "aliases": ["|".join(names) for names in matched.aliases[:n]],
            "best_ranks": [" ".join(found) for found in ranks],
            "edges": plan.network.degrees,
            "partners": [joined(found, matched.ids) for found in partners],
            "partner_weights": [" ".join(f"{weight:.4g}" for weight in found.values()) for found in partners],
        }
    )


def mean_weights_between(network: Network, sets: ProteinSets) -> np.ndarray:
    """For every two sets, the mean weight from a member of one to a member of the other."""
    n = len(network.proteins)
    member, entry = owned_spans(network.starts[sets.members], network.degrees[sets.members])
    cells = sets.owner[member] * n + network.neighbours[entry]
    reach = np.bincount(cells, network.weights[network.edge_ids[entry]], len(sets) * n).reshape(-1, n)
    return np.add.reduceat(reach[:, sets.members], sets.starts, axis=1) / np.outer(sets.sizes, sets.sizes)


def map_table(network: Network, listed: ProteinSets) -> Table:
    """For each of the best sets, the rank of the one among them that it is closest to, if any is close."""
    sets = listed[:MOST_MAPPED]
    between = mean_weights_between(network, sets)
    closeness = (between / between.diagonal()[:, None]).round(6)
    np.fill_diagonal(closeness, 0)
    neighbours = [int(row.argmax()) + 1 if row.max() >= LEAST_CLOSENESS else None for row in closeness]
    return Table.from_columns({"rank": np.arange(len(sets)) + 1, "neighbour": neighbours})
