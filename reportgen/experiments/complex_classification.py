"""The trimer paper's study: cross-validate one- and two-phase classifiers on known complexes and hard negatives."""

from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Literal

import numpy as np

from reportgen.errors import InputError
from reportgen.evaluation.splits import stratified_folds, train_test
from reportgen.experiments import Context, Job, network_inputs
from reportgen.experiments.complex_classification_report import NOUNS, Design, Repeat, report
from reportgen.models import RVM, SVM
from reportgen.network import candidates, two_phase
from reportgen.network.graph import Indices
from reportgen.network.inputs import Study
from reportgen.results import Result
from reportgen.spec.schema import Source, key

Method = Literal["svm", "svm+svm", "svm+rvm"]
MAX_FITS = 100_000
MAX_HELD = 5_000_000  # examples × folds × values of alpha, whose features are held during one repeat


@dataclass(frozen=True, kw_only=True)
class Settings(network_inputs.NetworkSettings):
    complexes: Source = key("The known complexes")
    size: int = key("3 for trimers, 2 for dimers", 3, low=2, high=3)
    methods: tuple[Method, ...] = key(
        "Phase one alone, or with a second SVM or RVM", ("svm", "svm+svm", "svm+rvm")
    )
    alpha: tuple[float, ...] = key(
        "Weights of the domain composition kernel to compare", (0.0, 0.5), low=0, high=1e6
    )
    C: float = key("The SVMs' cost of a row inside the margin", 1.0, low=1e-6, high=1e6)
    standardise: bool = key("Scale each feature by the training fold's mean and deviation", False)
    balanced: bool = key("Weight the classes equally, however many negatives there are", False)
    negatives: int | Literal["all"] = key("Negative examples drawn for each repeat", 100, low=2)
    folds: int = key("Folds of the stratified cross-validation", 10, low=2)
    repeats: int = key("Repeats, each with new negatives and folds", 10, low=1, high=1000)
    seed: int = key("Seed of the draws", 0, low=0)


@dataclass(frozen=True)
class Task:
    """What every repeat needs. Tasks with the same inputs and settings are equal."""

    checksums: tuple[str, ...]
    settings: Settings
    study: Study = field(compare=False)
    design: Design = field(compare=False)


@lru_cache(maxsize=1)
def _described(task: Task) -> tuple[two_phase.Candidates, two_phase.Candidates]:
    """Far larger than the network, so each process computes this once instead of receiving it with every task."""
    study, design = task.study, task.design
    return two_phase.describe(study.network, study.domains, task.settings.size, design.sets)


def _repeat(task: Task, repeat: int) -> Repeat:
    """Draw the negatives and the folds, then score every example by the models that were fitted without it."""
    settings, design = task.settings, task.design
    pool, everything = _described(task)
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
    weight: Literal["balanced"] | None = "balanced" if settings.balanced else None
    result = Repeat(rows, fold, examples.features, {}, {}, [], {}, len(everything.sets))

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
        result.certificates[method, alpha] = [machine.certificate_ for machine in machines]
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
    starts = range(0, len(everything.sets), candidates.BLOCK)
    blocks = ([column[start : start + candidates.BLOCK] for column in everything[1:]] for start in starts)
    return sum(int(np.count_nonzero(fits.scores(*block) > 0)) for block in blocks)


def _design(settings: Settings, study: Study) -> Design:
    """The examples and the models to compare. Refuses a study that cannot be cross-validated."""
    noun, path = NOUNS[settings.size], settings.complexes.path
    try:
        candidates.count_paths(study.network, settings.size)
        found = candidates.examples(study.network, study.complexes, settings.size)
    except InputError as error:
        raise InputError(error.cause, error.remedy, settings.network.path) from error
    positives, pool = len(found.positives), len(found.negatives)
    if not positives:
        cause = f"no known {noun} can be an example: {found.known:,} are listed, and {found.connected:,} connected in the network"
        raise InputError(cause, "Check that the complexes belong to this network, or change `size`", path)
    if pool < 2:
        cause = f"there are too few negative examples: {pool} candidate {noun}s lie inside larger complexes"
        raise InputError(cause, f"Add complexes of more than {settings.size} proteins", path)
    negatives = pool if settings.negatives == "all" else min(settings.negatives, pool)
    if min(positives, negatives) < settings.folds:
        fewer = f"{positives} positive" if positives < settings.folds else f"{negatives} negative"
        remedy = (
            "Lower `folds`, or add known complexes"
            if positives < settings.folds
            else "Lower `folds`, or draw more `negatives`"
        )
        raise InputError(
            f"there are fewer examples than folds: {fewer} {noun}s for {settings.folds} folds", remedy, path
        )
    methods, alphas = list(dict.fromkeys(settings.methods)), list(dict.fromkeys(settings.alpha))
    if not methods or not alphas:
        raise InputError("`methods` and `alpha` each need a value", "Leave them out for the paper's")
    sets: Indices = np.concatenate([found.positives, found.negatives])
    fits = len({"svm", *methods}) * len(alphas) * settings.folds * settings.repeats
    held = (positives + negatives) * len(alphas) * settings.folds
    if fits > MAX_FITS or held > MAX_HELD:
        cause = f"{fits:,} fits of {positives + negatives:,} examples are above the limit"
        raise InputError(cause, "Lower `folds`, `repeats` or `negatives`, or compare fewer values of `alpha`")
    return Design(found, sets, negatives, list(methods), alphas, fits)


def prepare(settings: Settings, context: Context) -> Job:
    study, inputs = network_inputs.read(settings)
    design = _design(settings, study)
    task = Task(tuple(read.sha256 for read in inputs), settings, study, design)

    def run() -> Result:
        try:
            repeats = list(context.workers.map(partial(_repeat, task), range(settings.repeats), "repeats"))
        finally:
            _described.cache_clear()
        return report(settings, study, design, repeats)

    work = (
        f"{design.fits:,} fits: {settings.repeats} repeats of {settings.folds} folds on "
        f"{len(design.examples.positives):,} known {NOUNS[settings.size]}s and {design.negatives:,} of "
        f"{len(design.examples.negatives):,} negatives."
    )
    return Job(inputs, work, run)
