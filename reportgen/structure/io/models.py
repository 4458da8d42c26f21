"""Several models: an ensemble or a trajectory, of which the first is used, or parts of one complex."""

from typing import NamedTuple

import numpy as np

from reportgen.structure.io.records import Parsed, Records
from reportgen.structure.neighbours import pairs_within
from reportgen.structure.source import JOINED_MODELS
from reportgen.structure.superposition import best_rotation

OVERLAP_DISTANCE = 3.0  # Å; the Cα atoms of two real chains stay further apart
OVERLAP_SHARE = 0.1
EXACT = 0.05  # Å; copies differ only by the rounding of their coordinates
MODELS_COMPARED = 10


class _Trace(NamedTuple):
    """A model's Cα atoms."""

    xyz: np.ndarray
    chains: list[str]
    residues: list[str]


def choose_models(parsed: Parsed) -> tuple[Parsed, dict[str, int]]:
    """The file with only the models to use, and counts of what was done."""
    records = parsed.records
    models = np.flatnonzero(np.bincount(records.runs.model))
    if len(models) == 1:
        return parsed, {}
    used = _models_used(parsed, _traces(records, models[:MODELS_COMPARED]))
    if used is None:
        built = parsed.header._replace(assemblies={})  # their operators have been applied
        return parsed._replace(header=built), {JOINED_MODELS: len(models)}
    kept = records.with_runs(np.flatnonzero(records.runs.model <= models[used - 1]))
    return parsed._replace(records=kept), {"later models left out": len(models) - used}


def _models_used(parsed: Parsed, traces: list[_Trace]) -> int | None:
    """One of an ensemble, two of a receptor that is followed by poses of its ligand, or None for all."""
    if "NMR" in parsed.header.method or _are_states(parsed, traces):
        return 1
    if len(traces) > 2 and not parsed.header.experimental and _are_poses(parsed, traces[1:]):
        return 2
    return None


def _are_poses(parsed: Parsed, traces: list[_Trace]) -> bool:
    return all(trace.residues == traces[0].residues for trace in traces) and _are_states(parsed, traces)


def _traces(records: Records, models: np.ndarray) -> list[_Trace]:
    alpha = np.flatnonzero(np.isin(records.atoms.name, [b" CA ", b"CA", b"CA  ", b"  CA"]))
    runs = records.runs.take(records.run_of_atom()[alpha])
    return [
        _Trace(records.atoms.xyz[alpha[own]], runs.unit[own].tolist(), runs.name[own].tolist())
        for own in (runs.model == model for model in models)
    ]


def _are_states(parsed: Parsed, traces: list[_Trace]) -> bool:
    """Whether the models show the same molecules at different moments, and not different molecules."""
    first, *later = traces
    if any(_overlap(first.xyz, other.xyz) for other in later):
        return True
    if not first.residues or any(
        (other.chains, other.residues) != (first.chains, first.residues) for other in later
    ):
        return False
    if parsed.header.joined_files and len(traces) == 2 and len(set(first.chains)) == 1:
        return False  # the files of a receptor and its ligand, joined end to end
    return not all(_is_copy(first.xyz, other.xyz, parsed.header.experimental) for other in later)


def _overlap(first: np.ndarray, other: np.ndarray) -> bool:
    covered = pairs_within(first, other, OVERLAP_DISTANCE).i
    return len(np.unique(covered)) > OVERLAP_SHARE * len(first)


def _is_copy(first: np.ndarray, other: np.ndarray, experimental: bool) -> bool:
    """Whether a model is the first under an exact rotation about some axis, as in an assembly.

    The assembly of an experiment may also be a fibre, whose copies advance along their axis.
    """
    a, b = first - first.mean(axis=0), other - other.mean(axis=0)
    rotation = best_rotation(first, other)
    if np.abs(a @ rotation.T - b).max() > EXACT:
        return False
    shift = other.mean(axis=0) - rotation @ first.mean(axis=0)
    _, turned, directions = np.linalg.svd(rotation - np.eye(3))  # the last direction is the axis
    return experimental or bool(turned[0] > 0.01 and abs(directions[-1] @ shift) < 10 * EXACT)
