"""The three things inferred from a table's first lines: its separator, decimal mark and header row."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

from reportgen.core.tables.sheet import NO_NUMBER, PADDING, is_number, simple

# A column's name is made of these, as in `protein_a`, `Gene Name 2`, `V1` or `Interactor A (UniProt)`.
COLUMN_WORDS = (
    "protein|prot|gene|node|vertex|interactor|partner|orf|locus|bait|prey|source|target|from|to|first|second|"
    "name|symbol|uniprot|entrez|ensembl|accession|entry|identifier|id|systematic|standard|official|"
    "complex|cluster|member|subunit|domain|pfam|family|weight|score|label|class|column|col|var|"
    "left|right|ppi|pair|edge|head|tail|uid|interaction|hgnc|approved|alias|synonym|prev|previous"
)
COLUMN_NAME = re.compile(rf"(?:(?:{COLUMN_WORDS})(?:e?s)?[ab12]?){{1,4}}\d?|[vxp][12]")
DIGITS = "0123456789"
ONE_HEADER = "Keep one row of headings; if this row is data, move it further down"


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped, and without empty ones at the end
    written: int  # the number of cells, with those
    comment: bool


def most(verdicts: Sequence[object]) -> bool:
    return 2 * sum(map(bool, verdicts)) > len(verdicts)


def commonest(values: Sequence[int]) -> tuple[int, int]:
    """The most frequent value, the larger of equals, and its count."""
    return max(Counter(values).items(), key=lambda item: item[::-1])


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether the cells are 0, 1, 2, … or 1, 2, 3, …"""
    return any(cells == [str(first + i) for i in range(len(cells))] for first in (0, 1))


def is_index(heading: str) -> bool:
    """Whether a first column with this heading holds the row names of R or pandas."""
    return simple(heading) in ("", "unnamed0")


def has_row_names(header: Row, rows: Sequence[Row], separator: str) -> bool:
    """Whether each row starts with a name of its own that has no heading, as R writes them."""
    names = [row.cells[0] for row in rows]
    if not rows or len(set(names)) < len(names):
        return False
    if commonest([len(row.cells) for row in rows])[0] == len(header.cells) + 1:
        return separator != "," or all(map(str.isdigit, names))  # else `A,B,0,5` has a decimal comma
    one_more = commonest([row.written for row in rows])[0] == header.written + 1
    return one_more and len(rows) > 1 and counts_rows(names)


