"""Which columns of an edge list in no published format hold the two proteins and the weight."""

import re
from itertools import permutations
from pathlib import Path

from reportgen.core.errors import InputError
from reportgen.core.tables.shape import (
    COLUMN_NAME,
    ONE_HEADER,
    commonest,
    counts_rows,
    is_index,
    is_second_header,
    may_be_a_header,
    most,
)
from reportgen.core.tables.sheet import Sheet, is_number, shown, simple
from reportgen.network.io import misfits
from reportgen.network.io.formats import Columns, Format
from reportgen.network.io.ids import may_be_genes

EDGE_LIST, CYTOSCAPE = "edge list", "Cytoscape edge table"
ASK = (
    "Name the two proteins' columns and the weight's with `columns` (--columns), by heading or number; "
    "name only the two for no weights"
)
ENDS = (("source", "target"), ("from", "to"), ("bait", "prey"), ("a", "b"), ("1", "2"))
WEIGHTS = (
    "weight", "combinedscore", "score", "stringdbscore", "confidence", "probability", "prob",
    "miscore", "pint", "mist", "mistscore", "w",
)  # fmt: skip
SMALLER_IS_STRONGER = (
    r"^(?!.*log)(.*(fdr|falsediscovery|pval|qval|padj|distance).*|e(val|value)|adjp|pep|pni|pw|rank"
    r"|(kd|ki|[ie]c50)([pnuμm]?m)?)$"
)
NOT_A_WEIGHT = (
    rf"{SMALLER_IS_STRONGER}|^[pqe]$|pubmed|pmid|year|tax|organism|rank|index|id$"
    r"|^(replicate|rep|batch|run|plate|experiment|length|mw)$|kda$"
)
SYMBOL_OR_NUMBER = re.compile(r"[A-Z][A-Z\d]{2,7}|\d+")
ARROW = re.compile(r"<?[-=–—]+>?|[→↔]")
RELATION_HEADINGS = (
    "interaction",
    "sharedinteraction",
    "interactiontype",
    "relation",
    "type",
    "networkgroup",
)
RELATION = re.compile(r"p[pdrm]|ppi|gl|interacts(with)?|incomplexwith|binds|physical|genetic|controls.*")
CYTOSCAPES_OWN = ("suid", "edgebetweenness")  # columns of numbers that are no weights
EDGE_NAME = re.compile(r"(.+?) \((.*?)\) (.+)")  # Cytoscape's `source (interaction) target`


def choose(found: Format, columns: Columns, header: bool | None) -> Format:
    """The roles of a file, from the user's `columns` or, if no format was recognised, from the file."""
    sample = found.body.sample()
    if not found.title and not columns:
        misfits.check_kind_of_table(found.body.table)
    if not found.title:
        by_heading = any(not str(name).isdigit() for name in columns)
        _check_first_rows(found, header_stated=header is not None or (by_heading and bool(sample.header)))
    if not found.title and (relation := sample.find(*RELATION_HEADINGS)) is not None:
        found = found._replace(roles={"type": relation})
    if columns:
        return _stated(found, columns)
    if found.title:
        return found
    edge = sample.find("name", "shared name")
    if edge is not None and _holds_edges(sample, edge):
        weight = _weight_column(
            sample, [c for c in _used_columns(sample) if simple(sample.header[c]) not in CYTOSCAPES_OWN]
        )
        return Format(found.body, CYTOSCAPE, {"edge": edge} | weight)
    if _has_two_word_relation(sample):
        return Format(found.body, EDGE_LIST, {"a": 0, "b": 3} | _weight_column(sample, [4]))
    if _is_sif(sample):
        # Some tools add a score as a fourth column, which is then no target.
        if sample.widths == {4} and sample.is_numeric(3) and not sample.is_numeric(2):
            return Format(found.body, EDGE_LIST, {"a": 0, "type": 1, "b": 2, "weight": 3})
        return Format(found.body, "SIF", {"a": 0, "type": 1, "b": 2})
    a, b = _end_columns(sample)
    columns_left = {*_used_columns(sample), *([2] if sample.width == 3 else [])} - {a, b}
    weight = _weight_column(sample, sorted(columns_left))
    misfits.check_one_pair_per_row(sample, a, b, weighted=bool(weight))
    return Format(found.body, EDGE_LIST, found.roles | {"a": a, "b": b} | weight)


def _check_first_rows(found: Format, header_stated: bool) -> None:
    """Refuse a row that may be either headings or a pair of proteins."""
    sample = found.body.sample()
    first, line = sample.cells[0], sample.lines[0]
    if sample.header and is_second_header(sample.cells):
        raise sample.error(0, f"{shown(' '.join(first))} may be a second row of headings", ONE_HEADER)
    if not header_stated and (_may_be_a_pair(sample) if sample.header else may_be_a_header(sample.cells)):
        first, line = (sample.header, found.body.start - 1) if sample.header else (first, line)
        cause = f"{shown(' '.join(first))} may be a header or the first pair of proteins"
        remedy = "Say which with `header: yes` or `header: no` (--header yes, --header no)"
        raise InputError(cause, remedy, sample.path, line)


def _may_be_a_pair(sample: Sheet) -> bool:
    """Whether the header is like `ID1 ID2` above gene names, or like `TP53 MDM2` above Entrez ids."""
    ends, others = sample.header[:2], range(2, len(sample.header))
    if is_index(ends[0]) or any(sample.is_numeric(c) and not is_number(sample.header[c]) for c in others):
        return False
    symbols = all(SYMBOL_OR_NUMBER.fullmatch(cell) and not COLUMN_NAME.match(simple(cell)) for cell in ends)
    return (symbols and sample.is_numeric(0)) or may_be_genes(sample.header, sample.raw(0) + sample.raw(1))


