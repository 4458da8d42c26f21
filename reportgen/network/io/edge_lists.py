"""Which columns of a plain edge list hold the two proteins and the weight."""

import re
from itertools import permutations

from reportgen.core.errors import InputError
from reportgen.core.tables.shape import COLUMN_NAME, commonest, counts_rows, is_index
from reportgen.core.tables.sheet import Sheet, is_number, shown, simple
from reportgen.network.io.layouts import Found

ASK = "Name the two proteins' columns and the weight's with `columns` (--columns), by heading or number"
WEIGHTS = ("weight", "combinedscore", "score", "confidence", "probability", "prob", "miscore", "pint", "w")
NOT_A_WEIGHT = r"^(adj)?[pqe](val|value|adj)?$|pval|fdr|distance|pubmed|pmid|year|tax|organism|rank|index|id$"
ENDS = (("source", "target"), ("from", "to"), ("bait", "prey"), ("a", "b"), ("1", "2"))
RELATIONS = {"pp", "pd", "ppi", "interacts", "interactswith", "incomplexwith", "binds"}


def is_sif(found: Found) -> bool:
    """Cytoscape's `protein relation protein …`: the second column holds a few words that are no proteins."""
    rows = [
        row.cells for row in found.table.head if not row.comment and row.line >= found.start and row.cells[1:]
    ]
    if ".sif" in found.table.suffixes:
        return (
            not rows
            or any(len(cells) > 2 and not is_number(cells[2]) for cells in rows)
            or is_number(rows[0][0])
        )
    if found.header or not rows or min(map(len, rows)) < 3:
        return False
    relations, targets = {cells[1] for cells in rows}, {cells[2] for cells in rows}
    if relations & (targets | {cells[0] for cells in rows}):
        return False
    few = 3 * len(relations) <= len(targets) and not any(map(is_number, targets))
    return few or 2 * sum(simple(cells[1]) in RELATIONS for cells in rows) > len(rows)


def sif_layout(found: Found) -> Found:
    """Some tools add a score as a fourth column, which is then no target."""
    sample = found.sample()
    if set(sample.widths) == {4} and sample.is_numeric(3) and not sample.is_numeric(2):
        return found._replace(title="edge list", roles={"a": 0, "b": 2, "weight": 3})
    return found._replace(title="SIF")


def _named_ends(names: list[str], columns: list[int]) -> list[int]:
    """Two headings that differ as `protein_a` and `protein_b` do, or `Bait` and `Prey`."""
    named = [
        c for c in columns[:60] if COLUMN_NAME.match(names[c]) and not re.search("score|weight", names[c])
    ]
    for a, b in permutations(named, 2):
        for x, y in ENDS:
            if x in names[a] and y in names[b] and names[a].rpartition(x)[::2] == names[b].rpartition(y)[::2]:
                return [a, b]
    return []


def _used_columns(sample: Sheet) -> list[int]:
    """The columns that may matter: not a running number before the others, nor an empty, unnamed one."""
    width = len(sample.header) or commonest([w for w in sample.widths if w > 1] or [1])[0]
    first = sample.raw(0)
    running = width > 2 and len(first) > 2 and counts_rows(first)
    if sample.header:
        index = is_index(sample.header[0]) and (width > 3 or all(map(str.isdigit, first)) or not any(first))
        index |= (
            running and not _named_ends(list(map(simple, sample.header)), [0, 1]) and not sample.is_numeric(1)
        )
    else:
        index = running and not sample.is_numeric(1)
    return [c for c in range(index and width > 2, min(width, 200)) if sample.header or any(sample.raw(c))]


def guess_columns(sample: Sheet) -> dict[str, int]:
    """The roles `a`, `b` and, if there is one, `weight`. Where the file leaves them open, an error asks."""
    names, columns = list(map(simple, sample.header)), _used_columns(sample)
    weight = sample.find(*WEIGHTS)
    numeric = [c for c in columns if sample.is_numeric(c)]
    # Ids may be whole numbers, but not fractions, nor stand before two columns of text.
    whole = [c for c in numeric if not any(re.search(r"[.,]\d*[1-9]|[eE]-", cell) for cell in sample.raw(c))]
    ids = [c for c in columns if c != weight and (c in whole or c not in numeric)]
    if len(ids) == 3 and [c in numeric for c in ids] == [True, False, False] and not names:
        ids.pop(0)
    ends = (_named_ends(names, ids) if names else []) or ids[:2]
    if len(ends) < 2:
        cause = f"has no two columns of proteins in {shown(' | '.join(sample.cells[: sample.widths[0]]))}"
        raise sample.error(0, cause, "Give one pair per line, with the same separator throughout")

    others = [c for c in numeric if c not in ends]
    if weight is None and len(others) > 1:
        cause = f"has several columns that could be the weight: {', '.join(map(sample.title, others[:6]))}"
        raise InputError(cause, ASK, sample.path)
    if weight is None and others:
        weight = others[0]
        if names and re.search(NOT_A_WEIGHT, names[weight]):
            cause = (
                f"has numbers in {sample.title(weight)}, which do not look like weights (larger is stronger)"
            )
            raise InputError(cause, f"{ASK}; name two for no weights", sample.path)
    if weight is None and max(sample.widths) == 3 and 2 not in ends and any(map(is_number, sample.raw(2))):
        weight = 2  # only some rows have a number, so reading them names the first that has none
    if weight is None:  # as in networkx's `{'weight': 0.5}`, `score=0.5` or `50%`
        for c in (c for c in columns if c not in ends):
            cells = [cell for cell in sample.raw(c) if re.search(r"^(\w+[=:])?[\d.,]+[}%]?$", cell)]
            if 2 * len(cells) > len(sample):
                cause = f"has what may be weights, such as {shown(cells[0])}, but not as plain numbers"
                raise InputError(
                    cause, "Save them so, or name two `columns` (--columns) for none", sample.path
                )
    return dict(zip(("a", "b", "weight"), ends if weight is None else [*ends, weight]))
