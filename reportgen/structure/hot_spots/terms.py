"""What a residue would lose as alanine: the terms of the hot-spot model.

Alanine keeps the backbone and Cβ, so a mutation removes the atoms beyond Cβ, here called the lost atoms.
Nothing is moved or rebuilt. Each term is signed so that more of it should cost more binding energy.

In the equations, g(r; a, b) is `contact_strength`: a smooth step from 1 at the distance a to 0 at b.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import spans
from reportgen.structure.atoms import Structure
from reportgen.structure.hot_spots.chemistry import APOLAR, BEYOND_ALANINE, formal_charges
from reportgen.structure.interface import TOUCHING, Interface
from reportgen.structure.neighbours import Pairs, pairs_within
from reportgen.structure.parameters import AMINO_ACIDS, CA, HEAVY_SLOTS, C, N
from reportgen.structure.physics.energy import contact_strength
from reportgen.structure.physics.hydrogens import by_torsion

NAMES = (
    "packing",
    "hydrogen_bonds",
    "electrostatics",
    "charge",
    "burial",
    "anchoring",
    "neighbours",
    "crowding",
    "smallness",
)
DECIMALS = 3
CONTACT_FADES = 3.8, 5.5  # Å
METHYL_CLEARANCE = 3.7  # Å
WATER_REACH = 14.0  # Å; surface that lies further away is too far to matter


class Face(NamedTuple):
    """One side of an interface. In pairs, `i` is an atom of this side and `j` one of the partner."""

    side: Structure
    partner: Structure
    residues: np.ndarray  # those that touch the partner
    lost: np.ndarray  # their lost atoms
    contacts: Pairs
    hydrogen_bonds: Pairs
    exposed: np.ndarray  # each atom's accessible area in the complex, in Å²
    partner_exposed: np.ndarray
    buried_area: float  # of both sides

    def total(self, atoms: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Per residue that touches, the sum of the values that belong to its lost atoms."""
        kept = values * BEYOND_ALANINE[self.side.kind[atoms]]
        return np.bincount(self.side.residue[atoms], kept, len(self.side.chain))[self.residues]


def faces(interface: Interface, hydrogen_bonds: Pairs) -> Iterator[Face]:
    """The receptor's, then the ligand's."""
    exposed = [alone - buried for alone, buried in zip(interface.accessible, interface.buried)]
    for own, other in ((0, 1), (1, 0)):
        side, residues = interface.sides[own], interface.touching_residues[own]
        atoms = spans(side.starts[residues], np.diff(side.starts)[residues])
        yield Face(
            side=side,
            partner=interface.sides[other],
            residues=residues,
            lost=atoms[BEYOND_ALANINE[side.kind[atoms]]],
            contacts=interface.contacts.turned() if own else interface.contacts,
            hydrogen_bonds=hydrogen_bonds.turned() if own else hydrogen_bonds,
            exposed=exposed[own],
            partner_exposed=exposed[other],
            buried_area=float(sum(buried.sum() for buried in interface.buried)),
        )


def terms(face: Face) -> np.ndarray:
    """A row per residue that touches, and a column for each of `NAMES`."""
    beta = beta_carbons(face.side, face.residues)
    centres = side_chain_centres(face, beta)
    packed = packing(face)
    columns = (
        packed,
        hydrogen_bonding(face),
        electrostatics(face),
        charge(face),
        burial(face, centres),
        anchoring(face),
        neighbours(centres, packed),
        crowding(face, beta),
        smallness(face),
    )
    return np.column_stack(columns).round(DECIMALS) + 0.0


def contact_count(face: Face) -> np.ndarray:
    """Pairs of any atom of the residue and a partner's atom within 5 Å: the simple rule, and no term."""
    atoms = face.contacts.i[face.contacts.distance <= TOUCHING + 1e-9]
    return np.bincount(face.side.residue[atoms])[face.residues]


def packing(face: Face) -> np.ndarray:
    """Contacts of the lost carbon and sulfur atoms with the partner."""
    i, _, distance = face.contacts
    # eq: packing = ∑_{i "lost, apolar"} ∑_{j "of the partner"} g(r_{i j}; 3.8, 5.5)
    return face.total(i, APOLAR[face.side.kind[i]] * contact_strength(distance, *CONTACT_FADES))


def hydrogen_bonding(face: Face) -> np.ndarray:
    """The lost hydrogen bonds. One counts in full if it is short, and if water, which would replace it,
    cannot reach either atom: A is an atom's accessible area in the complex."""
    i, j, distance = face.hydrogen_bonds
    # eq: "hydrogen bonds" = ∑_{i j} g(r_{i j}; 3, 3.8) exp(−frac{A_i + A_j}{10})
    return face.total(
        i, contact_strength(distance, 3.0, 3.8) * np.exp(-(face.exposed[i] + face.partner_exposed[j]) / 10)
    )


