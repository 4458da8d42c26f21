"""The linear kernel's programme, by a primal–dual interior-point method (Mehrotra 1992), many problems at once.

Write each multiplier as a share p = a/C of its cost, and q = 1 − p. Let s be a row's surplus over the margin
and ξ its shortfall. The optimum is where w = Zᵀβ, Σ β = 0, t·y − 1 = s − ξ, and p·s = q·ξ = 0, with p, q, s
and ξ not negative. The method takes Newton steps towards p·s = q·ξ = μ while μ falls to 0. A step solves one
weighted ridge regression, so it costs rows × columns², and the scale of the columns hardly matters.

The bias is the weight of a column of ones that the ridge J leaves out; its row of J w = Zᵀβ reads Σ β = 0.
The weights are carried along rather than summed from β, which would lose every digit of a large column.
"""

from typing import NamedTuple

import numpy as np

from reportgen.models.linear_kernel import LinearFeatures
from reportgen.models.qp import Certificate, certify, duality_gap, is_solved

MAX_ITERATIONS = 200


class Solution(NamedTuple):
    weights: np.ndarray  # of the columns, the last of which is the bias, and then of the classes
    multipliers: np.ndarray
    certificate: Certificate


def solve_linear(Z: LinearFeatures, targets: np.ndarray, cost: np.ndarray) -> list[Solution]:
    """Solve each problem of a batch. `targets` and `cost` are problems × rows; a row of cost 0 takes no part."""
    t, C = targets[:, None], cost[:, None]
    ridge = np.ones(Z.width + Z.classes)
    ridge[Z.width - 1] = 0
    w, a, iterations = _iterate(Z, t, C, ridge)
    shift, certificates = certify(
        a, C, t, Z.scores(w), w**2 @ ridge, Z.weights(t * a) ** 2 @ ridge, iterations
    )
    w[..., Z.width - 1] += shift[..., 0]
    return [Solution(*parts) for parts in zip(w[:, 0], a[:, 0], certificates)]


def _iterate(
    Z: LinearFeatures, t: np.ndarray, C: np.ndarray, ridge: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A problem leaves the batch as soon as it is solved: further steps would only make its equations singular."""
    state, w, waiting = _start(t, C), np.zeros((len(t), 1, len(ridge))), np.arange(len(t))
    weights, multipliers, iterations = np.empty_like(w), np.empty_like(C), np.empty_like(waiting)
    for iteration in range(MAX_ITERATIONS + 1):
        a = C * state[0]
        margin, summed = t * Z.scores(w), Z.weights(t * a)
        dual, gap = duality_gap(a, C, margin, w**2 @ ridge, summed**2 @ ridge)
        mu = _mean_product(state, C)
        hopeless = (iteration == MAX_ITERATIONS) | ~(mu[:, 0] > 1e-40)
        finished = (is_solved(dual, gap, spare=2) | hopeless)[:, 0]
        if finished.any():
            done, left = waiting[finished], ~finished
            weights[done], multipliers[done], iterations[done] = w[finished], a[finished], iteration
            if not left.any():
                break
            Z, state = Z[left], state[:, left]
            waiting, t, C, w, margin, summed, mu = (x[left] for x in (waiting, t, C, w, margin, summed, mu))
        w = w + _step(Z, t, C, state, 1 - margin, summed - ridge * w, ridge, mu)
    return weights, multipliers, iterations


def _start(t: np.ndarray, C: np.ndarray) -> np.ndarray:
    """p, q, s and ξ, well inside their bounds, that meet Σ β = 0 and, at w = 0, t·y − 1 = s − ξ."""
    positive, negative = (C * (t > 0)).sum(axis=2, keepdims=True), (C * (t < 0)).sum(axis=2, keepdims=True)
    p = np.minimum(positive, negative) / np.where(t > 0, positive, negative) / 2
    return np.stack([p, 1 - p, np.full_like(p, 1), np.full_like(p, 2)])


def _mean_product(state: np.ndarray, C: np.ndarray) -> np.ndarray:
    products = state[:2] * state[2:]
    # eq: μ = frac{∑_i C_i (p_i s_i + q_i ξ_i)}{2 ∑_i C_i}
    return (products @ C.swapaxes(1, 2)).sum(axis=0) / (2 * C.sum(axis=2, keepdims=True))


def _step(
    Z: LinearFeatures,
    t: np.ndarray,
    C: np.ndarray,
    state: np.ndarray,
    shortfall: np.ndarray,
    residual: np.ndarray,
    ridge: np.ndarray,
    mu: np.ndarray,
) -> np.ndarray:
    """Advance `state` by one predictor–corrector step, and return the change in the weights."""
    shares, slacks = state[:2], state[2:]
    inverse = 1 / shares
    ratio = slacks * inverse
    # eq: W_i = frac{C_i}{s_i / p_i + ξ_i / q_i}
    give = 1 / (ratio[0] + ratio[1])
    W = C * give
    solve = Z.ridge_solver(W, ridge[: Z.width])
    signed = t * W
    change = np.empty_like(state)

    def direction(h: np.ndarray) -> np.ndarray:
        # eq: (J + Z^T W Z) Δw = Z^T (β + t W h) − J w
        dw = solve(residual + Z.weights(signed * h))
        # eq: Δp = −Δq = frac{W}{C} (h − t Z Δw)
        np.multiply(give, h - t * Z.scores(dw), out=change[0])
        np.negative(change[0], out=change[1])
        # eq: Δs = frac{μ_s}{p} − s − frac{s}{p} Δp,  Δξ = frac{μ_ξ}{q} − ξ − frac{ξ}{q} Δq
        np.multiply(ratio, change[1::-1], out=change[2:])
        change[2:] -= slacks
        return dw

    def longest(share: float) -> np.ndarray:
        """The step, at most 1, that goes this share of the way to the nearest bound."""
        steepest = (change / state).min(axis=3, keepdims=True).min(axis=0)
        return share / np.maximum(-steepest, share)

    # The predictor aims at μ = 0. How far it gets sets the corrector's aim, less the products it neglected.
    direction(shortfall)
    reached = _mean_product(state + longest(1) * change, C)
    # eq: μ_s = frac{μ_{"reached"}^3}{μ^2} − Δp Δs,  μ_ξ = frac{μ_{"reached"}^3}{μ^2} − Δq Δξ
    aim = (mu * (reached / mu) ** 3 - change[:2] * change[2:]) * inverse
    # eq: h = 1 − t y + frac{μ_s}{p} − frac{μ_ξ}{q}
    dw = direction(shortfall + aim[0] - aim[1])
    change[2:] += aim
    length = longest(0.995)
    change *= length
    state += change
    return length * dw
