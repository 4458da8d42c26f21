"""From files to typed records: the one cached, parallel path behind every command that reads structures."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar, get_type_hints

from reportgen.core.cache import Cache
from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.typed import restorer
from reportgen.core.workers import Workers
from reportgen.structure import pairs
from reportgen.structure.interface import Interface
from reportgen.structure.io.archives import read_content
from reportgen.structure.io.readers import MAX_BYTES, parse_structure
from reportgen.structure.predictions import side_files
from reportgen.structure.predictions.agreement import Pose, agrees, pose_of
from reportgen.structure.predictions.confidence import Confidence, confidence_of
from reportgen.structure.predictions.declared import declared_of
from reportgen.structure.predictions.layouts import Job, Model
from reportgen.structure.predictions.order import order_of
from reportgen.structure.predictions.scores import PAE_CUTOFF

OK, NO_INTERFACE, NO_CALL, ERROR = "ok", "no interface", "no call", "error"
V = TypeVar("V")
# A function of a module. Its return annotation, a record that `core.typed` can restore, says what is cached.
Measure = Callable[[Interface], V]
# What one file can do to its reader. None of it may stop the other files.
_FAILURES = (ValueError, LookupError, ArithmeticError, MemoryError)


class Task(NamedTuple):
    """A structure file, or all the models of a prediction job."""

    path: PathLike | Job
    chains: str | None = None  # as "A,B:C"; None for each pair of chains that touch
    assembly: pairs.Choice = None
    pae_cutoff: float = PAE_CUTOFF
    all_models: bool = False


class Prediction(NamedTuple):
    """Where a predicted model comes from."""

    job: str
    predictor: str
    rank: int  # among the job's models; the predictor's best is 1
    models: int  # in the job, that could be read
    missing: list[str]  # the side files that it should have, by name


@dataclass(frozen=True)
class Measured(Generic[V]):
    """One interface, and what the measure made of it."""

    chains: str
    sides: list[list[str]]  # the same, as the names of each side's chains
    assembly: int | None  # these three as in `pairs.Pair`
    copies: int
    verdict: str | None
    confidence: Confidence | None  # None unless it is a model of a job
    value: V
    prediction: Prediction | None = None
    agreeing: int | None = None  # the job's models that have this interface, this one included


@dataclass(frozen=True)
class Outcome(Generic[V]):
    """What became of one file. There are no interfaces unless the status is `OK`."""

    file: str
    status: str
    cause: str = ""
    remedy: str = ""
    interfaces: list[Measured[V]] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)  # what was read and left out
    sha256: str = ""  # of the decompressed file and of all others that went into it, if they could be read
    apart: tuple[str, Confidence] | None = (
        None  # the chains and scores of a predicted pair that does not touch
    )
    prediction: Prediction | None = None

    @property
    def reason(self) -> str:
        """The status with its cause."""
        return f"{self.status}: {self.cause}" if self.cause else self.status

    @property
    def error(self) -> InputError:
        return InputError(self.cause, self.remedy, self.file)


class _Entry(NamedTuple):
    """What the cache keeps of a file: nothing that depends on where it lies."""

    status: str
    cause: str
    remedy: str
    counts: dict[str, int]
    # The first fields of `Measured`.
    interfaces: list[tuple[str, list[list[str]], int | None, int, str | None, Confidence | None, Any]]
    pose: Pose | None
    apart: tuple[str, Confidence] | None = None


def measure_files(
    tasks: Sequence[Task], measure: Measure[V], workers: Workers, cache: Cache
) -> Iterator[Outcome[V]]:
    """In order, an outcome per file; of a job, for the models that are wanted and those that are broken."""
    here = Path.cwd()  # a worker's own folder may be another
    work = partial(_outcomes, here=here, measure=measure, cache=cache)
    return chain.from_iterable(workers.map(work, tasks, "structures"))


def _outcomes(task: Task, here: Path, measure: Measure[V], cache: Cache) -> list[Outcome[V]]:
    if isinstance(task.path, Job):
        return _job_outcomes(task, task.path, here, measure, cache)
    outcome, _ = _file_outcome(task, here / task.path, None, measure, cache)
    return [replace(outcome, file=str(task.path))]


def _job_outcomes(task: Task, job: Job, here: Path, measure: Measure[V], cache: Cache) -> list[Outcome[V]]:
    """Of the models that are not wanted, only the contacts are worked out, and no side file is read."""
    located = tuple(model._replace(path=str(here / model.path)) for model in job.models)
    as_given = {found.path: model.path for found, model in zip(located, job.models)}
    order = order_of(job._replace(folder=str(here / job.folder), models=located))
    wanted = order.models if task.all_models else order.best
    read = [
        _file_outcome(task, Path(model.path), model, measure if model in wanted else None, cache)
        for model in order.models
    ]
    poses = [pose for _, pose in read if pose]
    digest = checksum("".join(outcome.sha256 for outcome, _ in read).encode())
    outcomes = []
    for rank, (model, (outcome, pose)) in enumerate(zip(order.models, read), 1):
        if model in wanted or outcome.status == ERROR:
            prediction = Prediction(job.name, job.predictor, rank, len(poses), model.missing)
            interfaces = [
                replace(one, prediction=prediction, agreeing=_agreeing(pose, one.sides, poses))
                for one in outcome.interfaces
            ]
            outcome = replace(outcome, file=as_given[model.path], sha256=digest)
            outcomes.append(replace(outcome, interfaces=interfaces, prediction=prediction))
    return outcomes


def _agreeing(pose: Pose | None, sides: list[list[str]], poses: list[Pose]) -> int:
    assert pose
    return sum(other is pose or agrees(pose, sides, other) for other in poses)


def checksum(content: bytes) -> str:
    """The same for a text whichever line ends git gave it. Arrays, which hold zero bytes, go as they are."""
    if b"\r" in content and b"\0" not in content:
        content = content.replace(b"\r\n", b"\n")
    return hashlib.sha256(content).hexdigest()


def _file_outcome(
    task: Task, path: Path, model: Model | None, measure: Measure[V] | None, cache: Cache
) -> tuple[Outcome[V], Pose | None]:
    """`model` is given for a file of a job. With no `measure`, only its pose is found."""
    digest = ""
    try:
        content = read_content(path, MAX_BYTES)
        sides = side_files.read_all(model) if model and measure else {}
        digest = checksum(content) + "".join(f" {name} {checksum(side)}" for name, side in sides.items())
        name = measure and f"{measure.__module__}.{measure.__qualname__}"
        key = model and Path(model.key).name
        options = repr((name, task.chains, task.assembly, task.pae_cutoff, key))
        compute = partial(_entry, content, sides, task, model, measure)
        entry: _Entry = restorer(_Entry)(cache.get(digest.encode(errors="replace"), options, compute))
    except _FAILURES as failure:
        return Outcome(str(path), ERROR, *_cause_and_remedy(failure), sha256=digest), None
    restore = restorer(get_type_hints(measure)["return"] if measure else None)
    interfaces = [Measured(*one[:-1], restore(one[-1])) for one in entry.interfaces]
    return Outcome(str(path), *entry[:3], interfaces, entry.counts, digest, entry.apart), entry.pose


def _cause_and_remedy(failure: Exception) -> tuple[str, str]:
    if isinstance(failure, InputError):
        return f"line {failure.line}: {failure.cause}" if failure.line else failure.cause, failure.remedy
    if isinstance(failure, MemoryError):
        return "out of memory", "Choose fewer chains, or lower --jobs"
    return f"could not be measured ({failure!r})", "Please report this fault"


def _entry(
    content: bytes, sides: Mapping[str, bytes], task: Task, model: Model | None, measure: Measure[V] | None
) -> _Entry:
    structure = parse_structure(content)
    entry = _Entry(OK, "", "", structure.counts, [], pose_of(structure) if model else None)
    if measure is None:
        return entry
    declared = declared_of(structure, model, sides) if model and len(structure.chains) > 1 else None
    if declared is not None:
        structure = declared.annotate(structure)
    try:
        for pair in pairs.find(structure, task.chains, task.assembly or ("none" if model else None)):
            interface = pair.interface
            confidence = None if declared is None else confidence_of(interface, declared, task.pae_cutoff)
            names = [list(side.chains) for side in interface.sides]
            about = interface.chains, names, pair.assembly, pair.copies, pair.verdict, confidence
            entry.interfaces.append((*about, measure(interface)))
    except (pairs.NoInterface, pairs.OnlyTraces) as error:
        status = NO_INTERFACE if isinstance(error, pairs.NoInterface) else NO_CALL
        if declared is not None and len(structure.chains) == 2:
            dimer = Interface(*(structure.select([name]) for name in structure.chains))
            entry = entry._replace(apart=(dimer.chains, confidence_of(dimer, declared, task.pae_cutoff)))
        return entry._replace(status=status, cause=error.cause, remedy=error.remedy)
    return entry
