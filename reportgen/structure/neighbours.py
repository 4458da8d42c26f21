"""Pairs of atoms that lie close together, without looking at all pairs.

Consecutive atoms of a chain are close in space, so a stretch of them fits in a small box. The first set is
halved again and again, each half keeping only those atoms of the second set that can reach its box. What is
left is small enough to test every pair with one matrix product.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from reportgen.errors import InputError

STRETCH = 128  # atoms
MAX_DENSITY = 0.5  # neighbours per Å³; protein has 0.06


class Pairs(NamedTuple):
    """Indices into the first and the second set, ordered by `i`, and distances in Å."""

    i: np.ndarray
    j: np.ndarray
    distance: np.ndarray


def overlapping(
    a: np.ndarray, radius_a: np.ndarray | float, b: np.ndarray, radius_b: np.ndarray | float
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs (i, j) of spheres that overlap, ordered by i, judged in single precision."""
    found = [(np.zeros(0, np.intp), np.zeros(0, np.intp))]
    if len(a) and len(b):
        origin = a[len(a) // 2]
        left, right = _lifted(a - origin, radius_a), _lifted(b - origin, radius_b)
        reach = float(left[3].max() + right[3].max())
        # Expanding the squares splits the test into terms of i alone and of j alone.
        # eq: ‖x_i − x_j‖^2 − (R_i + R_j)^2 = s_i + s_j − 2 x_i · x_j − 2 R_i R_j
        # eq: s_i = ‖x_i‖^2 − R_i^2
        rows = np.vstack([-2 * left[:4], left[5], left[4]]).T.copy()
        found += _search(rows, left[:3], 0, len(a), right, np.arange(len(b)), reach)
    return np.concatenate([i for i, _ in found]), np.concatenate([j for _, j in found])


def _lifted(xyz: np.ndarray, radius: np.ndarray | float) -> np.ndarray:
    """Rows x, y, z, R, s and 1."""
    lifted = np.ones((6, len(xyz)), np.float32)
    lifted[:3], lifted[3] = xyz.T, radius
    lifted[4] = np.einsum("ij,ij->j", lifted[:3], lifted[:3]) - lifted[3] ** 2
    return lifted


def _search(
    rows: np.ndarray,
    xyz: np.ndarray,
    start: int,
    end: int,
    right: np.ndarray,
    index: np.ndarray,
    reach: float,
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    low, high = xyz[:, start:end].min(axis=1)[:, None] - reach, xyz[:, start:end].max(axis=1)[:, None] + reach
    near = np.flatnonzero(((right[:3] > low) & (right[:3] < high)).all(axis=0))
    if not len(near):
        return
    right, index = right.take(near, axis=1), index.take(near)
    if end - start > STRETCH and (end - start) * len(near) > 1 << 17:
        middle = (start + end) // 2
        yield from _search(rows, xyz, start, middle, right, index, reach)
        yield from _search(rows, xyz, middle, end, right, index, reach)
        return
    hits = np.flatnonzero(rows[start:end] @ right < 0)
    if len(hits) > (end - start) * MAX_DENSITY * 4.2 * max(reach, 4) ** 3:
        raise InputError(
            "many of its atoms lie on top of each other", "Check the coordinates and their unit, Å"
        )
    i = hits // len(near)
    yield i + start, index.take(hits - i * len(near))


def pairs_within(a: np.ndarray, b: np.ndarray, cutoff: float) -> Pairs:
    """The pairs of a point of `a` and a point of `b` that are at most `cutoff` apart, in double precision."""
    i, j = overlapping(a, cutoff + 0.1, b, 0.0)
    offset = a.take(i, axis=0) - b.take(j, axis=0)
    distance = np.sqrt(np.einsum("ij,ij->i", offset, offset))
    close = np.flatnonzero(distance <= cutoff + 1e-9)
    return Pairs(i.take(close), j.take(close), distance.take(close))
