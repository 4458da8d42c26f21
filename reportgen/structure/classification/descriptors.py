"""What the interface model sees: a few numbers for each side, and a few for the contacts between the sides.

A side is described by its patch (the area that binding buries) and by what it would be alone. No descriptor
compares one side with the other, so none can tell that they are equal. All come from the positions and types
of the protein's heavy atoms: never from B-factors, waters, hydrogens, ligands, numbering or the number of
chains.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from reportgen.structure.atoms import Structure
from reportgen.structure.interface import Interface
from reportgen.structure.parameters import ATOMS, CA, HEAVY_SLOTS

SIDE = {
    "area": "buried area (log Å²)",
    "hydrophobic_area": "buried area of hydrophobic side chains (log Å²)",
    "area_per_residue": "buried area per interface residue (Å²)",
    "polar": "polar share of the buried area",
    "ionic": "share of the buried area on charged groups",
    "backbone": "backbone share of the buried area",
    "aromatic": "share of the buried area on aromatic residues",
    "small": "share of the buried area on Ala, Gly and Pro",
    "net_charge": "net charge of the patch, per unit of area",
    "sealed": "share of the buried area on atoms sealed from water",
    "loop": "share of the buried area in loops",
    "thickness": "thickness of the patch against its width (log)",
    "support": "neighbours of a patch atom from distant parts of its own side",
    "size": "atoms in a partner (log)",
    "exposure": "surface of a partner alone, for its size (log)",
    "surface_aliphatic": "share of the remaining surface on aliphatic residues",
    "surface_aromatic": "share of the remaining surface on aromatic residues",
    "surface_acidic": "share of the remaining surface on Asp and Glu",
    "small_content": "share of Ala, Gly and Pro in a partner",
    "cysteine_content": "share of Cys in a partner (square root)",
}
CONTACT = {
    "packing": "atom contacts per Å² buried",
    "hydrogen_bonds": "polar contacts within 3.5 Å per 100 Å² buried",
    "apolar_contacts": "share of contacts between two apolar atoms",
    "hydrophobic_contacts": "share of contacts between two hydrophobic side chains",
    "backbone_contacts": "share of atom pairs within 7 Å that join the two backbones",
    "charge_repulsion": "repulsion of nearby charges, for the size of the interface",
}
LABELS = SIDE | CONTACT  # until the kinds use templates/descriptors.html
ALL = (*SIDE, *CONTACT)
RENAMED = {"greasy_area": "hydrophobic_area", "greasy_contacts": "hydrophobic_contacts"}  # since format 1
COLUMNS = (*(f"side{k}_{name}" for k in (1, 2) for name in SIDE), *CONTACT)
DECIMALS = 4
Rows = Sequence[Mapping[str, float]]  # interfaces, each with its values by `COLUMNS`


def columns_of(name: str) -> tuple[str, str]:
    """Where a descriptor is found for each side. The sides share those of the contacts."""
    return (f"side1_{name}", f"side2_{name}") if name in SIDE else (name, name)


def views(rows: Rows, names: Sequence[str]) -> np.ndarray:
    """These descriptors as each side sees them: (rows, 2, names)."""
    columns = [column for side in zip(*map(columns_of, names)) for column in side]
    return np.array([[row[column] for column in columns] for row in rows], float).reshape(-1, 2, len(names))


def buried_area(row: Mapping[str, float]) -> float:
    """In Å², both sides together."""
    return sum(math.expm1(row[column]) for column in columns_of("area"))


def _residues(names: str) -> np.ndarray:
    return np.isin(ATOMS.residue, names.split())


# Masks and values over the kinds of atom.
POLAR = np.isin(ATOMS.element, ["N", "O"])
BACKBONE = np.isin(ATOMS.name, ["N", "CA", "C", "O", "OXT"])
ALIPHATIC, AROMATIC = _residues("ILE LEU MET VAL"), _residues("PHE TRP TYR")
SMALL, CYSTEINE = _residues("ALA GLY PRO"), _residues("CYS")
BASIC, ACIDIC = _residues("ARG LYS"), _residues("ASP GLU")
HYDROPHOBIC = (ALIPHATIC | AROMATIC | SMALL | CYSTEINE) & ~POLAR & ~BACKBONE
CHARGE = (ATOMS.name == "NZ") + np.isin(ATOMS.name, ["NH1", "NH2"]) / 2 - (ACIDIC & POLAR & ~BACKBONE) / 2


def describe(interface: Interface) -> dict[str, float]:
    """The values by `COLUMNS`. The sides are sorted by their values, so swapping them changes nothing."""
    sides = map(_side, interface.sides, interface.accessible, interface.buried, interface.neighbours)
    first, second = sorted([round(float(side[name]), DECIMALS) for name in SIDE] for side in sides)
    contact = _contact(interface)
    return dict(zip(COLUMNS, [*first, *second, *(round(float(contact[name]), DECIMALS) for name in CONTACT)]))


def _side(
    side: Structure, alone: np.ndarray, buried: np.ndarray, neighbours: tuple[np.ndarray, np.ndarray]
) -> dict[str, float]:
    # One Å² is added to each total, so that a graze that buries nothing still has finite descriptors.
    area, left = buried.sum() + 1, alone - buried
    # eq: w_i = frac{ΔA_i}{∑_j ΔA_j}
    weight = buried / area
    patch = np.bincount(side.kind, weight, len(POLAR))
    surface = np.bincount(side.kind, left, len(POLAR)) / (left.sum() + 1)
    per_residue, residue_kind = np.bincount(side.residue, buried), side.kind[side.starts[:-1]]
    # The surface of a compact globule grows as its mass to the power 0.76 (Marsh and Teichmann 2011). A chain
    # that needs its partner to fold has more.
    # eq: exposure = log frac{A("alone")}{N^{0.76}}
    exposure = np.log((alone.sum() + 1) / len(side) ** 0.76)
    return {
        "area": np.log(area),
        "hydrophobic_area": np.log(area * (patch @ HYDROPHOBIC) + 20),
        "area_per_residue": area / max(np.count_nonzero(per_residue > 1), 1),
        "polar": patch @ POLAR,
        "ionic": patch @ (CHARGE != 0),
        "backbone": patch @ BACKBONE,
        "aromatic": patch @ AROMATIC,
        "small": patch @ SMALL,
        "net_charge": patch @ BASIC - patch @ ACIDIC,
        "sealed": weight @ (left < 1),
        "loop": per_residue @ _loops(side) / area,
        "thickness": _thickness(side.xyz, weight),
        "support": _support(side, weight, *neighbours),
        "size": np.log(len(side)),
        "exposure": exposure,
        "surface_aliphatic": surface @ ALIPHATIC,
        "surface_aromatic": surface @ AROMATIC,
        "surface_acidic": surface @ ACIDIC,
        "small_content": SMALL[residue_kind].mean(),
        "cysteine_content": np.sqrt(CYSTEINE[residue_kind].mean()),
    }


def _loops(side: Structure) -> np.ndarray:
    """Per residue, whether the five Cα atoms around it are neither a coiled helix nor a stretched strand."""
    alpha = np.full((len(side.chain) + 4, 3), np.nan)
    found = np.flatnonzero(side.kind % HEAVY_SLOTS == CA)
    alpha[side.residue[found] + 2] = side.xyz[found]
    three, four = (np.linalg.norm(alpha[4:] - alpha[start : start - 4], axis=1) for start in (1, 0))
    chain = np.pad(side.chain, 2)
    return ~((((three < 6) & (four < 6.8)) | ((four > 11.8) & (four < 15))) & (chain[4:] == chain[:-4]))


def _thickness(xyz: np.ndarray, weight: np.ndarray) -> float:
    """Low for a flat patch, high for one that wraps around its partner."""
    patch = np.flatnonzero(weight)
    if not len(patch):
        return np.log(1 / 3)
    # The v are the variances of the buried area along its principal axes, least first; an atom adds 0.1 Å² to
    # each.
    variances = np.linalg.eigvalsh(np.cov(xyz[patch].T, aweights=weight[patch], bias=True)) + 0.1
    # eq: thickness = log frac{v_1}{v_1 + v_2 + v_3}
    return np.log(variances[0] / variances.sum())


def _support(side: Structure, weight: np.ndarray, i: np.ndarray, j: np.ndarray) -> float:
    """Low for an arm that lies on its partner and has little hold on its own side."""
    on_patch = np.flatnonzero((weight > 0).take(i))
    i, j = i[on_patch], j[on_patch]
    position = (np.arange(len(side.chain)) + 9 * side.chain)[side.residue]
    # eq: support = ∑_i w_i |"neighbours of" i "over 8 residues away"|
    return weight[i] @ (np.abs(position[i] - position[j]) > 8)


def _contact(interface: Interface) -> dict[str, float]:
    """Contacts are pairs of atoms within 5 Å, one from each side."""
    i, j, distance = interface.contacts
    first, second = interface.receptor.kind[i], interface.ligand.kind[j]
    area = sum(buried.sum() + 1 for buried in interface.buried)
    # Charges are whole, shared among the end atoms of Lys, Arg, Asp and Glu. Only pairs within 7 Å count: at
    # long range two equal sides always repel, which would give their symmetry away.
    # eq: repulsion = frac{100}{A^{3/4}} ∑_{i j} frac{q_i q_j}{max(r_{i j}, 3)^2}
    repulsion = 100 * (CHARGE[first] * CHARGE[second]) @ np.maximum(distance, 3) ** -2.0 / area**0.75

    def pairs(kinds: np.ndarray, cutoff: float = 5.0) -> int:
        return int(np.count_nonzero(kinds[first] & kinds[second] & (distance <= cutoff + 1e-9)))

    contacts = max(interface.contact_count, 1)
    return {
        "packing": contacts / area,
        "hydrogen_bonds": 100 * pairs(POLAR, 3.5) / area,
        "apolar_contacts": pairs(~POLAR) / contacts,
        "hydrophobic_contacts": pairs(HYDROPHOBIC) / contacts,
        "backbone_contacts": pairs(BACKBONE, 7.0) / max(len(distance), 1),
        "charge_repulsion": repulsion,
    }
