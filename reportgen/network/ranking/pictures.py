"""Where to draw a set and its strongest outside partners, on a square from −100 to 100."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from reportgen.network.graph import Network
from reportgen.network.ranking.table import strongest_outsiders
from reportgen.network.sets import ProteinSets

OUTSIDERS = 6
INNER_RADIUS, OUTER_RADIUS = 30, 78
MOST_DRAWN = 30  # members; a larger set gets no picture


class Node(NamedTuple):
    label: str
    at: list[float]
    member: bool


class Edge(NamedTuple):
    start: int  # numbers of nodes
    end: int
    share: float  # of the picture's heaviest weight


class Picture(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]


def _ring(count: int, radius: float, turn: float) -> np.ndarray:
    angle = 2 * np.pi * (np.arange(count) / count + turn)
    return radius * np.column_stack([np.sin(angle), -np.cos(angle)])


def _picture(
    network: Network, labels: Sequence[str], members: Sequence[int], outsiders: list[int]
) -> Picture:
    """Members stand on an inner ring, which widens with their number.

    Outsiders, strongest first, take the free seat of an outer ring that is nearest to their partners.
    """
    size, proteins = len(members), [*members, *outsiders]
    inner = _ring(size, min(INNER_RADIUS + 4 * max(size - 3, 0), 50), 0 if size % 2 else -1 / (2 * size))
    points, seats = list(inner), list(_ring(OUTSIDERS, OUTER_RADIUS, 1 / 12 if size % 2 else 0))
    for protein in outsiders:
        pull = network.weight(members, protein)
        points.append(seats.pop(int((np.array(seats) @ (pull / pull.max() @ inner)).round(6).argmax())))
    positions = np.round(points, 1).tolist()
    pairs = [(a, b) for a, b in combinations(range(len(proteins)), 2) if a < size]
    weight = network.weight(*np.array(proteins)[np.array(pairs).T])
    shares = (weight / weight.max()).tolist()
    return Picture(
        [Node(labels[protein], positions[k], k < size) for k, protein in enumerate(proteins)],
        [Edge(a, b, round(share, 2)) for (a, b), share in zip(pairs, shares) if share],
    )


def neighbourhoods(network: Network, labels: Sequence[str], sets: ProteinSets) -> list[Picture | None]:
    return [
        _picture(network, labels, members, list(outsiders)) if len(members) <= MOST_DRAWN else None
        for members, outsiders in zip(sets, strongest_outsiders(network, sets, OUTSIDERS))
    ]
