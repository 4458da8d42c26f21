"""The names that files give to residues and atoms, as our residue types and slots."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.structure.atoms import text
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
WATER = frozenset(b"HOH WAT DOD H2O SOL TIP TIP3 TIP4 SPC T3P T4P".split())
NUCLEOTIDES = frozenset(b"A C G U I T DA DC DG DT DU DI ADE CYT GUA THY URA".split())
_CARBOXYL_NAMES = {"OT1": "O", "OC1": "O", "O1": "O", "OT2": "OXT", "OC2": "OXT", "O2": "OXT", "OT": "OXT"}
_OTHER_ATOM_NAMES = {"ILE": {"CD": "CD1"}, "MET": {"SE": "SD"}}


def _types(names: dict[str, str]) -> dict[bytes, int]:
    return {name.encode(): RESIDUE_TYPES.index(parent) for parent in names for name in names[parent].split()}


_PLAIN = _types({name: name for name in RESIDUE_TYPES}) | _types(PROTONATION_NAMES)
# AMBER marks a terminal residue with a leading N or C.
STANDARD = {
    end + name: kind for name, kind in _PLAIN.items() for end in (b"N", b"C") if len(name) == 3
} | _PLAIN
MODIFIED = _types(MODIFIED_NAMES)
ALANINE = AMINO_ACIDS.index("ALA")
SPELLINGS = [
    {name: slot for name, slot in slots.items() if slot < HEAVY_SLOTS}
    | {name: slots[usual] for name, usual in (_CARBOXYL_NAMES | _OTHER_ATOM_NAMES.get(residue, {})).items()}
    for residue, slots in zip(RESIDUE_TYPES, SLOT_OF)
]


USUAL, OTHER_NAME, UNUSUAL, NOT_PROTEIN = range(4)  # the roles of a residue name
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
_FIXED = {
    **dict.fromkeys(WATER | NUCLEOTIDES, (ALANINE, NOT_PROTEIN)),
    **{
        name: (kind, USUAL if name.decode() in AMINO_ACIDS else OTHER_NAME) for name, kind in STANDARD.items()
    },
}


class Meanings:
    """What the residue names of one file stand for."""

    def __init__(self, parents: Callable[[], dict[bytes, bytes]]) -> None:
        self._read_parents = parents

    @cached_property
    def parents(self) -> dict[bytes, bytes]:
        return self._read_parents()

    def meaning(self, name: bytes) -> tuple[int, int]:
        """Type and role. An unusual residue has the parent that the file names, else ours, else alanine."""
        if fixed := _FIXED.get(name.upper()):
            return fixed
        return STANDARD.get(self.parents.get(name, b""), MODIFIED.get(name, ALANINE)), UNUSUAL

    def of(self, names: np.ndarray) -> np.ndarray:
        """A row of types and a row of roles, for names as `S8`."""
        words = names.copy().view("<u8")
        distinct = np.sort(words)
        distinct = distinct[run_starts(distinct)]
        meanings = [value for name in distinct.view("S8").tolist() for value in self.meaning(name.strip())]
        return np.array(meanings).reshape(-1, 2).T.take(distinct.searchsorted(words), axis=1)

    def reading(self, name: bytes) -> str:
        parent = RESIDUE_TYPES[self.meaning(name)[0]]
        return f"{text(name)} read as {_CHARGES_USED.get(parent, parent)}"


def _atom_tables() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Atom names in every alignment, as integers in a hash table; and (residue type, name) to slot."""
    names = sorted({name for spellings in SPELLINGS for name in spellings})
    padded = [
        (aligned.encode(), code)
        for code, name in enumerate(names)
        for aligned in (name, *((" " * left + name).ljust(4) for left in range(5 - len(name))))
    ]
    words = np.array([aligned for aligned, _ in padded], "S4").view("<u4")
    keys, codes = np.zeros(_BUCKETS, "<u4"), np.full(_BUCKETS, -1)
    keys[_bucket(words)], codes[_bucket(words)] = words, [code for _, code in padded]
    slots = np.array([[spellings.get(name, -1) for name in [*names, ""]] for spellings in SPELLINGS])
    return keys, codes % slots.shape[1], slots


_BUCKETS = 1 << 12
_MULTIPLIER = np.uint32(0x4510BDF9)  # chosen so that no two known names share a bucket


def _bucket(words: np.ndarray) -> np.ndarray:
    return ((words * _MULTIPLIER) >> np.uint32(20)).astype(np.intp)


_KEYS, _CODES, _SLOTS = _atom_tables()


def slots_of(atom_names: np.ndarray, residue_types: np.ndarray) -> np.ndarray:
    """The slot of each atom (names as `S4`) in its residue's type, or −1 if it has no such heavy atom."""
    words = atom_names.view("<u4")
    bucket = _bucket(words)
    slots = _SLOTS.take(residue_types * _SLOTS.shape[1] + _CODES.take(bucket))
    return slots | -(_KEYS.take(bucket) != words).view(np.int8)
