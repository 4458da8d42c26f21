"""A rule of thumb that needs no training: a complex's lightest edge outweighs every edge that leaves it.

It is the simplest rival of a learned ranking, and often the strongest. Its candidates are the sets whose
members are all joined: edges for dimers, and triangles for trimers. They are taken from the core of the
network, which bounds the work: an edge outside it has fifty as heavy at each end.
"""

import numpy as np

from reportgen.core.workers import Workers
from reportgen.network.baselines.clustering import unit_free
from reportgen.network.graph import Network
from reportgen.network.paper.features import first_left, leading
from reportgen.network.ranking.evidence import in_core, ranks_at_ends, relative_weights
from reportgen.network.triangles import triangles


def by_rule(network: Network, size: int, depth: int, workers: Workers) -> tuple[np.ndarray, np.ndarray]:
    """The `depth` sets with the widest gaps, or all with one above 0, best first; and those gaps."""
    weights = np.append(unit_free(network), 0)
    heaviest = leading(weights[network.edge_ids], network.starts[:-1], size, 0)
    best, gaps = np.zeros((0, size), np.intp), np.zeros(0)
    kept = in_core(ranks_at_ends(network, relative_weights(network.weights)))
    core, edges = network.reweighted(network.weights * kept), np.flatnonzero(kept)
    for sides in (edges[batch] for batch in triangles(core, workers)) if size == 3 else [edges[None]]:
        # Among the ends of a set's edges, each member stands once for every other member.
        members = np.sort(np.hstack(list(network.edges[sides])), axis=1)[:, :: size - 1].T
        outside = [
            first_left(
                heaviest, one, [weights[network.find(one, other)] for other in np.delete(members, k, 0)]
            )
            for k, one in enumerate(members)
        ]
        # eq: "gap"(X) = min_{i, j ∈ X} w_{i j} − max_{i ∈ X, r ∉ X} w_{i r}
        gap = weights[sides].min(axis=0) - np.max(outside, axis=0)
        best, gaps = np.concatenate([best, members.T]), np.concatenate([gaps, gap.round(6)])
        kept = np.lexsort([*best.T[::-1], -gaps])[: max(depth, np.count_nonzero(gaps > 0))]
        best, gaps = best[kept], gaps[kept]
    return best, gaps
