"""Delimited text as people save it, read a block at a time. Every input table comes through here."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain
from pathlib import Path

from reportgen.core.errors import InputError
from reportgen.core.files import MIB, PathLike, decode_blocks, read_blocks
from reportgen.core.tables.grid import Grid
from reportgen.core.tables.shape import (
    Row,
    commonest,
    counts_rows,
    find_header,
    find_separator,
    is_comment,
    is_index,
)
from reportgen.core.tables.sheet import PADDING, Sheet

MAX_BYTES = 4096 * MIB  # decompressed; STRING's human file with every channel is about a quarter of this
MAX_LINES = 25_000_000  # that file has 13.7 million
MAX_LINE_LENGTH = MIB
MAX_WHOLE_BYTES = 128 * MIB  # for a table that is held whole
BLOCK = 2 * MIB
MAX_HELD_BACK = 8 * MIB  # in wait for a closing quote
HEAD_LINES = 120
MAX_CELL_LINES = 100  # within quotes
NOT_TEXT = {
    b"PK\x03\x04": (
        "is a workbook or a zip archive",
        "Save the sheet as text (CSV or TSV), or unpack the archive",
    ),
    b"\xd0\xcf\x11\xe0": ("is an Excel workbook", "Save the sheet as text (CSV or TSV)"),
    b"BZh91AY": ("is compressed with bzip2", "Unpack it, or use gzip"),
    b"\xfd7zXZ": ("is compressed with xz", "Unpack it, or use gzip"),
    b"\x28\xb5\x2f\xfd": ("is compressed with zstd", "Unpack it, or use gzip"),
    b"\x1f\x8b": ("is gzipped twice", "Unpack it once"),
    b"%PDF": ("is a PDF", "Give the table as text"),
    b"version https://git-lfs": ("is a Git LFS pointer, not the data", "Run `git lfs pull`"),
}


class TextTable:
    """An open file: its first rows in `head`, and, once, all its rows from `sheets`."""

    def __init__(self, path: PathLike, limit: int = MAX_BYTES) -> None:
        self.path, self.limit = path, limit
        self._samples: dict[tuple[object, ...], Sheet] = {}
        self.suffixes = Path(str(path).lower()).suffixes
        blocks = read_blocks(path, limit, BLOCK)
        first = next(blocks, b"")
        for magic, (cause, remedy) in NOT_TEXT.items():
            if first.startswith(magic):
                raise InputError(cause, remedy, path)
        chunks = self._whole_lines(decode_blocks(chain([first], blocks)))
        opening = next(chunks, (1, ""))
        self._chunks = chain([opening], chunks)
        if re.match(r'\s*(<\?xml|<!doctype|<html|[\[{]\s*[\[{"])', opening[1], re.IGNORECASE):
            raise InputError("is a web page, XML or JSON, not a table", "Download it as delimited text", path)

        body, remarks = _first_lines(opening[1])
        self.separator = find_separator([line for _, line in body])
        commas = self.separator == ";" and any(re.search(r";[-\d. ]*\d,\d", line) for _, line in body)
        self.marks = [","] if commas else []
        comments = [
            Row(n, _trimmed(cells), len(cells), True)
            for number, line in remarks[-HEAD_LINES:]
            for n, cells in self._split([(number, line.lstrip("# ").replace('"', ""))])
        ]
        rows = [Row(n, _trimmed(cells), len(cells), False) for n, cells in self._split(body)]
        self.head = sorted(row for row in comments + rows if row.cells)
        if all(row.comment for row in self.head):
            raise InputError("has no rows", "Check the export or the download", path)

    def _whole_lines(self, texts: Iterable[str]) -> Iterator[tuple[int, str]]:
        """Pieces of text that end with a line, outside quotes, each with the number of its first line."""
        line, rest, counted = 1, "", False
        for text in texts:
            text = rest + text
            cut = text.rfind("\n") + 1
            if len(text) - cut > MAX_LINE_LENGTH:
                cause = f"has a line longer than the limit of {MAX_LINE_LENGTH:,} characters"
                raise InputError(cause, "Check that it is a table", self.path, line + text.count("\n"))
            if '"' in text and text.count('"', 0, cut) % 2 and len(text) < MAX_HELD_BACK:
                cut = 0
            if cut:
                yield line, text[:cut]
            line, rest = line + text.count("\n", 0, cut), text[cut:]
            if line > MAX_LINES // 50 and not counted and Path(self.path).is_file():
                # Counting is many times faster than parsing, so a file that is too long is refused early.
                counted = True
                for total in accumulate(block.count(b"\n") for block in read_blocks(self.path, self.limit)):
                    self._check_length(total)
            self._check_length(line - 1)
        if rest:
            yield line, rest if rest.endswith("\n") else rest + "\n"

    def _check_length(self, lines: int) -> None:
        if lines > MAX_LINES:
            raise InputError(f"has more than the limit of {MAX_LINES:,} lines", "Filter it first", self.path)

    def _split(self, lines: list[tuple[int, str]]) -> Iterator[tuple[int, list[str]]]:
        """Cells by the rules of CSV. A line whose quotes break them is split at every separator."""
        texts = [" ".join(line.split()) if self.separator == " " else line for _, line in lines]
        at = 0
        while at < len(texts):
            cells, taken = texts[at].split(self.separator), 1
            if '"' in texts[at]:
                following = (texts[i] + "\n" for i in range(at, min(at + MAX_CELL_LINES, len(texts))))
                reader = csv.reader(following, delimiter=self.separator, skipinitialspace=True, strict=True)
                try:
                    cells, taken = next(reader), reader.line_num
                except csv.Error:
                    cells = [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in cells]
            yield lines[at][0], cells
            at += taken

    def columns(self, header: Row | None, start: int) -> list[str]:
        """The header's names, with an empty one added for the row names that R writes without a heading."""
        if header is None:
            return []
        rows = [row for row in self.head if row.line >= start and not row.comment]
        names = [row.cells[0] for row in rows]
        if rows and len(set(names)) == len(names):
            filled = commonest([len(row.cells) for row in rows])[0] == len(header.cells) + 1
            written = commonest([row.written for row in rows])[0] == header.written + 1
            if (filled and (self.separator != "," or all(map(str.isdigit, names)))) or (
                written and len(rows) > 1 and counts_rows(names)
            ):
                return ["", *header.cells]
        return header.cells

    def sample(self, header: list[str], start: int) -> Sheet:
        """The rows of `head` from line `start` on."""
        if (key := (start, *header)) not in self._samples:
            rows = ((row.line, row.cells) for row in self.head if row.line >= start and not row.comment)
            self._samples[key] = self._ragged(header, rows)
        return self._samples[key]

    def sheets(self, header: list[str], start: int) -> Iterator[Sheet]:
        """The rows from line `start` on, without comments, empty rows and repeats of the header."""
        for line, text in self._chunks:
            if line < start:
                skipped = text.split("\n", start - line)
                line, text = line + len(skipped) - 1, skipped[-1]
            grid = Grid(self.path, header, self.marks, text.encode(), self.separator, line)
            sheet = grid or self._ragged(header, self._rows(line, text))
            if len(sheet):
                yield sheet

    def _rows(self, first: int, text: str) -> Iterator[tuple[int, list[str]]]:
        return self._split(
            [(n, line) for n, line in enumerate(text.split("\n"), first) if line and not is_comment(line)]
        )

    def _ragged(self, header: list[str], rows: Iterable[tuple[int, list[str]]]) -> Sheet:
        cells: list[str] = []
        starts, widths, lines = [], [], []
        for line, row in rows:
            while row and not row[-1].strip(PADDING):
                row.pop()
            if not row or (header and row[-1].strip() == header[-1] and _trimmed(row) == header):
                continue
            if header and len(row) > len(header):
                cause = f"has {len(row)} cells, and the header {len(header)}"
                raise InputError(
                    cause, "Name every column, and quote cells that hold the separator", self.path, line
                )
            starts.append(len(cells))
            widths.append(len(row))
            lines.append(line)
            cells += row
        return Sheet(self.path, header, self.marks, cells, starts, widths, lines)


