"""Networks from files: each format's rows become pairs of proteins with a weight."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from reportgen.errors import InputError
from reportgen.files import PathLike
from reportgen.network.catalogues import read_complexes, read_domains
from reportgen.network.edge_lists import guess_columns, is_sif
from reportgen.network.graph import Floats, Network, merge
from reportgen.network.layouts import NETWORKS, Found, Report, chosen_columns, of_organism, recognise
from reportgen.network.names import read_names
from reportgen.tables.reader import MAX_LINES, TextTable
from reportgen.tables.reader_sheet import Sheet, shown

__all__ = ["parse_network", "read_complexes", "read_domains", "read_names", "read_network"]

MAX_PROTEINS = 1_000_000
MAX_WEIGHT = 1e15
NOT_PROTEINS = (
    "complex",
    "complex portal",
    "chebi",
    "chembl",
    "chembl compound",
    "pubchem",
    "rnacentral",
    "mirbase",
)
# PSI-MI terms: protein, peptide, unknown participant; and the genetic interactions, old and new.
PROTEIN_KINDS = r"MI:032[679]|^-?$"
GENETIC = (
    r"(?i)genetic|suppress|synthetic|phenotypic|epistasis|MI:(0208|079[4-9]|080[0-2]|23[6-9]\d|240[0-2])"
)
NO_PAIR = "rows dropped: not a pair of proteins"


class Rows:
    """The interactions read so far, with proteins and publications as numbers. Number 0 is a missing name."""

    def __init__(self, found: Found, organism: str | int | None) -> None:
        self.found, self.roles, self.organism = found, found.roles, organism
        self.counts: Counter[str] = Counter({"rows read": 0})
        self.proteins: dict[str, int] = defaultdict(count(1).__next__, {"": 0, "-": 0})
        self.publications: dict[str, int] = defaultdict(count().__next__)
        self.pairs: list[NDArray[np.int32]] = []
        self.weights: list[Floats] = []
        self.cited: list[NDArray[np.int32]] = []  # protein, protein, publication

    def column(self, sheet: Sheet, role: str) -> list[str]:
        return sheet.text(self.roles[role], required=False)

    def numbered(self, first: list[str], second: list[str]) -> NDArray[np.int32]:
        """The two columns of names as a 2 × rows array."""
        pairs = np.stack(
            [np.fromiter(map(self.proteins.__getitem__, c), np.int32, len(c)) for c in (first, second)]
        )
        self.counts["rows read"] += len(first)
        if len(self.proteins) > MAX_PROTEINS or self.counts["rows read"] > MAX_LINES:
            cause = f"has more than the limit of {MAX_PROTEINS:,} proteins or {MAX_LINES:,} pairs"
            raise InputError(cause, "Filter it first", self.found.table.path)
        return pairs

    def drop(self, keep: NDArray[np.bool_], wanted: Sequence[bool] | NDArray[np.bool_], reason: str) -> None:
        """Clear `keep` where a row is not `wanted`, and count it under its first reason."""
        dropped = keep & ~np.asarray(wanted, dtype=bool)
        if dropped.any():
            self.counts[reason] += int(dropped.sum())
            keep &= ~dropped

    def select(self, sheet: Sheet, pairs: NDArray[np.int32]) -> NDArray[np.bool_]:
        """The rows that join two different proteins of the wanted organism."""
        keep = np.ones(pairs.shape[1], dtype=bool)
        self.drop(keep, pairs.all(axis=0), NO_PAIR)
        for role in ("organism_a", "organism_b", "string_id"):
            if self.organism is not None and role in self.roles:
                taxa = [cell.partition(".")[0] for cell in sheet.raw(self.roles[role])]
                self.drop(keep, of_organism(taxa, self.organism), "rows dropped: another organism")
        self.drop(keep, pairs[0] != pairs[1], "rows dropped: a protein with itself")
        return keep

    def cite(self, pairs: NDArray[np.int32], keep: NDArray[np.bool_], publications: list[list[str]]) -> None:
        cited = [
            (row, self.publications[p]) for row in np.flatnonzero(keep).tolist() for p in publications[row]
        ]
        rows, numbers = np.array(cited, dtype=np.int32).reshape(-1, 2).T
        self.cited.append(np.vstack([np.sort(pairs[:, rows], axis=0), numbers]))

    def add(self, pairs: NDArray[np.int32], keep: NDArray[np.bool_], weights: Floats) -> None:
        self.pairs.append(pairs[:, keep])
        self.weights.append(weights[keep])


def _edge_list(rows: Rows, sheet: Sheet) -> None:
    pairs = rows.numbered(rows.column(sheet, "a"), rows.column(sheet, "b"))
    for row in np.flatnonzero(pairs[1] == 0).tolist():
        cell = sheet.cells[sheet.starts[row]]
        if sheet.widths[row] == 1 and re.search(r"\S[\s,;]+\S", cell):
            raise sheet.error(
                row, f"{shown(cell)} is not split as the other rows are", "Mend or remove the line"
            )
    keep = rows.select(sheet, pairs)
    weights = sheet.numbers(rows.roles["weight"], keep) if "weight" in rows.roles else np.ones(len(sheet))
    if weights.max() > MAX_WEIGHT:
        raise sheet.error(
            int(weights.argmax()), f"the weight is above the limit of {MAX_WEIGHT:g}", "Scale them"
        )
    rows.add(pairs, keep, weights)


def _sif(rows: Rows, sheet: Sheet) -> None:
    """A source, a relation and any number of targets; or a protein alone."""
    lines = list(sheet.rows())
    for row, cells in enumerate(lines):
        if len(cells) == 2:
            raise sheet.error(row, "has a relation but no target", "Write `protein relation protein`")
    found = [(cells[0], target) for cells in lines for target in cells[2:] or [""]]
    pairs = rows.numbered(*map(list, zip(*found)))
    rows.add(pairs, rows.select(sheet, pairs), np.ones(len(found)))


def _biogrid(rows: Rows, sheet: Sheet) -> None:
    first, second = (
        [
            symbol if name in ("", "-") else name
            for name, symbol in zip(*(rows.column(sheet, r) for r in roles))
        ]
        for roles in (("a", "symbol_a"), ("b", "symbol_b"))
    )
    pairs = rows.numbered(first, second)
    keep = rows.select(sheet, pairs)
    rows.drop(
        keep,
        [kind.casefold() == "physical" for kind in rows.column(sheet, "type")],
        "rows dropped: not physical",
    )
    rows.cite(pairs, keep, [[cell] for cell in rows.column(sheet, "publication")])


def _accession(cell: str) -> str:
    """UniProt's id among those of a MITAB interactor, else the first; nothing if it is no protein."""
    ids = [part.partition(":") for part in cell.split("|")]
    database, _, accession = next((i for i in ids if i[0].casefold().startswith("uniprot")), ids[0])
    return "" if database.casefold() in NOT_PROTEINS else accession.partition("(")[0].strip('"')


