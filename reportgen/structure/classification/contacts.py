"""The descriptors of the contacts: pairs of atoms, one from each side."""

import numpy as np

from reportgen.structure.classification.chemistry import (
    ACCEPTOR,
    ALIPHATIC,
    BACKBONE,
    CHARGE,
    DONOR,
    HYDROPHOBIC,
    POLAR,
)
from reportgen.structure.interface import TOUCHING, Interface

HYDROGEN_BOND, SHORT_BOND = 3.5, 3.2  # Å, at most, between a donor and an acceptor


def describe(interface: Interface) -> dict[str, float]:
    i, j, distance = interface.contacts
    first, second = interface.receptor.kind[i], interface.ligand.kind[j]
    area = sum(buried.sum() + 1 for buried in interface.buried)
    contacts, charges = max(interface.contact_count, 1), CHARGE[first] * CHARGE[second]
    can_bond = (DONOR[first] & ACCEPTOR[second]) | (ACCEPTOR[first] & DONOR[second])

    def both(kinds: np.ndarray) -> np.ndarray:
        return kinds[first] & kinds[second]

    def count(pairs: np.ndarray, within: float = TOUCHING) -> int:
        return int(np.count_nonzero(pairs & (distance <= within + 1e-9)))

    return {
        "packing": contacts / area,
        "aliphatic_packing": np.sqrt(100 * count(both(ALIPHATIC & HYDROPHOBIC)) / area),
        "apolar_contacts": count(both(~POLAR)) / contacts,
        "hydrophobic_contacts": count(both(HYDROPHOBIC)) / contacts,
        "backbone_contacts": count(both(BACKBONE), 7.0) / max(len(distance), 1),
        "hydrogen_bonds": 100 * count(both(POLAR), HYDROGEN_BOND) / area,
        "short_hydrogen_bonds": 100 * count(can_bond, SHORT_BOND) / area,
        "polar_mismatches": 100 * count(both(POLAR) & ~can_bond, HYDROGEN_BOND) / area,
        "charge_repulsion": repulsion(charges, distance, area),
    }


def repulsion(charges: np.ndarray, distance: np.ndarray, area: float) -> float:
    """Only pairs within 7 Å count: at long range two equal sides always repel, which gives them away."""
    # eq: repulsion = frac{100}{A^{3/4}} ∑_{i j} frac{q_i q_j}{max(r_{i j}, 3)^2}
    return 100 * charges @ np.maximum(distance, 3) ** -2.0 / area**0.75
