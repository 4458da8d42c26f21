"""Which cells are members, in a file with one complex per line.

A cell is a member unless its whole column, the first or last of every line, is certainly something else:
a name, a running number, a size or a score. A column that may be either is refused, and a
`LineLayout` settles it.
"""

import math
import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from reportgen.core.tables.shape import DIGITS, counts_rows, most
from reportgen.core.tables.sheet import is_number
from reportgen.network.io.ids import ACCESSION, split_list

LineLayout = Literal["members", "named", "scored", "named-scored", "gmt", "columns"]
# The ends of a line from which each layout takes a cell that is no member: 0 is the first, −1 the last.
MARGINS = {"members": (), "named": (0,), "scored": (-1,), "named-scored": (0, -1), "gmt": (0, 0)}
NAME = re.compile(r"(?i)\s|:$|complex|^(cluster|module|community)|^(cpx|group|set)[\W_]\d")
DESCRIPTION = re.compile(
    r"://|[a-z]{3}\s|\s[a-z]{2}|(?i:^(na|n/a|none|null|desc|description|complex|cluster|-|)$)"
)
FRACTION = re.compile(r"-?\d*[.,]\d*[1-9]\d*([eE][-+]?\d+)?|[\d.]+[eE]-\d+")
LIST_ITEM = re.compile(r"(?:(\d+)[.)]|[-*•])(?: +(.+))?")  # its number, and what follows in the cell
MANY = 10  # lines, in which a pattern is no accident

IsProtein = Callable[[str], bool]  # whether the network has this id
Kind = Literal["member", "name", "number", "size", "score", "unclear"]


class Margin(NamedTuple):
    """A column that holds no members."""

    kind: Kind
    cells: list[str]


def regrouped(cells: list[str], separator: str) -> list[str]:
    """A line's own signs overrule the separator: `Ku: A, B`, `1. A, B`, `['A', 'B']` or `A(2)|B(1)`."""
    line = separator.join(cells)
    if separator != "\t" and (named := re.fullmatch(r"([^,;]+?)(?::| =) +(.+)", line)):
        return [f"{named[1]}:", named[2]]
    if item := LIST_ITEM.fullmatch(cells[0]):
        return [*filter(None, item.groups()), *cells[1:]]
    return [line] if re.fullmatch(r"[\[{(].*[\]})]|(\w+\(\d+\)\|)+\w+\(\d+\)", line) else cells


def peel(lines: list[list[str]], layout: LineLayout | None, is_protein: IsProtein | None) -> list[Margin]:
    """Take the columns that hold no members off both ends of the `lines`, up to an `unclear` one."""
    if layout:
        return [_take(lines, end, _stated_kind(lines, end)) for end in MARGINS[layout]]
    margins = []
    while most([len(cells) > 1 for cells in lines]):
        first, last = (_kind(lines, end, is_protein) for end in (0, -1))
        if last == "score" and most([FRACTION.fullmatch(cells[-1]) for cells in lines if cells]):
            margins.append(_take(lines, -1, last))
        elif first not in ("member", "unclear"):
            margins.append(_take(lines, 0, first))
        elif last not in ("member", "unclear"):
            margins.append(_take(lines, -1, last))
        elif "unclear" in (first, last):
            return [*margins, _take(lines, 0 if first == "unclear" else -1, "unclear")]
        else:
            break
    return margins


def _stated_kind(lines: list[list[str]], end: int) -> Kind:
    column = [cells[end] for cells in lines if cells]
    return "name" if not all(map(is_number, column)) else "number" if counts_rows(column) else "score"


def _take(lines: list[list[str]], end: int, kind: Kind) -> Margin:
    """A line may lack its score."""
    return Margin(kind, [c.pop(end) if c and (kind != "score" or is_number(c[end])) else "" for c in lines])


def is_gmt(lines: list[list[str]]) -> bool:
    """Whether every line has a description, or its name again, between its name and its members."""

    def is_described(name: str, description: str, member: str) -> bool:
        spaced = " " in description and not is_number(member)  # else it may be the members, before a score
        return not is_number(name) and (
            name == description or spaced or bool(DESCRIPTION.search(description))
        )

    return all(len(cells) > 2 and is_described(*cells[:3]) for cells in lines)


