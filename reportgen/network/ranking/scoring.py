"""From matched inputs to scored candidates, and whether the inputs can support a ranking."""

from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.workers import Workers
from reportgen.network.graph import Network
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.ranking.candidates import shortlist
from reportgen.network.ranking.catalogue import findable
from reportgen.network.ranking.evidence import weigh_edges
from reportgen.network.ranking.features import (
    DOMAIN_HITS,
    INNER_EVIDENCE,
    Candidates,
    LayerEvidence,
    describe,
    networks_in,
)
from reportgen.network.ranking.layers import combined, layer_prominence, vote_weights
from reportgen.network.ranking.model import Scorer
from reportgen.network.ranking.sizes import Sizes
from reportgen.network.sets import ProteinSets, nearest


class Ranking(NamedTuple):
    network: Network  # the one that was given, or several combined
    candidates: Candidates
    score: np.ndarray  # each candidate's log odds
    order: np.ndarray  # the numbers of the listed candidates, best first
    scorers: list[Scorer]  # the model that was applied, or one for each fold
    fold: np.ndarray | None = None  # each candidate's, if the models were learned from the catalogue
    residuals: tuple[float, ...] = ()  # their solver's certificates

    @property
    def listed(self) -> ProteinSets:
        return self.candidates.sets[self.order]

    @property
    def learned(self) -> bool:
        """Only then is the score calibrated on this catalogue, and a probability given."""
        return self.fold is not None


def is_weighted(network: Network) -> bool:
    return bool(np.ptp(network.weights) > 0)


def find_candidates(
    matched: MatchedNetwork, sizes: Sizes, crowd: np.ndarray, workers: Workers
) -> tuple[Network, np.ndarray, Candidates]:
    """The network that is ranked, each file's vote in it, and its shortlist with all that the inputs say.

    The edges that `crowd` marks give no evidence.
    """
    network, several = matched.network, matched.layers if len(matched.layers) > 1 else ()
    prominences = [layer_prominence(network, layer.weights * ~crowd) for layer in several]
    votes = np.ones(1)
    if several:
        votes = vote_weights(network, prominences, workers)
        network = combined(network, prominences, votes)
    evidence = weigh_edges(network.reweighted(network.weights * ~crowd) if crowd.any() else network, workers)
    sets = shortlist(evidence, sizes)
    if not len(sets):
        raise _nothing_to_rank(sizes)
    layers = [
        LayerEvidence(np.append(values[network.find(*evidence.core.edges.T)], 0), layer.covered)
        for values, layer in zip(prominences, several)
    ]
    domains = matched.domains if "domains" in matched.reports else None
    return network, votes, Candidates(sets, describe(sets, evidence, layers, domains, workers))


def _nothing_to_rank(sizes: Sizes) -> InputError:
    return InputError(
        f"the network has no {sizes.noun} to rank: no such set is joined by edges that are among the "
        "strongest of its proteins",
        "Give a network with weights, lower its minimum weight, or try another size",
    )


def check_rankable(candidates: Candidates, sizes: Sizes) -> None:
    rows = candidates.matrix(list(candidates.features))[sizes.allow(candidates.sets.sizes)]
    if not len(rows):
        raise _nothing_to_rank(sizes)
    if len(rows) > 1 and (rows == rows[0]).all():
        raise InputError(
            f"nothing in the network tells its {len(rows):,} candidate {sizes.noun} apart",
            "Give a network with weights that differ, and check that their column was read",
        )


def check_applicable(scorer: Scorer, candidates: Candidates) -> None:
    missing = set(scorer.features) - candidates.features.keys()
    if DOMAIN_HITS in missing:
        raise InputError("the model was fitted with domains", "Give this network's as `domains` (--domains)")
    if (networks := networks_in(scorer.features)) not in (0, networks_in(candidates.features)):
        raise InputError(f"the model was fitted to {networks} networks", "Give as many, in the same order")
    if missing:
        raise InputError(f"the model names features that are not known: '{min(missing)}'", "Fit it again")


def trust(ranking: Ranking) -> np.ndarray:
    """For each of several networks, what a set's score gains if all its edges are among that one's very best.

    A network's evidence reaches the score through many features, so its whole effect is measured afterwards:
    by the least-squares slope of the scores on it, with the other networks' evidence held equal.
    """
    numbers = range(1, networks_in(ranking.candidates.features) + 1)
    inner = ranking.candidates.matrix([INNER_EVIDENCE.format(number) for number in numbers])
    return np.linalg.lstsq(inner - inner.mean(axis=0), ranking.score, rcond=1e-9)[0].round(2)


def known_overlap(matched: MatchedNetwork, sets: ProteinSets) -> np.ndarray:
    """Each set's best overlap with a known complex. The catalogue reaches a model through this alone."""
    return nearest(sets, findable(matched.complexes, matched.network))[1]