def _mitab(rows: Rows, sheet: Sheet) -> None:
    def matches(role: str, pattern: str) -> NDArray[np.bool_]:
        cells = sheet.raw(rows.roles[role])
        verdicts = {cell: bool(re.search(pattern, cell.strip())) for cell in set(cells)}
        return np.array([verdicts[cell] for cell in cells])

    pairs = rows.numbered(*([_accession(cell) for cell in rows.column(sheet, role)] for role in "ab"))
    pairs *= matches("kind_a", PROTEIN_KINDS) & matches("kind_b", PROTEIN_KINDS)
    keep = rows.select(sheet, pairs)
    rows.drop(keep, ~matches("negative", "(?i)^true$"), "rows dropped: reported not to interact")
    rows.drop(keep, ~matches("type", GENETIC), "rows dropped: not physical")
    # One paper may be listed under several databases, so PubMed's ids are counted where there are any.
    cells = sheet.raw(rows.roles["publication"])
    rows.cite(
        pairs, keep, [re.findall(r"pubmed:[^|(]+", cell.casefold()) or cell.split("|")[:1] for cell in cells]
    )
    scores = (re.search(r"(?i)mi-?score:(\d*\.?\d+)", cell) for cell in sheet.raw(rows.roles["confidence"]))
    rows.add(pairs, keep, np.array([float(score[1]) if score else -1.0 for score in scores]))


ROW_READERS = {"SIF": _sif, "BioGRID": _biogrid, "PSI-MITAB": _mitab}


