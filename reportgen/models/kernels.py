"""Kernels: the similarity of two examples, to which α·Kc may be added.

Kc is 1 where two examples have the same composition class and 0 elsewhere. It is the inner product of their
class indicators, so the linear kernel plus α·Kc is again linear, in features z = (x, √α · indicator).
`LinearFeatures` works with those features, in time and memory proportional to the number of rows; the other
kernels need the whole matrix.
"""

from collections.abc import Callable, Sequence

import numpy as np

# Rows of a kernel matrix computed at a time, few enough to stay in the processor's cache.
BLOCK = 64


def scale_gamma(X: np.ndarray) -> float:
    """The default width of the RBF kernel, as in scikit-learn."""
    variance = X.var()
    # eq: γ = frac{1}{d "var"(X)}
    return float(1 / (X.shape[1] * variance)) if variance > 1e-200 else 1.0


def _lifted(A: np.ndarray, B: np.ndarray, gamma: float) -> tuple[np.ndarray, np.ndarray]:
    """Rows whose inner products are the exponents of the RBF kernel. Centring keeps large offsets harmless."""
    centre = B.mean(axis=0) if len(B) else 0.0
    A, B = A - centre, B - centre
    # eq: −γ ‖a − b‖^2 = 2 γ ⟨a, b⟩ − γ ‖a‖^2 − γ ‖b‖^2
    left = np.column_stack([2 * gamma * A, -gamma * np.einsum("ij,ij->i", A, A), np.ones(len(A))])
    right = np.column_stack([B, np.ones(len(B)), -gamma * np.einsum("ij,ij->i", B, B)])
    return left, right


def rbf(A: np.ndarray, B: np.ndarray, gamma: float) -> np.ndarray:
    """The Gaussian kernel between the rows of `A` and of `B`. If they are one array, half is mirrored."""
    left, right = _lifted(A, B, gamma)
    K = np.empty((len(A), len(B)))
    for start in range(0, len(A), BLOCK):
        stop = start + BLOCK
        columns = slice(stop if A is B else None)
        block = left[start:stop] @ right[columns].T
        # Values below e^−100 change no sum, and would slow every product that underflows with them.
        # eq: K(a, b) = exp(−γ ‖a − b‖^2)
        K[start:stop, columns] = np.exp(block.clip(-100, 0, out=block), out=block)
        if A is B:
            K[:start, start:stop] = block[:, :start].T
    return K


def plus_composition(K: np.ndarray, composition: np.ndarray, alpha: float) -> np.ndarray:
    """A square kernel matrix with α added wherever two rows are of one class."""
    # eq: K_{i j} + α Kc_{i j},  Kc_{i j} = [g_i = g_j]
    return np.add(K, alpha, out=K.copy(), where=composition[:, None] == composition) if alpha else K


def stack(arrays: Sequence[np.ndarray], fill: float | None = None) -> np.ndarray:
    """Arrays of unequal length as one, with the rows last. Short ones end in `fill`, or repeat their first row."""
    first, rows = arrays[0], max(map(len, arrays))
    stacked = np.empty((len(arrays), *first.shape[1:], rows), first.dtype)
    for place, array in zip(stacked, arrays):
        place.T[: len(array)] = array
        place.T[len(array) :] = array[0] if fill is None else fill
    return stacked