def _first_lines(text: str) -> tuple[list[tuple[int, str]], list[tuple[int, str]]]:
    """The first lines with cells, and the comments high enough up to be a header, with their numbers."""
    body: list[tuple[int, str]] = []
    comments = []
    for number, found in enumerate(re.finditer("^.*$", text, re.MULTILINE), 1):
        if not is_comment(found[0]) and found[0].strip(PADDING + ',;"'):
            body.append((number, found[0]))
        elif is_comment(found[0]) and len(body) < 20:
            comments.append((number, found[0]))
        if len(body) == HEAD_LINES:
            break
    return body, [comment for comment in comments if body and comment[0] < body[-1][0]]


def _trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip(PADDING) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def read_table(path: PathLike) -> Sheet:
    """A whole table that has a header. A first column of row numbers is left out."""
    table = TextTable(path, MAX_WHOLE_BYTES)
    row, start = find_header(table.head)
    if row is None:  # a header that looks like data: the first row, or a comment just above it, as wide as it
        row = next(row for row in table.head if row.line >= start and not row.comment)
        above = [r for r in table.head if r.comment and r.line == row.line - 1 and table.separator != " "]
        row = next((r for r in above if len(r.cells) == len(row.cells)), row)
    header, start = table.columns(row, row.line + 1), row.line + 1
    sheets = list(table.sheets(header, start))
    if not sheets:
        raise InputError("has a header but no rows", "Check the export", path)
    skip = int(is_index(header[0]) and all(map(str.isdigit, sheets[0].raw(0))))
    cells: list[str] = []
    starts: list[int] = []
    widths: list[int] = []
    lines: list[int] = []
    for sheet in sheets:
        starts += [len(cells) + start + skip for start in sheet.starts]
        widths += [width - skip for width in sheet.widths]
        lines += sheet.lines
        cells += sheet.cells
    return Sheet(path, header[skip:], table.marks, cells, starts, widths, lines)
