"""The study itself: nested validation of every method, and rSLDA by the paper's protocol."""

from functools import partial
from typing import NamedTuple

import numpy as np

from reportgen.core.workers import Workers
from reportgen.evaluation import learners
from reportgen.evaluation.accuracy import Accuracy
from reportgen.evaluation.holdout import holdout_curves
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


class Weights(NamedTuple):
    """The features that one fit of rSLDA relies on."""

    shares: np.ndarray  # of the largest weight
    ranking: np.ndarray  # the features from the largest weight down


class Selection(NamedTuple):
    weights: Weights  # from a fit to all rows
    by_fold: list[Weights]  # from the training rows of each outer fold
    top: int

    def stability(self) -> np.ndarray:
        """Per feature, the share of the outer folds that have it among their `top`."""
        kept = np.concatenate([weights.ranking[: self.top] for weights in self.by_fold])
        return np.bincount(kept, minlength=len(self.weights.ranking)) / len(self.by_fold)


class FeatureStudy(NamedTuple):
    data: Dataset
    settings: StudySettings
    validation: Validation
    correct: dict[str, np.ndarray]  # per method and row, the share of the repeats with a right call
    holdouts: Holdouts
    selection: Selection

    def accuracy(self) -> Accuracy:
        return Accuracy(self.correct, np.zeros_like(self.data.y), self.data.groups, cross_validated=True)

    def balanced_accuracy(self) -> Accuracy:
        return Accuracy(self.correct, self.data.y, self.data.groups, cross_validated=True)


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
    def weights(rows: np.ndarray | slice) -> Weights:
        X = data.X[rows]
        model = SparseLDA(settings.gamma).fit(
            Scaler.fit(X).transform(X) if data.standardise else X, data.y[rows]
        )
        return Weights(model.weights_ / (model.weights_.max() or 1), model.ranking_)

    return Selection(weights(slice(None)), [weights(fold.train) for fold in folds], top)
