"""Sets that look like copies of one gene.

Mass spectrometry cannot tell apart proteins that share peptides, so a bait seems to pull down its own
paralogues. Such a set is tight and isolated, just like a complex. Paralogues do form real complexes too, so a
flag changes no score: it asks for a look at the peptides.
"""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.sets import ProteinSets

# The symbols of a gene family differ in a short ending: TUBB2A and TUBB4B, or ALDOA and ALDOC.
ENDING = re.compile(r"(?<=\w\w[A-Z])[1-9]\d{0,2}([A-Z]|-\d+)?$|(?<=\w{4})[A-Z]$")
# Yeast genes are named after a phenotype, and only a final letter marks a copy: RPL4A and RPL4B.
YEAST_ENDING = re.compile(r"(?<=\d)[AB]$")
YEAST_ORF = re.compile(r"Y[A-P][LR]\d{3}[CW](-[A-Z])?")
MOST_BY_NAME = 3  # a larger set with one root is more often a complex that named its subunits
LARGEST_FAMILY = 0.2  # of a network's proteins; a root that more have is a numbering, as in GENE1, GENE2


def family_roots(ids: Sequence[str], labels: Sequence[str]) -> list[str]:
    """Each protein's gene symbol without its ending, or else its id."""
    roots = [
        (YEAST_ENDING if YEAST_ORF.fullmatch(name) else ENDING).sub("", label.upper())
        for name, label in zip(ids, labels)
    ]
    members, most = Counter(roots), max(LARGEST_FAMILY * len(ids), 2 * MOST_BY_NAME)
    return [root if members[root] <= most else name for root, name in zip(roots, ids)]


def look_like_paralogues(matched: MatchedNetwork, sets: ProteinSets) -> np.ndarray:
    """A set's domains decide if every member has some: they must be the same. Otherwise gene symbols do."""
    roots = family_roots(matched.ids, matched.labels)

    def alike(members: Sequence[int]) -> bool:
        domains = {frozenset(matched.domains[protein]) for protein in members}
        if all(domains):
            return len(domains) == 1
        return len(members) <= MOST_BY_NAME and len({roots[protein] for protein in members}) == 1

    return np.fromiter(map(alike, sets), bool, len(sets))
