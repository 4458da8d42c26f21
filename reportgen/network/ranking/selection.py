"""From scores to a list: best first, with no near-duplicates."""

import numpy as np

from reportgen.network.sets import ProteinSets, overlaps

# Two dimers overlap by 1/4 at most and two trimers by 4/9, so a list of either loses no row.
NEAR_DUPLICATE = 0.5


def best_first(sets: ProteinSets, score: np.ndarray) -> np.ndarray:
    """The numbers of the listed sets. Equal scores keep the order of `sets`.

    Going down the list, a set is dropped if it overlaps one that was kept by a half or more.
    """
    order = np.argsort(-score, kind="stable")
    ranked = sets[order]
    pairs = overlaps(ranked, ranked)
    # eq: "keep" X "if" ω(X, Y) < 1/2 "for every better" Y "that was kept"
    clash = (pairs.first < pairs.second) & (pairs.score >= NEAR_DUPLICATE)
    kept = [True] * len(order)
    for better, worse in zip(pairs.first[clash].tolist(), pairs.second[clash].tolist()):
        if kept[better]:
            kept[worse] = False
    return order[kept]
