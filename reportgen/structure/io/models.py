"""Files of several models: an ensemble, of which the first is used, or the copies of one assembly."""

import numpy as np

from reportgen.structure.io.records import Parsed, Records
from reportgen.structure.neighbours import pairs_within
from reportgen.structure.source import JOINED_MODELS

OVERLAP_DISTANCE = 3.0  # Å; the Cα atoms of two real chains stay further apart
OVERLAP_SHARE = 0.1
MODELS_COMPARED = 10


def choose_models(parsed: Parsed) -> tuple[Parsed, dict[str, int]]:
    """The file with only the models to use, and counts of what was done."""
    records = parsed.records
    models = sorted(set(records.runs.model.tolist()))
    if len(models) == 1:
        return parsed, {}
    if "NMR" in parsed.header.method or _overlap(records, models[:MODELS_COMPARED]):
        first = records.with_runs(np.flatnonzero(records.runs.model == models[0]))
        return parsed._replace(records=first), {"later models left out": len(models) - 1}
    built = parsed.header._replace(assemblies={})  # their operators have been applied
    return parsed._replace(header=built), {JOINED_MODELS: len(models)}


def _overlap(records: Records, models: list[int]) -> bool:
    """Whether later models lie on top of the first, as in an ensemble; copies in an assembly do not."""
    alpha = np.isin(records.atoms.name, [b" CA ", b"CA", b"CA  ", b"  CA"])
    xyz, model = records.atoms.xyz[alpha], records.runs.model[records.run_of_atom()[alpha]]
    first = xyz[model == models[0]]
    for later in models[1:]:
        covered = pairs_within(first, xyz[model == later], OVERLAP_DISTANCE).i
        if len(np.unique(covered)) > OVERLAP_SHARE * len(first):
            return True
    return False
