"""Rows of cells, and their columns as checked text or numbers."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from reportgen.core.errors import InputError, suggest
from reportgen.core.files import UNDECODABLE, PathLike

SPREADSHEET_ERRORS = ("#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!")
NO_NUMBER = {"", "-", "?", ".", "na", "n/a", "nan", "none", "null", "inf", "-inf", "infinity"}
PADDING = " \t\n\0\xa0\u2007\u202f\u3000\u200b\ufeff"
THOUSANDS = str.maketrans("'’−", "  -")
Cells = list[list[str]] | NDArray[np.object_]  # rows; an array where all are equally long
DECIMAL_MARKS = {".": ",", ",": "."}  # each with the mark that then groups thousands


def simple(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def shown(cell: str) -> str:
    """A cell as quoted in a message."""
    return repr(cell if len(cell) <= 40 else f"{cell[:40]}…")


def number(cell: str, mark: str) -> float | None:
    """The cell's value with this decimal mark, if it has one. Thousands may be grouped, and 90% is 0.9."""
    text = unicodedata.normalize("NFKC", cell).strip(PADDING).translate(THOUSANDS)
    if text.endswith("%") and text.count("%") == 1:
        percent = number(text[:-1], mark)
        return None if percent is None else percent / 100
    if DECIMAL_MARKS[mark] in text or " " in text:
        grouped = re.fullmatch(
            rf"([-+]?[1-9]\d{{0,2}}(?:[ {DECIMAL_MARKS[mark]}]\d{{3}})+)([{mark}]\d*)?", text
        )
        if not grouped:
            return None
        text = re.sub("[ .,]", "", grouped[1]) + (grouped[2] or "")
    with suppress(ValueError):
        value = float(text.replace(",", "."))
        return value if value - value == 0 and "_" not in text else None
    return None


def is_number(cell: str) -> bool:
    return not cell[:1].isalpha() and any(number(cell, mark) is not None for mark in DECIMAL_MARKS)


def trimmed(cells: Iterable[str]) -> list[str]:
    """A row without its cells' padding, and without empty cells at its end."""
    stripped = [cell.strip(PADDING) for cell in cells]
    while stripped and not stripped[-1]:
        stripped.pop()
    return stripped


def _are_bare_words(cells: list[str]) -> bool:
    """Whether all is ASCII after `#`, and so no space, control character or spreadsheet's error."""
    written = "".join(cells)
    return written.isascii() and np.frombuffer(written.encode(), np.uint8).min(initial=127) > ord("#")


def _plain_numbers(cells: list[str], marks: list[str]) -> NDArray[np.float64] | None:
    """The values, if every cell is a finite number with the file's decimal mark and no grouping."""
    written = "".join(cells)
    if "_" in written or (marks == [","] and "." in written):
        return None
    if marks == [","]:
        cells = [cell.replace(",", ".") for cell in cells]
    with suppress(ValueError):
        values = np.fromiter(map(float, cells), float, len(cells))
        return values if np.isfinite(values).all() else None
    return None


