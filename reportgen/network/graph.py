"""A weighted, undirected network of proteins.

Proteins are numbered in the sorted order of their names, and each pair is stored once, smaller number first,
in sorted order. The same interactions therefore give the same arrays whatever order or direction they came
in. A protein paired with itself is no edge, and a pair given more than once keeps its largest weight.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reportgen.core.arrays import run_starts
from reportgen.evaluation import metrics

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]


def locate(known: Indices, keys: Indices) -> Indices:
    """The position of each key among the sorted, distinct `known` ones; −1 if it is not there."""
    if not len(known):
        return np.full(np.shape(keys), -1)
    found = np.searchsorted(known[:-1], keys)
    return np.where(known[found] == keys, found, -1)


class Network:
    """`proteins` (n sorted names), `edges` (m × 2 protein numbers) and `weights` (m positive numbers)."""

    def __init__(self, proteins: list[str], edges: Indices, weights: Floats) -> None:
        """From arrays that are already in canonical order; `from_pairs` puts any others into it."""
        self.proteins, self.edges, self.weights = proteins, edges, weights

    def __repr__(self) -> str:
        return f"<Network of {len(self.proteins):,} proteins and {len(self.edges):,} edges>"

    @classmethod
    def from_pairs(cls, first: Sequence[str], second: Sequence[str], weights: ArrayLike) -> "Network":
        """From the two names and the weight of each interaction."""
        number = {name: i for i, name in enumerate(dict.fromkeys([*first, *second]))}
        a, b = (np.array([number[name] for name in names], dtype=np.intp) for names in (first, second))
        return merge(list(number), a, b, np.asarray(weights, dtype=float))[0]

    def reweighted(self, weights: Floats) -> "Network":
        """The same proteins, with these weights on the edges. An edge of weight 0 is left out."""
        return Network(self.proteins, self.edges[weights > 0], weights[weights > 0])

    @cached_property
    def index(self) -> dict[str, int]:
        """Each protein's number."""
        return {name: i for i, name in enumerate(self.proteins)}

    @cached_property
    def degrees(self) -> Indices:
        return np.bincount(self.edges.ravel(), minlength=len(self.proteins))

    @cached_property
    def starts(self) -> Indices:
        """Protein i owns positions `starts[i]` to `starts[i + 1] − 1` of `neighbours` and `edge_ids`."""
        return np.concatenate([[0], np.cumsum(self.degrees)])

    @cached_property
    def edge_ids(self) -> Indices:
        """Each protein's edges, in ascending order of the neighbour."""
        # Edges are sorted, so a stable sort by end lists the smaller neighbours in order, then the larger.
        ends = self.edges.T[::-1].ravel().astype(np.min_scalar_type(len(self.proteins)))
        return np.argsort(ends, kind="stable") % max(len(self.edges), 1)

    @cached_property
    def neighbours(self) -> Indices:
        """The other end of each of `edge_ids`."""
        own = np.repeat(np.arange(len(self.proteins)), self.degrees)
        return (self.edges[:, 0] + self.edges[:, 1])[self.edge_ids] - own

    @cached_property
    def _keys(self) -> Indices:
        return pair_keys(self.edges[:, 0], self.edges[:, 1], len(self.proteins))

    def find(self, i: ArrayLike, j: ArrayLike) -> Indices:
        """The edge number of each pair, in either direction; −1 where there is no edge."""
        return locate(self._keys, pair_keys(i, j, len(self.proteins)))

    def weight(self, i: ArrayLike, j: ArrayLike) -> Floats:
        """The weight of each pair; 0 where there is no edge."""
        found = self.find(i, j)
        return np.where(found >= 0, self.weights[found], 0.0)


def pair_keys(i: ArrayLike, j: ArrayLike, n: int) -> Indices:
    """One number per unordered pair, which sorts as the pairs do."""
    # eq: key(i, j) = n min(i, j) + max(i, j)
    keys = np.multiply(np.minimum(i, j), n, dtype=np.intp)
    keys += np.maximum(i, j)
    return keys


def merge(
    names: Sequence[str], a: NDArray[np.integer], b: NDArray[np.integer], weights: Floats
) -> tuple[Network, int]:
    """The network of rows `names[a]`–`names[b]`, and how many pairs have rows that disagree on the weight."""
    if (a == b).any():
        a, b, weights = (column[a != b] for column in (a, b, weights))
    used = np.zeros(len(names), dtype=bool)
    used[a] = used[b] = True
    by_name = sorted(np.flatnonzero(used).tolist(), key=names.__getitem__)
    number = np.zeros(len(names), dtype=np.int32)
    number[by_name] = np.arange(len(by_name))

    keys = pair_keys(number[a], number[b], len(by_name))
    weights = weights[np.argsort(keys)]
    keys.sort()
    first = run_starts(keys)
    keys = keys[first]
    # eq: w_{i j} = max "of the weights of rows" (i, j) "and" (j, i)
    largest = np.maximum.reduceat(weights, first)
    conflicts = int(np.count_nonzero(np.minimum.reduceat(weights, first) < largest))
    del weights, first

    edges = np.empty((len(keys), 2), dtype=np.intp)
    np.divmod(keys, len(by_name), out=(edges[:, 0], edges[:, 1]))
    return Network([names[i] for i in by_name], edges, largest), conflicts


class Layer(NamedTuple):
    """One of several networks, laid over their union."""

    name: str
    weights: Floats  # of each edge of the union, in this network's units; 0 where it has no such edge
    covered: NDArray[np.bool_]  # whether it has each protein of the union


def weight_ranks(weights: Floats) -> Floats:
    """Each weight's rank as a share of all, in (0, 1], which has no unit. Ties share their mean rank."""
    return metrics.ranks(weights) / len(weights)


def overlay(networks: Sequence[Network], names: Sequence[str]) -> tuple[Network, tuple[Layer, ...]]:
    """The union of the networks, and each as a layer of it.

    The union of several weighs an edge by the mean of its `weight_ranks`, with 0 where a network lacks it.
    """
    if len(networks) == 1:
        (only,) = networks
        return only, (Layer(names[0], only.weights, np.ones(len(only.proteins), bool)),)
    proteins = sorted({name for network in networks for name in network.proteins})
    index = {name: i for i, name in enumerate(proteins)}
    numbers = [np.array([index[name] for name in network.proteins]) for network in networks]
    ends = [number[network.edges].T for number, network in zip(numbers, networks)]
    first, second = np.hstack(ends)
    union = merge(proteins, first, second, np.ones(len(first)))[0]

    layers, ranks = [], np.zeros(len(union.edges))
    for name, network, number, pairs in zip(names, networks, numbers, ends):
        edges, weights = union.find(*pairs), np.zeros(len(union.edges))
        weights[edges] = network.weights
        ranks[edges] += weight_ranks(network.weights)
        layers.append(Layer(name, weights, np.isin(np.arange(len(proteins)), number)))
    return union.reweighted(ranks / len(networks)), tuple(layers)
