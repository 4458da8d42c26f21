"""Sparse matrices by rows, with the one operation that walks and Markov clustering need: a pruned product."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import largest, owned_spans, run_starts, spans
from reportgen.network.graph import Network, locate

BLOCK_ROWS, BLOCK_TERMS = 64, 2**17  # so that a block stays in the processor's cache
STRIP = 20


class Rows(NamedTuple):
    """The entries of a square matrix, in order of row and then column."""

    size: int
    row: np.ndarray
    column: np.ndarray
    value: np.ndarray

    @classmethod
    def of(cls, network: Network, weights: np.ndarray) -> "Rows":
        """The symmetric matrix with one of `weights` for each edge."""
        n = len(network.proteins)
        return cls(n, np.arange(n).repeat(network.degrees), network.neighbours, weights[network.edge_ids])

    @classmethod
    def diagonal(cls, values: np.ndarray) -> "Rows":
        return cls(len(values), np.arange(len(values)), np.arange(len(values)), values)

    def where(self, kept: np.ndarray) -> "Rows":
        positions = np.flatnonzero(kept)
        return Rows(self.size, self.row[positions], self.column[positions], self.value[positions])

    def holding(self, value: np.ndarray) -> "Rows":
        return self._replace(value=value)

    def sums(self) -> np.ndarray:
        return np.bincount(self.row, self.value, self.size)

    def maxima(self) -> np.ndarray:
        return largest(self.row, self.value, self.size)

    def first_maxima(self) -> "Rows":
        """Each row's largest entry, ties by column."""
        maxima = self.where(self.value == self.maxima()[self.row])
        return maxima.where(np.diff(maxima.row, prepend=-1) > 0)

    def strongest(self, count: int) -> "Rows":
        """Each row's `count` largest entries, ties by column."""
        lengths = np.bincount(self.row, minlength=self.size)
        crowded = np.flatnonzero(lengths[self.row] > count)
        # Single precision lets entries tie that differ by rounding error alone.
        order = crowded[np.lexsort((-self.value[crowded].astype(np.float32), self.row[crowded]))]
        kept = np.ones(len(self.row), dtype=bool)
        kept[order] = spans(np.zeros_like(lengths), lengths * (lengths > count)) < count
        return self.where(kept)

    def stochastic(self) -> "Rows":
        """Each row divided by its sum."""
        return self.holding(self.value / self.sums()[self.row])

    def at(self, row: np.ndarray, column: np.ndarray) -> np.ndarray:
        """These entries, 0 where none is stored."""
        position = locate(self.row * self.size + self.column, row * self.size + column)
        return np.where(position >= 0, self.value[position], 0)

    def plus(self, other: "Rows") -> "Rows":
        keys = np.concatenate([part.row * self.size + part.column for part in (self, other)])
        order = np.argsort(keys, kind="stable")
        first = run_starts(keys[order])
        total = np.add.reduceat(np.concatenate([self.value, other.value])[order], first)
        row, column = np.divmod(keys[order[first]], self.size)
        return Rows(self.size, row, column, total)

    def times(self, other: "Rows", floor: Callable[[np.ndarray], np.ndarray | float]) -> "Rows":
        """The product, without its small entries.

        A few rows at a time are summed in a dense block. Entries not above `floor(block)` are dropped before
        the next, so the full product is never held.
        """
        right = Strips.of(other)
        filled, line = np.unique(self.row, return_inverse=True)
        parts = [(self.row[:0], self.column[:0], self.value[:0])]
        for low, high in pairwise(_block_bounds(line, right.counts[self.column] * STRIP)):
            middle, first = self.column[low:high], line[low]
            entry, strip = owned_spans(right.starts[middle], right.counts[middle])
            if not len(strip):
                continue
            # eq: (A B)_{i k} = ∑_j A_{i j} B_{j k}
            terms = right.value.take(strip, axis=0)
            terms *= self.value[low + entry, None]
            used, block = _summed(
                line[low + entry] - first, right.column.take(strip, axis=0), terms, self.size
            )
            kept = np.flatnonzero(block > floor(block))
            row, column = np.divmod(kept, len(used))
            parts.append((filled[first + row], used[column], block.ravel()[kept]))
        return Rows(self.size, *map(np.concatenate, zip(*parts)))


class Strips(NamedTuple):
    """A matrix's rows cut into strips of `STRIP` entries, which are faster to copy than single entries.

    Row i has `counts[i]` strips from `starts[i]` on. Its last is filled up with zeros.
    """

    starts: np.ndarray
    counts: np.ndarray
    column: np.ndarray
    value: np.ndarray

    @classmethod
    def of(cls, rows: Rows) -> "Strips":
        lengths = np.bincount(rows.row, minlength=rows.size)
        counts = (lengths + STRIP - 1) // STRIP
        starts, shape = counts.cumsum() - counts, (counts.sum(), STRIP)
        column, value = np.zeros(shape, np.intp), np.zeros(shape)
        positions = spans(starts * STRIP, lengths)
        column.ravel()[positions], value.ravel()[positions] = rows.column, rows.value
        return cls(starts, counts, column, value)


def _block_bounds(line: np.ndarray, terms: np.ndarray) -> list[int]:
    """Where to cut entries, given their row and how many terms each makes. No row is cut."""
    firsts = run_starts(line)
    before = (terms.cumsum() - terms)[firsts]
    return [*firsts[run_starts(line[firsts] // BLOCK_ROWS, before // BLOCK_TERMS)].tolist(), len(line)]


def _summed(
    row: np.ndarray, column: np.ndarray, terms: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Some columns, and a block of the sums in them. With few terms, only the columns reached are used."""
    height, used = row[-1] + 1, np.arange(size)
    if 2 * terms.size < height * size:
        reached = np.zeros(size, dtype=bool)
        reached[column] = True
        used, position = np.flatnonzero(reached), np.empty(size, np.intp)
        position[used] = np.arange(len(used))
        column = position[column]
    column += row[:, None] * len(used)
    block = np.zeros((height, len(used)))
    np.add.at(block.ravel(), column.ravel(), terms.ravel())
    return used, block
