"""The shape of a table, from its first lines: the separator, the header, and where the data start."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from reportgen.core.tables.sheet import NO_NUMBER, SPREADSHEET_ERRORS, is_number, simple

# A column's name is made of these, as in `protein_a`, `Gene Name 2`, `V1` or `Interactor A (UniProt)`.
COLUMN_WORDS = (
    "protein|prot|gene|node|vertex|interactor|partner|orf|locus|bait|prey|source|target|from|to|first|second|"
    "name|symbol|uniprot|entrez|ensembl|accession|entry|identifier|id|systematic|standard|official|"
    "complex|cluster|member|subunit|domain|pfam|family|weight|score|label|class|column|col|var"
)
COLUMN_NAME = re.compile(rf"(?:(?:{COLUMN_WORDS})(?:e?s)?[ab12]?){{1,4}}\d?|[vxp][12]")
DIGITS = "0123456789"


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped, and without empty ones at the end
    written: int  # the number of cells, with those
    comment: bool


def is_comment(line: str) -> bool:
    """Lines that start with `#`, and the fences of text pasted from Markdown."""
    return line.startswith(("#", "```")) and not line.startswith(SPREADSHEET_ERRORS)


def commonest(values: Sequence[int]) -> tuple[int, int]:
    """The most frequent value, the larger of equals, and its count."""
    return max(Counter(values).items(), key=lambda item: item[::-1])


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether the cells are 0, 1, 2, … or 1, 2, 3, …"""
    return any(cells == [str(first + i) for i in range(len(cells))] for first in (0, 1))


def is_index(heading: str) -> bool:
    """Whether a first column with this heading holds the row names of R or pandas."""
    return simple(heading) in ("", "unnamed0")