def _kind(lines: list[list[str]], end: int, is_protein: IsProtein | None) -> Kind:
    column = [cells[end] for cells in lines if cells]
    rest = [cells[1:] if end == 0 else cells[:-1] for cells in lines if cells]
    members = [[name for cell in cells for name in split_list(cell)] for cells in rest]
    others = [name for names in members for name in names]
    if most([FRACTION.fullmatch(cell) for cell in column]):
        ids_alike = all(FRACTION.fullmatch(name) for name in others)  # as in `5476.1 5477.2`
        return "member" if ids_alike else "score"
    if all(map(is_number, column)):
        return _kind_of_numbers(column, members, others, is_protein)
    if end == 0 and most([len(names) > 1 for names in members]):
        one_list = all(len(cells) == 1 for cells in rest) and not most(
            [split_list(cell)[1:] for cell in column]
        )
        return "name" if one_list else _kind_of_words(column, others, is_protein)
    return "member"


def _kind_of_numbers(
    column: list[str], members: list[list[str]], others: list[str], is_protein: IsProtein | None
) -> Kind:
    """Beside ids of text, numbers are no members. Beside numbers, such as Entrez ids, it takes a pattern."""
    n, numbered = len(column), most(list(map(str.isdigit, others)))
    if not all(map(str.isdigit, column)):
        return "member" if most(list(map(is_number, others))) and not numbered else "score"
    values = list(map(int, column))
    beyond_size = {len(names) - value for names, value in zip(members, values)}
    if n > 1 and len(beyond_size) == 1 and beyond_size <= {0, 1, 2, 3} and min(values) > 0:
        return "size"  # up to three other columns may still stand beside the members
    if not numbered:
        return "number" if counts_rows(column) else "score"
    if n > 1 and counts_rows(column) and most([len(names) > 1 for names in members]):
        # The proteins themselves may be numbered from 1.
        sparse = max(int(name) for name in others if name.isdigit()) > 10 * len(others)
        return "number" if sparse or n >= MANY else "unclear"
    falling = n >= MANY and values == sorted(values, reverse=True) and values[0] > values[-1]
    return "unclear" if falling or _is_foreign(column, others, is_protein) else "member"


def _kind_of_words(column: list[str], others: list[str], is_protein: IsProtein | None) -> Kind:
    """Whether a column of text names complexes, beside the ids of their members in `others`."""
    n, ids = len(column), set(others)
    in_network = sum(map(is_protein, column)) if is_protein else 0
    if most([NAME.search(cell) for cell in column]):
        return "name"
    if 2 * in_network > n or most([cell in ids for cell in column]):
        return "member"
    for is_id in (ACCESSION.fullmatch, str.isdigit):
        if n > 2 and all(map(is_id, ids)) and not any(map(is_id, column)):
            return "name"
    stems = {cell.rstrip(DIGITS) for cell in column}
    serial = (
        n > 1 and len(stems) == 1 and counts_rows([re.sub(r".*?0*(\d+)$", r"\1", cell) for cell in column])
    )
    if serial and stems.isdisjoint(
        name.rstrip(DIGITS) for name in ids
    ):  # `C1`, `C2`; but also `E2F1`, `E2F2`
        return "name" if n >= MANY or len(min(stems)) == 1 or (is_protein and not in_network) else "unclear"
    if _is_foreign(column, others, is_protein) and 4 * in_network <= n:
        return "name" if n >= MANY else "unclear"
    return "member"


def _is_foreign(column: list[str], others: list[str], is_protein: IsProtein | None) -> bool:
    """Whether far fewer of the column's cells are in the network than chance allows for members."""
    if not is_protein or len(set(column)) < 3 or not others:
        return False
    cells = set(column)
    share = sum(map(is_protein, others)) / len(others)
    expected = share * len(cells)
    spread = math.sqrt(expected * (1 - share))
    return sum(map(is_protein, cells)) < min(0.6 * expected, expected - 3 * spread)
