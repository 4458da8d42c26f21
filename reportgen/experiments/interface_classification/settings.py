"""The keys of `interface-classification`."""

from dataclasses import dataclass

from reportgen.experiments.feature_study.settings import StudySettings
from reportgen.spec.schema import Source, key


@dataclass(frozen=True, kw_only=True)
class Settings(StudySettings):
    labels: Source | None = key(
        "Label table: file or pdb_id, chains, label, and optionally family, basis and split", None
    )
    structures: Source | None = key(
        "Folder of the label table's structures; by default the table's own", None
    )
    features: Source | None = key("Feature table, in place of `labels` and `structures`", None)
