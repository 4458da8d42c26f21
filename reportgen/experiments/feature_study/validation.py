"""The study behind `interface-classification` and `table-classification`: both protocols on one table."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.workers import Workers
from reportgen.evaluation import learners, protocols
from reportgen.evaluation.metrics import resampled_accuracy
from reportgen.evaluation.protocols import Answer, Fold, Learner
from reportgen.models.discriminant.sparse_lda import SparseLDA
from reportgen.spec import schema
from reportgen.spec.schema import key

LEAST_GROUPS = 3  # per class: one to test on, one to choose settings on, one to fit to


@dataclass(frozen=True, kw_only=True)
class StudySettings(schema.Settings):
    folds: int = key("Outer folds of the nested validation", 5, low=2, high=100)
    inner_folds: int = key("Inner folds, on which settings are chosen", 5, low=2, high=20)
    repeats: int = key("Repeats of the nested validation, each with new folds", 5, low=1, high=100)
    seed: int = key("Seed of every random choice", 0, low=0)
    gamma: float = key(
        "rSLDA's ridge γ, as a share of the mean variance within classes", 0.05, low=1e-6, high=1e6
    )
    l1: tuple[float, ...] = key(
        "Lasso penalties to choose among, as shares of the λ₁ that leaves no feature", (0, 0.03, 0.2), 0, 0.99
    )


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


def plan(data: Dataset, settings: StudySettings, path: PathLike, unit: str) -> list[Fold]:
    """Every outer fold of every repeat. `unit` is what the groups are called in a message."""
    for c, name in enumerate(data.classes):
        if (count := len(set(data.groups[data.y == c]))) < LEAST_GROUPS:
            cause = f"class '{name}' has too few {unit}: {count}, and nested validation needs {LEAST_GROUPS}"
            raise InputError(cause, "Add rows, or merge or remove the class", path)
    if (count := data.groups.max() + 1) < settings.folds:
        raise InputError(f"has {count} {unit}, too few for {settings.folds} folds", "Lower `folds`", path)
    folds = []
    for repeat in range(settings.repeats):
        rng = np.random.default_rng([settings.seed, 0, repeat])
        folds += protocols.nested_folds(
            data.y, data.strata, data.groups, settings.folds, settings.inner_folds, rng
        )
    for fold in folds:
        if min(len(set(data.groups[fold.train][fold.y == c])) for c in range(len(data.classes))) < 2:
            cause = f"with {settings.folds} folds, a class is left with fewer than two {unit} to train on"
            raise InputError(cause, "Raise `folds`, or add rows", path)
    return folds


def describe_work(data: Dataset, folds: list[Fold], methods: int) -> str:
    rows, columns = data.X.shape
    return f"{methods} methods on {len(folds)} nested folds of {rows:,} rows and {columns:,} features"


def tuned_rslda(data: Dataset, settings: StudySettings, columns: np.ndarray | slice = slice(None)) -> Learner:
    return partial(learners.tuned_rslda, data.X[:, columns], settings.gamma, settings.l1, data.standardise)


def common_learners(data: Dataset, settings: StudySettings) -> dict[str, Learner]:
    return {
        "rslda": tuned_rslda(data, settings),
        "pca+lda": partial(learners.pca_lda, data.X, data.standardise),
        "svm": partial(learners.svm, data.X),
        "rvm": partial(learners.rvm, data.X),
        "majority": learners.majority,
    }


class FeatureStudy:
    """The outcome of both protocols. Stability is judged on the `top` features; by default the best m."""

    def __init__(
        self,
        data: Dataset,
        settings: StudySettings,
        folds: list[Fold],
        methods: dict[str, Learner],
        workers: Workers,
        top: int | None = None,
    ) -> None:
        self.data, self.settings, self.folds, self.methods = data, settings, folds, list(methods)
        rng = np.random.default_rng([settings.seed, 1])
        self.holdouts, self.curves = protocols.holdout_curves(
            data.X, data.y, settings.gamma, data.standardise, rng
        )
        self.m = protocols.lowest(self.curves.mean(axis=0)) + 1
        self.top = top or self.m
        self.holdout_calls = [answer.calls for answer in self._truncated(self.m, self.holdouts)]
        self.rankings = np.array([answer.details["ranking"] for answer in self._truncated(self.top, folds)])
        every = np.arange(len(data.y))
        whole = Fold(every, every[:1], data.y, [], 0).parts(data.X, data.standardise)[0]
        self.model = SparseLDA(settings.gamma).fit(whole, data.y)
        found = list(workers.map(partial(protocols.answer_all, methods), folds, "folds"))
        self.answers = {method: [answers[method] for answers in found] for method in methods}

    def _truncated(self, m: int, folds: list[Fold]) -> list[Answer]:
        data, gamma = self.data, self.settings.gamma
        return [learners.fixed_rslda(data.X, gamma, m, data.standardise, fold) for fold in folds]

    def gathered(self, per_fold: Iterable[np.ndarray]) -> np.ndarray:
        """Values for each fold's test rows, as (repeats, rows)."""
        order = np.concatenate([fold.test for fold in self.folds]).reshape(self.settings.repeats, -1)
        return np.take_along_axis(
            np.concatenate(list(per_fold)).reshape(order.shape), order.argsort(axis=1), axis=1
        )

    @cached_property
    def calls(self) -> dict[str, np.ndarray]:
        return {method: self.gathered(a.calls for a in answers) for method, answers in self.answers.items()}

    @cached_property
    def correct(self) -> np.ndarray:
        """Per method and row, the share of the repeats in which the call was right."""
        return np.array([(calls == self.data.y).mean(axis=0) for calls in self.calls.values()])

    def measure(self, strata: np.ndarray) -> "Measure":
        """Accuracy averaged over these strata, where −1 leaves a row out."""
        means = [self.correct[:, strata == s].mean(axis=1) for s in np.unique(strata[strata >= 0])]
        rng = np.random.default_rng([self.settings.seed, 2])
        draws = resampled_accuracy(self.correct, strata, self.data.groups, rng)
        return Measure(dict(zip(self.methods, np.mean(means, axis=0))), dict(zip(self.methods, draws.T)))


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def cells(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}

    def text(self, form: str = ".2f") -> str:
        return f"{self.value:{form}} (95% interval {self.low:{form}} to {self.high:{form}})".replace("-", "−")


class Measure(NamedTuple):
    values: dict[str, float]
    draws: dict[str, np.ndarray]

    def of(self, method: str, minus: str | None = None) -> Estimate:
        """A method's score, or its lead over another, with the middle 95% of the bootstrap draws."""
        value = self.values[method] - (self.values[minus] if minus else 0)
        draws = self.draws[method] - (self.draws[minus] if minus else 0)
        return Estimate(*np.round([value, *np.quantile(draws, [0.025, 0.975])], 9).tolist())
