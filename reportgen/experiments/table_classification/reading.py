"""A user's table as the rows of a study: which column is what, and their values."""

import hashlib
import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.tables.reader import open_table
from reportgen.core.tables.sheet import PADDING, Sheet, shown
from reportgen.experiments.feature_study.dataset import Dataset
from reportgen.experiments.table_classification import classes, groups, identifiers
from reportgen.experiments.table_classification.settings import Settings
from reportgen.models.checks import MAX_MAGNITUDE
from reportgen.results.records import Input

MAX_ROWS = 50_000


class Roles(NamedTuple):
    """What each column is, by its number."""

    label: int
    group: int | None
    features: list[int]
    names: list[int]  # columns of text, and of numbers under an identifier's heading
    kept: set[int]  # the features that the spec vouches for


class Headings(NamedTuple):
    """What was made of the columns, for the page."""

    label: str
    group: str | None
    text: list[str]  # left out as text or identifiers
    numbering: list[str]  # left out because their values number the rows, or the classes


class Reading(NamedTuple):
    data: Dataset
    source: Input
    headings: Headings


def read(settings: Settings) -> Reading:
    table = open_table(settings.table.path)
    sample = table.sample()
    roles = _roles(sample, settings)
    text = [column for column in (roles.label, roles.group, *roles.names) if column is not None]
    sheet, X = table.read(text, roles.features, MAX_ROWS)
    class_names, y = classes.read_classes(sheet, roles.label)
    if not settings.label:
        classes.refuse_coordinate(sample, roles.label, len(class_names))
    _check_magnitudes(sheet, roles.features, X)

    numbering = _numbering(sheet, roles, X, y)
    features = [column for column in roles.features if column not in numbering]
    X = _compacted(X, np.isin(roles.features, features))
    roles = roles._replace(features=_at_least_one(features, sheet))
    if roles.group is None and (group := groups.individuals_column(sheet, roles.names)) is not None:
        roles = roles._replace(group=group, names=[column for column in roles.names if column != group])
    keys = groups.group_keys([""] * len(y) if roles.group is None else sheet.raw(roles.group))
    group_of = groups.read_groups(keys, X)
    if not settings.group:
        _refuse_split_relatives(sheet, roles, X, y, group_of)

    data = Dataset(
        about=_about(sheet, roles, numbering),
        names=[_heading(sheet, column) for column in features],
        X=X,
        classes=class_names,
        y=y,
        positive=classes.positive_class(sheet, class_names, settings.positive),
        groups=group_of,
        strata=y,
        standardise=settings.standardise,
    )
    headings = Headings(
        _heading(sheet, roles.label),
        None if roles.group is None else _heading(sheet, roles.group),
        [_heading(sheet, column) for column in roles.names],
        [_heading(sheet, column) for column in numbering],
    )
    counts = {"rows": len(y), "features": len(features), "classes": len(class_names)}
    counts["groups"] = int(group_of.max() + 1)
    counts["columns left out"] = len(sheet.header) - len(features) - 1 - (roles.group is not None)
    if roles.group is not None and None in keys:
        counts["rows that name no group"] = keys.count(None)
    return Reading(
        data, Input("table", settings.table.name, "table of features", _checksum(data), counts), headings
    )


def _roles(sample: Sheet, settings: Settings) -> Roles:
    """As far as the header and the first rows tell."""
    for name, times in Counter(filter(None, sample.header)).items():
        if times > 1:
            raise InputError(
                f"has {times} columns named {shown(name)}", "Give each its own name", sample.path
            )
    ignored, kept = set(map(sample.need, settings.ignore)), set(map(sample.need, settings.keep))
    label = classes.label_column(sample, settings.label)
    if settings.group:
        group: int | None = sample.need(settings.group)
        if group == label:
            raise InputError("one column cannot be both label and group", "Change `group:`", sample.path)
    else:
        usual = map(sample.find, groups.HEADINGS)
        group = next((column for column in usual if column not in {None, label, *ignored, *kept}), None)
    others = sorted(set(range(len(sample.header))) - {label, group, *ignored})
    features = [column for column in others if column in kept or _is_measured(sample, column)]
    return Roles(label, group, _at_least_one(features, sample), sorted(set(others) - set(features)), kept)


def _at_least_one(features: list[int], sheet: Sheet) -> list[int]:
    if not features:
        remedy = (
            "Give a row per example and a column per feature; `keep:` lists any that look like identifiers"
        )
        raise InputError("has no column of numbers that measures anything", remedy, sheet.path)
    return features


