"""Every difference between a stored site's results and those of a new run."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import zip_longest
from os.path import commonprefix
from typing import Any, NamedTuple

from reportgen.core.tables.table import DIGITS, Table, plain
from reportgen.core.versioned import FORMAT
from reportgen.results import storage
from reportgen.results.stored import StoredMethod, StoredSite

ABSENT = "(absent)"
NOT_CHECKED = "not checked"  # the place of a file that another release wrote
SHOWN = 200  # characters of a value in a difference
ROUNDING_ERROR = 1e-12  # what a sum of doubles may leave of an exact zero


class Difference(NamedTuple):
    file: str
    place: str
    stored: Any
    recomputed: Any


def same(stored: Any, recomputed: Any, tolerance: float = 0) -> bool:
    """Counts, calls and text are equal. A float may fall on the other side of its last stored digit."""
    kinds = {type(stored), type(recomputed)}
    if float in kinds and kinds <= {int, float}:
        last_digit = 10.0 ** (math.floor(math.log10(abs(recomputed) or ROUNDING_ERROR)) + 1 - DIGITS)
        return bool(abs(stored - recomputed) <= 1.001 * max(last_digit, tolerance, ROUNDING_ERROR))
    if stored in ("", None):  # a table does not tell the two apart
        return recomputed in ("", None)
    return len(kinds) == 1 and bool(stored == recomputed)


def _tolerance(place: str, tolerances: Mapping[str, float]) -> float:
    return max((value for pattern, value in tolerances.items() if fnmatchcase(place, pattern)), default=0)


def _values(
    file: str, place: str, old: Any, new: Any, tolerances: Mapping[str, float]
) -> Iterator[Difference]:
    if isinstance(old, dict) and isinstance(new, dict):
        parts = [(key, old.get(key, ABSENT), new.get(key, ABSENT)) for key in old | new]
    elif isinstance(old, list) and isinstance(new, list):
        pairs = enumerate(zip_longest(old, new, fillvalue=ABSENT))
        parts = [(a.get("name", index) if isinstance(a, dict) else index, a, b) for index, (a, b) in pairs]
    else:
        if not same(old, new) and not same(old, new, _tolerance(place, tolerances)):
            shown = (
                str(value)[:SHOWN] if isinstance(value, dict | list | str) else value for value in (old, new)
            )
            yield Difference(file, place, *shown)
        return
    for key, a, b in parts:
        yield from _values(file, f"{place}.{key}" if place else key, a, b, tolerances)


def _cells(
    file: str, name: str, old: Table | None, new: Table | None, tolerances: Mapping[str, float]
) -> Iterator[Difference]:
    if old is None or new is None or old.columns != new.columns:
        yield Difference(file, "columns", *(" ".join(t.columns) if t else ABSENT for t in (old, new)))
        return
    if len(old.rows) != len(new.rows):
        yield Difference(file, "rows", len(old.rows), len(new.rows))
    allowed = [_tolerance(f"{name}.{column}", tolerances) for column in new.columns]
    for line, (before, after) in enumerate(zip(old.rows, new.rows), 2):
        for column, a, b, tolerance in zip(old.columns, before, after, allowed):
            if not same(a, b, tolerance):
                yield Difference(file, f"line {line} ({before[0]}), {column}", a, b)


def first_difference(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """The place at which two texts, given as lines, first differ, and what each has there."""
    for number, (a, b) in enumerate(zip_longest(old, new, fillvalue=ABSENT), 1):
        if a != b:
            start = max(len(commonprefix([a, b])) - SHOWN // 4, 0)
            yield f"line {number}", a[start : start + SHOWN], b[start : start + SHOWN]
            return


def _method(file: str, old: StoredMethod, new: StoredMethod) -> Iterator[Difference]:
    yield from _values(file, "", plain(old._replace(source={})), plain(new._replace(source={})), {})
    yield from _values(file, "source", list(old.source), list(new.source), {})
    for module in (module for module in old.source if module in new.source):
        for place, *lines in first_difference(old.source[module], new.source[module]):
            yield Difference(file, f"source.{module}, {place}", *lines)


def differences(old: StoredSite, new: StoredSite) -> Iterator[Difference]:
    """Tolerances are the new run's, so a stored file cannot widen its own."""
    for part in ("title", "description"):
        yield from _values(storage.INDEX, part, getattr(old, part), getattr(new, part), {})
    for place, *lines in first_difference(old.spec.split("\n"), new.spec.split("\n")):
        yield Difference(storage.INDEX, f"spec, {place}", *lines)
    for part in ("experiments", "methods"):
        yield from _values(storage.INDEX, part, list(getattr(old, part)), list(getattr(new, part)), {})
    for name in (name for name in old.experiments if name in new.experiments):
        before, after = old.experiments[name], new.experiments[name]
        file = storage.results_file(name)
        if before.wording:  # format 1 has other facts; its inputs and tables can still be compared
            yield from _values(file, "inputs", plain(before.inputs), plain(after.inputs), {})
            yield Difference(file, NOT_CHECKED, "format 1", f"format {FORMAT}")
        else:
            old_record, new_record = (plain(one._replace(tables={})) for one in (before, after))
            yield from _values(file, "", old_record, new_record, after.tolerances)
        for table in before.tables | after.tables:
            file = storage.table_file(name, table)
            yield from _cells(
                file, table, before.tables.get(table), after.tables.get(table), after.tolerances
            )
    for slug in (slug for slug in old.methods if slug in new.methods):
        yield from _method(storage.method_file(slug), old.methods[slug], new.methods[slug])