class Sheet:
    """Rows of one file. Row r has the cells `cells[r]`, and starts on line `lines[r]`."""

    def __init__(
        self,
        path: PathLike,
        header: list[str],
        marks: list[str],
        cells: Cells,
        lines: Sequence[int],
    ) -> None:
        self.path, self.header, self._cells, self.lines = path, header, cells, lines
        self.marks = marks  # the file's decimal mark, once known; shared by all its sheets
        self.widths = {cells.shape[1]} if isinstance(cells, np.ndarray) else set(map(len, cells))
        self.width = max(self.widths, default=0)

    @cached_property
    def cells(self) -> list[list[str]]:
        return self._cells.tolist() if isinstance(self._cells, np.ndarray) else self._cells

    def __len__(self) -> int:
        return len(self.lines)

    def error(self, row: int, cause: str, remedy: str = "") -> InputError:
        return InputError(cause, remedy, self.path, self.lines[row])

    def title(self, column: int) -> str:
        """The column as named in a message."""
        named = column < len(self.header) and self.header[column]
        return f"column {shown(self.header[column]) if named else column + 1}"

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that the header has."""
        known = list(map(simple, self.header))
        for name in names:
            if name in self.header or (simple(name) and simple(name) in known):
                return self.header.index(name) if name in self.header else known.index(simple(name))
        return None

    def need(self, *names: str) -> int:
        column = self.find(*names)
        if column is None:
            remedy = suggest(names[0], self.header[:50]) if self.header else "It has no header: give a number"
            raise InputError(f"has no column {shown(names[0])}", remedy, self.path)
        return column

    def raw(self, column: int) -> list[str]:
        """The cells as written; empty where a row is too short."""
        if isinstance(self._cells, np.ndarray) and column < self.width:
            return self._cells[:, column].tolist()
        return [cells[column] if column < len(cells) else "" for cells in self.cells]

    def rows(self, first: int = 0) -> Iterator[list[str]]:
        """Each row as text, from column `first` on."""
        for row, cells in enumerate(self.cells):
            yield [self.clean(cell, row, column) for column, cell in enumerate(cells[first:], first)]

    def text(self, column: int, required: bool = True) -> list[str]:
        """The cells without padding. A damaged one is refused, and so is an empty one if `required`."""
        cells = self.raw(column)
        if not _are_bare_words(cells):
            cells = [self.clean(cell, row, column) for row, cell in enumerate(cells)]
        if required and not all(cells):
            raise self.error(
                cells.index(""), f"{self.title(column)} is empty", "Fill it in, or remove the row"
            )
        return cells

    def clean(self, cell: str, row: int, column: int) -> str:
        """One cell without padding. A damaged one is refused."""
        cell = unicodedata.normalize("NFC", cell.strip(PADDING)).replace("\xa0", " ")
        if UNDECODABLE in cell:
            cause, remedy = "is not UTF-8 text", "Save the file as UTF-8"
        elif cell in SPREADSHEET_ERRORS:
            cause, remedy = "is a spreadsheet's error", "Mend or remove the row"
        elif cell and min(cell) < " ":
            cause, remedy = "holds a tab, line break or control character", "Remove it, or close the quotes"
        else:
            return cell
        raise self.error(row, f"{shown(cell)} in {self.title(column)} {cause}", remedy)

    def is_numeric(self, column: int) -> bool:
        """Whether most of the values are numbers; `numbers` then names any that is not."""
        cells = [cell for cell in self.raw(column)[:200] if cell.strip().casefold() not in NO_NUMBER]
        return 2 * sum(map(is_number, cells)) > len(cells)

    def numbers(self, column: int, needed: NDArray[np.bool_] | None = None) -> NDArray[np.float64]:
        """Finite numbers, written with decimal points or commas. Rows that are not `needed` read as 0."""
        cells = self.raw(column)
        if needed is not None and not needed.all():
            cells = [cell if keep else "0" for cell, keep in zip(cells, needed.tolist())]
        values = _plain_numbers(cells, self.marks)
        return self._formatted_numbers(cells, column) if values is None else values

    def matrix(self, columns: Sequence[int]) -> NDArray[np.float64]:
        """The `numbers` of several columns, rows × columns."""
        if max(columns, default=0) < min(self.widths):
            values = _plain_numbers([row[column] for row in self.cells for column in columns], self.marks)
            if values is not None:
                return values.reshape(len(self), len(columns))
        return np.array([self.numbers(column) for column in columns]).T

    def _formatted_numbers(self, cells: list[str], column: int) -> NDArray[np.float64]:
        """Numbers under the one decimal mark that fits them all. If both do, they must agree."""
        meanings = {mark: {cell: number(cell, mark) for cell in set(cells)} for mark in DECIMAL_MARKS}
        readings = {mark: [meaning[cell] for cell in cells] for mark, meaning in meanings.items()}
        fitting = [mark for mark, read in readings.items() if None not in read]
        if not fitting:
            row = max(read.index(None) for read in readings.values())
            if is_number(cells[row]):
                raise self.error(
                    row, f"{self.title(column)} mixes decimal points and commas", "Use one of them"
                )
            cause = f"{shown(cells[row])} in {self.title(column)} is not a finite number"
            raise self.error(row, cause, "Correct it, or remove the row")
        if len(fitting) == 1:
            self.marks[:] = fitting
        elif readings["."] != readings[","]:
            row = next(r for r, (x, y) in enumerate(zip(*readings.values())) if x != y)
            if not self.marks and "," in cells[row]:
                cause = (
                    f"the comma of {shown(cells[row])} in {self.title(column)} may mark decimals or thousands"
                )
                raise self.error(row, cause, "Save the numbers with decimal points and no grouping")
            fitting = self.marks or ["."]
        return np.array(readings[fitting[0]], dtype=float)


class SomeColumns(Sheet):
    """A sheet that holds only some of its columns, under their own numbers."""

    def __init__(self, like: Sheet, columns: dict[int, list[str]], lines: Sequence[int]) -> None:
        super().__init__(like.path, like.header, like.marks, [], lines)
        self.columns = columns

    def raw(self, column: int) -> list[str]:
        return self.columns[column]
