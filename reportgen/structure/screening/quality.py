"""Signs that a model's interface should not be trusted: clashes, low confidence and missing atoms."""

import numpy as np

from reportgen.structure.interface import Interface
from reportgen.structure.parameters import ATOMS, HEAVY_SLOTS, OXT, OXYGEN, SIZES

CLASH = 2.2  # Å between heavy atoms, shorter than any hydrogen bond
LOWEST_PLDDT = 5  # out of 100; predictors give more even to a disordered tail
FEW_VALUES = 10


def clashes(interface: Interface) -> int:
    """Pairs of atoms across the interface that are too close. A disulfide is not one."""
    i, j, distance = interface.contacts
    close = distance < CLASH
    first, second = ATOMS.name[interface.receptor.kind[i[close]]], ATOMS.name[interface.ligand.kind[j[close]]]
    return int(np.count_nonzero((first != "SG") | (second != "SG")))


def missing_share(interface: Interface) -> float:
    """The share of heavy atoms that the residues in contact lack."""
    present = expected = 0
    for side, residues in zip(interface.sides, interface.touching_residues):
        present += np.bincount(side.residue, side.kind % HEAVY_SLOTS != OXT)[residues].sum()
        expected += SIZES[side.residue_type[residues]].sum()
    return float(1 - present / expected)


def interface_plddt(interface: Interface) -> float | None:
    """The mean pLDDT, from 0 to 100, of the residues in contact; None if the structure has none.

    What the file or its side files declare is the annotation `plddt`. Without one, the B-factors are used if
    they behave as a confidence does.
    """
    declared = "plddt" in interface.receptor.atoms
    values = np.concatenate([side.atoms.plddt if declared else side.b_factor for side in interface.sides])
    known = values[np.isfinite(values)]
    if not len(known) or known.min() < 0 or not 0 < known.max() <= 100:
        return None
    values = values * (100 if known.max() <= 1 else 1)
    if not declared and not _behaves_as_plddt(values, interface):
        return None
    in_receptor, in_ligand = interface.touching_residues
    touching = np.concatenate([in_receptor, in_ligand + len(interface.receptor.chain)])
    means = _residue_means(values, interface)[touching]
    return float(np.nanmean(means)) if np.isfinite(means).any() else None


def _residue_of_atom(interface: Interface) -> np.ndarray:
    return np.concatenate(
        [interface.receptor.residue, interface.ligand.residue + len(interface.receptor.chain)]
    )


def _residue_means(values: np.ndarray, interface: Interface) -> np.ndarray:
    residue = _residue_of_atom(interface)
    return np.bincount(residue, values) / np.bincount(residue)


def _behaves_as_plddt(values: np.ndarray, interface: Interface) -> bool:
    """Predictors write their confidence into the B-factor column, often with nothing to say so.

    The two run opposite ways: side chains and exposed residues have higher B-factors, but lower confidence.
    A constant or a design program's mask has few distinct values.
    """
    if not interface.receptor.predicted or not np.quantile(values, 0.02) >= LOWEST_PLDDT:
        return False
    means = _residue_means(values, interface)
    if len(np.unique(means.round(4))) < min(FEW_VALUES, len(means)):
        return False
    side_chain = np.concatenate([side.kind for side in interface.sides]) % HEAVY_SLOTS > OXYGEN
    above_mean = (values - means[_residue_of_atom(interface)])[side_chain].round(6)
    if above_mean.any() and above_mean.sum() > -0.3 * np.abs(above_mean).sum():
        return False
    exposure = _residue_means(np.concatenate(interface.accessible), interface)
    # A poor model's confidence is unrelated to exposure, so only a correlation beyond chance counts.
    return bool(np.corrcoef(means, exposure)[0, 1] < 0.05 + 1 / np.sqrt(len(means)))
