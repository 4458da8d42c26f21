"""One file's interfaces, measured once and cached under all the bytes that went into them."""

import hashlib
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, get_type_hints

from reportgen.core.cache import Cache
from reportgen.core.errors import InputError
from reportgen.core.typed import restorer
from reportgen.structure import pairs, partners
from reportgen.structure.atoms import Structure
from reportgen.structure.batch.records import (
    ERROR,
    NO_CALL,
    NO_INTERFACE,
    OK,
    Apart,
    Measure,
    Measured,
    Outcome,
    Task,
    V,
)
from reportgen.structure.interface import Interface
from reportgen.structure.io.archives import read_content
from reportgen.structure.io.readers import MAX_BYTES, parse_structure
from reportgen.structure.predictions import side_files
from reportgen.structure.predictions.agreement import Pose, pose_of
from reportgen.structure.predictions.confidence import Confidence, confidence_of
from reportgen.structure.predictions.declared import Declared, declared_of
from reportgen.structure.predictions.layouts import Model

# What one file can do to its reader. None of it may stop the other files.
_FAILURES = (ValueError, LookupError, ArithmeticError, MemoryError)


class _CachedInterface(NamedTuple):
    """The fields of `Measured` that one file decides."""

    chains: str
    sides: list[list[str]]
    assembly: int | None
    copies: int
    verdict: str | None
    confidence: Confidence | None
    value: Any  # the measure's record, or its JSON


class _CachedFile(NamedTuple):
    """Nothing in it depends on where the file lies."""

    counts: dict[str, int]
    pose: Pose | None
    interfaces: list[_CachedInterface]
    status: str = OK
    cause: str = ""
    remedy: str = ""
    apart: Apart | None = None
    foreign: str | None = None


def checksum(content: bytes) -> str:
    """The same for a text whichever line ends git gave it. Arrays, which hold zero bytes, go as they are."""
    if b"\r" in content and b"\0" not in content:
        content = content.replace(b"\r\n", b"\n")
    return hashlib.sha256(content).hexdigest()


def file_outcome(
    task: Task, path: Path, model: Model | None, measure: Measure[V] | None, cache: Cache
) -> tuple[Outcome[V], Pose | None]:
    """`model` is given for a file of a job. With no `measure`, only its pose is found."""
    digest = ""
    try:
        content = read_content(path, MAX_BYTES)
        beside = side_files.read_all(model) if model and measure else {}
        digest = checksum(content) + "".join(f" {name} {checksum(side)}" for name, side in beside.items())
        measure_name = measure and f"{measure.__module__}.{measure.__qualname__}"
        model_name = model and Path(model.key).name
        options = repr((measure_name, task.chains, task.assembly, task.pae_cutoff, model_name))
        compute = partial(_measure_file, content, beside, task, model, measure)
        found: _CachedFile = restorer(_CachedFile)(
            cache.get(digest.encode(errors="replace"), options, compute)
        )
    except _FAILURES as failure:
        return Outcome(str(path), ERROR, *_cause_and_remedy(failure), sha256=digest), None
    restore = restorer(get_type_hints(measure)["return"] if measure else None)
    interfaces: list[Measured[V]] = [
        Measured(**one._replace(value=restore(one.value))._asdict()) for one in found.interfaces
    ]
    outcome = Outcome(
        str(path),
        found.status,
        found.cause,
        found.remedy,
        interfaces,
        found.counts,
        digest,
        found.apart,
        found.foreign,
    )
    return outcome, found.pose


def _cause_and_remedy(failure: Exception) -> tuple[str, str]:
    if isinstance(failure, InputError):
        return f"line {failure.line}: {failure.cause}" if failure.line else failure.cause, failure.remedy
    if isinstance(failure, MemoryError):
        return "out of memory", "Choose fewer chains, or lower --jobs"
    return f"could not be measured ({failure!r})", "Please report this fault"


def _measure_file(
    content: bytes, beside: Mapping[str, bytes], task: Task, model: Model | None, measure: Measure[V] | None
) -> _CachedFile:
    structure = parse_structure(content)
    found = _CachedFile(structure.counts, pose_of(structure) if model else None, [])
    if measure is None:
        return found
    declared = declared_of(structure, model, beside) if model and len(structure.chains) > 1 else None
    if declared is not None:
        structure, found = declared.annotate(structure), found._replace(foreign=declared.foreign)
    if model and task.assembly is None:  # a prediction is no crystal, whatever records it has
        task = task._replace(assembly="none")
    try:
        return found._replace(interfaces=_measure_pairs(structure, task, declared, measure))
    except pairs.OnlyTraces as error:
        return found._replace(status=NO_CALL, cause=error.cause, remedy=error.remedy)
    except pairs.NoInterface as error:
        apart = None
        if declared is not None and len(structure.chains) == 2:
            dimer = Interface(*(structure.select([name]) for name in structure.chains))
            apart = Apart(dimer.chains, confidence_of(dimer, declared, task.pae_cutoff))
        return found._replace(status=NO_INTERFACE, cause=error.cause, remedy=error.remedy, apart=apart)


def _measure_pairs(
    structure: Structure, task: Task, declared: Declared | None, measure: Measure[V]
) -> list[_CachedInterface]:
    measured = []
    for pair in partners.find(structure, task.chains, task.assembly):
        interface = pair.interface
        measured.append(
            _CachedInterface(
                chains=interface.chains,
                sides=[list(side.chains) for side in interface.sides],
                assembly=pair.assembly,
                copies=pair.copies,
                verdict=pair.verdict,
                confidence=None if declared is None else confidence_of(interface, declared, task.pae_cutoff),
                value=measure(interface),
            )
        )
    return measured
