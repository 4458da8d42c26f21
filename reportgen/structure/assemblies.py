"""Biological assemblies: the copies of a file's chains that its records list, and their names."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.structure.atoms import Structure, distinct_names
from reportgen.structure.limits import MAX_COORDINATE, check_atom_count
from reportgen.structure.neighbours import pairs_within
from reportgen.structure.source import JOINED_MODELS, Assemblies
from reportgen.structure.symmetry import moved

MAX_COPIES = 100_000  # of chains; the largest virus shells have under 10,000
SAME_PLACE = 0.1  # Å
IDENTITY = np.eye(4)


class Copy(NamedTuple):
    name: str
    chain: int  # of the file
    operator: np.ndarray  # 4 × 4; `IDENTITY` itself if the chain stays where it is

    @property
    def stays(self) -> bool:
        return self.operator is IDENTITY

    @property
    def placement(self) -> tuple[int, bytes]:
        """Equal for two listings of one copy."""
        return self.chain, (self.operator.round(6) + 0.0).tobytes()


def as_it_lies(structure: Structure) -> list[Copy]:
    return [Copy(name, chain, IDENTITY) for chain, name in enumerate(structure.chains)]


def described(structure: Structure) -> Assemblies:
    assemblies = structure.source.header.assemblies
    if isinstance(assemblies, InputError):
        raise assemblies
    return assemblies


def copies_in(structure: Structure, number: int, room: int = MAX_COPIES) -> list[Copy]:
    """An assembly of the file. Its first copy of chain A is A, and further ones are A-2, A-3 and so on."""
    units = structure.source.residues.unit[structure.residues.position[structure.chain_starts[:-1]]].tolist()
    placed: list[tuple[int, np.ndarray]] = []
    for part in described(structure)[number]:
        listed = set(part.units)
        chains = [chain for chain, unit in enumerate(units) if unit in listed]
        if len(placed) + len(chains) * len(part.operators) > room:
            raise InputError(f"its assemblies have more than the limit of {MAX_COPIES:,} chains")
        placed += [(chain, operator) for operator in _rigid(part.operators) for chain in chains]
    names = distinct_names([structure.chains[chain] for chain, _ in placed])
    return [Copy(name, *place) for name, place in zip(names, placed)]


def _rigid(operators: np.ndarray) -> list[np.ndarray]:
    finite = np.abs(operators).max() < MAX_COORDINATE
    if not finite or np.abs(np.linalg.det(operators[:, :3, :3]) - 1).max() > 0.05:
        raise InputError("an operator of its assembly is not a rotation and a shift", "Correct the file")
    stays = np.abs(operators - IDENTITY).max(axis=(1, 2)) < 1e-5
    return [IDENTITY if same else operator for operator, same in zip(operators, stays)]


def every_assembly(structure: Structure) -> dict[int, list[Copy]]:
    """All that hold a protein chain, under names that mean the same in each.

    A is the chain where the file has it. Its other copies are A-2, A-3 and so on, through all assemblies.
    """
    assemblies, room = {}, MAX_COPIES
    for number in sorted(described(structure)):
        if copies := copies_in(structure, number, room):
            assemblies[number] = copies
            room -= len(copies)
    listed = [*as_it_lies(structure), *(copy for copies in assemblies.values() for copy in copies)]
    chain_names = {copy.placement: structure.chains[copy.chain] for copy in listed}
    names = dict(zip(chain_names, distinct_names(list(chain_names.values()))))
    return {
        number: [copy._replace(name=names[copy.placement]) for copy in copies]
        for number, copies in assemblies.items()
    }


def usable(structure: Structure) -> tuple[dict[int, list[Copy]], dict[str, int]]:
    """`every_assembly`; or none, with a count that says why, if the records do not fit the file."""
    try:
        assemblies = every_assembly(structure)
    except InputError as error:
        return {}, {f"files used as they are, since {error.cause}": 1}
    if _already_built(
        structure, [copy for copies in assemblies.values() for copy in copies if not copy.stays]
    ):
        return {}, {"files that already hold their assembly, used as they are": 1}
    return assemblies, {}


def _already_built(structure: Structure, copies: list[Copy]) -> bool:
    """Whether a copy falls exactly on another chain: a program built the assembly and kept its records."""
    if not copies or len(structure.chains) == 1:
        return False
    chains = [structure.xyz[atoms] for atoms in structure.chain_atoms]
    first_atoms = np.array([moved(chains[copy.chain][:1], copy.operator)[0] for copy in copies])
    for k, other, _ in zip(*pairs_within(first_atoms, structure.xyz[structure.first_atoms[:-1]], SAME_PLACE)):
        placed = moved(chains[copies[k].chain], copies[k].operator)
        comparable = other != copies[k].chain and placed.shape == chains[other].shape
        if comparable and np.abs(placed - chains[other]).max() < SAME_PLACE:
            return True
    return False


def requested(structure: Structure, number: int) -> list[Copy] | None:
    """The assembly that a user asks for. None for a file that describes none, which is its own assembly 1."""
    numbers = list(described(structure))
    if not numbers and number == 1:
        return None
    if number not in numbers:
        listed = ", ".join(map(str, numbers[:30])) or "none, so leave the assembly out"
        raise InputError(f"has no assembly {number}", f"It describes {listed}")
    if copies := copies_in(structure, number):
        return copies
    raise InputError("its assembly lists none of its chains", "Leave the assembly out")


def note_on_use(structure: Structure, number: int) -> dict[str, int]:
    """What to count for a file whose assembly was asked for."""
    if parts := described(structure).get(number):
        return {"assembly operators applied": sum(len(part.operators) for part in parts)}
    return (
        {} if JOINED_MODELS in structure.counts else {"files that describe no assembly, used as they are": 1}
    )


def made_of(structure: Structure, copies: Sequence[Copy]) -> Structure:
    """The atoms of these copies. If any is moved, each residue is annotated with its `operator`."""
    chains = np.array([copy.chain for copy in copies])
    check_atom_count(int(np.diff(structure.first_atoms)[chains].sum()), "its assembly has")
    made = structure.take_chains(chains, [copy.name for copy in copies])
    if all(copy.stays for copy in copies):
        return made
    xyz = [moved(made.xyz[atoms], copy.operator) for atoms, copy in zip(made.chain_atoms, copies)]
    operators = np.array([copy.operator for copy in copies])
    return made.annotate_atoms(xyz=np.concatenate(xyz)).annotate_residues(operator=operators[made.chain])


def build(structure: Structure, number: int) -> Structure:
    """A whole assembly."""
    whole = made_of(structure, requested(structure, number) or as_it_lies(structure))
    sizes = {"chains": len(whole.chains), "residues": len(whole.residues), "atoms": len(whole)}
    return whole.counted(sizes | note_on_use(structure, number))