def _is_measured(sample: Sheet, column: int) -> bool:
    """Whether a column is meant as measurements. One of `<5` or `(2.1)` is, and is refused, not left out."""
    cells = sample.raw(column)
    if identifiers.names_an_identifier(sample.header[column]):
        fractions = [cell for cell in cells if re.fullmatch(r"\s*[-+]?\d*[.,]\d*[1-9]\d*\s*", cell)]
        return 2 * len(fractions) > len(cells) and not identifiers.is_monotonic(sample.numbers(column))
    if identifiers.are_dates(cells):
        return False
    if sample.is_numeric(column):
        return True
    decorated = sum(bool(re.fullmatch(r"\W{0,3}\d[\d.,]*([eE][-+]?\d+)?\W{0,3}", cell)) for cell in cells)
    return 2 * decorated > len(cells)


def _check_magnitudes(sheet: Sheet, columns: list[int], X: np.ndarray) -> None:
    if max(X.max(), -X.min()) > MAX_MAGNITUDE:
        row, j = np.argwhere(np.abs(X) > MAX_MAGNITUDE)[0]
        raise sheet.error(row, f"{sheet.title(columns[j])} is beyond {MAX_MAGNITUDE:g}", "Rescale it")


def _numbering(sheet: Sheet, roles: Roles, X: np.ndarray, y: np.ndarray) -> dict[int, list[str]]:
    """The cells of each would-be feature that only numbers the rows, or that repeats the label as a code."""
    doubted = {j: sheet.header[column] for j, column in enumerate(roles.features) if column not in roles.kept}
    codes = [j for j in doubted if classes.recodes_label(doubted[j], X[:, j], sheet.header[roles.label], y)]
    found = sorted({*codes, *identifiers.numbering_columns(sheet, doubted, X, y)})
    return {roles.features[j]: [f"{value:.0f}" for value in X[:, j]] for j in found}


def _compacted(X: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The wanted columns, moved to the left in place, since X may fill much of the memory."""
    count = int(wanted.sum())
    for row in X:
        row[:count] = row[wanted] + 0.0  # −0 becomes 0, so that copies of a row have the same bytes
    return X[:, :count]


def _refuse_split_relatives(
    sheet: Sheet, roles: Roles, X: np.ndarray, y: np.ndarray, group_of: np.ndarray
) -> None:
    """A column that seems to mark related rows needs a word from the user."""
    for column in roles.names:
        cells, title = sheet.raw(column), sheet.title(column)
        if groups.text_marks_groups(groups.group_keys(cells), X, y, group_of):
            remedy = "Name it with `group:`, or list it under `ignore:` if they are independent"
            raise groups.refusal(sheet, f"a value of {title}", remedy)
        stems = [re.sub(r"[-_. ][^-_. ]+$|(?<=\d)[A-Za-z]+\d*$", "", cell.strip(PADDING)) for cell in cells]
        if groups.text_marks_groups(groups.group_keys(stems), X, y, group_of, by_likeness_alone=True):
            remedy = "Add a column `group`, or list this one under `ignore:` if they are independent"
            raise groups.refusal(sheet, f"the start of their name in {title}", remedy)
    marking = [
        column
        for j, column in enumerate(roles.features)
        if identifiers.is_whole(X[:, j]) and groups.numbers_mark_groups(j, X, y, group_of)
    ]
    for column in marking:
        if column not in roles.kept:
            remedy = "Name it with `group:`, or list it under `keep:` if it is measured"
            raise groups.refusal(sheet, f"a value of {sheet.title(column)}", remedy)
    # Keeping such a column is the user's word that its measurement explains why rows are alike.
    if roles.group is None and not marking and groups.has_near_copies(X, y):
        remedy = (
            "Add a column `group` that names each row's source; if all are independent, give each its own"
        )
        raise groups.refusal(sheet, "nearly the same values", remedy)


def _about(sheet: Sheet, roles: Roles, numbering: dict[int, list[str]]) -> dict[str, list[str]]:
    """Each row's number, its id if some column gives every row its own, and its group."""
    about = {"row": [str(row + 1) for row in range(len(sheet))]}
    left_out = {
        column: [cell.strip(PADDING) for cell in sheet.raw(column)] for column in roles.names
    } | numbering

    def fitness(column: int) -> tuple[bool, bool, int]:
        heading, distinct = sheet.header[column], len(set(left_out[column]) - {""})
        return (
            distinct > 0.9 * len(sheet),
            bool(heading) and identifiers.names_an_identifier(heading),
            distinct,
        )

    best = max(left_out, key=fitness, default=None)
    if best is not None and any(fitness(best)[:2]) and 2 * fitness(best)[2] > len(sheet):
        about["id"] = numbering[best] if best in numbering else sheet.text(best, required=False)
    if roles.group is not None:
        about["group"] = sheet.text(roles.group, required=False)
    return about


def _heading(sheet: Sheet, column: int) -> str:
    return sheet.header[column] or sheet.title(column)


def _checksum(data: Dataset) -> str:
    digest = hashlib.sha256(repr((data.about, data.names, data.classes, data.y.tolist())).encode())
    for row in data.X:
        digest.update(row.astype("<f8").tobytes())
    return digest.hexdigest()
