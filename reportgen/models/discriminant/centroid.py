"""Nearest centroid: a row goes to the class whose mean is closest. Large or small, classes count alike."""

from importlib import import_module
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from reportgen.models.checks import as_classes, as_matrix, column_names
from reportgen.models.classifier import Classifier

Self = TypeVar("Self", bound="NearestCentroid")
TIE = 1e-9  # as a share of the largest score in size
BLOCK = 64  # rows at a time, to spare a second copy of them all


class Classes(NamedTuple):
    """Rows taken apart: the overall mean, their class's offset from it, and their own offset from that."""

    mean: np.ndarray  # (p,)
    shares: np.ndarray  # (k,) of the rows
    offsets: np.ndarray  # (k, p)
    deviations: np.ndarray  # (n, p)

    @classmethod
    def of(cls, rows: np.ndarray, codes: np.ndarray) -> "Classes":
        """Classes count from 0. Rows are measured from the first, so a constant column is exactly 0."""
        sizes, deviations = np.bincount(codes), rows - rows[0]
        # eq: m_c = frac{1}{n_c} ∑_{i ∈ c} x_i
        means = (codes == np.arange(len(sizes))[:, None]) @ deviations / sizes[:, None]
        for start in range(0, len(rows), BLOCK):
            deviations[start : start + BLOCK] -= means[codes[start : start + BLOCK]]
        mean = sizes @ means / len(rows)
        return cls(rows[0] + mean, sizes / len(rows), means - mean, deviations)


def closeness(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Largest for the nearest centroid: (…, q) points and (…, k, q) centroids give (…, k).

    The squared distance is ‖z‖² − 2 z·c + ‖c‖². Its first term is the same for every class, so it is dropped.
    """
    # eq: s_c(z) = z ⋅ c − frac{1}{2} ‖c‖^2
    scores = np.einsum("...q,...kq->...k", points, centroids) - np.square(centroids).sum(axis=-1) / 2
    return _with_exact_ties(scores)


def _with_exact_ties(scores: np.ndarray) -> np.ndarray:
    """Scores that are the best but for rounding error are made equal, so the first of their classes wins."""
    best = scores.max(axis=-1, keepdims=True)
    return np.where(best - scores <= TIE * np.abs(scores).max(axis=-1, keepdims=True), best, scores)


class NearestCentroid(Classifier):
    """Two or more classes. The discriminant analyses are this rule, applied after a projection."""

    def fit(self: Self, X: ArrayLike, y: ArrayLike) -> Self:
        rows = as_matrix(X)
        classes, codes = as_classes(y, len(rows))
        parts = Classes.of(rows, codes)
        self.mean_, self.offsets_ = parts.mean, parts.offsets
        self._learn(parts)
        self.classes_, self.n_features_in_, self._names = classes, rows.shape[1], column_names(X)
        return self

    def fit_transform(self, X: ArrayLike, y: ArrayLike) -> np.ndarray:
        return self.fit(X, y).transform(X)

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The rows in the space where distances are taken."""
        return self._project(self._centred(X))

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """A score per row and class; with two classes, the second's less the first's."""
        scores = closeness(self.transform(X), self._project(self.offsets_))
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def _centred(self, X: ArrayLike) -> np.ndarray:
        return self.rows_to_score(X) - self.mean_

    def _learn(self, parts: Classes) -> None:
        """Learn the projection; here there is none."""

    def _project(self, centred: np.ndarray) -> np.ndarray:
        return centred

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags = import_module("sklearn.utils").TransformerTags()
        return tags
