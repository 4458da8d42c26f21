"""Catalogues of complexes from files."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import dropwhile, zip_longest

from reportgen.core.errors import InputError
from reportgen.core.files import MIB, PathLike
from reportgen.core.tables.reader import TextTable
from reportgen.core.tables.shape import are_names, counts_rows, pattern_of
from reportgen.core.tables.sheet import Sheet, shown
from reportgen.network.io.catalogues import MISSING, check_entries, id_columns, split_list, wanted_rows
from reportgen.network.io.layouts import COMPLEXES, LISTS, PAIRS, Found, Report, nothing_left, recognise

MAX_BYTES = 128 * MIB
NOT_A_PROTEIN = re.compile(r"CHEBI:|URS[0-9A-F]{10}|CPX-|EBI-")
ASK = "Name the columns of a member and its complex with `complex_columns` (--complex-columns)"
Complexes = list[frozenset[str]]
Entry = tuple[object, list[list[str]]]  # a key that tells the complex, and members of it in each reading


def _most(verdicts: Sequence[object]) -> bool:
    return 2 * sum(map(bool, verdicts)) > len(verdicts)


def _first_cell_is_a_name(lines: list[list[str]]) -> bool:
    """As in `Complex 1`, `TRAPP:`, a running number, or any word that is written as no member is."""
    first, members = [cells[0] for cells in lines], {cell for cells in lines for cell in cells[1:]}
    stems = {name.rstrip("0123456789") for name in first}
    serial = len(stems) == 1 and counts_rows([re.sub(r"^\D*0*(?=\d)", "", name) for name in first])
    serial &= (
        len(first) > 1
        and _most([cells[2:] for cells in lines])
        and not stems & {name.rstrip("0123456789") for name in members}
    )
    worded = _most([re.search(r"(?i)\s|:$|complex|^(cluster|cpx|module)", name) for name in first])
    patterns = set(map(pattern_of, members))
    unlike = len(first) > 2 and sum(pattern_of(name) not in patterns for name in first) > 0.8 * len(first)
    return (serial or worded or unlike) and not members & set(first) and _most([cells[1:] for cells in lines])


def _unnamed(found: Found) -> Found:
    """A file with no known headings: GMT, pairs, lists, or one complex per line with or without its name."""
    rows = [row for row in found.table.head if not row.comment]
    titled = re.compile(r"\s|:$|^sep=").search
    if not _most([titled(row.cells[0]) for row in rows]):
        rows = list(dropwhile(lambda row: titled(row.cells[0]), rows))
    elif _most([row.cells[1:] for row in rows]):
        rows = list(dropwhile(lambda row: len(row.cells) == 1, rows))
    header = rows.pop(0).cells if len(rows) > 1 and are_names(rows[0].cells, rows[1].cells) else []
    lines = [row.cells for row in rows]
    first, second = ([cells[c] if c < len(cells) else "" for cells in lines] for c in (0, 1))
    found = found._replace(header=[], start=rows[0].line)

    described = all(re.search(r"://|\s|^(na|NA|)$", cell) for cell in second) or first == second
    described |= len(lines) > 1 and len(set(second)) == 1 and second[0].isalpha() and second[0][1:].islower()
    described &= min(map(len, lines)) > 2
    if ".gmt" in found.table.suffixes or described:
        return found._replace(title="GMT", roles={"first": 2})
    if max(map(len, lines)) == 2 and not set(first) & set(second):
        repeats = [sum(n for n in Counter(column).values() if n > 1) for column in (first, second)]
        if max(repeats) >= 0.8 * len(lines):  # else they are dimers, few of which share a protein
            group = int(len(set(second)) <= len(set(first)))
            return found._replace(title=PAIRS, roles={"members": 1 - group, "complex": group})
        if _most([split_list(cell)[1:] for cell in second]):
            return found._replace(title=LISTS, roles={"members": 1})
    if len(header) > 1 and len({len(cells) for cells in lines}) == 1 and not re.search(r"\d|b$", header[1]):
        raise InputError(f"has the unknown headings {shown(', '.join(header))}", ASK, found.table.path)
    return found._replace(title="one complex per line", roles={"first": int(_first_cell_is_a_name(lines))})


def _from_lines(found: Found, sheet: Sheet, counts: Counter[str]) -> Iterator[Entry]:
    """Every cell from the role `first` on is a member, but for a closing score."""
    counts["rows read"] += len(sheet)
    for row, cells in enumerate(sheet.rows(found.roles["first"])):
        if (
            cells
            and re.fullmatch(r"-?\d+[.,]\d+([eE]-?\d+)?", cells[-1])
            and not re.match(r"\d+[.,]", cells[0])
        ):
            counts["scores left out"] += 1
            cells.pop()
        phrase = next((cell for cell in cells if re.search(r" [a-z]{3}", cell)), None)
        if phrase and found.title != "GMT":
            raise sheet.error(row, f"{shown(phrase)} stands where a protein's id should", ASK)
        yield sheet.lines[row], [[name for cell in cells for name in split_list(cell) if name != "-"]]


def _from_columns(found: Found, sheet: Sheet, rows: list[int], counts: Counter[str]) -> Iterator[Entry]:
    """A member that a reading does not name keeps its main id there, so that sizes stay true."""
    main, *others = id_columns(found, sheet, "members")
    keys = sheet.raw(found.roles["complex"]) if "complex" in found.roles else list(map(str, sheet.lines))
    for row in rows:
        listed = [name for name in split_list(main[row]) if name not in MISSING]
        members = [name for name in listed if not NOT_A_PROTEIN.match(name)]
        counts["members dropped: not a protein"] += len(listed) - len(members)
        if not members or not keys[row].strip():
            counts["rows dropped: no member or no complex"] += 1
            continue
        readings = [members]
        for column in others:
            names = (
                [*map(str.strip, column[row].split(";"))] if ";" in column[row] else split_list(column[row])
            )
            pairs = zip_longest(names[: len(members)], members, fillvalue="")
            readings.append([member if name in MISSING else name for name, member in pairs])
        yield keys[row].strip(), readings


def _layout(path: PathLike, columns: Sequence[str | int]) -> Found:
    found = recognise(TextTable(path, MAX_BYTES), COMPLEXES)
    if columns:
        return found.with_columns(PAIRS, ("members", "complex"), columns, "complex_columns")
    if found.title == LISTS and any(
        split_list(cell)[1:] for cell in found.sample().raw(found.roles["members"])
    ):
        found.roles.pop("complex", None)  # each row is then a complex, even where two share a name
    return found if found.title else _unnamed(found)


def parse_complexes(
    path: PathLike, columns: Sequence[str | int] = (), organism: str | int | None = None
) -> tuple[list[Complexes], Report]:
    """Each reading of the complexes, and how the file was understood."""
    found = _layout(path, columns)
    counts: Counter[str] = Counter()
    groups: dict[object, list[list[str]]] = {}
    total = 0
    for sheet in found.sheets():
        if "first" in found.roles:
            entries = _from_lines(found, sheet, counts)
        else:
            entries = _from_columns(found, sheet, wanted_rows(found, sheet, organism, counts), counts)
        for key, readings in entries:
            for known, names in zip(groups.setdefault(key, [[] for _ in readings]), readings):
                known += names
            total += len(readings[0])
        check_entries(total, path)

    listed = [readings for readings in groups.values() if readings[0]]
    if not any(len(set(readings[0])) > 1 for readings in listed):
        raise nothing_left("complex of two or more proteins", counts, path)
    report = Report(found.title, {**+counts, "complexes": len(listed)})
    return [[frozenset(members) for members in reading] for reading in zip(*listed)], report


def read_complexes(
    path: PathLike, columns: Sequence[str | int] = (), organism: str | int | None = None
) -> Complexes:
    """Each complex, as the set of its proteins. `columns` names those of a member and its complex."""
    return parse_complexes(path, columns, organism)[0][0]
