"""From the settings of `table-classification` to its result."""

from typing import NamedTuple

from reportgen.core.tables.sheet import shown
from reportgen.core.tables.table import Table
from reportgen.experiments import Context, Job
from reportgen.experiments.feature_study import report
from reportgen.experiments.feature_study.dataset import HEADLINE_GROUPS, describe_work, plan_folds
from reportgen.experiments.feature_study.study import FeatureStudy, common_learners, run_study
from reportgen.experiments.table_classification.reading import Headings, Reading, read
from reportgen.experiments.table_classification.settings import Settings
from reportgen.results.records import Result

LEAD = "rslda"


class Facts(NamedTuple):
    study: report.StudyFacts
    headings: Headings
    too_few: list[str]  # the classes with too few groups for a headline
    headline_groups: int


def prepare(settings: Settings, context: Context) -> Job:
    reading = read(settings)
    data = reading.data
    unit, other_remedy = "distinct rows", ""
    if group := reading.headings.group:
        unit = f"groups in column {shown(group)}"
        other_remedy = (
            "" if settings.group else ". If that column marks no related rows, list it under `ignore:`"
        )
    folds = plan_folds(data, settings, settings.table.path, unit, other_remedy)
    methods = common_learners(data, settings)

    def run() -> Result:
        return _result(run_study(data, settings, folds, methods, context.workers), reading)

    return Job([reading.source], describe_work(data, folds, len(methods)), run)


def _result(study: FeatureStudy, reading: Reading) -> Result:
    measures = {"accuracy": study.accuracy(), "balanced_accuracy": study.balanced_accuracy()}
    tables = report.study_tables(study, report.METHOD_NAMES, measures, LEAD) | {"classes": _classes(study)}
    too_few = [
        name
        for name, count in zip(study.data.classes, study.data.groups_by_class())
        if count < HEADLINE_GROUPS
    ]
    facts = Facts(report.study_facts(study, LEAD), reading.headings, too_few, HEADLINE_GROUPS)
    certificates = report.study_certificates(study)
    return Result(facts, tables, report.METHOD_PAGES, certificates, tolerances=report.TOLERANCES)


def _classes(study: FeatureStudy) -> Table:
    """The share of each class that each method calls rightly."""
    y = study.data.y
    return Table.from_records(
        {"class": name, "rows": (y == c).sum()}
        | {method: correct[y == c].mean() for method, correct in study.correct.items()}
        for c, name in enumerate(study.data.classes)
    )
