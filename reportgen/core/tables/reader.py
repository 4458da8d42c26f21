"""Delimited text as people save it. Every input table comes through here."""

import os
import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reportgen.core.errors import InputError
from reportgen.core.files import MIB, PathLike
from reportgen.core.tables.lines import MAX_CELL_LINES, Block, is_comment, read_lines, split_rows
from reportgen.core.tables.shape import (
    Row,
    find_decimal_mark,
    find_header,
    find_separator,
    has_row_names,
    is_index,
)
from reportgen.core.tables.sheet import PADDING, Sheet, SomeColumns, trimmed

MAX_BYTES = 4096 * MIB  # decompressed; STRING's human file with every channel is about a quarter of this
MAX_WHOLE_BYTES = 128 * MIB  # for a table that is held as text
MAX_NUMBERS = 250_000_000  # for a table that is held as an array
HEAD_ROWS, HEAD_CHARACTERS = 120, 2 * MIB
HEADER_ROWS = 20  # a header is among this many rows


def checked_path(given: object) -> PathLike:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"a {type(given).__name__} stands where a table should", "Give the path of its file")
    return given


class TextTable:
    """An open file: its `separator`, its first rows in `head`, and, once, all its rows from `blocks`."""

    def __init__(self, path: PathLike, limit: int = MAX_BYTES) -> None:
        self.path = checked_path(path)
        blocks = read_lines(path, limit)
        opening, n_head = _opening(blocks)
        lines = opening[:n_head]
        if re.match(r'\s*(<\?xml|<!doctype|<html|[\[{]\s*[\[{"])', "\n".join(lines), re.IGNORECASE):
            raise InputError("is a web page, XML or JSON, not a table", "Download it as delimited text", path)

        self.separator = find_separator([line for line in lines if not is_comment(line)])
        self.blocks = split_rows(chain([opening], blocks), self.separator, path)
        with_open_quotes = opening[: n_head + MAX_CELL_LINES]
        first = (row for block in split_rows([with_open_quotes], self.separator, path) for row in zip(*block))
        rows = (Row(line, trimmed(cells), len(cells), False) for line, cells in first if line <= n_head)
        self.rows = [row for row in rows if row.cells]
        if not self.rows:
            raise InputError("has no rows", "Check the export or the download", path)
        self.marks = find_decimal_mark(self.rows, self.separator)
        self.head = sorted(self.rows + self._comments(lines[: self.rows[:HEADER_ROWS][-1].line]))

    def _comments(self, lines: list[str]) -> list[Row]:
        """Comments as rows, since many formats write their header as one."""
        comments = [(number, line) for number, line in enumerate(lines, 1) if is_comment(line)]
        return [
            Row(number, trimmed(cells), len(cells), True)
            for number, line in comments[-HEAD_ROWS:]
            for block in split_rows([[line.lstrip("#` ").replace('"', "")]], self.separator, self.path)
            for cells in block.rows
            if trimmed(cells)
        ]

    def body(self, header: bool | None = None) -> "Body":
        """The data, without any title. Unless `header` says whether there is one, it must be certain."""
        return self.below(*find_header(self.head, self.separator, header))

    def below(self, header: Row | None, start: int = 0) -> "Body":
        """The data under this header, from line `start` on. R's row names get an empty heading."""
        start = max(start, header.line + 1 if header else 0)
        rows = [row for row in self.rows if row.line >= start]
        names = header.cells if header else []
        if header and has_row_names(header, rows, self.separator):
            names = ["", *names]
        return Body(self, names, start)


def _has_cells(line: str) -> bool:
    return bool(line.strip(PADDING + ',;"')) and not is_comment(line)


def _opening(blocks: Iterator[list[str]]) -> tuple[list[str], int]:
    """The lines of the first blocks, and how many of them make the head."""
    lines: list[str] = []
    rows = characters = 0
    for block in blocks:
        lines += block
        for number, line in enumerate(block, len(lines) - len(block) + 1):
            rows, characters = rows + _has_cells(line), characters + len(line) + 1
            if (
                rows == HEAD_ROWS
                or (characters > HEAD_CHARACTERS and rows > 3)
                or characters > 8 * HEAD_CHARACTERS
            ):
                return lines, number
    return lines, len(lines)


