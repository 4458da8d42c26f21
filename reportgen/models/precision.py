"""How many digits of a score are worth keeping.

Processors round differently, so two machines never take quite the same steps to a solution. Each solver
therefore goes on until its certificate puts every score within `SCORE_ERROR` of the exact answer, or until
rounding allows no better. A result keeps a score to `DECIMALS`, and is called, sorted and tied on the rounded
value. Two machines can then differ only where a score lies beside a rounding boundary, and by `TOLERANCE`.
"""

import numpy as np
from numpy.typing import ArrayLike

DECIMALS = 4
TOLERANCE = 10.0**-DECIMALS
SCORE_ERROR = TOLERANCE / 2


def rounded(scores: ArrayLike) -> np.ndarray:
    """To `DECIMALS`, and with no negative zero."""
    return np.round(np.asarray(scores, dtype=float), DECIMALS) + 0.0


def tie_breakers(rows: np.ndarray) -> np.ndarray:
    """A factor near 1 for each row number, so that rounding error never chooses between equal rows.

    The factors favour no run of neighbouring rows.
    """
    return 1 + 1e-6 * np.cos(rows)
