"""A shortlist of candidates, made without a catalogue.

A network has millions of connected sets, nearly all of them chance meetings at a hub. A model trained against
those learns to tell hubs from complexes and no more. The shortlist keeps the sets that hold together best, so
the model learns from the real rivals: parts of larger complexes, and a complex with a visitor.
"""

from itertools import combinations

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.network.graph import Network
from reportgen.network.ranking.evidence import Evidence
from reportgen.network.ranking.linkage import linkage_clusters
from reportgen.network.ranking.sizes import Sizes
from reportgen.network.ranking.surroundings import Inside
from reportgen.network.sets import ProteinSets

INNER_PARTNERS = 6  # a dimer or trimer is a protein with one or two of this many closest partners
LEAST_SHORTLIST = 1000  # of dimers, and of trimers; otherwise one for every two proteins
SETS_PER_PROTEIN = 100  # of dimers, and of trimers, so that no hub fills the shortlist
LEAST_CLUSTERS = 500  # from each view; otherwise one for every six proteins


def stars(partners: np.ndarray, size: int) -> ProteinSets:
    """Each protein with every choice from its closest partners. The sets come in order of their names."""
    centres = np.arange(len(partners))
    rows = np.concatenate(
        [
            np.column_stack([centres, partners[:, chosen]])[partners[:, chosen[-1]] >= 0]
            for chosen in combinations(range(INNER_PARTNERS), size - 1)
        ]
    )
    shape = (len(partners),) * size
    keys = np.sort(np.ravel_multi_index(tuple(np.sort(rows, axis=1).T), shape))
    return ProteinSets.of_rows(np.column_stack(np.unravel_index(keys[run_starts(keys)], shape)))


def most_cohesive(evidence: Evidence, size: int) -> ProteinSets:
    """The dimers or trimers that hold their weakest member best, best first, ties by name."""
    sets = stars(evidence.partners, size)
    hold = Inside.of(evidence.core, sets).hold(evidence.affinity).round(10)
    count = max(LEAST_SHORTLIST, len(evidence.partners) // 2)
    best = sets[np.argsort(-hold, kind="stable")[: 3 * count]]
    return best[best.most(best.earlier_holders()) < SETS_PER_PROTEIN][:count]


def tightest_clusters(network: Network, values: np.ndarray) -> ProteinSets:
    """Clusters of four or more, by how close their two parts were when they formed.

    A member of a large set cannot have all the others as its closest partners, so size counts as well.
    """
    clusters, closeness = linkage_clusters(network, values)
    # eq: "tightness"(A ∪ B) = sqrt{|A ∪ B|} d(A, B)
    best = np.argsort(-np.sqrt(clusters.sizes) * closeness, kind="stable")
    return clusters[best[clusters.sizes[best] > 3][: max(LEAST_CLUSTERS, len(network.proteins) // 6)]]


def larger_sets(evidence: Evidence) -> ProteinSets:
    """By average linkage on the edges to each protein's closest partners, in three views."""
    core, partners = evidence.core, evidence.partners
    close = np.zeros(len(core.edges), dtype=bool)
    close[core.find(np.nonzero(partners >= 0)[0], partners[partners >= 0])] = True
    network = Network(core.proteins, core.edges[close], core.weights[close])
    views = (evidence.affinity, evidence.eminence, evidence.overlap)
    return ProteinSets.joined([tightest_clusters(network, view[:-1][close]) for view in views]).distinct()


def shortlist(evidence: Evidence, sizes: Sizes) -> ProteinSets:
    """The candidates of these sizes. Which other sizes are asked for does not change them."""
    parts = [most_cohesive(evidence, size) for size in (2, 3) if sizes.low <= size <= sizes.high]
    if sizes.high > 3:
        parts.append(larger_sets(evidence))
    sets = ProteinSets.joined(parts)
    return sets[sizes.allow(sets.sizes)]
