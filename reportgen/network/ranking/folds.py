"""Learning from a catalogue, with folds that keep each model from the candidates that it scores.

Overlapping candidates have like features and linked labels, so it is not enough to hold out the candidate
itself. Each is scored by a model that trained on no candidate with any protein in common.
"""

from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.evaluation.metrics import auc
from reportgen.network.ranking.features import Candidates
from reportgen.network.ranking.model import Fit, fit_scorer
from reportgen.network.sets import ProteinSets

FOLDS = 20
LEAST_KNOWN = 5  # known complexes, and other sets, in every training set


class Folds(NamedTuple):
    number: np.ndarray  # each candidate's fold
    training: list[np.ndarray]  # for each fold, a mask of the candidates that it may train on


def overlapping_groups(candidates: Candidates) -> np.ndarray:
    """A group for each candidate, such that a group touches few proteins. No label is read.

    In order of margin, a candidate whose proteins are all free founds a group and claims them, and any other
    joins the group that holds most of its proteins.
    """
    order = np.argsort(-candidates.features["margin"], kind="stable")
    claimed: dict[int, int] = {}
    groups = np.empty(len(order), dtype=np.intp)
    for number, members in zip(order.tolist(), candidates.sets[order]):
        claims = [claimed[protein] for protein in members if protein in claimed]
        if not claims:
            claimed.update(dict.fromkeys(members, number))
        groups[number] = max(claims, key=claims.count, default=number)
    return np.unique(groups, return_inverse=True)[1]


def training_sets(sets: ProteinSets, tested: np.ndarray) -> np.ndarray:
    # eq: "train"(f) = "every" X "with" X ∩ Y = ∅ "for all" Y ∈ "fold" f
    return sets.apart_from(sets[tested])


def deal_folds(candidates: Candidates, seed: int) -> Folds:
    """Whole groups go to the folds at random, which leaves most other candidates free for training."""
    group = overlapping_groups(candidates)
    fold = np.random.default_rng(seed).permutation(group.max() + 1)[group] % FOLDS
    return Folds(fold, [training_sets(candidates.sets, fold == number) for number in range(fold.max() + 1)])


def check_enough(folds: Folds, known: np.ndarray) -> None:
    """`known` marks the candidates that are known complexes."""
    for what, wanted in (("known complexes", known), ("other sets", ~known)):
        if (least := min(np.count_nonzero(wanted & rows) for rows in folds.training)) < LEAST_KNOWN:
            raise InputError(
                f"too little to learn from: {known.sum():,} of the {len(known):,} candidates are in the "
                f"catalogue, and one fold would train on {least} {what} where {LEAST_KNOWN} are needed",
                "Give a larger catalogue, or none: the bundled model needs no known complexes",
            )


def cross_fit(candidates: Candidates, overlap: np.ndarray, folds: Folds) -> tuple[np.ndarray, list[Fit]]:
    """Each candidate's score by the model of its fold, and those models."""
    fits = [fit_scorer(candidates.where(rows), overlap[rows]) for rows in folds.training]
    score = np.empty(len(overlap))
    for number, fit in enumerate(fits):
        score[folds.number == number] = fit.scorer.log_odds(candidates.where(folds.number == number))
    return score, fits


def check_learned(score: np.ndarray, known: np.ndarray) -> None:
    """The known complexes must rank above the others by two standard errors of a random order."""
    chance_error = np.sqrt((len(known) + 1) / (12 * known.sum() * (~known).sum()))
    if auc(known, score) < 0.5 + 2 * chance_error:
        raise InputError(
            "the model finds nothing that sets the known complexes apart from the other candidates",
            "Check that the catalogue belongs to this network, or give none to use the bundled model",
        )
