"""Seven numbers for each candidate x: strong edges inside it and weak ones to the outside suggest a complex.

F3, F4 and F5 are extremes over every protein r outside x, but need no search. A member of a trimer has at
most two edges inside it, so its heaviest edge to the outside is among its three heaviest. Likewise a pair has
at most one common neighbour inside, so its best one outside is among its two best. These short lists are made
once for the network; each candidate then strikes its own edges from them and reads the first entry that is
left.

The weight of a pair that is no edge is 0, and an extreme over nothing is 0.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.network.graph import Floats, Indices, Network, locate, pair_keys
from reportgen.network.paper.candidates import BLOCK, paths

NAMES = {
    3: ("F1", "F2", "F3", "F4", "F5", "F6", "F7"),
    2: ("weight", "F3", "F4", "F5", "difference", "F6", "F7"),
}


def leading(values: Floats, starts: Indices, count: int, nothing: float) -> Floats:
    """The `count` largest values of each run, largest first, one row per run. Short runs end in `nothing`."""
    values, place = values.copy(), np.arange(len(values))
    lengths = np.diff(starts, append=len(values))
    lists = np.empty((len(starts), count))
    for rank in range(count):
        lists[:, rank] = best = np.maximum.reduceat(values, starts)
        values[np.maximum.reduceat(np.where(values == np.repeat(best, lengths), place, 0), starts)] = nothing
    return lists


def first_left(lists: Floats, rows: Indices, struck: Sequence[Floats]) -> Floats:
    """The first entry of each list in `rows` once one copy of each of one or two values is struck from it.

    The larger value goes first. It either heads the list, and the next entry moves up, or is not the head,
    which then stays. Equal weights need no care, as it does not matter which copy goes.
    """
    position = rows * lists.shape[1]
    for value in (np.maximum(*struck), np.minimum(*struck)) if len(struck) == 2 else struck:
        position += lists.take(position) == value
    return lists.take(position)


class Features:
    """The lists for one network and size of candidate. Calling it gives the features of any candidates."""

    def __init__(self, network: Network, domain_counts: Indices, size: int) -> None:
        self.network, self.domain_counts, self.size = network, domain_counts, size
        weights = network.weights[network.edge_ids]
        self.heaviest = leading(weights, network.starts[:-1], size, 0)
        # The lightest edges are the heaviest once the signs are changed.
        self.lightest = leading(-weights, network.starts[:-1], size, -np.inf)

        # The common neighbours r of a pair (i, j) are the centres of the paths from i to j.
        keys, shared, differences = [], [], []
        for i, _, j, w_ir, w_jr in paths(network):
            key = pair_keys(i, j, len(network.proteins))
            # Of all such pairs, dimers need only the edges.
            needed = np.arange(len(key)) if size == 3 else np.flatnonzero(network.find(i, j) >= 0)
            order = needed[np.argsort(key[needed])]
            key, w_ir, w_jr = key[order], w_ir[order], w_jr[order]
            first = run_starts(key)
            keys.append(key[first])
            # eq: s_{i j}(r) = min(w_{i r}, w_{j r})
            shared.append(leading(np.minimum(w_ir, w_jr), first, size - 1, 0))
            if size == 2:
                # eq: difference = max_r |w_{i r} − w_{j r}|
                differences.append(np.maximum.reduceat(np.abs(w_ir - w_jr), first))
        # A last row of zeros serves the pairs that have no common neighbour.
        self.pairs = np.concatenate([np.zeros(0, np.intp), *keys])
        self.shared = np.concatenate([*shared, np.zeros((1, size - 1))])
        self.differences = np.concatenate([*differences, [0.0]])

    def __call__(self, sets: Indices) -> Floats:
        """One row of seven features, in the order of `NAMES`, for each row of `sets`."""
        values = np.empty((len(sets), 7))
        for start in range(0, len(sets), BLOCK // 4):
            members = sets[start : start + BLOCK // 4].T.astype(np.intp, order="C")
            values[start : start + BLOCK // 4] = np.stack(self._columns(members), axis=1)
        return values

    def _columns(self, x: Indices) -> list[Floats]:
        places, n = range(self.size), len(self.network.proteins)
        pairs = list(combinations(places, 2))
        # For each pair of members: its weight, its weight as in `lightest`, and its row of `shared`.
        w = {(a, b): self.network.weight(x[a], x[b]) for a, b in pairs}
        negated = {pair: np.where(weight > 0, -weight, -np.inf) for pair, weight in w.items()}
        row = {(a, b): locate(self.pairs, pair_keys(x[a], x[b], n)) % len(self.shared) for a, b in pairs}

        def at(weights: dict[tuple[int, int], Floats], a: int) -> list[Floats]:
            return [weight for pair, weight in weights.items() if a in pair]

        # eq: F1 = max_{i, j ∈ x} w_{i j}
        f1 = np.max(list(w.values()), axis=0)
        # eq: F2 = min_{i, j ∈ x, (i, j) ∈ E} w_{i j}
        f2 = -np.max(list(negated.values()), axis=0)
        # eq: F3 = max_{i ∈ x, r ∉ x} w_{i r}
        f3 = np.max([first_left(self.heaviest, x[a], at(w, a)) for a in places], axis=0)
        # eq: F4 = min_{i ∈ x, r ∉ x, (i, r) ∈ E} w_{i r}
        f4 = -np.max([first_left(self.lightest, x[a], at(negated, a)) for a in places], axis=0)
        f4[np.isinf(f4)] = 0
        # The third member k, if there is one, is struck from each pair's list by its own value s(k).
        inner = {pair: [np.minimum(*at(w, k)) for k in places if k not in pair] for pair in pairs}
        # eq: F5 = max_{i, j ∈ x, r ∉ x} s_{i j}(r)
        f5 = np.max([first_left(self.shared, row[pair], inner[pair]) for pair in pairs], axis=0)
        # A protein's count is of domain hits, so a repeated domain counts each time.
        # eq: F6 = max_{i ∈ x} domains_i
        f6 = self.domain_counts[x].max(axis=0)
        # eq: F7 = min_{i ∈ x} domains_i
        f7 = self.domain_counts[x].min(axis=0)
        # A dimer has one inner weight, and in place of a second the largest difference over common
        # neighbours.
        if self.size == 2:
            return [f1, f3, f4, f5, self.differences[row[0, 1]], f6, f7]
        return [f1, f2, f3, f4, f5, f6, f7]
