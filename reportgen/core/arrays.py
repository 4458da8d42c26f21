"""Runs of rows in flat arrays, such as a protein's edges or a residue's atoms."""

import numpy as np


def run_starts(*columns: np.ndarray) -> np.ndarray:
    """The rows at which any column changes."""
    changed = np.ones(len(columns[0]), bool)
    np.not_equal(columns[0][1:], columns[0][:-1], out=changed[1:])
    for column in columns[1:]:
        changed[1:] |= column[1:] != column[:-1]
    return changed.nonzero()[0]


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges `start, …, start + length − 1`, end to end."""
    return (starts - lengths.cumsum() + lengths).repeat(lengths) + np.arange(lengths.sum())


def owned_spans(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each position of `spans`, the number of its range; and the positions."""
    return np.arange(len(lengths)).repeat(lengths), spans(starts, lengths)


def largest(groups: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """The largest value in each of `count` groups; 0 in an empty one."""
    found = np.zeros(count)
    np.maximum.at(found, groups, values)
    return found
