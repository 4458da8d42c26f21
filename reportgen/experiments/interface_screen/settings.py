"""The keys of `kind: interface-screen`."""

from dataclasses import dataclass
from typing import Literal

from reportgen.api.structures import LEAST_PAE_CUTOFF, MOST_PAE_CUTOFF
from reportgen.spec import schema
from reportgen.spec.schema import Source, key
from reportgen.structure.predictions.scores import PAE_CUTOFF


@dataclass(frozen=True, kw_only=True)
class Settings(schema.Settings):
    structures: tuple[Source, ...] = key("PDB or mmCIF files, or folders or zips of them")
    chains: str | None = key("The two sides, as A,B:C; by default each pair of touching chains", None)
    assembly: int | Literal["none"] | None = key(
        "Only this biological assembly, or only the file's own coordinates; by default every assembly",
        None,
        low=1,
    )
    pae_cutoff: float = key(
        "The predicted aligned error, in Å, under which a pair of residues counts as confident",
        PAE_CUTOFF,
        LEAST_PAE_CUTOFF,
        MOST_PAE_CUTOFF,
    )
    all_models: bool = key("Each model of a prediction job, and not only the predictor's best", False)
    model: Source | None = key("A model saved by `classify --save-model`; by default the bundled one", None)
    pages: int = key(
        "The most interfaces that get a page: real ones with few flags first, then the surest or largest",
        1000,
        0,
        10_000,
    )
