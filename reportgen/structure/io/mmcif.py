"""The mmCIF format: atoms under the author's chain names and numbers, parents and assemblies."""

import math
import re
from functools import partial

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.core.errors import InputError
from reportgen.structure.atoms import RESIDUE_FIELDS, text
from reportgen.structure.io import records
from reportgen.structure.io.cif import MAX_WIDTH, Category
from reportgen.structure.io.decimals import numbers
from reportgen.structure.io.records import Copies, Parsed, Records, characters

MAX_OPERATORS = 100_000  # in one assembly; large virus shells have a few thousand
_REQUIRED = (
    ("cartn_x",),
    ("cartn_y",),
    ("cartn_z",),
    ("label_atom_id", "auth_atom_id"),
    ("label_comp_id", "auth_comp_id"),
)


def parse(content: bytes) -> Parsed:
    content = b"".join([b"\n", content, b"\n", b" " * MAX_WIDTH])
    atoms = Category(content, "atom_site")
    if not len(atoms):
        raise InputError(
            "has no atoms: its _atom_site table is missing or truncated", "Give a file of coordinates"
        )
    records.check_atom_count(len(atoms))
    for items in _REQUIRED:
        if not any(item in atoms.items for item in items):
            raise InputError(f"lacks the column _atom_site.{items[0]}", "Export the file again")
    open_end = _open_end(content, atoms)
    method = b" ".join(Category(content, "exptl").values("method")).upper()
    return Parsed(_records(atoms), method, partial(_parents, content), partial(_assembly, content), open_end)


def _open_end(content: bytes, atoms: Category) -> str:
    """An archive file closes every table with `#`, so one that ends on an atom was cut between two rows."""
    if content[atoms.ends[-1, -1] :].strip():
        return ""
    closes_tables = content[max(atoms.start - 20, 0) : atoms.start].split()[-2:] == [b"#", b"loop_"]
    if closes_tables and b"\n_entity_poly_seq." in content:
        raise records.stops_early("#")
    return "#"


def _records(atoms: Category) -> Records:
    columns = [atoms.column(item) for item in ("cartn_x", "cartn_y", "cartn_z", "b_iso_or_equiv")]
    values = numbers(np.concatenate(columns)).reshape(4, -1)
    xyz = values[:3].T.copy()
    records.check_coordinates(xyz, lambda atom: atoms.line_at(int(atoms.starts[atom, 0])))
    residue = {
        "name": atoms.column("label_comp_id", "auth_comp_id"),
        "number": atoms.column("auth_seq_id", "label_seq_id"),
        "insertion": atoms.column("pdbx_pdb_ins_code"),
        "position": atoms.column("label_seq_id"),
        "chain": atoms.column("auth_asym_id", "label_asym_id"),
        "unit": atoms.column("label_asym_id", "auth_asym_id"),
        "model": atoms.column("pdbx_pdb_model_num"),
    }
    words = [word for column in residue.values() for word in column.view("<u8").reshape(len(atoms), -1).T]
    runs = run_starts(*words)
    labels = np.empty(len(runs), RESIDUE_FIELDS)
    for field in ("name", "number", "insertion"):
        labels[field] = residue[field][runs]
    _, first, model = np.unique(residue["model"][runs], return_index=True, return_inverse=True)
    return Records(
        name=atoms.column("label_atom_id", "auth_atom_id").astype("S4"),
        alternate=characters(atoms.column("label_alt_id"))[:, 0],
        occupancy=atoms.column("occupancy"),
        b_factor=values[3],
        xyz=xyz,
        size=records.run_sizes(runs, len(atoms)),
        labels=labels,
        chain=residue["chain"][runs],
        unit=residue["unit"][runs],
        hetero=atoms.column("group_pdb")[runs] == b"HETATM",
        model=first[model],
        piece=np.zeros(len(runs), int),
    )


def _parents(content: bytes) -> dict[bytes, bytes]:
    components, modified = Category(content, "chem_comp"), Category(content, "pdbx_struct_mod_residue")
    return {
        **dict(zip(components.values("id"), components.values("mon_nstd_parent_comp_id"))),
        **dict(zip(modified.values("auth_comp_id"), modified.values("parent_comp_id"))),
        **dict(zip(modified.values("label_comp_id"), modified.values("parent_comp_id"))),
    }


def _assembly(content: bytes, number: int) -> list[Copies] | None:
    parts, listed = Category(content, "pdbx_struct_assembly_gen"), Category(content, "pdbx_struct_oper_list")
    if not len(parts):
        return None
    described = parts.values("assembly_id")
    if b"%d" % number not in described:
        raise records.no_such_assembly(number, list(dict.fromkeys(described)))
    matrices = np.tile(np.eye(4), (len(listed), 1, 1))
    for i in range(3):
        for j, item in enumerate([*(f"matrix[{i + 1}][{k}]" for k in "123"), f"vector[{i + 1}]"]):
            matrices[:, i, j] = numbers(listed.column(item))
    operators = dict(zip(listed.values("id"), matrices))
    copies, room = [], MAX_OPERATORS
    for name, expression, units in zip(
        described, parts.values("oper_expression"), parts.values("asym_id_list")
    ):
        if name == b"%d" % number:
            copies.append(Copies(units.replace(b",", b" ").split(), _product(expression, operators, room)))
            room -= len(copies[-1].operators)
    return copies


def _product(expression: bytes, operators: dict[bytes, np.ndarray], room: int) -> np.ndarray:
    """The operators of expressions like `1,2`, `(1-60)` or `(X0)(1-5,7)`; the last bracket acts first."""
    product = np.eye(4)[None]
    for bracket in re.findall(rb"[^()]+", b"".join(expression.split())):
        names: list[bytes] = []
        for term in bracket.split(b","):
            span = re.fullmatch(rb"(\d{1,9})-(\d{1,9})", term)
            serials = range(int(span[1]), int(span[2]) + 1) if span else range(1)
            if math.prod([len(product), len(names) + len(serials)]) > room:
                raise InputError(f"its assembly has more than the limit of {MAX_OPERATORS:,} operators")
            names += [b"%d" % serial for serial in serials] if span else [term]
        if not names or not all(name in operators for name in names):
            raise InputError(
                f"its assembly uses operators '{text(bracket[:40])}' that it does not list", records.TRUNCATED
            )
        product = (product[:, None] @ np.array([operators[name] for name in names])).reshape(-1, 4, 4)
    return product[:, :3]
