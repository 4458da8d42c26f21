"""`kind: complex-ranking`: the likely trimers or dimers of a network, beside other methods' lists."""

import hashlib
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reportgen.core.errors import InputError
from reportgen.experiments import Context, Job, network_inputs
from reportgen.experiments.complex_ranking import report
from reportgen.network.baselines import comparing, paper_models
from reportgen.network.baselines.comparing import Entry
from reportgen.network.graph import of_size
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.ranking import scoring
from reportgen.network.ranking.features import Shortlist
from reportgen.network.ranking.model import FOLDS
from reportgen.network.ranking.saved import load_model
from reportgen.network.ranking.scoring import NOUNS
from reportgen.results.sentences import Input, Result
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
    study, inputs = network_inputs.read(replace(settings, complexes=source, complex_columns=(), domains=None))
    return study.complexes, next(one._replace(role=role) for one in inputs if one.role == "complexes")


def _in_study(sets: list[tuple[int, ...]], study: MatchedNetwork) -> list[tuple[int, ...]]:
    """Proteins outside the network are numbered file by file, so they are moved past all of the study's."""
    n = len(study.network.proteins)
    return [tuple(p if p < n else p + len(study.ids) for p in members) for members in sets]


def prepare(settings: Settings, context: Context) -> Job:
    learning = settings.complexes and not settings.model
    if not learning and (settings.clusters or settings.held_back):
        raise InputError(
            "`clusters` and `held_back` belong to a comparison, which learns from known complexes",
            "Give `complexes`, and leave out `model`",
        )
    model = None if learning else load_model(settings.model.path if settings.model else None, settings.size)
    study, inputs = network_inputs.read(settings)
    candidates = scoring.find_candidates(study, settings.size, context.workers, model)
    work = f"Score {len(candidates.members):,} shortlisted {NOUNS[settings.size]}"
    if model:
        if settings.model:
            counts = {"known complexes that trained it": model.known}
            checksum = hashlib.sha256(model.encoded()).hexdigest()
            inputs.append(Input("model", settings.model.name, "saved model", checksum, counts))
        ranking = scoring.apply_model(study, candidates, model)
        return Job(
            inputs,
            f"{work} with the {'saved' if settings.model else 'bundled'} model.",
            lambda: report.applied(study, ranking, model, settings.rows, bundled=not settings.model),
        )

    for seed in range(settings.seed, settings.seed + settings.repeats):
        scoring.plan_folds(study, candidates, seed)
    others = []
    for source in settings.clusters:
        clusters, record = _read_sets(settings, source, "clusters")
        sets = comparing.by_density(study.network, _in_study(clusters, study), settings.size)
        others.append(comparing.single_run(source.name, sets))
        inputs.append(record)
    second = None
    if settings.held_back:
        catalogue, record = _read_sets(settings, settings.held_back, "held_back")
        second = of_size(_in_study(catalogue, study), settings.size)
        inputs.append(record)
    return Job(
        inputs,
        f"{work} with {settings.repeats * FOLDS} out-of-fold models, and compare with the other methods.",
        lambda: _compare(settings, context, study, candidates, others, second),
    )


def _compare(
    settings: Settings,
    context: Context,
    study: MatchedNetwork,
    candidates: Shortlist,
    others: list[Entry],
    second: np.ndarray | None,
) -> Result:
    known = study.known(settings.size)
    top = settings.top or len(known)
    depth = 3 * max(top, len(known))
    seeds = range(settings.seed, settings.seed + settings.repeats)
    rankings = {seed: scoring.cross_fit(study, candidates, seed) for seed in seeds}
    runs = [candidates.members[ranking.order] for ranking in rankings.values()]
    called = round(np.mean([np.count_nonzero(ranking.score > 0) for ranking in rankings.values()]))
    entries = [Entry(report.OURS, runs, called)]
    if "rule" in settings.compare:
        entries.append(comparing.rule_entry(study.network, settings.size, depth, context.workers))
    if "clustering" in settings.compare:
        entries += comparing.clustering_entries(study.network, known, top, context.workers)
    skipped = ""
    if "paper" in settings.compare:
        try:
            found = paper_models.paper_examples(study, settings.size)
        except InputError as error:
            skipped = f"The paper's models were not run: {error.cause}."
        else:
            calls = paper_models.paper_calls(study, found, depth, np.random.default_rng(settings.seed))
            entries += [Entry(method, [one.ranked], one.positive) for method, one in calls.items()]
    comparison = report.Comparison([*entries, *others], top, depth, second, skipped)
    return report.compared(study, rankings, comparison, settings.rows)
