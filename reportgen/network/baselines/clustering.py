"""Three clustering methods that need no training: MCL, RRW and NWE.

MCL (van Dongen 2000) follows its author's program. RRW (Macropol, Can and Singh 2009) and NWE (Maruyama and
Chihara 2011) are reconstructed from their abstracts, so their clusters may differ from their authors'.
Clusters are tuples of protein numbers. RRW and NWE list theirs best first; MCL has no order.
"""

from collections import Counter, defaultdict

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.network.baselines.sparse import Rows
from reportgen.network.graph import Network

Cluster = tuple[int, ...]

RESTART = 0.6
CUTOFF = 0.6
MAX_OVERLAP = 0.2
MAX_GROWTH = 11  # proteins in a grown cluster
LEAST_PUSH = 1e-4  # less probability than this is not carried further
LEAST_SHARE = 1e-3  # MCL drops flow that inflation would leave below this share of its row's largest
MAX_ROUNDS = 100
MAX_ENTRIES = 200  # in a row of flow or of steps, so that a large clique costs no more than its size


def unit_free(network: Network) -> np.ndarray:
    """Weights as shares of the largest, in single precision, so that their unit leaves no trace."""
    return np.maximum(network.weights / network.weights.max(), 1e-30).astype(np.float32).astype(float)


def markov_clusters(network: Network, inflation: float) -> list[Cluster]:
    """Let flow spread and then sharpen it, until each protein's flow rests on a few attractors."""
    weights = Rows.of(network, unit_free(network))
    # Each protein gets a loop as heavy as its best edge, and its row is scaled to sum to 1.
    # eq: M_{i j} ∝ w_{i j},  w_{i i} = max_k w_{i k}
    flow = weights.strongest(MAX_ENTRIES).plus(Rows.diagonal(weights.maxima())).stochastic()
    share = LEAST_SHARE ** (1 / inflation)
    for _ in range(MAX_ROUNDS):
        # eq: E = M^2
        spread = flow.times(flow, lambda block: share * block.max(axis=1, keepdims=True)).strongest(
            MAX_ENTRIES
        )
        # eq: M_{i j} = frac{E_{i j}^r}{∑_k E_{i k}^r}
        flow = spread.holding((spread.value / spread.maxima()[spread.row]) ** inflation).stochastic()
        # At the limit a row's entries are all equal, and then its largest equals its sum of squares.
        if (flow.maxima() - flow.holding(flow.value**2).sums()).max() < 1e-6:
            break
    return _basins(flow)


def _basins(flow: Rows) -> list[Cluster]:
    """Proteins whose flow ends on the same attractors. One that is split between two joins the first."""
    attractor = np.full(flow.size, flow.size)
    np.minimum.at(attractor, flow.row, flow.column)
    groups = defaultdict(list)
    for protein, end in enumerate(attractor[attractor].tolist()):
        groups[end].append(protein)
    return [tuple(group) for group in groups.values()]


def walk_affinities(network: Network) -> Rows:
    """Row i: where a walker is found who at each step returns to protein i with probability `RESTART`.

    The series is summed by pushing the walkers who have not yet stopped one step further, dropping amounts
    under `LEAST_PUSH`. That keeps the rows sparse, where the closed form needs a dense inverse.
    """
    # eq: T_{i j} = frac{w_{i j}}{∑_k w_{i k}}
    step = Rows.of(network, unit_free(network)).stochastic()
    onward = step.holding((1 - RESTART) * step.value).strongest(MAX_ENTRIES)
    total = moving = Rows.diagonal(np.full(step.size, RESTART))
    while len(moving.value):
        # eq: P = c ∑_{t ≥ 0} ((1 − c) T)^t
        moving = moving.times(onward, lambda _: LEAST_PUSH)
        total = total.plus(moving)
    return total


def grown_clusters(network: Network, affinity: Rows, weighted: bool) -> list[Cluster]:
    """Grow a cluster from every protein. NWE (`weighted`) counts members by their strength, RRW equally."""
    n = affinity.size
    # eq: s_i = ∑_k w_{i k} "(NWE), or" 1 "(RRW)"
    vote_weight = Rows.of(network, unit_free(network)).sums() if weighted else np.ones(n)
    members, last = np.arange(n)[:, None], np.zeros(n)
    scored: dict[Cluster, float] = {}
    while len(members) and members.shape[1] < MAX_GROWTH:
        count, size = members.shape
        voters = Rows(
            n, np.arange(count).repeat(size), members.ravel(), vote_weight[members].ravel()
        ).stochastic()
        # eq: A(C, k) = frac{∑_{i ∈ C} s_i P_{i k}}{∑_{i ∈ C} s_i}
        reach = voters.times(affinity, lambda _: LEAST_PUSH)
        reach = reach.holding(reach.value.round(12))
        # The closest outside protein joins, unless it is much less close than the last one was.
        # eq: max_{k ∉ C} A(C, k) ≥ 0.6 A_{"last"}
        close = reach.where(reach.value >= CUTOFF * last[reach.row])
        best = close.where((close.column != members[close.row].T).all(axis=0)).first_maxima()
        members, last = _distinct(np.sort(np.column_stack([members[best.row], best.column])), best.value)
        inner = affinity.at(members[:, :, None], members[:, None, :]) * (1 - np.eye(size + 1))
        mean = (
            (inner.sum(axis=2) * vote_weight[members]).sum(axis=1) / vote_weight[members].sum(axis=1) / size
        )
        # eq: "score"(C) = sqrt{|C|} frac{∑_{i ∈ C} s_i "mean"_{k ∈ C, k ≠ i} P_{i k}}{∑_{i ∈ C} s_i}
        scored.update(zip(map(tuple, members.tolist()), (np.sqrt(size + 1) * mean).round(12).tolist()))
    return _without_overlaps(sorted(scored, key=lambda cluster: (-scored[cluster], cluster)))


def _distinct(members: np.ndarray, last: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A cluster that several seeds reach grows once, by the lowest `last`, which stops it latest."""
    order = np.lexsort((last, *members.T))
    first = order[run_starts(*members[order].T)]
    return members[first], last[first]


def _without_overlaps(clusters: list[Cluster]) -> list[Cluster]:
    """Going down the list, drop each cluster that overlaps one that was kept."""
    kept: list[Cluster] = []
    holders = defaultdict[int, list[int]](list)
    for cluster in clusters:
        common = Counter(other for protein in cluster for other in holders[protein])
        # eq: |C ∩ K| ≤ 0.2 min(|C|, |K|)
        if all(count <= MAX_OVERLAP * min(len(cluster), len(kept[k])) for k, count in common.items()):
            for protein in cluster:
                holders[protein].append(len(kept))
            kept.append(cluster)
    return kept
