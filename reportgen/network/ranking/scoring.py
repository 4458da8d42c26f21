"""From matched inputs to a ranking: which model scores it, and whether the input can support one."""

from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.workers import Workers
from reportgen.network.graph import Network
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.ranking.candidates import most_cohesive
from reportgen.network.ranking.evidence import weigh_edges
from reportgen.network.ranking.features import DOMAIN_HITS, Features, as_matrix, describe
from reportgen.network.ranking.model import LEAST_KNOWN, Fit, deal_folds, fit_scorers
from reportgen.network.ranking.saved import RankingModel
from reportgen.network.sets import ProteinSets

NOUNS = {2: "dimers", 3: "trimers"}
WITHOUT_CATALOGUE = "Give a larger catalogue, or none: the bundled model needs no known complexes"


class Shortlist(NamedTuple):
    sets: ProteinSets
    features: Features

    @property
    def matrix(self) -> np.ndarray:
        return as_matrix(self.features, list(self.features))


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


def find_candidates(
    matched: MatchedNetwork, size: int, workers: Workers, model: RankingModel | None = None
) -> Shortlist:
    """The shortlist, with the features that `model` needs, or else all that the inputs allow."""
    given = "domains" in matched.reports
    if model and DOMAIN_HITS in model.features and not given:
        raise InputError("the model was fitted with domains", "Give this network's as `domains` (--domains)")
    evidence = weigh_edges(matched.network, workers)
    sets = most_cohesive(evidence, size)
    if not len(sets):
        raise InputError(
            f"the network has no {NOUNS[size]} to rank: no {size} proteins are joined by edges that "
            "are among their strongest",
            "Give a network with weights, lower its minimum weight, or try the other size",
        )
    features = describe(evidence, sets, matched.domains if given else None, workers)
    found = Shortlist(sets, {name: features[name] for name in model.features} if model else features)
    if len(sets) > 1 and not np.ptp(found.matrix, axis=0).any():
        raise InputError(
            f"nothing in the network tells its {len(sets):,} candidate {NOUNS[size]} apart",
            "Give a network with weights that differ, and check that their column was read",
        )
    return found


def apply_model(matched: MatchedNetwork, candidates: Shortlist, model: RankingModel) -> Ranking:
    score = model.scorer.log_odds(candidates.matrix).round(6)
    return Ranking(candidates, score, calibrated=model.weighted == is_weighted(matched.network))


def plan_folds(
    matched: MatchedNetwork, candidates: Shortlist, seed: int
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Each candidate's fold, and each fold's training rows. Too little to learn from is refused."""
    sets, size = candidates.sets, int(candidates.sets.sizes[0])
    known = sets.among(ProteinSets.of(matched.complexes))
    fold = deal_folds(sets, np.random.default_rng(seed))
    # eq: "train"(f) = "every" X "with" X ∩ Y = ∅ "for all" Y ∈ "fold" f
    trainings = [sets.apart_from(sets[fold == number]) for number in range(fold.max() + 1)]
    for what, wanted in (("known", known), ("other", ~known)):
        if (least := min(np.count_nonzero(wanted & rows) for rows in trainings)) < LEAST_KNOWN:
            raise InputError(
                f"too little to learn from: the {len(sets):,} candidates hold {known.sum():,} of the "
                f"catalogue's {NOUNS[size]} ({len(matched.known(size)):,} in all), and one fold would "
                f"train on {least} {what} {NOUNS[size]} where {LEAST_KNOWN} are needed",
                WITHOUT_CATALOGUE,
            )
    return fold, trainings


def cross_fit(matched: MatchedNetwork, candidates: Shortlist, seed: int) -> Ranking:
    """Score each candidate by a model that trained on nothing that overlaps it."""
    sets, features = candidates.sets, candidates.matrix
    fold, trainings = plan_folds(matched, candidates, seed)
    fits = fit_scorers(features, sets.among(ProteinSets.of(matched.complexes)), trainings)
    if 2 * sum(not fit.scorer.weights.any() for fit in fits) > len(fits):
        raise InputError(
            "the model finds nothing that sets the known complexes apart from the other candidates",
            "Check that the catalogue belongs to this network, or give none to use the bundled model",
        )
    score = np.empty(len(sets))
    for number, fit in enumerate(fits):
        score[fold == number] = fit.scorer.log_odds(features[fold == number])
    return Ranking(candidates, score.round(6), True, fold, tuple(fits))


def fit_model(matched: MatchedNetwork, candidates: Shortlist) -> RankingModel:
    """One model trained on every candidate, for use on other networks."""
    known = candidates.sets.among(ProteinSets.of(matched.complexes))
    [fit] = fit_scorers(candidates.matrix, known, [np.ones(len(known), dtype=bool)])
    size, weighted = int(candidates.sets.sizes[0]), is_weighted(matched.network)
    return RankingModel(size, weighted, list(candidates.features), int(known.sum()), fit.scorer)
