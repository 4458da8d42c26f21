"""Pairs of atoms that lie close together, without looking at all pairs.

Consecutive atoms of a chain are close in space, so a stretch of them fits in a small box, here one bounded
along the three axes and the four diagonals. Only the atoms of the second set that can reach that box are
tested, all with one matrix product. A box around a group of stretches first thins out the second set.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError

STRETCH = 96  # atoms
GROUP = 24  # stretches
_AXES = np.vstack([np.eye(3), (1 - 2 * np.eye(4)[:, :3]) / np.sqrt(3)]).astype(np.float32)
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
    found_i, found_j = [np.zeros(0, np.intp)], [np.zeros(0, np.intp)]
    if len(a) and len(b):
        origin = a[len(a) // 2, :, None]
        left, right = _lifted(a.T - origin, radius_a), _lifted(b.T - origin, radius_b)
        reach = float(left[3].max() + right[3].max())
        # Expanding the squares makes the test a dot product of six numbers per atom.
        # eq: ‖x_i − x_j‖^2 − (R_i + R_j)^2 = s_i + s_j − 2 x_i · x_j − 2 R_i R_j
        rows, columns = np.vstack([-2 * left[:4], left[5], left[4]]).T.copy(), right.T.copy()
        for start, near in _stretches(_AXES @ left[:3], _AXES @ right[:3], reach):
            hits = (rows[start : start + STRETCH] @ columns.take(near, axis=0).T < 0).ravel().nonzero()[0]
            if len(hits) > min(STRETCH, len(a)) * MAX_DENSITY * 4 / 3 * np.pi * max(reach, 4) ** 3:
                raise InputError(
                    "many of its atoms lie on top of each other", "Check the coordinates and their unit"
                )
            i = hits // len(near)
            found_j.append(near.take(hits - i * len(near)))
            found_i.append(i + start)
    return np.concatenate(found_i), np.concatenate(found_j)


def _lifted(xyz: np.ndarray, radius: np.ndarray | float) -> np.ndarray:
    """Rows x, y, z, R, s and 1."""
    lifted = np.ones((6, xyz.shape[1]), np.float32)
    lifted[:3], lifted[3] = xyz, radius
    x, y, z, r = lifted[:4]
    # eq: s_i = ‖x_i‖^2 − R_i^2
    lifted[4] = x * x + y * y + z * z - r * r
    return lifted


def _stretches(a: np.ndarray, b: np.ndarray, reach: float) -> Iterator[tuple[int, np.ndarray]]:
    """Where each stretch of `a` starts, and the points of `b` in reach of its box. Rows are axes."""
    starts = np.arange(0, a.shape[1], STRETCH)
    low, high = np.minimum.reduceat(a, starts, axis=1) - reach, np.maximum.reduceat(a, starts, axis=1) + reach
    for first in range(0, len(starts), GROUP):
        lows, highs = low[:, first : first + GROUP, None], high[:, first : first + GROUP, None]
        candidates = np.flatnonzero(((b > lows.min(axis=1)) & (b < highs.max(axis=1))).all(axis=0))
        points = b.take(candidates, axis=1)[:, None]
        inside = np.logical_and.reduce((points > lows) & (points < highs))
        for stretch in np.flatnonzero(inside.any(axis=1)).tolist():
            yield (first + stretch) * STRETCH, candidates.take(inside[stretch].nonzero()[0])


def pairs_within(a: np.ndarray, b: np.ndarray, cutoff: float) -> Pairs:
    """The pairs of a point of `a` and a point of `b` that are at most `cutoff` apart, in double precision."""
    i, j = overlapping(a, cutoff + 0.1, b, 0.0)
    offset = a.take(i, axis=0) - b.take(j, axis=0)
    distance = np.sqrt(np.einsum("ij,ij->i", offset, offset))
    close = np.flatnonzero(distance <= cutoff + 1e-9)
    return Pairs(i.take(close), j.take(close), distance.take(close))
