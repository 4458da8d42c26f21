"""What an interface's page shows beyond its row: the residues and the pairs of residues in contact."""

from typing import NamedTuple

import numpy as np

from reportgen.structure.interface import Interface
from reportgen.structure.screening import calls, measures


class Residue(NamedTuple):
    energy: measures.ResidueEnergy
    buried_area: float


class Contact(NamedTuple):
    """Two residues that touch, each by its position among its side's residues in contact."""

    row: int
    column: int
    energy: float


class Details(NamedTuple):
    examined: calls.Examined
    totals: measures.Totals
    residues: list[Residue]  # the receptor's, then the ligand's
    contacts: list[Contact]


def details(interface: Interface) -> Details:
    residues = _residues(interface, 0) + _residues(interface, 1)
    return Details(calls.examine(interface), measures.totals(interface), residues, _contacts(interface))


def _residues(interface: Interface, side: int) -> list[Residue]:
    touching = interface.touching_residues[side]
    areas = np.bincount(interface.sides[side].residue, interface.buried[side])[touching]
    energies = measures.residue_energies(interface, side, touching, decimals=2)
    return list(map(Residue, energies, measures.rounded(areas, 1)))


def _contacts(interface: Interface) -> list[Contact]:
    pairs = interface.touching_pairs
    rows, columns = map(np.searchsorted, interface.touching_residues, pairs)
    energies = measures.rounded(interface.electrostatic[pairs] + interface.desolvation[pairs], 2)
    return list(map(Contact, rows.tolist(), columns.tolist(), energies))
