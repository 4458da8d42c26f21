"""From a file's records to its protein: one conformer of each residue that belongs to a chain."""

from collections import Counter
from functools import cached_property

import numpy as np

from reportgen.core.arrays import spans
from reportgen.core.errors import InputError
from reportgen.structure.annotations import Annotations
from reportgen.structure.atoms import Structure
from reportgen.structure.io import molecules, names
from reportgen.structure.io.alternates import one_conformer
from reportgen.structure.io.backbone import Backbone, gather_strays, in_chains, split_repeats
from reportgen.structure.io.names import Role
from reportgen.structure.io.placeholders import without_placeholders
from reportgen.structure.io.records import Parsed, Records, stops_early
from reportgen.structure.parameters import CA, HEAVY_SLOTS, OXT, OXYGEN, SIZES, C, N
from reportgen.structure.source import LATER_BLOCKS, Source


class Slotted:
    """Records, with each heavy atom of an amino acid given its slot in its residue."""

    def __init__(self, records: Records, parents: dict[str, str]) -> None:
        self.records, self.run = records, records.run_of_atom()
        self.residue_type, self.role = names.meanings(records.runs.name, parents)
        self.slot = names.slots_of(records.atoms.name, self.residue_type[self.run])
        known = np.flatnonzero(self.slot >= 0)
        # (run, slot): the record of that atom, or −1. Of repeats, the first is written last, and stays.
        self.atom_in = np.full((len(records.runs), HEAVY_SLOTS), -1)
        self.atom_in[self.run[known[::-1]], self.slot[known[::-1]]] = known[::-1]
        self.used = np.zeros(len(self.run), bool)
        self.used[self.atom_in[self.atom_in >= 0]] = True
        self.size = np.bincount(self.run[self.used], minlength=len(records.runs))

    @cached_property
    def backbone(self) -> Backbone:
        atoms = self.atom_in[:, [N, CA, C]].T
        nitrogen, alpha, carbon = np.where(
            atoms[..., None] >= 0, self.records.atoms.xyz.take(atoms, axis=0), np.nan
        )
        return Backbone(nitrogen, alpha, carbon, self.atom_in[:, OXT] >= 0)

    @cached_property
    def strays(self) -> np.ndarray:
        """Per run, whether it holds atoms of an amino acid but neither its N nor its Cα."""
        rootless = (self.atom_in[:, [N, CA]] < 0).all(axis=1)
        return rootless & (self.size > 0) & (self.role <= Role.OTHER_NAME)

    def atoms_of(self, runs: np.ndarray) -> np.ndarray:
        first = np.cumsum(self.size) - self.size
        return np.flatnonzero(self.used)[spans(first[runs], self.size[runs])]


def protein_of(parsed: Parsed, notes: dict[str, int]) -> Structure:
    """`notes` join the counts of what is kept and left out."""
    records = every_conformer = without_placeholders(parsed.records)
    notes = notes | {"placeholder atoms left out": len(parsed.records.atoms) - len(records.atoms)}
    notes[LATER_BLOCKS] = parsed.later_blocks
    if not len(records.atoms):
        raise InputError("has only placeholders: no atom has a position", "Give a structure with coordinates")
    if (records.atoms.alternate != b"").any():
        records = one_conformer(records)
        notes["alternate atoms left out"] = len(every_conformer.atoms) - len(records.atoms)
    slotted = Slotted(records, parsed.parents)
    if ((slotted.slot == N) & ~slotted.used).any():
        records = every_conformer = split_repeats(records, slotted.slot)
        slotted = Slotted(records, parsed.parents)
    if slotted.strays.any():
        records = gather_strays(records, slotted.strays)
        slotted = Slotted(records, parsed.parents)

    residues = _amino_acids(slotted, every_conformer)
    if parsed.open_end and residues[-1] == slotted.run[-1] and _last_lacks_backbone(slotted, residues):
        if not (slotted.size[residues[-1]] == 1 and slotted.atom_in[residues[-1], N] >= 0):
            raise stops_early(parsed.open_end)
        notes["files that end on a lone N, read as whole"] = 1  # as crystallographers often leave a chain
    residues, chain, chains, divisions = molecules.divide(
        records.runs, residues, slotted.backbone, parsed.header.experimental
    )
    notes["further molecules under one chain name"] = divisions
    atoms = slotted.atoms_of(residues)

    hydrogen = np.zeros(len(slotted.run), bool)
    hydrogen[~slotted.used] = names.are_hydrogens(records.atoms.name[~slotted.used])
    listed = records.runs.set(size=np.bincount(slotted.run[~hydrogen], minlength=len(records.runs)))
    counts = {"chains": len(chains), "residues": len(residues), "atoms": len(atoms)} | notes
    counts |= _changes(slotted, residues, hydrogen, parsed.parents)
    kept = records.atoms.take(atoms)
    return Structure(
        Annotations(
            xyz=kept.xyz,
            b_factor=kept.b_factor,
            kind=slotted.residue_type[slotted.run[atoms]] * HEAVY_SLOTS + slotted.slot[atoms],
            residue=np.repeat(np.arange(len(residues)), slotted.size[residues]),
            record=kept.record,
            **({"plddt": kept.plddt} if "plddt" in kept else {}),
        ),
        Annotations(
            chain=chain,
            name=listed.name[residues],
            number=listed.number[residues],
            insertion=listed.insertion[residues],
            position=residues,
        ),
        chains,
        Source(parsed.header, {what: count for what, count in counts.items() if count}, listed),
    )


def _amino_acids(slotted: Slotted, every_conformer: Records) -> np.ndarray:
    """The runs that are residues of a protein chain."""
    residues = np.flatnonzero((slotted.role != Role.NOT_PROTEIN) & (slotted.size > 0))
    doubtful = (slotted.role == Role.UNUSUAL) | slotted.records.runs.hetero
    residues = in_chains(residues, doubtful, slotted.backbone, every_conformer)
    if not len(residues):
        raise InputError("has no protein chain", "Give a structure with amino acids in ATOM records")
    return residues


def _last_lacks_backbone(slotted: Slotted, residues: np.ndarray) -> bool:
    """Whether the last residue lacks its O, which most have. Whole files often lack a last side chain."""
    absent = slotted.atom_in[residues, OXYGEN] < 0
    return bool(absent[-1] and absent.mean() < 0.5)


def _changes(
    slotted: Slotted, residues: np.ndarray, hydrogen: np.ndarray, parents: dict[str, str]
) -> dict[str, int]:
    """Counts of what the protein lacks, and of what was left out or renamed."""
    runs = slotted.records.runs
    kept = np.zeros(len(runs), bool)
    kept[residues] = True
    dropped = ~slotted.used & kept[slotted.run]
    present = slotted.size - (slotted.atom_in[:, OXT] >= 0)
    counts = Counter(
        {
            "missing heavy atoms": int((SIZES[slotted.residue_type] - present)[residues].sum()),
            "hydrogens left out": int((dropped & hydrogen).sum()),
            "unknown or repeated atoms left out": int((dropped & ~hydrogen).sum()),
        }
    )
    for name, count in Counter(runs.name[~kept & (runs.size > 0)].tolist()).items():
        counts[f"{names.group_of(name)} left out"] += count
    for name, count in Counter(runs.name[kept & (slotted.role != Role.USUAL)].tolist()).items():
        counts[f"{name} read as {names.reading(name, parents)}"] += count
    return counts
