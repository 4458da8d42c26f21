"""From a structure to its interfaces, each with what the entry's own records say of it.

A crystal structure's file holds an arbitrary piece of the crystal. Its records list the biological
assemblies: which chains, under which operators, make up each. A touching pair within an assembly is
biological, even if only symmetry makes it. A pair that touches in the file but lies in no assembly is a
crystal contact. The records say nothing of a chain that they never list, such as a docked partner.
"""

from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from typing import Literal, NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.structure import assemblies, symmetry
from reportgen.structure.assemblies import Copy
from reportgen.structure.atoms import Structure, no_such_chain
from reportgen.structure.interface import TOUCHING, Interface
from reportgen.structure.io.molecules import SHORT_LOOP, STEP
from reportgen.structure.neighbours import pairs_within
from reportgen.structure.repeats import Repeat, Repeats
from reportgen.structure.source import LATER_BLOCKS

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


def _side(structure: Structure, by_name: dict[str, Copy], *names: str) -> Structure:
    return assemblies.made_of(structure, [by_name[name] for name in names])


class Entry:
    """A file's chains, and the assemblies that are in use."""

    def __init__(self, structure: Structure, choice: Choice) -> None:
        self.structure, self.choice = structure, choice
        self.in_file = assemblies.as_it_lies(structure)
        self.assemblies: dict[int, list[Copy]] = {}
        if choice is None:
            self.assemblies, note = assemblies.usable(structure)
            structure.counts.update(note)
        elif choice != "none":
            if copies := assemblies.requested(structure, choice):
                self.assemblies, self.in_file = {choice: copies}, []
            structure.counts.update(assemblies.note_on_use(structure, choice))
        in_assemblies = [copy for copies in self.assemblies.values() for copy in copies]
        self.listed = {copy.chain for copy in in_assemblies}
        self.by_name = {copy.name: copy for copy in self.in_file + in_assemblies}
        self.is_trace = np.diff(structure.first_atoms) < 2 * np.diff(structure.chain_starts)
        self.side = lru_cache(16)(partial(_side, structure, self.by_name))

    @cached_property
    def repeats(self) -> Repeats:
        return Repeats(symmetry.bounding_spheres(self.structure), self.assemblies)

    def _verdict_without_assembly(self, *copies: Copy) -> Verdict | None:
        """A crystal contact, unless this is no crystal or the records never list one of the chains.

        A file that is itself an assembly lists none, and all that touches in it is biological.
        """
        header = self.structure.source.header
        if header.is_assembly and self.choice != "none":
            return "biological"
        listed = all(copy.chain in self.listed for copy in copies)
        return "crystal" if header.may_be_crystal and listed else None

    def _distinct_pairs(self) -> list[Repeat]:
        """Assembly by assembly, and then the pairs that only the file has."""
        rank = {name: k for k, name in enumerate(self.by_name)}
        return sorted(
            self.repeats.with_file(self.in_file),
            key=lambda pair: (
                pair.assembly is None,
                pair.assembly,
                rank[pair.first.name],
                rank[pair.second.name],
            ),
        )

    def every_pair(self) -> Iterator[Pair]:
        structure = self.structure
        self._check_enough_whole_chains()
        if len(structure.chains) > FEW_CHAINS:
            # The search refuses chains that are heaped on each other, where every pair would get a row.
            pairs_within(structure.xyz[structure.first_atoms[:-1]], structure.xyz, TOUCHING)
        found = False
        for first, second, assembly, copies in self._distinct_pairs():
            if self.is_trace[first.chain] or self.is_trace[second.chain]:
                continue
            interface = Interface(self.side(first.name), self.side(second.name))
            if interface.contact_count:
                found = True
                verdict = self._verdict_without_assembly(first, second) if assembly is None else "biological"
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
            return Pair(interface, None, 1, self._verdict_without_assembly(*receptor, *ligand))
        chains = (side.chain[residues] for side, residues in zip(interface.sides, interface.touching_pairs))
        for i, j in sorted(set(zip(*(column.tolist() for column in chains)))):
            if repeat := self.repeats.like(receptor[i], ligand[j]):
                copies = repeat.copies if len(receptor) == len(ligand) == 1 else 1
                return Pair(interface, repeat.assembly, copies, "biological")
        return Pair(interface, None, 1, self._verdict_without_assembly(*receptor, *ligand))

    def _nothing_touches(self, which: str) -> NoInterface:
        if len(self.by_name) > 1:
            return NoInterface(f"{which} do not touch", f"Sides touch when atoms are within {TOUCHING:g} Å")
        return NoInterface("only one protein chain", self._advice_on_one_chain())

    def _advice_on_one_chain(self) -> str:
        if self.choice is not None and self.structure.source.header.assemblies:
            return "If its partner is in another assembly, or is a copy, leave the assembly out"
        if LATER_BLOCKS in self.structure.counts:
            return "Only the first data block is read, so save the molecules as one object"
        if (start := _after_a_break(self.structure)) is not None:
            return f"If residue {start} starts a second molecule, give that one a chain name of its own"
        return "Give a file that holds its partner too, or the whole entry with its assembly records"


def _after_a_break(chain: Structure) -> int | str | None:
    """The number of the residue after the widest break, unless an experiment has merely missed a loop."""
    numbers = [number for _, number, _, _ in chain.identify()]
    steps = np.linalg.norm(np.diff(chain.xyz[chain.starts[:-1]], axis=0), axis=1)
    if steps.max(initial=0) <= STEP:
        return None
    before, after = numbers[steps.argmax()], numbers[steps.argmax() + 1]
    leaps = isinstance(before, int) and isinstance(after, int) and abs(after - before) > SHORT_LOOP
    return after if leaps or chain.predicted else None


def _only_traces(names: list[str]) -> OnlyTraces:
    cause = f"only Cα (CA) atoms in chain {', '.join(names[:10])}"
    return OnlyTraces(cause, "Energies and areas need a model with all heavy atoms")
