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
from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.network.graph import Floats, Indices, Network, locate, pair_keys
from reportgen.network.paper.candidates import BLOCK, paths

NAMES = {
    3: ("F1", "F2", "F3", "F4", "F5", "F6", "F7"),
    2: ("weight", "F3", "F4", "F5", "difference", "F6", "F7"),
}
OF_DOMAINS = ("F6", "F7")  # the others are in the unit of the weights
PAPER_MEDIAN_WEIGHT = 8.52  # of WI-PHI


def paper_scale(network: Network) -> float:
    """The factor that puts a network's weights in the unit of the paper's.

    The models do not scale their features, so C, α and the domain counts mean what they do in the paper only
    beside weights of that size.
    """
    # eq: w′ = w frac{"median weight of WI-PHI"}{"median" w}
    return PAPER_MEDIAN_WEIGHT / float(np.median(network.weights))


def in_paper_unit(network: Network) -> Network:
    return network.reweighted(network.weights * paper_scale(network))


def domain_counts(domains: Sequence[Sequence[str]]) -> Indices:
    """Each protein's domain hits. A repeated domain counts each time."""
    return np.array([len(hits) for hits in domains])


def leading(values: Floats, starts: Indices, count: int, nothing: float) -> Floats:
    """The `count` largest values of each run, largest first, one row per run. Short runs end in `nothing`."""
    values, positions = values.copy(), np.arange(len(values))
    lengths = np.diff(starts, append=len(values))
    lists = np.empty((len(starts), count))
    for rank in range(count):
        lists[:, rank] = best = np.maximum.reduceat(values, starts)
        is_best = values == np.repeat(best, lengths)
        last_best = np.maximum.reduceat(positions * is_best, starts)
        values[last_best] = nothing
    return lists


def first_left(lists: Floats, rows: Indices, struck: Sequence[Floats]) -> Floats:
    """The first entry of each list in `rows` once one copy of each of one or two values is struck from it.

    The larger value goes first. It either heads the list, and the next entry moves up, or is not the head,
    which then stays. Equal weights need no care, as it does not matter which copy goes.
    """
    position = rows * lists.shape[1]
    if len(struck) == 2:
        struck = np.maximum(*struck), np.minimum(*struck)
    for value in struck:
        position += lists.take(position) == value
    return lists.take(position)


class CommonNeighbours(NamedTuple):
    """For pairs of proteins, the best of their common neighbours r. A last row of 0 serves other pairs."""

    pairs: Indices  # sorted keys
    shared: Floats  # each pair's largest values of s(r)
    differences: Floats  # of dimers alone

    @classmethod
    def of(cls, network: Network, size: int) -> "CommonNeighbours":
        """The common neighbours of i and j are the centres of the paths from i to j."""
        keys, shared, differences = [np.zeros(0, np.intp)], [], []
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
        shared.append(np.zeros((1, size - 1)))
        return cls(np.concatenate(keys), np.concatenate(shared), np.concatenate([*differences, [0.0]]))

    def rows(self, keys: Indices) -> Indices:
        found = locate(self.pairs, keys)
        return np.where(found >= 0, found, len(self.pairs))


Pair = tuple[int, int]  # two positions in a candidate
Inner = dict[Pair, Floats]  # the weights inside many candidates


def of_member(inner: Inner, a: int) -> list[Floats]:
    """The weights between member a and each other member."""
    return [weights for pair, weights in inner.items() if a in pair]


def negated(inner: Inner) -> Inner:
    """With the signs changed, the lightest edge is the largest. A pair that is no edge comes last."""
    return {pair: np.where(weights > 0, -weights, -np.inf) for pair, weights in inner.items()}


def heaviest_inside(inner: Inner) -> Floats:
    # eq: F1 = max_{i, j ∈ x} w_{i j}
    return np.max(list(inner.values()), axis=0)


