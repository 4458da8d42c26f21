"""How confident a predictor is of an interface: ipSAE, LIS and pDockQ.

`pae` has a row per residue i of one side and a column per residue j of the other. A cell is the error, in Å,
that the predictor expects of j when the model is aligned on i. The two directions differ.
"""

import numpy as np

from reportgen.structure.atoms import Structure
from reportgen.structure.neighbours import pairs_within
from reportgen.structure.parameters import ATOMS

PAE_CUTOFF = 10.0  # Å, for ipSAE
LIS_CUTOFF = 12.0  # Å
CONTACT = 8.0  # Å between Cβ atoms
_REPRESENTS = (ATOMS.name == "CB") | ((ATOMS.name == "CA") & (ATOMS.residue == "GLY"))


def tm_scale(residues: np.ndarray) -> np.ndarray:
    """The error, in Å, at which a residue scores one half in the TM-score of so many residues."""
    # eq: d_0(n) = max(1, 1.24 (n − 15)^{1/3} − 1.8)
    return np.maximum(1, 1.24 * np.cbrt(residues - 15) - 1.8)


def ipsae_by_residue(pae: np.ndarray, cutoff: float) -> np.ndarray:
    """Each row's TM-score over the columns that are placed well against it (Dunbrack 2025)."""
    # eq: J_i = {j : PAE_{i j} < c}, n_i = |J_i|
    placed = pae < cutoff
    count = placed.sum(axis=1)
    # eq: T_{i j} = frac{1}{1 + (PAE_{i j} / d_0(n_i))^2}
    terms = 1 / (1 + (pae / tm_scale(count)[:, None]) ** 2)
    # eq: s_i = frac{1}{n_i} ∑_{j ∈ J_i} T_{i j}
    return terms.sum(axis=1, where=placed) / np.maximum(count, 1)


def ipsae(forward: np.ndarray, backward: np.ndarray, cutoff: float) -> float:
    # eq: ipSAE = max(max_{i ∈ A} s_i, max_{i ∈ B} s_i)
    return float(max(ipsae_by_residue(forward, cutoff).max(), ipsae_by_residue(backward, cutoff).max()))


def lis_one_way(pae: np.ndarray) -> float:
    placed = pae[pae <= LIS_CUTOFF].astype(float)
    # eq: LIS_{A → B} = mean(1 − PAE_{i j} / 12 : PAE_{i j} ≤ 12)
    return float(np.mean(1 - placed / LIS_CUTOFF)) if len(placed) else 0.0


def lis(forward: np.ndarray, backward: np.ndarray) -> float:
    """The local interaction score (Kim et al. 2024)."""
    # eq: LIS = frac{LIS_{A → B} + LIS_{B → A}}{2}
    return (lis_one_way(forward) + lis_one_way(backward)) / 2


def representatives(structure: Structure) -> np.ndarray:
    """The atoms that stand for their residues: Cβ, and glycine's Cα."""
    return np.flatnonzero(_REPRESENTS[structure.kind])


def representatives_in_contact(first: Structure, second: Structure) -> tuple[np.ndarray, np.ndarray]:
    """The atom of each side, for each pair of residues in contact."""
    ours, theirs = representatives(first), representatives(second)
    # eq: C = {(i, j) : ‖x_i − x_j‖ ≤ 8}
    i, j, _ = pairs_within(first.xyz[ours], second.xyz[theirs], CONTACT)
    return ours[i], theirs[j]


def pdockq(plddt_in_contact: np.ndarray, contacts: int) -> float:
    """From the pLDDT of each residue in contact and the number of pairs (Bryant et al. 2022)."""
    if not len(plddt_in_contact):
        return 0.0
    # eq: x = mean(pLDDT) log_{10} |C|
    x = plddt_in_contact.mean() * np.log10(contacts)
    # eq: pDockQ = frac{0.724}{1 + e^{−0.052 (x − 152.611)}} + 0.018
    return float(0.724 / (1 + np.exp(-0.052 * (x - 152.611))) + 0.018)
