"""Every method's list for one network: ours first, then those that the spec asks for."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from reportgen.api import ranking as api
from reportgen.core.errors import InputError
from reportgen.core.workers import Workers
from reportgen.experiments.complex_ranking.settings import Settings
from reportgen.network.baselines import comparing, paper_models
from reportgen.network.baselines.comparing import Entry
from reportgen.network.ranking.catalogue import findable
from reportgen.network.ranking.scoring import Ranking
from reportgen.network.sets import ProteinSets

OURS, MARGIN = "reportgen", "margin"


class Field(NamedTuple):
    entries: list[Entry]
    known: ProteinSets  # the complexes of the sizes asked for that the network could hold
    top: int  # where lists are cut
    depth: int  # how far down they are drawn
    paper_asked: bool  # whether the trimer paper's models were wanted, and apply to this size


def _learned(method: str, rankings: list[Ranking]) -> Entry:
    called = np.mean([np.count_nonzero(one.score[one.order] > 0) for one in rankings])
    return Entry(method, [one.listed for one in rankings], round(called))


def _by_margin(plan: api.Plan) -> Entry:
    """Our own shortlist with no learning, which shows what the model adds."""
    margin = plan.candidates.features["margin"]
    order = plan.order(margin)
    return Entry(MARGIN, [plan.candidates.sets[order]], int(np.count_nonzero(margin[order] > 0)))


def _each_alone(plan: api.Plan, seed: int, workers: Workers) -> list[Entry]:
    """Our method on each network by itself. One that is too poor to learn from is left out."""
    entries = []
    for number, layer in enumerate(plan.matched.layers, 1):
        with suppress(InputError):
            ranking = plan.alone(layer, workers).ranking(seed)
            entries.append(_learned(f"network {number} alone", [ranking]))
    return entries


def _paper_models(plan: api.Plan, size: int, depth: int, seed: int) -> list[Entry]:
    matched = plan.matched._replace(network=plan.network)
    if (found := paper_models.paper_examples(matched, size)) is None:
        return []
    calls = paper_models.paper_calls(matched, found, depth, np.random.default_rng(seed))
    return [Entry(method, [ProteinSets.of_rows(one.ranked)], one.positive) for method, one in calls.items()]


def gather(settings: Settings, workers: Workers, plan: api.Plan, rankings: dict[int, Ranking]) -> Field:
    matched, network, sizes = plan.matched, plan.network, plan.request.sizes
    known = findable(matched.complexes, network, sizes)
    top = settings.top or len(known)
    depth = 3 * max(top, len(known)) if sizes.single else 2 * top
    small = sizes.single in (2, 3)  # the weight gap and the paper's models know no other size
    entries = [_learned(OURS, list(rankings.values()))]
    if "rule" in settings.compare:
        entries.append(_by_margin(plan))
        if small:
            entries.append(comparing.rule_entry(network, sizes.low, depth, workers))
    if "alone" in settings.compare and len(matched.layers) > 1:
        entries += _each_alone(plan, settings.seed, workers)
    if "clustering" in settings.compare:
        entries += comparing.clustering_entries(network, sizes, known, top, workers)
    if paper_asked := small and "paper" in settings.compare:
        entries += _paper_models(plan, sizes.low, depth, settings.seed)
    for source, clusters in zip(settings.clusters, matched.clusters):
        name = source.name
        while any(entry.method == name for entry in entries):
            name += " (file)"
        entries.append(comparing.cluster_entry(name, network, clusters.sets, sizes, clusters.ranked))
    return Field(entries, known, top, depth, paper_asked)
