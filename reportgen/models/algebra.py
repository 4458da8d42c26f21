"""Linear algebra for one problem, or for a batch of them along the first axis."""

import numpy as np


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Each problem's inner product of two vectors."""
    return np.einsum("...i,...i->...", a, b)


def matvec(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Each problem's matrix times its vector."""
    return (matrices @ vectors[..., None])[..., 0]


def solve(matrices: np.ndarray, vectors: np.ndarray, excess: float = 1e-15) -> np.ndarray:
    """The solution of each problem's positive definite system.

    Beside huge entries rounding swallows a ridge, and equal columns then make the matrix singular. An excess
    on the diagonal prevents that. It also damps the solution, so it is raised only when it has to be.
    """
    firm = matrices.copy()
    np.einsum("...ii->...i", firm)[:] *= 1 + excess
    try:
        return np.linalg.solve(firm, vectors[..., None])[..., 0]
    except np.linalg.LinAlgError:
        if excess > 1e-6:
            raise
        return solve(matrices, vectors, 10 * excess)


def transposed(matrices: np.ndarray) -> np.ndarray:
    return matrices.swapaxes(-1, -2)


def whitening(H: np.ndarray) -> np.ndarray:
    """The matrix T with TᵀT = H⁻¹. A form xᵀH⁻¹x keeps its digits as ‖T x‖², and loses them through H⁻¹."""
    scale = np.einsum("...ii->...i", H)[..., None, :] ** -0.5
    # eq: D H D = V Λ V^T,  D = diag(H)^{−1/2}
    values, vectors = np.linalg.eigh(transposed(scale) * H * scale)
    # eq: T = Λ^{−1/2} V^T D
    return values.clip(min=np.finfo(float).eps)[..., None] ** -0.5 * transposed(vectors) * scale
