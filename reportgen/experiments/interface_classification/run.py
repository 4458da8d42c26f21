"""From the settings of `interface-classification` to its result, which has one part or both.

`energies` is the paper's study of obligate against transient. `held_out` scores the interface model on the
rows marked `test`, or on crystal contacts.
"""

import filecmp
import hashlib
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.files import bundled
from reportgen.experiments import Context, Job
from reportgen.experiments.feature_study.dataset import HEADLINE_GROUPS, LEAST_GROUPS
from reportgen.experiments.interface_classification import energies, held_out, held_out_report, rows
from reportgen.experiments.interface_classification.settings import Settings
from reportgen.results.records import Input, Result
from reportgen.structure.classification import labelled
from reportgen.structure.classification.labelled import Labelled
from reportgen.structure.classification.labels import LABELS

BUNDLED_TABLES = ("interfaces.tsv.gz", "interface_contacts.tsv.gz")


class Facts(NamedTuple):
    labels: dict[str, int]  # the rows of each
    bundled: bool  # whether the table is one that the bundled model was developed on
    families_from: str
    largest_family: int
    recalled: int  # rows from the model-recalled list
    headline_groups: int
    held_out: held_out_report.HeldOutFacts | None
    energies: energies.EnergyFacts | None


def prepare(settings: Settings, context: Context) -> Job:
    found, source, path = _read(settings, context)
    is_bundled = _is_bundled(path)
    tested = held_out.marked_test(found, path)
    known = found.take(rows.obligate_or_transient(found).rows & ~tested)
    enough = rows.obligate_or_transient(known).least_families(rows.families(known)) >= LEAST_GROUPS
    studied = known.features is not None and enough
    scoring = held_out.plan(found, tested, settings, is_bundled, obligate_studied=studied)
    if not found.descriptors and not len(known.labels):
        cause = "has no obligate or transient row, and none of the descriptors that the other labels need"
        raise InputError(cause, "Give `labels` and `structures`, from which they are measured", path)
    if scoring is None and (known.features is None or not len(known.labels)):
        cause = f"has too few families of any two labels to tell them apart: each needs {LEAST_GROUPS}"
        raise InputError(cause, "Label more interfaces", path)
    study = energies.plan(known, settings, path) if studied or scoring is None else None

    def run() -> Result:
        scored = held_out_report.result(held_out.run(scoring, context.workers)) if scoring else None
        compared = energies.run(study, context.workers) if study else None
        facts = Facts(
            labels=_label_counts(found),
            bundled=is_bundled,
            families_from=found.families_from,
            largest_family=np.bincount(rows.families(found)).max(),
            recalled=found.about["basis"].count("zhu-recalled"),
            headline_groups=HEADLINE_GROUPS,
            held_out=scored.facts if scored else None,
            energies=compared.facts if compared else None,
        )
        result = _joined(facts, [part for part in (scored, compared) if part])
        result.methods.append("families")
        if settings.labels:
            result.tables["features"] = found.table()
        return result

    return Job([source], "; ".join(part.describe() for part in (scoring, study) if part), run)


def _read(settings: Settings, context: Context) -> tuple[Labelled, Input, Path]:
    source = settings.labels or settings.features
    if source is None or (settings.features and (settings.labels or settings.structures)):
        raise InputError("interface-classification takes either `labels` and `structures`, or `features`")
    if settings.features:
        found, role, layout = labelled.from_features(source.path), "features", "feature table"
    else:
        folder = settings.structures.path if settings.structures else source.path.parent
        found = labelled.from_structures(source.path, folder, context.workers, context.cache)
        role, layout = "labels", "label table, with the features of its structures"
    counts = {
        "interfaces": len(found.labels),
        **_label_counts(found),
        "families": len(set(found.about["family"])),
    }
    parsed = [part.tolist() if isinstance(part, np.ndarray) else part for part in found]
    digest = hashlib.sha256(json.dumps(parsed).encode()).hexdigest()
    return found, Input(role, source.name, layout, digest, counts), source.path


def _label_counts(found: Labelled) -> dict[str, int]:
    return {label: count for label in LABELS if (count := int((found.labels == label).sum()))}


def _is_bundled(path: Path) -> bool:
    return any(filecmp.cmp(path, bundled(name), shallow=False) for name in BUNDLED_TABLES)


def _joined(facts: Facts, parts: list[Result]) -> Result:
    return Result(
        facts,
        {name: table for part in parts for name, table in part.tables.items()},
        list(dict.fromkeys(page for part in parts for page in part.methods)),
        [certificate for part in parts for certificate in part.certificates],
        [claim for part in parts for claim in part.claims],
        tolerances={place: most for part in parts for place, most in part.tolerances.items()},
    )
