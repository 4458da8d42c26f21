"""A user's table as the rows of a study."""

import hashlib
import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError, suggest
from reportgen.core.tables.reader import read_table
from reportgen.core.tables.sheet import Sheet, shown, simple
from reportgen.experiments.feature_study.dataset import Dataset
from reportgen.experiments.table_classification.settings import Settings
from reportgen.models.checks import MAX_MAGNITUDE
from reportgen.results.records import Input

MAX_ROWS = 50_000
MAX_CLASSES = 30
LABEL_HEADINGS = ("label", "class", "target", "y")
GROUP_HEADINGS = ("group", "family")
ID_HEADINGS = ("id", "name", "sample", "sampleid", "index", "row", "")


class Reading(NamedTuple):
    data: Dataset
    source: Input
    unused: list[str]  # the headings of the columns that hold text or identifiers


def read(settings: Settings) -> Reading:
    path = settings.table.path
    sheet = read_table(path)
    if len(sheet) > MAX_ROWS:
        raise InputError(f"has more than the limit of {MAX_ROWS:,} rows", "Give a sample of them", path)
    for name, times in Counter(sheet.header).items():
        if times > 1:
            raise InputError(f"has {times} columns named {shown(name)}", "Give each its own name", path)
    label = sheet.need(settings.label) if settings.label else sheet.find(*LABEL_HEADINGS)
    if label is None:
        raise InputError("has no column named label", "Name the column of classes with `label:`", path)
    group = sheet.need(settings.group) if settings.group else sheet.find(*GROUP_HEADINGS)
    if group == label:
        if settings.group:
            raise InputError("one column cannot be both label and group", "Change `group:`", path)
        group = None
    others = sorted(set(range(len(sheet.header))) - {label, group, *map(sheet.need, settings.ignore)})
    unused = [c for c in others if simple(sheet.header[c]) in ID_HEADINGS or not _measured(sheet, c)]
    columns = sorted(set(others) - set(unused))
    if not columns:
        raise InputError("has no column of numbers", "Give a row per example and a column per feature", path)
    X = np.column_stack([sheet.numbers(c) for c in columns]) + 0.0
    if len(too_large := np.argwhere(np.abs(X) > MAX_MAGNITUDE)):
        row, column = too_large[0]
        raise sheet.error(row, f"{sheet.title(columns[column])} is beyond {MAX_MAGNITUDE:g}", "Rescale it")

    classes, y = _classes(sheet, label)
    about = {"row": [str(row + 1) for row in range(len(sheet))]}
    if unused:
        about["id"] = sheet.text(unused[0], required=False)
    if group is not None:
        about["group"] = sheet.text(group)
    groups = _numbered(about["group"]) if group is not None else _copies(X, y)
    names = [sheet.header[c] for c in columns]
    data = Dataset(about, names, X, classes, y, _positive(settings, classes), groups, y, settings.standardise)
    parsed = repr((about, names, classes, y.tolist())).encode() + X.astype("<f8").tobytes()
    counts = {
        "rows": len(y),
        "features": len(names),
        "classes": len(classes),
        "groups": int(groups.max() + 1),
    }
    counts["columns left out"] = len(sheet.header) - len(names) - 1 - (group is not None)
    source = Input(
        "table", settings.table.name, "table of features", hashlib.sha256(parsed).hexdigest(), counts
    )
    return Reading(data, source, [sheet.header[c] for c in unused])


def _measured(sheet: Sheet, column: int) -> bool:
    """Whether a column is meant as numbers. One of `5%` or `(2.1)` is, and is then refused, not left out."""
    cells = sheet.raw(column)[:50]
    alike = sum(bool(re.fullmatch(r"\W{0,3}\d[\d.,]*([eE][-+]?\d+)?\W{0,3}", cell)) for cell in cells)
    return 2 * alike > len(cells) or sheet.is_numeric(column)


def _numbered(keys: list) -> np.ndarray:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(one, len(numbers)) for one in keys])


def _copies(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Copies of a row form a group, since testing on one after training on another is no test.

    Where most rows are copies, as with a few yes-or-no features, they are distinct examples that happen to
    agree.
    """
    groups = _numbered([row.tobytes() for row in X])
    return groups if 4 * (groups.max() + 1) >= len(y) else np.arange(len(y))


def _classes(sheet: Sheet, column: int) -> tuple[list[str], np.ndarray]:
    cells = sheet.text(column)
    for row, cell in enumerate(cells):
        if cell.casefold() in ("na", "n/a", "nan", "?"):
            raise sheet.error(row, f"the label {shown(cell)} marks a missing value", "Remove the row")
    # Words that differ in letter case alone are one class, under its commonest spelling.
    spelling = {cell.casefold(): cell for cell, _ in reversed(Counter(cells).most_common()) if len(cell) > 1}
    cells = [spelling.get(cell.casefold(), cell) for cell in cells]
    classes = sorted(set(cells))
    if not 2 <= len(classes) <= MAX_CLASSES:
        cause = f"{sheet.title(column)} has {len(classes):,} distinct values"
        raise InputError(cause, f"Give a column of 2 to {MAX_CLASSES} classes with `label:`", sheet.path)
    return classes, np.searchsorted(classes, cells)


def _positive(settings: Settings, classes: list[str]) -> int | None:
    if settings.positive is None:
        return 1 if len(classes) == 2 else None
    if settings.positive not in classes:
        cause = f"has no class {shown(settings.positive)}"
        raise InputError(cause, suggest(settings.positive, classes), settings.table.path)
    return classes.index(settings.positive)
