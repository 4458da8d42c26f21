"""Selections to paste into PyMOL and ChimeraX.

Both read what is pasted as commands. So a name from a file is written only if it is letters, digits, `_` and
`-`; a residue with any other name is left out.
"""

import re
from collections.abc import Iterable

from reportgen.structure.atoms import UNNAMED_CHAIN

Residue = tuple[str, int | str, str]  # chain, number and insertion code


def writable(residue: Residue) -> bool:
    chain, number, insertion = residue
    return bool(
        re.fullmatch(r"\w[\w-]*", chain, re.ASCII)
        and re.fullmatch(r"-?\d+[A-Za-z]?", f"{number}{insertion}", re.ASCII)
    )


def _by_chain(residues: Iterable[Residue]) -> dict[str, list[str]]:
    chains: dict[str, list[str]] = {}
    for chain, number, insertion in filter(writable, residues):
        chains.setdefault("" if chain == UNNAMED_CHAIN else chain, []).append(f"{number}{insertion}")
    return chains


def pymol(name: str, residues: Iterable[Residue]) -> str:
    """A negative number needs a backslash, or it would be read as a range."""
    terms = [
        f'(chain "{chain}" and resi ' + "+".join(numbers).replace("-", "\\-") + ")"
        for chain, numbers in _by_chain(residues).items()
    ]
    return f"select {name}, {' or '.join(terms)}" if terms else ""


def chimerax(name: str, residues: Iterable[Residue]) -> str:
    """A chain with a hyphen is named by its attribute, or it would be read as a range."""
    terms = [
        (f"/{chain}" if chain.isalnum() else f'//chain_id="{chain or " "}"') + f":{','.join(numbers)}"
        for chain, numbers in _by_chain(residues).items()
    ]
    return f"name frozen {name} {' | '.join(terms)}; select {name}" if terms else ""
