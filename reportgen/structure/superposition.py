"""Laying one set of points on another."""

import numpy as np


def best_rotation(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The rotation that lays the points x closest to y once both are centred (Kabsch 1976)."""
    # eq: U S V^T = ∑_i (y_i − mean(y)) (x_i − mean(x))^T
    u, _, vt = np.linalg.svd((y - y.mean(axis=0)).T @ (x - x.mean(axis=0)))
    # eq: R = U diag(1, 1, det(U V^T)) V^T
    return u @ np.diag([1, 1, np.linalg.det(u @ vt)]) @ vt
