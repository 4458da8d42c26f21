"""`kind: complex-ranking`."""

from reportgen.experiments.complex_ranking.run import Settings, prepare

__all__ = ["Settings", "prepare"]
