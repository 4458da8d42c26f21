"""The keys of `kind: complex-ranking`."""

from dataclasses import dataclass
from typing import Literal

from reportgen.experiments.network_inputs import NetworkSettings
from reportgen.network.io.complex_lines import LineLayout
from reportgen.spec.schema import Source, key


@dataclass(frozen=True, kw_only=True)
class Settings(NetworkSettings):
    size: int | str | None = key(
        "Proteins in a complex: a number, a range like `4-10`, or `any`; by default 3, or the model's",
        None,
    )
    top: int | None = key(
        "The rank at which methods are compared; by default the number of known complexes of these sizes",
        None,
        low=1,
        high=10_000,
    )
    rows: int = key("Rows of the ranking that are stored and shown", 200, low=1, high=10_000)
    compare: tuple[Literal["rule", "clustering", "paper", "alone"], ...] = key(
        "What to compare with. The four words mean: rules with no learning; three ways to cluster; the "
        "trimer paper's three models; each of several networks alone",
        ("rule", "clustering", "paper", "alone"),
        empty=True,
    )
    clusters: tuple[Source, ...] = key("Other tools' cluster files, each compared as one more method", ())
    cluster_layout: LineLayout | None = key(
        "What each line of `clusters` holds, if that is not clear from the file", None
    )
    held_back: Source | None = key("A second catalogue, never trained on, to check the novel sets", None)
    predictions: Source | None = key("A folder of candidates that were folded after `reportgen export`", None)
    model: Source | None = key("A saved model to score with; `complexes` then only labels the rows", None)
    repeats: int = key(
        "How often to repeat the cross-validation; the first ranking is shown", 5, low=1, high=50
    )
    seed: int = key("Random seed for the first repeat", 0, low=0)

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.repeats)
