"""An interface as two flat pictures: the backbones from the side, and the two faces opened like a book.

A site is public, so neither gives the coordinates away. A backbone is smoothed, has no depth and names no
residue. A face is a grid with one residue to a cell, each moved as far as it takes to get one of its own.
"""

from typing import NamedTuple

import numpy as np

from reportgen.structure.atoms import Structure
from reportgen.structure.interface import Interface
from reportgen.structure.parameters import CA, HEAVY_SLOTS

CELL = 5.5  # Å, about the distance between neighbouring side chains
BREAK = 4.5  # Å between the Cα atoms of residues that are not joined
MOST_POINTS = 600  # of one side's backbone


class Stroke(NamedTuple):
    """A stretch of backbone, in whole Å. The receptor is on the left."""

    side: int
    in_contact: bool
    points: list[tuple[int, int]]


class Sketch(NamedTuple):
    backbones: list[Stroke]
    cells: list[tuple[int, int]]  # column and row of each residue in contact, as seen from the ligand


def sketch(interface: Interface) -> Sketch:
    patches = [
        _centres(side)[touching] for side, touching in zip(interface.sides, interface.touching_residues)
    ]
    origin, (across, up, through) = _frame(*patches)
    backbones = [
        stroke
        for which, side in enumerate(interface.sides)
        for stroke in _backbone(
            which, side, interface.touching_residues[which], origin, np.array([through, up])
        )
    ]
    cells = [
        cell for patch in patches for cell in _on_grid((patch - origin) @ np.array([across, up]).T / CELL)
    ]
    return Sketch(backbones, cells)


def _centres(side: Structure) -> np.ndarray:
    return np.add.reduceat(side.xyz, side.starts[:-1]) / np.diff(side.starts)[:, None]


def _unit(vector: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
    chosen = vector if np.linalg.norm(vector) > 0.01 else otherwise
    return chosen / np.linalg.norm(chosen)


def _frame(receptor: np.ndarray, ligand: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The interface's centre and its axes: across it, along its length, and through it towards the ligand."""
    both = np.vstack([receptor, ligand])
    origin = both.mean(axis=0)
    through = _unit(ligand.mean(axis=0) - receptor.mean(axis=0), np.array([1.0, 0, 0]))
    first = _unit(
        np.cross(through, receptor[0] - origin), np.cross(through, np.eye(3)[np.abs(through).argmin()])
    )
    second = np.cross(through, first)
    x, y = np.array([first, second]) @ (both - origin).T
    # The longest axis in the plane, in closed form: an eigenvector's sign could differ between processors.
    angle = np.arctan2(round(2 * x @ y, 6) + 0.0, round(x @ x - y @ y, 6) + 0.0) / 2
    up = np.cos(angle) * first + np.sin(angle) * second
    return origin, np.array([np.cross(up, through), up, through])


def _backbone(
    which: int, side: Structure, touching: np.ndarray, origin: np.ndarray, axes: np.ndarray
) -> list[Stroke]:
    """Each unbroken stretch, and over it the parts that are in contact."""
    alpha = np.flatnonzero(side.kind % HEAVY_SLOTS == CA)
    xyz, in_contact = side.xyz[alpha], np.isin(side.residue[alpha], touching)
    breaks = np.flatnonzero(np.linalg.norm(np.diff(xyz, axis=0), axis=1) > BREAK) + 1
    step, strokes = len(alpha) // MOST_POINTS + 1, []
    for run in np.split(np.arange(len(alpha)), breaks) if len(alpha) else []:
        padded = xyz[np.r_[run[0], run, run[-1]]]
        smooth = (padded[:-2] + 2 * padded[1:-1] + padded[2:]) / 4
        flat = ((smooth - origin) @ axes.T).round(6).round().astype(int)
        strokes.append(Stroke(which, False, _points(flat[::step])))
        edges = np.flatnonzero(np.diff(np.r_[0, in_contact[run], 0]))
        for start, end in edges.reshape(-1, 2):
            strokes.append(Stroke(which, True, _points(flat[max(start - 1, 0) : end + 1])))
    return strokes


def _points(flat: np.ndarray) -> list[tuple[int, int]]:
    return [(x, y) for x, y in flat.tolist()]


def _on_grid(points: np.ndarray) -> list[tuple[int, int]]:
    """Each point takes the nearest cell that is still free, those in the middle first."""
    reach = int(np.abs(points).max() + np.sqrt(len(points))) + 1
    grid = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1).T
    taken, chosen = np.zeros(len(grid), bool), np.zeros(len(points), int)
    for k in np.argsort(np.linalg.norm(points, axis=1).round(6), kind="stable"):
        distance = ((grid - points[k]) ** 2).sum(axis=1).round(6)
        chosen[k] = np.where(taken, np.inf, distance).argmin()
        taken[chosen[k]] = True
    return _points(grid[chosen])
