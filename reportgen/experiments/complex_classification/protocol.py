"""One repeat of the trimer paper's protocol: a sample of negatives, its folds, and every model on them.

Both phases are fitted to a fold's training rows alone. Phase two reads the scores of a test row's neighbours,
but no label of theirs outside those training rows.
"""

from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, Literal, NamedTuple

import numpy as np

from reportgen.evaluation.splits import stratified_folds, train_test
from reportgen.experiments.complex_classification.settings import Settings
from reportgen.experiments.complex_classification.text import Design, Model
from reportgen.models import RVM, SVM
from reportgen.network.graph import Floats, Indices
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.paper import candidates, two_phase


class Repeat(NamedTuple):
    """One sample of negatives, cross-validated."""

    rows: Indices  # of `Design.sets`
    fold: Indices
    features: Floats
    scores: dict[Model, Floats]  # each example's, from the fit that did not see it
    svms: list[Any]  # certificates
    rvms: list[Any]
    trace: list[float]  # of one RVM
    called: dict[float, int]  # per alpha, the whole network's positives under one fit of phase one
    candidates: int


@dataclass(frozen=True)
class Task:
    """What every repeat needs. Tasks with the same inputs and settings are equal."""

    checksums: tuple[str, ...]
    settings: Settings
    study: MatchedNetwork = field(compare=False)
    design: Design = field(compare=False)


@lru_cache(maxsize=1)
def described(task: Task) -> tuple[two_phase.Candidates, two_phase.Candidates]:
    """Far larger than the network, so each process computes this once instead of receiving it."""
    study, design = task.study, task.design
    return two_phase.describe(study.network, study.domains, task.settings.size, design.sets)


def cross_validate(task: Task, repeat: int) -> Repeat:
    """Draw the negatives and the folds, then score each example by the models fitted without it."""
    settings, design = task.settings, task.design
    pool, everything = described(task)
    rng = np.random.default_rng([settings.seed, repeat])
    positives = len(design.examples.positives)
    drawn = np.sort(rng.choice(len(design.examples.negatives), design.negatives, replace=False))
    rows = np.concatenate([np.arange(positives), positives + drawn])
    examples = two_phase.Candidates(*(column[rows] for column in pool))
    labels = (rows < positives).astype(np.intp)
    fold = stratified_folds(labels, settings.folds, rng)
    training = [train for train, _ in train_test(fold)]
    fit = partial(
        two_phase.fit,
        composition=examples.composition,
        labels=labels,
        training=training,
        standardise=settings.standardise,
    )
    weight: Literal["balanced"] | None = "balanced" if design.balanced else None
    result = Repeat(rows, fold, examples.features, {}, [], [], [], {}, len(everything.sets))

    def record(method: str, alpha: float, features: list[np.ndarray]) -> two_phase.Fits:
        model = (
            RVM("linear", class_weight=weight, alpha=alpha)
            if method == "svm+rvm"
            else SVM("linear", settings.C, class_weight=weight, alpha=alpha)
        )
        fits, machines = fit(model, features)
        result.scores[method, alpha] = scores = np.empty(len(rows))
        for k, X in enumerate(features):
            test = fold == k
            # Rounding keeps last-bit differences between processors from reordering tied examples.
            scores[test] = fits.scores(X[test], examples.composition[test])[k].round(4)
        (result.rvms if method == "svm+rvm" else result.svms).extend(m.certificate_ for m in machines)
        if isinstance(machines[0], RVM):
            result.trace[:] = machines[0].trace_.tolist()
        return fits

    first = [record("svm", alpha, [examples.features] * settings.folds) for alpha in design.alphas]
    for alpha, fits in zip(design.alphas, first):
        result.called[alpha] = _called(two_phase.Fits(*(part[:1] for part in fits)), everything)
    if later := [method for method in design.methods if method != "svm"]:
        stacked = two_phase.Fits(*(np.concatenate(part) for part in zip(*first)))
        second = two_phase.second_features(stacked, everything, examples)
        for a, alpha in enumerate(design.alphas):
            for method in later:
                record(method, alpha, second[a * settings.folds : (a + 1) * settings.folds])
    return result


def _called(fits: two_phase.Fits, everything: two_phase.Candidates) -> int:
    """How many candidates of the whole network one machine calls complexes."""
    blocks = (slice(at, at + candidates.BLOCK) for at in range(0, len(everything.sets), candidates.BLOCK))
    scores = (fits.scores(everything.features[rows], everything.composition[rows]) for rows in blocks)
    return sum(int(np.count_nonzero(y > 0)) for y in scores)
