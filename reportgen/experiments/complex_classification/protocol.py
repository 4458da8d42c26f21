"""One repeat of the trimer paper's protocol: a sample of negatives, its folds, and every model on them.

Both phases are fitted to a fold's training rows alone. Phase two reads the scores of a test row's neighbours,
but no label of theirs outside those training rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from reportgen.evaluation.splits import stratified_folds, train_test
from reportgen.experiments.complex_classification.design import Design, Model
from reportgen.experiments.complex_classification.settings import Settings
from reportgen.models import RVM, SVM, precision
from reportgen.models.batches import select
from reportgen.models.kernel.machine import KernelMachine
from reportgen.models.rvm import sparse_bayes
from reportgen.models.svm import programme
from reportgen.network.graph import Floats, Indices
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.paper import candidates, two_phase
from reportgen.network.paper.features import in_paper_unit
from reportgen.network.paper.two_phase import Candidates, Fits


@dataclass(frozen=True)
class Task:
    """What every repeat needs. Tasks with the same inputs and settings are equal."""

    checksums: tuple[str, ...]
    settings: Settings
    matched: MatchedNetwork = field(compare=False)
    design: Design = field(compare=False)


class Sample(NamedTuple):
    """The examples of one repeat."""

    rows: Indices  # of `Design.sets`
    examples: Candidates
    labels: Indices
    fold: Indices


class Validated(NamedTuple):
    """One model, fitted to each fold of a sample."""

    scores: Floats  # each example's, from the fit that did not see it
    svms: Sequence[programme.Certificate] = ()
    rvms: Sequence[sparse_bayes.Certificate] = ()
    trace: Sequence[float] = ()  # of the first fold's RVM


class Repeat(NamedTuple):
    sample: Sample
    models: dict[Model, Validated]  # phase one is always among them
    called: dict[float, int]  # per alpha, the whole network's positives under the first fit of phase one
    candidates: int


@lru_cache(maxsize=1)
def described(task: Task) -> tuple[Candidates, Candidates]:
    """Far larger than the network, so each process computes this once instead of receiving it."""
    network = in_paper_unit(task.matched.network)
    return two_phase.describe(network, task.matched.domains, task.settings.size, task.design.sets)


def draw(task: Task, pool: Candidates, repeat: int) -> Sample:
    """All the positives and a random draw of negatives, dealt into folds."""
    design, rng = task.design, np.random.default_rng([task.settings.seed, repeat])
    drawn = np.sort(rng.choice(len(design.examples.negatives), design.negatives, replace=False))
    rows = np.concatenate([np.arange(design.positives), design.positives + drawn])
    labels = (rows < design.positives).astype(np.intp)
    return Sample(rows, select(pool, rows), labels, stratified_folds(labels, task.settings.folds, rng))


def machine_for(task: Task, model: Model) -> KernelMachine:
    """That of the model's last phase."""
    weight = "balanced" if task.design.balanced else None
    if model.method == "svm+rvm":
        return RVM("linear", class_weight=weight, alpha=model.alpha)
    return SVM("linear", task.settings.C, class_weight=weight, alpha=model.alpha)


def validate(task: Task, model: Model, sample: Sample, features: Sequence[Floats]) -> tuple[Fits, Validated]:
    """Fit each fold's training rows and score its test rows. Every fold has `features` of its own."""
    composition = sample.examples.composition
    training, testing = zip(*train_test(sample.fold))
    fits, machines = two_phase.fit(
        machine_for(task, model), features, composition, sample.labels, training, task.settings.standardise
    )
    scores = np.empty(len(sample.rows))
    for k, (X, test) in enumerate(zip(features, testing)):
        scores[test] = fits.scores(X[test], composition[test])[k]
    scores, certificates = precision.rounded(scores), [machine.certificate_ for machine in machines]
    if isinstance(machines[0], RVM):
        return fits, Validated(scores, rvms=certificates, trace=machines[0].trace_.tolist())
    return fits, Validated(scores, svms=certificates)


def count_called(fits: Fits, everything: Candidates) -> int:
    """How many candidates of the whole network the first of `fits` calls complexes."""
    first, called = select(fits, slice(1)), 0
    for start in range(0, len(everything.sets), candidates.BLOCK):
        block = select(everything, slice(start, start + candidates.BLOCK))
        called += int(np.count_nonzero(first.scores(block.features, block.composition) > two_phase.ZERO))
    return called


def cross_validate(task: Task, sample: Sample, everything: Candidates) -> Repeat:
    """Score each example of the sample by the models that were fitted without it."""
    design, folds = task.design, task.settings.folds
    first, models = {}, {}
    for alpha in design.alphas:
        model = Model("svm", alpha)
        first[alpha], models[model] = validate(task, model, sample, [sample.examples.features] * folds)
    if second := [model for model in design.models if model.method != "svm"]:
        # One pass over the network serves every fit of phase one.
        features = two_phase.second_features(Fits.joined(first.values()), everything, sample.examples)
        of_alpha = {alpha: features[a * folds : (a + 1) * folds] for a, alpha in enumerate(design.alphas)}
        for model in second:
            _, models[model] = validate(task, model, sample, of_alpha[model.alpha])
    called = {alpha: count_called(fits, everything) for alpha, fits in first.items()}
    return Repeat(sample, models, called, len(everything.sets))


def run_repeat(task: Task, repeat: int) -> Repeat:
    pool, everything = described(task)
    return cross_validate(task, draw(task, pool, repeat), everything)