def find_separator(lines: Sequence[str]) -> str:
    """A tab, semicolon, comma or bar; or a space, which stands for any run of spaces and tabs."""
    unquoted = re.sub(r'(?<![^\s,;|])"(?:[^"]|"")*"', "q", "\n".join(lines)).strip()
    lines = [line for line in unquoted.split("\n") if line.strip(PADDING + ",;")] or [""]
    last_paragraph = unquoted.rpartition("\n\n")[2].split("\n")
    words = {len(line.split()) for line in lines}

    def usual(found: Sequence[object]) -> bool:
        """In half the lines, or in half the later ones, which are past any title."""
        return any(2 * sum(map(bool, part)) >= len(part) for part in (found, found[len(found) // 2 :]))

    if any("\t" in line for line in lines):
        if len(words) == 1 and len({len(re.findall("\t+", line.strip())) for line in lines}) > 1:
            return " "  # columns of single words, typed with tabs here and spaces there
        if usual(["\t" in line for line in lines]) or all("\t" in line for line in last_paragraph):
            return "\t"
    if usual([len(re.findall(r"[^\s,;]  +", line)) > 2 for line in lines]):
        return " "  # aligned columns, whatever their text holds
    if all(re.fullmatch(r"\S*\w +\S*\w +[\d.]+", line) for line in lines):
        return " "  # a weighted pair, whose ids may be groups such as `HBA1;HBA2`
    # In `A B 0,5` and `A;0,5` the comma is a decimal one.
    decimal = re.compile(r"(?<=[\s;])(-?\d+),(?=[\de-]+\s*(;|$))")
    lines = [decimal.sub(r"\1.", line) if ";" in line or line.split()[2:] else line for line in lines]
    marks = [mark for mark in ";,|" if usual([mark in line for line in lines])]
    if "|" in marks and (len(marks) > 1 or words != {1}):
        marks.remove("|")  # it also stands inside ids, as in `sp|P12345|NAME`
    regular = {mark: commonest([line.count(mark) for line in lines if mark in line])[1] for mark in marks}
    return max(regular, key=regular.__getitem__, default=" ")


def find_decimal_mark(rows: Sequence[Row], separator: str) -> list[str]:
    """The mark of cells such as `0,5` or `0.5`, which can be read in no other way; none if there are both."""
    cells = [cell for row in rows[-20:] for cell in row.cells[-200:]]
    certain = r"-?[\d. ]*\d,\d+" if separator == ";" else r"-?0,\d+"
    commas, points = (any(re.fullmatch(form, cell) for cell in cells) for form in (certain, r"-?0\.\d+"))
    return [] if commas == points else [","] if commas else ["."]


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
        if not self.numeric and self.recurs(cells):
            return False  # the genes `Id1` and `Id2`
        return are_names(cells, self.cells, 1 if self.numeric else 2) and not self.has_numbers(cells)

    def recurs(self, cells: list[str]) -> bool:
        return any(self.seen[cell] > 1 and not is_number(cell) for cell in cells[:3] if cell)

    def is_data(self, cells: list[str]) -> bool:
        alike = [pattern_of(cells[c]) in found for c, found in self.numbered.items() if c < len(cells)]
        like = (
            (len(cells) >= self.width and self.has_numbers(cells))
            or self.recurs(cells)
            or (any(alike) and all(alike))
        )
        return like and not self.is_named(cells)

    def has_words_for_numbers(self, cells: list[str]) -> bool:
        above = [cells[c] for c in self.numeric if c < len(cells)]
        return any(cell.casefold() not in NO_NUMBER and not is_number(cell) for cell in above)


def _is_title(cells: list[str]) -> bool:
    """A lone phrase, Excel's `sep=;`, or a detail such as `Exported by:`."""
    return cells[0].endswith(":") or (len(cells) == 1 and (" " in cells[0] or cells[0].startswith("sep=")))


def _after_title(rows: list[Row], data: _Data, filled: set[int]) -> int:
    """How many of `rows`, which stand above the data, are a title: those that an empty line sets apart."""
    titles = [
        i + 1
        for i, row in enumerate(rows)
        if row.line + 1 not in filled
        and (len(row.cells) != data.width or data.has_words_for_numbers(row.cells))
        and re.search("[a-z]{3}", " ".join(row.cells))
    ]
    return max(titles, default=0)


def find_header(head: Sequence[Row], separator: str, stated: bool | None) -> tuple[Row | None, int]:
    """The header, and the first line that is no title. `stated` says whether the table has a header.

    Unless it is stated, a row is a header only if that is certain: it holds usual names of columns, or words
    where the data hold numbers. Any other first row is data.
    """
    # A header that comes again, where files were joined, must not look like data.
    rows = sorted({tuple(row.cells): row for row in reversed(head) if not row.comment}.values())
    rows = list(dropwhile(lambda row: _is_title(row.cells), rows)) or rows
    data = _Data([row.cells for row in rows])
    first = next((i for i, row in enumerate(rows) if data.is_data(row.cells)), len(rows))
    start = _after_title(rows[: min(first, len(rows) - 1)], data, {row.line for row in head})
    if stated is False:
        return None, rows[start].line

    wide = [row for row in rows[:first] if sum(map(bool, row.cells)) >= max(2, data.width - 1)]
    wide = [row for row in wide if len(row.cells) == data.width] or wide
    untitled = [row for row in wide if row.line >= rows[start].line] or wide
    for row in untitled + wide:
        if data.is_named(row.cells):
            return row, 0
    for row in untitled[:1]:
        if data.has_words_for_numbers(row.cells) and (len(row.cells) <= data.width or separator != " "):
            return row, 0

    # A title in a file that is split at spaces has more words than the table has columns.
    for row in rows[start : min(first, len(rows) - 1)]:
        if len(row.cells) <= data.width or not data.has_words_for_numbers(row.cells):
            break
        start += 1
    comments = [row for row in head if row.comment and len(row.cells) == data.width]
    for row in [row for row in comments if row.line < rows[min(first, len(rows) - 1)].line][-3:]:
        just_above = row.line + 1 == rows[start].line and separator != " "
        if data.is_named(row.cells) or (stated and just_above):
            return row, rows[start].line
    return rows[start] if stated else None, rows[start].line


def may_be_a_header(rows: Sequence[list[str]]) -> bool:
    """Whether a first row that is not certainly a header is too unlike the rest to be taken for data.

    Its cells recur nowhere, and one names a column, or all are lower-case words above ids that are not.
    """
    first, ids = rows[0], {cell for cells in rows[1:] for cell in cells}
    if not ids or ids & set(first) or any(map(is_number, first)):
        return False
    word = re.compile(r"[a-z]{3,}|[A-Za-z]+([_. ][A-Za-z]+)+").fullmatch
    worded = all(map(word, first)) and not any(map(word, ids))
    return worded or are_names(
        [cell for cell in first if cell.isalpha() and not cell.isupper()], sorted(ids), 1
    )


def is_second_header(rows: Sequence[list[str]]) -> bool:
    """Whether the first row under a header goes on with it, in words or in remarks such as `(symbol)`."""
    first = [cell for cell in rows[0] if cell]
    if all(re.fullmatch(r"\(.*\)|\[[^,;]*\]", cell) for cell in first):
        return not any(cells[0].startswith(("(", "[")) for cells in rows[1:])
    worded = all(map(str.islower, first)) or most([COLUMN_NAME.fullmatch(simple(cell)) for cell in first])
    return len(first) > 1 and worded and may_be_a_header([first, *rows[1:]])
