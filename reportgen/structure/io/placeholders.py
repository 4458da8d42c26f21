"""Atoms that a program lists without knowing where they are.

Such programs write (0, 0, 0) or (9999, 9999, 9999), mostly with occupancy 0. Occupancy alone does not tell:
crystallographers also give 0 to atoms that they placed with care but could not see.
"""

import numpy as np

from reportgen.structure.io.records import Records, numbers


def without_placeholders(records: Records) -> Records:
    kept = ~_are_placeholders(records)
    return records if kept.all() else records.gathered(np.flatnonzero(kept), np.arange(len(records.runs)))


def _are_placeholders(records: Records) -> np.ndarray:
    """Unoccupied atoms at a point with x = y = z or on top of each other; and any that share such a point."""
    xyz = records.atoms.xyz
    diagonal = (xyz[:, 0] == xyz[:, 1]) & (xyz[:, 1] == xyz[:, 2])
    stacked = np.zeros(len(xyz), bool)  # on the very spot of the atom before or after
    repeats = np.flatnonzero(xyz[1:, 0] == xyz[:-1, 0])
    repeats = repeats[(xyz[repeats] == xyz[repeats + 1]).all(axis=1)]
    repeats = repeats[records.atoms.name[repeats] != records.atoms.name[repeats + 1]]
    stacked[repeats] = stacked[repeats + 1] = True
    suspects = np.flatnonzero(diagonal | stacked)
    unoccupied = numbers(records.atoms.occupancy[suspects]) <= 0
    spots = suspects[unoccupied | (diagonal & stacked)[suspects]]
    if not len(spots):
        return np.zeros(len(xyz), bool)
    # Every atom on such a spot is a placeholder, wherever the file lists it.
    points = np.ascontiguousarray(xyz + 0.0).view("V24")[:, 0]
    return np.isin(points, points[spots])
