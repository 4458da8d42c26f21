"""From the settings of `interface-classification` to its result."""

import hashlib
import json
from functools import partial

import numpy as np

from reportgen.core.errors import InputError
from reportgen.evaluation import learners
from reportgen.evaluation.nested import Learner
from reportgen.experiments import Context, Job
from reportgen.experiments.feature_study.dataset import Dataset, describe_work, plan_folds
from reportgen.experiments.feature_study.study import common_learners, run_study, tuned_rslda
from reportgen.experiments.interface_classification import model, report
from reportgen.experiments.interface_classification.paper import ENERGY_SETS, PAPER_M
from reportgen.experiments.interface_classification.settings import Settings
from reportgen.results.records import Input, Result
from reportgen.structure import features
from reportgen.structure.classification import labelled
from reportgen.structure.classification.labelled import Labelled
from reportgen.structure.classification.labels import OBLIGATE, TRANSIENT


def prepare(settings: Settings, context: Context) -> Job:
    source = settings.labels or settings.features
    if source is None or (settings.features and (settings.labels or settings.structures)):
        raise InputError("interface-classification takes either `labels` and `structures`, or `features`")
    if settings.features:
        found, role, layout = labelled.from_features(source.path), "features", "feature table"
    else:
        folder = settings.structures.path if settings.structures else source.path.parent
        found = labelled.from_structures(source.path, folder, context.workers, context.cache)
        role, layout = "labels", "label table, with the features of its structures"
    data = _dataset(found)
    folds = plan_folds(data, settings, source.path, "families")
    methods = _learners(found, data, settings)
    counts = {"interfaces": len(data.y), "obligate": data.y.sum(), "transient": (1 - data.y).sum()}
    counts["families"] = data.groups.max() + 1
    parsed = [part.tolist() if isinstance(part, np.ndarray) else part for part in found]
    digest = hashlib.sha256(json.dumps(parsed).encode()).hexdigest()

    def run() -> Result:
        result = report.result(run_study(data, settings, folds, methods, context.workers, PAPER_M), found)
        if settings.labels:
            result.tables["features"] = found.table()
        return result

    read = Input(role, source.name, layout, digest, {name: int(count) for name, count in counts.items()})
    return Job([read], describe_work(data, folds, len(methods)), run)


def _dataset(found: Labelled) -> Dataset:
    assert found.features is not None
    y = (found.labels == OBLIGATE).astype(int)
    about = {name: cells for name, cells in found.about.items() if any(cells) and name != "basis"}
    if "file" in about:
        about.pop("pdb_id", None)
    return Dataset(
        about=about,
        names=list(features.NAMES),
        X=found.features,
        classes=[TRANSIENT, OBLIGATE],
        y=y,
        positive=1,
        groups=np.unique(found.about["family"], return_inverse=True)[1],
        strata=y if found.homomer is None else 2 * y + found.homomer,
        standardise=False,
    )


def _learners(found: Labelled, data: Dataset, settings: Settings) -> dict[str, Learner]:
    methods = common_learners(data, settings)
    methods["rslda-28"] = partial(learners.fixed_rslda, data.X, settings.gamma, PAPER_M, False)
    methods |= {name: tuned_rslda(data, settings, columns) for name, columns in ENERGY_SETS.items()}
    if found.homomer is not None:
        methods["homomer-rule"] = partial(learners.rule, found.homomer.astype(int))
    if found.contacts is not None:
        methods["contact-count"] = partial(learners.centroid, found.contacts[:, None])
    if found.descriptors:
        methods[model.METHOD] = partial(model.learner, found)
    return methods
