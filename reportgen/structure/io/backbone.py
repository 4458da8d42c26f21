"""What peptide bonds say about residues where a file's names, numbers or order do not."""

from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.structure.annotations import Annotations
from reportgen.structure.io import names
from reportgen.structure.io.records import Records
from reportgen.structure.neighbours import pairs_within
from reportgen.structure.parameters import PEPTIDE_BOND, C, N


class Backbone(NamedTuple):
    """Per run, the positions of N, Cα and C (NaN where absent), and whether it has a terminal oxygen."""

    nitrogen: np.ndarray
    alpha: np.ndarray
    carbon: np.ndarray
    has_oxt: np.ndarray


def bonded(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return ((a - b) ** 2).sum(axis=-1) < PEPTIDE_BOND**2


def _same_chain(runs: Annotations, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (runs.chain[a] == runs.chain[b]) & (runs.model[a] == runs.model[b])


def split_repeats(records: Records, slot: np.ndarray) -> Records:
    """Divide neighbours that share a name and number: a further N in another place starts a residue."""
    run, xyz, nitrogens = records.run_of_atom(), records.atoms.xyz, np.flatnonzero(slot == N)
    earlier, later = nitrogens[:-1], nitrogens[1:]
    further = later[(run[earlier] == run[later]) & ~bonded(xyz[earlier], xyz[later])]
    starts = np.union1d(run_starts(run), further)
    return Records(records.atoms, records.runs.take(run[starts]).set(size=np.diff(starts, append=len(run))))


def gather_strays(records: Records, stray: np.ndarray) -> Records:
    """Join each `stray` run to the last residue before it with its name and number, if there is one.

    Programs that complete a model may list the atoms that they add after all the others.
    """
    runs = records.runs
    columns = runs.name, runs.number, runs.insertion, runs.chain, runs.segment, runs.model
    owner, latest = np.arange(len(runs)), dict[tuple[object, ...], int]()
    for run, address in enumerate(zip(*(column.tolist() for column in columns))):
        if stray[run]:
            owner[run] = latest.get(address, run)
        else:
            latest[address] = run
    return records.gathered(np.arange(len(records.atoms)), owner)


def in_chains(
    residues: np.ndarray, doubtful: np.ndarray, ends: Backbone, every_conformer: Records
) -> np.ndarray:
    """Of these runs, in chain order: those that are not `doubtful`, and others that a peptide bond joins."""
    can_bond = np.isfinite(ends.nitrogen[:, 0]) | np.isfinite(ends.carbon[:, 0])
    residues = residues[(~doubtful | can_bond)[residues]]
    if not doubtful[residues].any():
        return residues
    before, after = residues[:-1], residues[1:]
    linked = bonded(ends.carbon[before], ends.nitrogen[after]) & _same_chain(
        every_conformer.runs, before, after
    )
    stretch = np.concatenate([[0], np.cumsum(~linked)])  # residues bonded one to the next
    lengths = np.bincount(stretch)
    first, last = residues[np.cumsum(lengths) - lengths], residues[np.cumsum(lengths) - 1]
    loose = np.flatnonzero(np.bincount(stretch, ~doubtful[residues]) == 0)

    # A stretch with no standard residue may still be bonded: to one listed elsewhere, as in files that put
    # HETATM records last, or to an alternate that was not kept. It then goes right before or after that one.
    belongs, rank = np.ones(len(lengths), bool), first.astype(float)
    belongs[loose] = lengths[loose] > 1
    for runs, xyz, partner_slot, side in ((last, ends.carbon, N, -0.5), (first, ends.nitrogen, C, 0.5)):
        which, partner = _partners(runs[loose], xyz, partner_slot, doubtful, every_conformer)
        belongs[loose[which]], rank[loose[which]] = True, partner + side
    order = np.argsort(rank[stretch], kind="stable")
    return residues[order][belongs[stretch][order]]


def _partners(
    runs: np.ndarray, xyz: np.ndarray, slot: int, doubtful: np.ndarray, records: Records
) -> tuple[np.ndarray, np.ndarray]:
    """Which `runs` have their atom at `xyz` bonded to the `slot` of a standard residue, and to which."""
    present = np.flatnonzero(np.isfinite(xyz[runs, 0]))
    if not len(present):
        return present, present
    atoms = np.flatnonzero(names.slots_of(records.atoms.name, np.array(names.ALANINE)) == slot)
    i, j, _ = pairs_within(xyz[runs[present]], records.atoms.xyz[atoms], PEPTIDE_BOND)
    which, partner = present[i], records.run_of_atom()[atoms[j]]
    found = ~doubtful[partner] & _same_chain(records.runs, runs[which], partner)
    return which[found], partner[found]
