"""Alternate locations: one whole conformer of each residue."""

from dataclasses import dataclass, field

import numpy as np

from reportgen.structure.io.records import Records, numbers

Occupancies = dict[bytes, list[float]]  # of a residue's atoms, by alternate label


@dataclass
class _Residue:
    """A residue may span several runs: neighbours when its alternates differ in type, and distant ones when a
    file lists a whole stretch under one label and then again under the next."""

    first_run: int
    runs: list[int] = field(default_factory=list)
    occupancies: Occupancies = field(default_factory=dict)

    def likeliest(self) -> bytes:
        """The label with the highest mean occupancy, the first on a tie."""
        means = {label: round(sum(values) / len(values), 6) for label, values in self.occupancies.items()}
        return max(means, key=means.__getitem__)


def one_conformer(records: Records) -> Records:
    """Each residue's shared atoms and those of its likeliest alternate, gathered in its first run."""
    by_run = _occupancies_by_run(records)
    owner, name = np.arange(len(records.runs)), records.runs.name.copy()
    chosen = np.zeros(len(owner), records.atoms.alternate.dtype)
    for residue in _residues(records, by_run):
        label = chosen[residue.first_run] = residue.likeliest()
        owner[residue.runs] = residue.first_run
        name[residue.first_run] = records.runs.name[max(run for run in residue.runs if label in by_run[run])]
    alternate = records.atoms.alternate
    kept = np.flatnonzero((alternate == b"") | (alternate == chosen[owner[records.run_of_atom()]]))
    return Records(records.atoms, records.runs.set(name=name)).gathered(kept, owner)


def _occupancies_by_run(records: Records) -> dict[int, Occupancies]:
    marked = np.flatnonzero(records.atoms.alternate != b"")
    occupancy = np.nan_to_num(numbers(records.atoms.occupancy[marked]), posinf=0, neginf=0)
    columns = records.run_of_atom()[marked], records.atoms.alternate[marked], occupancy
    by_run: dict[int, Occupancies] = {}
    for run, label, value in zip(*(column.tolist() for column in columns)):
        by_run.setdefault(run, {}).setdefault(label, []).append(value)
    return by_run


def _residues(records: Records, by_run: dict[int, Occupancies]) -> list[_Residue]:
    """A run joins the last residue of its number if it follows on directly, or brings only new labels."""
    runs = records.runs
    columns = runs.number, runs.insertion, runs.chain, runs.segment, runs.model
    addresses = list(zip(*(column.tolist() for column in columns)))
    residues: list[_Residue] = []
    latest: dict[tuple[object, ...], _Residue] = {}
    for run, occupancies in by_run.items():
        residue = latest.get(addresses[run])
        if not residue or (residue.runs[-1] != run - 1 and residue.occupancies.keys() & occupancies.keys()):
            follows_shared_atoms = run > 0 and addresses[run - 1] == addresses[run]
            residue = latest[addresses[run]] = _Residue(run - 1 if follows_shared_atoms else run)
            residues.append(residue)
        residue.runs.append(run)
        for label, values in occupancies.items():
            residue.occupancies.setdefault(label, []).extend(values)
    return residues