def electrostatics(face: Face) -> np.ndarray:
    """The attraction of the lost charges to all the partner's, in a dielectric that grows with distance."""
    own, other = face.side.derived(formal_charges), face.partner.derived(formal_charges)
    i, j = face.lost[own[face.lost] != 0], np.flatnonzero(other)
    distance = np.linalg.norm(face.side.xyz[i, None] - face.partner.xyz[j], axis=2)
    # eq: electrostatics = −10 ∑_{i "lost"} ∑_{j "of the partner"} frac{q_i q_j}{max(r_{i j}, 3)^2}
    return face.total(i, -10 * own[i] * (np.maximum(distance, 3) ** -2.0 @ other[j]))


def charge(face: Face) -> np.ndarray:
    """1 for a charged side chain, and 0 for any other."""
    # eq: charge = ∑_{i "lost"} |q_i|
    return face.total(face.lost, np.abs(face.side.derived(formal_charges)[face.lost]))


def burial(face: Face, centres: np.ndarray) -> np.ndarray:
    """How little of the complex's surface lies near the side chain's centre: a soft distance from water.

    Hot spots lie where a ring of other residues keeps water away (Bogan and Thorn 1998). The last term of the
    sum holds it under 8.
    """
    area = np.concatenate([face.exposed, face.partner_exposed])
    surface = np.flatnonzero(area > 0)
    i, j, distance = pairs_within(centres, np.vstack([face.side.xyz, face.partner.xyz])[surface], WATER_REACH)
    # eq: burial = −2 log(∑_j frac{A_j}{20} exp(−frac{r_j}{2}) + exp(−4))
    return -2 * np.log(
        np.bincount(i, area[surface[j]] / 20 * np.exp(-distance / 2), len(centres)) + np.exp(-4)
    )


def anchoring(face: Face) -> np.ndarray:
    """Contacts of the lost atoms with their own side, which hold the binding site in shape."""
    lost = face.lost
    i, j, distance = pairs_within(face.side.xyz[lost], face.side.xyz, CONTACT_FADES[1])
    apart = _not_adjacent(face.side, face.side.residue[lost[i]], face.side.residue[j])
    # eq: anchoring = ∑_{i "lost"} ∑_{j "of its side, over one residue away"} g(r_{i j}; 3.8, 5.5)
    return face.total(lost[i], apart * contact_strength(distance, *CONTACT_FADES))


def neighbours(centres: np.ndarray, packed: np.ndarray) -> np.ndarray:
    """The packing of the side chains around it on its own side: hot spots come in clusters."""
    i, j, distance = pairs_within(centres, centres, 10.0)
    # eq: neighbours_k = ∑_{l ≠ k} g(r_{k l}; 5, 10) sqrt{packing_l}
    return np.bincount(i, (i != j) * contact_strength(distance, 5.0, 10.0) * np.sqrt(packed[j]), len(centres))


def crowding(face: Face, beta: np.ndarray) -> np.ndarray:
    """For glycine, which loses nothing and gains a methyl: how far that overlaps other atoms, in Å."""
    glycine = face.side.amino_acid[face.residues] == AMINO_ACIDS.index("GLY")
    own = pairs_within(beta[glycine], face.side.xyz, METHYL_CLEARANCE)
    other = pairs_within(beta[glycine], face.partner.xyz, METHYL_CLEARANCE)
    apart = _not_adjacent(face.side, face.residues[glycine][own.i], face.side.residue[own.j])
    which, distance = np.r_[own.i[apart], other.i], np.r_[own.distance[apart], other.distance]
    # eq: crowding = ∑_j max(0, 3.7 − r_{β j})
    return np.bincount(np.flatnonzero(glycine)[which], METHYL_CLEARANCE - distance, len(glycine))


def smallness(face: Face) -> np.ndarray:
    """The same for all residues: in a small interface, each carries more of the binding."""
    # eq: smallness = −log(1 + "buried area")
    return np.full(len(face.residues), -np.log1p(face.buried_area))


@np.errstate(invalid="ignore", divide="ignore")
def beta_carbons(side: Structure, residues: np.ndarray) -> np.ndarray:
    """Where alanine's Cβ would lie, from ideal geometry. Without a whole backbone, the first atom."""
    at = np.full((len(side.chain), HEAVY_SLOTS, 3), np.nan)
    at[side.residue, side.kind % HEAVY_SLOTS] = side.xyz
    built = by_torsion(at[residues, CA], at[residues, N], at[residues, C], 1.53, 110.5, -122.5)
    return np.where(np.isfinite(built), built, side.xyz[side.starts[residues]])


def side_chain_centres(face: Face, beta: np.ndarray) -> np.ndarray:
    """The mean of each residue's lost atoms, or Cβ if it has none."""
    lost = face.lost
    counts = face.total(lost, np.ones(len(lost)))[:, None]
    sums = np.column_stack([face.total(lost, axis) for axis in face.side.xyz[lost].T])
    return np.where(counts > 0, sums / np.maximum(counts, 1), beta)


def _not_adjacent(side: Structure, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (np.abs(first - second) > 1) | (side.chain[first] != side.chain[second])
