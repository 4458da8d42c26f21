"""The linear kernel's programme, by a primal–dual interior-point method (Mehrotra 1992), in batches.

Write each multiplier as a share p = a/C of its cost, and q = 1 − p. Let s be a row's surplus over the margin
and ξ its shortfall. The optimum is where w = Zᵀβ, Σ β = 0, t·y − 1 = s − ξ, and p·s = q·ξ = 0, with p, q, s
and ξ not negative. The method takes Newton steps towards p·s = q·ξ = μ while μ falls to 0. A step solves one
weighted ridge regression, so it costs rows × columns², and the scale of the columns hardly matters.

The bias is the weight of a column of ones that the ridge J leaves out; its row of J w = Zᵀβ reads Σ β = 0.
The weights are carried along rather than summed from β, which would lose every digit of a large column.
"""

from typing import NamedTuple

import numpy as np

from reportgen.models.kernel.linear import LinearFeatures
from reportgen.models.svm.programme import AIM, Certificate, certify, duality_gap

MAX_ITERATIONS = 500
# Near the optimum, so many iterations without a smaller gap mean that rounding allows no more.
PATIENCE = 8
SIGNS = np.array([1.0, -1.0]).reshape(2, 1, 1, 1)


class Solution(NamedTuple):
    weights: np.ndarray  # of the columns, the last of which is the bias, and then of the classes
    multipliers: np.ndarray
    certificate: Certificate


def solve_linear(Z: LinearFeatures, targets: np.ndarray, cost: np.ndarray) -> list[Solution]:
    """Solve each problem of a batch. `targets` and `cost` are problems × rows; rows of cost 0 are padding."""
    t, C = targets[:, None], cost[:, None]
    ridge = np.ones(Z.width + Z.classes)
    ridge[Z.width - 1] = 0
    w, a, iterations = _iterate(Z, t, C, ridge)
    primal_norm, dual_norm = w**2 @ ridge, Z.weights(t * a) ** 2 @ ridge
    shift, certificates = certify(a, C, t, Z.scores(w), primal_norm, dual_norm, iterations)
    w[..., Z.width - 1] += shift[..., 0]
    return [Solution(*parts) for parts in zip(w[:, 0], a[:, 0], certificates)]


def _iterate(
    Z: LinearFeatures, t: np.ndarray, C: np.ndarray, ridge: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A problem leaves the batch once it is solved: further steps would make its equations singular."""
    # The state is p, q, s and ξ, which start well inside their bounds.
    state = np.multiply.outer([0.5, 0.5, 1, 1], np.ones(t.shape))
    w, waiting = np.zeros((len(t), 1, len(ridge))), np.arange(len(t))
    weights, multipliers, iterations = np.empty_like(w), np.empty_like(C), np.empty_like(waiting)
    best, deadline = np.full(len(t), 1e-3), np.full(len(t), MAX_ITERATIONS)
    for iteration in range(MAX_ITERATIONS + 1):
        a = C * state[0]
        margin, summed = t * Z.scores(w), Z.weights(t * a)
        dual, gap = duality_gap(a, C, margin, w**2 @ ridge, summed**2 @ ridge)
        error = gap + np.abs(summed[..., Z.width - 1])
        share = (error / (np.abs(dual) + error + 1e-300))[:, 0]
        # A problem ends with its best iterate, or with its last if none came near the optimum.
        if (kept := (share < best) | (deadline == MAX_ITERATIONS) & (iteration == deadline)).any():
            rows = waiting[kept]
            weights[rows], multipliers[rows], iterations[rows] = w[kept], a[kept], iteration
            best[kept], deadline[kept] = share[kept], iteration + PATIENCE
        if not (left := (best > AIM) & (iteration < deadline)).all():
            if not left.any():
                break
            Z, state = Z[left], state[:, left]
            waiting, best, deadline = waiting[left], best[left], deadline[left]
            t, C, w, margin, summed = (x[left] for x in (t, C, w, margin, summed))
        w = w + _step(Z, t, C, state, 1 - margin, summed - ridge * w, ridge)
    return weights, multipliers, iterations


def _step(
    Z: LinearFeatures,
    t: np.ndarray,
    C: np.ndarray,
    state: np.ndarray,
    shortfall: np.ndarray,
    residual: np.ndarray,
    ridge: np.ndarray,
) -> np.ndarray:
    """Advance `state` by one predictor–corrector step, and return the change in the weights.

    The pair (q, ξ) follows the same equations as (p, s), and the arrays hold both.
    """
    shares, slacks = state[:2], state[2:]
    inverse, products = SIGNS / shares, shares * slacks
    ratio = slacks * inverse
    # eq: W_i = frac{C_i}{s_i / p_i + ξ_i / q_i}
    give = 1 / (ratio[0] - ratio[1])
    W = C * give
    solve, signed = Z.ridge_solver(W, ridge[: Z.width]), t * W

    def direction(h: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        # eq: (J + Z^T W Z) Δw = Z^T (β + t W h) − J w
        dw = solve(residual + Z.weights(signed * h))
        # eq: Δp = −Δq = frac{W}{C} (h − t Z Δw),  r = frac{Δp}{p}
        return dw, give * (h - t * Z.scores(dw)) * inverse

    def total(values: np.ndarray) -> np.ndarray:
        return (values @ C.swapaxes(1, 2)).sum(axis=0)

    def least(values: np.ndarray) -> np.ndarray:
        return values.min(axis=(0, 3), keepdims=True)[0]

    # The predictor aims at μ = 0, so Δs/s = −1 − r. It goes as far as the nearest bound.
    r = direction(shortfall)[1]
    grown = 1 + r
    length = 1 / np.maximum(np.maximum(-least(r), -least(-grown)), 1)
    # eq: Δp Δs = −p s r (1 + r)
    neglected = r * grown
    now = total(products)
    # eq: μ_{"reached"} / μ = 1 − λ + λ^2 frac{∑ C Δp Δs}{∑ C p s}
    reached = 1 - length - length**2 * total(products * neglected) / now
    # How far it got sets the corrector's aim, less the product that it neglected. Among many rows a few can
    # block the predictor, and the cap keeps those few from holding up the rest.
    # eq: μ = frac{∑ C (p s + q ξ)}{2 ∑ C}
    mu = now / (2 * C.sum(axis=2, keepdims=True))
    # eq: μ_s = μ min(0.03, (μ_{"reached"} / μ)^3) − Δp Δs
    aim = (mu * np.minimum(reached**3, 0.03) + 1e-60) / products + neglected
    # eq: h = 1 − t y + frac{μ_s}{p} − frac{μ_ξ}{q}
    push = aim * slacks
    dw, r = direction(shortfall + push[0] - push[1])
    # eq: frac{Δs}{s} = frac{μ_s}{p s} − 1 − r
    aim -= r + 1
    # The step stops short of the nearest bound, by more where the predictor did badly.
    share = 0.999 - reached.clip(0, 1) / 10
    length = share / np.maximum(-np.minimum(least(r), least(aim)), share)
    shares *= 1 + length * r
    slacks *= 1 + length * aim
    return length * dw
