"""From a study to a ranking: which model scores it, and whether the input can support one."""

from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.workers import Workers
from reportgen.network.graph import Network
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.ranking.features import Shortlist, shortlist
from reportgen.network.ranking.model import LEAST_KNOWN, Fit, apart_from, deal_folds, fit_scorers
from reportgen.network.ranking.saved import RankingModel

NOUNS = {2: "dimers", 3: "trimers"}
WITHOUT_CATALOGUE = "Give a larger catalogue, or none: the bundled model needs no known complexes"


class Ranking(NamedTuple):
    """A score for each shortlisted candidate."""

    candidates: Shortlist
    score: np.ndarray  # log odds
    calibrated: bool  # whether the log odds may be read as a probability
    fold: np.ndarray | None = None
    fits: tuple[Fit, ...] = ()  # one for each fold

    @property
    def order(self) -> np.ndarray:
        """Best first. Equal scores keep the order of the shortlist."""
        return np.argsort(-self.score, kind="stable")


def is_weighted(network: Network) -> bool:
    return bool(np.ptp(network.weights) > 0)


def among(members: np.ndarray, complexes: np.ndarray) -> np.ndarray:
    """A mask of the sets that are one of `complexes`, member for member."""
    wanted = set(map(tuple, complexes.tolist()))
    return np.array([tuple(row) in wanted for row in members.tolist()], dtype=bool)


def find_candidates(
    study: MatchedNetwork, size: int, workers: Workers, model: RankingModel | None = None
) -> Shortlist:
    """The shortlist, with the features that `model` needs, or else all that the study allows."""
    given = "domains" in study.reports
    if model and model.domains and not given:
        raise InputError("the model was fitted with domains", "Give this network's as `domains` (--domains)")
    domains = model.domains if model else given
    found = shortlist(study.network, size, study.domains if domains else None, workers)
    if not len(found.members):
        raise InputError(
            f"the network has no {NOUNS[size]} to rank: no {size} proteins are joined by edges that "
            "are among their strongest",
            "Give a network with weights, lower its minimum weight, or try the other size",
        )
    if len(found.members) > 1 and (found.features == found.features[0]).all():
        raise InputError(
            f"nothing in the network tells its {len(found.members):,} candidate {NOUNS[size]} apart",
            "Give a network with weights that differ, and check that their column was read",
        )
    return found


def apply_model(study: MatchedNetwork, candidates: Shortlist, model: RankingModel) -> Ranking:
    score = model.scorer.log_odds(candidates.features).round(6)
    return Ranking(candidates, score, calibrated=model.weighted == is_weighted(study.network))


def plan_folds(
    study: MatchedNetwork, candidates: Shortlist, seed: int
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Each candidate's fold, and each fold's training rows. Too little to learn from is refused."""
    members, size = candidates.members, candidates.members.shape[1]
    known = among(members, study.known(size))
    fold = deal_folds(members, np.random.default_rng(seed))
    trainings = [apart_from(members, members[fold == number]) for number in range(fold.max() + 1)]
    for what, wanted in (("known", known), ("other", ~known)):
        if (least := min(np.count_nonzero(wanted & rows) for rows in trainings)) < LEAST_KNOWN:
            raise InputError(
                f"too little to learn from: the {len(members):,} candidates hold {known.sum():,} of the "
                f"catalogue's {NOUNS[size]} ({len(study.known(size)):,} in all), and one fold would train on "
                f"{least} {what} {NOUNS[size]} where {LEAST_KNOWN} are needed",
                WITHOUT_CATALOGUE,
            )
    return fold, trainings


def cross_fit(study: MatchedNetwork, candidates: Shortlist, seed: int) -> Ranking:
    """Score each candidate by a model that trained on nothing that overlaps it."""
    members, features = candidates
    fold, trainings = plan_folds(study, candidates, seed)
    fits = fit_scorers(features, among(members, study.known(members.shape[1])), trainings)
    if 2 * sum(not fit.scorer.weights.any() for fit in fits) > len(fits):
        raise InputError(
            "the model finds nothing that sets the known complexes apart from the other candidates",
            "Check that the catalogue belongs to this network, or give none to use the bundled model",
        )
    score = np.empty(len(members))
    for number, fit in enumerate(fits):
        score[fold == number] = fit.scorer.log_odds(features[fold == number])
    return Ranking(candidates, score.round(6), True, fold, tuple(fits))


def fit_model(study: MatchedNetwork, candidates: Shortlist) -> RankingModel:
    """One model trained on every candidate, for use on other networks."""
    size = candidates.members.shape[1]
    known = among(candidates.members, study.known(size))
    [fit] = fit_scorers(candidates.features, known, [np.ones(len(known), dtype=bool)])
    return RankingModel(
        size, is_weighted(study.network), "domains" in study.reports, int(known.sum()), fit.scorer
    )
