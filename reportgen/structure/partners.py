"""The whole partners behind a pair of chains.

An antibody's heavy chain never leaves an antigen alone: the light chain goes with it. So a third chain that
touches both chains of a pair belongs with one of them, if it has clearly more atom contacts with that one
than the two have with each other.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from reportgen.structure import pairs, symmetry
from reportgen.structure.atoms import Structure
from reportgen.structure.interface import TOUCHING, Interface
from reportgen.structure.neighbours import Pairs
from reportgen.structure.physics import surface

T = TypeVar("T")
FIRMER = 1.25  # times the contacts, so that the like interfaces of a ring do not take sides


def find(structure: Structure, chains: str | None, assembly: pairs.Choice) -> Iterator[pairs.Pair]:
    """`pairs.find`, with interfaces that know their complex. Named sides and crystal contacts have none."""
    if chains:
        yield from pairs.find(structure, chains, assembly)
        return
    among = Complex(pairs.Entry(structure, assembly))
    for pair in among.entry.every_pair():
        yield pair if pair.verdict == "crystal" else pair._replace(interface=PairInComplex(pair, among))


def whole_partners(interface: Interface) -> "Partners | None":
    """The interface between the whole partners, its sides in either order. None if this one is that."""
    if not isinstance(interface, PairInComplex):
        return None
    among, names = interface.among, interface.names
    sides = [[name] for name in names]
    for third in among.near_both(names, interface.assembly):
        holds = [among.touch(name, third).contacts for name in names]
        if min(holds) > 0 and max(holds) > FIRMER * interface.contact_count:
            sides[holds.index(max(holds))].append(third)
    if len(sides[0]) == len(sides[1]) == 1:
        return None
    first, second = sorted(map(sorted, sides))
    return Partners(first, second, among)


class Touch(NamedTuple):
    """Two chains alone."""

    contacts: int
    buried: dict[str, np.ndarray]  # by chain, each atom's area in Å²


class Complex:
    """The chains of one file. What is measured of a chain or a pair is shared by all who need it."""

    def __init__(self, entry: pairs.Entry) -> None:
        self.entry, self.side = entry, entry.side
        self._touches: dict[frozenset[str], Touch] = {}
        self.derived: dict[object, Any] = {}

    def touch(self, first: str, second: str, contacts: Pairs | None = None) -> Touch:
        """`contacts` spares the search, if the caller has them."""
        key = frozenset([first, second])
        if key not in self._touches:
            pair = Interface(self.side(first), self.side(second))
            if contacts is not None:
                pair.contacts = contacts
            buried = pair.buried if pair.contact_count else [np.zeros(len(side)) for side in pair.sides]
            self._touches[key] = Touch(pair.contact_count, dict(zip([first, second], buried)))
        return self._touches[key]

    def near_both(self, names: Sequence[str], assembly: int | None) -> list[str]:
        """The other chains of a pair's assembly whose bounding spheres reach both of its own."""
        listed = self.entry.in_file if assembly is None else self.entry.assemblies[assembly]
        copies = [copy for copy in listed if not self.entry.is_trace[copy.chain]]
        own = [k for k, copy in enumerate(copies) if copy.name in names]
        if len(own) < 2 or len(copies) < 3:
            return []
        chain, operator = [copy.chain for copy in copies], np.array([copy.operator for copy in copies])
        spheres = self.entry.repeats.spheres
        centre = symmetry.moved(spheres.centre[chain, None], operator)[:, 0]
        radius = spheres.radius[chain]
        gap = np.linalg.norm(centre[:, None] - centre[own], axis=2) - radius[:, None] - radius[own]
        near = (copy.name for copy, gaps in zip(copies, gap) if gaps.max() <= TOUCHING)
        return [name for name in dict.fromkeys(near) if name not in names]

    def left_bare(self, chains: Sequence[str], others: Sequence[str]) -> np.ndarray:
        """Each atom's accessible area beside all the others, from what each of them buries of it alone.

        Where three chains meet, an area that two of them cover is taken off twice. Such atoms have next to
        none left in any case, and no surface has to be worked out again.
        """
        areas = []
        for chain in chains:
            covered = sum(self.touch(chain, other).buried[chain] for other in others if other != chain)
            areas.append(np.maximum(surface.accessible(self.side(chain)) - covered, 0))
        return np.concatenate(areas)


class PairInComplex(Interface):
    def __init__(self, pair: pairs.Pair, among: Complex) -> None:
        self.names = [side.chains[0] for side in pair.interface.sides]
        super().__init__(*pair.interface.sides)
        self.contacts, self.assembly, self.among = pair.interface.contacts, pair.assembly, among

    @cached_property
    def buried(self) -> list[np.ndarray]:
        touch = self.among.touch(self.names[0], self.names[1], self.contacts)
        return [touch.buried[name] for name in self.names]


class Partners(Interface):
    """Two groups of a complex's chains."""

    def __init__(self, first: Sequence[str], second: Sequence[str], among: Complex) -> None:
        super().__init__(among.side(*first), among.side(*second))
        self.among = among

    def derived(self, function: Callable[[Interface], T]) -> T:
        """`function(self)`, computed once however many pairs have these partners."""
        key = function, self.receptor.chains, self.ligand.chains
        if key not in self.among.derived:
            self.among.derived[key] = function(self)
        return self.among.derived[key]

    @cached_property
    def accessible(self) -> list[np.ndarray]:
        return [self.among.left_bare(side.chains, side.chains) for side in self.sides]

    @cached_property
    def buried(self) -> list[np.ndarray]:
        everything = self.receptor.chains + self.ligand.chains
        bound = (self.among.left_bare(side.chains, everything) for side in self.sides)
        return [alone - left for alone, left in zip(self.accessible, bound)]
