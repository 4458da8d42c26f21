"""Average linkage on a sparse network: every cluster that forms on the way from proteins to large groups.

The textbook method joins the closest two clusters, one pair at a time. A mean is never above its largest
term, so a join brings no cluster closer to a third than one of its parts was. All pairs of clusters that are
each other's closest can therefore be joined at once, which gives the same clusters in a few dozen rounds.
"""

from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import largest, run_starts
from reportgen.network.graph import Network, pair_keys
from reportgen.network.ranking.sizes import LARGEST
from reportgen.network.sets import ProteinSets

MAX_ROUNDS = 300  # only a chain of hundreds of tied or ever lighter edges needs more


class Links(NamedTuple):
    """Pairs of clusters, each named by its first protein, with the sum of the edge values between them."""

    first: np.ndarray
    second: np.ndarray
    total: np.ndarray


def closeness(links: Links, sizes: np.ndarray) -> np.ndarray:
    """A pair of proteins with no edge counts as 0. Rounded, so that pairs which are alike tie."""
    # eq: d(A, B) = frac{1}{|A| |B|} ∑_{i ∈ A, j ∈ B} v_{i j}
    return (links.total / (sizes[links.first] * sizes[links.second])).astype(np.float32)


def mutually_closest(links: Links, close: np.ndarray, n: int) -> np.ndarray:
    """The links that are the closest of both their clusters. Of tied links, a cluster takes its first."""
    ends, numbers = np.concatenate([links.first, links.second]), np.tile(np.arange(len(close)), 2)
    both = close[numbers].astype(float)
    closest = both == largest(ends, both, n)[ends]
    choice = np.full(n, len(close))
    np.minimum.at(choice, ends[closest], numbers[closest])
    # eq: "join" A, B "if" B = argmax_C d(A, C) "and" A = argmax_C d(B, C)
    return np.flatnonzero(np.bincount(choice, minlength=len(close) + 1)[:-1] == 2)


def relinked(links: Links, renamed: np.ndarray, sizes: np.ndarray) -> Links:
    """The links between the clusters that may still grow, after some were joined."""
    first, second = renamed[links.first], renamed[links.second]
    kept = (first != second) & (sizes[first] <= LARGEST) & (sizes[second] <= LARGEST)
    keys = pair_keys(first[kept], second[kept], len(renamed))
    order = np.argsort(keys, kind="stable")
    starts = run_starts(keys[order])
    first, second = np.divmod(keys[order[starts]], len(renamed))
    return Links(first, second, np.add.reduceat(links.total[kept][order], starts))


def linkage_clusters(network: Network, values: np.ndarray) -> tuple[ProteinSets, np.ndarray]:
    """Every cluster of two to `LARGEST` proteins, and how close the two parts were that formed it.

    There is one of `values` for each edge. A larger cluster joins no other.
    """
    n = len(network.proteins)
    links = Links(*(column[values > 0] for column in (*network.edges.T, values)))
    cluster, sizes = np.arange(n), np.ones(n, dtype=np.intp)
    found, formed_at = [ProteinSets.of([])], [np.zeros(0)]
    while len(links.total) and len(found) <= MAX_ROUNDS:
        close = closeness(links, sizes)
        joins = mutually_closest(links, close, n)
        kept, absorbed = links.first[joins], links.second[joins]
        renamed = np.arange(n)
        renamed[absorbed] = kept
        sizes[kept] += sizes[absorbed]
        cluster = renamed[cluster]
        small = sizes[kept] <= LARGEST
        proteins = np.flatnonzero(np.isin(cluster, kept[small]))
        found.append(ProteinSets.of_pairs(cluster[proteins], proteins))
        formed_at.append(close[joins[small]])
        links = relinked(links, renamed, sizes)
    return ProteinSets.joined(found), np.concatenate(formed_at)
