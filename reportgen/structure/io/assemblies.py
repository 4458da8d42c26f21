"""Which copies of a file's chains make up the structure: its first model, all its models, or an assembly."""

import numpy as np

from reportgen.core.errors import InputError
from reportgen.structure.io.records import MAX_COORDINATE, Copies, Parsed, Records, check_atom_count
from reportgen.structure.neighbours import pairs_within

OVERLAP_DISTANCE = 3.0  # Å; the Cα atoms of two real chains stay further apart
OVERLAP_SHARE = 0.1
MODELS_COMPARED = 10


def arrange(parsed: Parsed, assembly: int | None) -> tuple[Records, dict[str, int]]:
    """The records to use, and counts of what was done to get them."""
    records, counts = parsed.records, {}
    if (records.model != records.model[0]).any():
        models = np.unique(records.model)
        if b"NMR" not in parsed.method and not _overlap(records, models[:MODELS_COMPARED]):
            return records, {"models joined as one assembly": len(models)}
        records = records.take(np.flatnonzero(records.model == models[0]))
        counts["later models left out"] = len(models) - 1
    if assembly is None:
        return records, counts
    parts = parsed.assembly(assembly)
    if parts is not None:
        return _expand(records, parts), counts | {
            "assembly operators applied": sum(len(p.operators) for p in parts)
        }
    if assembly > 1:
        raise InputError(f"has no assembly {assembly}", "It describes none, so leave the assembly out")
    return records, counts | {"files that describe no assembly, used as they are": 1}


def _overlap(records: Records, models: np.ndarray) -> bool:
    """Whether later models lie on top of the first, as in an ensemble; copies in an assembly do not."""
    alpha = np.isin(records.name, [b" CA ", b"CA", b"CA  ", b"  CA"])
    xyz, model = records.xyz[alpha], np.repeat(records.model, records.size)[alpha]
    first = xyz[model == models[0]]
    for later in models[1:]:
        covered = pairs_within(first, xyz[model == later], OVERLAP_DISTANCE).i
        if len(np.unique(covered)) > OVERLAP_SHARE * len(first):
            return True
    return False


def _expand(records: Records, parts: list[Copies]) -> Records:
    units = np.char.strip(records.unit)
    sources, total = [], 0
    for part in parts:
        runs = np.flatnonzero(np.isin(units, part.units))
        total += int(records.size[runs].sum()) * len(part.operators)
        check_atom_count(total, "its assembly has")
        sources.append(records.take(runs))
    copies: list[Records] = []
    for source, part in zip(sources, parts):
        for operator in part.operators:
            if not np.abs(operator).max() < MAX_COORDINATE or abs(np.linalg.det(operator[:, :3]) - 1) > 0.05:
                raise InputError(
                    "an operator of its assembly is not a rotation and a shift", "Correct the file"
                )
            moved = source.xyz @ operator[:, :3].T + operator[:, 3]
            copies.append(source._replace(xyz=moved, model=np.full(len(source.size), len(copies))))
    if not total:
        raise InputError("its assembly lists none of its chains", "Leave the assembly out")
    return Records(*map(np.concatenate, zip(*copies)))
