"""Every method's list of complexes, judged against one catalogue by exact matches."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from reportgen.core.workers import Workers
from reportgen.evaluation.metrics import spread_cells
from reportgen.network.baselines import clustering
from reportgen.network.baselines.weight_gap import by_rule
from reportgen.network.graph import Network, of_size
from reportgen.network.ranking.surroundings import Inside
from reportgen.network.sets import ProteinSets

INFLATIONS = (2.0, 3.0, 4.0, 6.0)


class Entry(NamedTuple):
    """One method's sets, best first, for each of its runs."""

    method: str
    runs: list[np.ndarray]
    called: int  # how many sets the method itself calls complexes


def among(rows: np.ndarray, known: np.ndarray) -> np.ndarray:
    return ProteinSets.of_rows(rows).among(ProteinSets.of_rows(known))


def by_density(network: Network, clusters: Iterable[Sequence[int]], size: int) -> np.ndarray:
    """An order for clusters that come without one: by mean inner weight, ties by name.

    A cluster with a protein that the network lacks comes last.
    """
    sets, n = of_size(sorted(map(tuple, clusters)), size), len(network.proteins)
    weights = np.append(clustering.unit_free(network), 0)
    density = Inside.of(network, ProteinSets.of_rows(sets.clip(max=n - 1))).mean(weights)
    density *= (sets < n).all(axis=1)
    return sets[np.argsort(-density.round(6), kind="stable")]


def single_run(method: str, sets: np.ndarray) -> Entry:
    return Entry(method, [sets], len(sets))


def _cluster(network: Network, size: int, inflation: float | None) -> list[Entry]:
    if inflation:
        sets = by_density(network, clustering.markov_clusters(network, inflation), size)
        return [single_run(f"MCL, inflation {inflation:g}", sets)]
    affinity = clustering.walk_affinities(network)
    return [
        single_run(method, of_size(clustering.grown_clusters(network, affinity, method == "NWE"), size))
        for method in ("NWE", "RRW")
    ]


def clustering_entries(network: Network, known: np.ndarray, top: int, workers: Workers) -> list[Entry]:
    """NWE, RRW, and MCL at the inflation that finds most of `known` in its `top`, which favours it."""
    walks, *flows = workers.map(partial(_cluster, network, known.shape[1]), [None, *INFLATIONS], "clustering")
    return [*walks, max((entry for [entry] in flows), key=lambda e: among(e.runs[0][:top], known).sum())]


def rule_entry(network: Network, size: int, depth: int, workers: Workers) -> Entry:
    sets, gaps = by_rule(network, size, depth, workers)
    return Entry("weight gap", [sets], int(np.count_nonzero(gaps > 0)))


def _right_so_far(entry: Entry, known: np.ndarray, depth: int) -> np.ndarray:
    """Runs by ranks. A list that has ended finds no more."""
    hits = [among(sets[:depth], known) for sets in entry.runs]
    return np.cumsum([np.pad(hit, (0, depth - len(hit))) for hit in hits], axis=1)


def score_row(entry: Entry, known: np.ndarray, top: int, depth: int) -> dict[str, Any]:
    """Figures for the first `top` sets, and the best F-measure at any cut down to `depth`."""
    right = _right_so_far(entry, known, depth)
    listed = np.minimum(np.arange(depth) + 1, len(entry.runs[0]))
    f_measure = 2 * right / (listed + len(known))
    row: dict[str, Any] = {"method": entry.method, "runs": len(right), "called": entry.called}
    row["listed"] = listed[top - 1]
    for name, values in (
        ("right", right[:, top - 1]),
        ("precision", right[:, top - 1] / max(listed[top - 1], 1)),
        ("recall", right[:, top - 1] / len(known)),
        ("f_measure", f_measure[:, top - 1]),
        ("best_f_measure", f_measure.max(axis=1)),
    ):
        row |= spread_cells(name, values)
    return row


def curve_rows(entry: Entry, known: np.ndarray, depth: int) -> list[dict[str, Any]]:
    """Precision against rank, as the mean over runs, to the end of the method's list or to `depth`."""
    right = _right_so_far(entry, known, depth).mean(axis=0)[: len(entry.runs[0])]
    return [
        {"method": entry.method, "rank": rank, "right": found, "precision": found / rank}
        for rank, found in enumerate(right.tolist(), 1)
    ]
