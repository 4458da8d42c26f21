"""The keys of `kind: alanine-scan`."""

from dataclasses import dataclass

from reportgen.spec import schema
from reportgen.spec.schema import Source, key
from reportgen.structure.hot_spots.mutations import Sign, Unit


@dataclass(frozen=True, kw_only=True)
class Settings(schema.Settings):
    mutations: Source = key("Table of measured mutations, or a table that already holds their terms")
    structures: Source | None = key(
        "Folder of the table's structures, or its one structure; by default the table's folder", None
    )
    chains: str | None = key("The two sides, as A,B:C, for rows that name none", None)
    mutation: str | None = key("Heading of the column of mutations, if it is not a usual one", None)
    ddg: str | None = key("Heading of the column of measurements, if it is not a usual one", None)
    unit: Unit | None = key("Unit of the measurements; by default kcal/mol, unless the table says kJ", None)
    positive: Sign | None = key("What a positive measurement does to binding; by default it weakens it", None)
    compare: tuple[str, ...] = key("Headings of other tools' estimates, in kcal/mol with positive weaker", ())
    seed: int = key("Random seed for the intervals", 0, low=0)
