"""Ranking the complexes of a network. `reportgen rank` and `kind: complex-ranking` both come through here."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.tables.table import Table
from reportgen.core.workers import Workers
from reportgen.network.io import matching
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.ranking import saved, scoring
from reportgen.network.ranking.saved import RankingModel
from reportgen.network.ranking.scoring import Ranking, Shortlist, is_weighted
from reportgen.network.ranking.table import mostly_tied, ranking_table


class Plan(NamedTuple):
    """Checked inputs and their candidates. Without a model, one is learned from the known complexes."""

    matched: MatchedNetwork
    candidates: Shortlist
    model: RankingModel | None

    def ranking(self, seed: int) -> Ranking:
        if self.model:
            return scoring.apply_model(self.matched, self.candidates, self.model)
        return scoring.cross_fit(self.matched, self.candidates, seed)


def choose_model(path: PathLike | None, has_catalogue: bool, size: int | None) -> RankingModel | None:
    """The saved model if there is one; else none if there is a catalogue to learn from; else the bundled."""
    return None if has_catalogue and not path else saved.load_model(path, size)


def plan(matched: MatchedNetwork, size: int | None, model: RankingModel | None, workers: Workers) -> Plan:
    size = model.size if model else size or 3
    return Plan(matched, scoring.find_candidates(matched, size, workers, model), model)


def rank(
    network: PathLike,
    *,
    known: PathLike | None = None,
    size: int | None = None,
    top: int = 200,
    seed: int = 0,
    model: PathLike | None = None,
    save_model: PathLike | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    on_note: Callable[[str], object] | None = None,
    **reading: Any,
) -> Table:
    """The table that `reportgen rank` prints. The keywords are its options; `on_note` is given its notes."""
    if save_model and (model or not known):
        raise InputError("--save-model has no new model to save", "Give --known, and leave out --model")
    if seed < 0:
        raise InputError(f"--seed is {seed}", "Give 0 or more")
    chosen = choose_model(model, bool(known), size)
    matched = matching.load(network, known, **reading)
    tell = on_note or (lambda _: None)
    for line in matched.notes():
        tell(line)
    with Workers(jobs, scheduler) as workers:
        planned = plan(matched, size, chosen, workers)
    ranking = planned.ranking(seed)
    if save_model:
        saved.save_model(scoring.fit_model(matched, planned.candidates), save_model)
    table = ranking_table(matched, ranking, top)
    for line in _notes(planned, ranking, table, bundled=not model):
        tell(line)
    return table


def _notes(planned: Plan, ranking: Ranking, table: Table, bundled: bool) -> Iterator[str]:
    matched, _, model = planned
    if model:
        origin = f"the bundled model, fitted to {saved.BUNDLED_TRAINING}" if bundled else "the saved model"
        yield f"Scored {len(ranking.score):,} candidates with {origin}."
        yield "Finding the complexes that trained it is no test of it."
    else:
        yield f"Scored {len(ranking.score):,} candidates, each out of fold."
    if not is_weighted(matched.network):
        yield "All edges have the same weight, so only the pattern of edges ranks the candidates."
    if not ranking.calibrated:
        yield "No probabilities are given. To get them, give known complexes and no model."
    if tied := mostly_tied(table):
        yield f"{tied:,} of these candidates look exactly like another; their order means nothing."
