"""From files to typed records: the one cached, parallel path behind every command that reads structures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from reportgen.core.cache import Cache
from reportgen.core.workers import Workers
from reportgen.structure.batch.jobs import job_outcomes
from reportgen.structure.batch.one_file import checksum, file_outcome
from reportgen.structure.batch.records import (
    ERROR,
    NO_CALL,
    NO_INTERFACE,
    OK,
    Measure,
    Measured,
    Outcome,
    Prediction,
    Task,
    V,
)
from reportgen.structure.predictions.layouts import Job

__all__ = [
    "ERROR",
    "NO_CALL",
    "NO_INTERFACE",
    "OK",
    "Measure",
    "Measured",
    "Outcome",
    "Prediction",
    "Task",
    "V",
    "checksum",
    "measure_files",
]


def measure_files(
    tasks: Sequence[Task], measure: Measure[V], workers: Workers, cache: Cache
) -> Iterator[Outcome[V]]:
    """In order, an outcome per file; of a job, for the models that are wanted and those that are broken."""
    here = Path.cwd()  # a worker's own folder may be another
    work = partial(_outcomes, here=here, measure=measure, cache=cache)
    return chain.from_iterable(workers.map(work, tasks, "structures"))


def _outcomes(task: Task, here: Path, measure: Measure[V], cache: Cache) -> list[Outcome[V]]:
    if isinstance(task.path, Job):
        return job_outcomes(task, task.path, here, measure, cache)
    outcome, _ = file_outcome(task, here / task.path, None, measure, cache)
    return [replace(outcome, file=str(task.path))]
