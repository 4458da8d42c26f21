"""The study itself: nested validation of every method, and rSLDA by the paper's protocol."""

from functools import partial
from typing import NamedTuple

import numpy as np

from reportgen.core.workers import Workers
from reportgen.evaluation import learners
from reportgen.evaluation.holdout import holdout_curves
from reportgen.evaluation.intervals import Bootstrap, bootstrap
from reportgen.evaluation.metrics import balanced_weights
from reportgen.evaluation.nested import Fold, Learner, Validation, least_error
from reportgen.experiments.feature_study.dataset import Dataset
from reportgen.experiments.feature_study.settings import StudySettings
from reportgen.models.discriminant.sparse_lda import SparseLDA
from reportgen.models.scaling import Scaler


class Holdouts(NamedTuple):
    """rSLDA by the paper's protocol."""

    folds: list[Fold]
    curves: np.ndarray  # (splits, features): the test error for every m
    m: int  # where their mean is least
    calls: list[np.ndarray]  # on each split, with that m


class Selection(NamedTuple):
    """The features that rSLDA relies on."""

    weights: np.ndarray  # from a fit to all rows, as shares of the largest
    ranking: np.ndarray  # the features from the largest weight down
    top: int
    stability: np.ndarray  # per feature, the share of the outer folds that have it among their `top`


class FeatureStudy(NamedTuple):
    data: Dataset
    settings: StudySettings
    validation: Validation
    correct: dict[str, np.ndarray]  # per method and row, the share of the repeats with a right call
    holdouts: Holdouts
    selection: Selection

    def accuracy(self) -> Bootstrap:
        return self._mean_over(np.zeros_like(self.data.y), np.ones(len(self.data.y), dtype=bool))

    def balanced_accuracy(self, among: np.ndarray | None = None) -> Bootstrap:
        """On all rows, or on those that the mask `among` marks."""
        return self._mean_over(self.data.y, np.ones(len(self.data.y), dtype=bool) if among is None else among)

    def _mean_over(self, strata: np.ndarray, among: np.ndarray) -> Bootstrap:
        correct = np.array(list(self.correct.values()))

        def scores(drawn: np.ndarray) -> dict[str, float]:
            rows = drawn[among[drawn]]
            means = correct[:, rows] @ balanced_weights(strata[rows]) if len(rows) else correct[:, 0] * np.nan
            return dict(zip(self.correct, means))

        return bootstrap(scores, self.data.groups, [self.settings.seed, 2])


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


def run_study(
    data: Dataset,
    settings: StudySettings,
    folds: list[Fold],
    methods: dict[str, Learner],
    workers: Workers,
    top: int | None = None,
) -> FeatureStudy:
    """Stability is judged on the `top` features; by default the m of the paper's protocol."""
    holdouts = _by_the_papers_protocol(data, settings)
    selection = _select_features(data, settings, folds, top or holdouts.m)
    validation = Validation.run(methods, folds, workers)
    correct = {method: (validation.calls(method) == data.y).mean(axis=0) for method in methods}
    return FeatureStudy(data, settings, validation, correct, holdouts, selection)


def _by_the_papers_protocol(data: Dataset, settings: StudySettings) -> Holdouts:
    rng = np.random.default_rng([settings.seed, 1])
    folds, curves = holdout_curves(data.X, data.y, settings.gamma, data.standardise, rng)
    m = least_error(curves.mean(axis=0)) + 1
    calls = [learners.fixed_rslda(data.X, settings.gamma, m, data.standardise, fold).calls for fold in folds]
    return Holdouts(folds, curves, m, calls)


def _select_features(data: Dataset, settings: StudySettings, folds: list[Fold], top: int) -> Selection:
    rows = Scaler.fit(data.X).transform(data.X) if data.standardise else data.X
    model = SparseLDA(settings.gamma).fit(rows, data.y)
    kept = [learners.fixed_rslda(data.X, settings.gamma, top, data.standardise, fold).kept for fold in folds]
    stability = np.bincount(np.concatenate(kept), minlength=data.X.shape[1]) / len(folds)
    return Selection(model.weights_ / (model.weights_.max() or 1), model.ranking_, top, stability)
