"""Sparse Bayesian logistic regression by fast marginal-likelihood maximisation (Tipping and Faul 2003).

The score is y = Σ μ·φ over a bias and the kernel's columns φ, and σ(y) is the probability of the positive
class. Each weight μ has a Gaussian prior of its own variance v, which is 1/α in the paper. The variances are
chosen to maximise the marginal likelihood, and most come out as exactly 0, which removes their columns.

Each round finds the most probable weights, replaces the likelihood by a Gaussian there (the Laplace
approximation), shortlists the unused columns that promise most, and then sets one variance at a time to its
best value. Adding, re-estimating and deleting a column are that one move.

Columns are scaled by √v, so the prior is the identity and the Hessian is at least the identity. Repeated or
linearly dependent columns therefore need no special care. Arrays hold a batch of problems along their first
axis; a problem with fewer columns than the others has empty slots, of variance 0.
"""

from typing import NamedTuple

import numpy as np

from reportgen.models.calibration import CUT_OFF, sigmoid
from reportgen.models.kernel.kernels import KernelMatrices
from reportgen.models.kernel.linear import LinearFeatures

# Both give `times`, `squares_times` and `columns`.
KernelColumns = LinearFeatures | KernelMatrices

# The bias is always present, under a prior too wide to matter.
BIAS_VARIANCE = 1e6
# The search ends when no move would raise the log marginal likelihood by this much.
LEAST_GAIN = 1e-3
SHORTLIST = 16
MOVES_PER_ROUND = 24
# The approximation shifts with every round, so a column could be added and deleted for ever.
MAX_ENTRIES = 3
MAX_ROUNDS = 2000
MAX_NEWTON_STEPS = 100


class Certificate(NamedTuple):
    iterations: int
    log_evidence: float
    largest_gain: float  # that any further move promises
    converged: bool


class Solution(NamedTuple):
    rows: np.ndarray  # whose kernel columns are kept
    weights: np.ndarray
    variances: np.ndarray
    bias: float
    trace: np.ndarray  # the log marginal likelihood at each round
    certificate: Certificate


class Laplace(NamedTuple):
    """The Gaussian that stands in for the posterior of the scaled weights u = μ/√v."""

    mode: np.ndarray
    covariance: np.ndarray
    weighted: np.ndarray  # Ψ B
    curvature: np.ndarray  # B
    error: np.ndarray  # e
    log_evidence: np.ndarray


def maximise_evidence(kernel: KernelColumns, targets: np.ndarray, row_weights: np.ndarray) -> list[Solution]:
    """Fit each problem of a batch. Both arrays are problems × rows; a row of weight 0 takes no part."""
    t, c = targets[:, None], row_weights[:, None]
    waiting, solutions = np.arange(len(t)), {}
    traces: list[list[float]] = [[] for _ in waiting]
    # Slot 0 is the bias. The other slots name a training row, and hold its kernel column.
    rows, columns = np.zeros((len(t), 1), int), np.ones_like(t)
    v, mode = np.full((len(t), 1), BIAS_VARIANCE), np.zeros((len(t), 1))
    entries, pace = np.where(row_weights > 0, 0, MAX_ENTRIES), np.zeros_like(v)
    for iteration in range(1, MAX_ROUNDS + 1):
        # eq: ψ_m = sqrt{v_m} φ_m
        design = np.sqrt(v)[..., None] * columns
        fit = laplace(design, t, c, mode[:, None])
        for problem, log_evidence in zip(waiting.tolist(), fit.log_evidence.tolist()):
            traces[problem].append(log_evidence)
        each = np.arange(len(t))[:, None]
        unused = entries < MAX_ENTRIES
        owner, slot = np.nonzero(v[:, 1:])
        unused[owner, rows[owner, slot + 1]] = False
        listed = shortlist(kernel, fit, unused)
        rows, columns = np.hstack([rows, listed]), np.hstack([columns, kernel.columns(listed)])
        movable = np.hstack([v > 0, unused[each, listed]])
        movable[:, 0] = False
        before = np.hstack([v, np.zeros(listed.shape)])
        v, Q, gain = move(*sparsity_and_quality(columns, design, fit), before, movable)
        finished = (v == before).all(axis=1) | (iteration == MAX_ROUNDS)
        for i in np.flatnonzero(finished).tolist():
            kept, trace = np.flatnonzero(before[i]), traces[waiting[i]]
            mu = np.sqrt(before[i, kept]) * fit.mode[i, 0, kept]
            certificate = Certificate(iteration, trace[-1], gain.item(i), gain.item(i) < LEAST_GAIN)
            solutions[waiting[i]] = Solution(
                rows[i, kept[1:]], mu[1:], before[i, kept[1:]], mu[0], np.array(trace), certificate
            )
        if finished.all():
            break
        entries[each, listed] += v[:, -listed.shape[1] :] > 0
        left = np.flatnonzero(~finished)
        if finished.any():
            kernel, waiting, t, c, entries = kernel[left], waiting[left], t[left], c[left], entries[left]
        used = v[left] > 0
        slots = left[:, None], np.argsort(~used, axis=1, kind="stable")[:, : used.sum(axis=1).max()]
        rows, columns, pace = rows[slots], columns[slots], np.hstack([pace, np.zeros(listed.shape)])[slots]
        # The approximation's own mean starts the next search for the mode.
        # eq: u_m = sqrt{v_m} Q_m
        mode = np.sqrt(v[slots]) * Q[slots]
        v, pace = _damped(before[slots], v[slots], pace)
    return [solutions[i] for i in range(len(targets))]


