"""Two-class tables, plain and awkward, and kernels written out by their definitions."""

import numpy as np
from hypothesis import strategies as st

FLAWS = (
    "none",
    "scales",
    "repeats",
    "whole numbers",
    "constant",
    "offset",
    "no variance",
    "tiny",
    "unrelated",
)


def table(seed, rows=80, columns=4, flaw="none"):
    """Features, boolean labels with about a third positive, and composition classes."""
    rng = np.random.default_rng(seed)
    y = rng.random(rows) < 0.35
    y[:2] = False, True
    X = rng.normal(size=(rows, columns)) + y[:, None] * (flaw != "unrelated")
    if flaw == "scales":
        X[:, 0] = 1e5 * (1 + X[:, 0] / 4)
    elif flaw == "repeats":
        X = X[rng.integers(0, rows // 4 + 1, rows)]
    elif flaw == "whole numbers":
        X = X.round()
    elif flaw == "constant":
        X[:] = 3
    elif flaw == "offset":
        X += 1e4
    elif flaw == "no variance":
        X = y[:, None] * np.ones(columns)
    elif flaw == "tiny":
        X *= 1e-6
    return X, y, 7 * rng.integers(-3, rows // 2, rows)


def tables(flaws=FLAWS):
    return st.builds(
        table, st.integers(0, 10**6), st.integers(2, 90), st.integers(1, 40), st.sampled_from(flaws)
    )


def kernel(name, A, B, gamma=None, alpha=0, of_a=(0,), of_b=(0,)):
    base = A @ B.T if name == "linear" else np.exp(-gamma * ((A[:, None] - B) ** 2).sum(axis=2))
    return base + alpha * np.equal.outer(of_a, of_b)
