"""`kind: interface-classification`: how well labelled interfaces are told apart, by the paper and by us."""

from reportgen.experiments.interface_classification.run import prepare
from reportgen.experiments.interface_classification.settings import Settings

__all__ = ["Settings", "prepare"]
