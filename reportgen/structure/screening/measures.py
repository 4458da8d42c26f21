"""What `reportgen energy` reports of an interface. Energies are in kcal/mol."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from reportgen.structure.interface import Interface

DECIMALS = 5
SIDES = ("receptor", "ligand")


class Totals(NamedTuple):
    electrostatic: float
    desolvation: float
    total: float
    contacts: int


class ResidueEnergy(NamedTuple):
    """One residue against the whole other side."""

    side: str
    chain: str
    number: int | str
    insertion: str
    residue: str
    electrostatic: float
    desolvation: float
    total: float


def rounded(values: ArrayLike, decimals: int = DECIMALS) -> Any:
    """As plain numbers, with no negative zero."""
    return (np.round(np.asarray(values), decimals) + 0.0).tolist()


def totals(interface: Interface) -> Totals:
    electrostatic, desolvation = interface.electrostatic.sum(), interface.desolvation.sum()
    energies = rounded([electrostatic, desolvation, electrostatic + desolvation])
    return Totals._make([*energies, interface.contact_count])


def residue_energies(
    interface: Interface, side: int, residues: np.ndarray | slice = slice(None), decimals: int = DECIMALS
) -> list[ResidueEnergy]:
    """For some residues of the receptor (0) or the ligand (1)."""
    electrostatic = interface.electrostatic.sum(axis=1 - side)[residues]
    desolvation = interface.desolvation.sum(axis=1 - side)[residues]
    energies = rounded(np.column_stack([electrostatic, desolvation, electrostatic + desolvation]), decimals)
    names = interface.sides[side].identify(residues)
    return [ResidueEnergy(SIDES[side], *name, *three) for name, three in zip(names, energies)]


# The three measures of `energy`. Each gives the rows of one interface.


def total_rows(interface: Interface) -> list[Totals]:
    return [totals(interface)]


def feature_rows(interface: Interface) -> list[list[float]]:
    """The totals, then `features.NAMES`."""
    return [[*totals(interface), *rounded(interface.features)]]


def residue_rows(interface: Interface) -> list[ResidueEnergy]:
    return residue_energies(interface, 0) + residue_energies(interface, 1)
