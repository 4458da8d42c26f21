"""How a catalogue with no known headings is laid out: by lines, columns, blocks or pairs."""

import re
from collections import Counter
from itertools import dropwhile, pairwise

from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.tables.reader import Body, TextTable
from reportgen.core.tables.shape import COLUMN_NAME, ONE_HEADER, Row, are_names, is_second_header, most
from reportgen.core.tables.sheet import Sheet, is_number, shown, simple
from reportgen.network.io.complex_lines import LIST_ITEM, NAME, IsProtein, LineLayout
from reportgen.network.io.formats import COMPLEX, PAIRS, Format
from reportgen.network.io.ids import ACCESSION, may_be_genes, split_list

LINES, COLUMNS, BLOCKS = "one complex per line", "one complex per column", "blocks of members under names"
PHRASE = re.compile(r" [a-z]{3}")
COMPLEX_WORD = re.compile(r"(?i)complex|^(cluster|module|community)")
NUMBERED_COMPLEX = re.compile(r"(?i)(complex|cluster)[\W_]*\d")
MEMBER_HEADING = re.compile(r"(subunit|member|protein|gene)\d+")
# `>Ku`, `[Ku]`, `Ku:`, `Ku complex`, `Complex 1`, `Complex: Ku` or `Cluster 2 (5 proteins)`
BLOCK_NAME = re.compile(
    r"(?i)>.+|\[[^,;']+\]|.+:|[^:]*\bcomplex(\s+(\d+|[IVX]+))?(\s*\(.*\))?"
    r"|(complex|cluster|module|community|group)([\s_#-]*\d+(\s*\(.*\))?|[\s_#\d-]*:\s*(?P<rest>.+))"
)


def find_shape(
    table: TextTable, layout: LineLayout | None, is_protein: IsProtein | None, remedy: str
) -> tuple[Format, LineLayout | None]:
    """The data under the title of its shape, and the layout of its lines if that is stated."""
    if header := _header_of_members(table, layout):
        return Format(_below(table, header), LINES, {}), layout or "named"
    untitled = list(dropwhile(lambda row: len(row.cells) == 1, table.rows)) or table.rows
    if layout == "columns" or (not layout and _holds_columns(table, untitled, is_protein, remedy)):
        return Format(table.below(None, untitled[0].line), COLUMNS, {}), layout
    if not layout and (first := _first_block(table.rows)):
        return Format(table.below(None, first.line), BLOCKS, {}), None
    return _lines_or_pairs(table, layout, is_protein, remedy), layout


def _header_of_members(table: TextTable, layout: LineLayout | None) -> Row | None:
    """The header `Complex, Subunit 1, Subunit 2, …`, which says that each line starts with a name."""
    for row in table.rows[:5]:
        headings = list(map(simple, row.cells))
        others = [heading for heading in headings if not MEMBER_HEADING.fullmatch(heading)]
        has_name = any(heading in (*COMPLEX.split(), "name") for heading in others)
        if has_name and len(others) < len(headings):
            if layout or others == headings[:1]:
                return row
            remedy = "Keep only the complex's name, first, and its members"
            raise InputError("has other columns beside those of the members", remedy, table.path, row.line)
    return None


def _below(table: TextTable, header: Row) -> Body:
    """The rows under a header. A second row of headings, such as `name, id, id` or units, is refused."""
    body = table.below(None, header.line + 1)
    sample = body.sample()
    if is_second_header(sample.cells):
        raise sample.error(
            0, f"{shown(' '.join(sample.cells[0]))} may be a second row of headings", ONE_HEADER
        )
    return body


def _is_stacked(rows: list[list[str]]) -> bool:
    """Whether every column is filled from the top without a hole, and holds single ids, each once."""
    filled = [{column for column, cell in enumerate(cells) if cell} for cells in rows]
    entries = [(column, cell) for cells in rows[1:] for column, cell in enumerate(cells) if cell]
    return (
        all(above >= below for above, below in pairwise(filled))
        and len(set(entries)) >= 0.9 * len(entries)
        and not most([split_list(cell)[1:] for _, cell in entries])
    )


def _holds_columns(table: TextTable, rows: list[Row], is_protein: IsProtein | None, remedy: str) -> bool:
    """Whether each column is a complex under its name. If it may as well be each line, that is refused."""
    names, *below = cells = [row.cells for row in rows]
    headings = [
        name for name in names if COLUMN_NAME.fullmatch(simple(name)) and not NUMBERED_COMPLEX.match(name)
    ]
    named_lines = most([NAME.search(row[0]) for row in below])
    if len(below) < 2 or len(names) < 2 or headings or named_lines:
        return False
    unclear = InputError(
        "may hold one complex per line, or one per column under its name", remedy, table.path, rows[0].line
    )
    if most([COMPLEX_WORD.search(name) for name in names]):
        if not _is_stacked(cells) or any(PHRASE.search(cell) for row in below for cell in row):
            raise unclear
        return True
    if not _is_stacked(cells):
        return False
    gaps = any("" in row for row in below)  # a short column before a longer one
    foreign = (
        is_protein is not None
        and not any(is_protein(name) or ACCESSION.fullmatch(name) or is_number(name) for name in names)
        and most([is_protein(row[0]) for row in below if row[0]])
    )
    named = [NAME.search(name) for name in names]
    if gaps and (foreign or any(named)):
        return True
    if gaps or (len(set(map(len, cells))) > 1 and (foreign or most(named))):
        raise unclear
    return False


