"""`kind: table-classification`."""

from reportgen.experiments.table_classification.run import Settings, prepare

__all__ = ["Settings", "prepare"]
