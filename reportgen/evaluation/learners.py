"""The methods that are compared, each as a function from an outer fold to its calls.

Settings are chosen by the balanced error on the inner folds: every class counts alike, as it does in the
models.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.evaluation.metrics import balanced_weights
from reportgen.evaluation.nested import Answer, Fold, least_error
from reportgen.evaluation.splits import even_sample
from reportgen.models.discriminant.centroid import NearestCentroid
from reportgen.models.discriminant.lda import FisherLDA
from reportgen.models.discriminant.pca import PCA
from reportgen.models.discriminant.sparse_lda import Alternation, SparseLDA
from reportgen.models.kernel.kernels import rbf_to, scale_gamma
from reportgen.models.rvm import sparse_bayes
from reportgen.models.rvm.estimator import RVM
from reportgen.models.svm import programme
from reportgen.models.svm.estimator import SVM, decisions_over_c

COMPONENTS = (2, 5, 10, 20, 50)
COSTS = (0.3, 1.0, 3.0, 10.0)
SETTLED = 1e-3  # rSLDA's `tol`; with many classes, further rounds take long and hardly change a call
MOST_KERNEL_ROWS = 1000  # a kernel machine's time grows as the cube of its rows, so it is fitted to a sample


@dataclass(frozen=True, kw_only=True)
class SparseAnswer(Answer):
    fits: list[Alternation]


@dataclass(frozen=True, kw_only=True)
class SVMAnswer(Answer):
    fits: list[programme.Certificate]


@dataclass(frozen=True, kw_only=True)
class RVMAnswer(Answer):
    fits: list[sparse_bayes.Certificate]
    trace: Sequence[float]  # of the first fit


def majority(fold: Fold) -> Answer:
    return Answer(np.full(len(fold.test), np.bincount(fold.y).argmax()))


def rule(calls: np.ndarray, fold: Fold) -> Answer:
    """Calls that need no training."""
    return Answer(calls[fold.test])


def centroid(X: np.ndarray, fold: Fold) -> Answer:
    return Answer(NearestCentroid().fit(X[fold.train], fold.y).predict(X[fold.test]))


def fixed_rslda(X: np.ndarray, gamma: float, m: int, standardise: bool, fold: Fold) -> Answer:
    """With no lasso penalty, and a given number of features."""
    train, test = fold.parts(X, standardise)
    model = SparseLDA(gamma, m=m).fit(train, fold.y)
    return Answer(model.predict(test), {"m": m, "l1": 0})


def tuned_rslda(
    X: np.ndarray, gamma: float, penalties: Sequence[float], standardise: bool, fold: Fold
) -> SparseAnswer:
    """Chooses the lasso penalty and m together. Each fit gives the error for every m."""
    train, test = fold.parts(X, standardise)
    y, weights = fold.y, balanced_weights(fold.y)
    penalties = sorted(penalties, reverse=True)
    errors, fits = np.zeros((X.shape[1], len(penalties))), []
    for fit, check in fold.inner:
        for column, l1 in enumerate(penalties):
            model = SparseLDA(gamma, l1, tol=SETTLED).fit(train[fit], y[fit])
            errors[:, column] += model.error_curve(train[check], y[check], weights[check])
            fits.append(model.certificate_)
    row, column = divmod(least_error(errors), len(penalties))
    m, l1 = row + 1, penalties[column]
    model = SparseLDA(gamma, l1, m, tol=SETTLED).fit(train, y)
    fits.append(model.certificate_)
    return SparseAnswer(model.predict(test), {"m": m, "l1": l1}, fits=fits)


def pca_lda(X: np.ndarray, standardise: bool, fold: Fold) -> Answer:
    """Fisher's analysis on the leading principal components, whose number is chosen."""
    train, test = fold.parts(X, standardise)
    y, weights = fold.y, balanced_weights(fold.y)
    errors = np.zeros(len(COMPONENTS))
    for fit, check in fold.inner:
        errors += (_calls_by_components(train[fit], y[fit], train[check]) != y[check]) @ weights[check]
    best = least_error(errors)
    calls = _calls_by_components(train, y, test)[best]
    return Answer(calls, {"components": min(COMPONENTS[best], X.shape[1])})


def _calls_by_components(train: np.ndarray, y: np.ndarray, test: np.ndarray) -> np.ndarray:
    """A row of calls for each of `COMPONENTS`."""
    pca = PCA.fit(train, max(COMPONENTS))
    known, unknown = pca.transform(train), pca.transform(test)
    if not known.size:  # no column varies
        return np.zeros((len(COMPONENTS), len(test)), int)
    return np.array([FisherLDA().fit(known[:, :r], y).predict(unknown[:, :r]) for r in COMPONENTS])


def svm(X: np.ndarray, fold: Fold) -> SVMAnswer:
    """C is chosen."""
    sampled, train, test = _gaussian_kernel(X, fold)
    y, splits = fold.y[sampled], _inner_folds_within(sampled, fold)
    model, weights = SVM("precomputed", class_weight="balanced"), balanced_weights(y)
    scores = [decisions_over_c(model, train, target, splits, COSTS) for target in _targets(y)]
    errors = np.zeros(len(COSTS))
    for (_, check), *by_class in zip(splits, *scores):
        errors += (_best_class(by_class) != y[check]) @ weights[check]
    cost = COSTS[least_error(errors)]
    model = model.set_params(C=cost).fit(train, y)
    return SVMAnswer(model.predict(test), {"C": cost}, fits=model.certificates_)


def rvm(X: np.ndarray, fold: Fold) -> RVMAnswer:
    """It has no setting to choose."""
    sampled, train, test = _gaussian_kernel(X, fold)
    model = RVM("precomputed", class_weight="balanced").fit(train, fold.y[sampled])
    return RVMAnswer(model.predict(test), fits=model.certificates_, trace=list(model.machines_[0].trace_))


def _gaussian_kernel(X: np.ndarray, fold: Fold) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A mask of a sample of the training rows, and the kernel to it from itself and from the test rows.

    The features are standardised, whatever the other methods do.
    """
    sampled = even_sample(fold.y, MOST_KERNEL_ROWS, np.random.default_rng(fold.seed))
    train, test = fold.parts(X, True)
    train = train[sampled]
    kernel = rbf_to(train, scale_gamma(train))
    return sampled, kernel(train), kernel(test)


def _inner_folds_within(sampled: np.ndarray, fold: Fold) -> list[tuple[np.ndarray, np.ndarray]]:
    """The inner folds as positions within the sample, without those that the sample leaves unusable."""
    position, y = np.cumsum(sampled) - 1, fold.y[sampled]
    splits = [(position[fit[sampled[fit]]], position[check[sampled[check]]]) for fit, check in fold.inner]
    return [(fit, check) for fit, check in splits if len(check) and set(y[fit]) == set(y)]


def _targets(y: np.ndarray) -> list[np.ndarray]:
    """Each class against the rest; two classes need one machine only."""
    return [y == 1] if y.max() == 1 else [y == c for c in range(y.max() + 1)]


def _best_class(scores: list[np.ndarray]) -> np.ndarray:
    return (scores[0] > 0).astype(int) if len(scores) == 1 else np.argmax(scores, axis=0)
