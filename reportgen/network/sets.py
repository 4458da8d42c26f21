"""Sets of proteins of mixed sizes, in two flat arrays.

A protein is a number in a list of ids that the caller keeps. The sets know of no network, so candidates,
catalogues and other tools' clusters are all of one type, whichever networks hold their proteins.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import owned_spans, spans


class ProteinSets:
    """`members` holds each set's proteins in ascending order, set after set. No set is empty."""

    def __init__(self, members: np.ndarray, sizes: np.ndarray) -> None:
        self.members, self.sizes = members.astype(np.intp, copy=False), sizes.astype(np.intp, copy=False)

    @classmethod
    def of(cls, sets: Iterable[Iterable[int]]) -> "ProteinSets":
        listed = [sorted(members) for members in sets]
        return cls(np.fromiter(chain(*listed), np.intp), np.fromiter(map(len, listed), np.intp))

    @classmethod
    def of_rows(cls, rows: np.ndarray) -> "ProteinSets":
        """From sets of one size, one per row."""
        return cls(np.sort(rows, axis=1).ravel(), np.full(len(rows), rows.shape[1]))

    @classmethod
    def of_pairs(cls, owner: np.ndarray, protein: np.ndarray) -> "ProteinSets":
        """From the set and the protein of each membership, in any order. Sets come in order of `owner`."""
        span = protein.max(initial=0) + 1
        sizes = np.bincount(owner)
        return cls(np.sort(owner * span + protein) % span, sizes[sizes > 0])

    @classmethod
    def joined(cls, parts: Sequence["ProteinSets"]) -> "ProteinSets":
        return cls(np.concatenate([p.members for p in parts]), np.concatenate([p.sizes for p in parts]))

    def __len__(self) -> int:
        return len(self.sizes)

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        members = tuple(self.members.tolist())
        return (members[start:end] for start, end in pairwise([*self.starts.tolist(), len(members)]))

    def __getitem__(self, chosen: np.ndarray | slice) -> "ProteinSets":
        """The sets that a slice, a mask or an array of numbers chooses."""
        return ProteinSets(self.members[spans(self.starts[chosen], self.sizes[chosen])], self.sizes[chosen])

    @cached_property
    def starts(self) -> np.ndarray:
        """Where each set begins in `members`."""
        return self.sizes.cumsum() - self.sizes

    @cached_property
    def owner(self) -> np.ndarray:
        """The set of each of `members`."""
        return np.arange(len(self)).repeat(self.sizes)

    def members_of(self, number: int) -> list[int]:
        return self.members[self.starts[number] :][: self.sizes[number]].tolist()

    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """The two positions in `members` of every pair within a set, set after set."""
        following = np.arange(len(self.members)) + 1
        return owned_spans(following, (self.starts + self.sizes)[self.owner] - following)

    def earlier_holders(self) -> np.ndarray:
        """For each of `members`, how many earlier sets have that protein."""
        by_protein = np.argsort(self.members, kind="stable")
        holders = np.bincount(self.members)
        earlier = np.empty_like(self.members)
        earlier[by_protein] = spans(np.zeros_like(holders), holders)
        return earlier

    # Each of these turns a value for each of `members` into one for each set.
    def total(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.owner, values, len(self))

    def mean(self, values: np.ndarray) -> np.ndarray:
        return self.total(values) / self.sizes

    def least(self, values: np.ndarray) -> np.ndarray:
        return np.minimum.reduceat(values, self.starts)

    def most(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, self.starts)

    def among(self, others: "ProteinSets") -> np.ndarray:
        """A mask of the sets that are one of `others`, member for member."""
        wanted = set(others)
        return np.fromiter((members in wanted for members in self), bool, len(self))

    def distinct(self) -> "ProteinSets":
        """Each set once, where it first stands."""
        first: dict[tuple[int, ...], int] = {}
        return self[np.array([first.setdefault(members, k) == k for k, members in enumerate(self)], bool)]

    def apart_from(self, others: "ProteinSets") -> np.ndarray:
        """A mask of the sets that have no protein in common with any of `others`."""
        return self.total(np.isin(self.members, others.members)) == 0


class Overlaps(NamedTuple):
    """Every pair of a set from one list and a set from another that have a protein in common."""

    first: np.ndarray
    second: np.ndarray
    shared: np.ndarray  # proteins in common
    score: np.ndarray  # 1 for equal sets


def overlaps(first: ProteinSets, second: ProteinSets) -> Overlaps:
    """The pairs come in order of the first set, then the second."""
    by_protein = np.argsort(second.members, kind="stable")
    holders = np.bincount(second.members, minlength=first.members.max(initial=0) + 1)
    member, holder = owned_spans((holders.cumsum() - holders)[first.members], holders[first.members])
    keys = first.owner[member] * len(second) + second.owner[by_protein[holder]]
    pairs, shared = np.unique(keys, return_counts=True)
    a, b = np.divmod(pairs, max(len(second), 1))
    # eq: ω(A, B) = frac{|A ∩ B|^2}{|A| |B|}
    return Overlaps(a, b, shared, shared**2 / (first.sizes[a] * second.sizes[b]))


def nearest(sets: ProteinSets, others: ProteinSets) -> tuple[np.ndarray, np.ndarray]:
    """For each set, the first of `others` that overlaps it most, and that overlap; −1 and 0 if none does."""
    found = overlaps(sets, others)
    order = np.lexsort((-found.score, found.first))
    best = order[np.diff(found.first[order], prepend=-1) > 0]
    other, score = np.full(len(sets), -1), np.zeros(len(sets))
    other[found.first[best]], score[found.first[best]] = found.second[best], found.score[best]
    return other, score
