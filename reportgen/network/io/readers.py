"""Networks from files, and the readers of the tables that go with them."""

import re
from collections.abc import Sequence

import numpy as np

from reportgen.core.files import PathLike
from reportgen.core.tables.reader import TextTable
from reportgen.network.graph import Network, merge
from reportgen.network.io.complexes import read_complexes
from reportgen.network.io.domains import read_domains
from reportgen.network.io.edge_lists import guess_columns, is_sif, sif_layout
from reportgen.network.io.interactions import Interactions, Pairs
from reportgen.network.io.layouts import NETWORKS, Found, Report, nothing_left, recognise
from reportgen.network.io.names import read_names

__all__ = ["parse_network", "read_complexes", "read_domains", "read_names", "read_network"]

STRING = "STRING download"


def _layout(path: PathLike, columns: Sequence[str | int]) -> Found:
    found = recognise(TextTable(path), NETWORKS)
    if columns:
        chosen = found.with_columns("edge list", ("a", "b", "weight"), columns, "columns")
        if "publication" in found.roles and len(columns) == 2:  # other ids, with the format's own weights
            return found._replace(roles=found.roles | chosen.roles)
        found = chosen._replace(title=STRING) if found.title == STRING else chosen
    elif not found.title and is_sif(found):
        return sif_layout(found)
    elif not found.title:
        found = found._replace(title="edge list", roles=guess_columns(found.sample()))

    # STRING's ids keep their taxon prefix in tables cut from its downloads, under any header or none.
    prefixed = r"\d+\.\S+" if found.title == STRING else r"\d{3,}\.[A-Za-z]\S*"
    ends = [cell.strip() for end in "ab" for cell in found.sample().raw(found.roles[end])]
    if 2 * sum(bool(re.fullmatch(prefixed, cell)) for cell in ends) > len(ends):
        return found._replace(title=STRING, roles={**found.roles, "string_id": found.roles["a"]})
    return found._replace(title="edge list") if found.title == STRING else found


def _without_taxon(names: list[str], pairs: Pairs) -> list[str]:
    """Unless two organisms among the `pairs` share an id, and only the prefix tells them apart."""
    short = [re.sub(r"^\d+\.", "", name) for name in names]
    if len(set(short)) == len(short):
        return short
    used = np.unique(pairs).tolist()
    return short if len({short[i] for i in used}) == len(used) else names


def parse_network(
    path: PathLike,
    columns: Sequence[str | int] = (),
    min_weight: float | None = None,
    organism: str | int | None = None,
) -> tuple[Network, Report]:
    """`read_network`, with how the file was understood."""
    found = _layout(path, columns)
    rows = Interactions(found, organism, negative_allowed=min_weight is not None)
    names, pairs, weights, meaning = rows.read()
    keep = np.ones(len(weights), dtype=bool)
    if min_weight:
        rows.drop(keep, weights >= min_weight, f"dropped: weight below {min_weight:g}")
    rows.drop(keep, weights > 0, "dropped: weight not above 0")
    if not keep.any():
        raise nothing_left("pair of proteins", rows.counts, path)
    if not keep.all():
        pairs, weights = pairs.compress(keep, axis=1), weights[keep]

    network, conflicts = merge(
        _without_taxon(names, pairs) if found.title == STRING else names, pairs[0], pairs[1], weights
    )
    rows.counts["repeats of a pair"] = len(weights) - len(network.edges)
    rows.counts["pairs with conflicting weights"] = conflicts
    spellings = len(network.proteins) - len(set(map(str.casefold, network.proteins)))
    rows.counts["ids kept apart from another that differs only in letter case"] = spellings
    counts = {**+rows.counts, "proteins": len(network.proteins), "edges": len(network.edges)}
    return network, Report(f"{found.title}; weight: {meaning}", counts)


def read_network(
    path: PathLike,
    columns: Sequence[str | int] = (),
    min_weight: float | None = None,
    organism: str | int | None = None,
) -> Network:
    """The network in an edge list, or a STRING, BioGRID, PSI-MITAB or SIF file, gzipped or not.

    `columns` names the two proteins' columns and, if any, the weight's, by heading or by number from 1. Pairs
    lighter than `min_weight` are dropped. `organism`, a taxon or a common species, filters the formats that
    state one.
    """
    return parse_network(path, columns, min_weight, organism)[0]
