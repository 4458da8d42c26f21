"""The linear kernel plus α·Kc, without its matrix.

Kc is the inner product of class indicators, so X Xᵀ + α·Kc is again a linear kernel, in the features
z = (x, √α · indicator). Everything that the SVM and the RVM need of it then takes time and memory in
proportion to the number of rows.
"""

from collections.abc import Callable

import numpy as np


class LinearFeatures:
    """The feature matrices Z of a batch of problems, with Z Zᵀ = X Xᵀ + α·Kc. Indicators are not formed.

    `dense` is problems × columns × rows. `member` is problems × rows and numbers each problem's classes from
    0. A vector of weights holds those of the columns and then those of the classes.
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
        """A solver of (J + Zᵀ W Z) w = r, where J is `ridge` for the columns and 1 for the classes.

        No row is in two classes, so the classes' block of that matrix is a diagonal E. Eliminating it leaves
        a system with one unknown per column.
        """
        root = np.sqrt(row_weight)
        weighted = self.dense * root
        matrix = weighted @ weighted.swapaxes(1, 2)
        diagonal = np.einsum("pii->pi", matrix)
        # The slight excess keeps the matrix invertible where rounding has swallowed J.
        diagonal += ridge + 1e-15 * diagonal
        if not self.alpha:
            return lambda r: np.linalg.solve(matrix, r.swapaxes(1, 2)).swapaxes(1, 2)
        # eq: E_g = 1 + α ∑_{g_i = g} W_i,  U_g = sqrt{α} ∑_{g_i = g} W_i x_i
        E = 1 + self.alpha * self.class_sums(row_weight)
        U = self.class_sums(weighted * root)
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
        inner = weighted @ self.dense.swapaxes(1, 2) @ self.dense
        if not self.alpha:
            return (inner * self.dense).sum(axis=1, keepdims=True)
        inner += self.of_class(2 * self.alpha * self.class_sums(weighted))
        return (inner * self.dense).sum(axis=1, keepdims=True) + self.of_class(
            self.alpha**2 * self.class_sums(vector)
        )

    def columns(self, rows: np.ndarray) -> np.ndarray:
        each = np.arange(len(rows))[:, None]
        columns = self.dense[each, :, rows] @ self.dense
        if self.alpha:
            columns += self.alpha * (self.member[each, rows, None] == self.member[:, None])
        return columns
