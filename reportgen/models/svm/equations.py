"""The linear equations of an active-set step: H d + Δb = g, where the entries of d must have a given sum.

Large systems come from kernels that keep many rows free, and those are mostly well conditioned. Conjugate
gradients then get close for a fraction of the cost of a factorisation, and the next iteration corrects the
rest.
"""

import numpy as np


class Equations:
    """Solves the systems of one problem, and remembers up to what size conjugate gradients do not pay."""

    def __init__(self) -> None:
        self.iterative_size = 160

    def solve(self, H: np.ndarray, g: np.ndarray, total: float) -> tuple[np.ndarray, float]:
        """d and Δb."""
        if len(H) >= self.iterative_size:
            if found := _conjugate_gradients(H, g, total):
                return found
            self.iterative_size = 3 * len(H) // 2
        return _factorise(H, g, total)


def _factorise(H: np.ndarray, g: np.ndarray, total: float) -> tuple[np.ndarray, float]:
    sides = np.ones((len(H), 2))
    sides[:, 0] = g
    # eq: H x = g,  H u = 1
    x, u = np.linalg.solve(H, sides).T
    # eq: Δb = frac{∑ x − "total"}{∑ u},  d = x − Δb u
    shift = (x.sum() - total) / u.sum()
    return x - shift * u, shift


def _conjugate_gradients(H: np.ndarray, g: np.ndarray, total: float) -> tuple[np.ndarray, float] | None:
    """Shrink the residual a thousandfold, or give up once a factorisation would have been about as cheap.

    The mean of each residual goes into Δb. That leaves directions that sum to 0, so the sum of d never
    changes.
    """
    d = np.full(len(g), total / len(g))
    residual = g - H @ d
    shift = residual.sum() / len(g)
    direction = residual = residual - shift
    size = first = residual @ residual
    for _ in range(len(g) // 10):
        image = H @ direction
        if (curvature := direction @ image) <= 0:
            break
        length = size / curvature
        d += length * direction
        residual = residual - length * image
        mean = residual.sum() / len(g)
        shift, residual = shift + mean, residual - mean
        size, last = residual @ residual, size
        if size < 1e-6 * first:
            return d, shift
        direction = residual + size / last * direction
    return None
