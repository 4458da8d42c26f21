"""Alternate locations: one whole conformer of each residue."""

import numpy as np

from reportgen.structure.io.decimals import numbers
from reportgen.structure.io.records import Records


def one_conformer(records: Records) -> Records:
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
    return records.with_atoms(atoms)._replace(
        size=np.bincount(owner[atoms], minlength=len(named)), labels=named
    )
