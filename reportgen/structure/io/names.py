"""The names that files give to residues and atoms, as our residue types and slots."""

from enum import IntEnum

import numpy as np

from reportgen.structure.parameters import AMINO_ACIDS, HEAVY_SLOTS, RESIDUE_TYPES, SLOT_OF

# Protonation states, as AMBER, CHARMM and GROMACS name them.
PROTONATION_NAMES = {
    "HIS": "HID HSD HISD HISA HIS1",
    "HIE": "HSE HISE HISB",
    "HIP": "HSP HISH HISP",
    "CYS": "CYX CYM CYS2 CYSH",
    "ASP": "ASH ASPH ASPP",
    "GLU": "GLH GLUH GLUP",
    "LYS": "LYN LSN LYSH LYSN",
    "ARG": "ARN ARGN",
}
# Common modified residues, for files that do not name the parent themselves.
MODIFIED_NAMES = {
    "ARG": "AGM CIR DAR",
    "ASN": "MEN DSG",
    "ASP": "BHD DAS IAS PHD",
    "CYS": "CAF CAS CME CSD CSO CSS CSX DCY OCS SCH SEC SMC SNC YCM",
    "GLN": "DGN MGN",
    "GLU": "CGU DGL PCA",
    "GLY": "GL3 SAR",
    "HIS": "DHI HIC MHS NEP",
    "ILE": "DIL",
    "LEU": "DLE MLE NLE",
    "LYS": "ALY DLY KCX LLP LYZ M3L MLY MLZ PYL",
    "MET": "CXM FME MED MHO MSE OMT SME",
    "PHE": "DPN MEA PHI",
    "PRO": "DPR HYP",
    "SER": "DSN SAC SEP",
    "THR": "DTH TPO",
    "TRP": "DTR TRO TRQ",
    "TYR": "DTY IYR NIY PTR TPQ TYS",
    "VAL": "DVA MVA",
}
WATER = {"HOH", "WAT", "DOD", "H2O", "SOL", "TIP", "TIP3", "TIP4", "SPC", "T3P", "T4P"}
NUCLEOTIDES = {*"ACGUIT", "DA", "DC", "DG", "DT", "DU", "DI", "ADE", "CYT", "GUA", "THY", "URA"}
_CARBOXYL_NAMES = {"OT1": "O", "OC1": "O", "O1": "O", "OT2": "OXT", "OC2": "OXT", "O2": "OXT", "OT": "OXT"}
_OTHER_ATOM_NAMES = {"ILE": {"CD": "CD1"}, "MET": {"SE": "SD"}}


def _types(names: dict[str, str]) -> dict[str, int]:
    return {name: RESIDUE_TYPES.index(parent) for parent in names for name in names[parent].split()}


_PLAIN = _types({name: name for name in RESIDUE_TYPES}) | _types(PROTONATION_NAMES)
# AMBER marks a terminal residue with a leading N or C.
STANDARD = {end + name: kind for name, kind in _PLAIN.items() for end in "NC" if len(name) == 3} | _PLAIN
MODIFIED = _types(MODIFIED_NAMES)
ALANINE = AMINO_ACIDS.index("ALA")
SPELLINGS = [
    {name: slot for name, slot in slots.items() if slot < HEAVY_SLOTS}
    | {name: slots[usual] for name, usual in (_CARBOXYL_NAMES | _OTHER_ATOM_NAMES.get(residue, {})).items()}
    for residue, slots in zip(RESIDUE_TYPES, SLOT_OF)
]
ATOM_NAMES = sorted({name for spellings in SPELLINGS for name in spellings})
_ATOM_INDEX = {name.encode(): index for index, name in enumerate(ATOM_NAMES)}
# By residue type and index of the name, with a last column for unknown names.
_SLOT = np.array([[spellings.get(name, -1) for name in [*ATOM_NAMES, ""]] for spellings in SPELLINGS])
_CHARGES_USED = {
    "HIS": "HIS (neutral, proton on ND1)",
    "HIE": "HIS (neutral, proton on NE2)",
    "HIP": "HIS (charge +1)",
    "ASP": "ASP (charge -1)",
    "GLU": "GLU (charge -1)",
    "LYS": "LYS (charge +1)",
    "ARG": "ARG (charge +1)",
    "CYS": "CYS (neutral)",
}


class Role(IntEnum):
    USUAL = 0  # one of the twenty
    OTHER_NAME = 1  # one of the twenty, as a simulation package names it
    UNUSUAL = 2  # a modified residue or a ligand
    NOT_PROTEIN = 3


def meaning(name: str, parents: dict[str, str]) -> tuple[int, Role]:
    """Type and role. An unusual residue has the parent that the file names, else ours, else alanine."""
    upper = name.upper()
    if upper in STANDARD:
        return STANDARD[upper], Role.USUAL if upper in AMINO_ACIDS else Role.OTHER_NAME
    if upper in WATER or upper in NUCLEOTIDES:
        return ALANINE, Role.NOT_PROTEIN
    return STANDARD.get(parents.get(name, ""), MODIFIED.get(name, ALANINE)), Role.UNUSUAL


def meanings(residue_names: np.ndarray, parents: dict[str, str]) -> tuple[np.ndarray, np.ndarray]:
    """The type and the role of each name."""
    distinct, index = np.unique(residue_names, return_inverse=True)
    types, roles = np.array([meaning(name, parents) for name in distinct.tolist()]).T
    return types[index], roles[index]


def reading(name: str, parents: dict[str, str]) -> str:
    parent = RESIDUE_TYPES[meaning(name, parents)[0]]
    return _CHARGES_USED.get(parent, parent)


def group_of(name: str) -> str:
    return "waters" if name in WATER else "nucleotides" if name in NUCLEOTIDES else name


def slots_of(atom_names: np.ndarray, residue_types: np.ndarray) -> np.ndarray:
    """The slot of each atom in its residue's type, or −1 if that has no such heavy atom."""
    # A file has few distinct names, and eight letters sort fastest as one number.
    distinct, which = np.unique(atom_names.astype("S8").view(np.uint64), return_inverse=True)
    index = np.array([_ATOM_INDEX.get(name.strip(), -1) for name in distinct.view("S8").tolist()], int)
    return _SLOT[residue_types, index[which]]


def are_hydrogens(atom_names: np.ndarray) -> np.ndarray:
    """Hydrogen and deuterium, whose names may start with a digit."""
    return np.array([name.lstrip(b" 0123456789")[:1] in (b"H", b"D") for name in atom_names.tolist()], bool)
