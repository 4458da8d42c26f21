"""Tables that could pass for an edge list and are none. Read as one, they would lose or invent proteins."""

import re

from reportgen.core.errors import InputError
from reportgen.core.tables.reader import TextTable
from reportgen.core.tables.shape import most
from reportgen.core.tables.sheet import Sheet, is_number, shown, simple
from reportgen.network.io.formats import COMPLEXES, LISTS, PAIRS, recognise
from reportgen.network.io.ids import MISSING, split_list

ONE_PAIR = "Give one pair of proteins on each line"
CATALOGUES = [layout for layout in COMPLEXES if layout.title not in (LISTS, PAIRS)]


def check_kind_of_table(table: TextTable) -> None:
    """Refuse a matrix, a catalogue of complexes, and MaxQuant's list of proteins."""
    first, *others = (row.cells for row in table.rows[:4])
    down = [cells[0] for cells in others if all(map(is_number, filter(None, cells[1:])))]
    if len(down) == 3 and down in (first[:3], first[1:4]):
        raise InputError("is a matrix of proteins", f"{ONE_PAIR}, with its weight", table.path)
    headings = list(map(simple, first))
    if {"proteinids", "majorityproteinids"} <= set(headings) and not any("bait" in h for h in headings):
        remedy = "Score the pull-downs first, as with SAINTexpress, and give a bait and a prey on each line"
        raise InputError("is MaxQuant's table of protein groups, which holds no pairs", remedy, table.path)
    if title := recognise(table, CATALOGUES).title:
        remedy = "Give it as `complexes` (--known), beside a network"
        raise InputError(f"is a list of complexes ({title}), not a network", remedy, table.path)


def check_one_pair_per_row(sample: Sheet, a: int, b: int, weighted: bool) -> None:
    """Refuse rows that list more proteins than the two in columns `a` and `b`, or leave out the bait."""
    for row, cell in enumerate(sample.raw(b)):
        if re.fullmatch(r"[^\s,]+(, ?[^\s,]+)+", cell) and split_list(cell)[1:] and not cell.islower():
            remedy = f"{ONE_PAIR}, or join the ids of a protein group with `;`"
            raise sample.error(row, f"{shown(cell)} lists several proteins", remedy)
    blank = [row for row, ends in enumerate(zip(sample.raw(a), sample.raw(b))) if ends[1] and not ends[0]]
    if len(blank) > 1 and 3 * len(blank) >= len(sample):
        cause = f"{sample.title(a)} is empty here and in many other rows, as under a merged cell"
        raise sample.error(blank[0], cause, "Fill in the protein on every row")
    if not weighted and not sample.header and (a, b) == (0, 1):
        _check_further_cells(sample)


def _check_further_cells(sample: Sheet) -> None:
    """Cells after a pair may be notes. They are not if other rows pair them, or they vary as ids do."""
    further = {
        cell: row
        for row, cells in reversed(list(enumerate(sample.cells)))
        if cells[2:] and not cells[2].startswith("#")
        for cell in cells[2:]
        if cell not in (*cells[:2], *MISSING)
    }
    paired = not further.keys().isdisjoint(sample.raw(0) + sample.raw(1))
    written = sum(len(cells[2:]) for cells in sample.cells)
    varied = len(sample.widths) > 1 and 2 < len(further) == written
    if paired or (varied and most([re.fullmatch(r"\S*[A-Z\d]\S*", cell) for cell in further])):
        row = min(further.values())
        remedy = f"{ONE_PAIR}; or, to read only the first two cells, give `columns: [1, 2]` (--columns 1,2)"
        raise sample.error(row, f"{shown(sample.cells[row][2])} may be a further protein", remedy)
