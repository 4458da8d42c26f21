"""`kind: table-classification`: the study of `feature_study` on any labelled table of numbers."""

from reportgen.experiments.table_classification.run import prepare
from reportgen.experiments.table_classification.settings import Settings

__all__ = ["Settings", "prepare"]
