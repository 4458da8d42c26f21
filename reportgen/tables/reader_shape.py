"""The shape of a table, from its first lines: the separator, the header, and where the data start."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from reportgen.tables.reader_sheet import NO_NUMBER, SPREADSHEET_ERRORS, is_number, simple

# A column's name is made of these, as in `protein_a`, `Gene Name 2`, `V1` or `Interactor A (UniProt)`.
COLUMN_WORDS = (
    "protein|prot|gene|node|vertex|interactor|partner|orf|locus|bait|prey|source|target|from|to|first|second|"
    "name|symbol|uniprot|entrez|ensembl|accession|entry|identifier|id|systematic|standard|official|"
    "complex|cluster|member|subunit|domain|pfam|family|weight|score|label|class|column|col|var"
)
COLUMN_NAME = re.compile(rf"(?:(?:{COLUMN_WORDS})(?:e?s)?[ab12]?){{1,4}}\d?|[vxp][12]")


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped, and without empty ones at the end
    comment: bool = False


def is_comment(line: str) -> bool:
    """Lines that start with `#`, and the fences of text pasted from Markdown."""
    return line.startswith(("#", "```")) and not line.startswith(SPREADSHEET_ERRORS)


def commonest(values: Sequence[int]) -> tuple[int, int]:
    """The most frequent value, the larger of equals, and its count."""
    return max(Counter(values).items(), key=lambda item: item[::-1])


def find_separator(lines: Sequence[str]) -> str:
    """A tab, semicolon or comma; or a space, which stands for any run of spaces and tabs."""
    lines = [re.sub(r'"[^"]*"', "q", line) for line in lines if not is_comment(line)]
    words = {len(line.split()) for line in lines}

    def usual(found: Sequence[object]) -> bool:
        return 2 * sum(map(bool, found)) >= len(lines)

    if any("\t" in line for line in lines):
        if len(words) == 1 and len({len(re.findall("\t+", line.strip())) for line in lines}) > 1:
            return " "  # columns of single words, typed with tabs here and spaces there
        if usual(["\t" in line for line in lines]):
            return "\t"
    if usual([len(re.findall(r"[^\s,;]  +", line)) > 2 for line in lines]):
        return " "  # aligned columns, whatever their text holds
    # In `A B 0,5` the comma is a decimal one.
    lines = [re.sub(r"(?<=\d),(?=\d+$)", ".", line) if len(line.split()) > 2 else line for line in lines]
    marks = [mark for mark in ";,|" if usual([mark in line for line in lines])]
    if "|" in marks and (len(marks) > 1 or words != {1}):
        marks.remove("|")  # it also stands inside ids, as in `sp|P12345|NAME`
    regular = {mark: commonest([line.count(mark) for line in lines if mark in line])[1] for mark in marks}
    return max(regular, key=regular.__getitem__, default=" ")


def _pattern(cell: str) -> str:
    """`YAL001C` and `YBR123W` share the pattern `a9a`."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "a", cell))


def find_header(head: Sequence[Row]) -> tuple[Row | None, int]:
    """The header, if there is one, and the line on which the data start. What stands above both is a title.

    The later half of `head` shows what data look like. A row above the first such row is the header if it is
    made of usual column names, or has words where the data have numbers or numbered ids.
    """
    rows = [row for row in head if not row.comment]
    data = [row.cells for row in rows[len(rows) // 2 :]]
    width = commonest([len(cells) for cells in data])[0]
    columns = [
        [cells[c] for cells in data[:20] if c < len(cells) and cells[c]] for c in range(min(width, 40))
    ]
    numeric = [c for c, column in enumerate(columns) if 2 * sum(map(is_number, column)) > len(column)]
    patterns = [{_pattern(cell) for cell in column} for column in columns]
    numbered = [c for c, found in enumerate(patterns) if found and all("9" in pattern for pattern in found)]
    seen = Counter(cell for row in rows for cell in set(row.cells[:40]))

    def named(cells: list[str]) -> bool:
        names = [cell for cell in cells if COLUMN_NAME.fullmatch(simple(cell))]
        fresh = all(seen[name] == 1 or name.isalpha() for name in names)
        alike = len(data) > 1 and any(COLUMN_NAME.fullmatch(simple(cell)) for cell in data[-1][:2])
        return len(names) >= (1 if numeric else 2) and fresh and not alike and not has_numbers(cells)

    def has_numbers(cells: list[str]) -> bool:
        return len(cells) >= width and 2 * sum(is_number(cells[c]) for c in numeric) > len(numeric)

    def is_data(cells: list[str]) -> bool:
        if (
            cells in ([*map(str, range(width))], ["", *map(str, range(width - 1))])
            and len(numeric) < width - 1
        ):
            return False  # the numbered columns of pandas
        shared = any(seen[cell] > 1 and not is_number(cell) for cell in cells[:3] if cell)
        like = [_pattern(cells[c]) in patterns[c] for c in numbered if c < len(cells) and c not in numeric]
        return has_numbers(cells) or (not named(cells) and (shared or (bool(like) and all(like))))

    first = next((i for i, row in enumerate(rows) if is_data(row.cells)), len(rows) - 1)
    header = next((row for row in reversed(rows[:first]) if named(row.cells)), None)
    full = [row for row in rows[:first] if sum(map(bool, row.cells)) >= max(2, width - 1)]
    if header is None and full:
        widest = [row for row in full if len(row.cells) == width] or [r for r in full if len(r.cells) < width]
        for row in widest[:1]:
            worded = any(c < len(row.cells) and row.cells[c].casefold() not in NO_NUMBER for c in numeric)
            plain = not re.search(r"\d", "".join(row.cells)) and len(numbered) == width and len(data) >= 3
            header = row if worded or plain or row.cells[-1] in (str(width - 1), str(width - 2)) else None
    if header:
        return header, header.line + 1
    # With no header, only a lone phrase, or lines that an empty one sets apart, can be a title.
    gaps = [
        i + 1 for i in range(first) if rows[i + 1].line > rows[i].line + 1 and len(rows[i].cells) != width
    ]
    start = gaps[-1] if gaps else 0
    while start < first and (_is_phrase(rows[start].cells) or (numeric and len(rows[start].cells) > width)):
        start += 1
    above = [row for row in head if row.comment and row.line < rows[start].line][-1:]
    return next((row for row in above if len(row.cells) == width and named(row.cells)), None), rows[
        start
    ].line


def _is_phrase(cells: list[str]) -> bool:
    return len(cells) == 1 and (" " in cells[0] or cells[0].startswith("sep="))
