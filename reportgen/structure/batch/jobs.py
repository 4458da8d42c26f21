"""A prediction job: its best model or each one, with how many of the others agree."""

from dataclasses import replace
from pathlib import Path

from reportgen.core.cache import Cache
from reportgen.structure.batch.one_file import checksum, file_outcome
from reportgen.structure.batch.records import ERROR, Measure, Outcome, Prediction, Task, V
from reportgen.structure.predictions.agreement import Pose, agrees
from reportgen.structure.predictions.layouts import Job
from reportgen.structure.predictions.order import order_of


def job_outcomes(task: Task, job: Job, here: Path, measure: Measure[V], cache: Cache) -> list[Outcome[V]]:
    """Of the models that are not wanted, only the contacts are worked out, and no side file is read."""
    located = tuple(
        model._replace(path=str(here / model.path), folder=str(here / model.folder)) for model in job.models
    )
    as_given = {found.path: model.path for found, model in zip(located, job.models)}
    order = order_of(job._replace(folder=str(here / job.folder), models=located))
    wanted = order.models if task.all_models else order.best
    read = [
        file_outcome(task, Path(model.path), model, measure if model in wanted else None, cache)
        for model in order.models
    ]
    poses = [pose for _, pose in read if pose]
    digest = checksum("".join(outcome.sha256 for outcome, _ in read).encode())
    outcomes = []
    for rank, (model, (outcome, pose)) in enumerate(zip(order.models, read), 1):
        if model in wanted or outcome.status == ERROR:
            missing = [*model.missing, *filter(None, [outcome.foreign])]
            prediction = Prediction(job.name, job.predictor, rank, len(poses), missing)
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
