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
        "What else to run: rules with no learning; NWE, RRW and MCL; the trimer paper's three models; each "
        "of several networks alone",
        ("rule", "clustering", "paper", "alone"),
        empty=True,
    )
    clusters: tuple[Source, ...] = key("Other tools' cluster files, each compared as one more method", ())
    cluster_layout: LineLayout | None = key(
        "What each line of `clusters` holds, where a file leaves it open", None
    )
    held_back: Source | None = key("A second catalogue, never trained on, to check the novel sets", None)
    predictions: Source | None = key("A folder of candidates that were folded after `reportgen export`", None)
    model: Source | None = key("A saved model to score with; `complexes` then only labels the rows", None)
    repeats: int = key(
        "Seeds, each with its own folds; the ranking shown is the first one's", 5, low=1, high=50
    )
    seed: int = key("The first seed", 0, low=0)

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.repeats)
