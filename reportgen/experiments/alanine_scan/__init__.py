"""`kind: alanine-scan`: the hot-spot model against measured mutations, beside its rivals."""

from reportgen.experiments.alanine_scan.run import prepare as prepare
from reportgen.experiments.alanine_scan.settings import Settings as Settings
