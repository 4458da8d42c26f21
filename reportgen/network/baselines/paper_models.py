"""The paper's three models, trained as the paper trains them and then set to rank the whole network."""

from typing import NamedTuple

import numpy as np

from reportgen.evaluation.splits import stratified_folds, train_test
from reportgen.models import RVM, SVM
from reportgen.models.precision import rounded
from reportgen.network.graph import locate
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.paper import two_phase
from reportgen.network.paper.candidates import Examples, examples
from reportgen.network.paper.features import in_paper_unit

METHODS = ("SVM", "SVM+SVM", "SVM+RVM")
ALPHA = 0.5
NEGATIVES = 100
FOLDS = 10
MAX_PATHS = {3: 5_000_000, 2: 50_000_000}  # trimers are all scored; dimers only pass over the paths


class Calls(NamedTuple):
    ranked: np.ndarray  # the best sets, best first
    positive: int  # candidates with a score above 0


def paper_examples(matched: MatchedNetwork, size: int) -> Examples | None:
    """What the paper would train on; None if the network is too large, or the examples too few."""
    degrees = matched.network.degrees
    if degrees @ (degrees - 1) // 2 > MAX_PATHS[size]:
        return None
    found = examples(matched.network, matched.complexes, size)
    return found if min(len(found.positives), len(found.negatives)) >= FOLDS else None


def paper_calls(
    matched: MatchedNetwork, found: Examples, depth: int, rng: np.random.Generator
) -> dict[str, Calls]:
    """Each model's `depth` best candidates. An example is scored by the models that held it out.

    Every other candidate is scored by the models of a fold chosen at random.
    """
    negatives = rng.permutation(found.negatives)[:NEGATIVES]
    sets = np.concatenate([found.positives, negatives])
    labels = np.repeat([1, 0], [len(found.positives), len(negatives)])
    sample, everything = two_phase.describe(
        in_paper_unit(matched.network), matched.domains, sets.shape[1], sets
    )
    fold = stratified_folds(labels, FOLDS, rng)
    training = [rows for rows, _ in train_test(fold)]
    alpha = ALPHA if "domains" in matched.reports else 0.0
    svm, rvm = SVM(kernel="linear", alpha=alpha), RVM(kernel="linear", alpha=alpha)
    first = two_phase.fit(svm, [sample.features] * FOLDS, sample.composition, labels, training, False)[0]
    extended = two_phase.second_features(first, everything, sample)
    seconds = [two_phase.fit(m, extended, sample.composition, labels, training, False)[0] for m in (svm, rvm)]

    dealt = _deal(everything.sets, sets, fold, rng)
    scores = np.empty((len(METHODS), len(dealt)))
    for number, (rows, eleven) in enumerate(two_phase.dealt_second_features(first, everything, dealt)):
        composition = everything.composition[rows]
        scores[0, rows] = first.only(number).scores(everything.features[rows], composition)[0]
        scores[1:, rows] = [fits.only(number).scores(eleven, composition)[0] for fits in seconds]
    return {
        method: Calls(everything.sets[_highest(y, depth)], int(np.count_nonzero(y > 0)))
        for method, y in zip(METHODS, rounded(scores))
    }


def _deal(candidates: np.ndarray, sets: np.ndarray, fold: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each candidate's fold: that of the example among `sets` that it is, else one at random."""
    shape = (int(candidates.max()) + 1,) * sets.shape[1]
    keys = np.ravel_multi_index(tuple(sets.T), shape)
    example = locate(np.sort(keys), np.ravel_multi_index(tuple(candidates.T), shape))
    return np.where(example >= 0, fold[np.argsort(keys)][example], rng.integers(FOLDS, size=len(example)))


def _highest(scores: np.ndarray, count: int) -> np.ndarray:
    """The positions of the `count` highest scores, best first, ties in their own order."""
    cut = max(len(scores) - count, 0)
    contenders = np.flatnonzero(scores >= np.partition(scores, cut)[cut])
    return contenders[np.argsort(-scores[contenders], kind="stable")[:count]]
