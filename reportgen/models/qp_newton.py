"""The programme for a kernel matrix, by proximal steps, each solved by a semismooth Newton method."""

from typing import NamedTuple

import numpy as np

from reportgen.models.qp import Certificate, duality_gap, is_solved, kkt_residual

MAX_ITERATIONS = 500


class Solution(NamedTuple):
    coefficients: np.ndarray
    bias: float
    scores: np.ndarray
    certificate: Certificate


def solve_matrix(K: np.ndarray, t: np.ndarray, cost: np.ndarray, start: Solution | None = None) -> Solution:
    low, high = np.minimum(t * cost, 0), np.maximum(t * cost, 0)
    scale = K.diagonal().mean() + 1 / cost.max()
    rho, kappa = min(1 / cost.max(), scale), 100 * scale
    v, b = (start.coefficients, start.bias) if start else (np.zeros(len(t)), 0.0)
    y = start.scores if start else np.zeros(len(t))
    centre, b0 = v, b
    for iteration in range(MAX_ITERATIONS):
        u = centre + (t - y) / rho
        beta = u.clip(low, high)
        F = np.flatnonzero((u > low) & (u < high))
        d = beta - v
        d[F] = 0
        db = b0 + kappa * (v + d).sum() - b
        dy = K @ d + db
        A = K[np.ix_(F, F)] + kappa
        A.flat[:: len(F) + 1] += rho
        d[F] = e = np.linalg.solve(A, rho * (u - v)[F] - dy[F])
        db += kappa * e.sum()
        dy += e @ K[F] + kappa * e.sum()
        slope = lambda s: (
            (v + s * d - (u - s * dy / rho).clip(low, high)) @ dy
            + db * ((b + s * db - b0) / kappa - (v + s * d).sum())
        )
        s = 1.0
        exact = np.abs((u - dy / rho).clip(low, high) - v - d).max() < 1e-6 * np.abs(v + d).max()
        if not exact and slope(1) > 0:
            lo, hi = 0.0, 1.0
            for _ in range(20):
                s = (lo + hi) / 2
                lo, hi = (lo, s) if slope(s) > 0 else (s, hi)
        v, b, y = v + s * d, b + s * db, y + s * dy
        if exact:
            norm = v @ (y - b)
            dual, gap = duality_gap(t * v, cost, t * y, norm, norm)
            if is_solved(dual, gap) and abs(v.sum()) < 1e-9 * dual:
                break
            centre, b0, rho = v, b, max(rho / 10, 1e-9 * scale)
    norm = v @ (y - b)
    dual, gap = duality_gap(t * v, cost, t * y, norm, norm)
    return Solution(
        v,
        b,
        y,
        Certificate(
            iteration + 1,
            float(dual),
            float(gap),
            float(kkt_residual(t * v, cost, t, t * y)),
            bool(is_solved(dual, gap)),
        ),
    )
