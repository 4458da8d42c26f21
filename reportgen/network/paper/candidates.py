"""The sets of proteins that could be a complex, and which of them are examples to learn from.

A candidate dimer is an edge. A candidate trimer is three proteins joined by at least two edges, so it has a
centre r with two neighbours i and j: every candidate is a path i–r–j. An open path is found once. A triangle
is found three times, once from each corner, and is kept only where the centre has the smallest number.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import owned_spans
from reportgen.core.errors import InputError
from reportgen.network.graph import Floats, Indices, Network, locate

# Each path is a trimer to be scored; dimers only pass over the paths.
MAX_PATHS = {3: 60_000_000, 2: 1_000_000_000}
BLOCK = 1 << 16


class Paths(NamedTuple):
    """Paths i–r–j with i < j, and the weights of their two edges."""

    i: Indices
    r: Indices
    j: Indices
    w_ir: Floats
    w_jr: Floats


def count_paths(network: Network, size: int) -> int:
    """The number of paths of two edges, which the degrees d give at once. Too many are refused."""
    # eq: paths = ∑_r frac{d_r (d_r − 1)}{2}
    total = int(network.degrees @ (network.degrees - 1)) // 2
    if total > MAX_PATHS[size]:
        raise InputError(
            f"the network has {total:,} paths of two edges, too many candidates (limit {MAX_PATHS[size]:,})",
            "Drop its weakest edges with `min_weight`",
        )
    return total


def _blocks_of_whole_proteins(counts: Indices, starts: Indices) -> list[slice]:
    """Runs of entries whose `counts` add up to about `BLOCK`. They are cut only at `starts`."""
    before = np.concatenate([[0], np.cumsum(counts)])[starts]
    cuts = starts[np.searchsorted(before, np.arange(0, before[-1], BLOCK))]
    return [slice(start, stop) for start, stop in pairwise(np.unique(np.append(cuts, len(counts))))]


def paths(network: Network) -> Iterator[Paths]:
    """Every path of two edges, in blocks. All the paths that start at one protein i are in the same block."""
    starts, neighbours, weights = network.starts, network.neighbours, network.weights[network.edge_ids]
    centre = np.repeat(np.arange(len(network.proteins)), network.degrees)
    # A protein's neighbours are sorted, so the partners j > i of the entry (r, i) are the entries after it.
    # Entries are taken in the order of i.
    entries = np.argsort(neighbours, kind="stable")
    later = starts[centre[entries] + 1] - entries - 1
    for block in _blocks_of_whole_proteins(later, starts):
        owner, second = owned_spans(entries[block] + 1, later[block])
        first = entries[block][owner]
        yield Paths(neighbours[first], centre[first], neighbours[second], weights[first], weights[second])


def connected_blocks(network: Network, size: int) -> Iterator[Indices]:
    """Every candidate of two or three proteins, in blocks: one per row, each row in ascending order."""
    if size == 2:
        yield from np.array_split(network.edges, 1 + len(network.edges) // BLOCK)
        return
    for i, r, j, _, _ in paths(network):
        # eq: "keep" i–r–j "if" r < i "or" (i, j) ∉ E
        keep = (r < i) | (network.find(i, j) < 0)
        i, r, j = i[keep], r[keep], j[keep]
        lowest, middle, highest = np.minimum(i, r), np.clip(r, i, j), np.maximum(j, r)
        yield np.stack([lowest, middle, highest]).T


def connected_sets(network: Network, size: int) -> Indices:
    """All the blocks as one array."""
    if size == 3:
        count_paths(network, size)
    return np.concatenate([np.zeros((0, size), np.intp), *connected_blocks(network, size)])


def inside(network: Network, complexes: Sequence[Sequence[int]], size: int) -> Indices:
    """The distinct candidates that lie within one of `complexes`, whose members are in ascending order.

    Each complex gets its own copy of its members and of the edges between them. The candidates of that
    network of copies are the ones sought.
    """
    n = len(network.proteins)
    copies = np.array([c * n + p for c, members in enumerate(complexes) for p in members if p < n], np.intp)
    protein = copies % n
    copy, entry = owned_spans(network.starts[protein], network.degrees[protein])
    wanted = (copies - protein)[copy] + network.neighbours[entry]
    partner = locate(copies, wanted)
    joined = copy < partner
    edges = np.stack([copy[joined], partner[joined]], axis=1)
    of_copies = Network([network.proteins[p] for p in protein], edges, np.ones(len(edges)))
    return np.unique(protein[connected_sets(of_copies, size)], axis=0)


class Examples(NamedTuple):
    """The labelled candidates, one per row, and what was left out on the way to them."""

    positives: Indices
    negatives: Indices
    known: int  # complexes of this size in the catalogue
    connected: int  # those that are candidates
    inside_larger: int  # candidates inside larger complexes, complexes among them included


def examples(network: Network, complexes: Sequence[Sequence[int]], size: int) -> Examples:
    """Positives are candidates that are complexes. Negatives lie in a larger complex and are not one.

    A known dimer that also lies in a larger complex is neither, as in the study of dimers that came first.
    """
    exact = [members for members in complexes if len(members) == size]
    connected = inside(network, exact, size)
    larger = inside(network, [members for members in complexes if len(members) > size], size)
    shape = (len(network.proteins),) * size
    connected_keys, larger_keys = (np.ravel_multi_index(sets.T, shape) for sets in (connected, larger))
    positives = connected[~np.isin(connected_keys, larger_keys)] if size == 2 else connected
    negatives = larger[~np.isin(larger_keys, connected_keys)]
    return Examples(positives, negatives, len(exact), len(connected), len(larger))
