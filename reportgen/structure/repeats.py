"""The distinct pairs of nearby chains in an entry's assemblies. No atom is looked at here."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from reportgen.structure import symmetry
from reportgen.structure.assemblies import Copy
from reportgen.structure.interface import TOUCHING

Two = tuple[Copy, Copy]


class Repeat(NamedTuple):
    """Two copies that may touch, standing for all the pairs that repeat them."""

    first: Copy
    second: Copy
    assembly: int | None  # the first that holds them
    copies: int  # how often it does


class Repeats:
    def __init__(self, spheres: symmetry.Spheres, assemblies: dict[int, list[Copy]]) -> None:
        self.spheres = spheres
        self.by_chains: dict[tuple[int, int], list[Repeat]] = {}
        for number, copies in assemblies.items():
            new = [
                repeat
                for repeat in self._classes(number, copies)
                if not self.like(repeat.first, repeat.second)
            ]
            for repeat in new:
                self.by_chains.setdefault(_chains_of(repeat.first, repeat.second), []).append(repeat)

    def like(self, first: Copy, second: Copy) -> Repeat | None:
        """The pair of an assembly that these two copies repeat, if any."""
        chains = _chains_of(first, second)
        known = self.by_chains.get(chains)
        if not known:
            return None
        poses = _poses([(first, second), *((repeat.first, repeat.second) for repeat in known)])
        same = symmetry.are_repeats(poses[1:], poses[0], self.spheres, chains)
        return known[int(same.argmax())] if same.any() else None

    def with_file(self, in_file: list[Copy]) -> list[Repeat]:
        """All of them, shown by the file's own chains where these repeat one; then the file's other pairs."""
        shown = {_key(repeat): repeat for alike in self.by_chains.values() for repeat in alike}
        outside = []
        for first, second in self._near(in_file):
            if repeat := self.like(first, second):
                shown[_key(repeat)] = repeat._replace(first=first, second=second)
            else:
                outside.append(Repeat(first, second, None, 1))
        return [*shown.values(), *outside]

    def _classes(self, number: int, listed: list[Copy]) -> Iterator[Repeat]:
        distinct: dict[tuple[int, bytes], Copy] = {}
        for copy in listed:
            distinct.setdefault(copy.placement, copy)
        groups: dict[tuple[int, int], list[Two]] = {}
        for pair in self._near(list(distinct.values())):
            groups.setdefault(_chains_of(*pair), []).append(pair)
        for chains, pairs in groups.items():
            for members in symmetry.repeat_classes(_poses(pairs), self.spheres, chains):
                # The pair that is shown has as many chains as possible where the file has them.
                first, second = max((pairs[k] for k in members), key=lambda two: two[0].stays + two[1].stays)
                yield Repeat(first, second, number, len(members))

    def _near(self, copies: list[Copy]) -> list[Two]:
        if len(copies) < 2:
            return []
        chain, operator = np.array([c.chain for c in copies]), np.array([c.operator for c in copies])
        near = symmetry.near_pairs(self.spheres, chain, operator, TOUCHING)
        return [(copies[i], copies[j]) for i, j in near.tolist()]


def _key(repeat: Repeat) -> tuple[str, str]:
    return repeat.first.name, repeat.second.name


def _chains_of(first: Copy, second: Copy) -> tuple[int, int]:
    return min(first.chain, second.chain), max(first.chain, second.chain)


def _poses(pairs: Sequence[Two]) -> np.ndarray:
    """For each pair, the pose of its later chain against its earlier one."""
    ordered = [(a.operator, b.operator) if a.chain <= b.chain else (b.operator, a.operator) for a, b in pairs]
    return symmetry.relative_pose(*np.array(ordered).swapaxes(0, 1))
