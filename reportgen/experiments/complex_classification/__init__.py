"""`kind: complex-classification`."""

from reportgen.experiments.complex_classification.run import prepare
from reportgen.experiments.complex_classification.settings import Settings

__all__ = ["Settings", "prepare"]
