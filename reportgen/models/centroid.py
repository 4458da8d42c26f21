"""Nearest centroid: a row goes to the class whose mean is closest. Large or small, classes count alike."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from reportgen.models.checks import as_classes, as_matrix
from reportgen.models.classifier import Classifier

Self = TypeVar("Self", bound="NearestCentroid")


def class_means(rows: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """One mean per class, (k, p), for classes numbered from 0."""
    members = codes == np.arange(codes.max() + 1)[:, None]
    # eq: m_c = frac{1}{n_c} ∑_{i ∈ c} x_i
    return members @ rows / members.sum(axis=1, keepdims=True)


def closeness(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Largest for the nearest centroid: (…, q) points and (…, k, q) centroids give (…, k).

    The squared distance is ‖z‖² − 2 z·c + ‖c‖². Its first term is the same for every class, so it is dropped.
    """
    # eq: s_c(z) = z ⋅ c − frac{1}{2} ‖c‖^2
    return np.einsum("...q,...kq->...k", points, centroids) - np.square(centroids).sum(axis=-1) / 2


class NearestCentroid(Classifier):
    """Two or more classes. The discriminant analyses are this rule, applied after a projection."""

    def fit(self: Self, X: ArrayLike, y: ArrayLike) -> Self:
        rows = as_matrix(X)
        classes, codes = as_classes(y, len(rows))
        self.mean_ = rows.mean(axis=0)
        centred = rows - self.mean_
        self.class_means_ = class_means(centred, codes)
        self._learn(centred, codes)
        self.classes_ = classes
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The rows in the space where distances are taken."""
        return self._project(self._centred(X))

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """A score per row and class; with two classes, the second's less the first's."""
        scores = closeness(self.transform(X), self._project(self.class_means_))
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> np.ndarray:
        scores = self.decision_function(X)
        return self.classes_[scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0).astype(int)]

    def _centred(self, X: ArrayLike) -> np.ndarray:
        self.require_fitted()
        return as_matrix(X, len(self.mean_)) - self.mean_

    def _learn(self, centred: np.ndarray, codes: np.ndarray) -> None:
        """Learn the projection; here there is none."""

    def _project(self, centred: np.ndarray) -> np.ndarray:
        return centred

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = True
        return tags
