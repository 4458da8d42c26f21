"""Catalogues of complexes, and other tools' clusters, from files."""

import math
import re
from collections import Counter
from itertools import compress, product, zip_longest
from pathlib import Path
from typing import NamedTuple, get_args

from reportgen.core.errors import InputError, suggest
from reportgen.core.files import MIB, PathLike
from reportgen.core.tables.reader import TextTable
from reportgen.core.tables.shape import most
from reportgen.core.tables.sheet import number, shown
from reportgen.network.io import complex_lines
from reportgen.network.io.complex_lines import IsProtein, LineLayout
from reportgen.network.io.complex_shapes import BLOCKS, COLUMNS, LINES, PHRASE, find_shape, split_blocks
from reportgen.network.io.formats import (
    COMPLEXES,
    LISTS,
    MAX_ENTRIES,
    PAIRS,
    Columns,
    Format,
    Report,
    check_limit,
    nothing_left,
    recognise,
)
from reportgen.network.io.ids import MISSING, aligned_ids, parent, split_list, unguarded

MAX_BYTES = 128 * MIB
MAX_VARIANTS = 1_000  # of one complex; beyond, as in a ribosome, it stays one complex with all its paralogues
NOT_A_PROTEIN = re.compile(r"CHEBI:|URS[0-9A-F]{10}|CPX-|EBI-")
UNASSIGNED = (*MISSING, "NA", "-1")  # in place of a cluster, as R and scikit-learn write it
# What to do about a file that leaves its layout open, by the role of the file.
LAYOUTS = ", ".join(f"`{name}`" for name in get_args(LineLayout))
REMEDIES = {
    "complexes": f"Say what a line holds with `complex_layout` (--complex-layout): {LAYOUTS}; "
    "or name the columns of a member and its complex with `complex_columns` (--complex-columns)",
    "clusters": f"Say what a line holds with `cluster_layout`: {LAYOUTS}; or add a header that calls the "
    "column of ids `members`, or the columns of a pair `protein` and `complex`",
    "held_back": "Add a header that calls the column of ids `members`, "
    "or the columns of a pair `protein` and `complex`",
}


class Complex(NamedTuple):
    """A file may name the members in several ways, as CORUM does by accession, Entrez id and gene.

    Each way is one reading, the main one first, so that the one that fits the network can be chosen later.
    """

    readings: list[list[str]]
    name: str = ""
    organism: str = ""
    synonyms: tuple[str, ...] = ()  # for each member, its other gene names, as CORUM lists them


class Catalogue(NamedTuple):
    complexes: list[Complex]  # in the file's order
    ranking: list[int] | None  # their positions, best first, if the file ranks or scores them
    genes: int | None  # the reading that holds gene names
    report: Report


class _Read(NamedTuple):
    title: str
    complexes: list[Complex]
    merits: dict[str, list[str]]  # each complex's cell in the columns `rank`, `p_value` and `score`


def parse_complexes(
    path: PathLike,
    columns: Columns = (),
    organism: str | int | None = None,
    layout: LineLayout | None = None,
    is_protein: IsProtein | None = None,
    role: str = "complexes",
) -> Catalogue:
    """The complexes, and how the file was understood. `is_protein` helps to tell names from members."""
    if layout and layout not in get_args(LineLayout):
        raise InputError(f"there is no layout {shown(layout)}", suggest(layout, get_args(LineLayout)))
    table = TextTable(path, MAX_BYTES)
    if any(row.cells[0].startswith("(mclheader") for row in table.rows):
        remedy = (
            "Write the clusters with their labels: `mcxdump -icl FILE -tabr TAB`, or run mcl with `--abc`"
        )
        raise InputError("is a matrix in mcl's own format, which numbers the proteins", remedy, path)
    found = recognise(table, COMPLEXES)
    counts: Counter[str] = Counter()
    if columns:
        found = found.with_columns(PAIRS, ("members", "complex"), columns, "complex_columns")
    elif not found.title:
        found, layout = find_shape(table, layout, is_protein, REMEDIES[role])
    if found.roles:
        title, complexes, merits = _from_columns(found, organism, is_protein, counts)
    elif found.title in (COLUMNS, BLOCKS):
        title, complexes, merits = _from_stacks(found, is_protein, counts)
    else:
        title, complexes, merits = _from_lines(found, layout, is_protein, REMEDIES[role], counts)

    if not any(len(set(one.readings[0])) > 1 for one in complexes):
        raise nothing_left("complex of two or more proteins", counts, path, organism)
    others = found.other_ids("members")
    genes = 1 + others.index("members_genes") if "members_genes" in others else None
    return Catalogue(
        complexes, _ranking(merits), genes, Report(title, {**+counts, "complexes": len(complexes)})
    )


