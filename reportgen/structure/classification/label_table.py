"""The rows of a label table: which interface each names, and its label. Bad rows are reported together."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.tables.reader import read_table
from reportgen.core.tables.sheet import NO_NUMBER, shown, simple
from reportgen.structure.batch import Task
from reportgen.structure.classification.labels import BIOLOGICAL, CRYSTAL, LABELS, OBLIGATE, TRANSIENT
from reportgen.structure.pairs import sides_of

T = TypeVar("T")
HEADINGS = {
    "file": ("file", "filename", "path", "structure"),
    "pdb_id": ("pdb_id", "pdb", "pdb_code", "entry"),
    "chains": ("chains",),
    "assembly": ("assembly",),
    "family": ("family", "group", "cluster"),
    "basis": ("basis",),
    "split": ("split",),
}
SPELLINGS = {label: label for label in LABELS} | {
    "permanent": OBLIGATE,
    "non-obligate": TRANSIENT,
    "crystal contact": CRYSTAL,
    "crystal packing": CRYSTAL,
    "bio": BIOLOGICAL,  # these two are EPPIC's
    "xtal": CRYSTAL,
}
MISSING = {*NO_NUMBER, "#n/a", "unknown"}  # as spreadsheets, R and people write an empty cell
SUFFIXES = (".cif.gz", ".cif", ".pdb.gz", ".pdb")
MOST_SHOWN = 100  # problems


class LabelTable:
    """`about` has a column of text for each of `HEADINGS`. Problems are collected until `check` is called."""

    def __init__(self, path: PathLike) -> None:
        self.sheet = read_table(path)
        self.problems: list[InputError] = []
        self.about = {name: self.column(self.sheet.find(*headings)) for name, headings in HEADINGS.items()}
        self.about["split"] = list(map(simple, self.about["split"]))

    def each_row(self, read: Callable[[int], T]) -> dict[int, T]:
        """What `read` gives for the rows on which it raises no error."""
        found = {}
        for row in range(len(self.sheet)):
            try:
                found[row] = read(row)
            except InputError as error:
                self.complain(row, error.cause, error.remedy)
        return found

    def complain(self, row: int, cause: str, remedy: str) -> None:
        self.problems.append(self.sheet.error(row, cause, remedy))

    def check(self) -> None:
        if len(self.problems) == 1:
            raise self.problems[0]
        if self.problems:
            ordered = sorted(self.problems, key=lambda problem: problem.line or 0)
            lines = [f"\n  {InputError(p.cause, p.remedy, line=p.line)}" for p in ordered[:MOST_SHOWN]]
            which = f", of which these are the first {MOST_SHOWN}" if len(ordered) > MOST_SHOWN else ""
            raise InputError(f"has {len(ordered):,} problems{which}:{''.join(lines)}", "", self.sheet.path)

    def column(self, column: int | None) -> list[str]:
        """The cells, which are empty where they are missing or the column is."""
        if column is None:
            return [""] * len(self.sheet)
        raw = self.sheet.raw(column)

        def cell(row: int) -> str:
            return "" if raw[row].strip().casefold() in MISSING else self.sheet.clean(raw[row], row, column)

        cells = self.each_row(cell)
        return [cells.get(row, "") for row in range(len(raw))]

    def words(self, column: int, meanings: Mapping[str, T]) -> list[T]:
        """The meaning of each cell that has one."""
        known, cells = {simple(word): value for word, value in meanings.items()}, self.sheet.raw(column)

        def meaning(row: int) -> T:
            if simple(cells[row]) not in known:
                title, cell = self.sheet.title(column), cells[row].strip()
                cause = f"{shown(cell)} in {title} is not understood" if cell else f"{title} is empty"
                raise InputError(cause, f"Use one of: {', '.join(meanings)}")
            return known[simple(cells[row])]

        return list(self.each_row(meaning).values())

    def labels(self) -> list[str]:
        column = self.sheet.find("label", "class", "type")
        if column is None:
            remedy = f"Add one that gives each row one of: {', '.join(LABELS)}"
            raise InputError("has no column 'label'", remedy, self.sheet.path)
        return self.words(column, SPELLINGS)

    def pdb_id(self, row: int) -> str:
        entry = self.about["pdb_id"][row]
        if not entry:
            raise InputError("names no structure", "Fill in a column 'file' or a column 'pdb_id'")
        if not re.fullmatch(r"(pdb_[0-9a-z]{4})?[0-9][0-9a-z]{3}", entry.lower()):
            remedy = "Give four characters, such as 1brs; a spreadsheet turns ids like 1e96 into numbers"
            raise InputError(f"{shown(entry)} is not a PDB id", remedy)
        return entry.lower()

    def tasks(self, folder: Path) -> dict[int, Task]:
        """By row, for the rows that name an interface in a file of this folder."""
        self.sheet.need("chains")
        first_row: dict[object, int] = {}

        def task(row: int) -> Task:
            path, chains, assembly = self._path(row, folder), self.about["chains"][row], self._assembly(row)
            sides = frozenset(map(frozenset, sides_of(chains)))
            earlier = first_row.setdefault((path.resolve(), sides, assembly), row)
            if earlier != row:
                cause = f"repeats the interface of line {self.sheet.lines[earlier]}"
                raise InputError(cause, "List each interface once")
            return Task(path, chains, assembly)

        return self.each_row(task)

    def _path(self, row: int, folder: Path) -> Path:
        if file := self.about["file"][row]:
            paths, remedy = [folder / file.replace("\\", "/")], "Check the name, and the folder of structures"
        else:
            entry, remedy = self.pdb_id(row), "Download it with `reportgen fetch`"
            paths = [folder / (stem + suffix) for stem in (entry, entry.upper()) for suffix in SUFFIXES]
        found = next(filter(os.path.isfile, paths), None)
        if found is None:
            raise InputError(f"there is no file {paths[0]}", remedy)
        return found

    def _assembly(self, row: int) -> int | None:
        cell = self.about["assembly"][row]
        if cell and not re.fullmatch(r"[1-9][0-9]{0,5}(\.0)?", cell):
            raise InputError(f"{shown(cell)} is not the number of an assembly", "Give one, or leave it empty")
        return int(float(cell)) if cell else None
