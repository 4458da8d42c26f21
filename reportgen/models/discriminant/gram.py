"""Products and linear systems with the matrix WᵀW + ρI, for an r × p matrix W.

With no more columns than rows, WᵀW is formed once. With more, no p × p matrix is ever formed: products go
through W, and systems are solved in r dimensions by the Woodbury identity.
"""

from typing import NamedTuple

import numpy as np


class Gram(NamedTuple):
    matrix: np.ndarray  # WᵀW if `formed`, else W
    formed: bool
    ridge: float

    @classmethod
    def of(cls, W: np.ndarray, ridge: float) -> "Gram":
        return cls(W.T @ W, True, ridge) if W.shape[1] <= len(W) else cls(W, False, ridge)

    def with_rows(self, rows: np.ndarray) -> "Gram":
        """The same for W with these rows added."""
        matrix = self.matrix + rows.T @ rows if self.formed else np.vstack([rows, self.matrix])
        return self._replace(matrix=matrix)

    def times(self, vectors: np.ndarray) -> np.ndarray:
        """WᵀW times `vectors`, without the ridge."""
        return self.matrix @ vectors if self.formed else self.matrix.T @ (self.matrix @ vectors)

    def solve(self, right: np.ndarray, columns: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The solution of (WᵀW + ρI) x = `right`, for W cut down to `columns`."""
        if self.formed:
            return self._solve_ridged(self.matrix[columns][:, columns].copy(), right)
        W = self.matrix[:, columns]
        if W.shape[1] <= len(W):
            return self._solve_ridged(W.T @ W, right)
        # eq: (W^T W + ρ I)^{−1} = frac{I − W^T (W W^T + ρ I)^{−1} W}{ρ}
        return (right - W.T @ self._solve_ridged(W @ W.T, W @ right)) / self.ridge

    def _solve_ridged(self, matrix: np.ndarray, right: np.ndarray) -> np.ndarray:
        matrix.flat[:: len(matrix) + 1] += self.ridge
        return np.linalg.solve(matrix, right)
