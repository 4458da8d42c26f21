"""Hydrogen bonds, salt bridges and disulfides across an interface, from its heavy atoms alone.

A hydrogen bond joins a donor and an acceptor within 3.5 Å that face each other. A salt bridge joins two
residues whose oppositely charged atoms come within 4 Å (Barlow and Thornton 1983), and is listed once, by its
nearest atoms. A disulfide joins two cysteine sulfurs within 2.5 Å.
"""

from typing import NamedTuple

import numpy as np

from reportgen.structure.atoms import Structure
from reportgen.structure.hot_spots.chemistry import ACCEPTOR, DONOR, THIOL, formal_charges
from reportgen.structure.interface import Interface
from reportgen.structure.neighbours import Pairs, pairs_within

HYDROGEN_BOND, SALT_BRIDGE, DISULFIDE = 3.5, 4.0, 2.5  # Å
COVALENT = 1.7  # Å from a nitrogen or an oxygen to the carbons that it is bonded to
HYDROGEN_CONE = 50  # degrees


class Bonds(NamedTuple):
    """Pairs of a receptor atom and a ligand atom."""

    hydrogen_bonds: Pairs
    salt_bridges: Pairs
    disulfides: Pairs


def find_bonds(interface: Interface) -> Bonds:
    return Bonds(hydrogen_bonds(interface), salt_bridges(interface), disulfides(interface))


def hydrogen_bonds(interface: Interface) -> Pairs:
    receptor, ligand = interface.sides
    near = _within(interface, HYDROGEN_BOND)
    polar = DONOR | ACCEPTOR
    near = near.where(polar[receptor.kind[near.i]] & polar[ligand.kind[near.j]])
    line = ligand.xyz[near.j] - receptor.xyz[near.i]
    receptor_gives, receptor_takes = _roles(receptor, near.i, line)
    ligand_gives, ligand_takes = _roles(ligand, near.j, -line)
    return near.where((receptor_gives & ligand_takes) | (ligand_gives & receptor_takes))


@np.errstate(invalid="ignore")
def _roles(side: Structure, atoms: np.ndarray, line: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whether each atom can give, and whether it can take, a hydrogen bond along its line.

    An atom faces away from the atoms that it is bonded to, and a partner must lie in front of it. A nitrogen
    between two carbons, as in the backbone or a ring, holds its hydrogen straight ahead, so it gives bonds
    only in a narrow cone.
    """
    bonded = pairs_within(side.xyz[atoms], side.xyz, COVALENT)
    carbons = np.bincount(bonded.i, minlength=len(atoms)) - 1  # each atom also finds itself
    ahead = np.zeros((len(atoms), 3))
    # eq: u = ∑_{"bonded" k} (x − x_k)
    np.add.at(ahead, bonded.i, side.xyz[atoms[bonded.i]] - side.xyz[bonded.j])
    # eq: cos θ = frac{u · v}{‖u‖ ‖v‖}
    cosine = (ahead * line).sum(axis=1) / (np.linalg.norm(ahead, axis=1) * np.linalg.norm(line, axis=1))
    least_cosine = np.where(carbons > 1, np.cos(np.radians(HYDROGEN_CONE)), 0)
    return DONOR[side.kind[atoms]] & (cosine >= least_cosine), ACCEPTOR[side.kind[atoms]] & (cosine >= 0)


def salt_bridges(interface: Interface) -> Pairs:
    receptor, ligand = interface.sides
    near = _within(interface, SALT_BRIDGE)
    charges = receptor.derived(formal_charges)[near.i] * ligand.derived(formal_charges)[near.j]
    near = near.where(charges < 0)
    nearest_first = np.argsort(near.distance.round(6), kind="stable")
    residue_pair = receptor.residue[near.i] * len(ligand.chain) + ligand.residue[near.j]
    return near.where(nearest_first[np.unique(residue_pair[nearest_first], return_index=True)[1]])


def disulfides(interface: Interface) -> Pairs:
    near = _within(interface, DISULFIDE)
    return near.where(THIOL[interface.receptor.kind[near.i]] & THIOL[interface.ligand.kind[near.j]])


def disulfide_residues(side: Structure) -> np.ndarray:
    """The cysteines that are bonded to another of their own side."""
    sulfurs = np.flatnonzero(THIOL[side.kind])
    i, j, _ = pairs_within(side.xyz[sulfurs], side.xyz[sulfurs], DISULFIDE)
    return side.residue[sulfurs[i[i != j]]]


def _within(interface: Interface, cutoff: float) -> Pairs:
    return interface.contacts.where(interface.contacts.distance <= cutoff + 1e-9)
