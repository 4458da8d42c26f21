"""The mmCIF format: atoms under the author's chain names and numbers, parents and assemblies."""

import re

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.core.errors import InputError
from reportgen.structure.annotations import Annotations
from reportgen.structure.io import records
from reportgen.structure.io.cif import Block, Loop, Table, read_blocks
from reportgen.structure.io.records import Parsed, Records, numbers, words
from reportgen.structure.limits import check_atom_count
from reportgen.structure.source import Assemblies, Copies, Header

MAX_OPERATORS = 100_000  # in all assemblies; large virus shells have a few thousand
_COORDINATES = ("cartn_x", "cartn_y", "cartn_z")
_ATOM_NAME, _RESIDUE_NAME = ("label_atom_id", "auth_atom_id"), ("label_comp_id", "auth_comp_id")


def parse(content: bytes) -> Parsed:
    block, *later = _with_atoms(read_blocks(content))
    sites = Table(block, "atom_site")
    check_atom_count(len(sites))
    for items in (*zip(_COORDINATES), _ATOM_NAME, _RESIDUE_NAME):
        if not any(item in sites for item in items):
            raise InputError(f"lacks the column _atom_site.{items[0]}", "Export the file again")
    loop = block["_atom_site.cartn_x"]
    open_end = _open_end(block, loop)
    method = " ".join(Table(block, "exptl").values("method")).upper()
    is_assembly = "_pdbx_chain_remapping.applied_operations" in block  # how the archive made its chains
    atoms, runs = _atoms(sites, loop), _runs(sites)
    return Parsed(
        Records(_with_plddt(atoms, runs, sites, block), runs),
        Header("mmCIF", method, records.or_fault(lambda: _assemblies(block)), is_assembly=is_assembly),
        _parents(block),
        open_end,
        len(later),
    )


def _with_atoms(blocks: list[Block]) -> list[Block]:
    """The first that has atoms, and the later ones that seem to."""
    for k, block in enumerate(blocks):
        if len(Table(block, "atom_site")):
            return [block, *(later for later in blocks[k + 1 :] if "_atom_site.cartn_x" in later)]
    raise InputError(
        "has no atoms: its _atom_site table is missing or truncated", "Give a file of coordinates"
    )


def _open_end(block: Block, atoms: Loop) -> str:
    """An archive file closes every table with `#`, so one that ends on an atom was cut between two rows."""
    if atoms.original[atoms.spans[-1, -1, 1] :].strip(b" \n\t'\""):
        return ""
    if "_entity_poly_seq.num" in block and re.search(rb"\n# *\nloop_\n_atom_site\.", atoms.original):
        raise records.stops_early("#")
    return "#"


def _atoms(sites: Table, loop: Loop) -> Annotations:
    xyz = np.column_stack([numbers(sites.column(item)) for item in _COORDINATES])
    records.check_coordinates(xyz, lambda atom: loop.line_at(int(loop.spans[atom, 0, 0])))
    return Annotations(
        name=sites.column(*_ATOM_NAME),
        alternate=sites.column("label_alt_id"),
        occupancy=sites.column("occupancy"),
        b_factor=numbers(sites.column("b_iso_or_equiv")),
        xyz=xyz,
        record=np.arange(len(sites)),
    )


def _with_plddt(atoms: Annotations, runs: Annotations, sites: Table, block: Block) -> Annotations:
    """ModelCIF names its measures of quality. A local one is listed by residue, or is the B-factor."""
    metrics = Table(block, "ma_qa_metric")
    rows = zip(*map(metrics.values, ("id", "mode", "type", "name")))
    local = {
        metric: "plddt" in f"{kind} {name}".lower()
        for metric, mode, kind, name in rows
        if mode.lower() == "local"
    }
    if not local:
        return atoms
    if not any(local.values()):
        return atoms.set(plddt=np.full(len(atoms), np.nan))
    scores = Table(block, "ma_qa_metric_local")
    columns = [scores.column(item).tolist() for item in ("metric_id", "label_asym_id", "label_seq_id")]
    by_residue: dict[tuple[bytes, bytes], float] = {}
    for metric, unit, number, value in zip(*columns, numbers(scores.column("metric_value")).tolist()):
        if local.get(metric.decode()):
            by_residue.setdefault((unit, number), value)  # the first model's
    residues = zip(
        *(sites.column(item)[runs.first_record].tolist() for item in ("label_asym_id", "label_seq_id"))
    )
    listed = np.array([by_residue.get(residue, np.nan) for residue in residues])
    return atoms.set(plddt=atoms.b_factor if np.isnan(listed).all() else listed.repeat(runs.size))


