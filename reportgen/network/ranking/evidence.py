"""What each edge says, in terms that do not depend on the unit of the weights.

A weight alone is a poor guide: a hub has many heavy edges, and a small complex may have only light ones. So
each edge is also judged by its rank among its two proteins' other edges, and by how far the two proteins
have the same partners. Nothing here reads a catalogue.
"""

from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import largest
from reportgen.core.workers import Workers
from reportgen.network.graph import Network
from reportgen.network.ranking.surroundings import strongest_partners
from reportgen.network.triangles import triangles

# An edge that is not among the strongest this many of either of its proteins is left out of the core. That
# bounds the work per protein, however large the hubs.
CORE_RANKS = 50
CLOSEST_PARTNERS = 12


class Evidence(NamedTuple):
    """The core network, and a value per edge. A final 0 in each array serves the missing edge, number −1."""

    core: Network
    partners: np.ndarray  # each protein's closest, by affinity
    weight: np.ndarray
    prominence: np.ndarray
    eminence: np.ndarray
    standing: np.ndarray
    shared: np.ndarray
    overlap: np.ndarray
    affinity: np.ndarray


def relative_weights(weights: np.ndarray) -> np.ndarray:
    """Weights as multiples of their 99th percentile, with outliers above it drawn in.

    Rounding the ratio to single precision removes the last-bit differences that a change of unit leaves.
    """
    unit = np.quantile(weights, 0.99, method="higher")
    ratio = np.clip(weights / unit, 1e-9, 1e9).astype(np.float32).astype(float)
    # eq: u = frac{w}{w_{99}} "up to 1, and" 1 + log frac{w}{w_{99}} "above"
    return np.minimum(ratio, 1) + np.log(np.maximum(ratio, 1))


def ranks(values: np.ndarray, groups: np.ndarray | int = 0) -> np.ndarray:
    """Each value's rank in its group, from 1 for the largest. Ties share the mean of their ranks."""
    levels = np.unique(-values, return_inverse=True)[1]
    keys, tie, tied = np.unique(groups * len(values) + levels, return_inverse=True, return_counts=True)
    before = np.cumsum(tied) - tied
    before_group = before[np.searchsorted(keys, keys - keys % len(values))]
    return (before - before_group + (tied + 1) / 2)[tie]


def prominence(overall_rank: np.ndarray, proteins: int) -> np.ndarray:
    """The edge's rank R among all edges, against the number of proteins n."""
    # eq: "prominence" = (1 + 2 R / n)^{−1/2}
    return 1 / np.sqrt(1 + 2 * overall_rank / proteins)


def eminence(prominent: np.ndarray) -> np.ndarray:
    """Falls faster than prominence, so that only the network's best edges count."""
    # eq: "eminence" = "prominence"^3
    return prominent**3


def mutuality(end_ranks: np.ndarray) -> np.ndarray:
    """From the edge's ranks r among the edges of each end: 1 if the two are each other's best partner."""
    # eq: m_{i j} = (r_{i j} r_{j i})^{−1/2}
    return 1 / np.sqrt(end_ranks[:, 0] * end_ranks[:, 1])


def standing(u: np.ndarray, mutual: np.ndarray) -> np.ndarray:
    """High if the edge is both heavy and mutual."""
    # eq: "standing" = sqrt{u m}
    return np.sqrt(u * mutual)


def common_partners(core: Network, u: np.ndarray, workers: Workers) -> np.ndarray:
    """Three sums for each edge. Each side of a triangle has the opposite corner as a common partner k."""
    sums = np.zeros((3, len(u)))
    for sides in triangles(core, workers):
        a, b, c = u[sides]
        product = np.concatenate([b * c, a * c, a * b])
        for p in range(3):
            # eq: S_p(i, j) = ∑_k (u_{i k} u_{j k})^p,  p = 0, 1, 2
            sums[p] += np.bincount(sides.ravel(), product**p, len(u))
    return sums


def strengths(network: Network, values: np.ndarray) -> np.ndarray:
    """Each protein's sum of a value over its edges."""
    return np.bincount(network.edges.ravel(), values.repeat(2), len(network.proteins))


def cosine(core: Network, values: np.ndarray, common: np.ndarray) -> np.ndarray:
    """The cosine between the rows of an edge's two proteins: by count (`shared`) or by weight (`overlap`)."""
    i, j = core.edges.T
    own = strengths(core, values**2)
    # eq: c_p = frac{S_p(i, j)}{sqrt{S_p(i, i) S_p(j, j)}},  p = 0, 1
    return common / np.sqrt(own[i] * own[j])


def likeness(core: Network, u: np.ndarray, common: np.ndarray) -> np.ndarray:
    """The cosine with squared weights, and with a loop on each protein as heavy as its best edge.

    It is near 1 only for proteins whose strong partners are each other and the same few others.
    """
    i, j = core.edges.T
    # eq: ℓ_i = max_k u_{i k}^2
    loop = largest(core.edges.ravel(), (u * u).repeat(2), len(core.proteins))
    # eq: N_i = S_2(i, i) + ℓ_i^2
    length = strengths(core, u**4) + loop * loop
    # eq: c_2 = frac{S_2(i, j) + u_{i j}^2 (ℓ_i + ℓ_j)}{sqrt{N_i N_j}}
    return (common + u * u * (loop[i] + loop[j])) / np.sqrt(length[i] * length[j])


def affinity(u: np.ndarray, mutual: np.ndarray, alike: np.ndarray) -> np.ndarray:
    """High only if the edge is heavy, mutual and between like proteins. Rounded, so that like edges tie."""
    # eq: a = (u m c_2)^{1/3}
    return np.cbrt(u * mutual * alike).round(9)


def ranks_at_ends(network: Network, u: np.ndarray) -> np.ndarray:
    """Each edge's rank among the edges of each of its two proteins."""
    return ranks(u.repeat(2), network.edges.ravel()).reshape(-1, 2)


def in_core(end_ranks: np.ndarray) -> np.ndarray:
    return np.minimum(*end_ranks.T) <= CORE_RANKS


def weigh_edges(network: Network, workers: Workers) -> Evidence:
    """Seven views of every edge of the core."""
    u = relative_weights(network.weights)
    overall_rank = ranks(u)
    end_ranks = ranks_at_ends(network, u)
    kept = in_core(end_ranks)
    core = Network(network.proteins, network.edges[kept], network.weights[kept])
    u, mutual = u[kept], mutuality(end_ranks[kept])
    prominent = prominence(overall_rank[kept], int(np.count_nonzero(network.degrees)))
    by_count, by_weight, by_square = common_partners(core, u, workers)
    views = {
        "weight": u,
        "prominence": prominent,
        "eminence": eminence(prominent),
        "standing": standing(u, mutual),
        "shared": cosine(core, np.ones_like(u), by_count),
        "overlap": cosine(core, u, by_weight),
        "affinity": affinity(u, mutual, likeness(core, u, by_square)),
    }
    partners = strongest_partners(core, views["affinity"], CLOSEST_PARTNERS)
    return Evidence(core, partners, **{name: np.append(values, 0) for name, values in views.items()})
