"""What each kind of heavy atom can do. The masks are over the rows of `parameters.ATOMS`."""

import numpy as np

from reportgen.structure.atoms import Structure
from reportgen.structure.parameters import ATOMS


def _atoms(residues: str, names: str) -> np.ndarray:
    return np.isin(ATOMS.residue, residues.split()) & np.isin(ATOMS.name, names.split())


APOLAR = np.isin(ATOMS.element, ["C", "S"])
BEYOND_ALANINE = ~np.isin(ATOMS.name, ["N", "CA", "C", "O", "OXT", "CB", ""])
THIOL = _atoms("CYS", "SG")
# Few files say which nitrogen of a neutral histidine holds the proton, so either may give or take a bond.
DONOR = ((ATOMS.element == "N") & (ATOMS.residue != "PRO")) | _atoms("SER THR TYR", "OG OG1 OH")
ACCEPTOR = (ATOMS.element == "O") | _atoms("HIS HIE", "ND1 NE2")
_SIDE_CHAIN_CHARGE = (
    _atoms("LYS", "NZ")
    + _atoms("ARG", "NE NH1 NH2") / 3
    + _atoms("HIP", "ND1 NE2") / 2
    - _atoms("ASP GLU", "OD1 OD2 OE1 OE2") / 2
)


def formal_charges(side: Structure) -> np.ndarray:
    """Per atom, its share of a whole charge at pH 7.

    A residue with the atom OXT ends in a carboxylate. A chain's first residue is left neutral: it is often
    only the first that has coordinates.
    """
    names = side.atom_name
    terminal = np.isin(side.residue, side.residue[names == "OXT"]) & np.isin(names, ["O", "OXT"])
    return _SIDE_CHAIN_CHARGE[side.kind] - terminal / 2
