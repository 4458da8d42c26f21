"""Which column of a table holds the classes, and which class each row has."""

import re
import unicodedata
from collections import Counter

import numpy as np

from reportgen.core.errors import InputError, suggest
from reportgen.core.tables.sheet import Sheet, shown, simple

MAX_CLASSES = 30
HEADINGS = ("label", "class", "target", "y")
MISSING = ("na", "n/a", "nan", "?")
NAME_IT = "Name the column of classes with `label:`"


def spelling_key(cell: str) -> str:
    """Equal for cells that differ only in letter case, or as 1 and 1.0 do."""
    return re.sub(r"^([-+]?\d+)(\.0+|,00?)$", r"\1", unicodedata.normalize("NFKC", cell)).casefold()


def label_column(sample: Sheet, named: str | None) -> int:
    column = sample.need(named) if named else sample.find(*HEADINGS)
    if column is None:
        remedy = f"{NAME_IT}. If each example is a column, transpose the table first"
        raise InputError("has no column named label", remedy, sample.path)
    return column


def refuse_coordinate(sample: Sheet, label: int, values: int) -> None:
    """A column `y` of numbers is not taken for the label if it shows two of three signs against that."""
    if label != sample.find("y") or not sample.is_numeric(label):
        return
    beside_x = sample.find("x") is not None
    other_classes = any(
        len(set(sample.raw(column))) < len(sample) and not sample.is_numeric(column)
        for column in range(len(sample.header))
    )
    if beside_x + other_classes + (values > 2) >= 2:
        cause = f"has no column named label, and {sample.title(label)} may be a coordinate"
        raise InputError(cause, NAME_IT, sample.path)


def read_classes(sheet: Sheet, column: int) -> tuple[list[str], np.ndarray]:
    """The names of the classes, and each row's index into them."""
    cells = sheet.text(column)
    for row, cell in enumerate(cells):
        if cell.casefold() in MISSING:
            raise sheet.error(row, f"the label {shown(cell)} marks a missing value", "Remove the row")
    counts = Counter(cells)
    names: dict[str, str] = {}
    for cell in sorted(counts, key=lambda cell: (len(cell), -counts[cell])):
        names.setdefault(_class_key(cell), cell)  # a class takes its shortest spelling, then its commonest
    classes = sorted(names.values())
    if not 2 <= len(classes) <= MAX_CLASSES:
        cause = f"{sheet.title(column)} has {len(classes):,} distinct values"
        raise InputError(cause, f"Give a column of 2 to {MAX_CLASSES} classes with `label:`", sheet.path)
    return classes, np.array([classes.index(names[_class_key(cell)]) for cell in cells])


def _class_key(cell: str) -> str:
    """Single letters keep their case, since codes such as A and a are told apart by it."""
    return cell if len(cell) == 1 else spelling_key(cell)


def recodes_label(heading: str, values: np.ndarray, label_heading: str, y: np.ndarray) -> bool:
    """Whether a column is the label again, as `target` or `diagnosis code` with a number for each class."""
    words = (*HEADINGS, simple(label_heading), "outcome", "diagnosis", "status", "condition")
    if simple(heading) not in words and not simple(heading).endswith(("code", "coded", "num", "numeric")):
        return False
    return bool(len(set(values)) == len(set(zip(values, y))) == y.max() + 1)


def positive_class(sheet: Sheet, classes: list[str], named: str | None) -> int | None:
    if named is None:
        return 1 if len(classes) == 2 else None
    keys = list(map(_class_key, classes))
    if _class_key(named) not in keys:
        raise InputError(f"has no class {shown(named)}", suggest(named, classes), sheet.path)
    return keys.index(_class_key(named))
