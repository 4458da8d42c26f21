"""The rows of a study, and their folds."""

from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.evaluation.nested import Fold, nested_folds
from reportgen.experiments.feature_study.settings import StudySettings

LEAST_GROUPS = 3  # per class: one to test on, one to choose settings on, one to fit to
HEADLINE_GROUPS = 5  # per class; with fewer, a score tells of those few groups and not of the class


class Dataset(NamedTuple):
    about: dict[str, list[str]]  # the columns that identify a row in the downloads
    names: list[str]  # of the features
    X: np.ndarray
    classes: list[str]
    y: np.ndarray  # indices into `classes`
    positive: int | None  # the class of precision and recall; None for the mean over all
    groups: np.ndarray  # numbered from 0
    strata: np.ndarray  # what the folds spread evenly
    standardise: bool  # for the discriminant analyses; the kernel machines always do

    def groups_by_class(self, rows: np.ndarray | slice = slice(None)) -> list[int]:
        """How many groups of each class these rows have."""
        groups, y = self.groups[rows], self.y[rows]
        return [len(np.unique(groups[y == c])) for c in range(len(self.classes))]


def plan_folds(
    data: Dataset, settings: StudySettings, path: PathLike, unit: str, other_remedy: str = ""
) -> list[Fold]:
    """Every outer fold of every repeat. `unit` is what the groups are called in a message."""
    for name, count in zip(data.classes, data.groups_by_class()):
        if count < LEAST_GROUPS:
            cause = f"class '{name}' has too few {unit}: {count}, and nested validation needs {LEAST_GROUPS}"
            raise InputError(cause, "Add rows, or merge or remove the class" + other_remedy, path)
    if (count := data.groups.max() + 1) < settings.folds:
        raise InputError(f"has {count} {unit}, too few for {settings.folds} folds", "Lower `folds`", path)
    folds = []
    for repeat in range(settings.repeats):
        rng = np.random.default_rng([settings.seed, 0, repeat])
        folds += nested_folds(data.y, data.strata, data.groups, settings.folds, settings.inner_folds, rng)
    if any(min(data.groups_by_class(fold.train)) < 2 for fold in folds):
        cause = f"with {settings.folds} folds, a class is left with fewer than two {unit} to train on"
        raise InputError(cause, "Raise `folds`, or add rows", path)
    return folds


def describe_work(data: Dataset, folds: list[Fold], methods: int) -> str:
    rows, columns = data.X.shape
    return f"{methods} methods on {len(folds)} nested folds of {rows:,} rows and {columns:,} features"
