"""A text file as rows of cells, a block of lines at a time. numpy and `csv` do the splitting."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.files import MIB, PathLike, decode_blocks, read_blocks
from reportgen.core.tables.sheet import SPREADSHEET_ERRORS, Cells

MAX_LINES = 25_000_000  # STRING's human file has 13.7 million
MAX_LINE_LENGTH = 4 * MIB
MAX_CELL_LINES = 100  # within quotes
BLOCK = MIB // 8
AS_TEXT, UNPACK = "Save the sheet as text (CSV or TSV)", "Unpack it, or use gzip"
NOT_A_TABLE = {
    b"PK\x03\x04": ("is a workbook or a zip archive", f"{AS_TEXT}, or unpack the archive"),
    b"\xd0\xcf\x11\xe0": ("is an Excel workbook", AS_TEXT),
    b"BZh91AY": ("is compressed with bzip2", UNPACK),
    b"\xfd7zXZ": ("is compressed with xz", UNPACK),
    b"\x28\xb5\x2f\xfd": ("is compressed with zstd", UNPACK),
    b"\x1f\x8b": ("is gzipped twice", "Unpack it once"),
    b"%PDF": ("is a PDF", "Give the table as text"),
    b"version https://git-lfs": ("is a Git LFS pointer, not the data", "Run `git lfs pull`"),
}


class Block(NamedTuple):
    lines: Sequence[int]  # where each row starts, counted from 1
    rows: Cells


def is_comment(line: str) -> bool:
    """Lines that start with `#`, and the fences of text pasted from Markdown."""
    return line.startswith(("#", "```")) and not line.startswith(SPREADSHEET_ERRORS)


def read_lines(path: PathLike, limit: int) -> Iterator[list[str]]:
    """The file's lines, without their ends, in blocks."""
    blocks = read_blocks(path, limit, BLOCK)
    first = next(blocks, b"")
    for signature, (cause, remedy) in NOT_A_TABLE.items():
        if first.startswith(signature):
            raise InputError(cause, remedy, path)
    unfinished, count, counted = "", 0, False
    for text in decode_blocks(chain([first], blocks)):
        lines = (unfinished + text.replace("\0", " ")).split("\n")
        unfinished = lines.pop()
        count += len(lines)
        if len(unfinished) > MAX_LINE_LENGTH:
            cause = f"has a line longer than the limit of {MAX_LINE_LENGTH:,} characters"
            raise InputError(cause, "Check that it is a table", path, count + 1)
        _check_length(count, path)
        if count > MAX_LINES // 50 and not counted and Path(path).is_file():
            _count_ahead(path, limit)
            counted = True
        yield lines
    yield [unfinished]


def _count_ahead(path: PathLike, limit: int) -> None:
    """Counting lines is many times faster than reading them, so a file that is too long is refused early."""
    count = 0
    for block in read_blocks(path, limit):
        count += block.count(b"\n")
        _check_length(count, path)


def _check_length(lines: int, path: PathLike) -> None:
    if lines > MAX_LINES:
        raise InputError(f"has more than the limit of {MAX_LINES:,} lines", "Filter it first", path)


def split_rows(blocks: Iterable[list[str]], separator: str, path: PathLike) -> Iterator[Block]:
    """The rows of all lines but comments. A space as `separator` stands for any run of spaces and tabs."""
    first = 1
    waiting: list[str] = []  # lines from a quote on that the next block may close
    for block in chain(blocks, [None]):
        lines = waiting + (block or [])
        found, used = _split_grid(lines, first, separator), len(lines)
        if found is None:
            try:
                found, used = _split_singly(lines, first, separator, more=block is not None)
            except csv.Error as error:
                cause = f"has a cell longer than the limit of {csv.field_size_limit():,} characters"
                raise InputError(cause, "Check that it is a table", path) from error
        first, waiting = first + used, lines[used:]
        if found.lines:
            yield found


def _split_grid(lines: list[str], first: int, separator: str) -> Block | None:
    """The rows as an array, if all are equally long and there is no quote, comment or empty line."""
    text = "".join(lines)
    if not text.strip() or any(sign in text for sign in '"#`'):
        return None
    delimiter = None if separator == " " else separator
    try:
        grid = np.loadtxt(lines, object, comments=None, delimiter=delimiter, ndmin=2, encoding="utf-8")
    except ValueError:
        return None
    return Block(range(first, first + len(lines)), grid) if len(grid) == len(lines) else None


def _cells(lines: Iterable[str], separator: str, quotes: bool = True) -> Iterator[list[str]]:
    quotechar = '"' if quotes else None
    return csv.reader(lines, delimiter=separator, quotechar=quotechar, skipinitialspace=True, strict=True)


def _split_singly(lines: list[str], first: int, separator: str, more: bool) -> tuple[Block, int]:
    """The rows of any lines, and how many of the lines they take.

    A quoted cell may span lines. In a line that breaks the rules of CSV, quotes are ordinary text.
    """
    if separator == " ":
        lines = [" ".join(line.split()) for line in lines]
    numbers, rows, at = [], [], 0
    while at < len(lines):
        if is_comment(lines[at]):
            at += 1
            continue
        following = (lines[i] + "\n" for i in range(at, min(at + MAX_CELL_LINES, len(lines))))
        try:
            cells = next(_cells(following, separator))
            taken = 1 + "".join(cells).count("\n")
        except csv.Error:
            if more and len(lines) - at < MAX_CELL_LINES:
                break
            as_text = next(_cells([lines[at]], separator, quotes=False))
            cells, taken = [re.sub(r'^"([^"]*)"\s*$', r"\1", cell) for cell in as_text], 1
        numbers.append(first + at)
        rows.append(cells)
        at += taken
    return Block(numbers, rows), at
