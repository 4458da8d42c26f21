"""Labelled interfaces, from a label table with its structures or from a feature table."""

import re
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

import numpy as np

from reportgen.core.cache import Cache
from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.tables.reader import read_table
from reportgen.core.tables.sheet import Sheet, shown, simple
from reportgen.core.tables.table import Table
from reportgen.core.workers import Workers
from reportgen.structure import features
from reportgen.structure.batch import OK, Task, measure_files, sides_of
from reportgen.structure.classification import descriptors
from reportgen.structure.classification.labels import LABELS, OBLIGATE, TRANSIENT
from reportgen.structure.families import families
from reportgen.structure.interface import Interface

SPELLINGS = {label: label for label in LABELS} | {"permanent": OBLIGATE, "nonobligate": TRANSIENT}
FLAGS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
HEADINGS = {
    "file": ("file", "filename", "path", "structure"),
    "pdb_id": ("pdb_id", "pdb", "pdb_code", "entry"),
    "chains": ("chains",),
    "family": ("family", "group", "cluster"),
    "basis": ("basis",),
    "split": ("split",),
}
SUFFIXES = (".cif.gz", ".cif", ".pdb.gz", ".pdb")
DECIMALS = 3  # of an energy feature, in kcal/mol


class Labelled(NamedTuple):
    """A feature table may lack what is optional here."""

    about: dict[str, list[str]]  # by `HEADINGS`; empty text where there is none, but for the family
    labels: np.ndarray  # of `LABELS`
    features: np.ndarray  # (n, 282)
    homomer: np.ndarray | None
    contacts: np.ndarray | None
    descriptors: list[dict[str, float]] | None
    families_from: str

    @property
    def obligate(self) -> np.ndarray:  # until the kinds use `labels`
        return self.labels == OBLIGATE

    def take(self, rows: np.ndarray) -> "Labelled":
        """Some of the rows, given by their indices or by a mask."""
        chosen = np.arange(len(self.labels))[rows]
        return Labelled(
            {name: [cells[row] for row in chosen] for name, cells in self.about.items()},
            self.labels[chosen],
            self.features[chosen],
            None if self.homomer is None else self.homomer[chosen],
            None if self.contacts is None else self.contacts[chosen],
            None if self.descriptors is None else [self.descriptors[row] for row in chosen],
            self.families_from,
        )

    def table(self) -> Table:
        """As a feature table."""
        columns: dict[str, Any] = {name: cells for name, cells in self.about.items() if any(cells)}
        columns["label"] = self.labels
        optional = {"homomer": self.homomer, "contacts": self.contacts}
        columns |= {name: values for name, values in optional.items() if values is not None}
        if self.descriptors:
            columns |= {name: [row[name] for row in self.descriptors] for name in descriptors.COLUMNS}
        return Table.from_columns(columns | dict(zip(features.NAMES, self.features.T)))

    def training_set(self) -> tuple[list[dict[str, float]], np.ndarray, list[str], np.ndarray]:
        """The arguments of `classifier.fit`."""
        assert self.descriptors is not None
        homomer = np.zeros(len(self.labels), bool) if self.homomer is None else self.homomer
        return self.descriptors, self.labels, self.about["family"], homomer


def measure(interface: Interface) -> dict[str, Any]:
    oriented = interface.oriented()
    return {
        "features": oriented.features.round(DECIMALS).tolist(),
        "descriptors": descriptors.describe(oriented),
        "homomer": oriented.homomer,
        "contacts": oriented.contact_count,
        "sequences": [sequence for side in oriented.sides for sequence in side.sequences],
    }


def from_structures(path: PathLike, folder: PathLike, workers: Workers, cache: Cache) -> Labelled:
    """Measure every row of a label table. Any row that cannot be measured is an error at its line."""
    sheet = read_table(path)
    about, labels = _about(sheet), _words(sheet, sheet.need("label", "class", "type"), SPELLINGS)
    tasks, values, digests = _tasks(sheet, about, Path(folder)), [], []
    for row, (task, outcome) in enumerate(zip(tasks, measure_files(tasks, measure, workers, cache))):
        if outcome.status != OK:
            raise sheet.error(row, f"{task.path}: {outcome.cause}", outcome.remedy)
        values.append(outcome.values[0])
        digests.append(outcome.sha256)
    columns = {name: [value[name] for value in values] for name in values[0]}
    about["chains"] = columns["chains"]
    source = _complete_families(about, digests, columns["sequences"])
    energies, homomer, contacts = (np.array(columns[name]) for name in ("features", "homomer", "contacts"))
    return Labelled(_public(about), labels, energies, homomer, contacts, columns["descriptors"], source)


