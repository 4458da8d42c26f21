"""Products and linear systems with the matrix WᵀW + ρI, for an r × p matrix W.

With no more columns than rows, WᵀW is formed once. With more, no p × p matrix is ever formed: products go
through W, and systems are solved in r dimensions by the Woodbury identity.
"""

import numpy as np


class Gram:
    def __init__(self, W: np.ndarray, ridge: float) -> None:
        self.W, self.ridge = W, ridge
        self.square = W.T @ W if W.shape[1] <= len(W) else None

    def times(self, vectors: np.ndarray) -> np.ndarray:
        """WᵀW times `vectors`, without the ridge."""
        return self.W.T @ (self.W @ vectors) if self.square is None else self.square @ vectors

    def solve(self, right: np.ndarray, columns: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The solution of (WᵀW + ρI) x = `right`, for W cut down to `columns`."""
        if self.square is not None:
            return self._solve_ridged(self.square[columns][:, columns].copy(), right)
        W = self.W[:, columns]
        if W.shape[1] <= len(W):
            return self._solve_ridged(W.T @ W, right)
        # eq: (W^T W + ρ I)^{−1} = frac{I − W^T (W W^T + ρ I)^{−1} W}{ρ}
        return (right - W.T @ self._solve_ridged(W @ W.T, W @ right)) / self.ridge

    def _solve_ridged(self, matrix: np.ndarray, right: np.ndarray) -> np.ndarray:
        matrix.flat[:: len(matrix) + 1] += self.ridge
        return np.linalg.solve(matrix, right)
