"""From a file's records to its protein: one conformer of each residue that belongs to a chain."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from reportgen.errors import InputError
from reportgen.structure import names
from reportgen.structure.alternates import one_conformer
from reportgen.structure.atoms import Structure, spans, text
from reportgen.structure.parameters import HEAVY_SLOTS, OXT, SIZES, C, N
from reportgen.structure.records import Records, characters, run_sizes, run_starts

PEPTIDE_BOND = 2.0  # Å, the longest C–N distance that joins two residues
MAX_CHAINS = 10_000  # the largest virus shells have a few thousand
UNNAMED_CHAIN = "_"


def protein_of(
    records: Records, parents: Callable[[], dict[bytes, bytes]], counts: dict[str, int], predicted: bool
) -> Structure:
    """`counts` is extended with what is kept and left out."""
    if records.alternate.any():
        before = len(records.xyz)
        records = one_conformer(records)
        counts["alternate atoms left out"] = before - len(records.xyz)
    written = records.labels["name"]
    meanings = names.Meanings(parents)
    residue_type, role = meanings.of(written)

    # `atom_in[run, slot]` is the first record of that atom, or −1. The extra column takes all other records.
    run = np.repeat(np.arange(len(written)), records.size)
    slot = names.slots_of(records.name, residue_type.take(run))
    cell = run * (HEAVY_SLOTS + 1) + (slot & HEAVY_SLOTS)
    serial = np.arange(len(run))
    atom_in = np.full((len(written), HEAVY_SLOTS + 1), -1)
    atom_in.ravel()[cell[::-1]] = serial[::-1]
    atom_in[:, HEAVY_SLOTS] = -1
    usable = atom_in.take(cell) == serial
    sizes = np.bincount(run[usable], minlength=len(written))

    residues = np.flatnonzero((role != names.NOT_PROTEIN) & (sizes > 0))
    doubtful = (role == names.UNUSUAL) | records.hetero
    if doubtful[residues].any():
        residues = _in_chains(records, residues, doubtful, atom_in)
    if not len(residues):
        raise InputError("has no protein chain", "Give a structure with amino acids in ATOM records")
    chain, chains = _chains(records, residues)
    order = np.argsort(chain, kind="stable")
    residues, chain = residues[order], chain[order]
    atoms = np.flatnonzero(usable).take(spans((np.cumsum(sizes) - sizes)[residues], sizes[residues]))

    kept = np.zeros(len(written), bool)
    kept[residues] = True
    counts = {"chains": len(chains), "residues": len(residues), "atoms": len(atoms)} | counts
    absent = SIZES[residue_type] - sizes + (atom_in[:, OXT] >= 0)
    counts["missing heavy atoms"] = int(absent[residues].sum())
    if len(atoms) < records.size[residues].sum():
        counts |= _dropped_atoms(records.name[~usable & kept.take(run)])
    counts |= _tally(written[~kept & (records.size > 0)], _left_out)
    counts |= _tally(written[kept & (role != names.USUAL)], meanings.reading)
    return Structure(
        records.xyz.take(atoms, axis=0),
        records.b_factor.take(atoms),
        np.repeat(residue_type[residues] * HEAVY_SLOTS, sizes[residues]) + slot.take(atoms),
        np.repeat(np.arange(len(residues)), sizes[residues]),
        chain,
        records.labels.take(residues),
        chains,
        {what: count for what, count in counts.items() if count},
        predicted,
    )


def _in_chains(
    records: Records, residues: np.ndarray, doubtful: np.ndarray, atom_in: np.ndarray
) -> np.ndarray:
    """The residues that are standard ATOM records, or that a peptide bond joins to a neighbour."""

    def position(runs: np.ndarray, slot: int) -> np.ndarray:
        atoms = atom_in[runs, slot]
        return np.where(atoms[:, None] >= 0, records.xyz.take(atoms, axis=0), np.nan)

    def bonded(before: np.ndarray, after: np.ndarray) -> np.ndarray:
        gap = position(before, C) - position(after, N)
        same_chain = (records.chain[before] == records.chain[after]) & (
            records.model[before] == records.model[after]
        )
        return same_chain & (np.einsum("ij,ij->i", gap, gap) < PEPTIDE_BOND**2)

    residues = residues[~doubtful[residues] | (atom_in[residues, N] >= 0) | (atom_in[residues, C] >= 0)]
    links = np.flatnonzero(doubtful[residues[:-1]] | doubtful[residues[1:]])
    links = links[bonded(residues[links], residues[links + 1])]
    belongs = ~doubtful[residues]
    belongs[links] = belongs[links + 1] = True
    return residues[belongs]


def _chains(records: Records, residues: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Each residue's chain, and the chains' names. Further copies of chain A are A-2, A-3 and so on."""
    columns = [column.take(residues) for column in (records.chain, records.model, records.piece)]
    starts = run_starts(*columns)
    index: dict[tuple[bytes, int, int], int] = {}
    chain = [
        index.setdefault(key, len(index)) for key in zip(*(column[starts].tolist() for column in columns))
    ]
    if len(index) > MAX_CHAINS:
        raise InputError(f"has more than the limit of {MAX_CHAINS:,} chains", "Keep only the chains you need")
    given = [text(name) or UNNAMED_CHAIN for name, _, _ in index]
    taken, copies, chains = set(given), Counter[str](), []
    for name in given:
        copies[name] += 1
        while copies[name] > 1 and f"{name}-{copies[name]}" in taken:
            copies[name] += 1
        chains.append(f"{name}-{copies[name]}" if copies[name] > 1 else name)
    return np.repeat(chain, run_sizes(starts, len(residues))), chains


def _dropped_atoms(atom_names: np.ndarray) -> dict[str, int]:
    first, second = characters(atom_names)[:, :2].T
    letter = np.where(first < ord("A"), second, first)
    hydrogens = int(np.count_nonzero((letter == ord("H")) | (letter == ord("D"))))
    return {"hydrogens left out": hydrogens, "unknown or repeated atoms left out": len(letter) - hydrogens}


def _tally(names_in_file: np.ndarray, wording: Callable[[bytes], str]) -> dict[str, int]:
    counts = Counter[str]()
    for name, count in Counter(names_in_file.tolist()).items():
        counts[wording(name.strip())] += count
    return counts


def _left_out(name: bytes) -> str:
    what = "waters" if name in names.WATER else "nucleotides" if name in names.NUCLEOTIDES else text(name)
    return f"{what} left out"
