"""Ranking the complexes of a network. `reportgen rank` and `kind: complex-ranking` both come through here."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.tables.frames import frames_as_files
from reportgen.core.tables.table import Table
from reportgen.core.versioned import check_replaceable
from reportgen.core.workers import Workers
from reportgen.network.graph import Layer, Network
from reportgen.network.io import matching
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.ranking import folds, saved, scoring
from reportgen.network.ranking.crowds import crowd_edges
from reportgen.network.ranking.features import DOMAIN_HITS, Candidates
from reportgen.network.ranking.model import fit_scorer
from reportgen.network.ranking.saved import RankingModel
from reportgen.network.ranking.scoring import Ranking
from reportgen.network.ranking.selection import best_first
from reportgen.network.ranking.sizes import ANY, TRIMERS, Sizes
from reportgen.network.ranking.table import (
    PARALOGUES,
    joined,
    mostly_tied,
    ranking_table,
    strongest_outsiders,
)
from reportgen.network.sets import ProteinSets


class Request(NamedTuple):
    """What to list, and the model to apply. With no model, models are learned from the known complexes."""

    sizes: Sizes
    model: RankingModel | None


def request(size: int | str | None, model: PathLike | None, has_catalogue: bool) -> Request:
    """A saved model comes first, then learning from a catalogue, then the bundled model."""
    asked = None if size is None else Sizes.parse(size)
    if not model:
        return Request(asked or TRIMERS, None if has_catalogue else saved.load_model())
    loaded = saved.load_model(model)
    if asked and not loaded.sizes.allow(np.array(asked)).all():
        cause = f"holds a model for sets of {loaded.sizes}, not {asked}"
        raise InputError(cause, f"Set the size to {loaded.sizes}", model)
    return Request(asked or loaded.sizes, loaded)


class Plan(NamedTuple):
    """Checked inputs, and their candidates."""

    matched: MatchedNetwork
    request: Request
    network: Network
    votes: np.ndarray  # of each network file in `network`
    candidates: Candidates
    set_aside: int  # edges within crowds
    overlap: np.ndarray  # each candidate's best with a known complex, if there is something to learn

    def order(self, score: np.ndarray) -> np.ndarray:
        """The numbers of the candidates to list, best first."""
        wanted = np.flatnonzero(self.request.sizes.allow(self.candidates.sets.sizes))
        return wanted[best_first(self.candidates.sets[wanted], score[wanted])]

    def folds(self, seed: int) -> folds.Folds:
        dealt = folds.deal_folds(self.candidates, seed)
        folds.check_enough(dealt, self.overlap == 1)
        return dealt

    def ranking(self, seed: int) -> Ranking:
        if model := self.request.model:
            score = model.scorer.log_odds(self.candidates)
            return Ranking(self.network, self.candidates, score, self.order(score), [model.scorer])
        dealt = self.folds(seed)
        score, fits = folds.cross_fit(self.candidates, self.overlap, dealt)
        folds.check_learned(score, self.overlap == 1)
        scorers, residuals = zip(*fits)
        return Ranking(
            self.network, self.candidates, score, self.order(score), list(scorers), dealt.number, residuals
        )

    def alone(self, layer: Layer, workers: Workers) -> "Plan":
        """The same request of just one of several networks."""
        network = self.matched.network.reweighted(layer.weights)
        return plan(self.matched._replace(network=network, layers=(layer,)), self.request, workers)

    def model_of_all(self) -> RankingModel:
        """One model trained on every candidate, for use on other networks."""
        scorer = fit_scorer(self.candidates, self.overlap).scorer
        return RankingModel(self.request.sizes, int(np.count_nonzero(self.overlap == 1)), scorer)


def plan(matched: MatchedNetwork, wanted: Request, workers: Workers) -> Plan:
    """A model learns from complexes of every size, whichever are listed."""
    sizes, model = wanted
    crowd = crowd_edges(matched.network) & (not (model and model.reads_crowds))
    network, votes, candidates = scoring.find_candidates(matched, sizes if model else ANY, crowd, workers)
    scoring.check_rankable(candidates, sizes)
    if model:
        scoring.check_applicable(model.scorer, candidates)
    overlap = np.zeros(0) if model else scoring.known_overlap(matched, candidates.sets)
    return Plan(matched, wanted, network, votes, candidates, int(crowd.sum()), overlap)


def rank(
    network: PathLike | Sequence[PathLike],
    *,
    known: PathLike | None = None,
    size: int | str | None = None,
    top: int = 200,
    protein: str | None = None,
    seed: int = 0,
    model: PathLike | None = None,
    save_model: PathLike | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    on_note: Callable[[str], object] = lambda _: None,
    **reading: Any,
) -> Table:
    """The table that `reportgen rank` prints, for one network or several.

    The keywords are the command's options, such as `held_back`, `names` and `min_weight`. A pandas frame
    may stand for any table's file. `on_note` is given each line that the command writes to standard error.
    """
    has_catalogue = known is not None  # a frame has no truth value
    if save_model and (model or not has_catalogue):
        raise InputError("--save-model has no new model to save", "Give --known, and leave out --model")
    if save_model:
        check_replaceable(save_model, saved.HOLDS)
    for option, value, least in (("--seed", seed, 0), ("--top", top, 1)):
        if value < least:
            raise InputError(f"{option} is {value}", f"Give {least} or more")
    wanted = request(size, model, has_catalogue)
    with frames_as_files({"network": network, "complexes": known, **reading}) as inputs:
        matched = matching.load(**inputs)
    for line in matched.notes():
        on_note(line)
    sought = None if protein is None else matched.find(protein)
    with Workers(jobs, scheduler) as workers:
        planned = plan(matched, wanted, workers)
    ranking = planned.ranking(seed)
    if save_model:
        saved.save_model(planned.model_of_all(), save_model)
    table = ranking_table(matched, ranking, top, sought)
    for line in _notes(planned, ranking, table, "saved" if model else "bundled"):
        on_note(line)
    if sought is not None and not table.rows:
        on_note(_why_unlisted(planned, sought))
    return table


def _notes(planned: Plan, ranking: Ranking, table: Table, model: str) -> Iterator[str]:
    matched = planned.matched
    if planned.set_aside:
        yield f"Set aside {planned.set_aside:,} edges among hundreds of proteins that nearly all interact."
    if ranking.learned:
        yield f"Ranked {len(ranking.order):,} sets, each by a model that trained on none of its proteins."
    else:
        yield f"Ranked {len(ranking.order):,} sets with the {model} model."
        yield "Finding the complexes that trained it is no test of it."
        yield "No probabilities are given. To get them, give known complexes and no model."
    if "domains" in matched.reports and DOMAIN_HITS not in ranking.scorers[0].features:
        yield "This model does not use domains; they only serve to flag paralogues."
    if len(matched.layers) > 1:
        weighed = zip(matched.layers, planned.votes, scoring.trust(ranking))
        for number, (layer, vote, trust) in enumerate(weighed, 1):
            yield f"The column weights_{number} is from {layer.name}: vote {vote:.2f}, trust {trust:+.1f}."
    if not scoring.is_weighted(ranking.network):
        yield "All edges have the same weight, so only the pattern of edges ranks the candidates."
    if tied := mostly_tied(table):
        yield f"{tied:,} of these candidates look exactly like another; their order means nothing."
    if flagged := table.column("flags").count(PARALOGUES):
        yield f"{flagged:,} of these look like paralogues, which can seem to interact by sharing peptides."


def _why_unlisted(planned: Plan, protein: int) -> str:
    labels = planned.matched.labels
    if protein >= len(planned.network.proteins):
        return f"{labels[protein]} is in a catalogue, but not in the network."
    [partners] = strongest_outsiders(planned.network, ProteinSets.of([[protein]]), 5)
    noun, names = planned.request.sizes.noun, joined(partners, labels)
    return f"{labels[protein]} is in none of the listed {noun}. Its strongest partners: {names}."
