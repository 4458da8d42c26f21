"""Every method's list of complexes, judged against one catalogue."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from reportgen.core.workers import Workers
from reportgen.evaluation.intervals import Bootstrap, bootstrap
from reportgen.network.baselines import clustering
from reportgen.network.baselines.weight_gap import by_rule
from reportgen.network.graph import Network
from reportgen.network.ranking.sizes import ANY, Sizes
from reportgen.network.ranking.surroundings import Inside
from reportgen.network.sets import ProteinSets

INFLATIONS = (2.0, 3.0, 4.0, 6.0)


class Entry(NamedTuple):
    """One method's sets, best first, for each of its runs."""

    method: str
    runs: list[ProteinSets]
    called: int  # how many sets the method itself calls complexes
    whole: bool = False  # a clustering of mixed sizes is judged whole, as is usual; any other list is cut

    def judged(self, top: int) -> list[ProteinSets]:
        return self.runs if self.whole else [run[:top] for run in self.runs]


def by_density(network: Network, sets: ProteinSets) -> ProteinSets:
    """An order for clusters that come without one: by mean inner weight, ties by name.

    A cluster with a protein that the network lacks comes last.
    """
    sets, weights = ProteinSets.of(sorted(sets)), np.append(clustering.unit_free(network), 0)
    present = sets.most(sets.members) < len(network.proteins)
    density = np.zeros(len(sets))
    density[present] = Inside.of(network, sets[present]).mean(weights)
    return sets[np.argsort(-density.round(6), kind="stable")]


def cluster_entry(
    method: str, network: Network, clusters: Iterable[Sequence[int]], sizes: Sizes, ranked: bool
) -> Entry:
    """The clusters of these sizes, each once. If they are `ranked`, their order counts."""
    sets = ProteinSets.of(clusters).distinct()
    sets = sets[sets.sizes > 1 if sizes == ANY else sizes.allow(sets.sizes)]
    if ranked:
        return Entry(method, [sets], len(sets))
    return Entry(method, [by_density(network, sets)], len(sets), whole=not sizes.single)


def _cluster(network: Network, sizes: Sizes, inflation: float | None) -> list[Entry]:
    if inflation:
        clusters = clustering.markov_clusters(network, inflation)
        return [cluster_entry(f"MCL, inflation {inflation:g}", network, clusters, sizes, ranked=False)]
    affinity = clustering.walk_affinities(network)
    return [
        cluster_entry(
            method, network, clustering.grown_clusters(network, affinity, method == "NWE"), sizes, True
        )
        for method in ("NWE", "RRW")
    ]


def clustering_entries(
    network: Network, sizes: Sizes, known: ProteinSets, top: int, workers: Workers
) -> list[Entry]:
    """NWE, RRW, and MCL at the inflation with the best F-measure against `known`, which favours it."""
    walks, *flows = workers.map(partial(_cluster, network, sizes), [None, *INFLATIONS], "clustering")

    def f_measure(entry: Entry) -> float:
        [sets] = entry.judged(top)
        return 2 * sets.among(known).sum() / (len(sets) + len(known))

    return [*walks, max((entry for [entry] in flows), key=f_measure)]


def rule_entry(network: Network, size: int, depth: int, workers: Workers) -> Entry:
    sets, gaps = by_rule(network, size, depth, workers)
    return Entry("weight gap", [ProteinSets.of_rows(sets)], int(np.count_nonzero(gaps > 0)))


def right_so_far(entry: Entry, known: ProteinSets, depth: int) -> np.ndarray:
    """Exact matches, as runs by ranks, down to `depth` or the end of the shortest run."""
    length = min(depth, *map(len, entry.runs))
    return np.array([run[:length].among(known).cumsum() for run in entry.runs])


def found_share(lists: Sequence[ProteinSets], known: ProteinSets) -> np.ndarray:
    """For each known complex, the share of the lists that have it."""
    return np.mean([known.among(sets) for sets in lists], axis=0)


def sampled_f_measures(entries: Sequence[Entry], known: ProteinSets, top: int, seed: int) -> Bootstrap:
    """Each method's exact F-measure, had the catalogue been another sample of complexes like these.

    Known complexes are drawn with replacement, the same for every method, so differences are paired.
    """
    gains = {}
    for entry in entries:
        lists = entry.judged(top)
        # eq: F = ∑_K frac{2 "found"(K)}{"listed" + "known"}
        gains[entry.method] = 2 * found_share(lists, known) / (len(lists[0]) + len(known))
    return bootstrap(
        lambda rows: {name: gain[rows].sum() for name, gain in gains.items()}, range(len(known)), seed
    )
