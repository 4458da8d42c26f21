"""`kind: interface-classification`."""

from reportgen.experiments.interface_classification.run import Settings, prepare

__all__ = ["Settings", "prepare"]
