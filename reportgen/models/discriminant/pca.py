"""Principal components: the directions of largest variance, found without looking at any label."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from reportgen.models.checks import as_matrix, column_names
from reportgen.models.discriminant.lda import leading_eigenpairs


class PCA(NamedTuple):
    mean: np.ndarray
    components: np.ndarray  # (p, r), orthonormal, largest variance first
    variances: np.ndarray
    names: tuple[str, ...] = ()  # of the columns, if they came from a data frame

    @classmethod
    def fit(cls, X: ArrayLike, most: int) -> "PCA":
        """At most `most` components. XᵀX and XXᵀ share their non-zero eigenvalues, so the smaller is used."""
        rows = as_matrix(X)
        mean = rows.mean(axis=0)
        centred = rows - mean
        if centred.shape[1] <= len(centred):
            # eq: X^T X v = d v
            values, components = leading_eigenpairs(centred.T @ centred, most)
        else:
            # eq: X X^T u = d u,  v = frac{X^T u}{sqrt{d}}
            values, left = leading_eigenpairs(centred @ centred.T, most)
            components = centred.T @ left / np.sqrt(values)
        return cls(mean, components, values / max(len(rows) - 1, 1), column_names(X))

    def transform(self, X: ArrayLike) -> np.ndarray:
        return (as_matrix(X, len(self.mean), self.names) - self.mean) @ self.components
