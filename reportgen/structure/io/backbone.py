"""What peptide bonds say about residues where a file's names, numbers or order do not."""

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.structure.io import names
from reportgen.structure.io.records import Records, run_sizes
from reportgen.structure.neighbours import pairs_within
from reportgen.structure.parameters import C, N

PEPTIDE_BOND = 2.0  # Å, the longest C–N distance that joins two residues


def _bonded(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return ((a - b) ** 2).sum(axis=1) < PEPTIDE_BOND**2


def _positions(records: Records, atoms: np.ndarray) -> np.ndarray:
    return np.where(atoms[:, None] >= 0, records.xyz.take(atoms, axis=0), np.nan)


def _same_chain(records: Records, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return (records.chain[a] == records.chain[b]) & (records.model[a] == records.model[b])


def split_repeats(records: Records, run: np.ndarray, slot: np.ndarray) -> Records:
    """Divide neighbours that share a name and number: a further N in another place starts a residue."""
    nitrogens = np.flatnonzero(slot == N)
    earlier, later = nitrogens[:-1], nitrogens[1:]
    further = later[(run[earlier] == run[later]) & ~_bonded(records.xyz[earlier], records.xyz[later])]
    starts = np.union1d(run_starts(run), further)
    return records.with_runs(run[starts])._replace(size=run_sizes(starts, len(run)))


def in_chains(
    records: Records,
    residues: np.ndarray,
    doubtful: np.ndarray,
    atom_in: np.ndarray,
    every_conformer: Records,
) -> np.ndarray:
    """Of these runs, in chain order: the standard ATOM records, and others that a peptide bond joins."""
    residues = residues[~doubtful[residues] | (atom_in[residues, N] >= 0) | (atom_in[residues, C] >= 0)]
    unsure = doubtful[residues]
    if not unsure.any():
        return residues
    nitrogen, carbon = (_positions(records, atom_in[residues, slot]) for slot in (N, C))
    linked = _bonded(carbon[:-1], nitrogen[1:]) & _same_chain(records, residues[:-1], residues[1:])
    stretch = np.concatenate([[0], np.cumsum(~linked)])
    firsts = run_starts(stretch)
    lengths = run_sizes(firsts, len(stretch))
    belongs = np.bincount(stretch, ~unsure) > 0
    loose, place = np.flatnonzero(~belongs), residues[firsts].astype(float)
    belongs |= lengths > 1

    # A stretch with no standard residue may still be bonded: to one listed elsewhere, as in files that put
    # HETATM records last, or to an alternate that was not kept. It then goes right before or after that one.
    if len(loose):
        starts, ends = firsts[loose], firsts[loose] + lengths[loose] - 1
        slot = names.slots_of(every_conformer.name, np.array(names.ALANINE))
        run = np.repeat(np.arange(len(every_conformer.size)), every_conformer.size)
        for own, partner, offset in ((carbon[ends], N, -0.5), (nitrogen[starts], C, 0.5)):
            present, atoms = np.flatnonzero(np.isfinite(own[:, 0])), np.flatnonzero(slot == partner)
            i, j, _ = pairs_within(own[present], every_conformer.xyz[atoms], PEPTIDE_BOND)
            i, other = present[i], run[atoms[j]]
            found = ~doubtful[other] & _same_chain(records, residues[starts[i]], other)
            belongs[loose[i[found]]], place[loose[i[found]]] = True, other[found] + offset
    order = np.argsort(np.where(np.isin(stretch, loose), place[stretch], residues), kind="stable")
    return residues[order][belongs[stretch][order]]
