"""Biological assemblies: copies of a file's chains, each placed by a rotation and a shift."""

from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.structure.atoms import Structure, distinct_names
from reportgen.structure.io.records import MAX_COORDINATE, check_atom_count
from reportgen.structure.source import Assemblies

MAX_COPIES = 100_000  # of chains, in one assembly; the largest virus shells have under 10,000


class Placed(NamedTuple):
    """Copies of chains: for each, its chain in the file and the operator (4 × 4) that places it."""

    chain: np.ndarray
    operator: np.ndarray


def moved(xyz: np.ndarray, operator: np.ndarray) -> np.ndarray:
    """Points (… × n × 3) under an operator G (… × 4 × 4), which is a rotation Q and a shift t."""
    # eq: G x = Q x + t
    return xyz @ operator[..., :3, :3].swapaxes(-1, -2) + operator[..., None, :3, 3]


def described(structure: Structure) -> Assemblies:
    assemblies = structure.source.header.assemblies
    if isinstance(assemblies, InputError):
        raise assemblies
    return assemblies


def placed_in(structure: Structure, number: int) -> Placed:
    """The copies that make up one of the assemblies that the file describes."""
    units = structure.source.residues.unit[structure.residues.position]
    chains, operators = [np.zeros(0, int)], [np.zeros((0, 4, 4))]
    count = 0
    for part in described(structure)[number]:
        _check_rigid(part.operators)
        listed = np.flatnonzero(np.bincount(structure.chain[np.isin(units, part.units)]))
        count += len(listed) * len(part.operators)
        if count > MAX_COPIES:
            raise InputError(f"its assembly has more than the limit of {MAX_COPIES:,} chains")
        chains.append(np.tile(listed, len(part.operators)))
        operators.append(np.repeat(part.operators, len(listed), axis=0))
    return Placed(np.concatenate(chains), np.concatenate(operators))


def _check_rigid(operators: np.ndarray) -> None:
    finite = np.abs(operators).max() < MAX_COORDINATE
    if not finite or np.abs(np.linalg.det(operators[:, :3, :3]) - 1).max() > 0.05:
        raise InputError("an operator of its assembly is not a rotation and a shift", "Correct the file")


def requested(structure: Structure, number: int) -> Placed | None:
    """The assembly that a user asks for. None for a file that describes none, which is its own assembly 1."""
    numbers = list(described(structure))
    if not numbers and number == 1:
        return None
    if number not in numbers:
        listed = ", ".join(map(str, numbers[:30])) or "none, so leave the assembly out"
        raise InputError(f"has no assembly {number}", f"It describes {listed}")
    placed = placed_in(structure, number)
    if not len(placed.chain):
        raise InputError("its assembly lists none of its chains", "Leave the assembly out")
    return placed


def copies(structure: Structure, placed: Placed, names: list[str]) -> Structure:
    """These copies, under these names."""
    sizes = np.diff(structure.starts[structure.chain_starts])
    check_atom_count(int(sizes[placed.chain].sum()), "its assembly has")
    picked = structure.take_chains(placed.chain, names)
    parts = [moved(picked.xyz[atoms], G) for atoms, G in zip(picked.chain_atoms, placed.operator)]
    return picked.annotate_atoms(xyz=np.concatenate(parts))


def names_of(structure: Structure, placed: Placed) -> list[str]:
    """The first copy of chain A is A, and further ones are A-2, A-3 and so on."""
    return distinct_names([structure.chains[chain] for chain in placed.chain.tolist()])


def build(structure: Structure, number: int) -> Structure:
    """A whole assembly."""
    placed = requested(structure, number)
    if placed is None:
        joined = "models joined as one assembly" in structure.counts
        return (
            structure
            if joined
            else structure.counted({"files that describe no assembly, used as they are": 1})
        )
    whole = copies(structure, placed, names_of(structure, placed))
    operators = sum(len(part.operators) for part in described(structure)[number])
    sizes = {"chains": len(whole.chains), "residues": len(whole.residues), "atoms": len(whole)}
    return whole.counted(sizes | {"assembly operators applied": operators})
