"""Groups of atoms, as masks and values over the kinds of atom in `parameters.ATOMS`."""

import numpy as np

from reportgen.structure.parameters import ATOMS


def _residues(names: str) -> np.ndarray:
    return np.isin(ATOMS.residue, names.split())


def _named(names: str) -> np.ndarray:
    return np.isin(ATOMS.name, names.split())


POLAR = np.isin(ATOMS.element, ["N", "O"])
BACKBONE = _named("N CA C O OXT")
ALIPHATIC, AROMATIC = _residues("ILE LEU MET VAL"), _residues("PHE TRP TYR")
SMALL, CYSTEINE = _residues("ALA GLY PRO"), _residues("CYS")
BASIC, ACIDIC = _residues("ARG LYS"), _residues("ASP GLU")
HYDROPHOBIC = (ALIPHATIC | AROMATIC | SMALL | CYSTEINE) & ~POLAR & ~BACKBONE
# Charges are whole, shared among the end atoms of Lys, Arg, Asp and Glu.
CHARGE = _named("NZ") + _named("NH1 NH2") / 2 - (ACIDIC & POLAR & ~BACKBONE) / 2
DONOR = ((ATOMS.element == "N") & ~_residues("PRO")) | _named("OG OG1 OH")
ACCEPTOR = (ATOMS.element == "O") | (_residues("HIS HIE HIP") & _named("ND1 NE2"))
