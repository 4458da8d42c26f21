"""What each edge says, in terms that do not depend on the unit of the weights.

A weight alone is a poor guide: a hub has many heavy edges, and a small complex may have only light ones. So
each edge is also judged by its place among its two proteins' other edges, and by how far the two proteins
have the same partners. Nothing here reads a catalogue.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import owned_spans
from reportgen.core.workers import Workers
from reportgen.network.graph import Network

# An edge that is not among the strongest this many of either of its proteins is left out. That bounds the
# work per protein, however large the hubs.
CORE_PLACES = 50
WEDGES_PER_TASK = 2**21


class Evidence(NamedTuple):
    """The core network, and a value per edge. A final 0 in each array serves the missing edge, number -1."""

    core: Network
    weight: np.ndarray
    prominence: np.ndarray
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


def places(groups: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Each item's place in its group, from 1 for the lowest level. Ties share the mean of their places."""
    span = levels.max() + 1
    keys, tie, tied = np.unique(groups * span + levels, return_inverse=True, return_counts=True)
    before = np.cumsum(tied) - tied
    return (before - before[np.searchsorted(keys, keys // span * span)] + (tied + 1) / 2)[tie]


def triangles(network: Network, workers: Workers) -> Iterator[np.ndarray]:
    """The three edge numbers of every triangle, in batches.

    Each edge points from its protein with fewer partners to the other. A triangle is then found once, at the
    protein that two of its edges leave, and few edges leave a hub.
    """
    i, j = network.edges.T
    tail = np.where(network.degrees[i] <= network.degrees[j], i, j)
    edges = np.argsort(tail, kind="stable")
    tail, head = tail[edges], (i + j - tail)[edges]
    later = np.searchsorted(tail, tail, side="right") - np.arange(len(tail)) - 1
    work = np.cumsum(later)
    cuts = np.searchsorted(tail, tail[np.flatnonzero(np.diff(work // WEDGES_PER_TASK))])
    tasks = list(zip(*(np.split(column, cuts) for column in (edges, head, later))))
    return workers.map(partial(_close_wedges, network), tasks, "shared partners")


def _close_wedges(network: Network, task: tuple[np.ndarray, ...]) -> np.ndarray:
    edges, head, later = task
    first, second = owned_spans(np.arange(len(edges)) + 1, later)
    third = network.find(head[first], head[second])
    closed = third >= 0
    return np.stack([edges[first[closed]], edges[second[closed]], third[closed]])


def weigh_edges(network: Network, workers: Workers) -> Evidence:
    """Six views of every edge of the core."""
    n, u = len(network.proteins), relative_weights(network.weights)
    level = np.unique(-u, return_inverse=True)[1]
    overall = places(np.zeros_like(level), level)
    local = places(network.edges.ravel(), level.repeat(2)).reshape(-1, 2)
    kept = np.minimum(*local.T) <= CORE_PLACES
    core = Network(network.proteins, network.edges[kept], network.weights[kept])
    u, overall, local = u[kept], overall[kept], local[kept]
    i, j = core.edges.T

    # The edge's place R among all edges, against the number of proteins n.
    # eq: "prominence" = (1 + 2 R / n)^{−1/2}
    prominence = 1 / np.sqrt(1 + 2 * overall / n)
    # Its places r among the edges of each end: 1 if the two are each other's best partner.
    # eq: m_{i j} = (r_{i j} r_{j i})^{−1/2}
    mutual = 1 / np.sqrt(local[:, 0] * local[:, 1])

    common = np.zeros((3, len(u)))
    for sides in triangles(core, workers):
        a, b, c = u[sides]
        product = np.concatenate([b * c, a * c, a * b])
        for total, term in zip(common, (np.ones_like(product), product, product * product)):
            # Each side of a triangle has the opposite corner as a common partner k.
            # eq: S_p(i, j) = ∑_k (u_{i k} u_{j k})^p,  p = 0, 1, 2
            np.add.at(total, sides.ravel(), term)
    own = [np.bincount(core.edges.ravel(), (u ** (2 * p)).repeat(2), n) for p in range(3)]
    # The cosine between the two proteins' rows: by count (`shared`) and by weight (`overlap`).
    # eq: c_p = frac{S_p(i, j)}{sqrt{S_p(i, i) S_p(j, j)}},  p = 0, 1
    shared, overlap = (common[p] / np.sqrt(own[p][i] * own[p][j]) for p in range(2))

    # With squared weights, and a loop on each protein as heavy as its best edge, the cosine is near 1 only
    # for proteins whose strong partners are each other and the same few others.
    loop = np.zeros(n)
    np.maximum.at(loop, core.edges.ravel(), (u * u).repeat(2))
    # eq: ℓ_i = max_k u_{i k}^2,  N_i = S_2(i, i) + ℓ_i^2
    length = own[2] + loop * loop
    # eq: c_2 = frac{S_2(i, j) + u_{i j}^2 (ℓ_i + ℓ_j)}{sqrt{N_i N_j}}
    likeness = (common[2] + u * u * (loop[i] + loop[j])) / np.sqrt(length[i] * length[j])

    # Standing is high if the edge is both heavy and mutual.
    # eq: "standing" = sqrt{u m}
    standing = np.sqrt(u * mutual)
    # Affinity is high only if the edge is heavy, mutual and between like proteins. It is rounded, so that
    # edges which are alike tie exactly.
    # eq: a = (u m c_2)^{1/3}
    affinity = np.cbrt(u * mutual * likeness).round(9)
    return Evidence(core, *(np.append(v, 0) for v in (u, prominence, standing, shared, overlap, affinity)))
