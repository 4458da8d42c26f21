"""What an interface's page shows beyond its row: its residues, their contacts, and its pictures."""

from typing import NamedTuple

import numpy as np

from reportgen.structure.hot_spots.scan import Scan, scan
from reportgen.structure.interface import Interface
from reportgen.structure.predictions.declared import pae_between
from reportgen.structure.screening import calls, measures, viewers
from reportgen.structure.screening.sketch import Sketch, sketch

PAE_BLOCKS = 60  # along each edge of the picture, at most


class Residue(NamedTuple):
    energy: measures.ResidueEnergy
    buried_area: float
    address: viewers.Address


class Contact(NamedTuple):
    """Two residues that touch, each by its position among its side's residues in contact."""

    row: int
    column: int
    energy: float
    pae: float | None  # the lower of the two directions


class PaePicture(NamedTuple):
    """The PAE of both sides, receptor first, in blocks of neighbouring residues."""

    edges: list[int]  # the residue at which each block starts, and that after the last
    receptor_residues: int
    means: list[list[int]]  # Å, rounded down


class Details(NamedTuple):
    examined: calls.Examined
    totals: measures.Totals
    residues: list[Residue]  # the receptor's, then the ligand's
    contacts: list[Contact]
    scan: Scan
    sketch: Sketch
    pae: PaePicture | None


def details(interface: Interface) -> Details:
    has_pae = "pae" in interface.receptor.residues
    return Details(
        examined=calls.examine(interface),
        totals=measures.totals(interface),
        residues=_residues(interface, 0) + _residues(interface, 1),
        contacts=_contacts(interface, has_pae),
        scan=scan(interface),
        sketch=sketch(interface),
        pae=_pae_picture(interface) if has_pae else None,
    )


def _residues(interface: Interface, side: int) -> list[Residue]:
    touching = interface.touching_residues[side]
    areas = np.bincount(interface.sides[side].residue, interface.buried[side])[touching]
    energies = measures.residue_energies(interface, side, touching, decimals=2)
    return list(
        map(Residue, energies, measures.rounded(areas, 1), viewers.locate(interface.sides[side], touching))
    )


def _contacts(interface: Interface, has_pae: bool) -> list[Contact]:
    pairs, (receptor, ligand) = interface.touching_pairs, interface.sides
    rows, columns = map(np.searchsorted, interface.touching_residues, pairs)
    energies = measures.rounded(interface.electrostatic[pairs] + interface.desolvation[pairs], 2)
    pae = [None] * len(rows)
    if has_pae:
        lower = np.minimum(pae_between(receptor, ligand)[pairs], pae_between(ligand, receptor).T[pairs])
        pae = measures.rounded(lower.astype(float), 2)
    return list(map(Contact, rows.tolist(), columns.tolist(), energies, pae))


def _pae_picture(interface: Interface) -> PaePicture:
    pae = np.block([[pae_between(first, second) for second in interface.sides] for first in interface.sides])
    in_receptor, step = len(interface.receptor.chain), -(-len(pae) // (PAE_BLOCKS - 1))
    starts = [*range(0, in_receptor, step), *range(in_receptor, len(pae), step)]  # no block spans both sides
    sizes = np.diff([*starts, len(pae)])
    sums = np.add.reduceat(np.add.reduceat(pae, starts, axis=0, dtype=float), starts, axis=1)
    means = (sums / np.outer(sizes, sizes)).round(3).astype(int)
    return PaePicture([*starts, len(pae)], in_receptor, means.tolist())
