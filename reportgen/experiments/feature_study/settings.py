"""The keys that every study of a table of features has."""

from dataclasses import dataclass

from reportgen.spec import schema
from reportgen.spec.schema import key


@dataclass(frozen=True, kw_only=True)
class StudySettings(schema.Settings):
    folds: int = key("Outer folds of the nested validation", 5, low=2, high=100)
    inner_folds: int = key("Inner folds, on which settings are chosen", 5, low=2, high=20)
    repeats: int = key("Repeats of the nested validation, each with new folds", 5, low=1, high=100)
    seed: int = key("Seed of every random choice", 0, low=0)
    gamma: float = key(
        "rSLDA's ridge γ, as a share of the mean variance within classes", 0.05, low=1e-6, high=1e6
    )
    l1: tuple[float, ...] = key(
        "Lasso penalties to choose among, as shares of the λ₁ that leaves no feature", (0, 0.03, 0.2), 0, 0.99
    )
