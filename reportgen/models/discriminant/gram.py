"""Products and linear systems with the matrix WᵀW + ρI, for an r × p matrix W.

With no more columns than rows, WᵀW is formed once. With more, no p × p matrix is ever formed: products go
through W, and systems are solved in r dimensions by the Woodbury identity.
"""

from typing import NamedTuple

import numpy as np


def _solve_ridged(matrix: np.ndarray, ridge: float, right: np.ndarray) -> np.ndarray:
    ridged = matrix.copy()
    ridged.flat[:: len(matrix) + 1] += ridge
    return np.linalg.solve(ridged, right)


def _solve_wide(W: np.ndarray, outer: np.ndarray, ridge: float, right: np.ndarray) -> np.ndarray:
    """Given W Wᵀ as `outer`."""
    # eq: (W^T W + ρ I)^{−1} = frac{I − W^T (W W^T + ρ I)^{−1} W}{ρ}
    return (right - W.T @ _solve_ridged(outer, ridge, W @ right)) / ridge


class Gram(NamedTuple):
    matrix: np.ndarray  # WᵀW if `formed`, else W
    formed: bool
    ridge: float

    @classmethod
    def of(cls, W: np.ndarray, ridge: float) -> "Gram":
        return cls(W.T @ W, True, ridge) if W.shape[1] <= len(W) else cls(W, False, ridge)

    def with_rows(self, rows: np.ndarray) -> "Gram":
        """The same for W with these rows added. It is laid out by columns, which a lasso picks from."""
        if self.formed:
            return self._replace(matrix=self.matrix + rows.T @ rows)
        W = np.empty((len(rows) + len(self.matrix), rows.shape[1]), order="F")
        return self._replace(matrix=np.concatenate([rows, self.matrix], out=W))

    def times(self, vectors: np.ndarray) -> np.ndarray:
        """WᵀW times `vectors`, without the ridge."""
        return self.matrix @ vectors if self.formed else self.matrix.T @ (self.matrix @ vectors)

    def solve(self, right: np.ndarray) -> np.ndarray:
        """The solution of (WᵀW + ρI) x = `right`."""
        if self.formed:
            return _solve_ridged(self.matrix, self.ridge, right)
        return _solve_wide(self.matrix, self.matrix @ self.matrix.T, self.ridge, right)


class ActiveSystems:
    """Solves with W cut down to a set A of its columns, for one set after another that differ a little."""

    def __init__(self, gram: Gram) -> None:
        self.gram = gram
        self.summed, self.outer = np.zeros(gram.matrix.shape[1], bool), np.zeros((1, 1))

    def _outer_product(self, active: np.ndarray) -> np.ndarray:
        """W_A W_Aᵀ, from that of the last set and the columns that have entered or left since."""
        entering, leaving = (
            self.gram.matrix[:, changed] for changed in (active > self.summed, active < self.summed)
        )
        self.summed, self.outer = active, self.outer + entering @ entering.T - leaving @ leaving.T
        return self.outer

    def solve(self, active: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The x that solves (W_AᵀW_A + ρI) x = `right` for the mask `active`, and WᵀW_A x."""
        matrix, formed, ridge = self.gram
        W = matrix[:, active]
        if formed:
            x = _solve_ridged(W[active], ridge, right)
            return x, W @ x
        if W.shape[1] <= len(W):
            x = _solve_ridged(W.T @ W, ridge, right)
        else:
            x = _solve_wide(W, self._outer_product(active), ridge, right)
        return x, matrix.T @ (W @ x)