def lightest_inside(inner: Inner) -> Floats:
    # eq: F2 = min_{i, j ∈ x, (i, j) ∈ E} w_{i j}
    return -heaviest_inside(negated(inner))


class Features:
    """The lists for one network and size of candidate. Calling it gives the features of any candidates.

    The methods take many candidates x at once, as members × candidates.
    """

    def __init__(self, network: Network, domain_counts: Indices, size: int) -> None:
        self.network, self.domain_counts, self.size = network, domain_counts, size
        weights = network.weights[network.edge_ids]
        self.heaviest = leading(weights, network.starts[:-1], size, 0)
        self.lightest = leading(-weights, network.starts[:-1], size, -np.inf)  # negated
        self.common = CommonNeighbours.of(network, size)
        self.rows_of_edges = self.common.rows(
            pair_keys(network.edges[:, 0], network.edges[:, 1], len(network.proteins))
        )

    def heaviest_outside(self, x: Indices, inner: Inner) -> Floats:
        # eq: F3 = max_{i ∈ x, r ∉ x} w_{i r}
        return np.max([first_left(self.heaviest, i, of_member(inner, a)) for a, i in enumerate(x)], axis=0)

    def lightest_outside(self, x: Indices, inner: Inner) -> Floats:
        struck = negated(inner)
        # eq: F4 = min_{i ∈ x, r ∉ x, (i, r) ∈ E} w_{i r}
        least = -np.max([first_left(self.lightest, i, of_member(struck, a)) for a, i in enumerate(x)], axis=0)
        return np.where(np.isinf(least), 0, least)

    def best_shared_neighbour(self, rows: dict[Pair, Indices], inner: Inner) -> Floats:
        """The third member k, if there is one, is struck from each pair's list by its own value s(k)."""
        best = []
        for pair in inner:
            third = [np.minimum(*of_member(inner, k)) for k in range(self.size) if k not in pair]
            best.append(first_left(self.common.shared, rows[pair], third))
        # eq: F5 = max_{i, j ∈ x, r ∉ x} s_{i j}(r)
        return np.max(best, axis=0)

    def most_and_fewest_domains(self, x: Indices) -> tuple[Floats, Floats]:
        counts = self.domain_counts[x]
        # eq: F6 = max_{i ∈ x} domains_i
        # eq: F7 = min_{i ∈ x} domains_i
        return counts.max(axis=0), counts.min(axis=0)

    def _look_up(self, i: Indices, j: Indices) -> tuple[Floats, Indices]:
        """Each pair's weight, and its row of the common neighbours, which an edge knows without a search."""
        edge = self.network.find(i, j)
        weights, rows, apart = self.network.weights[edge], self.rows_of_edges[edge], np.flatnonzero(edge < 0)
        weights[apart] = 0
        rows[apart] = self.common.rows(pair_keys(i[apart], j[apart], len(self.network.proteins)))
        return weights, rows

    def _columns(self, x: Indices) -> list[Floats]:
        inner, rows = {}, {}
        for a, b in combinations(range(self.size), 2):
            inner[a, b], rows[a, b] = self._look_up(x[a], x[b])
        outside = [
            self.heaviest_outside(x, inner),
            self.lightest_outside(x, inner),
            self.best_shared_neighbour(rows, inner),
        ]
        domains = self.most_and_fewest_domains(x)
        if self.size == 2:
            return [inner[0, 1], *outside, self.common.differences[rows[0, 1]], *domains]
        return [heaviest_inside(inner), lightest_inside(inner), *outside, *domains]

    def __call__(self, sets: Indices) -> Floats:
        """One row of seven features, in the order of `NAMES`, for each row of `sets`."""
        values = np.empty((len(sets), 7))
        for start in range(0, len(sets), BLOCK // 4):
            block = slice(start, start + BLOCK // 4)
            values[block] = np.stack(self._columns(sets[block].T.astype(np.intp, order="C")), axis=1)
        return values