def _ranking(merits: dict[str, list[str]]) -> list[int] | None:
    """The file's own order if it follows a rank, p-value or score; else the order of the first of those."""
    orders = []
    for role, cells in merits.items():
        values = [number(cell.replace(",", "."), ".") for cell in cells]
        if most([value is not None for value in values]):
            sign = -1 if role == "score" else 1
            keys = [math.inf if value is None else sign * value for value in values]
            if keys == sorted(keys) or (role == "score" and keys == sorted(keys, reverse=True)):
                return list(range(len(keys)))
            orders.append(sorted(range(len(keys)), key=keys.__getitem__))
    return orders[0] if orders else None


def _members(cell: str, is_protein: IsProtein | None = None) -> list[str]:
    """The proteins that a cell lists. A space parts them, unless the network has an id like `Cyclin B`."""
    if is_protein and " " in cell:
        parts = [part.strip() for part in re.split("[;,]", cell)]
        if any(" " in part and is_protein(part) for part in parts):
            return parts
    return [parent(name) for name in split_list(unguarded(cell)) if name not in (*MISSING, "+", "&")]


def _variants(cell: str, counts: Counter[str]) -> list[list[str]]:
    """ComplexTab writes `A(1)|[B,C](1)` where either of two paralogues takes one place: two complexes."""
    places = [_members(re.sub(r"\(\d+\)$", "", place.strip())) for place in cell.split("|")]
    choices = [names for names in places if names]
    if math.prod(map(len, choices)) > MAX_VARIANTS:
        counts["complexes kept with all their paralogues, for their many variants"] += 1
        return [[name for names in choices for name in names]]
    return [list(members) for members in product(*choices)]


def _readings(members: list[str], other_cells: list[str]) -> list[list[str]]:
    """A member that a reading does not name keeps its main id there, so that sizes stay true."""
    others = (aligned_ids(cell, len(members)) for cell in other_cells)
    return [members, *([name or member for name, member in zip(names, members)] for names in others)]


def _from_columns(
    found: Format, organism: str | int | None, is_protein: IsProtein | None, counts: Counter[str]
) -> _Read:
    """Rows with the same complex are joined, unless a row lists several members: then each is a complex."""
    lists = found.title == LISTS and any(
        _members(cell)[1:] for cell in found.cells(found.body.sample(), "members")
    )
    joined = "complex" in found.roles and not lists
    merit_roles = [role for role in ("rank", "p_value", "score") if role in found.roles]
    complexes: dict[object, Complex] = {}
    merits: dict[object, set[tuple[str, ...]]] = {}
    entries = 0
    for sheet in found.body.sheets():
        main, *others = found.ids(sheet, "members")
        keys, names, organisms, *merit_cells = (
            [" ".join(cell.split()) for cell in found.cells(sheet, role)]
            for role in ("complex", "name", "organism", *merit_roles)
        )
        synonyms = found.cells(sheet, "synonyms")
        for row in found.wanted_rows(sheet, organism, counts):
            variants = (
                _variants(main[row], counts)
                if found.title == "ComplexTab"
                else [_members(main[row], is_protein)]
            )
            counts["members dropped: not a protein"] += sum(bool(NOT_A_PROTEIN.match(p)) for p in variants[0])
            for variant, listed in enumerate(variants):
                members = [name for name in listed if not NOT_A_PROTEIN.match(name)]
                if not members or (joined and keys[row] in UNASSIGNED):
                    counts["rows dropped: no member or no complex"] += 1
                    continue
                readings = _readings(members, [column[row] for column in others])
                key = (keys[row], organisms[row]) if joined else (sheet.lines[row], variant)
                other_names = tuple(aligned_ids(synonyms[row], len(members))) if synonyms[row] else ()
                empty = Complex([[] for _ in readings], names[row] or keys[row], organisms[row], other_names)
                for known, more in zip(complexes.setdefault(key, empty).readings, readings):
                    known += more
                merits.setdefault(key, set()).add(tuple(cells[row] for cells in merit_cells))
                entries += len(members)
            check_limit(entries, MAX_ENTRIES, "entries", found.path)
    # A score that differs between the rows of one complex is a member's.
    per_complex = (
        [min(cells) for cells in merits.values()] if all(len(c) == 1 for c in merits.values()) else []
    )
    return _Read(found.title, list(complexes.values()), dict(zip(merit_roles, map(list, zip(*per_complex)))))


