"""The rows of a ranking, read back from its table."""

import math
from typing import NamedTuple

from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.tables.reader import read_table
from reportgen.core.tables.sheet import Sheet, number, shown
from reportgen.core.tables.table import Table
from reportgen.network.io.ids import unguarded


class Candidate(NamedTuple):
    rank: int
    ids: list[str]
    genes: list[str]  # the id where no gene name is known
    score: float | None
    weights: list[float] | None  # of each pair, in the order of `itertools.combinations`; 0 for no edge


def read_candidates(ranking: Table | PathLike) -> list[Candidate]:
    """The candidates in the order of the rows. Of the columns, only `proteins` is needed."""
    sheet = _as_sheet(ranking) if isinstance(ranking, Table) else read_table(ranking)
    proteins = sheet.find("proteins")
    if proteins is None:
        raise InputError("has no column 'proteins'", "Give the table that `reportgen rank` wrote", sheet.path)
    rank, score, size = map(sheet.find, ("rank", "score", "size"))
    ranks = range(1, len(sheet) + 1) if rank is None else sheet.numbers(rank).tolist()
    scores = [None] * len(sheet) if score is None else sheet.numbers(score).tolist()
    sizes = [] if size is None else sheet.numbers(size).tolist()
    genes, weights = (_words(sheet, sheet.find(heading)) for heading in ("genes", "inner_weights"))

    candidates = []
    for row, ids in enumerate(_words(sheet, proteins)):
        inner = [number(word.replace(",", "."), ".") for word in weights[row]]
        if len(set(ids)) < max(len(ids), 2) or (sizes and sizes[row] != len(ids)):
            remedy = "List two or more different ids, with spaces between, or `; ` if an id holds a space"
            raise sheet.error(row, f"{shown(' '.join(ids))} is not the row's set of proteins", remedy)
        if inner and (None in inner or len(inner) != math.comb(len(ids), 2)):
            remedy = "Give the column as `reportgen rank` wrote it, or remove it"
            raise sheet.error(row, "'inner_weights' is not one number for each pair of proteins", remedy)
        labels = genes[row] if len(genes[row]) == len(ids) else ids
        candidates.append(
            Candidate(int(ranks[row]), ids, labels, scores[row], [w or 0 for w in inner] or None)
        )
    return candidates


def _as_sheet(table: Table) -> Sheet:
    rows = [["" if value is None else str(value) for value in row] for row in table.rows]
    return Sheet("the ranking", table.columns, ["."], rows, range(2, len(rows) + 2))


def _words(sheet: Sheet, column: int | None) -> list[list[str]]:
    cells = [""] * len(sheet) if column is None else sheet.text(column, required=False)
    return [unguarded(cell).split("; " if "; " in cell else None) for cell in cells]
