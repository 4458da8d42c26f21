"""From a file's records to its protein: one conformer of each residue that belongs to a chain."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import run_starts, spans
from reportgen.core.errors import InputError
from reportgen.structure.annotations import Annotations
from reportgen.structure.atoms import Source, Structure, text
from reportgen.structure.io import backbone, names
from reportgen.structure.io.alternates import one_conformer
from reportgen.structure.io.records import Parsed, Records, characters, run_sizes, stops_early
from reportgen.structure.parameters import HEAVY_SLOTS, OXT, OXYGEN, SIZES, N

MAX_CHAINS = 10_000  # the largest virus shells have a few thousand
UNNAMED_CHAIN = "_"


class _Sorted(NamedTuple):
    """Records sorted into the slots of their residues."""

    residue_type: np.ndarray  # per run
    role: np.ndarray
    atom_in: np.ndarray  # (run, slot): the first record of that atom, or −1
    run: np.ndarray  # per record
    slot: np.ndarray
    usable: np.ndarray


def _sort(records: Records, meanings: names.Meanings) -> _Sorted:
    residue_type, role = meanings.of(records.labels["name"])
    run = np.repeat(np.arange(len(role)), records.size)
    slot = names.slots_of(records.name, residue_type.take(run))
    # Slot −1 lands in an extra, last column.
    cell, serial = run * (HEAVY_SLOTS + 1) + (slot & HEAVY_SLOTS), np.arange(len(run))
    atom_in = np.full((len(role), HEAVY_SLOTS + 1), -1)
    atom_in.ravel()[cell[::-1]] = serial[::-1]
    atom_in[:, HEAVY_SLOTS] = -1
    return _Sorted(residue_type, role, atom_in, run, slot, atom_in.take(cell) == serial)


def protein_of(parsed: Parsed, counts: dict[str, int]) -> Structure:
    """`counts` is extended with what is kept and left out."""
    records = every_conformer = parsed.records
    if records.alternate.any():
        records = one_conformer(records)
        counts["alternate atoms left out"] = len(every_conformer.xyz) - len(records.xyz)
    meanings = names.Meanings(parsed.parents)
    found = _sort(records, meanings)
    if ((found.slot == N) > found.usable).any():
        records = every_conformer = backbone.split_repeats(records, found.run, found.slot)
        found = _sort(records, meanings)
    residue_type, role, atom_in, run, slot, usable = found
    atoms = np.flatnonzero(usable)
    sizes = np.bincount(run.take(atoms), minlength=len(role))

    residues = np.flatnonzero((role != names.NOT_PROTEIN) & (sizes > 0))
    doubtful = (role == names.UNUSUAL) | records.hetero
    if doubtful[residues].any():
        residues = backbone.in_chains(records, residues, doubtful, atom_in, every_conformer)
    if not len(residues):
        raise InputError("has no protein chain", "Give a structure with amino acids in ATOM records")
    absent = (SIZES[residue_type] - sizes + (atom_in[:, OXT] >= 0))[residues]
    if parsed.open_end and residues[-1] == run[-1] and _lacks_backbone(atom_in[residues]):
        raise stops_early(parsed.open_end)
    chain, chains = _chains(records, residues)
    order = np.argsort(chain, kind="stable")
    residues, chain = residues[order], chain[order]
    atoms = atoms.take(spans((np.cumsum(sizes) - sizes)[residues], sizes[residues]))

    counts = {"chains": len(chains), "residues": len(residues), "atoms": len(atoms)} | counts
    counts["missing heavy atoms"] = int(absent.sum())
    kept, written = np.zeros(len(role), bool), records.labels["name"]
    kept[residues] = True
    if len(atoms) < records.size[residues].sum():
        counts |= _dropped_atoms(records.name[~usable & kept.take(run)])
    counts |= _tally(written[~kept & (records.size > 0)], _left_out)
    counts |= _tally(written[kept & (role != names.USUAL)], meanings.reading)
    residue = np.repeat(np.arange(len(residues)), sizes[residues])
    fields = ("name", "number", "insertion")
    labels = {field: np.char.strip(records.labels[field]).astype(str) for field in fields}
    listed = Annotations(chain=np.char.strip(records.chain).astype(str), size=records.size, **labels)
    return Structure(
        Annotations(
            xyz=records.xyz.take(atoms, axis=0),
            b_factor=records.b_factor.take(atoms),
            kind=(residue_type[residues] * HEAVY_SLOTS).take(residue) + slot.take(atoms),
            residue=residue,
            record=atoms,
        ),
        Annotations(**labels).take(residues).set(chain=chain, position=residues),
        chains,
        Source({what: count for what, count in counts.items() if count}, text(parsed.method), listed),
    )


def _lacks_backbone(atom_in: np.ndarray) -> bool:
    """Whether the last residue lacks its O, which most have. Whole files often lack a last side chain."""
    absent = atom_in[:, OXYGEN] < 0
    return bool(absent[-1] and absent.mean() < 0.5)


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
    counts: dict[str, int] = {}
    for name, count in Counter(names_in_file.tolist()).items() if len(names_in_file) else ():
        what = wording(name.strip())
        counts[what] = counts.get(what, 0) + count
    return counts


def _left_out(name: bytes) -> str:
    what = "waters" if name in names.WATER else "nucleotides" if name in names.NUCLEOTIDES else text(name)
    return f"{what} left out"
