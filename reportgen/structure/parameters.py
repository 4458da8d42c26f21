"""The tables in `data/parameters`, as arrays.

Each residue has the same numbered slots: its heavy atoms (N, CA, C and O first), OXT, then its hydrogens. A
property is an array over (form, slot), where a form is a residue type with or without each terminus.
"""

from typing import NamedTuple

import numpy as np

from reportgen.core.files import bundled

AMINO_ACIDS = (
    *("ALA", "ARG", "ASN", "ASP", "CYS", "GLN", "GLU", "GLY", "HIS", "ILE"),
    *("LEU", "LYS", "MET", "PHE", "PRO", "SER", "THR", "TRP", "TYR", "VAL"),
)
LETTERS = "ARNDCQEGHILKMFPSTWYV"
RESIDUE_TYPES = (*AMINO_ACIDS, "HIE", "HIP")
AMINO_ACID_OF_TYPE = np.array([*range(20), *[AMINO_ACIDS.index("HIS")] * 2])
N, CA, C, OXYGEN, OXT = 0, 1, 2, 3, 14
HEAVY_SLOTS = 15
AMIDE_H = 15
SLOTS = 24
PEPTIDE_BOND = 2.0  # Å, the longest C–N distance that joins two residues


def _rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in bundled(f"parameters/{name}").read_text("utf-8").splitlines()[1:]]


def _by_group(name: str) -> dict[str, dict[str, list[str]]]:
    groups: dict[str, dict[str, list[str]]] = {}
    for group, atom, *values in _rows(name):
        groups.setdefault(group, {})[atom] = values
    return groups


_GROUPS = _by_group("atoms.tsv")
_CONTACTS = _rows("contacts.tsv")
CONTACT_TYPES = tuple(dict.fromkeys(first for first, _, _ in _CONTACTS))


def _slots(residue: str) -> dict[str, int]:
    heavy = [atom for atom in _GROUPS[residue] if atom[0] != "H"]
    hydrogens = dict.fromkeys(["H", "HT1", "HT2", "HT3", *(a for a in _GROUPS[residue] if a[0] == "H")])
    return {**dict(zip(heavy, range(OXT))), "OXT": OXT, **dict(zip(hydrogens, range(AMIDE_H, SLOTS)))}


SLOT_OF = [_slots(residue) for residue in RESIDUE_TYPES]


def form_of(residue_type: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """The form of residues that may be N-terminal (`first`) or C-terminal (`last`)."""
    return 4 * residue_type + 2 * first + last


def _amino_terminus(residue: str) -> str:
    return "NPRO" if residue == "PRO" else "NTER"


def _properties() -> np.ndarray:
    """Charge, core radius, contact type and surface radius, each over (form, slot)."""
    table = np.zeros((len(RESIDUE_TYPES), 2, 2, SLOTS, 4))
    for forms, residue, slots in zip(table, RESIDUE_TYPES, SLOT_OF):
        for group, changed in ((residue, forms), (_amino_terminus(residue), forms[1]), ("CTER", forms[:, 1])):
            for atom, cells in _GROUPS[group].items():
                for column, cell in enumerate(cells):
                    if cell:
                        target = forms if atom == "OXT" else changed
                        target[..., slots[atom], column] = (
                            CONTACT_TYPES.index(cell) if column == 2 else float(cell)
                        )
        forms[1, :, AMIDE_H] = 0
    return np.moveaxis(table.reshape(-1, SLOTS, 4), 2, 0).copy()


CHARGE, CORE_RADIUS, _TYPES, _SURFACE_RADIUS = _properties()
CONTACT_TYPE = _TYPES.astype(np.intp)


def _contact_energies() -> np.ndarray:
    table = np.zeros((len(CONTACT_TYPES), len(CONTACT_TYPES)))
    for first, second, energy in _CONTACTS:
        i, j = CONTACT_TYPES.index(first), CONTACT_TYPES.index(second)
        table[i, j] = table[j, i] = float(energy)
    return table


CONTACT_ENERGY = _contact_energies()


def _hydrogen_rules() -> np.ndarray:
    """Over (form, slot): the slots of the three defining atoms, then length, angle and torsion; else NaN."""
    groups = _by_group("hydrogens.tsv")
    table = np.full((len(RESIDUE_TYPES), 2, 2, SLOTS, 6), np.nan)
    for forms, residue, slots in zip(table, RESIDUE_TYPES, SLOT_OF):
        for group, changed in ((residue, forms), (_amino_terminus(residue), forms[1])):
            for atom, cells in groups.get(group, {}).items():
                rule = [slots[name] for name in cells[:3]] + [float(cell or "nan") for cell in cells[3:]]
                changed[..., slots[atom], :] = rule
    return table.reshape(-1, SLOTS, 6)


HYDROGEN_RULE = _hydrogen_rules()


class AtomKinds(NamedTuple):
    """Heavy atoms away from the termini. Row `residue type * HEAVY_SLOTS + slot`; spare rows have no name."""

    residue: np.ndarray
    name: np.ndarray
    element: np.ndarray
    charge: np.ndarray
    contact_type: np.ndarray
    surface_radius: np.ndarray


def _atom_kinds() -> AtomKinds:
    by_slot = [{slot: atom for atom, slot in slots.items()} for slots in SLOT_OF]
    names = np.array([atoms.get(slot, "") for atoms in by_slot for slot in range(HEAVY_SLOTS)])
    values = (table[::4, :HEAVY_SLOTS].ravel() for table in (CHARGE, CONTACT_TYPE, _SURFACE_RADIUS))
    return AtomKinds(np.repeat(RESIDUE_TYPES, HEAVY_SLOTS), names, names.astype("U1"), *values)


ATOMS = _atom_kinds()
SIZES = (ATOMS.name != "").reshape(-1, HEAVY_SLOTS)[:, :OXT].sum(axis=1)  # heavy atoms per residue type
