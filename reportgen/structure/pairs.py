"""From a structure to its interfaces, each with what the entry's own records say of it.

A crystal structure's file holds an arbitrary piece of the crystal. Its records list the biological
assemblies: which chains, under which operators, make up each. A touching pair within an assembly is
biological, even if only symmetry makes it. A pair that touches in the file but lies in no assembly is a
crystal contact. The records say nothing of a chain that they never list, such as a docked partner.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.structure import assemblies, symmetry
from reportgen.structure.assemblies import Copy
from reportgen.structure.atoms import Structure, no_such_chain
from reportgen.structure.interface import TOUCHING, Interface
from reportgen.structure.io.molecules import LONGEST_LOOP
from reportgen.structure.neighbours import pairs_within

Verdict = Literal["biological", "crystal"]
Choice = int | Literal["none"] | None  # one assembly, the file as it lies, or all that the file describes
FEW_CHAINS = 10


class Pair(NamedTuple):
    interface: Interface
    assembly: int | None  # the first that holds it
    copies: int  # how often symmetry repeats it there
    verdict: Verdict | None  # None where the records say nothing


class NoInterface(InputError):
    """Nothing touches."""


class OnlyTraces(InputError):
    """The chains have too few atoms to be measured."""


class Repeat(NamedTuple):
    """Two copies that may touch, standing for all the pairs that repeat them."""

    first: Copy
    second: Copy
    assembly: int | None
    copies: int


def sides_of(chains: str) -> list[list[str]]:
    """The two lists of chain names in `A,B:C`."""
    sides = [[name.strip() for name in side.split(",")] for side in chains.split(":")]
    names = [name for side in sides for name in side]
    if len(sides) != 2 or not all(names):
        raise InputError(f"'{chains}' does not name two groups of chains", "Write them as A:B or A,B:C")
    if len(set(names)) < len(names):
        raise InputError(f"'{chains}' names a chain twice", "Name each chain once")
    return sides


def find(structure: Structure, chains: str | None = None, assembly: Choice = None) -> Iterator[Pair]:
    """Each pair of chains that touch, or the two groups that `chains` names.

    Raises `NoInterface` or `OnlyTraces` if there is none. What it does is added to `structure.counts`.
    """
    entry = Entry(structure, assembly)
    return iter([entry.named_pair(chains)]) if chains else entry.every_pair()


class Entry:
    """A file's chains, and the assemblies that are in use."""

    def __init__(self, structure: Structure, choice: Choice) -> None:
        self.structure, self.choice = structure, choice
        self.spheres = symmetry.bounding_spheres(structure)
        self.in_file = assemblies.as_it_lies(structure)
        self.assemblies: dict[int, list[Copy]] = {}
        if choice is None:
            self.assemblies = self._usable_assemblies()
        elif choice != "none":
            if copies := assemblies.requested(structure, choice):
                self.assemblies, self.in_file = {choice: copies}, []
            structure.counts.update(assemblies.note_on_use(structure, choice))
        in_assemblies = [copy for copies in self.assemblies.values() for copy in copies]
        self.listed = {copy.chain for copy in in_assemblies}
        self.by_name = {copy.name: copy for copy in self.in_file + in_assemblies}
        atoms, residues = np.diff(structure.starts[structure.chain_starts]), np.diff(structure.chain_starts)
        self.is_trace = atoms < 2 * residues

    def _usable_assemblies(self) -> dict[int, list[Copy]]:
        try:
            described = assemblies.every_assembly(self.structure)
        except InputError as error:
            self.structure.counts[f"files used as they are, since {error.cause}"] = 1
            return {}
        if any(self._already_built(copies) for copies in described.values()):
            self.structure.counts["files that already hold their assembly, used as they are"] = 1
            return {}
        return described

    def _already_built(self, copies: list[Copy]) -> bool:
        """Whether an operator puts a chain exactly on another: a program applied it, and kept the records."""
        xyz, atoms = self.structure.xyz, self.structure.chain_atoms
        copies = [copy for copy in copies if not copy.stays]
        if not copies:
            return False
        centres = [symmetry.moved(self.spheres.centre[[copy.chain]], copy.operator)[0] for copy in copies]
        for k, chain, _ in zip(*pairs_within(np.array(centres), self.spheres.centre, 0.1)):
            placed, there = symmetry.moved(xyz[atoms[copies[k].chain]], copies[k].operator), xyz[atoms[chain]]
            if (
                chain != copies[k].chain
                and placed.shape == there.shape
                and np.abs(placed - there).max() < 0.1
            ):
                return True
        return False

    @cached_property
    def repeats(self) -> dict[tuple[int, int], list[Repeat]]:
        """The distinct pairs in the assemblies, by their two chains."""
        found: dict[tuple[int, int], list[Repeat]] = {}
        for number, copies in self.assemblies.items():
            for repeat in self._repeats_in(number, copies):
                alike = found.setdefault(_chains_of(repeat.first, repeat.second), [])
                if not self._among(alike, repeat.first, repeat.second):
                    alike.append(repeat)
        return found

    def _repeats_in(self, number: int, listed: list[Copy]) -> Iterator[Repeat]:
        copies = list({copy.placement: copy for copy in reversed(listed)}.values())[::-1]
        groups: dict[tuple[int, int], list[tuple[Copy, Copy]]] = {}
        for pair in self._near(copies):
            groups.setdefault(_chains_of(*pair), []).append(pair)
        for chains, pairs in groups.items():
            for members in symmetry.repeat_classes(_poses(pairs), self.spheres, chains):
                # The pair that is shown has as many chains as possible where the file has them.
                first, second = max((pairs[k] for k in members), key=lambda two: two[0].stays + two[1].stays)
                yield Repeat(first, second, number, len(members))

    def _near(self, copies: list[Copy]) -> list[tuple[Copy, Copy]]:
        chain, operator = np.array([c.chain for c in copies], int), np.array([c.operator for c in copies])
        near = symmetry.near_pairs(self.spheres, chain, operator.reshape(-1, 4, 4), TOUCHING)
        return [(copies[i], copies[j]) for i, j in near.tolist()]

    def _among(self, repeats: Sequence[Repeat], first: Copy, second: Copy) -> Repeat | None:
        """The one of these, which are all of the same two chains, that a pair repeats."""
        if not repeats:
            return None
        poses = _poses([(first, second), *((repeat.first, repeat.second) for repeat in repeats)])
        same = symmetry.are_repeats(poses[1:], poses[0], self.spheres, _chains_of(first, second))
        return repeats[int(same.argmax())] if same.any() else None

    def _in_assembly(self, first: Copy, second: Copy) -> Repeat | None:
        return self._among(self.repeats.get(_chains_of(first, second), []), first, second)

    def _outside_assemblies(self, *copies: Copy) -> Verdict | None:
        """A crystal contact, unless this is no crystal or the records never list one of the chains."""
        header = self.structure.source.header
        in_crystal = header.crystal or not header.method
        return "crystal" if in_crystal and all(copy.chain in self.listed for copy in copies) else None

    def _distinct_pairs(self) -> list[Repeat]:
        """Assembly by assembly, and then the pairs that only the file has."""
        shown = {id(repeat): repeat for alike in self.repeats.values() for repeat in alike}
        outside = []
        for first, second in self._near(self.in_file):
            if repeat := self._in_assembly(first, second):
                shown[id(repeat)] = repeat._replace(first=first, second=second)
            else:
                outside.append(Repeat(first, second, None, 1))
        rank = {name: k for k, name in enumerate(self.by_name)}
        return (
            sorted(shown.values(), key=lambda r: (r.assembly, rank[r.first.name], rank[r.second.name]))
            + outside
        )

    def every_pair(self) -> Iterator[Pair]:
        structure = self.structure
        self._check_enough_whole_chains()
        if len(structure.chains) > FEW_CHAINS:
            # The search refuses chains that are heaped on each other, where every pair would get a row.
            pairs_within(
                structure.xyz[structure.starts[structure.chain_starts[:-1]]], structure.xyz, TOUCHING
            )
        side = lru_cache(16)(lambda name: assemblies.made_of(structure, [self.by_name[name]]))
        found = False
        for first, second, assembly, copies in self._distinct_pairs():
            if self.is_trace[first.chain] or self.is_trace[second.chain]:
                continue
            interface = Interface(side(first.name), side(second.name))
            if interface.contact_count:
                found = True
                verdict = self._outside_assemblies(first, second) if assembly is None else "biological"
                yield Pair(interface, assembly, copies, verdict)
        if not found:
            raise self._nothing_touches("the chains")

    def _check_enough_whole_chains(self) -> None:
        traces = [name for name, copy in self.by_name.items() if self.is_trace[copy.chain]]
        if traces:
            self.structure.counts["chains of CA atoms only left out"] = int(self.is_trace.sum())
            if len(self.by_name) - len(traces) < 2:
                raise _only_traces(traces)

    def named_pair(self, chains: str) -> Pair:
        """Names that do not touch as the entry has them are tried as each assembly has them."""
        sides = sides_of(chains)
        names = [*sides[0], *sides[1]]
        known = False
        for by_name in self._namings():
            if not all(name in by_name for name in names):
                continue
            known = True
            if traces := [name for name in names if self.is_trace[by_name[name].chain]]:
                raise _only_traces(traces)
            receptor, ligand = ([by_name[name] for name in side] for side in sides)
            interface = Interface(*(assemblies.made_of(self.structure, side) for side in (receptor, ligand)))
            if interface.contact_count:
                return self._judged(interface, receptor, ligand)
        if not known:
            raise no_such_chain(next(name for name in names if name not in self.by_name), list(self.by_name))
        raise self._nothing_touches(f"chains {chains}")

    def _namings(self) -> Iterator[dict[str, Copy]]:
        yield self.by_name
        if self.choice is None:
            for number in self.assemblies:
                yield {copy.name: copy for copy in assemblies.copies_in(self.structure, number)}

    def _judged(self, interface: Interface, receptor: list[Copy], ligand: list[Copy]) -> Pair:
        """Two groups are biological if any two of their chains that touch are."""
        if not self.assemblies:
            return Pair(interface, None, 1, None)
        chains = (side.chain[residues] for side, residues in zip(interface.sides, interface.touching_pairs))
        for i, j in sorted(set(zip(*(column.tolist() for column in chains)))):
            if repeat := self._in_assembly(receptor[i], ligand[j]):
                copies = repeat.copies if len(receptor) == len(ligand) == 1 else 1
                return Pair(interface, repeat.assembly, copies, "biological")
        return Pair(interface, None, 1, self._outside_assemblies(*receptor, *ligand))

    def _nothing_touches(self, which: str) -> NoInterface:
        if len(self.by_name) > 1:
            return NoInterface(f"{which} do not touch", f"Sides touch when atoms are within {TOUCHING:g} Å")
        return NoInterface("only one protein chain", self._advice_on_one_chain())

    def _advice_on_one_chain(self) -> str:
        if self.choice is not None and self.structure.source.header.assemblies:
            return "If its partner is in another assembly, or is a copy, leave the assembly out"
        numbers = [number for _, number, _, _ in self.structure.identify() if isinstance(number, int)]
        for before, after in zip(numbers, numbers[1:]):
            if abs(after - before) > LONGEST_LOOP:
                return f"If residue {after} starts a second molecule, give that one a chain name of its own"
        return "Give a file that holds its partner too, or the whole entry with its assembly records"


def _chains_of(first: Copy, second: Copy) -> tuple[int, int]:
    return min(first.chain, second.chain), max(first.chain, second.chain)


def _poses(pairs: Sequence[tuple[Copy, Copy]]) -> np.ndarray:
    """For each pair, the pose of its later chain against its earlier one."""
    ordered = [(a.operator, b.operator) if a.chain <= b.chain else (b.operator, a.operator) for a, b in pairs]
    return symmetry.relative_pose(*np.array(ordered).swapaxes(0, 1))


def _only_traces(names: list[str]) -> OnlyTraces:
    cause = f"only Cα (CA) atoms in chain {', '.join(names[:10])}"
    return OnlyTraces(cause, "Energies and areas need a model with all heavy atoms")
