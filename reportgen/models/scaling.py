"""Standardisation: every column gets mean 0 and variance 1 on the training rows.

Test rows are transformed with the training rows' figures, so they shape nothing.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from reportgen.models.checks import as_matrix, column_names, stored_array, stored_names

# A spread this small beside the mean is rounding error, and dividing by it would turn that into a feature.
CONSTANT = 1e-12


class Scaler(NamedTuple):
    mean: np.ndarray
    scale: np.ndarray
    names: tuple[str, ...] = ()  # of the columns, if they came from a data frame

    @classmethod
    def fit(cls, X: ArrayLike) -> "Scaler":
        """A constant column keeps the scale 1, and so becomes 0."""
        rows = as_matrix(X)
        mean, spread = rows.mean(axis=0), rows.std(axis=0)
        return cls(mean, np.where(spread > CONSTANT * np.abs(mean), spread, 1.0), column_names(X))

    def transform(self, X: ArrayLike) -> np.ndarray:
        # eq: z_{i j} = frac{x_{i j} − "mean"_j}{"sd"_j}
        return (as_matrix(X, len(self.mean), self.names) - self.mean) / self.scale

    def to_dict(self) -> dict[str, Any]:
        saved = {"mean": self.mean.tolist(), "scale": self.scale.tolist()}
        return saved | {"names": list(self.names)} if self.names else saved

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Scaler":
        mean = stored_array(saved["mean"], (None,))
        scale = stored_array(saved["scale"], mean.shape)
        if (scale <= 0).any():
            raise ValueError("a scale is not positive")
        return cls(mean, scale, stored_names(saved, len(mean)))
