"""What the interface model sees: a few named numbers for each side, and a few that the sides share.

All come from the positions and types of the protein's heavy atoms: never from B-factors, waters, hydrogens,
ligands or numbering. Saved models refer to descriptors by name, so a definition never changes: a better one
gets a new name. `templates/descriptors.html` says in words what each measures.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from operator import itemgetter

import numpy as np

from reportgen.structure.classification import contacts, patch, symmetry
from reportgen.structure.interface import Interface

SIDE = (
    *("area", "hydrophobic_area", "area_per_residue"),
    *("polar", "ionic", "backbone", "aromatic", "small", "net_charge", "loop"),
    *("sealed", "sealed_hydrophobic", "core_residues", "burial", "cavities", "stickiness", "sticky_share"),
    *("thickness", "elongation", "flatness", "support", "crowding"),
    *("size", "exposure", "surface_aliphatic", "surface_aromatic", "surface_acidic"),
    *("small_content", "cysteine_content"),
)
SHARED = (
    *("packing", "aliphatic_packing", "apolar_contacts", "hydrophobic_contacts", "backbone_contacts"),
    *("hydrogen_bonds", "short_hydrogen_bonds", "polar_mismatches", "charge_repulsion"),
    *("same_protein", "open_ended"),
)
ALL = (*SIDE, *SHARED)
COLUMNS = (*(f"side{k}_{name}" for k in (1, 2) for name in SIDE), *SHARED)
RENAMED = {"greasy_area": "hydrophobic_area", "greasy_contacts": "hydrophobic_contacts"}  # since format 1
DECIMALS = 4
Rows = Sequence[Mapping[str, float]]  # interfaces, each with its values by `COLUMNS`


def describe(interface: Interface) -> dict[str, float]:
    """The values by `COLUMNS`. The sides are sorted by their values, so swapping them changes nothing."""
    first, second = sorted(_rounded(patch.describe(patch.Patch(interface, side)), SIDE) for side in (0, 1))
    shared = _rounded(contacts.describe(interface) | symmetry.describe(interface), SHARED)
    return dict(zip(COLUMNS, first + second + shared, strict=True))


def _rounded(values: Mapping[str, float], names: Sequence[str]) -> list[float]:
    return [round(float(values[name]), DECIMALS) for name in names]


@cache
def columns_of(name: str) -> tuple[str, str]:
    """Where a descriptor is found for each side."""
    return (f"side1_{name}", f"side2_{name}") if name in SIDE else (name, name)


def measured(rows: Rows, names: Sequence[str]) -> list[str]:
    """Those of the descriptors that the rows have. A table written by an earlier release lacks some."""
    return [name for name in names if all(column in rows[0] for column in columns_of(name))]


def views(rows: Rows, names: Sequence[str]) -> np.ndarray:
    """These descriptors as each side sees them: (rows, 2, names)."""
    first, second = zip(*map(columns_of, names))
    return np.array(list(map(itemgetter(*first, *second), rows)), float).reshape(-1, 2, len(names))


def buried_area(row: Mapping[str, float]) -> float:
    """In Å², both sides together."""
    return sum(math.expm1(row[column]) for column in columns_of("area"))
