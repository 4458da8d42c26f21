"""Columns of numbers that name the rows and measure nothing.

Rows are often numbered one class after another, so such a column would tell the classes apart in pure noise.
That a column sorts with the class says nothing, since a good feature does too. What gives numbering away is
that its values lie close together and yet never coincide, as measurements that close would.
"""

import re
from collections.abc import Mapping

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.tables.sheet import Sheet, shown, simple

INDIVIDUALS = "patient|subject|participant|donor|individual|person|animal|mouse"
THINGS = f"{INDIVIDUALS}|sample|specimen|record|case|batch|plate|run|lane|slide|cage|cohort"
SUFFIX = "id|no|nr|num|number|code|name"
NUMBERING_HEADINGS = ("index", "idx", "row", "rowid", "rownumber", "no", "nr", "number", "serial")
MISSING_TIES = 5  # that make one column a numbering; a measurement misses as many about once in 200
FEW_MISSING_TIES = 2  # that count if the values are also in order
MOST_NUMBERINGS = 3  # more, in most of the columns, are measurements turned into ranks
LEAST_ROWS = 6


def names_an_individual(heading: str) -> bool:
    return bool(re.fullmatch(f"({INDIVIDUALS})({SUFFIX})?", simple(heading)))


def names_an_identifier(heading: str) -> bool:
    """As `Sample No`, `subject_id`, `TubeID` and `batch` do, and an index that pandas left unnamed."""
    whole = re.fullmatch(
        f"({THINGS})({SUFFIX})?|id|name|barcode|accession|mrn|date|timestamp|unnamed0", simple(heading)
    )
    return bool(whole or not heading or re.search(r"[\W_](?i:id|date)$|[a-z]I[Dd]$", heading))


def are_dates(cells: list[str]) -> bool:
    """As in 20210304 or 4.3.2021, with or without blank cells."""
    date = r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d|\d\d?\.\d\d?\.(\d\d){1,2}"
    return all(re.fullmatch(rf"\s*({date})?\s*", cell) for cell in cells)


def numbering_columns(sheet: Sheet, headings: Mapping[int, str], X: np.ndarray, y: np.ndarray) -> list[int]:
    """Which of these columns of X number the rows. One that may as well be a measurement is refused."""
    whole = [j for j in headings if is_whole(X[:, j])]
    enough = MISSING_TIES + np.log(max(len(whole), 1))  # each further column is a further chance to err
    found = [j for j in whole if _numbers_rows(X[:, j], y, enough)]
    if len(found) > max(MOST_NUMBERINGS, X.shape[1] / 2):
        found = []
    others = sorted(set(whole) - set(found))
    return sorted(found + [j for j in others if _shows_other_signs(sheet, headings[j], X[:, j], y)])


def _shows_other_signs(sheet: Sheet, heading: str, values: np.ndarray, y: np.ndarray) -> bool:
    """For whole numbers too far apart to tell by their ties alone: their heading, or their order."""
    if len(np.unique(values)) < len(values):
        return False
    if simple(heading) in NUMBERING_HEADINGS or heading == "#":
        return True
    in_order = len(values) >= 2 * LEAST_ROWS and is_monotonic(values)
    class_by_class = np.count_nonzero(np.diff(y[values.argsort()])) == y.max()
    close = missing_ties(values) >= FEW_MISSING_TIES
    if in_order and close:
        return True
    if in_order or (class_by_class and close):
        how = "in strict order" if in_order else "that run through one class after another"
        remedy = "List it under `ignore:` if it names the rows, or under `keep:` if it is measured"
        raise InputError(
            f"column {shown(heading)} has whole numbers {how}, as row numbers do", remedy, sheet.path
        )
    return False


def is_whole(values: np.ndarray) -> bool:
    return bool(values[0] % 1 == 0 and not (values % 1).any())


def is_monotonic(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return bool((steps > 0).all() or (steps < 0).all())


def _numbers_rows(values: np.ndarray, y: np.ndarray, enough: float) -> bool:
    """In any order and with any gaps, through the whole table or afresh in each class."""
    gaps = np.diff(np.sort(values))
    if len(values) >= LEAST_ROWS and gaps.min() == gaps.max() > 0:
        return True
    if np.count_nonzero(gaps) < len(values) / (y.max() + 1) / 2:  # too many ties for either
        return False
    by_class = sum(missing_ties(values[y == c]) for c in range(y.max() + 1))
    return max(missing_ties(values), by_class) >= enough


def missing_ties(values: np.ndarray) -> float:
    """How many pairs of these whole numbers would be equal in a measurement, less 4 for each that is.

    Under a smooth distribution, pairs that are 1 to d steps apart are 2d times as common as equal pairs. The
    allowance for each tie leaves a measurement far below zero, and a numbering with a few slips far above.
    """
    ordered = np.sort(values)
    gaps = np.diff(ordered)
    gaps = gaps[(gaps > 0) & (gaps < 2**53)].astype(np.int64)
    if not len(gaps):
        return 0.0
    step, reach = np.gcd.reduce(gaps), np.sort(gaps)[len(gaps) // 2]
    equal, close = (_pairs_within(ordered, distance) for distance in (0, reach))
    return float((close - equal) / (2 * reach / step) - 4 * equal)


def _pairs_within(ordered: np.ndarray, distance: float) -> int:
    return int((np.searchsorted(ordered, ordered + distance, "right") - np.arange(len(ordered)) - 1).sum())
