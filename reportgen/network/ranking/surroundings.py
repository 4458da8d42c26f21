"""How a set of proteins is held together, and how it is set apart.

Each measure takes one view of the edges, `values`, and gives one number for each set, whatever its size.
"""

from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import largest, owned_spans, run_starts
from reportgen.network.graph import Network, locate
from reportgen.network.sets import ProteinSets


def strongest_partners(network: Network, values: np.ndarray, count: int) -> np.ndarray:
    """For each protein, its `count` partners by falling edge value, ties by name; −1 where it has fewer."""
    owner = np.repeat(np.arange(len(network.proteins)), network.degrees)
    level = np.unique(-values, return_inverse=True)[1]
    order = np.argsort(owner * len(values) + level[network.edge_ids], kind="stable")
    rank = np.arange(len(owner)) - network.starts[owner]
    near = rank < count
    partners = np.full((len(network.proteins), count), -1)
    partners[owner[near], rank[near]] = network.neighbours[order[near]]
    return partners


class Inside(NamedTuple):
    """The pairs within each set."""

    sets: ProteinSets
    first: np.ndarray  # positions in `sets.members`
    second: np.ndarray
    edge: np.ndarray  # −1 for a pair that is no edge

    @classmethod
    def of(cls, network: Network, sets: ProteinSets) -> "Inside":
        first, second = sets.pairs()
        return cls(sets, first, second, network.find(sets.members[first], sets.members[second]))

    def sums(self, values: np.ndarray) -> np.ndarray:
        """For each member, the sum over its edges within its set."""
        value, count = values[self.edge], len(self.sets.members)
        return np.bincount(self.first, value, count) + np.bincount(self.second, value, count)

    def mean(self, values: np.ndarray) -> np.ndarray:
        """The mean over the set's pairs."""
        # eq: "inner"_v(X) = "mean"_{i, j ∈ X, j ≠ i} v_{i j}
        return self.sets.mean(self.sums(values)) / (self.sets.sizes - 1)

    def hold(self, values: np.ndarray) -> np.ndarray:
        """How well the set holds its weakest member."""
        # eq: "hold"_v(X) = min_{i ∈ X} "mean"_{j ∈ X, j ≠ i} v_{i j}
        return self.sets.least(self.sums(values)) / (self.sets.sizes - 1)

    def share(self, values: np.ndarray, strengths: np.ndarray) -> np.ndarray:
        """How much of its members' `strengths`, their sums over all edges, the set keeps inside."""
        # eq: "share"_v(X) = "mean"_{i ∈ X} frac{∑_{j ∈ X} v_{i j}}{∑_k v_{i k}}
        return self.sets.mean(self.sums(values) / strengths[self.sets.members])


class Outside(NamedTuple):
    """The edges from each set to its outsiders: the members' closest partners that are not members."""

    sets: ProteinSets
    owner: np.ndarray  # the set of each outsider
    outsider: np.ndarray  # for each edge, its outsider
    member: np.ndarray  # its position in `sets.members`
    edge: np.ndarray

    @classmethod
    def of(cls, network: Network, sets: ProteinSets, partners: np.ndarray) -> "Outside":
        n, near = len(network.proteins), partners[sets.members]
        keys = np.sort((sets.owner[:, None] * n + near)[near >= 0])
        keys = keys[run_starts(keys)]
        keys = keys[locate(sets.owner * n + sets.members, keys) < 0]
        member, entry = owned_spans(network.starts[sets.members], network.degrees[sets.members])
        outsider = locate(keys, (sets.owner * n)[member] + network.neighbours[entry])
        found = np.flatnonzero(outsider >= 0)
        return cls(sets, keys // n, outsider[found], member[found], network.edge_ids[entry[found]])

    def fits(self, values: np.ndarray) -> np.ndarray:
        """For each outsider, the hold that it would have as a member."""
        return np.bincount(self.outsider, values[self.edge], len(self.owner)) / self.sets.sizes[self.owner]

    def pull(self, values: np.ndarray) -> np.ndarray:
        """How well the best outsider would fit in."""
        # eq: "pull"_v(X) = max_{k ∉ X} "mean"_{i ∈ X} v_{i k}
        return largest(self.owner, self.fits(values), len(self.sets))

    def strongest(self, values: np.ndarray) -> np.ndarray:
        """For each member, its strongest edge out of the set."""
        # eq: "outside"_v(X, i) = max_{k ∉ X} v_{i k}
        return largest(self.member, values[self.edge], len(self.sets.members))


def margin(inside: Inside, outside: Outside, values: np.ndarray) -> np.ndarray:
    """Positive if the set would rather keep its weakest member than take another.

    It weighs the set against its best subset and its best superset at once.
    """
    # eq: "margin"_v(X) = "hold"_v(X) − "pull"_v(X)
    return inside.hold(values) - outside.pull(values)
