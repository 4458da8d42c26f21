"""What `reportgen energy` reports of an interface, as plain values that can be cached."""

from typing import Any

import numpy as np

from reportgen.structure.interface import Interface

DECIMALS = 5
TOTALS = ("electrostatic", "desolvation", "total", "contacts")
RESIDUE_COLUMNS = ("side", "chain", "number", "insertion", "residue", "electrostatic", "desolvation", "total")


def rounded(values: Any, decimals: int = DECIMALS) -> Any:
    return (np.round(values, decimals) + 0.0).tolist()


def totals(interface: Interface) -> dict[str, Any]:
    electrostatic, desolvation = interface.electrostatic.sum(), interface.desolvation.sum()
    energies = rounded([electrostatic, desolvation, electrostatic + desolvation])
    return dict(zip(TOTALS, [*energies, interface.contact_count]))


def residue_rows(
    interface: Interface, which: int, residues: np.ndarray, decimals: int = DECIMALS
) -> list[list[Any]]:
    """`RESIDUE_COLUMNS` for some residues of the receptor (0) or the ligand (1)."""
    side = interface.sides[which]
    e, d = (
        matrix.sum(axis=1 - which)[residues] for matrix in (interface.electrostatic, interface.desolvation)
    )
    rows = zip(side.identify(residues), rounded(np.column_stack([e, d, e + d]), decimals))
    return [[("receptor", "ligand")[which], *identity, *energies] for identity, energies in rows]


def total_rows(interface: Interface) -> dict[str, Any]:
    return {"rows": [list(totals(interface).values())]}


def feature_rows(interface: Interface) -> dict[str, Any]:
    return {"rows": [[*totals(interface).values(), *rounded(interface.features)]]}


def all_residue_rows(interface: Interface) -> dict[str, Any]:
    sides = [residue_rows(interface, k, np.arange(len(side.chain))) for k, side in enumerate(interface.sides)]
    return {"rows": sides[0] + sides[1]}
