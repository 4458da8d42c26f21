"""The trimer paper's study: one- and two-phase classifiers, cross-validated on known complexes."""

from functools import partial

from reportgen.core.workers import Workers
from reportgen.experiments import Context, Job, network_inputs
from reportgen.experiments.complex_classification.design import NOUNS, design_for
from reportgen.experiments.complex_classification.protocol import Task, described, run_repeat
from reportgen.experiments.complex_classification.report import report
from reportgen.experiments.complex_classification.settings import Settings
from reportgen.network.paper import candidates
from reportgen.results.records import Result

MAX_PATHS_PER_PROCESS = 10_000_000  # about 1 GiB


def prepare(settings: Settings, context: Context) -> Job:
    matched, inputs = network_inputs.read(settings)
    design = design_for(settings, matched)
    task = Task(tuple(read.sha256 for read in inputs), settings, matched, design)

    def run() -> Result:
        # Every process holds all the candidates, so a dense network is not copied to each local core.
        dense = settings.size == 3 and candidates.count_paths(matched.network, 3) > MAX_PATHS_PER_PROCESS
        workers = Workers() if dense and not context.workers.scheduler else context.workers
        try:
            repeats = list(workers.map(partial(run_repeat, task), range(settings.repeats), "repeats"))
        finally:
            described.cache_clear()
        return report(settings, matched, design, repeats)

    work = (
        f"{design.fits(settings):,} fits: {settings.repeats} repeats of {settings.folds} folds on "
        f"{design.positives:,} known {NOUNS[settings.size]}s and {design.negatives:,} of "
        f"{len(design.examples.negatives):,} negatives."
    )
    return Job(inputs, work, run)
