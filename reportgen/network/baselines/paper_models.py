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

    shape = (len(matched.network.proteins),) * sets.shape[1]
    keys = np.ravel_multi_index(tuple(sets.T), shape)
    example = locate(np.sort(keys), np.ravel_multi_index(tuple(everything.sets.T), shape))
    dealt = np.where(example >= 0, fold[np.argsort(keys)][example], rng.integers(FOLDS, size=len(example)))
    scores = np.empty((len(METHODS), len(dealt)))
    for number in range(FOLDS):
        rows = np.flatnonzero(dealt == number)
        tested = two_phase.Candidates._make(column[rows] for column in everything)
        one, *twos = (two_phase.Fits(*(part[[number]] for part in fits)) for fits in (first, *seconds))
        [features] = two_phase.second_features(one, everything, tested)
        scores[0, rows] = one.scores(tested.features, tested.composition)[0]
        scores[1:, rows] = [two.scores(features, tested.composition)[0] for two in twos]
    return {
        method: Calls(everything.sets[np.argsort(-y, kind="stable")[:depth]], int(np.count_nonzero(y > 0)))
        for method, y in zip(METHODS, rounded(scores))
    }
