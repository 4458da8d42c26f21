"""The paper's 282 features of an interface, from its two matrices of residue-pair energies.

The first two are the electrostatic and desolvation totals. Seven blocks of 40 follow, each the 20 lowest and
the 20 highest of a list of energies. The paper does not give the order of the blocks; this one fits what it
says of the 28 features that it selects. A residue's value as its whole row or column sum, the pooling of both
sides in the first block, and the ascending order are this project's choices.
"""

from collections.abc import Callable

import numpy as np

EXTREMES = 20
_LISTS = (
    "residue_total",
    "ligand_desolvation",
    "ligand_electrostatic",
    "receptor_desolvation",
    "receptor_electrostatic",
    "pair_desolvation",
    "pair_electrostatic",
)
_RANKS = [*(f"low_{k + 1}" for k in range(EXTREMES)), *(f"high_{EXTREMES - k}" for k in range(EXTREMES))]
NAMES = (
    "total_electrostatic",
    "total_desolvation",
    *(f"{name}_{rank}" for name in _LISTS for rank in _RANKS),
)
BLOCKS = {"total_electrostatic": slice(0, 1), "total_desolvation": slice(1, 2)} | {
    name: slice(2 + k * len(_RANKS), 2 + (k + 1) * len(_RANKS)) for k, name in enumerate(_LISTS)
}


def extremes(values: np.ndarray) -> np.ndarray:
    """The 20 lowest and then the 20 highest, both ascending. With fewer than 20, zeros pad the middle."""
    # eq: v_{(1)} ≤ v_{(2)} ≤ … ≤ v_{(n)}
    ordered = np.sort(values, axis=None)
    padding = np.zeros(2 * max(EXTREMES - len(ordered), 0))
    # eq: block(v) = (v_{(1)}, …, v_{(20)}, v_{(n − 19)}, …, v_{(n)})
    return np.concatenate([ordered[:EXTREMES], padding, ordered[-EXTREMES:]])


def energy_features(electrostatic: np.ndarray, desolvation: np.ndarray) -> np.ndarray:
    """From matrices E and D with a row per receptor residue and a column per ligand residue."""
    # eq: E_R = ∑_L E_{R L}, D_R = ∑_L D_{R L}
    receptor_e, receptor_d = electrostatic.sum(axis=1), desolvation.sum(axis=1)
    # eq: E_L = ∑_R E_{R L}, D_L = ∑_R D_{R L}
    ligand_e, ligand_d = electrostatic.sum(axis=0), desolvation.sum(axis=0)
    # eq: T = (E_R + D_R, E_L + D_L)
    both = np.concatenate([receptor_e + receptor_d, ligand_e + ligand_d])
    lists = (both, ligand_d, ligand_e, receptor_d, receptor_e, desolvation, electrostatic)
    # eq: f = (∑ E, ∑ D, block(T), block(D_L), block(E_L),
    # eq: block(D_R), block(E_R), block(D), block(E))
    return np.concatenate([[receptor_e.sum(), receptor_d.sum()], *map(extremes, lists)])


def swapped(features: np.ndarray) -> np.ndarray:
    """The features with the sides exchanged: the ligand's blocks and the receptor's change places."""
    start, middle, end = (BLOCKS[name].start for name in _LISTS[1:6:2])
    return np.concatenate([features[:start], features[middle:end], features[start:middle], features[end:]])


def should_swap(receptor_residues: int, ligand_residues: int, features: Callable[[], np.ndarray]) -> bool:
    """Whether to exchange the sides for classification, so that a call never depends on their order.

    The side with more residues is the receptor. On a tie, as in most homodimers, the orientation whose
    rounded features sort first is used.
    """
    if receptor_residues != ligand_residues:
        return ligand_residues > receptor_residues
    return swapped(features()).round(2).tolist() < features().round(2).tolist()