def _text(cells: list[str]) -> str:
    return " ".join(filter(None, cells))


def _first_block(rows: list[Row]) -> Row | None:
    """The first name, if the file has several lines that hold only a name, each with members below it."""
    named = [bool(BLOCK_NAME.fullmatch(_text(row.cells))) for row in rows]
    starts = [i for i, (name, next_is_name) in enumerate(pairwise(named)) if name and not next_is_name]
    if len(starts) < 2 or starts[0] > 2 or sum(named[starts[0] : -1]) > 1.5 * len(starts):
        return None
    return rows[starts[0]]


def split_blocks(
    rows: list[tuple[int, list[str]]], is_protein: IsProtein | None, path: PathLike
) -> list[list[str]]:
    """Each block's name and lines. Several lines of several ids may be as many complexes, and are refused."""
    blocks: list[list[str]] = []
    for line, cells in rows:
        text = _text(cells)
        if name := BLOCK_NAME.fullmatch(text):
            blocks.append([text.strip(">[]: ")])
            doubtful = _may_list_members(name["rest"] or "", is_protein)
        else:
            item = LIST_ITEM.fullmatch(text)
            blocks[-1].append(item[2] or "" if item else text)
            _, first, *later = blocks[-1]
            several_lists = bool(later) and any(split_list(one)[1:] for one in (first, later[-1]))
            doubtful = several_lists or bool(PHRASE.search(text))
        if doubtful:
            cause = f"{shown(text)} is not plainly a complex's name, or the members of the one named above"
            remedy = "Under each name, give one id per line or all on one line; or delete the names"
            raise InputError(cause, remedy, path, line)
    return blocks


def _may_list_members(text: str, is_protein: IsProtein | None) -> bool:
    """Whether what follows `Complex 1:` may be more than a name."""
    words = split_list(text)
    return not PHRASE.search(text) and (len(words) > 1 or bool(is_protein and any(map(is_protein, words))))


def _lines_or_pairs(
    table: TextTable, layout: LineLayout | None, is_protein: IsProtein | None, remedy: str
) -> Format:
    """One complex per line has no roles."""
    rows = table.rows
    titled = re.compile(r"\s|:$|^sep=").search
    if not most([titled(row.cells[0]) for row in rows]):
        rows = list(dropwhile(lambda row: titled(row.cells[0]) and not _lists_ids(row.cells), rows))
    elif most([row.cells[1:] for row in rows]):
        rows = list(dropwhile(lambda row: len(row.cells) == 1, rows))
    header = _header(table, rows, layout, is_protein, remedy)
    body = _below(table, header) if header else table.below(None, rows[0].line)
    sample = body.sample()
    if layout:
        return Format(body, LINES, {})
    if sample.width == 2 and (group := _column_of_complexes(sample, is_protein, remedy)) is not None:
        return Format(body, PAIRS, {"members": 1 - group, "complex": group})
    if (
        header
        and len(sample.widths) == 1
        and not any(split_list(cell)[1:] and not PHRASE.search(cell) for cell in sample.cells[0])
        and not any(re.search(r"\d|(?i:b)$", heading) for heading in header.cells[1:])
    ):
        raise InputError(f"has the unknown headings {shown(', '.join(header.cells))}", remedy, table.path)
    return Format(body, LINES, {})


def _header(
    table: TextTable, rows: list[Row], layout: LineLayout | None, is_protein: IsProtein | None, remedy: str
) -> Row | None:
    """The first row if it names columns; or the second, under a row of merged cells that groups them."""
    merged = len(rows) > 2 and "" in rows[0].cells[1:] and not any("" in row.cells for row in rows[1:])
    for row, following in pairwise(rows[: 2 + merged]):
        if not are_names(row.cells, following.cells):
            continue
        if not may_be_genes(row.cells, [cell for other in rows[1:] for cell in other.cells]):
            return row
        if layout or (is_protein and any(map(is_protein, row.cells))):
            return None
        cause = f"{shown(_text(row.cells))} may be a header or the first complex"
        raise InputError(cause, f"Delete a header. {remedy}", table.path, row.line)
    if merged and not layout and not any(is_protein(cell) for cell in rows[0].cells if is_protein and cell):
        cause = f"{shown(_text(rows[0].cells))} may be merged headings or the first complex"
        raise InputError(cause, f"Delete a header. {remedy}", table.path, rows[0].line)
    return None


def _lists_ids(cells: list[str]) -> bool:
    """Whether a line that starts like a title goes on like a complex."""
    return len(cells) > 2 and not any(re.search(r"\s", cell) for cell in cells[1:])


def _column_of_complexes(sample: Sheet, is_protein: IsProtein | None, remedy: str) -> int | None:
    """Of two columns, the one that repeats; None if the rows are dimers, few of which share a protein."""
    columns = [sample.raw(0), sample.raw(1)]
    repeats = [sum(n for n in Counter(cells).values() if n > 1) for cells in columns]
    if set(columns[0]) & set(columns[1]) or max(repeats) < 0.8 * len(sample):
        return None
    group = int(len(set(columns[1])) <= len(set(columns[0])))
    if most([split_list(cell)[1:] for cell in columns[1 - group]]):
        return None  # lists of members beside a size or a score
    names = sorted(set(columns[group]))
    if all(map(ACCESSION.fullmatch, names)):
        return None
    if is_protein and all(map(is_protein, names)) and not all(map(is_number, names)):
        raise sample.error(
            0, f"{shown(columns[group][0])} may be a complex, or one protein of a dimer", remedy
        )
    return group
