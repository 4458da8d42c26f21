"""The trimer paper's study: one- and two-phase classifiers, cross-validated on known complexes."""

from functools import partial

from reportgen.experiments import Context, Job, network_inputs
from reportgen.experiments.complex_classification.design import NOUNS, Design, design_for
from reportgen.experiments.complex_classification.protocol import Task, features_of, run_repeats
from reportgen.experiments.complex_classification.report import report
from reportgen.experiments.complex_classification.settings import Settings
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.paper import candidates
from reportgen.results.records import Result

MOST_REPEATS_PER_PASS = 10
PATHS_PER_EXAMPLE = 1000  # that a pass over the network covers in the time that one example's fits take


def _passes(settings: Settings, matched: MatchedNetwork, design: Design) -> list[range]:
    """The repeats that share each pass over the network. They do so only where it outweighs their fits."""
    paths = candidates.count_paths(matched.network, 3) if settings.size == 3 else 0
    together = min(
        1 + paths // (PATHS_PER_EXAMPLE * (design.positives + design.negatives)), MOST_REPEATS_PER_PASS
    )
    return [
        range(settings.repeats)[start : start + together] for start in range(0, settings.repeats, together)
    ]


def prepare(settings: Settings, context: Context) -> Job:
    matched, inputs = network_inputs.read(settings)
    design = design_for(settings, matched)
    task = Task(tuple(read.sha256 for read in inputs), settings, matched, design)

    def run() -> Result:
        passes = _passes(settings, matched, design)
        try:
            done = list(context.workers.map(partial(run_repeats, task), passes, "passes over the network"))
        finally:
            features_of.cache_clear()
        return report(settings, matched, design, [repeat for repeats in done for repeat in repeats])

    work = (
        f"{design.fits(settings):,} fits: {settings.repeats} repeats of {settings.folds} folds on "
        f"{design.positives:,} known {NOUNS[settings.size]}s and {design.negatives:,} of "
        f"{len(design.examples.negatives):,} negatives."
    )
    return Job(inputs, work, run)
