"""The linear kernel plus α·Kc, without its matrix.

Kc is the inner product of class indicators, so X Xᵀ + α·Kc is again a linear kernel, in the features
z = (x, √α · indicator). Everything that the SVM and the RVM need of it then takes time and memory in
proportion to the number of rows.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.models.algebra import matvec, solve, transposed, whitening

# Beside an entry this large, rounding swallows a ridge of 1.
HUGE = 1e15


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

    def __getitem__(self, problems: np.ndarray) -> "LinearFeatures":
        return LinearFeatures(self.dense[problems], self.member[problems], self.alpha, self.classes)

    def _class_index(self, values: np.ndarray) -> np.ndarray:
        """Where each row's class lies once a problems × … × classes array is flattened."""
        vectors = values[..., 0].size
        starts = self.classes * np.arange(vectors).reshape(len(values), -1, 1)
        return (starts + self.member[:, None]).reshape(*values.shape[:-1], -1)

    def class_sums(self, values: np.ndarray) -> np.ndarray:
        """Sum problems × … × rows within each class."""
        sums = np.bincount(
            self._class_index(values).ravel(), values.ravel(), values[..., 0].size * self.classes
        )
        return sums.reshape(*values.shape[:-1], -1)

    def of_class(self, values: np.ndarray) -> np.ndarray:
        """Give each row its class's entry of problems × … × classes."""
        return values.take(self._class_index(values), mode="clip")

    def scores(self, weights: np.ndarray) -> np.ndarray:
        # eq: (Z w)_i = ⟨w, x_i⟩ + sqrt{α} w_{g_i}
        scores = matvec(transposed(self.dense), weights[:, : self.width])
        if self.alpha:
            scores += self.of_class(self.root * weights[:, self.width :])
        return scores

    def weights(self, coefficients: np.ndarray) -> np.ndarray:
        # eq: Z^T β = (∑_i β_i x_i,  sqrt{α} ∑_{g_i = g} β_i)
        of_columns = matvec(self.dense, coefficients)
        return (
            np.hstack([of_columns, self.root * self.class_sums(coefficients)]) if self.alpha else of_columns
        )

    def times(self, vectors: np.ndarray) -> np.ndarray:
        """K v, for problems × vectors × rows."""
        # eq: (K v)_m = ⟨x_m, X^T v⟩ + α ∑_{g_i = g_m} v_i
        products = vectors @ transposed(self.dense) @ self.dense
        if self.alpha:
            products += self.of_class(self.alpha * self.class_sums(vectors))
        return products

    def squares_times(self, vector: np.ndarray) -> np.ndarray:
        """Σ B·K² down each column of the kernel, for a vector B that is problems × rows."""
        weighted = self.dense * vector[:, None]
        # eq: ∑_i B_i K_{i m}^2 = ⟨x_m, X^T B X x_m + 2 α ∑_{g_i = g_m} B_i x_i⟩
        # eq: + α^2 ∑_{g_i = g_m} B_i
        inner = weighted @ transposed(self.dense) @ self.dense
        if not self.alpha:
            return (inner * self.dense).sum(axis=1)
        inner += self.of_class(2 * self.alpha * self.class_sums(weighted))
        return (inner * self.dense).sum(axis=1) + self.of_class(self.alpha**2 * self.class_sums(vector))

    def columns(self, rows: np.ndarray) -> np.ndarray:
        """The kernel's columns for problems × chosen rows."""
        each = np.arange(len(rows))[:, None]
        columns = self.dense[each, :, rows] @ self.dense
        if self.alpha:
            columns += self.alpha * (self.member[each, rows, None] == self.member[:, None])
        return columns


class RidgeSystem(NamedTuple):
    """The equations (J + Zᵀ W Z) w = r, where J is a ridge for the columns and 1 for the classes.

    No row is in two classes, so the classes' block of that matrix is a diagonal E. Eliminating it leaves a
    system M with one unknown per column.
    """

    basis: np.ndarray  # T, the coordinates in which M is held
    reduced: np.ndarray  # T M Tᵀ
    diagonal: np.ndarray  # E
    coupling: np.ndarray  # U E⁻¹, where U is the block between columns and classes

    @classmethod
    def of(cls, Z: LinearFeatures, W: np.ndarray, ridge: np.ndarray) -> "RidgeSystem":
        root = np.diag(np.sqrt(ridge))
        if not Z.alpha:
            return cls(*_sum_of_squares(root, _weighted(Z.dense, W)), W[:, :0], Z.dense[..., :0])
        # eq: W_g = ∑_{g_i = g} W_i,  m_g = frac{1}{W_g} ∑_{g_i = g} W_i x_i
        total = Z.class_sums(W)
        mean = Z.class_sums(Z.dense * W[:, None]) / np.where(total > 0, total, 1)[:, None]
        # eq: E_g = 1 + α W_g,  U_g = sqrt{α} W_g m_g
        E = 1 + Z.alpha * total
        # As a difference, XᵀWX − U E⁻¹ Uᵀ would lose its digits near the optimum, where W is huge.
        # eq: M = J + ∑_i W_i (x_i − m_{g_i}) (x_i − m_{g_i})^T + ∑_g frac{W_g}{E_g} m_g m_g^T
        basis, reduced = _sum_of_squares(
            root, _weighted(Z.dense - Z.of_class(mean), W), _weighted(mean, total / E)
        )
        return cls(basis, reduced, E, mean * (Z.root * total / E)[:, None])

    def solve(self, r: np.ndarray) -> np.ndarray:
        width = self.reduced.shape[1]
        of_columns, of_classes = r[:, :width], r[:, width:]
        # eq: M w_x = r_x − U E^{−1} r_g
        right = of_columns - matvec(self.coupling, of_classes)
        w = matvec(transposed(self.basis), solve(self.reduced, matvec(self.basis, right)))
        # eq: w_g = E^{−1} (r_g − U^T w_x)
        return np.hstack([w, of_classes / self.diagonal - matvec(transposed(self.coupling), w)])


def _weighted(vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return vectors * np.sqrt(weights)[:, None]


def _squares(factors: Sequence[np.ndarray]) -> np.ndarray:
    return np.asarray(sum(A @ transposed(A) for A in factors))


def _sum_of_squares(*factors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A basis T, and T M Tᵀ, where M = Σ A Aᵀ over the factors.

    Where huge entries have swallowed the small ones, the sum is taken again in a basis that evens them out.
    """
    M = _squares(factors)
    if M.max() < HUGE:
        return np.eye(len(factors[0])), M
    T = whitening(M)
    return T, _squares([T @ A for A in factors])