def _runs(sites: Table) -> Annotations:
    residue = {
        "name": sites.column(*_RESIDUE_NAME),
        "number": sites.column("auth_seq_id", "label_seq_id"),
        "insertion": sites.column("pdbx_pdb_ins_code"),
        "chain": sites.column("auth_asym_id", "label_asym_id"),
        "unit": sites.column("label_asym_id", "auth_asym_id"),
    }
    model = sites.column("pdbx_pdb_model_num")
    starts = run_starts(*residue.values(), sites.column("label_seq_id"), model)
    _, first_run, model_of_run = np.unique(model[starts], return_index=True, return_inverse=True)
    return Annotations(
        first_record=starts,
        size=np.diff(starts, append=len(sites)),
        **{name: words(column[starts]) for name, column in residue.items()},
        segment=np.full(len(starts), ""),
        hetero=sites.column("group_pdb")[starts] == b"HETATM",
        model=first_run[model_of_run],  # rises in the file's order
        piece=np.zeros(len(starts), int),
    )


def _parents(block: Block) -> dict[str, str]:
    parents: dict[str, str] = {}
    for category, name, parent in (
        ("chem_comp", "id", "mon_nstd_parent_comp_id"),
        ("pdbx_struct_mod_residue", "auth_comp_id", "parent_comp_id"),
        ("pdbx_struct_mod_residue", "label_comp_id", "parent_comp_id"),
    ):
        if f"_{category}.{parent}" in block:
            table = Table(block, category)
            parents.update(zip(table.values(name), table.values(parent)))
    return parents


def _assemblies(block: Block) -> Assemblies:
    """Those with a number. Others, such as a virus's `XAU`, are parts of its crystal."""
    parts, operators = Table(block, "pdbx_struct_assembly_gen"), _operators(block)
    assemblies: Assemblies = {}
    room = MAX_OPERATORS
    for name, expression, units in zip(
        *map(parts.values, ("assembly_id", "oper_expression", "asym_id_list"))
    ):
        if re.fullmatch(r"\d{1,9}", name):
            copies = Copies(units.replace(",", " ").split(), _product(expression, operators, room))
            assemblies.setdefault(int(name), []).append(copies)
            room -= len(copies.operators)
    return assemblies


def _operators(block: Block) -> dict[str, np.ndarray]:
    listed = Table(block, "pdbx_struct_oper_list")
    matrices = np.tile(np.eye(4), (len(listed), 1, 1))
    for i in range(3):
        for j in range(3):
            matrices[:, i, j] = numbers(listed.column(f"matrix[{i + 1}][{j + 1}]"))
        matrices[:, i, 3] = numbers(listed.column(f"vector[{i + 1}]"))
    return dict(zip(listed.values("id"), matrices))


def _product(expression: str, operators: dict[str, np.ndarray], room: int) -> np.ndarray:
    """The operators of expressions like `1,2`, `(1-60)` or `(X0)(1-5,7)`; the last bracket acts first."""
    product = np.eye(4)[None]
    for bracket in re.findall(r"[^()]+", "".join(expression.split())):
        names = _operator_names(bracket, room // len(product))
        if not names or not all(name in operators for name in names):
            cause = f"its assembly uses operators '{bracket[:40]}' that it does not list"
            raise InputError(cause, records.TRUNCATED)
        product = (product[:, None] @ np.array([operators[name] for name in names])).reshape(-1, 4, 4)
    return product


def _operator_names(bracket: str, room: int) -> list[str]:
    names: list[str] = []
    for term in bracket.split(","):
        span = re.fullmatch(r"(\d{1,9})-(\d{1,9})", term)
        listed = range(int(span[1]), int(span[2]) + 1) if span else [term]
        if len(names) + len(listed) > room:
            raise InputError(f"its assemblies have more than the limit of {MAX_OPERATORS:,} operators")
        names += map(str, listed)
    return names
