"""Two groups of chains, and everything that is measured between them. Each value is computed on first use."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.core.errors import InputError
from reportgen.structure import features
from reportgen.structure.atoms import Structure
from reportgen.structure.neighbours import ROUNDING, Pairs, pairs_within
from reportgen.structure.physics import energy, surface
from reportgen.structure.physics.hydrogens import Sites, build_sites

TOUCHING = 5.0  # Å between heavy atoms
MAX_RESIDUE_PAIRS = 50_000_000  # the proteins of a human ribosome's two subunits make 35 million
SAME_PROTEIN = 0.7  # the share of 5-mers; unrelated chains share almost none


class Interface:
    """A receptor and a ligand. Matrices have a row per receptor residue; pairs of arrays follow suit."""

    def __init__(self, receptor: Structure, ligand: Structure) -> None:
        if len(receptor.chain) * len(ligand.chain) > MAX_RESIDUE_PAIRS:
            cause = f"the two sides have more than the limit of {MAX_RESIDUE_PAIRS:,} pairs of residues"
            raise InputError(cause, "Choose fewer chains")
        self.receptor, self.ligand = self.sides = receptor, ligand

    @property
    def chains(self) -> str:
        return ":".join(",".join(side.chains) for side in self.sides)

    @cached_property
    def contacts(self) -> Pairs:
        """Pairs of heavy atoms within 7 Å."""
        return pairs_within(self.receptor.xyz, self.ligand.xyz, energy.NO_CONTACT)

    @cached_property
    def contact_count(self) -> int:
        """Pairs of heavy atoms within 5 Å. The sides touch when there is one."""
        return int(np.count_nonzero(self.contacts.distance <= TOUCHING + ROUNDING))

    @cached_property
    def touching_pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """The receptor residue and the ligand residue of each pair that touches, in order."""
        i, j, distance = self.contacts
        close, columns = distance <= TOUCHING + ROUNDING, len(self.ligand.chain)
        cells = np.sort(self.receptor.residue[i[close]] * columns + self.ligand.residue[j[close]])
        return np.divmod(cells[run_starts(cells)], columns)

    @cached_property
    def touching_residues(self) -> list[np.ndarray]:
        """Each side's residues that touch the other."""
        return [np.flatnonzero(np.bincount(residues)) for residues in self.touching_pairs]

    @property
    def sites(self) -> tuple[Sites, Sites]:
        return self.receptor.derived(build_sites), self.ligand.derived(build_sites)

    @cached_property
    def electrostatic(self) -> np.ndarray:
        return energy.electrostatic(*self.sites)

    @cached_property
    def desolvation(self) -> np.ndarray:
        return energy.desolvation(*self.sites)

    @cached_property
    def features(self) -> np.ndarray:
        """The 282, named by `features.NAMES`."""
        return features.energy_features(self.electrostatic, self.desolvation)

    @property
    def neighbours(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Within each side, the atom pairs that a water cannot pass between, in both directions."""
        return [side.derived(surface.own_cover)[1:] for side in self.sides]

    @cached_property
    def accessible(self) -> list[np.ndarray]:
        """Each atom's accessible area in Å², with the other side taken away."""
        return list(map(surface.accessible, self.sides))

    @cached_property
    def buried(self) -> list[np.ndarray]:
        """The area in Å² that each atom loses on binding."""
        return [
            surface.buried(self.receptor, self.ligand, self.contacts),
            surface.buried(self.ligand, self.receptor, self.contacts.swapped()),
        ]

    @cached_property
    def homomer(self) -> bool:
        """Whether the same protein is on both sides. A peptide beside a longer chain does not count."""
        first, second = (
            [chain for chain in side.sequences if len(chain) >= min(30, max(map(len, side.sequences)))]
            for side in self.sides
        )
        return any(same_protein(a, b) for a in first for b in second)

    def oriented(self) -> "Interface":
        """The same interface in the orientation used for classification."""
        sizes = len(self.receptor.chain), len(self.ligand.chain)
        if not features.should_swap(*sizes, lambda: self.features):
            return self
        turned, known = Interface(self.ligand, self.receptor), vars(self)
        vars(turned).update(
            {name: known[name].T for name in ("electrostatic", "desolvation") if name in known}
        )
        if "contacts" in known:
            turned.contacts = self.contacts.swapped()
        return turned


@lru_cache(64)  # a chain is compared with each of its neighbours, and for several descriptors
def words_of(sequence: str) -> Mapping[str, int]:
    """Each word of five residues, and where it last starts."""
    return {sequence[k : k + 5]: k for k in range(len(sequence) - 4)}


def same_protein(first: str, second: str) -> bool:
    """Whether two sequences are copies of one protein, allowing for residues that either lacks."""
    a, b = words_of(first), words_of(second)
    shared = len(a.keys() & b.keys())
    return first == second or shared > SAME_PROTEIN * max(min(len(a), len(b)), max(len(a), len(b)) / 2)
