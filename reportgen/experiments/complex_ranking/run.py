"""`kind: complex-ranking`: the likely trimers or dimers of a network, beside other methods' lists."""

import hashlib
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reportgen.api import ranking as api
from reportgen.core.errors import InputError
from reportgen.experiments import Context, Job, network_inputs
from reportgen.experiments.complex_ranking import report
from reportgen.network.baselines import comparing, paper_models
from reportgen.network.baselines.comparing import Entry
from reportgen.network.graph import of_size
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.ranking import scoring
from reportgen.network.ranking.model import FOLDS
from reportgen.network.ranking.scoring import NOUNS
from reportgen.results.records import Input, Result
from reportgen.spec.schema import Source, key


@dataclass(frozen=True, kw_only=True)
class Settings(network_inputs.NetworkSettings):
    size: int = key("Proteins in a complex", 3, low=2, high=3)
    top: int | None = key(
        "The rank at which methods are compared; by default the number of known complexes of this size",
        None,
        low=1,
        high=10_000,
    )
    rows: int = key("Rows of the ranking that are stored and shown", 200, low=1, high=10_000)
    compare: tuple[Literal["rule", "clustering", "paper"], ...] = key(
        "What else to run: the weight-gap rule; NWE, RRW and MCL; the paper's three models",
        ("rule", "clustering", "paper"),
    )
    clusters: tuple[Source, ...] = key("Other tools' cluster files, each compared as one more method", ())
    held_back: Source | None = key("A second catalogue, never trained on, to check the novel sets", None)
    model: Source | None = key("A saved model to score with; `complexes` then only labels the rows", None)
    repeats: int = key(
        "Seeds, each with its own folds; the ranking shown is the first one's", 5, low=1, high=50
    )
    seed: int = key("The first seed", 0, low=0)


def _read_sets(settings: Settings, source: Source, role: str) -> tuple[list[tuple[int, ...]], Input]:
    """Another list of protein sets, matched to the network as the catalogue is."""
    matched, inputs = network_inputs.read(
        replace(settings, complexes=source, complex_columns=(), domains=None)
    )
    return matched.complexes, next(one._replace(role=role) for one in inputs if one.role == "complexes")


def _renumbered(sets: list[tuple[int, ...]], matched: MatchedNetwork) -> list[tuple[int, ...]]:
    """Proteins outside the network are numbered file by file, so they are moved past all of the run's."""
    n = len(matched.network.proteins)
    return [tuple(p if p < n else p + len(matched.ids) for p in members) for members in sets]


def prepare(settings: Settings, context: Context) -> Job:
    model = api.choose_model(
        settings.model.path if settings.model else None, bool(settings.complexes), settings.size
    )
    if model and (settings.clusters or settings.held_back):
        raise InputError(
            "`clusters` and `held_back` belong to a comparison, which learns from known complexes",
            "Give `complexes`, and leave out `model`",
        )
    matched, inputs = network_inputs.read(settings)
    plan = api.plan(matched, settings.size, model, context.workers)
    work = f"Score {len(plan.candidates.sets):,} shortlisted {NOUNS[settings.size]}"
    if model:
        if settings.model:
            counts = {"known complexes that trained it": model.known}
            checksum = hashlib.sha256(model.encoded()).hexdigest()
            inputs.append(Input("model", settings.model.name, "saved model", checksum, counts))
        ranking = plan.ranking(settings.seed)
        return Job(
            inputs,
            f"{work} with the {'saved' if settings.model else 'bundled'} model.",
            lambda: report.applied(matched, ranking, model, settings.rows),
        )

    for seed in range(settings.seed, settings.seed + settings.repeats):
        scoring.plan_folds(matched, plan.candidates, seed)
    others = []
    for source in settings.clusters:
        clusters, record = _read_sets(settings, source, "clusters")
        sets = comparing.by_density(matched.network, _renumbered(clusters, matched), settings.size)
        others.append(comparing.single_run(source.name, sets))
        inputs.append(record)
    second = None
    if settings.held_back:
        catalogue, record = _read_sets(settings, settings.held_back, "held_back")
        second = of_size(_renumbered(catalogue, matched), settings.size)
        inputs.append(record)
    return Job(
        inputs,
        f"{work} with {settings.repeats * FOLDS} out-of-fold models, and compare with the other methods.",
        lambda: _compare(settings, context, plan, others, second),
    )


def _compare(
    settings: Settings,
    context: Context,
    plan: api.Plan,
    others: list[Entry],
    second: np.ndarray | None,
) -> Result:
    matched = plan.matched
    known = matched.known(settings.size)
    top = settings.top or len(known)
    depth = 3 * max(top, len(known))
    seeds = range(settings.seed, settings.seed + settings.repeats)
    rankings = {seed: plan.ranking(seed) for seed in seeds}
    runs = [plan.candidates.sets[ranking.order].rows() for ranking in rankings.values()]
    called = round(np.mean([np.count_nonzero(ranking.score > 0) for ranking in rankings.values()]))
    entries = [Entry(report.OURS, runs, called)]
    if "rule" in settings.compare:
        entries.append(comparing.rule_entry(matched.network, settings.size, depth, context.workers))
    if "clustering" in settings.compare:
        entries += comparing.clustering_entries(matched.network, known, top, context.workers)
    skipped = False
    if "paper" in settings.compare:
        try:
            found = paper_models.paper_examples(matched, settings.size)
        except InputError:
            skipped = True
        else:
            calls = paper_models.paper_calls(matched, found, depth, np.random.default_rng(settings.seed))
            entries += [Entry(method, [one.ranked], one.positive) for method, one in calls.items()]
    comparison = report.Comparison([*entries, *others], top, depth, second, skipped)
    return report.compared(matched, rankings, comparison, settings.rows)
