"""How sets of proteins stand to a catalogue of known complexes."""

from collections.abc import Iterable, Sequence

import numpy as np

from reportgen.network.graph import Network
from reportgen.network.ranking.selection import NEAR_DUPLICATE
from reportgen.network.ranking.sizes import ANY, Sizes
from reportgen.network.sets import ProteinSets, nearest, overlaps


def findable(complexes: Iterable[Sequence[int]], network: Network, sizes: Sizes = ANY) -> ProteinSets:
    """The complexes of these sizes that the network could hold.

    A complex is cut to the network's proteins, and kept if two members and half of all remain. Where one size
    is asked for, all its members must remain: a tetramer that lost one is no known trimer.
    """
    least_share = 1 if sizes.single else 0.5
    present = set(np.flatnonzero(network.degrees).tolist())
    cuts = ((tuple(p for p in members if p in present), len(members)) for members in complexes)
    kept = ProteinSets.of(sorted({cut for cut, size in cuts if len(cut) >= max(2, least_share * size)}))
    return kept if sizes == ANY else kept[sizes.allow(kept.sizes)]


def within(sets: ProteinSets, others: ProteinSets) -> np.ndarray:
    """A mask of the sets that have all their members in one of `others`."""
    pairs = overlaps(sets, others)
    return np.isin(np.arange(len(sets)), pairs.first[pairs.shared == sets.sizes[pairs.first]])


def statuses(sets: ProteinSets, known: ProteinSets, held_back: ProteinSets) -> list[str]:
    """For each set, the first of these that is true of it."""
    pairs = overlaps(sets, known)
    holders = pairs.first[pairs.shared == known.sizes[pairs.second]]
    tests = {
        "known": sets.among(known),
        "held_back": sets.among(held_back),
        "part of a larger complex": within(sets, known),
        "contains a known complex": np.isin(np.arange(len(sets)), holders),
        "close to a known complex": nearest(sets, known)[1] >= NEAR_DUPLICATE,
    }
    return np.select(list(tests.values()), list(tests), "novel").tolist()
