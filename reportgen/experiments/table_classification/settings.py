"""The keys of `table-classification`."""

from dataclasses import dataclass

from reportgen.experiments.feature_study.settings import StudySettings
from reportgen.spec.schema import Source, key


@dataclass(frozen=True, kw_only=True)
class Settings(StudySettings):
    table: Source = key("Delimited text with a header: a row per example, a column per feature")
    label: str | None = key("The column of classes; by default label, class, target or y", None)
    group: str | None = key(
        "The column whose rows are never split; by default group, family, patient or the like, if any", None
    )
    ignore: tuple[str, ...] = key("Columns that are neither features nor groups", ())
    keep: tuple[str, ...] = key("Columns that are features, though they look like identifiers", ())
    positive: str | None = key("The class of precision and recall; by default the later of two", None)
    standardise: bool = key("Scale each feature to unit variance on the training rows", True)
