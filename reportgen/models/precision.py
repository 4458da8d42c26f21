"""How many digits of a score are worth keeping.

Processors round differently, so two machines never take quite the same steps to a solution. A result keeps a
score to `DECIMALS`, and is called, sorted and tied on the rounded value. Two machines can then differ only
where a score lies right beside a rounding boundary, and there by `TOLERANCE`.
"""

import numpy as np
from numpy.typing import ArrayLike

DECIMALS = 4
TOLERANCE = 10.0**-DECIMALS


def rounded(scores: ArrayLike) -> np.ndarray:
    """To `DECIMALS`, and with no negative zero."""
    return np.round(np.asarray(scores, dtype=float), DECIMALS) + 0.0
