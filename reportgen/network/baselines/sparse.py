"""Sparse matrices by rows, with the one operation that walks and Markov clustering need: a pruned product."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import run_starts, spans
from reportgen.network.graph import Network, locate

BLOCK_ROWS = 32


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
        return Rows(self.size, self.row[kept], self.column[kept], self.value[kept])

    def holding(self, value: np.ndarray) -> "Rows":
        return self._replace(value=value)

    def sums(self) -> np.ndarray:
        return np.bincount(self.row, self.value, self.size)

    def maxima(self) -> np.ndarray:
        largest = np.zeros(self.size)
        np.maximum.at(largest, self.row, self.value)
        return largest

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

        A few rows at a time are summed in a dense block of the columns that they reach. Entries not above
        `floor(block)` are dropped before the next, so the full product is never held.
        """
        starts = np.searchsorted(other.row, np.arange(self.size + 1))
        counts = np.diff(starts)
        filled, line = np.unique(self.row, return_inverse=True)
        bounds = np.searchsorted(line, np.arange(0, len(filled) + BLOCK_ROWS, BLOCK_ROWS))
        position = np.empty(self.size, dtype=np.intp)  # of a column in the block
        parts = [(self.row[:0], self.column[:0], self.value[:0])]
        for low, high in zip(bounds, bounds[1:]):
            middle, first = self.column[low:high], line[low]
            right = spans(starts[middle], counts[middle])
            columns = other.column[right]
            reached = np.zeros(self.size, dtype=bool)
            reached[columns] = True
            if not (width := len(used := np.flatnonzero(reached))):
                continue
            position[used] = np.arange(width)
            cell = ((line[low:high] - first) * width).repeat(counts[middle]) + position[columns]
            terms = self.value[low:high].repeat(counts[middle]) * other.value[right]
            block = np.bincount(cell, terms, (line[high - 1] - first + 1) * width).reshape(-1, width)
            kept = np.flatnonzero(block > floor(block))
            parts.append((filled[first + kept // width], used[kept % width], block.ravel()[kept]))
        return Rows(self.size, *map(np.concatenate, zip(*parts)))
