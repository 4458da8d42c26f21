"""`kind: interface-classification`: obligate or transient, by the paper's method and by ours."""

import hashlib
import json
from dataclasses import dataclass
from functools import partial

import numpy as np

from reportgen.core.errors import InputError
from reportgen.evaluation import learners
from reportgen.evaluation.protocols import Answer, Fold, Learner
from reportgen.experiments import Context, Job
from reportgen.experiments.feature_study import validation
from reportgen.experiments.feature_study.validation import Dataset, FeatureStudy, StudySettings
from reportgen.experiments.interface_classification import report
from reportgen.experiments.interface_classification.paper import ENERGY_SETS, PAPER_M
from reportgen.results.sentences import Input, Result
from reportgen.spec.schema import Source, key
from reportgen.structure import features
from reportgen.structure.classification import classifier, labelled
from reportgen.structure.classification.labelled import Labelled


@dataclass(frozen=True, kw_only=True)
class Settings(StudySettings):
    labels: Source | None = key(
        "Label table: file or pdb_id, chains, label, and optionally family and basis", None
    )
    structures: Source | None = key(
        "Folder of the label table's structures; by default the table's own", None
    )
    features: Source | None = key("Feature table, in place of `labels` and `structures`", None)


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
    folds = validation.plan(data, settings, source.path, "families")
    methods = _learners(found, data, settings)
    counts = {"interfaces": len(data.y), "obligate": data.y.sum(), "transient": (1 - data.y).sum()}
    counts["families"] = data.groups.max() + 1
    parsed = [part.tolist() if isinstance(part, np.ndarray) else part for part in found]
    digest = hashlib.sha256(json.dumps(parsed).encode()).hexdigest()

    def run() -> Result:
        result = report.result(FeatureStudy(data, settings, folds, methods, context.workers, PAPER_M), found)
        if settings.labels:
            result.tables["features"] = found.table()
        return result

    read = Input(role, source.name, layout, digest, {name: int(count) for name, count in counts.items()})
    return Job([read], validation.describe_work(data, folds, len(methods)), run)


def _dataset(found: Labelled) -> Dataset:
    y = found.obligate.astype(int)
    about = {name: cells for name, cells in found.about.items() if any(cells) and name != "basis"}
    if "file" in about:
        about.pop("pdb_id", None)
    groups = np.unique(found.about["family"], return_inverse=True)[1]
    strata = y if found.homomer is None else 2 * y + found.homomer
    return Dataset(
        about, list(features.NAMES), found.features, ["transient", "obligate"], y, 1, groups, strata, False
    )


def _learners(found: Labelled, data: Dataset, settings: Settings) -> dict[str, Learner]:
    methods = validation.common_learners(data, settings)
    methods["rslda-28"] = partial(learners.fixed_rslda, data.X, settings.gamma, PAPER_M, False)
    methods |= {
        name: validation.tuned_rslda(data, settings, columns) for name, columns in ENERGY_SETS.items()
    }
    if found.homomer is not None:
        methods["homomer-rule"] = partial(learners.rule, found.homomer.astype(int))
    if found.contacts is not None:
        methods["contact-count"] = partial(learners.centroid, found.contacts[:, None])
    if found.descriptors:
        rows, _, _, homomer = found.training_set()
        methods[report.MODEL] = partial(_interface_model, np.array(rows), data.groups, homomer)
    return methods


def _interface_model(rows: np.ndarray, families: np.ndarray, homomer: np.ndarray, fold: Fold) -> Answer:
    model = classifier.fit(
        rows[fold.train].tolist(), fold.y, families[fold.train], homomer[fold.train], fold.seed
    )
    test = rows[fold.test].tolist()
    probability = model.probability(test)
    details = {"probability": probability, "unlike": model.unusual(test).any(axis=1), "model": model}
    return Answer((probability > 0.5).astype(int), {"penalty": model.training["penalty"]}, details)
