"""The model that scores candidates of every size: logistic regression with a ridge.

Each standardised feature enters three times: as a line, as a bend at its mean, and as a line whose slope
changes with the size of the set. Nothing is tuned for each network: the constants below were fixed once,
together with the features, on the networks WI-PHI, Collins, STRING yeast and hu.MAP.
"""

from typing import NamedTuple

import numpy as np

from reportgen.models.calibration import Platt
from reportgen.models.logistic import logistic
from reportgen.models.scaling import Scaler
from reportgen.network.ranking.features import Candidates

RIDGE = 10
BEND = 0.4  # a small term needs a large weight, which the ridge resists
NEAR_MISS = 0.35


class Scorer(NamedTuple):
    """Score, rank and probability all follow from its log odds."""

    features: list[str]
    scaler: Scaler
    weights: np.ndarray  # (3, features): the line, the bend and the change with size
    bias: float

    def log_odds(self, candidates: Candidates) -> np.ndarray:
        z = self.scaler.transform(candidates.matrix(self.features))
        # eq: "score"(X) = log frac{p}{1 − p} = b + β ⋅ φ(X)
        return (terms(z, candidates.sets.sizes) @ self.weights.ravel() + self.bias).round(6)


class Fit(NamedTuple):
    scorer: Scorer
    residual: float  # the solver's certificate


def terms(z: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    # eq: φ(X) = (z,  0.4 |z|,  z log frac{|X|}{3})
    return np.hstack([z, BEND * np.abs(z), z * np.log(sizes / 3)[:, None]])


def targets(overlap: np.ndarray) -> np.ndarray:
    """From each set's best overlap ω with a known complex. A near miss earns a little, as it teaches too."""
    # eq: t = 1 "if" ω = 1, "and otherwise" 0.35 ω^3
    return np.where(overlap == 1, 1, NEAR_MISS * overlap**3)


def fit_scorer(
    candidates: Candidates, overlap: np.ndarray, ridge: float = RIDGE, networks: np.ndarray | None = None
) -> Fit:
    """Scaling and calibration, too, see these candidates alone.

    Candidates from several `networks`, each with its own catalogue, get an offset for each network while the
    weights are fitted. A catalogue that lists few of its network's complexes then bends no weight.
    """
    names = list(candidates.features)
    scaler = Scaler.fit(matrix := candidates.matrix(names))
    design = terms(scaler.transform(matrix), candidates.sets.sizes)
    offsets = [] if networks is None else [np.sqrt(ridge) * (networks[:, None] == np.unique(networks))]
    solved = logistic(np.hstack([design, *offsets]), targets(overlap), np.ones(len(design)), ridge)
    direction = solved.weights[: design.shape[1]]
    # The targets count near misses. Platt's curve turns the fit into the log odds of an exact match.
    curve = Platt.fit(design @ direction, overlap == 1)
    # eq: β = A w,  b = B
    scorer = Scorer(names, scaler, curve.slope * direction.reshape(3, -1), curve.offset)
    return Fit(scorer, solved.residual)
