"""Where to draw a candidate and its strongest outside partners, on a square from -100 to 100."""

from itertools import combinations
from typing import Any

import numpy as np

from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.ranking.table import strongest_outsiders

OUTSIDERS = 6
INNER_RADIUS, OUTER_RADIUS = 30, 78


def _ring(count: int, radius: float, turn: float) -> np.ndarray:
    angle = 2 * np.pi * (np.arange(count) / count + turn)
    return radius * np.column_stack([np.sin(angle), -np.cos(angle)])


def neighbourhoods(matched: MatchedNetwork, members: np.ndarray) -> list[dict[str, Any]]:
    """For each set, its nodes and its edges, each edge's weight as a share of the picture's heaviest.

    Members stand on an inner ring. Outsiders, strongest first, take the free seat of an outer ring that is
    nearest to the members they are joined to.
    """
    network, size = matched.network, members.shape[1]
    inner = _ring(size, INNER_RADIUS, 0 if size == 3 else -1 / 4)
    pictures = []
    for row, outside, weights in zip(members, *strongest_outsiders(network, members, OUTSIDERS)):
        proteins, points = [*row, *outside[weights > 0]], list(inner)
        seats = list(_ring(OUTSIDERS, OUTER_RADIUS, 1 / 12 if size == 3 else 0))
        for protein in proteins[size:]:
            pull = network.weight(row, protein)
            points.append(seats.pop(int((np.array(seats) @ (pull / pull.max() @ inner)).round(6).argmax())))
        positions = np.round(points, 1).tolist()
        pairs = [(a, b) for a, b in combinations(range(len(proteins)), 2) if a < size]
        weight = network.weight(*np.array(proteins)[np.array(pairs).T])
        nodes = [
            {"label": matched.labels[protein], "at": at, "member": k < size}
            for k, (protein, at) in enumerate(zip(proteins, positions))
        ]
        edges = [
            {"from": positions[a], "to": positions[b], "share": round(share, 2), "inner": b < size}
            for (a, b), share in zip(pairs, (weight / weight.max()).tolist())
            if share
        ]
        pictures.append({"nodes": nodes, "edges": edges})
    return pictures