def _is_tidy(sheet: Sheet) -> bool:
    """Whether every row ends in a word, and none in the last heading, as in most blocks of a large file."""
    last_cells = sheet.raw(sheet.width - 1) if sheet.width else [""]
    text = "".join(last_cells)
    blank = not all(last_cells) or not text.isascii() or " " in text or "\t" in text
    return not blank and not (sheet.header and sheet.header[-1] in last_cells)


class Body(NamedTuple):
    """The data of a table: its rows from line `start` on, under `header`, which is empty if it has none."""

    table: TextTable
    header: list[str]
    start: int

    def sample(self) -> Sheet:
        """The first rows."""
        rows = self.table.rows
        sheet = self._sheet(Block([row.line for row in rows], [row.cells for row in rows]))
        if not len(sheet):
            raise InputError("has a header but no rows", "Check the export", self.table.path)
        return sheet

    def sheets(self) -> Iterator[Sheet]:
        """All rows, in blocks. They can be read once."""
        return filter(len, map(self._sheet, self.table.blocks))

    def _sheet(self, block: Block) -> Sheet:
        """Without empty rows, empty cells at a row's end, and repeats of the header."""
        path, header, marks = self.table.path, self.header, self.table.marks
        first = bisect_left(block.lines, self.start)
        sheet = Sheet(path, header, marks, block.rows[first:], block.lines[first:])
        if not len(sheet) or not _is_tidy(sheet):
            rows = zip(sheet.lines, map(trimmed, sheet.cells))
            kept = {line: cells for line, cells in rows if cells and cells != header}
            sheet = Sheet(path, header, marks, list(kept.values()), list(kept))
        if header and sheet.width > len(header):
            row = next(row for row, cells in enumerate(sheet.cells) if len(cells) > len(header))
            cause = f"has {len(sheet.cells[row])} cells, and the header {len(header)}"
            raise sheet.error(row, cause, "Name every column, and quote cells that hold the separator")
        return sheet

    def read(
        self, text: Sequence[int], numbers: Sequence[int], max_rows: int
    ) -> tuple[Sheet, NDArray[np.float64]]:
        """All rows, as a sheet that holds only the columns `text`, and an array of the columns `numbers`.

        No other cell is kept, so a large table of measurements takes about the memory of its array.
        """
        path, values = self.table.path, array("d")
        columns: dict[int, list[str]] = {column: [] for column in text}
        lines: list[int] = []
        for sheet in self.sheets():
            lines += sheet.lines
            if len(lines) > max_rows:
                raise InputError(
                    f"has more than the limit of {max_rows:,} rows", "Give a sample of them", path
                )
            if len(lines) * len(numbers) > MAX_NUMBERS:
                cause = f"has more than the limit of {MAX_NUMBERS:,} numbers"
                raise InputError(cause, "Give fewer rows or columns", path)
            for column, cells in columns.items():
                cells += sheet.raw(column)
            values.frombytes(sheet.matrix(numbers).tobytes())
        matrix = np.frombuffer(values).reshape(len(lines), len(numbers))
        return SomeColumns(self.sample(), columns, lines), matrix


def open_table(path: PathLike, limit: int = MAX_BYTES) -> Body:
    """A table that has a header."""
    return TextTable(path, limit).body(header=True)


def read_table(path: PathLike) -> Sheet:
    """A whole table that has a header. A first column of row numbers is left out."""
    body = open_table(path, MAX_WHOLE_BYTES)
    numbered = is_index(body.header[0]) and all(map(str.isdigit, body.sample().raw(0)))
    sheets, skip = list(body.sheets()) or [body.sample()], int(numbered)
    rows = [cells[skip:] for sheet in sheets for cells in sheet.cells]
    return Sheet(
        path, body.header[skip:], body.table.marks, rows, [n for sheet in sheets for n in sheet.lines]
    )