def from_features(path: PathLike) -> Labelled:
    sheet = read_table(path)
    about, labels = _about(sheet), _words(sheet, sheet.need("label", "class", "type"), SPELLINGS)
    if sheet.find(features.NAMES[0]) is None:
        remedy = "Give the columns of `reportgen energy --features`, or use kind: table-classification"
        raise InputError(f"has no column '{features.NAMES[0]}'", remedy, path)

    def matrix(names: tuple[str, ...]) -> np.ndarray:
        return np.column_stack([sheet.numbers(sheet.need(name, _former(name))) for name in names])

    homomer, contacts, described = map(sheet.find, ("homomer", "contacts", descriptors.COLUMNS[0]))
    source = _complete_families(about, about["file"], [[]] * len(sheet))
    return Labelled(
        _public(about),
        labels,
        matrix(features.NAMES),
        None if homomer is None else _words(sheet, homomer, FLAGS),
        None if contacts is None else sheet.numbers(contacts),
        None
        if described is None
        else [dict(zip(descriptors.COLUMNS, r)) for r in matrix(descriptors.COLUMNS).tolist()],
        source,
    )


def _former(column: str) -> str:
    """A column's heading in a feature table of format 1."""
    for former, name in descriptors.RENAMED.items():
        column = column.replace(name, former)
    return column


def pdb_ids(path: PathLike) -> list[str]:
    """The entries of the rows that name no file: in lower case, sorted, each once."""
    sheet = read_table(path)
    about = _about(sheet)
    return sorted({_pdb_id(sheet, about, row) for row, file in enumerate(about["file"]) if not file})


def _about(sheet: Sheet) -> dict[str, list[str]]:
    found = {name: sheet.find(*headings) for name, headings in HEADINGS.items()}
    return {
        name: [""] * len(sheet) if c is None else sheet.text(c, required=False) for name, c in found.items()
    }


def _public(about: dict[str, list[str]]) -> dict[str, list[str]]:
    """With absolute paths, of any system, cut down to the file's name: a site never shows local paths."""
    paths = map(PureWindowsPath, about["file"])
    return about | {"file": [path.name if path.root else file for path, file in zip(paths, about["file"])]}


def _words(sheet: Sheet, column: int, meanings: Mapping[str, object]) -> np.ndarray:
    cells = sheet.text(column)
    for row, cell in enumerate(cells):
        if simple(cell) not in meanings:
            cause = f"{shown(cell)} in {sheet.title(column)} is not understood"
            raise sheet.error(row, cause, f"Use one of: {', '.join(meanings)}")
    return np.array([meanings[simple(cell)] for cell in cells])


def _pdb_id(sheet: Sheet, about: dict[str, list[str]], row: int) -> str:
    entry = about["pdb_id"][row]
    if not entry:
        raise sheet.error(row, "names no structure", "Fill in a column 'file' or a column 'pdb_id'")
    if not re.fullmatch(r"(pdb_[0-9a-z]{4})?[0-9][0-9a-z]{3}", entry.lower()):
        remedy = "Give four characters, such as 1brs; a spreadsheet turns ids like 1e96 into numbers"
        raise sheet.error(row, f"{shown(entry)} is not a PDB id", remedy)
    return entry.lower()


def _tasks(sheet: Sheet, about: dict[str, list[str]], folder: Path) -> list[Task]:
    tasks = []
    seen: dict[object, int] = {}
    for row, (file, chains) in enumerate(zip(about["file"], sheet.text(sheet.need("chains")))):
        if file:
            path, remedy = folder / file.replace("\\", "/"), "Check the name, and the folder of structures"
        else:
            entry, remedy = _pdb_id(sheet, about, row), "Download it with `reportgen fetch`"
            names = [folder / (stem + suffix) for stem in (entry, entry.upper()) for suffix in SUFFIXES]
            path = next(filter(Path.is_file, names), names[0])
        if not path.is_file():
            raise sheet.error(row, f"there is no file {path}", remedy)
        try:
            sides = frozenset(map(frozenset, sides_of(chains)))
        except InputError as error:
            raise sheet.error(row, error.cause, error.remedy) from error
        if seen.setdefault((path, sides), row) != row:
            cause = f"repeats the interface of line {sheet.lines[seen[path, sides]]}"
            raise sheet.error(row, cause, "List each interface once")
        tasks.append(Task(path, chains))
    return tasks


def _complete_families(about: dict[str, list[str]], files: list[str], sequences: list[list[str]]) -> str:
    """Derive the families unless every row names one, and say where they come from."""
    if all(about["family"]):
        return "the table"
    cells = zip(about["family"], map(str.lower, about["pdb_id"]), files)
    keys = [[key for key in enumerate(row) if key[1]] for row in cells]
    about["family"] = [f"f{number}" for number in families(keys, sequences)]
    return "the sequences" if any(sequences) else "file names and PDB ids alone"
