"""The keys of `kind: interface-screen`."""

from dataclasses import dataclass

from reportgen.spec import schema
from reportgen.spec.schema import Source, key


@dataclass(frozen=True, kw_only=True)
class Settings(schema.Settings):
    structures: tuple[Source, ...] = key("PDB or mmCIF files, or folders of them")
    chains: str | None = key("The two sides, as A,B:C; by default each pair of touching chains", None)
    assembly: int | None = key("Build this biological assembly of each file", None, low=1)
    model: Source | None = key("A model saved by `classify --save-model`; by default the bundled one", None)
    pages: int = key(
        "The most interfaces that get a page: those with the fewest flags, then the largest", 1000, 0, 10_000
    )
