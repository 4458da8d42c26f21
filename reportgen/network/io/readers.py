"""The readers of networks and their tables, as `reportgen` offers them to programs."""

from reportgen.core.files import PathLike
from reportgen.network.graph import Network
from reportgen.network.io.complex_lines import LineLayout
from reportgen.network.io.complexes import parse_complexes
from reportgen.network.io.domains import Domains, parse_domains
from reportgen.network.io.formats import Columns
from reportgen.network.io.ids import Protein
from reportgen.network.io.names import parse_names
from reportgen.network.io.networks import parse_network


def read_network(
    path: PathLike,
    columns: Columns = (),
    min_weight: float | None = None,
    organism: str | int | None = None,
    header: bool | None = None,
) -> Network:
    """The network in an edge list or a database's export, gzipped or not.

    `columns` names the two proteins' columns and, if any, the weight's, by heading or by number from 1. Pairs
    lighter than `min_weight` are dropped. `organism`, a taxon or a common species, filters the formats that
    state one. `header` says whether the first row is one.
    """
    return parse_network(path, columns, min_weight, organism, header).network


def read_complexes(
    path: PathLike, columns: Columns = (), organism: str | int | None = None, layout: LineLayout | None = None
) -> list[frozenset[str]]:
    """Each complex, as the set of its proteins.

    `columns` names those of a member and its complex. `layout` says what a line holds besides members.
    """
    return [frozenset(one.readings[0]) for one in parse_complexes(path, columns, organism, layout).complexes]


def read_domains(path: PathLike, columns: Columns = (), organism: str | int | None = None) -> Domains:
    """Each protein's domain hits, sorted, with repeats. `columns` names the protein's and the domain's."""
    return parse_domains(path, columns, organism)[0][0]


def read_names(path: PathLike) -> list[Protein]:
    """Each protein of a table that links ids, with its `ids`, `aliases` and gene name (`label`)."""
    return parse_names(path)[0]