def find_separator(lines: Sequence[str]) -> str:
    """A tab, semicolon, comma or bar; or a space, which stands for any run of spaces and tabs."""
    lines = re.sub(r'(?<![^\s,;|])"(?:[^"]|"")*"', "q", "\n".join(lines)).split("\n")
    words = {len(line.split()) for line in lines}

    def usual(found: Sequence[object]) -> bool:
        """In half the lines, or in half the later ones, which are past any title."""
        return any(2 * sum(map(bool, part)) >= len(part) for part in (found, found[len(found) // 2 :]))

    if any("\t" in line for line in lines):
        if len(words) == 1 and len({len(re.findall("\t+", line.strip())) for line in lines}) > 1:
            return " "  # columns of single words, typed with tabs here and spaces there
        if usual(["\t" in line for line in lines]):
            return "\t"
    if usual([len(re.findall(r"[^\s,;]  +", line)) > 2 for line in lines]):
        return " "  # aligned columns, whatever their text holds
    # In `A B 0,5` and `A;0,5` the comma is a decimal one.
    decimal = re.compile(r"(?<=[\s;])(-?\d+),(?=[\de-]+\s*(;|$))")
    lines = [decimal.sub(r"\1.", line) if ";" in line or line.split()[2:] else line for line in lines]
    marks = [mark for mark in ";,|" if usual([mark in line for line in lines])]
    if "|" in marks and (len(marks) > 1 or words != {1}):
        marks.remove("|")  # it also stands inside ids, as in `sp|P12345|NAME`
    regular = {mark: commonest([line.count(mark) for line in lines if mark in line])[1] for mark in marks}
    return max(regular, key=regular.__getitem__, default=" ")


def are_names(cells: Sequence[str], data: Sequence[str], least: int = 2) -> bool:
    """Whether `least` cells are usual names of columns, which `gene1` is not if `data` has `gene7`."""
    stems = {cell.rstrip(DIGITS) for cell in data}
    names = [c for c in cells[:200] if COLUMN_NAME.fullmatch(simple(c)) and c.rstrip(DIGITS) not in stems]
    return len(names) >= (1 if [cell.casefold() for cell in cells[:2]] == ["a", "b"] else least)


def pattern_of(cell: str) -> str:
    """`YAL001C` and `YBR123W` share the pattern `a9a`."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "a", cell))


class _Data:
    """What a table's data look like, from the later half of its first rows, and how a row compares."""

    def __init__(self, rows: Sequence[list[str]]) -> None:
        later = rows[len(rows) // 2 :]
        self.width = commonest([len(cells) for cells in later])[0]
        columns = [[r[c] for r in later[:20] if c < len(r) and r[c]] for c in range(min(self.width, 40))]
        self.cells = [cell for column in columns for cell in column] if len(rows) > 1 else []
        self.numeric = [
            c for c, column in enumerate(columns) if 2 * sum(map(is_number, column)) > len(column)
        ]
        patterns = {
            c: set(map(pattern_of, column)) for c, column in enumerate(columns) if c not in self.numeric
        }
        self.numbered = {c: found for c, found in patterns.items() if found and all("9" in p for p in found)}
        self.seen = Counter(cell for cells in rows for cell in set(cells[:40]))

    def has_numbers(self, cells: list[str]) -> bool:
        return 2 * sum(c < len(cells) and is_number(cells[c]) for c in self.numeric) > len(self.numeric)

    def is_named(self, cells: list[str]) -> bool:
        """Usual names of columns, or the numbers that pandas gives to columns of text."""
        numbers = cells[1:] if cells[0] == "" else cells
        if len(cells) == self.width > len(self.numeric) + 1 and numbers[:1] == ["0"] and counts_rows(numbers):
            return True
        return are_names(cells, self.cells, 1 if self.numeric else 2) and not self.has_numbers(cells)

    def is_data(self, cells: list[str]) -> bool:
        recurs = any(self.seen[cell] > 1 and not is_number(cell) for cell in cells[:3] if cell)
        alike = [pattern_of(cells[c]) in found for c, found in self.numbered.items() if c < len(cells)]
        like = (len(cells) >= self.width and self.has_numbers(cells)) or recurs or (any(alike) and all(alike))
        return like and not self.is_named(cells)

    def is_worded(self, cells: list[str]) -> bool:
        """Words where the data have numbers, or plain words above ids that are numbered or in capitals."""
        if self.numeric:
            above = [cells[c] for c in self.numeric if c < len(cells)]
            return any(cell.casefold() not in NO_NUMBER and not is_number(cell) for cell in above)
        if len(self.cells) < 6 or not all(re.fullmatch(r"[A-Za-z][A-Za-z_. ]*", cell) for cell in cells):
            return False
        capitals = all(cell.isupper() and len(cell) > 1 for cell in self.cells)
        unlike = capitals or len(self.numbered) == self.width
        return unlike and not any(cell[1:].isupper() for cell in cells)


def _is_title(cells: list[str]) -> bool:
    """A lone phrase, Excel's `sep=;`, or a detail such as `Exported by:`."""
    return cells[0].endswith(":") or (len(cells) == 1 and (" " in cells[0] or cells[0].startswith("sep=")))


def find_header(head: Sequence[Row]) -> tuple[Row | None, int]:
    """The header, if there is one, and the line on which the data start. Above both is the title."""
    # A header that comes again, where files were joined, must not look like data.
    rows = sorted({tuple(row.cells): row for row in reversed(head) if not row.comment}.values())
    rows = list(dropwhile(lambda row: _is_title(row.cells), rows)) or rows
    data = _Data([row.cells for row in rows])
    first = next((i for i, row in enumerate(rows) if data.is_data(row.cells)), len(rows))
    # An empty line sets apart a title that has as many words as the table has columns.
    lines = {row.line for row in head}
    gaps = [i + 1 for i, row in enumerate(rows[: min(first, len(rows) - 1)]) if row.line + 1 not in lines]
    apart = [i for i in gaps if len(rows[i - 1].cells) != data.width or data.is_worded(rows[i - 1].cells)]

    full = [row for row in rows[:first] if sum(map(bool, row.cells)) >= max(2, data.width - 1)]
    full = [row for row in full if len(row.cells) == data.width] or full
    below = [row for row in full if apart and row.line >= rows[apart[-1]].line] or full
    headers = [row for row in full if data.is_named(row.cells)][-1:]
    headers += [row for row in below[:1] if data.is_worded(row.cells) and len(row.cells) <= data.width]
    if headers:
        return headers[0], headers[0].line + 1

    start = apart[-1] if apart else 0
    while (
        start < min(first, len(rows) - 1)
        and len(rows[start].cells) > data.width
        and data.is_worded(rows[start].cells)
    ):
        start += 1
    above = [row for row in head if row.comment and row.line < rows[min(first, len(rows) - 1)].line][-3:]
    header = next((row for row in above if len(row.cells) == data.width and data.is_named(row.cells)), None)
    return header, max(rows[start].line, header.line + 1 if header else 0)
