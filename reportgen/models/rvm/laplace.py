"""The Gaussian that stands in for the RVM's posterior, and what it says of a kernel column.

Columns φ are scaled by the square root of their prior variance v. The prior of the scaled weights u = μ/√v is
then the identity, and their most probable values are a logistic regression with a ridge of 1. Its Hessian is
at least the identity, so repeated or linearly dependent columns need no special care.

Two figures judge a column. Its sparsity S is the part of it that the model cannot already imitate, and its
quality Q is how well it lines up with the model's errors. Arrays hold a batch of problems along their first
axis, and columns are problems × columns × rows.
"""

from typing import NamedTuple

import numpy as np

from reportgen.models.algebra import matvec, transposed, whitening
from reportgen.models.kernel.kernels import KernelMatrices
from reportgen.models.kernel.linear import LinearFeatures
from reportgen.models.logistic import Regression, minimise

# Both give `times`, `squares_times` and `columns`.
KernelColumns = LinearFeatures | KernelMatrices


class Laplace(NamedTuple):
    design: np.ndarray  # Ψᵀ
    mode: np.ndarray  # u
    decrement: np.ndarray  # δ², which tells how near u is to the exact mode
    error: np.ndarray  # e
    curvature: np.ndarray  # B
    whitening: np.ndarray  # T, where TᵀT = H⁻¹ is the covariance
    log_evidence: np.ndarray

    @property
    def probes(self) -> np.ndarray:
        """Their products with a column are the coordinates of the part of it that the model can imitate."""
        # eq: P = T Ψ^T B
        return self.whitening @ self.design * self.curvature[:, None]


def laplace(
    columns: np.ndarray, v: np.ndarray, positive: np.ndarray, row_weight: np.ndarray, start: np.ndarray
) -> Laplace:
    """The approximation at the posterior's mode, which is sought from `start`."""
    # eq: ψ_m = sqrt{v_m} φ_m
    design = np.sqrt(v)[..., None] * columns
    # eq: u = argmin L(u),  L(u) = −∑_i c_i log σ(t_i y_i) + frac{1}{2} ‖u‖^2,  y = Ψ u
    mode = minimise(Regression(design, positive, row_weight, np.ones(v.shape[1])), start)
    # eq: log p(t | v) ≈ −L(u) − frac{1}{2} log det H
    log_evidence = -mode.loss - np.linalg.slogdet(mode.hessian)[1] / 2
    T = whitening(mode.hessian)
    return Laplace(design, mode.weights, mode.decrement, mode.error, mode.curvature, T, log_evidence)


def promise(kernel: KernelColumns, fit: Laplace) -> np.ndarray:
    """Q²/S of every column of the kernel, on which alone the gain from adding it depends.

    This quick form of S is a difference. Where that has lost its digits, the promise is 0.
    """
    products = kernel.times(np.hstack([fit.error[:, None], fit.probes]))
    Q, overlap, whole = products[:, 0], products[:, 1:], kernel.squares_times(fit.curvature)
    # eq: S_m = φ_m^T B φ_m − ‖P φ_m‖^2,  Q_m = φ_m^T e
    S = whole - np.einsum("pmn,pmn->pn", overlap, overlap)
    return np.divide(Q * Q, S, out=np.zeros_like(S), where=1e-12 * whole < S)


def imitate(columns: np.ndarray, fit: Laplace) -> tuple[np.ndarray, np.ndarray]:
    """The weights G with which the model best imitates each column, and the remainder R."""
    # eq: G = H^{−1} Ψ^T B Φ = T^T P Φ,  R = Φ − Ψ G
    G = columns @ transposed(fit.probes) @ fit.whitening
    return G, columns - G @ fit.design


def sparsity_and_quality(G: np.ndarray, R: np.ndarray, fit: Laplace) -> tuple[np.ndarray, np.ndarray]:
    """S between every two columns, and their Q. As a sum of squares, S keeps its digits."""
    # eq: S = R^T B R + G^T G,  Q = R^T e + G^T u
    S = (R * fit.curvature[:, None]) @ transposed(R) + G @ transposed(G)
    return S, matvec(R, fit.error) + matvec(G, fit.mode)


def safe_variance(R: np.ndarray) -> np.ndarray:
    """Where the model is sure, even if wrong, the Gaussian is flat and asks for boundless weights."""
    # eq: v_{"safe"} = frac{10^2}{max_i R_i^2}
    return 100 / ((R * R).max(axis=2) + 1e-200)
