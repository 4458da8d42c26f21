"""Read and check the inputs; then rank, and compare where there is a catalogue to learn from."""

import hashlib

from reportgen.api import ranking as api
from reportgen.core.errors import InputError
from reportgen.experiments import Context, Job, network_inputs
from reportgen.experiments.complex_ranking import comparison, folded, listing, rivals
from reportgen.experiments.complex_ranking.settings import Settings
from reportgen.experiments.interface_screen import screening
from reportgen.network.ranking.catalogue import findable
from reportgen.network.ranking.folds import FOLDS
from reportgen.network.ranking.scoring import Ranking
from reportgen.results.records import Input, Result


def prepare(settings: Settings, context: Context) -> Job:
    wanted = api.request(
        settings.size, settings.model.path if settings.model else None, bool(settings.complexes)
    )
    if wanted.model and settings.clusters:
        raise InputError(
            "`clusters` belong to a comparison, which learns from known complexes",
            "Give `complexes`, and leave out `model`",
        )
    matched, inputs = network_inputs.read(
        settings, settings.clusters, settings.held_back, settings.cluster_layout
    )
    plan = api.plan(matched, wanted, context.workers)
    if wanted.model and settings.model:
        counts = {"known complexes that trained it": wanted.model.known}
        checksum = hashlib.sha256(wanted.model.encoded()).hexdigest()
        inputs.append(Input("model", settings.model.name, "saved model", checksum, counts))
    work = f"Score {len(plan.candidates.sets):,} shortlisted sets with "
    if wanted.model:
        work += f"the {'saved' if settings.model else 'bundled'} model."
    else:
        _check_comparable(settings, plan)
        work += f"{settings.repeats * FOLDS} out-of-fold models, and compare with the other methods."
    screen = screening(settings.predictions, context) if settings.predictions else None
    if screen:
        work += f" {screen.work}"
        inputs.append(screen.inputs[0]._replace(role="predictions"))

    def run() -> Result:
        result, shown = _rank(settings, context, plan)
        if screen:
            folded.add(result, plan, shown, screen.run())
            inputs[-1] = screen.inputs[0]._replace(role="predictions")  # now with its checksum
        return result

    return Job(inputs, work, run)


def _check_comparable(settings: Settings, plan: api.Plan) -> None:
    sizes = plan.request.sizes
    if not len(findable(plan.matched.complexes, plan.network, sizes)):
        raise InputError(
            f"the catalogue has no {sizes.noun} of the network's proteins to measure a ranking by",
            "Change `size`, or leave out `complexes`",
        )
    for seed in settings.seeds:
        plan.folds(seed)


def _rank(settings: Settings, context: Context, plan: api.Plan) -> tuple[Result, Ranking]:
    """The result, and the ranking that it shows."""
    learning = not plan.request.model
    rankings = {seed: plan.ranking(seed) for seed in (settings.seeds if learning else [settings.seed])}
    result = listing.result(plan, list(rankings.values()), settings.rows)
    if learning:
        comparison.add(result, plan, rankings, rivals.gather(settings, context.workers, plan, rankings))
    return result, rankings[settings.seed]
