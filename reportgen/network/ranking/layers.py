"""Several networks as one, whatever the units of their weights.

An edge counts in each network by its prominence there, which depends on ranks alone. The best edges of a
small, careful screen then count as much as those of a large one, and the long tail of a large one counts
little. A network that nothing corroborates gets a smaller vote. Any finer trust is left to the model, which
sees each network's evidence for every set.
"""

from collections.abc import Sequence

import numpy as np

from reportgen.core.workers import Workers
from reportgen.network.graph import Network
from reportgen.network.ranking.evidence import eminence, prominence, ranks, weigh_edges

FULL_VOTE = 0.3  # of the best corroboration; real screens reach it, and random edges a tenth of it
LEAST_CORROBORATION = 0.001  # so that networks which all have none count alike
LEAST_WEIGHT = 1e-9  # of an edge that was set aside, which is still an edge


def layer_prominence(network: Network, weights: np.ndarray) -> np.ndarray:
    """From one network's weights for the edges of all, with 0 for an edge that it lacks."""
    seen = weights > 0
    proteins = len(np.unique(network.edges[seen]))
    values = np.zeros(len(weights))
    values[seen] = prominence(ranks(weights[seen]), proteins)
    return values


def mean_power(prominences: Sequence[np.ndarray]) -> float:
    """Where networks seldom agree, an edge that two have is news, and a plain mean doubles it.

    Where they often do, doubling would break up the complexes that each has only in part. So the power grows
    with the share of reported edges that are repeats, and the mean moves towards the largest.
    """
    reports = np.count_nonzero(prominences, axis=0)
    # eq: p = 1 + 4 (1 − frac{"distinct edges"}{∑_l "edges of network" l})
    return 1 + 4 * (1 - np.count_nonzero(reports) / reports.sum())


def combined(network: Network, prominences: Sequence[np.ndarray], votes: np.ndarray) -> Network:
    """A power mean, with 0 for an absent edge."""
    power = mean_power(prominences)
    # eq: w_{i j} = (frac{∑_l ("vote"_l "prominence"_l(i, j))^p}{∑_l "vote"_l^p})^{1/p}
    mean = np.average(np.power(prominences, power), axis=0, weights=votes**power) ** (1 / power)
    return Network(network.proteins, network.edges, np.maximum(mean, LEAST_WEIGHT).round(12))


def vote_weights(network: Network, prominences: Sequence[np.ndarray], workers: Workers) -> np.ndarray:
    """By how far each network's best edges are in another too, or join proteins with like partners."""
    evidence = weigh_edges(combined(network, prominences, np.ones(len(prominences))), workers)
    repeated = np.count_nonzero(prominences, axis=0) > 1
    support = np.maximum(repeated, evidence.overlap[evidence.core.find(*network.edges.T)])
    best = eminence(np.array(prominences))
    # eq: c_l = frac{∑_{i j} "eminence"_l(i, j) "support"_{i j}}{∑_{i j} "eminence"_l(i, j)}
    corroboration = best @ support / (best.sum(axis=1) + LEAST_WEIGHT) + LEAST_CORROBORATION
    # eq: "vote"_l = min(1, frac{c_l}{0.3 max_k c_k})
    return np.minimum(1, corroboration / (FULL_VOTE * corroboration.max())).round(3)