def _damped(before: np.ndarray, after: np.ndarray, pace: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Slow down a variance that swings to and fro as the approximation shifts under it.

    `pace` has the sign of a variance's last change. It starts at 4 and halves at every reversal, and once
    it is below 1 only that share of a change is made. Adding and deleting are never slowed.
    """
    turn = np.sign(after - before) * pace
    pace = np.where(before > 0, pace * np.where(turn < 0, -0.5, 1 + 0.25 * (turn > 0)), 4).clip(-4, 4)
    slowed = (np.abs(pace) < 1) & (after > 0)
    return np.where(slowed, before + np.abs(pace) * (after - before), after), pace


def laplace(design: np.ndarray, t: np.ndarray, c: np.ndarray, u: np.ndarray) -> Laplace:
    """Climb to the posterior's mode by Newton's method, halving any step that overshoots.

    The climb starts from `u`, or from 0 if that is higher.
    """

    def log_posterior(u: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        margin = t * (u @ design)
        right = sigmoid(margin)
        # Where the sigmoid is cut off, its logarithm goes on in a straight line.
        # eq: L(u) = ∑_i c_i log σ(t_i y_i) − frac{1}{2} ‖u‖^2,  y = Ψ u
        likelihood = (c * (np.log(right) + np.minimum(margin + CUT_OFF, 0))).sum(axis=2, keepdims=True)
        return right, likelihood - (u * u).sum(axis=2, keepdims=True) / 2

    right, height = log_posterior(u)
    if (wild := height < -np.log(2) * c.sum(axis=2, keepdims=True)).any():
        right, height = log_posterior(u := u * ~wild)
    transposed, identity = design.swapaxes(1, 2), np.eye(design.shape[1])
    for _ in range(MAX_NEWTON_STEPS):
        wrong = c * (1 - right)
        # eq: e_i = c_i t_i σ(−t_i y_i),  B_i = c_i σ(y_i) σ(−y_i)
        error, curvature = t * wrong, right * wrong
        weighted = design * curvature
        # eq: H = I + Ψ^T B Ψ,  Δu = H^{−1} (Ψ^T e − u)
        hessian = identity + weighted @ transposed
        gradient = error @ transposed - u
        step = np.linalg.solve(hessian, gradient.swapaxes(1, 2)).swapaxes(1, 2)
        climbing = (step * gradient).sum(axis=2, keepdims=True) > 1e-6
        if not climbing.any():
            break
        step *= climbing
        while ((trial := log_posterior(u + step))[1] < height - 1e-7).any():
            step *= np.where(trial[1] < height - 1e-7, 0.5, 1)
        u, (right, height) = u + step, trial
    # eq: log p(t | v) ≈ L(u) − frac{1}{2} log det H
    log_evidence = height[:, 0, 0] - np.linalg.slogdet(hessian)[1] / 2
    return Laplace(u, np.linalg.inv(hessian), weighted, curvature, error, log_evidence)


def shortlist(kernel: KernelColumns, fit: Laplace, unused: np.ndarray) -> np.ndarray:
    """The unused columns with the largest Q²/S, on which alone the gain from adding one depends.

    S (sparsity) is the part of a column that the model cannot already imitate, and Q (quality) is how well
    the column lines up with the model's errors.
    """
    products = kernel.times(np.hstack([fit.error, fit.weighted]))
    Q, overlap = products[:, 0], products[:, 1:]
    whole = kernel.squares_times(fit.curvature)[:, 0]
    # eq: S_m = φ_m^T B φ_m − φ_m^T B Ψ H^{−1} Ψ^T B φ_m,  Q_m = φ_m^T e
    S = whole - np.einsum("pmn,pmn->pn", overlap, fit.covariance @ overlap)
    promise = np.divide(Q * Q, S, out=np.zeros_like(S), where=unused & (1e-12 * whole < S))
    length = min(SHORTLIST, S.shape[1])
    return np.sort(np.argpartition(promise, -length, axis=1)[:, -length:], axis=1)


def sparsity_and_quality(
    columns: np.ndarray, design: np.ndarray, fit: Laplace
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """S between every two of `columns`, their Q, and the largest variance that each may safely be given.

    The difference that defines S loses its digits for a column that the model nearly imitates. Here it is a
    sum of squares instead: of what is left of the column after its best imitation, and of that imitation's
    weights.
    """
    # eq: G = H^{−1} Ψ^T B Φ,  R = Φ − Ψ G
    G = columns @ fit.weighted.swapaxes(1, 2) @ fit.covariance
    R = columns - G @ design
    # eq: S = R^T B R + G^T G,  Q = R^T e + G^T u
    S = (R * fit.curvature) @ R.swapaxes(1, 2) + G @ G.swapaxes(1, 2)
    Q = R @ fit.error.swapaxes(1, 2) + G @ fit.mode.swapaxes(1, 2)
    # The Gaussian is flat where the model is sure, even if it is wrong, and there asks for boundless weights.
    # eq: v_{"safe"} = frac{10^2}{max_i R_i^2}
    return S, Q[..., 0], 100 / ((R * R).max(axis=2) + 1e-200)


def move(
    S: np.ndarray, Q: np.ndarray, safe: np.ndarray, v: np.ndarray, movable: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Make the best few moves under one approximation. Gives the new v and Q, and the first move's gain."""
    v, each, gains = v.copy(), np.arange(len(v)), []
    diagonal = np.einsum("pii->pi", S)
    # Past its safe value a variance may grow only tenfold in a round.
    ceiling, noise = np.maximum(safe, 10 * v), 1e-10 * diagonal
    for _ in range(MOVES_PER_ROUND):
        # A column whose figures the updates have reduced to rounding error waits for the next round.
        movable = movable & (diagonal > noise) & (v * diagonal < 1 - 1e-10)
        own = np.where(movable, diagonal, 1)
        # s and q are S and Q with the column itself left out of the model.
        # eq: s = frac{S}{1 − v S},  q = frac{Q}{1 − v S}
        rest = np.where(movable, 1 - v * own, 1)
        # eq: v_{"best"} = max(0, frac{q^2 − s}{s^2})
        best = np.minimum(np.maximum((Q / own) ** 2 - rest / own, 0), ceiling)
        change = np.where(movable, best - v, 0)
        growth = 1 + change * own
        # eq: "gain" = frac{1}{2} (frac{Q^2 Δv}{1 + S Δv} − log(1 + S Δv))
        gain = (Q * Q * change / growth - np.log(growth)) / 2
        gains.append(gain.max(axis=1))
        # A useless column goes first. Changing a column is preferred to adding its near twin.
        priority = np.where(v > 0, gain, gain / 2) * (gain >= LEAST_GAIN)
        priority[(change < 0) & (best == 0)] = np.inf
        chosen = each, priority.argmax(axis=1)
        step = change[chosen] * (priority[chosen] > 0)
        if not step.any():
            break
        v[chosen] += step
        # eq: κ = frac{Δv}{1 + S_{j j} Δv},  ΔS = −κ S_j S_j^T,  ΔQ = −κ Q_j S_j
        row = S[chosen]
        scaled = (step / growth[chosen])[:, None] * row
        Q -= Q[chosen][:, None] * scaled
        S -= row[:, :, None] * scaled[:, None]
    return v, Q, gains[0]
