"""Which rows of a table are related, and so must never be split between training and test.

A model that has seen one sample of a patient knows the others, and scores well in pure noise.
"""

import hashlib
from collections.abc import Hashable, Iterable

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.tables.sheet import NO_NUMBER, PADDING, Sheet
from reportgen.experiments.table_classification.classes import spelling_key
from reportgen.experiments.table_classification.identifiers import names_an_individual
from reportgen.models.scaling import Scaler

HEADINGS = ("group", "family")
MISSING = {*NO_NUMBER, "unknown"}
GROUPS_PER_CLASS = 3  # fewer values than this are taken for a trait, such as sex
LEAST_REPEATS = 6
MOST_REPLICATES = 20
LIKENESS = 4.0  # standard deviations of the sign test
MOST_COMPARED = 200  # rows, and features, of that test


def numbered(keys: Iterable[Hashable]) -> np.ndarray:
    """From 0, in order of first appearance."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def group_keys(cells: Iterable[str]) -> list[str | None]:
    """Equal for the rows of one group, and None where a row names none."""
    keys = (spelling_key(cell.strip(PADDING)) for cell in cells)
    return [None if key in MISSING else key for key in keys]


def individuals_column(sheet: Sheet, columns: Iterable[int]) -> int | None:
    """The first that is headed `patient` or the like, and names someone twice."""
    for column in columns:
        if names_an_individual(sheet.header[column]):
            names = list(filter(None, group_keys(sheet.raw(column))))
            if len(set(names)) < len(names):
                return column
    return None


def read_groups(keys: list[str | None], X: np.ndarray) -> np.ndarray:
    """Each row's group. Rows that name none are alone, but for their copies."""
    return numbered(copy if key is None else key for key, copy in zip(keys, _copies(X).tolist()))


def _copies(X: np.ndarray) -> np.ndarray:
    """Copies of a row form a group, since testing on one after training on another is no test.

    Where most rows are copies, as with a few yes-or-no features, they are distinct examples that happen to
    agree.
    """
    groups = numbered(hashlib.sha256(row.tobytes()).digest() for row in X)
    return groups if 4 * (groups.max() + 1) >= len(X) else np.arange(len(X))


def text_marks_groups(
    keys: list[str | None], X: np.ndarray, y: np.ndarray, groups: np.ndarray, by_likeness_alone: bool = False
) -> bool:
    """Whether the rows that share a name keep to one class, or are alike, and `groups` would split them."""
    named = np.array([key is not None for key in keys])
    value = numbered(row if key is None else key for row, key in enumerate(keys))
    if not (2 * named.sum() > len(y) and _is_split(value, groups)):
        return False
    values, classes = len(set(value[named])), y.max() + 1
    if not by_likeness_alone and values > classes and _keeps_to_one_class(value, y):
        return True
    return bool(values >= GROUPS_PER_CLASS * classes and _are_alike(value, X, y))


def numbers_mark_groups(j: int, X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> bool:
    """The same for column j of whole numbers. It takes more to doubt it, since it may be a fine feature."""
    _, value, sizes = np.unique(X[:, j], return_inverse=True, return_counts=True)
    if len(sizes) < GROUPS_PER_CLASS * (y.max() + 1) or not _keeps_to_one_class(value, y):
        return False
    return _is_split(value, groups) and bool(sizes.min() == sizes.max() or _are_alike(value, X, y, without=j))


def has_near_copies(X: np.ndarray, y: np.ndarray) -> bool:
    """Whether nearly every row has a few others of its class beside it, and the next at twice their distance.

    Independent rows show such a jump only where there are very few features.
    """
    if len(X) < 30 or X.shape[1] < 5:
        return False
    rows = X[:, :: X.shape[1] // MOST_COMPARED + 1]
    rows, jumps = Scaler.fit(rows).transform(rows), []
    for row in range(0, len(X), len(X) // MOST_COMPARED + 1):
        distances = np.linalg.norm(rows[y == y[row]] - rows[row], axis=1)
        nearest = np.sort(distances[distances > 0])[: MOST_REPLICATES + 1]
        jumps.append((nearest[1:] > 2 * nearest[:-1]).any())
    return bool(np.mean(jumps) >= 0.9)


def refusal(sheet: Sheet, title: str, remedy: str) -> InputError:
    cause = f"rows that share {title} seem to be related, and testing on a relative flatters every score"
    return InputError(cause, remedy, sheet.path)


def _distinct_pairs(first: np.ndarray, second: np.ndarray) -> int:
    return len(np.unique(first * (second.max() + 1) + second))


def _is_split(value: np.ndarray, groups: np.ndarray) -> bool:
    """Whether more than a few rows have a value that another group has too."""
    return _distinct_pairs(value, groups) - (value.max() + 1) >= max(LEAST_REPEATS, len(value) / 10)


def _keeps_to_one_class(value: np.ndarray, y: np.ndarray) -> bool:
    return bool(_distinct_pairs(value, y) == value.max() + 1)


def _are_alike(value: np.ndarray, X: np.ndarray, y: np.ndarray, without: int = -1) -> bool:
    """A sign test: is a row nearer to another of its value than to one of the next value, within its class?

    The next value is the rival so that a measurement, which others follow smoothly, does not pass.
    """
    triples = _row_partner_rival(value, y)
    triples = triples[:: len(triples) // MOST_COMPARED + 1]
    features = np.flatnonzero(np.arange(X.shape[1]) != without)[:: X.shape[1] // MOST_COMPARED + 1]
    if not len(triples) or not len(features):
        return False
    rows = X[triples[:, :, None], features]
    spread = rows.std(axis=(0, 1))
    own, partner, rival = (rows / np.where(spread > 0, spread, 1)).swapaxes(0, 1)
    nearer = np.sign((np.linalg.norm(own - rival, axis=1) - np.linalg.norm(own - partner, axis=1)).round(9))
    return bool(nearer.sum() > LIKENESS * np.sqrt(len(nearer)))


def _row_partner_rival(value: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Triples of rows of one class: two that share a value, and one with the value before or after it."""
    triples: list[tuple[int, int, int]] = []
    for c in range(y.max() + 1):
        members = np.flatnonzero(y == c)
        members = members[np.argsort(value[members], kind="stable")]
        runs = np.split(members, np.flatnonzero(np.diff(value[members])) + 1)
        for run, rivals in zip(runs, runs[1:] + runs[-2:-1]):
            if len(run) > 1:
                triples += zip(run, np.roll(run, len(run) // 2), np.resize(rivals, len(run)))
    return np.array(triples, dtype=np.intp).reshape(-1, 3)