class LinearFeatures:
    """The feature matrices Z of a batch of problems, with Z Zᵀ = X Xᵀ + α·Kc. The indicators are never formed.

    `dense` is problems × columns × rows. `member` is problems × rows and numbers each problem's classes from 0.
    A vector of weights holds those of the columns and then those of the classes.
    """

    def __init__(
        self, dense: np.ndarray, member: np.ndarray, alpha: float, classes: int | None = None
    ) -> None:
        self.dense, self.member, self.alpha = dense, member, alpha
        self.width, self.root = dense.shape[1], alpha**0.5
        self.classes = (int(member.max()) + 1 if alpha else 0) if classes is None else classes
        self._places: dict[int, np.ndarray] = {}

    def __getitem__(self, problems: np.ndarray) -> "LinearFeatures":
        return LinearFeatures(self.dense[problems], self.member[problems], self.alpha, self.classes)

    def _place(self, vectors: int) -> np.ndarray:
        """Where each row's class lies in a flattened problems × vectors × classes array."""
        if vectors not in self._places:
            starts = self.classes * np.arange(len(self.member) * vectors).reshape(-1, vectors, 1)
            self._places[vectors] = starts + self.member[:, None]
        return self._places[vectors]

    def class_sums(self, values: np.ndarray) -> np.ndarray:
        """Sum problems × vectors × rows within each class."""
        problems, vectors, _ = values.shape
        sums = np.bincount(self._place(vectors).ravel(), values.ravel(), problems * vectors * self.classes)
        return sums.reshape(problems, vectors, -1)

    def of_class(self, values: np.ndarray) -> np.ndarray:
        """Give each row its class's entry of problems × vectors × classes."""
        return values.take(self._place(values.shape[1]), mode="clip")

    def scores(self, weights: np.ndarray) -> np.ndarray:
        """Z w, for problems × vectors × weights."""
        # eq: (Z w)_i = ⟨w, x_i⟩ + sqrt{α} w_{g_i}
        scores = weights[..., : self.width] @ self.dense
        if self.alpha:
            scores += self.of_class(self.root * weights[..., self.width :])
        return scores

    def weights(self, coefficients: np.ndarray) -> np.ndarray:
        """Zᵀ β, for problems × vectors × rows."""
        # eq: Z^T β = (∑_i β_i x_i,  sqrt{α} ∑_{g_i = g} β_i)
        dense = coefficients @ self.dense.swapaxes(1, 2)
        return np.concatenate([dense, self.root * self.class_sums(coefficients)], 2) if self.alpha else dense

    def ridge_solver(self, row_weight: np.ndarray, ridge: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
        """A function that solves (J + Zᵀ W Z) w = r, where J is `ridge` for the columns and 1 for the classes.

        No row is in two classes, so the classes' block of that matrix is a diagonal E. Eliminating it leaves
        a system with one unknown per column.
        """
        weighted = self.dense * row_weight
        matrix = weighted @ self.dense.swapaxes(1, 2)
        diagonal = np.einsum("pii->pi", matrix)
        # The slight excess keeps the matrix invertible where rounding has swallowed J.
        diagonal += ridge + 1e-15 * diagonal
        if not self.alpha:
            return lambda r: np.linalg.solve(matrix, r.swapaxes(1, 2)).swapaxes(1, 2)
        # eq: E_g = 1 + α ∑_{g_i = g} W_i,  U_g = sqrt{α} ∑_{g_i = g} W_i x_i
        E = 1 + self.alpha * self.class_sums(row_weight)
        U = self.class_sums(weighted)
        ratio = U * (self.root / E)
        # eq: (J + X^T W X − U E^{−1} U^T) w_x = r_x − U E^{−1} r_g
        matrix -= self.root * (ratio @ U.swapaxes(1, 2))

        def solve(r: np.ndarray) -> np.ndarray:
            of_columns, of_classes = r[..., : self.width], r[..., self.width :]
            w = np.linalg.solve(
                matrix, of_columns.swapaxes(1, 2) - ratio @ of_classes.swapaxes(1, 2)
            ).swapaxes(1, 2)
            # eq: w_g = E^{−1} (r_g − U^T w_x)
            return np.concatenate([w, of_classes / E - w @ ratio], 2)

        return solve

    def times(self, vectors: np.ndarray) -> np.ndarray:
        # eq: K v = Z (Z^T v)
        return self.scores(self.weights(vectors))

    def squares_times(self, vector: np.ndarray) -> np.ndarray:
        """Σ B·K² down each column of the kernel, for a vector B that is problems × 1 × rows."""
        weighted = self.dense * vector
        # eq: ∑_i B_i K_{i m}^2 = ⟨x_m, X^T B X x_m + 2 α ∑_{g_i = g_m} B_i x_i⟩
        # eq: + α^2 ∑_{g_i = g_m} B_i
        inner, outer = weighted @ self.dense.swapaxes(1, 2) @ self.dense, 0.0
        if self.alpha:
            inner += self.of_class(2 * self.alpha * self.class_sums(weighted))
            outer = self.of_class(self.alpha**2 * self.class_sums(vector))
        return np.einsum("pdn,pdn->pn", inner, self.dense)[:, None] + outer

    def columns(self, rows: np.ndarray) -> np.ndarray:
        each = np.arange(len(rows))[:, None]
        columns = self.dense[each, :, rows] @ self.dense
        if self.alpha:
            columns += self.alpha * (self.member[each, rows, None] == self.member[:, None])
        return columns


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
        return self._padded([v[:, : len(K)] @ K for v, K in zip(vectors, self.matrices)])

    def squares_times(self, vector: np.ndarray) -> np.ndarray:
        return self._padded([v[:, : len(K)] @ K for v, K in zip(vector, self.squares)])

    def columns(self, rows: np.ndarray) -> np.ndarray:
        return self._padded([K.take(chosen, axis=0, mode="clip") for chosen, K in zip(rows, self.matrices)])

    def _padded(self, parts: Sequence[np.ndarray]) -> np.ndarray:
        padded = np.zeros((len(parts), len(parts[0]), self.rows))
        for place, part in zip(padded, parts):
            place[:, : part.shape[1]] = part
        return padded


# What the RVM needs of a kernel: `times`, `squares_times` and `columns`.
KernelColumns = LinearFeatures | KernelMatrices
