"""Crowds: hundreds of proteins that nearly all interact with each other.

Expanding one large purification into all its pairs gives a crowd. It is too large to be a complex and says
nothing about the complexes within it, yet its edges can outnumber all others, and so set the scale by which
those are judged. They are therefore set aside.
"""

import numpy as np

from reportgen.network.graph import Network
from reportgen.network.ranking.evidence import strengths

LEAST_PARTNERS = 200
NEARLY_ALL = 0.9


def joined_partners(network: Network, hubs: np.ndarray) -> np.ndarray:
    """For each hub, the share of pairs of its partners that interact, from an evenly spread sample."""
    starts, degrees = network.starts[hubs, None], network.degrees[hubs, None]
    first = np.arange(LEAST_PARTNERS) * degrees // LEAST_PARTNERS
    second = (first + degrees // 3) % degrees
    return (network.find(network.neighbours[starts + first], network.neighbours[starts + second]) >= 0).mean(
        axis=1
    )


def crowd_edges(network: Network) -> np.ndarray:
    """A mask of the edges within crowds. A network that is all crowd, such as a full matrix, has none."""
    crowded = network.degrees >= LEAST_PARTNERS
    if crowded.any():
        crowded[crowded] = joined_partners(network, np.flatnonzero(crowded)) >= NEARLY_ALL
    first, second = network.edges.T
    crowded &= strengths(network, crowded[first] & crowded[second]) >= NEARLY_ALL * network.degrees
    has_rest = (~crowded[first] & ~crowded[second]).any()
    return crowded[first] & crowded[second] & has_rest
