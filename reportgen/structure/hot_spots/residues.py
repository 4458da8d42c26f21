"""The residues in contact, each with its terms and with what sets it apart from an ordinary side chain."""

from typing import NamedTuple

import numpy as np

from reportgen.structure.atoms import Structure
from reportgen.structure.hot_spots import terms
from reportgen.structure.hot_spots.bonds import Bonds, disulfide_residues, find_bonds
from reportgen.structure.hot_spots.chemistry import BEYOND_ALANINE
from reportgen.structure.interface import Interface
from reportgen.structure.io.names import STANDARD
from reportgen.structure.parameters import HEAVY_SLOTS, LETTERS

ALANINE, GLYCINE, PROLINE = "alanine", "glycine", "proline"
DISULFIDE, INCOMPLETE, MODIFIED = "disulfide", "incomplete side chain", "modified residue"
# What these would lose is a covalent bond, or atoms that were not read. The model knows neither.
NO_ESTIMATE = (DISULFIDE, INCOMPLETE, MODIFIED)
_UNMODIFIED = {*STANDARD, "MSE"}  # selenomethionine binds as methionine does
_NOTE_OF_LETTER = {"A": ALANINE, "G": GLYCINE, "P": PROLINE}
_WHOLE_SIDE_CHAIN = BEYOND_ALANINE.reshape(-1, HEAVY_SLOTS).sum(axis=1)  # lost atoms per residue type


class Residue(NamedTuple):
    side: int  # 0 for the receptor, 1 for the ligand
    chain: str
    number: int | str
    insertion: str
    name: str  # as the file has it
    letter: str  # of the amino acid
    note: str  # one of the words above, or empty
    contacts: int  # atom pairs within 5 Å
    terms: list[float]  # by `terms.NAMES`


def describe(interface: Interface, bonds: Bonds | None = None) -> list[Residue]:
    """A record for each of `interface.touching_residues`: the receptor's, then the ligand's."""
    bonds = bonds or find_bonds(interface)
    described = []
    for which, face in enumerate(terms.faces(interface, bonds.hydrogen_bonds)):
        side, residues = face.side, face.residues
        in_disulfide = {*side.derived(disulfide_residues), *side.residue[bonds.disulfides[which]]}
        incomplete = _incomplete(side)
        columns = (
            residues.tolist(),
            side.identify(residues),
            terms.contact_count(face).tolist(),
            terms.terms(face).tolist(),
        )
        for residue, (chain, number, insertion, name), contacts, values in zip(*columns):
            letter = LETTERS[side.amino_acid[residue]]
            note = _note(name, letter, residue in in_disulfide, incomplete[residue])
            described.append(Residue(which, chain, number, insertion, name, letter, note, contacts, values))
    return described


def _incomplete(side: Structure) -> np.ndarray:
    present = np.bincount(side.residue, BEYOND_ALANINE[side.kind], len(side.chain))
    return present < _WHOLE_SIDE_CHAIN[side.residue_type]


def _note(name: str, letter: str, in_disulfide: bool, incomplete: bool) -> str:
    if name.upper() not in _UNMODIFIED:
        return MODIFIED
    if in_disulfide:
        return DISULFIDE
    return INCOMPLETE if incomplete else _NOTE_OF_LETTER.get(letter, "")
