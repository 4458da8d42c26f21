"""Cutting work into pieces that fit the processor's cache, and stacking problems to be solved together."""

from collections.abc import Iterator, Sequence

import numpy as np

BLOCK_CELLS = 2**16
BATCH_ROWS = 2**14
BATCH_CELLS = 2**20


def keep_freed_memory() -> None:
    """Stop glibc from handing each iteration's arrays back to the system, which triples a solver's time.

    It keeps up to twice the largest block that has been freed. This one is never touched, so it costs
    nothing.
    """
    np.empty(30 * 2**20, np.uint8)


def blocks(rows: int, columns: int) -> list[slice]:
    """Runs of rows whose kernel values fit the processor's cache."""
    height = max(BLOCK_CELLS // max(columns, 1), 16)
    return [slice(start, start + height) for start in range(0, rows, height)]


def batches(shapes: Sequence[tuple[int, ...]]) -> Iterator[list[int]]:
    """Group problems, given as (uses features, columns, rows), that differ only a little in rows."""
    batch: list[int] = []
    for i in sorted(range(len(shapes)), key=shapes.__getitem__):
        uses_features, columns, rows = shapes[i]
        if batch:
            full = len(batch) * rows >= min(BATCH_ROWS, BATCH_CELLS // (columns if uses_features else rows))
            if full or shapes[i][:2] != shapes[batch[0]][:2] or rows > 2 * shapes[batch[0]][2]:
                yield batch
                batch = []
        batch.append(i)
    if batch:
        yield batch


def stack(arrays: Sequence[np.ndarray], fill: float | None = None) -> np.ndarray:
    """The arrays as one, with the rows last. Short ones end in `fill`, or repeat their first row."""
    first, rows = arrays[0], max(map(len, arrays))
    stacked = np.empty((len(arrays), *first.shape[1:], rows), first.dtype)
    for place, array in zip(stacked, arrays):
        place.T[: len(array)] = array
        place.T[len(array) :] = array[0] if fill is None else fill
    return stacked
