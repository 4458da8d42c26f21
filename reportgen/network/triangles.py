"""The triangles of a network, in batches of bounded size."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from reportgen.core.arrays import owned_spans
from reportgen.core.workers import Workers
from reportgen.network.graph import Network

WEDGES_PER_TASK = 2**21


def triangles(network: Network, workers: Workers) -> Iterator[np.ndarray]:
    """The three edge numbers of every triangle, as (3, triangles).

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
