"""Families of interfaces: rows so alike that testing on one after training on another would prove nothing.

A row that names its family stays in it. Any other row is linked to the rows that share a key with it (the
same file, or the same entry), and to those with a chain that is related to one of its own. A family is
everything joined by names and links, however indirectly.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, count

SHORTEST = 30  # residues; shorter chains are alike by chance
Link = tuple[Hashable, Hashable]


def long_chains(sequences: Iterable[Iterable[str]]) -> list[str]:
    """The distinct sequences of all rows that are long enough to be compared."""
    return sorted({sequence for row in sequences for sequence in row if len(sequence) >= SHORTEST})


def family_of_each(
    names: Sequence[str], keys: Sequence[Sequence[Hashable]], related: Iterable[Link]
) -> list[str]:
    """Each row's family, from the name that it gives ("" for none), its keys, and the related keys.

    Names that differ in letter case are one. Named families that an unnamed row joins become `a + b`, and the
    families with no name are f1, f2 and so on, as they appear.
    """
    spelling = {name.casefold(): name for name in reversed(names) if name}
    by_name = ((row, name.casefold()) for row, name in enumerate(names) if name)
    family = connected(len(names), chain(by_name, _row_links(names, keys, related)))
    given: dict[Hashable, set[str]] = {root: set() for root in family}
    for root, name in zip(family, names):
        if name:
            given[root].add(spelling[name.casefold()])
    unused = (f"f{number}" for number in count(1) if f"f{number}" not in spelling)
    title = {root: " + ".join(sorted(found)) or next(unused) for root, found in given.items()}
    return [title[root] for root in family]


def _row_links(
    names: Sequence[str], keys: Sequence[Sequence[Hashable]], related: Iterable[Link]
) -> Iterator[Link]:
    """For each two keys that are the same or related, link an unnamed row of either to the other's rows."""
    holders: dict[Hashable, list[int]] = defaultdict(list)
    for row, own in enumerate(keys):
        for key in own:
            holders[key].append(row)
    unnamed = {key: row for key, rows in holders.items() for row in rows if not names[row]}
    for a, b in chain(zip(holders, holders), related):
        for source, target in ((a, b), (b, a)):
            if source in unnamed:
                yield from ((unnamed[source], row) for row in holders[target])


def connected(rows: int, links: Iterable[Link]) -> list[Hashable]:
    """For each row, one item that stands for everything linked to it."""
    parent: dict[Hashable, Hashable] = {}

    def root(item: Hashable) -> Hashable:
        while parent.setdefault(item, item) != item:
            parent[item] = parent[parent[item]]
            item = parent[item]
        return item

    for a, b in links:
        parent[root(a)] = root(b)
    return list(map(root, range(rows)))
