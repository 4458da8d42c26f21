"""A shortlist of candidates, and how each is held together and set apart.

A network has millions of connected triples, nearly all of them chance meetings at a hub. A model trained
against those learns to tell hubs from complexes and no more. The shortlist keeps the sets that hold together
best, so the model learns from the real rivals: parts of larger complexes, and a dimer with a visitor.
Neither the shortlist nor any feature reads a catalogue.
"""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from reportgen.core.workers import Workers
from reportgen.network.graph import Network
from reportgen.network.ranking.evidence import Evidence, weigh_edges

INNER_PARTNERS = 6  # a candidate is a protein with one or two of this many closest partners
OUTER_PARTNERS = 12  # the outside of a candidate is this many closest partners of each member
LEAST_SHORTLIST = 1000  # and otherwise one candidate for every two proteins
CANDIDATES_PER_TASK = 2**13

NETWORK_FEATURES = (
    "margin",
    "weakest member's standing",
    "inner standing",
    "inner prominence",
    "inner shared partners",
    "strongest outside standing",
    "mean outside weight",
    "least outside weight",
    "pull by overlap",
    "pull by prominence",
)
DOMAIN_FEATURES = ("domain hits",)


class Shortlist(NamedTuple):
    members: np.ndarray  # (candidates, size) protein numbers, ascending in each row
    features: np.ndarray  # NETWORK_FEATURES, then DOMAIN_FEATURES if there are domains


def strongest_partners(network: Network, value: np.ndarray, count: int) -> np.ndarray:
    """For each protein, its `count` partners by falling edge `value`, ties by name; -1 where it has fewer."""
    owner = np.repeat(np.arange(len(network.proteins)), network.degrees)
    level = np.unique(-value, return_inverse=True)[1]
    order = np.argsort(owner * len(value) + level[network.edge_ids], kind="stable")
    place = np.arange(len(owner)) - network.starts[owner]
    near = place < count
    partners = np.full((len(network.proteins), count), -1)
    partners[owner[near], place[near]] = network.neighbours[order[near]]
    return partners


def inner_edges(network: Network, members: np.ndarray) -> np.ndarray:
    """The edge numbers of each set's pairs, as (pairs, sets); -1 for a pair that is no edge."""
    return np.stack([network.find(a, b) for a, b in combinations(members.T, 2)])


def weakest_member(inner: np.ndarray) -> np.ndarray:
    """The least, over members, of the mean value of a member's inner pairs.

    In a trimer a member has all pairs but one, so the weakest member lacks the best pair.
    """
    # eq: "hold"_v(X) = min_{i ∈ X} "mean"_{j ∈ X, j ≠ i} v_{i j}
    return inner[0] if len(inner) == 1 else (inner.sum(axis=0) - inner.max(axis=0)) / 2


def best_held(evidence: Evidence, partners: np.ndarray, size: int) -> np.ndarray:
    """Of the sets of a protein and its closest partners, those with the best hold by affinity, best first."""
    n = len(partners)
    stars = np.concatenate(
        [
            np.column_stack([np.arange(n), partners[:, chosen]])[partners[:, chosen[-1]] >= 0]
            for chosen in combinations(range(INNER_PARTNERS), size - 1)
        ]
    )
    hold = weakest_member(evidence.affinity[inner_edges(evidence.core, stars)]).round(9)
    count = max(LEAST_SHORTLIST, n // 2)
    # A set is met at most once from each member, so the best `size · count` stars hold the best sets.
    near = hold >= np.sort(hold)[-size * count :].min(initial=np.inf)
    sets, first = np.unique(np.sort(stars[near], axis=1), axis=0, return_index=True)
    return sets[np.argsort(-hold[near][first], kind="stable")[:count]]


def _describe(evidence: Evidence, partners: np.ndarray, members: np.ndarray) -> np.ndarray:
    """`NETWORK_FEATURES`. An inner value is a mean over pairs; a member's outside value is its largest."""
    inner = inner_edges(evidence.core, members)
    # Edge numbers from each member to each outside protein, as (member, candidate, outsider).
    outsiders = partners[members].reshape(len(members), -1)
    absent = (outsiders < 0) | (outsiders == members.T[:, :, None]).any(axis=0)
    outer = np.where(absent, -1, evidence.core.find(members.T[:, :, None], outsiders.clip(0)))

    def pull(value: np.ndarray) -> np.ndarray:
        # How well the best further protein would fit in: the hold that it would have as a member.
        # eq: "pull"_v(X) = max_{k ∉ X} "mean"_{i ∈ X} v_{i k}
        return value[outer].mean(axis=0).max(axis=1)

    # The margin is positive if the set would rather keep its weakest member than take another. It weighs
    # the set against its best subset and its best superset at once.
    # eq: "margin"(X) = "hold"_a(X) − "pull"_a(X)
    margin = weakest_member(evidence.affinity[inner]) - pull(evidence.affinity)
    outside_weight = evidence.weight[outer].max(axis=2)
    return np.column_stack(
        [
            margin,
            weakest_member(evidence.standing[inner]),
            evidence.standing[inner].mean(axis=0),
            evidence.prominence[inner].mean(axis=0),
            evidence.shared[inner].mean(axis=0),
            evidence.standing[outer].max(axis=2).max(axis=0),
            outside_weight.mean(axis=0),
            outside_weight.min(axis=0),
            pull(evidence.overlap),
            pull(evidence.prominence),
        ]
    )


def shortlist(
    network: Network, size: int, domains: Sequence[Sequence[str]] | None, workers: Workers
) -> Shortlist:
    """The candidates of this size, best held first, with their features."""
    evidence = weigh_edges(network, workers)
    partners = strongest_partners(evidence.core, evidence.affinity[:-1], OUTER_PARTNERS)
    members = best_held(evidence, partners, size)
    if not len(members):
        return Shortlist(members, np.zeros((0, 0)))
    tasks = np.split(members, range(CANDIDATES_PER_TASK, len(members), CANDIDATES_PER_TASK))
    features = np.concatenate(list(workers.map(partial(_describe, evidence, partners), tasks, "candidates")))
    if domains is not None:
        # eq: "domain hits"(X) = "mean"_{i ∈ X} log(1 + d_i)
        features = np.column_stack(
            [features, np.log1p([len(hits) for hits in domains])[members].mean(axis=1)]
        )
    return Shortlist(members, features.round(9))
