"""`kind: interface-classification`: obligate or transient, by the paper's method and by ours."""

from reportgen.experiments.interface_classification.run import prepare
from reportgen.experiments.interface_classification.settings import Settings

__all__ = ["Settings", "prepare"]
