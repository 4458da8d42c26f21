"""The methods that are compared, each as a function from an outer fold to its calls.

Settings are chosen by the balanced error on the inner folds: every class counts alike, as it does in the
models.
"""

import numpy as np

from reportgen.evaluation.protocols import Answer, Fold, lowest
from reportgen.evaluation.splits import stratified_holdout
from reportgen.models.discriminant.centroid import NearestCentroid
from reportgen.models.discriminant.lda import FisherLDA
from reportgen.models.discriminant.pca import PCA
from reportgen.models.discriminant.sparse_lda import SparseLDA
from reportgen.models.kernel.machine import Machine, fit_all
from reportgen.models.rvm.estimator import RVM
from reportgen.models.svm.estimator import SVM, decisions_over_c

COMPONENTS = (2, 5, 10, 20, 50)
COSTS = (0.3, 1.0, 3.0, 10.0)
MOST_KERNEL_ROWS = 1000  # a kernel machine's time grows as the cube of its rows, so it is fitted to a sample


def _shares(y: np.ndarray) -> np.ndarray:
    # eq: "balanced error" = ∑_i frac{[call_i ≠ y_i]}{k n_{y_i}}
    return 1 / ((y.max() + 1) * np.bincount(y)[y])


def majority(fold: Fold) -> Answer:
    return Answer(np.full(len(fold.test), np.bincount(fold.y).argmax()))


def rule(calls: np.ndarray, fold: Fold) -> Answer:
    """Calls that need no training."""
    return Answer(calls[fold.test])


def centroid(X: np.ndarray, fold: Fold) -> Answer:
    return Answer(NearestCentroid().fit(X[fold.train], fold.y).predict(X[fold.test]))


def fixed_rslda(X: np.ndarray, gamma: float, m: int, standardise: bool, fold: Fold) -> Answer:
    train, test = fold.parts(X, standardise)
    fitted = SparseLDA(gamma, m=m).fit(train, fold.y)
    return Answer(fitted.predict(test), {"m": m, "l1": 0}, {"ranking": fitted.ranking_[:m]})


def tuned_rslda(
    X: np.ndarray, gamma: float, penalties: tuple[float, ...], standardise: bool, fold: Fold
) -> Answer:
    """Chooses the lasso penalty and m together. Each fit gives the error for every m."""
    (train, test), y, share = fold.parts(X, standardise), fold.y, _shares(fold.y)
    penalties = tuple(sorted(penalties, reverse=True))
    errors, evidence = np.zeros((X.shape[1], len(penalties))), []
    for a, b in fold.inner:
        for column, l1 in enumerate(penalties):
            model = SparseLDA(gamma, l1).fit(train[a], y[a])
            errors[:, column] += model.error_curve(train[b], y[b], share[b])
            evidence.append(model.certificate_)
    row, column = divmod(lowest(errors), len(penalties))
    model = SparseLDA(gamma, penalties[column], row + 1).fit(train, y)
    chosen = {"m": row + 1, "l1": penalties[column]}
    return Answer(model.predict(test), chosen, {"rslda": [*evidence, model.certificate_]})


def pca_lda(X: np.ndarray, standardise: bool, fold: Fold) -> Answer:
    """Fisher's analysis on the leading principal components, whose number is chosen."""
    (train, test), y, share = fold.parts(X, standardise), fold.y, _shares(fold.y)

    def calls(rows: np.ndarray, labels: np.ndarray, new: np.ndarray) -> np.ndarray:
        pca = PCA.fit(rows, max(COMPONENTS))
        known, unknown = pca.transform(rows), pca.transform(new)
        if not known.size:  # no column varies
            return np.zeros((len(COMPONENTS), len(new)), int)
        return np.array([FisherLDA().fit(known[:, :r], labels).predict(unknown[:, :r]) for r in COMPONENTS])

    errors = np.zeros(len(COMPONENTS))
    for a, b in fold.inner:
        errors += (calls(train[a], y[a], train[b]) != y[b]) @ share[b]
    best = lowest(errors)
    return Answer(calls(train, y, test)[best], {"components": min(COMPONENTS[best], X.shape[1])})


def svm(X: np.ndarray, fold: Fold) -> Answer:
    """Gaussian kernel on standardised features; C is chosen."""
    (train, test), y, kept = fold.parts(X, True), fold.y, _sample(fold)
    place, share = np.cumsum(kept) - 1, _shares(y[kept])
    train, y = train[kept], y[kept]
    splits = [(place[a[kept[a]]], place[b[kept[b]]]) for a, b in fold.inner]
    splits = [(a, b) for a, b in splits if len(b) and len(set(y[a])) == y.max() + 1]
    scores = [decisions_over_c(SVM(class_weight="balanced"), train, t, splits, COSTS) for t in _targets(y)]
    errors = np.zeros(len(COSTS))
    for (_, b), *per_class in zip(splits, *scores):
        errors += (_winner(per_class) != y[b]) @ share[b]
    cost = COSTS[lowest(errors)]
    calls, machines = _one_against_rest(SVM(C=cost, class_weight="balanced"), train, y, test)
    return Answer(calls, {"C": cost}, {"svm": [machine.certificate_ for machine in machines]})


def rvm(X: np.ndarray, fold: Fold) -> Answer:
    """Gaussian kernel on standardised features; it has no setting to choose."""
    (train, test), kept = fold.parts(X, True), _sample(fold)
    calls, machines = _one_against_rest(RVM(class_weight="balanced"), train[kept], fold.y[kept], test)
    return Answer(calls, details={"rvm": [one.certificate_ for one in machines], "trace": machines[0].trace_})


def _sample(fold: Fold) -> np.ndarray:
    if len(fold.y) <= MOST_KERNEL_ROWS:
        return np.ones(len(fold.y), dtype=bool)
    return ~stratified_holdout(fold.y, 1 - MOST_KERNEL_ROWS / len(fold.y), np.random.default_rng(fold.seed))


def _targets(y: np.ndarray) -> list[np.ndarray]:
    """Each class against the rest; two classes need one machine only."""
    return [y == 1] if y.max() == 1 else [y == c for c in range(y.max() + 1)]


def _winner(scores: list[np.ndarray]) -> np.ndarray:
    return (scores[0] > 0).astype(int) if len(scores) == 1 else np.argmax(scores, axis=0)


def _one_against_rest(
    model: Machine, train: np.ndarray, y: np.ndarray, test: np.ndarray
) -> tuple[np.ndarray, list[Machine]]:
    machines = fit_all(model, [(train, target) for target in _targets(y)])
    return _winner([machine.decision_function(test) for machine in machines]), machines
