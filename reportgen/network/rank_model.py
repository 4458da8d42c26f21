"""The model that scores candidates, and the folds that keep it from the candidates it scores.

The model is the relevance vector machine with a linear kernel on standardised features. It has no setting to
tune, and its output is a log odds, so score, rank and probability follow from one number.

The catalogue enters here and nowhere else: a candidate is positive if it is a known complex, member for
member. Overlapping candidates have like features and linked labels, so it is not enough to hold out the
candidate itself. Each is scored by a model that trained on no candidate with any protein in common.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.errors import InputError
from reportgen.models import RVM, Scaler, fit_all

FOLDS = 20
LEAST_KNOWN = 5  # positives, and negatives, in every training set


class Scorer(NamedTuple):
    scaler: Scaler
    machine: RVM

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        # eq: "score"(X) = log frac{p}{1 − p} = b + ∑_j β_j z_j(X)
        return self.machine.decision_function(self.scaler.transform(features))


def fit_scorers(features: np.ndarray, known: np.ndarray, trainings: Sequence[np.ndarray]) -> list[Scorer]:
    """A model for each mask of training rows. Scaling, too, sees those rows alone."""
    scalers = [Scaler.fit(features[rows]) for rows in trainings]
    sets = [(scaler.transform(features[rows]), known[rows]) for scaler, rows in zip(scalers, trainings)]
    return list(map(Scorer, scalers, fit_all(RVM(kernel="linear"), sets)))


def deal_folds(members: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each candidate's fold. No label is read.

    Going down the shortlist, a candidate whose proteins are all free founds a group and claims them, and any
    other joins the group that holds most of its proteins. Whole groups are dealt to the folds at random. A
    fold then touches few proteins, which leaves most of the other candidates free for training.
    """
    claimed: dict[int, int] = {}
    groups = []
    for number, candidate in enumerate(members.tolist()):
        claims = sorted(claimed[protein] for protein in candidate if protein in claimed)
        if not claims:
            claimed.update(dict.fromkeys(candidate, number))
        groups.append(max(claims, key=claims.count, default=number))
    founders, group = np.unique(groups, return_inverse=True)
    return rng.permutation(len(founders))[group] % FOLDS


def apart_from(members: np.ndarray, tested: np.ndarray) -> np.ndarray:
    """A mask of the sets that have no protein in common with any set in `tested`."""
    # eq: "train"(f) = "every" X "with" X ∩ Y = ∅ "for all" Y ∈ "fold" f
    return ~np.isin(members, tested).any(axis=1)
