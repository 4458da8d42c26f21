"""Logistic regression with a ridge and a weight per row, by Newton's method.

The loss is strictly convex, so it has one minimum, and a step that would raise it is halved. The functions
take one problem or a batch: the RVM finds its most probable weights with them, and Platt's method its curve.
"""

from typing import NamedTuple

import numpy as np

from reportgen.models.algebra import dot, matvec, solve, transposed, whitening

TOLERANCE = 1e-8  # of `Logistic.residual`
# Near the minimum a Newton step squares the decrement δ². The step from below this one is the last.
LAST_DECREMENT = 1e-10
MAX_STEPS = 100
BIAS_RIDGE = 1e-3  # keeps the bias finite when the rows are all of one class
CUT_OFF = 700  # the exponential of anything larger overflows


def sigmoid(x: np.ndarray) -> np.ndarray:
    """The logistic function."""
    # eq: σ(x) = frac{1}{1 + e^{−x}}
    return 1 / (1 + np.exp(np.minimum(-x, CUT_OFF)))


def softplus(x: np.ndarray) -> np.ndarray:
    # eq: log(1 + e^x) = max(x, 0) + log(1 + e^{−|x|})
    return np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))


class Regression(NamedTuple):
    """A problem, and its loss as a function of the weights w or of the log odds f that they give."""

    design: np.ndarray  # Xᵀ: columns × rows
    target: np.ndarray  # y, from 0 to 1
    row_weight: np.ndarray  # c
    ridge: np.ndarray  # λ, for each column

    def log_odds(self, w: np.ndarray) -> np.ndarray:
        # eq: f = X w
        return matvec(transposed(self.design), w)

    def loss(self, w: np.ndarray, f: np.ndarray) -> np.ndarray:
        # eq: L = ∑_i c_i (log(1 + e^{f_i}) − y_i f_i) + frac{1}{2} ∑_j λ_j w_j^2
        return dot(self.row_weight, softplus(f) - self.target * f) + dot(self.ridge * w, w) / 2

    def error_and_curvature(self, f: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        p = sigmoid(f)
        # eq: e_i = c_i (y_i − σ(f_i)),  B_i = c_i σ(f_i) (1 − σ(f_i))
        return self.row_weight * (self.target - p), self.row_weight * p * (1 - p)

    def gradient(self, w: np.ndarray, error: np.ndarray) -> np.ndarray:
        # eq: g = λ w − X^T e
        return self.ridge * w - matvec(self.design, error)

    def hessian(self, curvature: np.ndarray) -> np.ndarray:
        weighted = self.design * curvature[..., None, :]
        # eq: H = X^T diag(B) X + diag(λ)
        return weighted @ transposed(self.design) + np.diag(self.ridge)


class Minimum(NamedTuple):
    weights: np.ndarray
    loss: np.ndarray
    error: np.ndarray
    curvature: np.ndarray
    gradient: np.ndarray
    hessian: np.ndarray
    decrement: np.ndarray  # δ²


def newton_step(gradient: np.ndarray, hessian: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The step, and Newton's decrement δ², which is twice the fall in the loss that the step promises."""
    # eq: Δw = −H^{−1} g,  δ^2 = g^T H^{−1} g
    step = -solve(hessian, gradient)
    return step, -dot(gradient, step)


def descend(
    problem: Regression, w: np.ndarray, loss: np.ndarray, step: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Take the step, halved until the loss rises by no more than rounding. Gives the new w, f and L."""
    while True:
        f = problem.log_odds(w + step)
        reached = problem.loss(w + step, f)
        too_far = reached > loss + 1e-9 * (1 + loss)
        if not too_far.any():
            return w + step, f, reached
        step = np.where(too_far[..., None], step / 2, step)


def minimise(problem: Regression, start: np.ndarray) -> Minimum:
    """The search begins at `start`, drawn towards 0 if the loss is lower there."""
    loss_at_zero = np.log(2) * problem.row_weight.sum(axis=-1)
    w, f, loss = descend(problem, np.zeros_like(start), loss_at_zero, start)
    going = np.ones(loss.shape, bool)
    for _ in range(MAX_STEPS):
        error, curvature = problem.error_and_curvature(f)
        gradient, hessian = problem.gradient(w, error), problem.hessian(curvature)
        step, decrement = newton_step(gradient, hessian)
        found = Minimum(w, loss, error, curvature, gradient, hessian, decrement)
        if not going.any():
            break
        w, f, loss = descend(problem, w, loss, step * going[..., None])
        going &= decrement > LAST_DECREMENT
    return found


def score_error(whitened_design: np.ndarray, decrement: np.ndarray) -> np.ndarray:
    """A bound on how far any row's log odds are from those of the exact minimum.

    A change r in a row's log odds changes its curvature at most by the factor e^r (Bach 2010). So if the
    largest error is r, the curvature on the way to the minimum makes R δ at least 1 − e^−r.
    """
    # eq: R^2 = max_i x_i^T H^{−1} x_i
    reach = (whitened_design**2).sum(axis=-2).max(axis=-1)
    with np.errstate(divide="ignore"):
        # eq: max_i |f_i − f_i^*| ≤ −log(1 − R δ)
        return -np.log1p(-np.sqrt(np.abs(reach * decrement)).clip(max=1))


class Logistic(NamedTuple):
    weights: np.ndarray
    bias: float
    residual: float  # the largest entry of the gradient, per unit of row weight
    score_error: float


def logistic(
    X: np.ndarray,
    positive: np.ndarray,
    row_weight: np.ndarray,
    penalty: float,
    bias_penalty: float = BIAS_RIDGE,
) -> Logistic:
    """Fit rows × columns `X` and a bias. `positive` holds booleans, or targets from 0 to 1."""
    design = np.vstack([X.T, np.ones(len(X))])
    ridge = np.append(np.full(X.shape[1], penalty), bias_penalty)
    found = minimise(Regression(design, positive, row_weight, ridge), np.zeros(len(ridge)))
    residual = np.abs(found.gradient).max() / row_weight.sum()
    error = score_error(whitening(found.hessian) @ design, found.decrement)
    return Logistic(found.weights[:-1], float(found.weights[-1]), float(residual), float(error))