def _from_stacks(found: Format, is_protein: IsProtein | None, counts: Counter[str]) -> _Read:
    """Each column, or each block of lines, holds a name and then the members."""
    rows: list[tuple[int, list[str]]] = []
    for sheet in found.body.sheets():
        rows += zip(sheet.lines, sheet.rows())
        counts["rows read"] += len(sheet)
        check_limit(
            len(rows) * (sheet.width if found.title == COLUMNS else 1), MAX_ENTRIES, "entries", found.path
        )
    if found.title == COLUMNS:
        stacks = [list(column) for column in zip_longest(*(cells for _, cells in rows), fillvalue="")]
    else:
        stacks = split_blocks(rows, is_protein, found.path)
    complexes = [
        Complex([[member for cell in cells for member in _members(cell, is_protein)]], name)
        for name, *cells in stacks
    ]
    return _Read(found.title, [one for one in complexes if one.readings[0]], {})


def _from_lines(
    found: Format, layout: LineLayout | None, is_protein: IsProtein | None, remedy: str, counts: Counter[str]
) -> _Read:
    lines: list[list[str]] = []
    numbers: list[int] = []
    entries = 0
    for sheet in found.body.sheets():
        lines += (complex_lines.regrouped(cells, found.body.table.separator) for cells in sheet.rows())
        numbers += sheet.lines
        entries += sum(map(len, sheet.cells))
        check_limit(entries, MAX_ENTRIES, "entries", found.path)
    counts["rows read"] = len(lines)
    if not layout and (".gmt" in Path(str(found.path).lower()).suffixes or complex_lines.is_gmt(lines)):
        layout = "gmt"
    margins = complex_lines.peel(lines, layout, is_protein)
    left_out = dict(reversed(margins))
    if "unclear" in left_out:
        cause = (
            f"{shown(left_out['unclear'][0])} may be a protein, or the name, number or score of its complex"
        )
        raise InputError(cause, remedy, found.path, numbers[0])
    for kind, cells in margins:
        counts[f"{kind}s left out"] += sum(map(bool, cells))

    complexes = []
    for line, cells, name in zip(numbers, lines, left_out.get("name") or [""] * len(lines)):
        for phrase in [] if layout == "gmt" else filter(PHRASE.search, cells):
            raise InputError(f"{shown(phrase)} stands where a protein's id should", remedy, found.path, line)
        complexes.append(
            Complex([[member for cell in cells for member in _members(cell, is_protein)]], name.rstrip(":"))
        )
    filled = [bool(one.readings[0]) for one in complexes]
    roles = {"number": "rank", "score": "score"}
    merits = {
        role: list(compress(left_out[kind], filled)) for kind, role in roles.items() if kind in left_out
    }
    return _Read("GMT" if layout == "gmt" else LINES, list(compress(complexes, filled)), merits)
