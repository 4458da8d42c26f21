"""The trimer paper's study: one- and two-phase classifiers, cross-validated on known complexes."""

from functools import partial

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.workers import Workers
from reportgen.experiments import Context, Job, network_inputs
from reportgen.experiments.complex_classification.protocol import Task, cross_validate, described
from reportgen.experiments.complex_classification.report import report
from reportgen.experiments.complex_classification.settings import PAPER_NEGATIVES, Settings
from reportgen.experiments.complex_classification.text import NOUNS, Design
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.paper import candidates
from reportgen.results.sentences import Result

MAX_PATHS_PER_PROCESS = 10_000_000  # about 1 GiB
MAX_FITS = 100_000
MAX_HELD = 5_000_000  # examples × folds × values of alpha, whose features are held during one repeat


def _examples(settings: Settings, study: MatchedNetwork) -> candidates.Examples:
    """Refuses a network with too many candidates, and a catalogue that gives too few examples."""
    noun, path = NOUNS[settings.size], settings.complexes.path
    try:
        candidates.count_paths(study.network, settings.size)
        found = candidates.examples(study.network, study.complexes, settings.size)
    except InputError as error:
        raise InputError(error.cause, error.remedy, settings.network.path) from error
    if not len(found.positives):
        cause = (
            f"no known {noun} is there to learn from: {found.known:,} are listed, and {found.connected:,} of "
            "them are connected in the network"
        )
        raise InputError(cause, "Check that the complexes belong to this network, or change `size`", path)
    for count, what, remedy in (
        (len(found.positives), f"positives (known {noun}s in the network)", "add known complexes"),
        (len(found.negatives), "negatives (sets inside larger complexes)", "add larger complexes"),
    ):
        if count < settings.folds:
            cause = f"there are fewer {what} than folds: {count} for {settings.folds}"
            raise InputError(cause, f"Lower `folds`, or {remedy}" if count > 1 else remedy.capitalize(), path)
    return found


def _design(settings: Settings, study: MatchedNetwork) -> Design:
    found = _examples(settings, study)
    positives, pool = len(found.positives), len(found.negatives)
    negatives = pool if settings.negatives == "all" else min(settings.negatives, pool)
    if negatives < settings.folds:
        cause = f"there are fewer negatives than folds: {negatives} for {settings.folds}"
        raise InputError(cause, "Lower `folds`, or draw more `negatives`")
    methods: list[str] = list(settings.methods)
    alphas = list(map(float, settings.alpha))
    # Unweighted, an SVM with far more negatives than positives does best to call everything negative.
    lopsided = negatives > max(PAPER_NEGATIVES, 5 * positives)
    balanced = lopsided if settings.balanced is None else settings.balanced
    return Design(
        found, np.concatenate([found.positives, found.negatives]), negatives, balanced, methods, alphas
    )


def prepare(settings: Settings, context: Context) -> Job:
    study, inputs = network_inputs.read(settings)
    design = _design(settings, study)
    at_once = len(design.alphas) * settings.folds
    fits = len({"svm", *design.methods}) * at_once * settings.repeats
    if fits > MAX_FITS or (len(design.examples.positives) + design.negatives) * at_once > MAX_HELD:
        raise InputError(
            f"the study is above the limit of {MAX_FITS:,} fits, or {MAX_HELD:,} examples × folds × alphas",
            "Lower `folds`, `repeats` or `negatives`, or compare fewer values of `alpha`",
        )
    task = Task(tuple(read.sha256 for read in inputs), settings, study, design)

    def run() -> Result:
        # Every process holds all the candidates, so a dense network is not copied to each local core.
        dense = settings.size == 3 and candidates.count_paths(study.network, 3) > MAX_PATHS_PER_PROCESS
        workers = Workers() if dense and not context.workers.scheduler else context.workers
        try:
            repeats = list(workers.map(partial(cross_validate, task), range(settings.repeats), "repeats"))
        finally:
            described.cache_clear()
        return report(settings, study, design, repeats)

    work = (
        f"{fits:,} fits: {settings.repeats} repeats of {settings.folds} folds on "
        f"{len(design.examples.positives):,} known {NOUNS[settings.size]}s and {design.negatives:,} of "
        f"{len(design.examples.negatives):,} negatives."
    )
    return Job(inputs, work, run)
