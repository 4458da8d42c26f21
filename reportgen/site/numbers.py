"""Numbers and tables as a journal sets them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from reportgen.core.tables.table import Table

LONG_TEXT = 24  # characters


def decimals(values: Iterable[Any]) -> int | None:
    """One number of decimals for a whole column: about three significant digits of its largest value."""
    numbers = [abs(value) for value in values if type(value) in (int, float)]
    if all(float(value).is_integer() for value in numbers):
        return 0
    largest = max(numbers)
    return (
        None if largest < 0.002 else 4 if largest < 0.02 else 3 if largest < 10 else 2 if largest < 100 else 1
    )


def number(value: Any, digits: int | None = None, signed: bool = False) -> str:
    """A value for reading: grouped thousands, a true minus sign, and a dash for what is missing."""
    if value is None or value == "":
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(number, value)) or "–"
    if not isinstance(value, int | float):
        return str(value)
    if digits is None:
        text = f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.3g}"
    else:
        text = f"{round(value, digits) + 0.0:,.{digits}f}"
    if signed and not text.startswith("-"):
        text = f"+{text}"
    return text.replace("e-0", "e-").replace("-", "−")


class Column(NamedTuple):
    key: str
    heading: str
    spread: str  # the column shown after ±, if any
    interval: tuple[str, str] | None  # the columns shown in brackets
    digits: int | None
    numeric: bool
    long: bool  # text that should wrap

    def classes(self, kept_in_view: str | None) -> str | None:
        wanted = {"n": self.numeric, "long": self.long, "key": self.key == kept_in_view}
        return " ".join(name for name, applies in wanted.items() if applies) or None


def layout(
    table: Table, headings: Mapping[str, str] | None, digits: Mapping[str, int | None]
) -> list[Column]:
    """The columns to show. A key `mean±sd` joins two columns, and `NAME()` adds NAME_low and NAME_high."""
    types = dict(zip(table.columns, table.types()))
    columns = []
    for name, heading in (headings or {name: name.replace("_", " ") for name in table.columns}).items():
        key, _, spread = (name, "", "") if name in types else name.removesuffix("()").partition("±")
        interval = (f"{key}_low", f"{key}_high") if name == f"{key}()" else None
        values = table.column(key)
        places = digits[key] if key in digits else decimals(values)
        long = any(isinstance(value, str) and len(value) > LONG_TEXT for value in values)
        columns.append(Column(key, heading, spread, interval, places, types[key] == "number", long))
    return columns


def counted(count: float, noun: str, plural: str | None = None) -> str:
    """As in "1 file" and "2,000 files"."""
    return f"{number(count)} {noun if count == 1 else plural or f'{noun}s'}"


def label(row: Mapping[str, Any], columns: str | Sequence[str] | None) -> str:
    """A row's name from one or more columns; a number among several is given with its column's name."""
    if isinstance(columns, str):
        return number(row[columns])
    named = ((name, row[name]) for name in columns or () if row[name] not in (None, ""))
    return ", ".join(
        v if isinstance(v, str) else f"{k.replace('alpha', 'α')} = {number(v)}" for k, v in named
    )
