"""The model that scores candidates, and the folds that keep it from the candidates it scores.

The model joins an SVM and an RVM, both with a linear kernel on standardised features. With a few dozen known
complexes the RVM keeps two or three directions, and which ones varies from fold to fold. The SVM is steadier,
but gives every feature the weight 0 where the evidence is weak. Their sum has neither fault. Nothing is tuned
for each network: the constants below were fixed once, on yeast networks, together with the features.

The catalogue enters here and nowhere else: a candidate is positive if it is a known complex, member for
member. Overlapping candidates have like features and linked labels, so it is not enough to hold out the
candidate itself. Each is scored by a model that trained on no candidate with any protein in common.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.models import RVM, SVM, Platt, Scaler, fit_all
from reportgen.network.sets import ProteinSets

FOLDS = 20
LEAST_KNOWN = 5  # positives, and negatives, in every training set
COST = 0.05
KNOWN_WEIGHT = 10  # in the SVM, a known complex counts as this many other candidates


class Scorer(NamedTuple):
    """A log odds that is linear in the standardised features. Score, rank and probability follow from it."""

    scaler: Scaler
    weights: np.ndarray
    bias: float

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        # eq: "score"(X) = log frac{p}{1 − p} = b + ∑_j β_j z_j(X)
        return self.scaler.transform(features) @ self.weights + self.bias


class Fit(NamedTuple):
    scorer: Scorer
    svm: SVM
    rvm: RVM


def fit_scorers(features: np.ndarray, known: np.ndarray, trainings: Sequence[np.ndarray]) -> list[Fit]:
    """A model for each mask of training rows. Scaling and calibration, too, see those rows alone."""
    scalers = [Scaler.fit(features[rows]) for rows in trainings]
    sets = [(scaler.transform(features[rows]), known[rows]) for scaler, rows in zip(scalers, trainings)]
    svms = fit_all(SVM(kernel="linear", C=COST, class_weight={False: 1, True: KNOWN_WEIGHT}), sets)
    fits = []
    for scaler, (z, labels), svm, rvm in zip(scalers, sets, svms, fit_all(RVM(kernel="linear"), sets)):
        # The RVM's scale is about twice the SVM's. Rounding removes what a solver leaves of a weight of 0.
        # eq: v = w_{SVM} + w_{RVM} / 2
        direction = (svm.coef_ + rvm.coef_ / 2).round(4)
        # Platt's logistic curve turns the sum into a log odds.
        # eq: β = A v,  b = B
        curve = Platt.fit(z @ direction, labels)
        fits.append(Fit(Scorer(scaler, curve.slope * direction, curve.offset), svm, rvm))
    return fits


def deal_folds(sets: ProteinSets, rng: "np.random.Generator") -> np.ndarray:
    """Each candidate's fold. No label is read.

    Going down the shortlist, a candidate whose proteins are all free founds a group and claims them, and any
    other joins the group that holds most of its proteins. Whole groups are dealt to the folds at random. A
    fold then touches few proteins, which leaves most of the other candidates free for training.
    """
    claimed: dict[int, int] = {}
    groups = []
    for number, candidate in enumerate(sets):
        claims = sorted(claimed[protein] for protein in candidate if protein in claimed)
        if not claims:
            claimed.update(dict.fromkeys(candidate, number))
        groups.append(max(claims, key=claims.count, default=number))
    founders, group = np.unique(groups, return_inverse=True)
    return rng.permutation(len(founders))[group] % FOLDS
