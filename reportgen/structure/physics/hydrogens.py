"""Termini and polar hydrogens: the sites that carry charge.

Most structures have no hydrogens, and those that do place them by different rules. So a file's own are
discarded and the polar ones are built from ideal geometry. They matter: merging their charge into the parent
atom would halve the electrostatic energy.

Each chain's first residue is an amino terminus. A residue with OXT is a carboxyl terminus, and at a chain's
end a missing OXT is built. A gap inside a chain is not a terminus. An absent atom has the position NaN, so
whatever would be built from it is absent too.
"""

from typing import NamedTuple

import numpy as np

from reportgen.structure.atoms import Structure
from reportgen.structure.parameters import (
    AMIDE_H,
    CA,
    CHARGE,
    CONTACT_TYPE,
    CORE_RADIUS,
    HEAVY_SLOTS,
    HYDROGEN_RULE,
    OXT,
    OXYGEN,
    PEPTIDE_BOND,
    SLOTS,
    C,
    N,
    form_of,
)


class Sites(NamedTuple):
    """Atoms with their parameters, residue after residue."""

    xyz: np.ndarray
    residue: np.ndarray
    slot: np.ndarray
    charge: np.ndarray
    radius: np.ndarray
    contact_type: np.ndarray
    residues: int

    def where(self, wanted: np.ndarray) -> "Sites":
        rows = np.flatnonzero(wanted)
        xyz, residue, slot, charge, radius, contact_type = (column.take(rows, axis=0) for column in self[:6])
        return Sites(xyz, residue, slot, charge, radius, contact_type, self.residues)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]


def on_bisector(parent: np.ndarray, a: np.ndarray, b: np.ndarray, length: np.ndarray | float) -> np.ndarray:
    """In the plane of the parent P and its two neighbours, pointing away from both."""
    # eq: H = P + d unit(unit(P − A) + unit(P − B))
    return parent + length * unit(unit(parent - a) + unit(parent - b))


def by_torsion(
    parent: np.ndarray,
    a: np.ndarray,
    b: np.ndarray,
    length: np.ndarray | float,
    angle: np.ndarray | float,
    torsion: np.ndarray | float,
) -> np.ndarray:
    """At distance d from the parent P, with the angle A–P–H equal to θ and the torsion B–A–P–H equal to φ."""
    theta, phi = np.radians(angle), np.radians(torsion)
    # A frame on the bond: u along it, v across it towards B, and w across both.
    # eq: u = unit(P − A)
    u = unit(parent - a)
    # eq: v = unit((B − A) − ((B − A) · u) u)
    v = unit((b - a) - np.einsum("ij,ij->i", b - a, u)[:, None] * u)
    # eq: w = u × v
    w = np.cross(u, v)
    # eq: H = P + d (−u cos θ + (v cos φ + w sin φ) sin θ)
    return parent + length * (-u * np.cos(theta) + (v * np.cos(phi) + w * np.sin(phi)) * np.sin(theta))


def build_terminal_oxygens(at: np.ndarray, last_residues: np.ndarray) -> None:
    """OXT lies opposite O. Here and below, `at` holds positions by residue and slot, and is filled in."""
    ends = last_residues[np.isnan(at[last_residues, OXT, 0])]
    at[ends, OXT] = by_torsion(at[ends, C], at[ends, CA], at[ends, OXYGEN], 1.25, 117, 180)


def build_amide_hydrogens(at: np.ndarray) -> None:
    """The backbone hydrogen bisects the peptide bond and N–CA. After a gap it lies opposite its own C."""
    previous_c = np.roll(at[:, C], 1, axis=0)
    at[:, AMIDE_H] = on_bisector(at[:, N], previous_c, at[:, CA], 0.98)
    bonded = np.linalg.norm(at[:, N] - previous_c, axis=1) < PEPTIDE_BOND
    gaps = np.flatnonzero(~bonded)
    at[gaps, AMIDE_H] = by_torsion(at[gaps, N], at[gaps, CA], at[gaps, C], 0.98, 120, 180)


def build_other_hydrogens(at: np.ndarray, form: np.ndarray) -> None:
    """Each has a rule in `hydrogens.tsv`: three atoms and a length and, unless it bisects, two angles."""
    has_rule = np.isfinite(HYDROGEN_RULE[:, :, 0])
    residue, slot = np.nonzero(has_rule[form])
    rule = HYDROGEN_RULE[form[residue], slot]
    parent, a, b = (at[residue, rule[:, k].astype(int)] for k in range(3))
    length, angle, torsion = rule[:, 3:4], rule[:, 4:5], rule[:, 5:6]
    at[residue, slot] = np.where(
        np.isnan(angle), on_bisector(parent, a, b, length), by_torsion(parent, a, b, length, angle, torsion)
    )


@np.errstate(invalid="ignore", divide="ignore")
def build_sites(structure: Structure) -> Sites:
    """The heavy atoms, the terminal oxygens and the polar hydrogens."""
    at = np.full((len(structure.chain), SLOTS, 3), np.nan)
    at[structure.residue, structure.kind % HEAVY_SLOTS] = structure.xyz
    build_terminal_oxygens(at, structure.chain_starts[1:] - 1)
    starts_chain = np.diff(structure.chain, prepend=-1) > 0
    form = form_of(structure.residue_type, starts_chain, np.isfinite(at[:, OXT, 0]))
    build_amide_hydrogens(at)
    build_other_hydrogens(at, form)
    # A slot without a radius is not part of the residue: the backbone hydrogen of proline or of a terminus.
    radius = CORE_RADIUS[form]
    exists = np.isfinite(at[:, :, 0]) & (radius > 0)
    residue, slot = np.nonzero(exists)
    xyz = at.reshape(-1, 3).compress(exists.ravel(), axis=0)
    return Sites(
        xyz, residue, slot, CHARGE[form][exists], radius[exists], CONTACT_TYPE[form][exists], len(at)
    )
