"""Families of interfaces: rows so alike that testing on one after training on another would prove nothing.

Two rows are linked when they share a key (the same file, the same entry, a family that the user named), or
when a chain of one resembles a chain of the other. A family is everything joined by links, however
indirectly.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import chain

WORD = 5  # residues
SHORTEST = 30  # residues; shorter chains share words by chance
SHARE = 0.15


def words_of(sequence: str) -> set[str]:
    return {sequence[k : k + WORD] for k in range(len(sequence) - WORD + 1)}


def related(sequences: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The pairs of sequences that share over 15% of the shorter one's words of five residues."""
    holders: dict[str, list[int]] = defaultdict(list)
    sizes: list[int] = []
    for b, sequence in enumerate(sequences):
        words = words_of(sequence)
        sizes.append(len(words))
        for a, shared in Counter(chain.from_iterable(holders[word] for word in words)).items():
            # eq: |W_a ∩ W_b| > 0.15 min(|W_a|, |W_b|)
            if shared > SHARE * min(sizes[a], sizes[b]):
                yield sequences[a], sequence
        for word in words:
            holders[word].append(b)


def families(keys: Sequence[Sequence[Hashable]], sequences: Sequence[Sequence[str]]) -> list[int]:
    """From each row's keys and its chains' sequences to its family, numbered from 1 as they appear."""
    parent: dict[Hashable, Hashable] = {}

    def root(item: Hashable) -> Hashable:
        while parent.setdefault(item, item) != item:
            parent[item] = parent[parent[item]]
            item = parent[item]
        return item

    long = [[sequence for sequence in row if len(sequence) >= SHORTEST] for row in sequences]
    owned = ((row, item) for row, (own, chains) in enumerate(zip(keys, long)) for item in (*own, *chains))
    for a, b in chain(owned, related(sorted(set(chain.from_iterable(long))))):
        parent[root(a)] = root(b)
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(root(row), len(numbers) + 1) for row in range(len(keys))]
