"""A shortlist of candidates, made without a catalogue.

A network has millions of connected triples, nearly all of them chance meetings at a hub. A model trained
against those learns to tell hubs from complexes and no more. The shortlist keeps the sets that hold together
best, so the model learns from the real rivals: parts of larger complexes, and a dimer with a visitor.
"""

from itertools import combinations

import numpy as np

from reportgen.network.ranking.evidence import Evidence
from reportgen.network.ranking.surroundings import Inside
from reportgen.network.sets import ProteinSets

INNER_PARTNERS = 6  # a small candidate is a protein with one or two of this many closest partners
LEAST_SHORTLIST = 1000  # and otherwise one candidate for every two proteins


def stars(partners: np.ndarray, size: int) -> np.ndarray:
    """Each protein with every choice from its closest partners, one set per row."""
    centres = np.arange(len(partners))
    return np.concatenate(
        [
            np.column_stack([centres, partners[:, chosen]])[partners[:, chosen[-1]] >= 0]
            for chosen in combinations(range(INNER_PARTNERS), size - 1)
        ]
    )


def most_cohesive(evidence: Evidence, size: int) -> ProteinSets:
    """The stars with the best hold by affinity, best first, ties by name."""
    sets = ProteinSets.of_rows(stars(evidence.partners, size))
    hold = Inside.of(evidence.core, sets).hold(evidence.affinity).round(10)
    count = max(LEAST_SHORTLIST, len(evidence.partners) // 2)
    # A set is met at most once from each member, so the best `size · count` stars hold the best sets.
    near = hold >= np.sort(hold)[-size * count :].min(initial=np.inf)
    rows, first = np.unique(sets.members.reshape(-1, size)[near], axis=0, return_index=True)
    return ProteinSets.of_rows(rows[np.argsort(-hold[near][first], kind="stable")[:count]])
