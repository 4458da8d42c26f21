"""Selections to paste into PyMOL and ChimeraX, once the user has opened the file itself.

A viewer knows nothing of our chain names: it shows the file's own, one model at a time, and no symmetry
copies. So each residue gets an address in the file. Both viewers read what is pasted as commands, so a name
from a file is written only if it is letters, digits, `_` and `-`.
"""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from reportgen.structure.atoms import Structure
from reportgen.structure.source import Header

K = TypeVar("K", bound=Hashable)
COPIES = "reportgen_copy_"  # how the names of the objects that a selection makes in PyMOL begin


class Address(NamedTuple):
    chain: str  # as the file has it
    number: str  # with its insertion code
    segment: str = ""  # if it stands in for the chain
    state: int = 1  # its model
    part: int = 0  # instead, which of several files joined end to end; PyMOL makes an object of each
    among_copies: bool = False  # whether another selection in this file may make copies of its chain
    ranks: str = ""  # its atom records, as `first-last` from 0, if no name picks it out alone
    operator: str = ""  # if it lies in a symmetry copy: the new x, y and z in terms of the old


def locate(side: Structure, residues: Iterable[int]) -> list[Address]:
    """Where some residues of a structure, or of a side of an interface, lie in their file."""
    listed, header = side.source.residues, side.source.header
    models = np.unique(listed.model)
    numbers = np.char.add(listed.number, listed.insertion).tolist()
    segments = np.where(listed.chain == "", listed.segment, "").tolist()
    names = list(zip(listed.chain.tolist(), numbers, segments))
    # A residue whose alternates differ in type is listed again with no atoms of its own.
    uses = Counter(
        (name, model) for name, model, size in zip(names, listed.model.tolist(), listed.size) if size
    )
    among_copies = (len(models) > 1 and not header.joined_files) or _has_symmetry(header)
    addresses = []
    for residue in residues:
        run = side.residues.position[residue]
        (chain, number, segment), model = names[run], listed.model[run]
        serial = int(np.searchsorted(models, model)) + 1
        state, part = (1, serial) if header.joined_files else (serial, 0)
        address = Address(chain, number, segment, state, part, among_copies)
        if uses[names[run], model] > 1 or not _nameable(address, header.format):
            records = side.atoms.record[side.starts[residue] : side.starts[residue + 1]]
            records = records - listed.first_record[np.argmax(listed.model == model)]
            address = address._replace(ranks=f"{records.min()}-{records.max()}")
        if "operator" in side.residues and (side.residues.operator[residue] != np.eye(4)).any():
            address = address._replace(operator=_formula(side.residues.operator[residue]))
        addresses.append(address)
    return addresses


def _formula(operator: np.ndarray) -> str:
    rows = (zip(row, ("*x", "*y", "*z", "")) for row in operator[:3].round(6).tolist())
    return ", ".join("".join(f"{factor:+.10g}{axis}" for factor, axis in row if factor) for row in rows)


def _has_symmetry(header: Header) -> bool:
    assemblies = header.assemblies.values() if isinstance(header.assemblies, dict) else []
    return any((part.operators != np.eye(4)).any() for parts in assemblies for part in parts)


def _nameable(address: Address, file_format: str) -> bool:
    """PyMOL reads only one column of a PDB file's chain, and four of its residue number."""
    chain, number = (
        (r"\w?", r"(-\d{1,3}|\d{1,4})") if file_format == "PDB" else (r"(\w[\w-]*)?", r"-?\d{1,9}")
    )
    patterns = {chain: address.chain, number + "[A-Za-z]?": address.number, r"\w*": address.segment}
    return all(re.fullmatch(pattern, name, re.ASCII) for pattern, name in patterns.items())


def _grouped(addresses: Iterable[Address], key: Callable[[Address], K]) -> dict[K, list[Address]]:
    groups: dict[K, list[Address]] = {}
    for address in addresses:
        groups.setdefault(key(address), []).append(address)
    return groups


def pymol(name: str, addresses: Sequence[Address]) -> str:
    """A `select` command. Later models and symmetry copies first become objects of their own."""
    groups = _grouped(addresses, lambda address: (address.state, address.part, address.operator))
    commands, terms = [], []
    for (state, part, operator), members in groups.items():
        objects = f"model *_{part:04}" if part else f"not model {COPIES}*"
        if state > 1 or operator:
            copy = f"{COPIES}{zlib.crc32(f'{state} {operator}'.encode()):08x}"
            commands.append(f"create {copy}, {objects}, {state}, 1")
            if operator:
                commands.append(f"alter_state 1, {copy}, (x, y, z) = ({operator})")
            objects = f"model {copy}"
        term = _pymol_terms(members)
        terms.append(f"({objects} and ({term}))" if part or members[0].among_copies else term)
    return "\n".join([*commands, f"select {name}, {' or '.join(terms)}"]) if terms else ""


def _pymol_terms(addresses: Sequence[Address]) -> str:
    """A negative number needs a backslash, or it would be read as a range."""
    named = [address for address in addresses if not address.ranks]
    terms = []
    for (chain, segment), members in _grouped(
        named, lambda address: (address.chain, address.segment)
    ).items():
        numbers = "+".join(address.number for address in members).replace("-", "\\-")
        place = f'chain "" and segi "{segment}"' if segment else f'chain "{chain}"'
        terms.append(f"({place} and resi {numbers})")
    terms += [f"rank {address.ranks}" for address in addresses if address.ranks]
    return " or ".join(terms)


def writable(address: Address) -> bool:
    """Whether ChimeraX can name the residue."""
    return not (address.segment or address.part or address.ranks or address.operator) and address.state == 1


def chimerax(name: str, addresses: Sequence[Address]) -> str:
    """Empty unless it can name every residue. A chain with a hyphen would be read as a range."""
    if not addresses or not all(map(writable, addresses)):
        return ""
    terms = [
        (f"/{chain}" if chain.isalnum() else f'//chain_id="{chain or " "}"')
        + f":{','.join(address.number for address in members)}"
        for chain, members in _grouped(addresses, lambda address: address.chain).items()
    ]
    return f"name frozen {name} {' | '.join(terms)}; select {name}"
