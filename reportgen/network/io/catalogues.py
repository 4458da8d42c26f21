"""What the readers of complexes, domains and names share.

A file may name its proteins in several ways, as CORUM does by accession, Entrez id and gene. Each way is kept
as one reading, the file's main one first, so that the one that fits the network can be chosen later.
"""

import re
from collections import Counter

from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.tables.sheet import Sheet
from reportgen.network.io.layouts import Found, of_organism

MAX_ENTRIES = 3_000_000  # members of complexes, or domain hits
MISSING = ("", "-", "None", "null", "nan")


def split_list(cell: str) -> list[str]:
    """The items of `A;B`, `A, B`, `A B`, `A(1)|B(2)` or `['A', 'B']`. `ARG5,6` and `IMP2'` are one each."""
    if cell.isalnum():
        return [cell]
    bare = re.sub(r"\(\d+\)|[\[\]{}\"]|(?<![\w')])'([^']*)'", r"\1", cell)
    return [item for item in re.split(r"[\s;|]|(?<![A-Z]\d),|,(?!\d\b)", bare) if item]


def id_columns(found: Found, sheet: Sheet, role: str) -> list[list[str]]:
    """The column of `role`, then those that name the same proteins in other ways."""
    main = found.roles[role]
    others = [c for name, c in found.roles.items() if name.startswith(f"{role}_") and c != main]
    return [sheet.text(main, required=False), *([cell.strip() for cell in sheet.raw(c)] for c in others)]


def wanted_rows(found: Found, sheet: Sheet, organism: str | int | None, counts: Counter[str]) -> list[int]:
    """The rows of `organism`, where the file states one."""
    counts["rows read"] += len(sheet)
    if organism is None or "organism" not in found.roles:
        return list(range(len(sheet)))
    rows = [row for row, ok in enumerate(of_organism(sheet.raw(found.roles["organism"]), organism)) if ok]
    counts["rows dropped: another organism"] += len(sheet) - len(rows)
    return rows


def check_entries(entries: int, path: PathLike) -> None:
    if entries > MAX_ENTRIES:
        raise InputError(f"has more than the limit of {MAX_ENTRIES:,} entries", "Filter it first", path)
