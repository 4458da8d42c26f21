"""Pairs of atoms that lie close together, without looking at all pairs.

Consecutive atoms of a chain are close in space, so a stretch of them fits in a small box. Only the atoms of
the second set that can reach that box are tested against the stretch, all in one matrix product.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError

STRETCH = 64  # atoms
GROUP = 32  # stretches, whose common box first thins out the second set
# A box is bounded along the three axes and the four diagonals, which cut off its corners.
DIRECTIONS = np.vstack([np.eye(3), np.array([[-1, 1, 1], [1, -1, 1], [1, 1, -1], [1, 1, 1]]) / np.sqrt(3)])
MAX_DENSITY = 0.5  # neighbours per Å³; protein has 0.06
ROUNDING = 1e-8  # Å; a distance this close to a cutoff counts as equal to it


class Pairs(NamedTuple):
    """Indices into the first and the second set, ordered by `i`, and distances in Å."""

    i: np.ndarray
    j: np.ndarray
    distance: np.ndarray

    def where(self, wanted: np.ndarray) -> "Pairs":
        return Pairs(self.i[wanted], self.j[wanted], self.distance[wanted])

    def turned(self) -> "Pairs":
        """With the two sets exchanged. Each pair keeps its place."""
        return Pairs(self.j, self.i, self.distance)

    def swapped(self) -> "Pairs":
        """Turned, and in order of the new i."""
        return self.turned().where(np.argsort(self.j, kind="stable"))


def gap_factors(
    x: np.ndarray, radius_x: np.ndarray | float, y: np.ndarray, radius_y: np.ndarray | float
) -> tuple[np.ndarray, np.ndarray]:
    """Matrices U (n × 6) and V (m × 6) such that u_i · v_j is negative where two spheres overlap.

    So one matrix product gives it for every pair of a block.
    """
    origin = x[0, :, None]  # near it, the squares lose no precision
    x, y = x.T.copy() - origin, y.T.copy() - origin
    # eq: s_i = ‖x_i‖^2 − R_i^2
    s_x, s_y = (x * x).sum(axis=0) - radius_x**2, (y * y).sum(axis=0) - radius_y**2
    u, v = np.ones((6, len(s_x))), np.ones((6, len(s_y)))
    # eq: ‖x_i − x_j‖^2 − (R_i + R_j)^2 = (−2 x_i, s_i, 1, −2 R_i) · (x_j, 1, s_j, R_j) = u_i · v_j
    u[:3], u[3], u[5] = -2 * x, s_x, -2 * radius_x
    v[:3], v[4], v[5] = y, s_y, radius_y
    return u.T, v.T


def distance_factors(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Matrices U (n × 5) and V (5 × m) whose product holds the squared distances."""
    u, v = gap_factors(x, 0.0, y, 0.0)
    return u[:, :5].copy(), v.T[:5]


def overlapping(
    a: np.ndarray, radius_a: np.ndarray | float, b: np.ndarray, radius_b: np.ndarray | float
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs (i, j) of a sphere of `a` (n × 3) and a sphere of `b` (m × 3) that meet, ordered by i."""
    found_i, found_j = [np.zeros(0, np.intp)], [np.zeros(0, np.intp)]
    if len(a) and len(b):
        u, v = map(np.ascontiguousarray, gap_factors(a, radius_a + ROUNDING, b, radius_b))
        reach = float(np.max(radius_a) + np.max(radius_b))
        most = MAX_DENSITY * 4 / 3 * np.pi * max(reach, 4) ** 3  # neighbours of one atom
        for start, near in _stretches(a, b, reach + 0.1):
            meet = u[start : start + STRETCH] @ v.take(near, axis=0).T < 0
            [cells] = meet.ravel().nonzero()
            if len(cells) > most * len(meet):
                cause = "many of its atoms lie on top of each other"
                raise InputError(cause, "Check the coordinates and their unit")
            row = cells // len(near)
            found_i.append(start + row)
            found_j.append(near.take(cells - row * len(near)))
    return np.concatenate(found_i), np.concatenate(found_j)


def pairs_within(a: np.ndarray, b: np.ndarray, cutoff: float) -> Pairs:
    """The pairs of a point of `a` and a point of `b` that are at most `cutoff` apart."""
    i, j = overlapping(a, cutoff, b, 0.0)
    offset = a.take(i, axis=0) - b.take(j, axis=0)
    return Pairs(i, j, np.sqrt(np.einsum("ij,ij->i", offset, offset)))


def _stretches(a: np.ndarray, b: np.ndarray, reach: float) -> Iterator[tuple[int, np.ndarray]]:
    """Where each stretch of `a` starts, and the points of `b` within reach of its box."""
    a, b = ((DIRECTIONS @ points.T).astype(np.float32) for points in (a, b))
    starts = np.arange(0, a.shape[1], STRETCH)
    low = np.minimum.reduceat(a, starts, axis=1) - reach
    high = np.maximum.reduceat(a, starts, axis=1) + reach
    for first in range(0, len(starts), GROUP):
        lows, highs = low[:, first : first + GROUP], high[:, first : first + GROUP]
        candidates = np.flatnonzero(_inside(b, lows.min(axis=1)[:, None], highs.max(axis=1)[:, None]))
        inside = _inside(b.take(candidates, axis=1), lows, highs)
        for stretch in np.flatnonzero(inside.any(axis=1)).tolist():
            yield (first + stretch) * STRETCH, candidates.compress(inside[stretch])


def _inside(points: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Whether each box (rows) holds each point (columns). All three arguments have a row per direction."""
    return np.logical_and.reduce((points[:, None] > low[:, :, None]) & (points[:, None] < high[:, :, None]))
