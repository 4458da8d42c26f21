"""Logistic regression with a ridge and a weight per row, by Newton's method."""

from typing import NamedTuple

import numpy as np

from reportgen.models.calibration import sigmoid

TOLERANCE = 1e-8
MAX_STEPS = 100
BIAS_RIDGE = 1e-3  # keeps the bias finite when the rows are all of one class


class Logistic(NamedTuple):
    weights: np.ndarray
    bias: float
    residual: float  # the largest entry of the gradient, per unit of row weight


def logistic(X: np.ndarray, positive: np.ndarray, row_weight: np.ndarray, penalty: float) -> Logistic:
    """The loss is strictly convex, so it has one minimum. A step that would raise it is halved."""
    design = np.column_stack([X, np.ones(len(X))])
    ridge = np.append(np.full(X.shape[1], penalty), BIAS_RIDGE)

    def loss(w: np.ndarray) -> float:
        odds = design @ w
        # eq: L = ∑_i c_i (log(1 + e^{f_i}) − y_i f_i) + frac{λ}{2} ‖w‖^2
        return row_weight @ (np.logaddexp(0, odds) - positive * odds) + ridge @ w**2 / 2

    w = np.zeros(len(ridge))
    for _ in range(MAX_STEPS):
        p = sigmoid(design @ w)
        # eq: g = X^T (c (p − y)) + λ w
        gradient = design.T @ (row_weight * (p - positive)) + ridge * w
        residual = float(np.abs(gradient).max() / row_weight.sum())
        if residual <= TOLERANCE:
            break
        # eq: H = X^T diag(c p (1 − p)) X + λ I
        hessian = (design.T * (row_weight * p * (1 - p))) @ design + np.diag(ridge)
        step, ceiling = np.linalg.solve(hessian, gradient), loss(w) * (1 + 1e-12)
        while loss(w - step) > ceiling:
            step /= 2
        w = w - step
    return Logistic(w[:-1], float(w[-1]), residual)
