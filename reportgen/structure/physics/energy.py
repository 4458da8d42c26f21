"""The binding energy, in kcal/mol, of every pair of a receptor residue and a ligand residue.

The model has the published form of FastContact (Camacho and Zhang 2005): Coulomb's law with a dielectric that
grows with distance, and the atomic contact energies of Zhang, Vasmatzis, Cornette and DeLisi (1997) for the
cost of removing water. FastContact's code is not available, so these are not its numbers. The charge set, the
floor on distances, the switching function and the placing of hydrogens are this project's choices.

The charges and radii are a CHARMM19-style polar-hydrogen set from Boston University's Structural
Bioinformatics Laboratory. Public copies of the contact table give −1.978 between two carboxylate atoms; its
companion table implies +1.978, which is used here.
"""

from collections.abc import Iterator

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.structure.neighbours import distance_factors, overlapping, pairs_within
from reportgen.structure.parameters import CONTACT_ENERGY, HEAVY_SLOTS, SLOTS
from reportgen.structure.physics.hydrogens import Sites

COULOMB = 332.0  # kcal Å / (mol e²)
DIELECTRIC_SLOPE = 4.0  # per Å
FULL_CONTACT, NO_CONTACT = 5.0, 7.0  # Å
CONTACT_SCALE = 21.0
BLOCK = 150_000  # atom pairs at a time, which fit in a processor's cache


def floored(squared: np.ndarray, radius_a: np.ndarray, radius_b: np.ndarray) -> np.ndarray:
    """Squared distances (n × m), raised so that no two atoms are closer than the sum of their radii.

    Without that floor, a built hydrogen that lands 1 Å from the partner would add several kcal/mol, and a
    model with clashes would diverge.
    """
    # eq: d_{i j}^2 = max(‖x_i − x_j‖^2, (R_i + R_j)^2)
    return np.maximum(squared, (radius_a[:, None] + radius_b) ** 2)


def screened(squared: np.ndarray) -> np.ndarray:
    """Coulomb's law with the dielectric 4d, for unit charges. The result takes the place of the squares."""
    # eq: φ_{i j} = frac{332}{4 d_{i j}^2}
    return np.divide(COULOMB / DIELECTRIC_SLOPE, squared, out=squared)


def potentials(charge: np.ndarray, unit_energy: np.ndarray) -> np.ndarray:
    """The potential of each receptor residue R at each ligand atom j. `charge` has a row per residue."""
    # eq: V_{R j} = ∑_{i ∈ R} q_i φ_{i j}
    return (charge[:, None] @ unit_energy.reshape(*charge.shape, -1))[:, 0]


def residue_sums(charge: np.ndarray, potential: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The energy of each R with each ligand residue L, whose atoms begin at one of `starts`."""
    # eq: E_{R L} = ∑_{j ∈ L} q_j V_{R j}
    return np.add.reduceat(charge * potential, starts, axis=1)


def electrostatic(receptor: Sites, ligand: Sites) -> np.ndarray:
    """The sum over all pairs of charged atoms, with no cutoff."""
    a, b = receptor.where(receptor.charge != 0), ligand.where(ligand.charge != 0)
    energy = np.zeros((a.residues, b.residues))
    if not len(a.xyz) or not len(b.xyz):
        return energy
    (u, v), starts = distance_factors(a.xyz, b.xyz), run_starts(b.residue)
    overlaps = np.zeros(len(a.xyz), bool)  # the floor changes nothing for any other atom
    overlaps[overlapping(a.xyz, a.radius, b.xyz, b.radius)[0]] = True
    sums = np.zeros((a.residues, len(starts)))
    space = np.empty((max(BLOCK // len(b.xyz), SLOTS), len(b.xyz)))  # for one block, which holds a residue
    for residues, atoms in _blocks(a.residue, len(space)):
        rows = atoms.ravel()
        squared = np.matmul(u[rows], v, out=space[: len(rows)])
        close = np.flatnonzero(overlaps[rows])
        if len(close):
            squared[close] = floored(squared[close], a.radius[rows[close]], b.radius)
        sums[residues] = residue_sums(b.charge, potentials(a.charge[atoms], screened(squared)), starts)
    energy[:, b.residue[starts]] = sums
    return energy


def _blocks(residue: np.ndarray, most_atoms: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Blocks of residues with equally many atoms: the residues, and their atoms with a row for each."""
    sizes = np.bincount(residue)
    first_atom = np.cumsum(sizes) - sizes
    for size in sorted(set(sizes.tolist()) - {0}):
        alike, step = np.flatnonzero(sizes == size), most_atoms // size
        atoms = first_atom[alike, None] + np.arange(size)
        for start in range(0, len(alike), step):
            yield alike[start : start + step], atoms[start : start + step]


def contact_strength(
    distance: np.ndarray, full: float = FULL_CONTACT, none: float = NO_CONTACT
) -> np.ndarray:
    """1 up to a distance a, 0 from a distance b, and a smooth step between. Desolvation takes 5 and 7 Å."""
    # eq: t = min(1, max(0, frac{r − a}{b − a}))
    t = np.clip((distance - full) / (none - full), 0, 1)
    # eq: g(r) = 1 − 3 t^2 + 2 t^3
    return 1 - 3 * t**2 + 2 * t**3


def desolvation(receptor: Sites, ligand: Sites) -> np.ndarray:
    """The sum over pairs of heavy atoms, each of one of 18 types with a tabulated contact energy e."""
    a, b = receptor.where(receptor.slot < HEAVY_SLOTS), ligand.where(ligand.slot < HEAVY_SLOTS)
    i, j, distance = pairs_within(a.xyz, b.xyz, NO_CONTACT)
    # eq: D_{i j} = frac{e(type_i, type_j) g(r_{i j})}{21}
    pairs = CONTACT_ENERGY[a.contact_type[i], b.contact_type[j]] * contact_strength(distance) / CONTACT_SCALE
    # eq: D_{R L} = ∑_{i ∈ R} ∑_{j ∈ L} D_{i j}
    sums = np.bincount(a.residue[i] * b.residues + b.residue[j], pairs, a.residues * b.residues)
    return sums.reshape(a.residues, b.residues)
