"""From a file's records to its protein: one conformer of each residue that belongs to a chain."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from reportgen.errors import InputError
from reportgen.structure import names
from reportgen.structure.atoms import Structure, spans, text
from reportgen.structure.parameters import ATOMS, HEAVY_SLOTS, OXT, RESIDUE_TYPES, C, N
from reportgen.structure.records import Records, characters, numbers, run_starts

PEPTIDE_BOND = 2.0  # Å, the longest C–N distance that joins two residues
MAX_CHAINS = 10_000  # the largest virus shells have a few thousand
UNNAMED_CHAIN = "_"
_NOT_PROTEIN, _UNUSUAL = -2, -1
_TYPE_OF = dict.fromkeys(names.WATER | names.NUCLEOTIDES, _NOT_PROTEIN) | names.STANDARD
_COMPLETE = (ATOMS.name != "").reshape(-1, HEAVY_SLOTS)[:, :OXT].sum(axis=1)


def protein_of(
    records: Records, parents: Callable[[], dict[bytes, bytes]], counts: dict[str, int], predicted: bool
) -> Structure:
    """`counts` is extended with what is kept and left out."""
    if records.alternate.any():
        before = len(records.xyz)
        records = _one_conformer(records)
        counts["alternate atoms left out"] = before - len(records.xyz)
    written = records.labels["name"].tolist()
    known = {name: _TYPE_OF.get(name.strip().upper(), _UNUSUAL) for name in set(written)}
    standard = np.fromiter(map(known.__getitem__, written), np.intp, len(written))
    residue_type = np.maximum(standard, names.ALANINE)
    if len(unusual := np.flatnonzero(standard == _UNUSUAL)):
        residue_type[unusual] = _parent_types([written[run].strip() for run in unusual], parents())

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

    residues = np.flatnonzero((standard != _NOT_PROTEIN) & (sizes > 0))
    doubtful = (standard < 0) | records.hetero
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
    absent = _COMPLETE[residue_type] - sizes + (atom_in[:, OXT] >= 0)
    counts["missing heavy atoms"] = int(absent[residues].sum())
    if len(atoms) < records.size[residues].sum():
        counts |= _dropped_atoms(records.name[~usable & kept.take(run)])
    counts |= _renamed_and_dropped(records, residue_type, kept)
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


def _parent_types(unusual: list[bytes], parents: dict[bytes, bytes]) -> list[int]:
    """The parent that the file names, else the one in our table, else alanine."""
    return [
        names.STANDARD.get(parents.get(name, b""), names.MODIFIED.get(name, names.ALANINE))
        for name in unusual
    ]


def _one_conformer(records: Records) -> Records:
    """Of each residue's alternates, keep the label with the highest mean occupancy, the first on a tie."""
    run = np.repeat(np.arange(len(records.size)), records.size)
    marked = np.flatnonzero(records.alternate)
    occupancy = np.nan_to_num(numbers(records.occupancy[marked]), posinf=0, neginf=0).tolist()
    by_run: dict[int, dict[int, list[float]]] = {}
    for index, label, value in zip(run[marked].tolist(), records.alternate[marked].tolist(), occupancy):
        by_run.setdefault(index, {}).setdefault(label, []).append(value)

    # A residue may span several runs: neighbours when its alternates differ in type, and distant ones when a
    # file lists a whole stretch under one label and then again under the next.
    place = (records.labels["number"], records.labels["insertion"], records.chain, records.model)
    owner = np.arange(len(records.size))
    seen: dict[tuple[object, ...], int] = {}
    residues: dict[int, dict[int, list[float]]] = {}
    for index, key in zip(by_run, zip(*(column[list(by_run)].tolist() for column in place))):
        first = seen.get(key)
        if first is None or (owner[index - 1] != first and residues[first].keys() & by_run[index].keys()):
            follows_shared_atoms = index > 0 and key == tuple(column[index - 1] for column in place)
            first = seen[key] = index - follows_shared_atoms
        owner[index] = first
        for label, values in by_run[index].items():
            residues.setdefault(first, {}).setdefault(label, []).extend(values)

    chosen = np.zeros(len(owner), np.uint8)
    for first, labels in residues.items():
        chosen[first] = max(labels, key=lambda label: round(sum(labels[label]) / len(labels[label]), 6))
    named = records.labels.copy()
    for index, labels in by_run.items():
        if chosen[owner[index]] in labels:
            named[owner[index]] = records.labels[index]
    owner = owner.take(run)
    atoms = np.flatnonzero((records.alternate == 0) | (records.alternate == chosen.take(owner)))
    atoms = atoms[np.argsort(owner[atoms], kind="stable")]
    per_atom = (column.take(atoms, axis=0) for column in records[:5])
    return Records(*per_atom, np.bincount(owner[atoms], minlength=len(named)), named, *records[7:])


def _in_chains(
    records: Records, residues: np.ndarray, doubtful: np.ndarray, atom_in: np.ndarray
) -> np.ndarray:
    """Those residues that are standard ATOM records, or that a peptide bond joins to a neighbour in their chain."""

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
    return np.repeat(chain, np.diff(starts, append=len(residues))), chains


def _dropped_atoms(atom_names: np.ndarray) -> dict[str, int]:
    first, second = characters(atom_names)[:, :2].T
    letter = np.where(first < ord("A"), second, first)
    hydrogens = int(np.count_nonzero((letter == ord("H")) | (letter == ord("D"))))
    return {"hydrogens left out": hydrogens, "unknown or repeated atoms left out": len(letter) - hydrogens}


def _renamed_and_dropped(records: Records, residue_type: np.ndarray, kept: np.ndarray) -> dict[str, int]:
    counts = Counter[str]()
    written = records.labels["name"]
    for name, count in Counter(written[~kept & (records.size > 0)].tolist()).items():
        plain = name.strip()
        what = (
            "waters" if plain in names.WATER else "nucleotides" if plain in names.NUCLEOTIDES else text(name)
        )
        counts[f"{what} left out"] += count
    for (name, kind), count in Counter(zip(written[kept].tolist(), residue_type[kept].tolist())).items():
        if text(name) != RESIDUE_TYPES[kind] or kind >= 20:
            counts[f"{text(name)} read as {_CHARGES_USED.get(RESIDUE_TYPES[kind], RESIDUE_TYPES[kind])}"] += (
                count
            )
    return counts


_CHARGES_USED = {
    "HIS": "HIS (neutral, proton on ND1)",
    "HIE": "HIS (neutral, proton on NE2)",
    "HIP": "HIS (charge +1)",
    "ASP": "ASP (charge -1)",
    "GLU": "GLU (charge -1)",
    "LYS": "LYS (charge +1)",
    "ARG": "ARG (charge +1)",
    "CYS": "CYS (neutral)",
}
