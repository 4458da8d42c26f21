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
from reportgen.structure.neighbours import overlapping, pairs_within
from reportgen.structure.parameters import CONTACT_ENERGY, HEAVY_SLOTS
from reportgen.structure.physics.hydrogens import Sites

COULOMB = 332.0  # kcal Å / (mol e²)
FULL_CONTACT, NO_CONTACT = 5.0, 7.0  # Å
CONTACT_SCALE = 21.0
BLOCK = 150_000  # atom pairs at a time, which fit in a processor's cache


def pair_electrostatic(a: Sites, i: np.ndarray, b: Sites, j: np.ndarray) -> np.ndarray:
    """Coulomb's law with the dielectric 4d, for the sites `i` of one side and `j` of the other.

    Two atoms count as no closer than the sum of their radii. Without that floor, a built hydrogen that lands
    1 Å from the partner would add several kcal/mol, and a model with clashes would diverge.
    """
    # eq: d_{i j} = max(‖x_i − x_j‖, R_i + R_j)
    d = np.maximum(np.linalg.norm(a.xyz[i] - b.xyz[j], axis=1), a.radius[i] + b.radius[j])
    # eq: E_{i j} = frac{332 q_i q_j}{4 d_{i j}^2}
    return COULOMB * a.charge[i] * b.charge[j] / (4 * d**2)


@np.errstate(divide="ignore")
def electrostatic(receptor: Sites, ligand: Sites) -> np.ndarray:
    """The sum over all atom pairs, with no cutoff.

    All but a few pairs are beyond the floor, where d is the plain distance. There the reciprocal of the
    energy is a dot product of five numbers per atom, so a block of pairs costs one matrix product and one
    division. The few pairs under the floor are then overwritten with `pair_electrostatic`.
    """
    a, b = receptor.where(receptor.charge != 0), ligand.where(ligand.charge != 0)
    energy = np.zeros((a.residues, b.residues))
    if not len(a.xyz) or not len(b.xyz):
        return energy
    x, y = a.xyz - a.xyz[0], b.xyz - a.xyz[0]
    # eq: u_i = frac{4}{332 q_i} (−2 x_i, ‖x_i‖^2, 1)
    u = np.column_stack([-2 * x, np.einsum("ij,ij->i", x, x), np.ones(len(x))]) * (
        4 / COULOMB / a.charge[:, None]
    )
    # eq: v_j = frac{1}{q_j} (x_j, 1, ‖x_j‖^2)
    v = np.vstack([y.T, np.ones(len(y)), np.einsum("ij,ij->i", y, y)]) / b.charge
    i, j = overlapping(a.xyz, a.radius + 0.05, b.xyz, b.radius)
    floored = pair_electrostatic(a, i, b, j)

    # Rows are ordered so that residues with equally many charges lie together. A block of them then reshapes
    # to (residues, charges, columns), which makes the sum over each residue's rows cheap.
    order = np.argsort(np.bincount(a.residue)[a.residue], kind="stable")
    u, residue, cells = u[order], a.residue[order], np.argsort(order)[i] * len(y) + j
    cells, floored = np.sort(cells), floored[np.argsort(cells)]
    columns = run_starts(b.residue)
    sums = np.zeros((a.residues, len(columns)))
    for start, stop, size in _blocks(np.bincount(residue)[residue], BLOCK // len(y)):
        # eq: E_{i j} = frac{1}{u_i · v_j}
        pairs = (u[start:stop] @ v).ravel()
        np.divide(1.0, pairs, out=pairs)
        under = slice(*cells.searchsorted((start * len(y), stop * len(y))))
        pairs[cells[under] - start * len(y)] = floored[under]
        # eq: E_{R L} = ∑_{i ∈ R} ∑_{j ∈ L} E_{i j}
        by_residue = np.ones(size) @ pairs.reshape(-1, size, len(y))
        sums[residue[start:stop:size]] = np.add.reduceat(by_residue, columns, axis=1)
    energy[:, b.residue[columns]] = sums
    return energy


def _blocks(sizes: np.ndarray, rows: int) -> Iterator[tuple[int, int, int]]:
    """Start, stop and residue size of blocks of about `rows` rows, each of whole residues of one size."""
    starts = run_starts(sizes).tolist()
    for first, end, size in zip(starts, [*starts[1:], len(sizes)], sizes[starts].tolist()):
        step = size * max(rows // size, 1)
        for start in range(first, end, step):
            yield start, min(start + step, end), size


def contact_strength(distance: np.ndarray) -> np.ndarray:
    """1 up to 5 Å, 0 from 7 Å, and a smooth step between."""
    # eq: t = min(1, max(0, frac{r − 5}{7 − 5}))
    t = np.clip((distance - FULL_CONTACT) / (NO_CONTACT - FULL_CONTACT), 0, 1)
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
