"""Kernels: the similarity of two examples, to which α·Kc may be added.

Kc is 1 where two examples have the same composition class and 0 elsewhere. The linear kernel is the inner
product, and has a shorter route of its own in `linear` unless there are more columns than rows.
"""

from collections.abc import Callable, Sequence

import numpy as np

from reportgen.models.algebra import dot
from reportgen.models.batches import blocks
from reportgen.models.scaling import CONSTANT


def scale_gamma(X: np.ndarray) -> float:
    """The default width of the RBF kernel, as in scikit-learn."""
    variance = X.var()
    is_constant = variance <= max(1e-200, (CONSTANT * X.mean()) ** 2)
    # eq: γ = frac{1}{d "var"(X)}
    return 1.0 if is_constant else float(1 / (X.shape[1] * variance))


def _with_two_more_columns(rows: np.ndarray, centre: np.ndarray | float) -> np.ndarray:
    """The centred rows, and room for the two terms that let one product give the whole exponent."""
    extended = np.empty((len(rows), rows.shape[1] + 2), order="F")
    np.subtract(rows, centre, out=extended[:, :-2])
    return extended


def rbf_to(B: np.ndarray, gamma: float) -> Callable[[np.ndarray], np.ndarray]:
    """The Gaussian kernel from any rows to those of `B`. Centring keeps large offsets from costing digits."""
    centre = B.mean(axis=0) if len(B) else 0.0
    right = _with_two_more_columns(B, centre)
    right[:, -2], right[:, -1] = 1, -gamma * dot(right[:, :-2], right[:, :-2])
    right[:, :-2] *= 2 * gamma

    def kernel(A: np.ndarray) -> np.ndarray:
        left = _with_two_more_columns(A, centre)
        left[:, -2], left[:, -1] = -gamma * dot(left[:, :-2], left[:, :-2]), 1
        # eq: −γ ‖a − b‖^2 = 2 γ ⟨a, b⟩ − γ ‖a‖^2 − γ ‖b‖^2
        exponent = left @ right.T
        # Values below e^−100 change no sum, and would slow every product that underflows with them.
        # eq: K(a, b) = exp(−γ ‖a − b‖^2)
        return np.exp(exponent.clip(-100, 0, out=exponent), out=exponent)

    return kernel


class KernelRows:
    """Rows of the kernel matrix of `X`, α·Kc included, each computed when first asked for and then kept."""

    def __init__(self, kernel: str, X: np.ndarray, gamma: float, member: np.ndarray, alpha: float) -> None:
        self.X, self.member, self.alpha = X, member, alpha
        if kernel == "rbf":
            self.base, diagonal = rbf_to(X, gamma), np.ones(1)
        elif kernel == "linear":
            self.base, diagonal = lambda A: A @ X.T, np.einsum("ij,ij->i", X, X)
        else:
            self.base, diagonal = lambda A: A, X.diagonal()
        self.radius = float(max(diagonal.max(), 0) + alpha) ** 0.5  # the largest √K(x, x)
        # Memory is committed only as rows are written. A row's slot in `kept` is −1 until then.
        self.kept, self.slot, self.count = np.empty((len(X), len(X))), np.full(len(X), -1), 0
        self.square = np.empty(self.kept.size)

    def among(self, rows: np.ndarray) -> np.ndarray:
        """The square part of the matrix for these rows. The next call overwrites it."""
        if len(missing := rows[self.slot[rows] < 0]):
            self.compute(missing)
        starts, square = (
            self.slot[rows, None] * len(self.X),
            self.square[: len(rows) ** 2].reshape(len(rows), -1),
        )
        for block in blocks(*square.shape):
            self.kept.take(starts[block] + rows, out=square[block], mode="clip")
        return square

    def compute(self, rows: np.ndarray) -> np.ndarray:
        """Compute these rows, which are not yet kept."""
        new = self.kept[self.count : self.count + len(rows)]
        for block in blocks(*new.shape):
            new[block] = self.base(self.X[rows[block]])
            if self.alpha:
                # eq: K_{i j} + α Kc_{i j},  Kc_{i j} = [g_i = g_j]
                new[block] += self.alpha * (self.member[rows[block], None] == self.member)
        self.slot[rows] = np.arange(self.count, self.count + len(rows))
        self.count += len(rows)
        return new

    def sum(self, coefficients: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Weighted sums of kept rows. Many rows are summed where they lie, and a few are first gathered."""
        slots = self.slot[rows]
        if 3 * len(rows) > self.count:
            return np.array(
                [np.bincount(slots, c, self.count) @ self.kept[: self.count] for c in coefficients]
            )
        total = np.zeros((len(coefficients), len(self.X)))
        for part in blocks(len(rows), len(self.X)):
            total += coefficients[:, part] @ self.kept.take(slots[part], axis=0)
        return total


class KernelMatrices:
    """The whole kernel matrices of a batch of problems. Results are padded with 0 to the longest problem."""

    def __init__(
        self, matrices: Sequence[np.ndarray], squares: Sequence[np.ndarray] = (), rows: int = 0
    ) -> None:
        self.matrices, self.squares = matrices, squares or [K * K for K in matrices]
        self.rows = rows or max(map(len, matrices))

    def __getitem__(self, problems: np.ndarray) -> "KernelMatrices":
        return KernelMatrices(
            [self.matrices[i] for i in problems], [self.squares[i] for i in problems], self.rows
        )

    def times(self, vectors: np.ndarray) -> np.ndarray:
        """K v, for problems × vectors × rows."""
        return self._padded([v[:, : len(K)] @ K for v, K in zip(vectors, self.matrices)])

    def squares_times(self, vector: np.ndarray) -> np.ndarray:
        """Σ B·K² down each column of the kernel, for a vector B that is problems × rows."""
        return self._padded([v[None, : len(K)] @ K for v, K in zip(vector, self.squares)])[:, 0]

    def columns(self, rows: np.ndarray) -> np.ndarray:
        return self._padded([K.take(chosen, axis=0, mode="clip") for chosen, K in zip(rows, self.matrices)])

    def _padded(self, parts: Sequence[np.ndarray]) -> np.ndarray:
        padded = np.zeros((len(parts), len(parts[0]), self.rows))
        for target, part in zip(padded, parts):
            target[:, : part.shape[1]] = part
        return padded
