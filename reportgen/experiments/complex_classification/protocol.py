"""The trimer paper's protocol. Each repeat has a sample of negatives, its folds, and every model on them.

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
from reportgen.network.paper import two_phase
from reportgen.network.paper.features import Features, domain_counts, in_paper_unit
from reportgen.network.paper.two_phase import Candidates, Describer, Fits, Neighbourhood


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
    labels: Indices
    fold: Indices


class Validated(NamedTuple):
    """One model, fitted to each fold of a sample."""

    scores: Floats  # each example's, from the fit that did not see it
    svms: Sequence[programme.Certificate] = ()
    rvms: Sequence[sparse_bayes.Certificate] = ()
    trace: Sequence[float] = ()  # of the first fold's RVM

    @classmethod
    def of(cls, scores: Floats, machines: Sequence[KernelMachine]) -> "Validated":
        scores, certificates = precision.rounded(scores), [machine.certificate_ for machine in machines]
        if isinstance(machines[0], RVM):
            return cls(scores, rvms=certificates, trace=machines[0].trace_.tolist())
        return cls(scores, svms=certificates)


class Repeat(NamedTuple):
    sample: Sample
    features: Floats  # the seven of each example
    models: dict[Model, Validated]  # phase one is always among them
    called: dict[float, int]  # per alpha, the whole network's positives under the first fit of phase one
    candidates: int


@lru_cache(maxsize=1)
def features_of(task: Task) -> Features:
    """Its lists are far larger than the network, so each process makes them once and is not sent them."""
    return Features(
        in_paper_unit(task.matched.network), domain_counts(task.matched.domains), task.settings.size
    )


def draw(task: Task, repeat: int) -> Sample:
    """All the positives and a random draw of negatives, dealt into folds."""
    design, rng = task.design, np.random.default_rng([task.settings.seed, repeat])
    drawn = np.sort(rng.choice(len(design.examples.negatives), design.negatives, replace=False))
    rows = np.concatenate([np.arange(design.positives), design.positives + drawn])
    labels = (rows < design.positives).astype(np.intp)
    return Sample(rows, labels, stratified_folds(labels, task.settings.folds, rng))


def machine_for(task: Task, model: Model) -> KernelMachine:
    """That of the model's last phase."""
    weight = "balanced" if task.design.balanced else None
    if model.method == "svm+rvm":
        return RVM("linear", class_weight=weight, alpha=model.alpha)
    return SVM("linear", task.settings.C, class_weight=weight, alpha=model.alpha)


class TwoPhases:
    """The models of one sample: phase one is fitted, it sees every candidate, and phase two is fitted."""

    def __init__(self, task: Task, sample: Sample, examples: Candidates) -> None:
        self.task, self.sample, self.examples = task, sample, examples
        self.models: dict[Model, Validated] = {}
        self.second = [model for model in task.design.models if model.method != "svm"]
        features = [examples.features] * task.settings.folds
        first = [self.validate(Model("svm", alpha), features) for alpha in task.design.alphas]
        self.around = Neighbourhood(Fits.joined(first), examples.sets, len(task.matched.network.proteins))
        self.of_first_fold = Fits.joined(select(fits, slice(1)) for fits in first)
        self.called, self.candidates = np.zeros(len(first), int), 0

    def validate(self, model: Model, features: Sequence[Floats]) -> Fits:
        """Fit each fold's training rows and score its test rows. Every fold has `features` of its own."""
        composition, machine = self.examples.composition, machine_for(self.task, model)
        training, testing = zip(*train_test(self.sample.fold))
        fits, machines = two_phase.fit(
            machine, features, composition, self.sample.labels, training, self.task.settings.standardise
        )
        scores = np.empty(len(composition))
        for k, (X, test) in enumerate(zip(features, testing)):
            scores[test] = fits.scores(X[test], composition[test])[k]
        self.models[model] = Validated.of(scores, machines)
        return fits

    def see(self, block: Candidates) -> None:
        scores = self.of_first_fold.scores(block.features, block.composition)
        self.called += [np.count_nonzero(y > two_phase.ZERO) for y in scores]
        self.candidates += len(block.sets)
        if self.second:
            self.around.add(block)

    def finish(self) -> Repeat:
        alphas, folds = self.task.design.alphas, self.task.settings.folds
        features = self.around.second_features(self.examples) if self.second else []
        for model in self.second:
            start = alphas.index(model.alpha) * folds
            self.validate(model, features[start : start + folds])
        called = dict(zip(alphas, self.called.tolist()))
        return Repeat(self.sample, self.examples.features, self.models, called, self.candidates)


def cross_validate(task: Task, samples: Sequence[Sample]) -> list[Repeat]:
    """Score each example by the models that were fitted without it. One pass over the network serves all."""
    sets = [task.design.sets[sample.rows] for sample in samples]
    describe = Describer(features_of(task), task.matched.domains, np.concatenate(sets))
    studies = [TwoPhases(task, sample, describe(drawn)) for sample, drawn in zip(samples, sets)]
    for block in describe.whole_network():
        for study in studies:
            study.see(block)
    return [study.finish() for study in studies]


def run_repeats(task: Task, repeats: range) -> list[Repeat]:
    return cross_validate(task, [draw(task, repeat) for repeat in repeats])