def _layout(path: PathLike, columns: Sequence[str | int]) -> Found:
    found = recognise(TextTable(path), NETWORKS)
    if not len(found.sample()):
        raise InputError("has a header but no rows", "Check the export", path)
    if columns:
        roles = chosen_columns(found, ("a", "b", "weight"), columns, "columns")
        organisms = {role: c for role, c in found.roles.items() if role.startswith(("organism", "string"))}
        found = found._replace(title="edge list", roles=organisms | roles)
    elif not found.title and is_sif(found):
        return found._replace(title="SIF", header=[], start=found.start if not found.header else 1)
    elif not found.title:
        found = found._replace(title="edge list", roles=guess_columns(found.sample()))
    ends = found.sample().raw(found.roles["a"]) + found.sample().raw(found.roles["b"])
    if all(re.fullmatch(r"\d+\.[^\W\d]\S*", cell.strip()) for cell in ends if cell):
        return found._replace(title="STRING download", roles={**found.roles, "string_id": found.roles["a"]})
    return found._replace(title="edge list") if found.title == "STRING download" else found


def parse_network(
    path: PathLike,
    columns: Sequence[str | int] = (),
    min_weight: float | None = None,
    organism: str | int | None = None,
) -> tuple[Network, Report]:
    """`read_network`, with how the file was understood."""
    found = _layout(path, columns)
    rows = Rows(found, organism)
    for sheet in found.sheets():
        ROW_READERS.get(found.title, _edge_list)(rows, sheet)
        if min_weight is None and not rows.cited and rows.weights[-1].min(initial=0) < 0:
            raise sheet.error(
                int(np.argmax([cell.strip()[:1] in ("-", "−") for cell in sheet.raw(found.roles["weight"])])),
                "the weight is negative",
                "Weights must be positive, larger for stronger; `min_weight: 0` (--min-weight 0) drops the others",
            )

    if rows.cited and not (rows.weights and all((block >= 0).all() for block in rows.weights)):
        weight = "distinct publications"
        pairs, papers = np.unique(np.unique(np.hstack(rows.cited), axis=1)[:2], axis=1, return_counts=True)
        weights = papers.astype(float)
    else:
        weight = "MI score" if rows.cited else "1"
        weight = found.sample().title(found.roles["weight"]) if "weight" in found.roles else weight
        pairs, weights = np.hstack(rows.pairs), np.concatenate(rows.weights)
    rows.pairs, rows.weights, rows.cited = [], [], []
    keep = weights >= min_weight if min_weight else np.ones(len(weights), dtype=bool)
    if min_weight and not keep.all():
        rows.counts[f"dropped: weight below {min_weight:g}"] = int((~keep).sum())
    rows.drop(keep, weights > 0, "dropped: weight not above 0")
    if not keep.all():
        pairs, weights = pairs[:, keep], weights[keep]
    if not len(weights):
        reasons = "; ".join(f"{n:,} {reason}" for reason, n in rows.counts.items())
        raise InputError(f"no pair of proteins is left ({reasons})", "Check the file and the options", path)

    names = list(rows.proteins)[1:]
    if found.title == "STRING download":
        short = [re.sub(r"^\d+\.", "", name) for name in names]
        if len(set(short)) == len(
            short
        ):  # else several organisms share an id, and only the prefix tells them apart
            names = short
    network, conflicts = merge(names, pairs[0], pairs[1], weights)
    repeats = {
        "repeats of a pair": len(weights) - len(network.edges),
        "pairs with conflicting weights": conflicts,
    }
    counts = {**rows.counts, **{reason: n for reason, n in repeats.items() if n}}
    counts |= {"proteins": len(network.proteins), "edges": len(network.edges)}
    return network, Report(f"{found.title}; weight: {weight}", counts)


def read_network(
    path: PathLike,
    columns: Sequence[str | int] = (),
    min_weight: float | None = None,
    organism: str | int | None = None,
) -> Network:
    """The network in an edge list, or a STRING, BioGRID, PSI-MITAB or SIF file, gzipped or not.

    `columns` names the two proteins' columns and, if any, the weight's, by heading or by number from 1. Pairs
    lighter than `min_weight` are dropped. `organism`, a taxon or a common species, filters formats that state one.
    """
    return parse_network(path, columns, min_weight, organism)[0]
