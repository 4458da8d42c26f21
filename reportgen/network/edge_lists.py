"""Which columns of a plain edge list hold the two proteins and the weight."""

import re
from itertools import combinations
from pathlib import Path

from reportgen.errors import InputError
from reportgen.network.layouts import Found
from reportgen.tables.reader import is_index
from reportgen.tables.reader_shape import COLUMN_NAME, commonest
from reportgen.tables.reader_sheet import Sheet, is_number, shown, simple

ASK = "Name the two proteins' columns and the weight's with `columns` (--columns), by heading or number"
WEIGHTS = ("weight", "combinedscore", "score", "confidence", "probability", "prob", "miscore", "pint", "w")
NOT_A_WEIGHT = r"^(adj)?[pqe](val|value|adj)?$|pval|fdr|distance|pubmed|pmid|year|tax|organism|rank|index|id$"
ENDS = (("source", "target"), ("from", "to"), ("bait", "prey"), ("a", "b"), ("1", "2"))
RELATIONS = {"pp", "pd", "ppi", "interacts", "interactswith", "incomplexwith", "binds"}


def is_sif(found: Found) -> bool:
    """Cytoscape's `protein relation protein …`: the second column is a word that is no protein."""
    if ".sif" in Path(str(found.table.path).lower()).suffixes:
        return True
    rows = [row.cells for row in found.table.head if not row.comment and len(row.cells) > 1]
    if found.header or not rows or min(map(len, rows)) < 3:
        return False
    relations, targets = {cells[1] for cells in rows}, {cells[2] for cells in rows}
    if relations & (targets | {cells[0] for cells in rows}):
        return False
    few = 3 * len(relations) <= len(targets) and not any(map(is_number, targets))
    return few or 2 * sum(simple(cells[1]) in RELATIONS for cells in rows) > len(rows)


def _counts_rows(cells: list[str]) -> bool:
    return cells in ([str(i + first) for i in range(len(cells))] for first in (0, 1))


def _named_ends(names: list[str], columns: list[int]) -> tuple[int, int] | None:
    """Two headings that differ as `protein_a` and `protein_b` do, or `Bait` and `Prey`."""
    named = [
        c for c in columns[:60] if COLUMN_NAME.match(names[c]) and not re.search("score|weight", names[c])
    ]
    for i, j in combinations(named, 2):
        for x, y in ENDS:
            for a, b in ((i, j), (j, i)):
                if (
                    x in names[a]
                    and y in names[b]
                    and names[a].rpartition(x)[::2] == names[b].rpartition(y)[::2]
                ):
                    return a, b
    return None


def guess_columns(sample: Sheet) -> dict[str, int]:
    """The roles `a`, `b` and, if there is one, `weight`. Where the file leaves them open, an error asks."""
    names = list(map(simple, sample.header))
    width = len(names) or commonest([w for w in sample.widths if w > 1] or [1])[0]
    columns = [c for c in range(min(width, 200)) if names or any(sample.raw(c))]
    if names:
        indexed = is_index(names[0]) and all(map(str.isdigit, sample.raw(0))) and width > 2
        indexed &= names[0] in ("", "unnamed0", "index") or _counts_rows(sample.raw(0))
    else:
        indexed = len(sample) > 2 and width > 2 and _counts_rows(sample.raw(0)) and not sample.is_numeric(1)
    columns = columns[indexed:]
    numeric = [c for c in columns if sample.is_numeric(c)]
    weight = sample.find(*WEIGHTS)
    fractions = [c for c in numeric if any(re.search(r"[.,]\d*[1-9]|[eE]-", cell) for cell in sample.raw(c))]
    ids = [c for c in columns if c != weight and c not in fractions]
    texts = [c for c in ids if c not in numeric]
    ends = (_named_ends(names, ids) if names else None) or (
        texts if len(texts) == 2 and ids[0] in numeric[:1] and ids[1] not in numeric else ids
    )[:2]
    if len(ends) < 2:
        cause = f"has no two columns of proteins: its first row is {shown(' | '.join(sample.cells[: sample.widths[0]]))}"
        raise sample.error(0, cause, "Give one pair per line, with the same separator throughout")

    roles = {"a": ends[0], "b": ends[1]}
    others = [c for c in numeric if c not in ends]
    if weight is None and others:
        if len(others) > 1:
            listed = ", ".join(sample.title(c) for c in others[:6])
            raise InputError(
                f"has several columns of numbers that could be the weight: {listed}", ASK, sample.path
            )
        if names and re.search(NOT_A_WEIGHT, names[others[0]]):
            cause = f"has numbers in {sample.title(others[0])}, which do not look like a weight (larger is stronger)"
            raise InputError(cause, f"{ASK}; name two for no weights", sample.path)
        weight = others[0]
    if weight is None and not names and width == 3 and any(map(is_number, sample.raw(2))):
        weight = 2
    if weight is None and not names and width == 2 and any(map(is_number, sample.raw(2))):
        weight = 2
    return roles if weight is None else {**roles, "weight": weight}
