"""Cutting work into pieces that fit the processor's cache, and stacking problems to be solved together.

In a batch, every array has one problem per entry of its first axis.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

BLOCK_CELLS = 2**16
BATCH_ROWS = 2**14
BATCH_CELLS = 2**20

Record = TypeVar("Record", bound=tuple)


def blocks(rows: int, columns: int) -> list[slice]:
    """Runs of rows whose values fit the processor's cache."""
    height = max(BLOCK_CELLS // max(columns, 1), 16)
    return [slice(start, start + height) for start in range(0, rows, height)]


class Shape(NamedTuple):
    uses_features: bool  # or else a kernel matrix
    columns: int
    rows: int

    @property
    def most_rows(self) -> int:
        """Of a whole batch of such problems."""
        return min(BATCH_ROWS, BATCH_CELLS // (self.columns if self.uses_features else self.rows))

    def can_join(self, shortest: "Shape") -> bool:
        return self._replace(rows=shortest.rows) == shortest and self.rows <= 2 * shortest.rows


def batches(shapes: Sequence[Shape]) -> Iterator[list[int]]:
    """Group the numbers of problems that differ only a little in rows."""
    batch: list[int] = []
    for i in sorted(range(len(shapes)), key=shapes.__getitem__):
        shape = shapes[i]
        if batch and (len(batch) * shape.rows >= shape.most_rows or not shape.can_join(shapes[batch[0]])):
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch


def stack(arrays: Sequence[np.ndarray], fill: float | None = None) -> np.ndarray:
    """The arrays as one, with the rows last. Short ones end in `fill`, or repeat their first row."""
    first, rows = arrays[0], max(map(len, arrays))
    stacked = np.empty((len(arrays), *first.shape[1:], rows), first.dtype)
    for padded, array in zip(stacked, arrays):
        padded.T[: len(array)] = array
        padded.T[len(array) :] = array[0] if fill is None else fill
    return stacked


def select(record: Record, index: int | slice | np.ndarray | tuple[np.ndarray, ...]) -> Record:
    """The named tuple with every field indexed alike."""
    return type(record)(*(field[index] for field in record))
