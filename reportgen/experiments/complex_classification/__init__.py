"""`kind: complex-classification`."""

from reportgen.experiments.complex_classification.run import Settings, prepare

__all__ = ["Settings", "prepare"]
