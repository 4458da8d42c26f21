"""`kind: complex-ranking`: the likely complexes of a network, beside other methods' lists."""

from reportgen.experiments.complex_ranking.run import prepare
from reportgen.experiments.complex_ranking.settings import Settings

__all__ = ["Settings", "prepare"]
