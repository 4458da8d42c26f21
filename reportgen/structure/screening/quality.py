"""Signs that a model's interface should not be trusted: clashes, low confidence and missing atoms."""

import numpy as np

from reportgen.structure.interface import Interface
from reportgen.structure.parameters import ATOMS, HEAVY_SLOTS, OXT, OXYGEN, SIZES

CLASH = 2.2  # Å between heavy atoms, shorter than any hydrogen bond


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
    """The mean pLDDT, from 0 to 100, of the residues in contact; None if the B-factor column holds no pLDDT.

    Predictors write their confidence into that column, often with nothing to say so. The two quantities run
    opposite ways: side chains and exposed residues have higher B-factors, but lower confidence.
    """
    receptor, ligand = interface.sides
    values = np.concatenate([receptor.b_factor, ligand.b_factor])
    if not (receptor.predicted and values.min() >= 0 and 0 < values.max() <= 100) or (values == 1).all():
        return None
    residue = np.concatenate([receptor.residue, ligand.residue + len(receptor.chain)])
    sizes = np.bincount(residue)
    means = np.bincount(residue, values) / sizes
    within = values - means[residue]
    if np.abs(within).max() > 1e-6:
        side_chain = np.concatenate([receptor.kind, ligand.kind]) % HEAVY_SLOTS > OXYGEN
        like_b_factors = within[side_chain].sum() > -0.3 * np.abs(within[side_chain]).sum()
    else:
        exposure = np.bincount(residue, np.concatenate(interface.accessible)) / sizes
        like_b_factors = means.std() > 1e-6 and np.corrcoef(means, exposure)[0, 1] > 0.1
    if like_b_factors:
        return None
    in_receptor, in_ligand = interface.touching_residues
    mean = means[np.concatenate([in_receptor, in_ligand + len(receptor.chain)])].mean()
    return float(mean * (100 if values.max() <= 1 else 1))