def _stated(found: Format, columns: Columns) -> Format:
    sample = found.body.sample()
    if not isinstance(columns, str) and _holds_edges(sample, found.column(columns[0], "columns")):
        roles = dict(zip(("edge", "weight"), (found.column(name, "columns") for name in columns)))
        chosen = Format(found.body, CYTOSCAPE, roles)
    else:
        chosen = found.with_columns(EDGE_LIST, ("a", "b", "weight"), columns, "columns")
    if "weight" not in chosen.roles:
        # BioGRID and MITAB keep their own weights.
        return found._replace(roles=found.roles | chosen.roles) if "publication" in found.roles else chosen
    weight = chosen.roles["weight"]
    if sample.header and re.search(SMALLER_IS_STRONGER, simple(sample.header[weight])):
        cause = (
            f"in {sample.title(weight)} smaller is better, and a weight must be larger for a stronger pair"
        )
        raise InputError(cause, "Name a score in `columns` (--columns), or only the two proteins", found.path)
    return chosen


def _holds_edges(sample: Sheet, column: int) -> bool:
    return most([EDGE_NAME.fullmatch(cell) for cell in sample.raw(column)])


def _holds_relations(cells: list[str]) -> bool:
    return most([RELATION.fullmatch(simple(cell)) or ARROW.fullmatch(cell) for cell in cells])


def _has_two_word_relation(sample: Sheet) -> bool:
    """`A interacts with B`, split at its spaces."""
    return not sample.header and sample.width > 3 and set(sample.raw(2)) <= {"with", "to"}


def _is_sif(sample: Sheet) -> bool:
    """Cytoscape's `protein relation protein …`: the second column holds a few words that are no proteins."""
    rows = [cells for cells in sample.cells if len(cells) > 1]
    if ".sif" in Path(str(sample.path).lower()).suffixes:
        return (
            not rows or is_number(rows[0][0]) or any(cells[2:] and not is_number(cells[2]) for cells in rows)
        )
    if sample.header or not rows or min(map(len, rows)) < 3:
        return False
    sources, relations, targets = ({cells[c] for cells in rows} for c in range(3))
    if relations & (sources | targets):
        return False
    if _holds_relations([cells[1] for cells in rows]):
        return True
    if 3 * len(relations) > len(targets) or any(map(is_number, targets)):
        return False
    if all(re.fullmatch("[a-z_ -]+", relation) for relation in relations):
        return True
    raise sample.error(0, f"{shown(rows[0][1])} in column 2 may be a protein or a kind of relation", ASK)


def _used_columns(sample: Sheet) -> list[int]:
    """The columns that may matter: not a running number before the others, nor an empty, unnamed one."""
    width = len(sample.header) or commonest([len(cells) for cells in sample.cells if cells[1:]] or [1])[0]
    first, names = sample.raw(0), list(map(simple, sample.header))
    numbered = len(first) > 2 and counts_rows(first) and not sample.is_numeric(1)
    if names:
        row_names = is_index(names[0]) and (width > 3 or all(map(str.isdigit, first)) or not any(first))
        numbered = row_names or (numbered and not _named_ends(names, [0, 1][:width]))
    return [c for c in range(numbered and width > 2, min(width, 200)) if names or any(sample.raw(c))]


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


def _end_columns(sample: Sheet) -> list[int]:
    """A pair of headings, else the first two columns that can hold ids: text, or whole numbers."""

    def can_hold_ids(column: int) -> bool:
        cells = sample.raw(column)
        if sample.is_numeric(column):
            return not any(re.search(r"[.,]\d*[1-9]|[eE]-", cell) for cell in cells)
        return not _holds_relations(cells)

    weight = sample.find(*WEIGHTS)
    ids = [c for c in _used_columns(sample) if c != weight and can_hold_ids(c)]
    if not sample.header and list(map(sample.is_numeric, ids)) == [True, False, False]:
        ids.pop(0)  # a weight before the two proteins
    ends = (_named_ends(list(map(simple, sample.header)), ids) if sample.header else []) or ids[:2]
    if len(ends) < 2:
        cause = f"has no two columns of proteins in {shown(' | '.join(sample.cells[0]))}"
        raise sample.error(0, cause, "Give one pair per line, with the same separator throughout")
    return ends


def _weight_column(sample: Sheet, others: list[int]) -> dict[str, int]:
    """The role `weight`: a column with a usual heading, or the only one of numbers among the `others`."""
    named = sample.find(*WEIGHTS)
    if named is not None:
        return {"weight": named}
    numeric = [c for c in others if sample.is_numeric(c)]
    if len(numeric) > 1:
        cause = f"has several columns that could be the weight: {', '.join(map(sample.title, numeric[:6]))}"
        raise InputError(cause, ASK, sample.path)
    if numeric and sample.header and re.search(NOT_A_WEIGHT, simple(sample.header[numeric[0]])):
        cause = (
            f"has numbers in {sample.title(numeric[0])}, which do not look like weights (larger is stronger)"
        )
        raise InputError(cause, ASK, sample.path)
    if numeric:
        return {"weight": numeric[0]}
    if sample.width == 3 and 2 in others and any(map(is_number, sample.raw(2))):
        return {"weight": 2}  # reading them names the first row that has none
    for column in others:  # as in networkx's `{'weight': 0.5}`, or `score=0.5`
        cells = [cell for cell in sample.raw(column) if re.search(r"^(\w+[=:])?[\d.,]+}?$", cell)]
        if 2 * len(cells) > len(sample):
            cause = f"has what may be weights, such as {shown(cells[0])}, but not as plain numbers"
            raise InputError(cause, "Save them so, or name two `columns` (--columns) for none", sample.path)
    return {}
