"""The RVM's one move: set the prior variance v of one column to its best value, and leave the others.

Adding a column is a move from v = 0, and deleting one is a move to 0. All the moves of a round are made under
one Laplace approximation, where their effect on the marginal likelihood is known exactly from the columns'
sparsity S and quality Q. Arrays are problems × columns.
"""

from typing import NamedTuple

import numpy as np

from reportgen.models.precision import tie_breakers

# No move is made that would raise the log marginal likelihood by less than this.
LEAST_GAIN = 1e-3
MOVES_PER_ROUND = 24
FULL_PACE = 4.0


class Moves(NamedTuple):
    variances: np.ndarray
    quality: np.ndarray  # Q after the moves
    largest_gain: np.ndarray  # that any move promised before them


def best_variance(S: np.ndarray, Q: np.ndarray, v: np.ndarray) -> np.ndarray:
    """Tipping and Faul's optimum, whose s and q are S and Q with the column itself left out of the model."""
    # eq: s = frac{S}{1 − v S},  q = frac{Q}{1 − v S}
    s, q = S / (1 - v * S), Q / (1 - v * S)
    # eq: v_{"best"} = max(0, frac{q^2 − s}{s^2})
    return np.maximum((q / s) ** 2 - 1 / s, 0)


def gain(S: np.ndarray, Q: np.ndarray, change: np.ndarray) -> np.ndarray:
    """The rise in the log marginal likelihood from changing one variance."""
    # eq: "gain" = frac{1}{2} (frac{Q^2 Δv}{1 + S Δv} − log(1 + S Δv))
    return (Q * Q * change / (1 + S * change) - np.log1p(S * change)) / 2


def priority(v: np.ndarray, change: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """Above 0 for a move worth making. A useless column goes first; changing one beats adding its twin."""
    deletes = (v > 0) & (v + change == 0)
    return np.where(deletes, np.inf, np.where(v > 0, gains, gains / 2) * (gains >= LEAST_GAIN))


def after_move(
    S: np.ndarray, Q: np.ndarray, column: np.ndarray, change: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The matrix S and the vector Q once each problem's variance of `column` j has changed."""
    each = np.arange(len(S))
    S_j, Q_j = S[each, column], Q[each, column]
    # eq: κ = frac{Δv}{1 + S_{j j} Δv}
    kappa = change / (1 + S_j[each, column] * change)
    scaled = kappa[:, None] * S_j
    # eq: ΔS = −κ S_j S_j^T,  ΔQ = −κ Q_j S_j
    return S - S_j[:, :, None] * scaled[:, None], Q - Q_j[:, None] * scaled


def best_moves(
    S: np.ndarray, Q: np.ndarray, v: np.ndarray, safe: np.ndarray, movable: np.ndarray, rows: np.ndarray
) -> Moves:
    """Make the best few moves, one after another. Past its `safe` value a variance grows at most tenfold.

    `rows` are the columns' training rows, by which ties are broken.
    """
    favour = tie_breakers(rows)
    v, each, largest_gains = v.copy(), np.arange(len(v)), []
    ceiling, noise = np.maximum(safe, 10 * v), 1e-10 * np.einsum("pii->pi", S)
    for _ in range(MOVES_PER_ROUND):
        own = np.einsum("pii->pi", S)
        # A column whose figures the updates have reduced to rounding error waits for the next round.
        movable = movable & (own > noise) & (v * own < 1 - 1e-10)
        own = np.where(movable, own, 1)
        change = np.where(movable, np.minimum(best_variance(own, Q, v * movable), ceiling) - v, 0)
        gains = gain(own, Q, change)
        largest_gains.append(gains.max(axis=1))
        priorities = priority(v, change, gains) * favour
        column = priorities.argmax(axis=1)
        made = change[each, column] * (priorities[each, column] > 0)
        if not made.any():
            break
        v[each, column] += made
        S, Q = after_move(S, Q, column, made)
    return Moves(v, Q, largest_gains[0])


def next_pace(before: np.ndarray, after: np.ndarray, pace: np.ndarray) -> np.ndarray:
    """A variance can swing to and fro as the approximation shifts under it, and its pace tells when it does.

    The pace has the sign of the last change. It halves at each reversal, and otherwise grows by a quarter.
    """
    turn = np.sign(after - before) * pace
    factor = np.select([turn < 0, turn > 0], [-0.5, 1.25], 1)
    return np.where(before > 0, pace * factor, FULL_PACE).clip(-FULL_PACE, FULL_PACE)


def damped(before: np.ndarray, after: np.ndarray, pace: np.ndarray) -> np.ndarray:
    """Once the pace is below 1, only that share of a change is made. Deleting is never slowed."""
    slowed = (np.abs(pace) < 1) & (after > 0)
    # eq: v ← v + min(1, |"pace"|) Δv
    return np.where(slowed, before + np.abs(pace) * (after - before), after)
