"""Read and check the measurements, and hand them to the study."""

import hashlib
from collections import Counter

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.tables.reader import read_table
from reportgen.experiments import Context, Job
from reportgen.experiments.alanine_scan.report import study
from reportgen.experiments.alanine_scan.settings import Settings
from reportgen.results.records import Input
from reportgen.structure.hot_spots import measured
from reportgen.structure.hot_spots.mutations import DEVELOP, TEST, Columns, read_mutations
from reportgen.structure.hot_spots.validation import LEAST_IN_COMPLEX, LEAST_TO_FIT, MODEL


def prepare(settings: Settings, context: Context) -> Job:
    path = settings.mutations.path
    columns = Columns(
        settings.mutation, settings.ddg, settings.unit, settings.positive, settings.chains, settings.compare
    )
    if taken := {MODEL, measured.CONTACTS} & set(settings.compare):
        raise InputError(
            f"'{min(taken)}' is always compared", "Remove it from `compare`, or rename the column", path
        )
    sheet = read_table(path)
    mutations, left_out = read_mutations(sheet, columns)
    if not mutations:
        raise InputError("has no single mutation to alanine with a value", "Check the columns", path)
    if measured.has_terms(sheet):
        data, layout = measured.from_terms(sheet, mutations, columns), "mutations with their terms"
    else:
        structures = settings.structures.path if settings.structures else path.parent
        data, unused = measured.from_structures(
            sheet, mutations, columns, structures, context.workers, context.cache
        )
        layout, left_out = "mutations, measured on their structures", left_out + unused
    _check_splits(data, settings)
    counts = {"rows": len(sheet), "mutations used": len(data.mutations), **left_out}
    digest = hashlib.sha256(data.table().to_tsv().encode()).hexdigest()
    inputs = [Input("mutations", settings.mutations.name, layout, digest, counts)]
    return Job(
        inputs,
        f"estimate {len(data.mutations):,} mutations and score them",
        lambda: study(data, settings.seed),
    )


def _check_splits(data: measured.Measurements, settings: Settings) -> None:
    path = settings.mutations.path
    develop, test = (Counter(data.groups[data.in_split(split)].tolist()) for split in (DEVELOP, TEST))
    if both := sorted(set(develop) & set(test)):
        raise InputError(
            f"the group '{both[0]}' has both develop and test rows", "Keep each group in one split", path
        )
    if develop and develop.total() - max(develop.values()) < LEAST_TO_FIT:
        cause = f"with its largest group held out, fewer than {LEAST_TO_FIT} develop rows are left to fit to"
        raise InputError(cause, "Remove the column 'split', which tests the bundled model on every row", path)
    if 0 < test.total() < LEAST_IN_COMPLEX:
        cause = f"has {test.total()} usable test mutations, and a study needs {LEAST_IN_COMPLEX}"
        raise InputError(cause, "Add more, or look these up with `reportgen hotspots`", path)
    for name, values in data.rivals.items():
        if np.isnan(values).all():
            raise InputError(
                f"the column '{name}' has no number for these mutations", "Remove it from `compare`", path
            )
