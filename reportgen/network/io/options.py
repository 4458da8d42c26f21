"""Reading options as commands and specs write them, where `FILE=VALUE` holds for one of several networks."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from reportgen.core.errors import InputError
from reportgen.core.tables.sheet import number, shown

T = TypeVar("T")
FLAGS = {"yes": True, "true": True, "no": False, "false": False}


def _by_file(items: Iterable[str], key: str, wanted: str, convert: Callable[[str], T | None]) -> dict[str, T]:
    """Each file's value. One for which no file is named goes under "", and holds for all the others."""
    values = {}
    for item in items:
        name, _, text = item.rpartition("=")
        value = convert(text.strip())
        if value is None:
            remedy = f"Give {wanted}; for one of several networks, put its file's name and `=` before it"
            raise InputError(f"{shown(item)} is not valid for `{key}` (--{key.replace('_', '-')})", remedy)
        values[name.strip()] = value
    return values


def split_columns(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def columns(items: Iterable[str]) -> dict[str, list[str]]:
    return _by_file(items, "columns", "headings or numbers", split_columns)


def min_weight(items: Iterable[str]) -> dict[str, float]:
    def weight(text: str) -> float | None:
        value = number(text, ".")
        return value if value is not None and value >= 0 else None

    return _by_file(items, "min_weight", "a number of 0 or more", weight)


def header(items: Iterable[str]) -> dict[str, bool]:
    return _by_file(items, "header", "yes or no", lambda text: FLAGS.get(text.lower()))
