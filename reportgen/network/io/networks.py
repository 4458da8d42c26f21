"""A network from a file: find its format, collect its rows, name each protein once, merge the pairs."""

import re
from array import array
from collections import Counter, defaultdict
from functools import partial
from itertools import compress, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reportgen.core.arrays import run_starts
from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.tables.lines import MAX_LINES
from reportgen.core.tables.reader import TextTable
from reportgen.core.tables.shape import commonest, most
from reportgen.core.tables.sheet import Sheet, shown
from reportgen.network.graph import Floats, Network, merge
from reportgen.network.io import edge_lists, interactions
from reportgen.network.io.formats import (
    NETWORKS,
    Columns,
    Format,
    Report,
    check_limit,
    nothing_left,
    recognise,
)
from reportgen.network.io.ids import Protein, parent, split_group
from reportgen.network.io.interactions import NOT_A_PAIR, Mask

MAX_PROTEINS = 1_000_000
MAX_PUBLICATIONS = 1_000_000
MAX_WEIGHT = 1e15
STRING = "STRING download"
ITSELF = "rows dropped: a protein with itself"
LIGHT = "dropped: weight below {:g}"
CONTAMINANT = re.compile(r"(^|;)((CON|REV)__|(contam|rev)_(sp|tr)\|)")  # as MaxQuant and FragPipe mark them
TAXON, TAXON_PREFIXED = re.compile(r"^\d+\."), re.compile(r"\d{3,}\.[A-Za-z]")
MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
DATE = re.compile(rf"\d\d?-{MONTH}|{MONTH}-\d\d|\d{{4}}-\d\d-\d\d.*|\d\d?/\d\d?/\d{{2,4}}")
Pairs = NDArray[np.int32]  # 2 × rows


class NetworkFile(NamedTuple):
    network: Network
    report: Report
    proteins: list[Protein]  # those for which the file gives a gene name or other ids


class Rows(NamedTuple):
    """The rows that may be edges, with proteins and publications as numbers."""

    names: list[str]
    pairs: Pairs
    weights: Floats
    citations: NDArray[np.intp]  # 2 × citations: a row and a publication
    described: dict[str, Protein]

    def where(self, keep: Mask) -> "Rows":
        if keep.all():
            return self
        cited, papers = self.citations[:, keep[self.citations[0]]]
        citations = np.array([np.searchsorted(np.flatnonzero(keep), cited), papers])
        return self._replace(pairs=self.pairs[:, keep], weights=self.weights[keep], citations=citations)


def parse_network(
    path: PathLike,
    columns: Columns = (),
    min_weight: float | None = None,
    organism: str | int | None = None,
    header: bool | None = None,
) -> NetworkFile:
    """`read_network`, with how the file was understood."""
    found = _format(path, columns, header)
    counts: Counter[str] = Counter({"rows read": 0})
    rows = _collect(found, organism, min_weight is not None, counts)
    rows = _without_contaminants(rows, counts)
    members = _members(found, rows, counts)
    leaders = _leaders(members)
    described = _described(rows, members, leaders)
    rows = _between_leaders(rows, members, leaders, counts)

    # Scores and counts are on different scales, so one row without a score puts the whole file on counts.
    meaning = interactions.weighting(found)
    if np.isnan(rows.weights).any():
        rows, meaning = _weighed_by_publications(rows), "distinct publications"
    rows = _heavy_enough(rows, min_weight, counts)
    if not len(rows.weights):
        raise nothing_left("pair of proteins", counts, path, organism)

    network, conflicts = merge(rows.names, rows.pairs[0], rows.pairs[1], rows.weights)
    counts["repeats of a pair"] = len(rows.weights) - len(network.edges)
    counts["pairs with conflicting weights"] = conflicts
    spellings = len(network.proteins) - len(set(map(str.casefold, network.proteins)))
    counts["ids kept apart from another that differs only in letter case"] = spellings
    dates = len(list(filter(DATE.fullmatch, network.proteins)))
    counts["ids that a spreadsheet seems to have turned into dates"] = dates
    noted = dict(+counts)
    if min_weight and not counts[LIGHT.format(min_weight)]:
        noted[
            f"{LIGHT.format(min_weight)}, as weights are {rows.weights.min():g} to {rows.weights.max():g}"
        ] = 0
    noted |= {"proteins": len(network.proteins), "edges": len(network.edges)}
    report = Report(f"{found.title}; weight: {meaning}", noted)
    return NetworkFile(network, report, [one for one in described if one.ids[0] in network.index])


def _format(path: PathLike, columns: Columns, header: bool | None) -> Format:
    if header not in (None, True, False):
        raise InputError(f"`header` is {header!r}", "Give True or False")
    declared = recognise(TextTable(path), NETWORKS, header)
    found = interactions.with_grades(edge_lists.choose(declared, columns, header))
    if found.title not in (STRING, edge_lists.EDGE_LIST):
        return found
    # STRING's ids keep their taxon prefix in tables cut from its downloads, under any header or none.
    prefixed = re.compile(r"\d+\.\S+" if declared.title == STRING else r"\d{3,}\.[A-Za-z]\S*")
    if most([prefixed.fullmatch(cell) for end in "ab" for cell in found.cells(found.body.sample(), end)]):
        return Format(found.body, STRING, found.roles | {"string_id": found.roles["a"]})
    return found._replace(title=edge_lists.EDGE_LIST)


def _drop(keep: Mask, unwanted: Mask, reason: str, counts: Counter[str]) -> None:
    """Clear `keep` where a row is `unwanted`. Each row is counted under its first reason."""
    if unwanted.any():
        counts[reason] += int(np.count_nonzero(keep & unwanted))
        keep &= ~unwanted


def _collect(file: Format, organism: str | int | None, negative_allowed: bool, counts: Counter[str]) -> Rows:
    numbers: dict[str, int] = defaultdict(count().__next__, {"": -1, "-": -1})
    papers: dict[str, int] = defaultdict(count().__next__)
    other_ids: dict[str, tuple[str, str]] = {}
    all_pairs, all_weights, citations = array("i"), array("d"), array("q")  # these grow in place
    width = commonest(list(map(len, file.body.sample().cells)))[0]
    for block in file.body.sheets():
        found, sheet = interactions.one_pair_per_row(file, block)
        ends = {end: interactions.proteins(found, sheet, end) for end in "ab"}
        pairs = np.array(
            [np.fromiter(map(numbers.__getitem__, names), np.int32, len(names)) for names in ends.values()]
        )
        counts["rows read"] += len(sheet)
        keep = np.ones(len(sheet), bool)
        _drop(keep, pairs.min(axis=0) < 0, NOT_A_PAIR, counts)
        _check_cells(found, sheet, keep, width)
        for reason, unwanted in interactions.exclusions(found, sheet, organism):
            _drop(keep, unwanted, reason, counts)
        _drop(keep, pairs[0] == pairs[1], ITSELF, counts)

        weights = np.where(keep, interactions.weights(found, sheet, keep), 0.0)
        _check_weights(sheet, weights, negative_allowed)
        if "publication" in found.roles:
            cited = enumerate(compress(interactions.publications(found, sheet), keep), len(all_weights))
            citations.extend(n for row, listed in cited for paper in listed for n in (row, papers[paper]))
        all_pairs.frombytes(pairs.T.compress(keep, axis=0).tobytes())
        all_weights.frombytes(weights[keep].tobytes())
        for end, names in ends.items():
            if f"label_{end}" in found.roles or f"alias_{end}" in found.roles:
                given = zip(found.cells(sheet, f"label_{end}"), found.cells(sheet, f"alias_{end}"))
                other_ids.update(compress(zip(names, given), keep))
        check_limit(len(numbers) - 2, MAX_PROTEINS, "proteins", file.path)
        check_limit(len(papers), MAX_PUBLICATIONS, "publications", file.path)
        check_limit(counts["rows read"], MAX_LINES, "pairs", file.path)

    pairs, used = np.asarray(all_pairs).reshape(-1, 2).T, np.zeros(len(numbers) - 2, bool)
    used[pairs] = True
    return Rows(
        names=list(compress(list(numbers)[2:], used)),
        pairs=(used.cumsum(dtype=np.int32) - 1)[pairs],
        weights=np.asarray(all_weights),
        citations=np.asarray(citations).reshape(-1, 2).T,
        described={name: interactions.described(file, name, *given) for name, given in other_ids.items()},
    )


def _check_cells(found: Format, sheet: Sheet, paired: Mask, width: int) -> None:
    """Refuse a row that the separator did not split, or split into more than the usual `width`."""
    if found.title not in (STRING, edge_lists.EDGE_LIST):
        return
    for row in np.flatnonzero(~paired).tolist():
        first, *others = sheet.cells[row]
        if not others and re.search(r"\S[\s,;]+\S", first):
            raise sheet.error(row, f"{shown(first)} is not split as the other rows are", "Mend or remove it")
    # Without a header to compare with, only the other rows show that `A,B,0,5` is one cell too long.
    if found.body.table.separator == "," and found.roles.get("weight") == width - 1 < sheet.width - 1:
        for row, cells in enumerate(sheet.cells):
            if len(cells) > width and not sheet.header:
                raise sheet.error(row, "has more cells than the other rows", "Write decimals with a point")


def _check_weights(sheet: Sheet, weights: Floats, negative_allowed: bool) -> None:
    for row in np.flatnonzero(weights > MAX_WEIGHT)[:1]:
        raise sheet.error(row, f"the weight is above the limit of {MAX_WEIGHT:g}", "Scale the weights down")
    if not negative_allowed:
        for row in np.flatnonzero(weights < 0)[:1]:
            remedy = "Larger must mean stronger; `min_weight: 0` (--min-weight 0) drops the negative ones"
            raise sheet.error(row, "the weight is negative", remedy)


def _without_contaminants(rows: Rows, counts: Counter[str]) -> Rows:
    marked = np.array([bool(CONTAMINANT.search(name)) for name in rows.names], bool)
    unwanted = marked[rows.pairs[0]] | marked[rows.pairs[1]]
    counts["rows dropped: a contaminant or decoy"] = int(unwanted.sum())
    return rows.where(~unwanted)


def _members(found: Format, rows: Rows, counts: Counter[str]) -> list[list[str]]:
    """The proteins that each name stands for: one, or those of a group such as `HBA1;HBA2`."""
    names = rows.names
    if found.title == STRING or most(list(map(TAXON_PREFIXED.match, names))):
        short = list(map(partial(TAXON.sub, ""), names))
        names = short if len(set(short)) == len(short) else names  # else only the taxon tells two apart
    if found.title == "SAINTexpress":  # a bait that goes by its gene name is the prey of that gene
        preys = {prey.label: name for name, prey in sorted(rows.described.items(), reverse=True)}
        names = [name if name in rows.described else preys.get(name, name) for name in names]
    listed = {name: split_group(name) or [name] for name in names if ";" in name or "-" in name}
    parents = {name: list(dict.fromkeys(map(parent, group))) for name, group in listed.items()}
    members = [parents.get(name) or [name] for name in names]
    isoforms = {name for group in listed.values() for name in group if parent(name) != name}
    counts["isoforms and processed chains read as their protein"] = len(isoforms)
    counts["protein groups read as one of their members"] = sum(len(group) > 1 for group in members)
    return members


def _leaders(members: list[list[str]]) -> list[str]:
    """One protein for each group: the first of the smallest group within it, which may be a lone protein.

    So `A;B`, `B;A` and `C;A;B` meet in A, but `A;X` and `B;X`, which only share a minor member, stay apart.
    """
    if all(len(group) == 1 for group in members):
        return [name for [name] in members]
    led_by = defaultdict(list)
    for group in members:
        led_by[group[0]].append(set(group))
    return [
        min((len(part), name) for name in group for part in led_by[name] if part.issubset(group))[1]
        for group in members
    ]


def _between_leaders(rows: Rows, members: list[list[str]], leaders: list[str], counts: Counter[str]) -> Rows:
    """The rows with each name replaced by its leader, less those whose two ends share a protein."""
    if leaders == rows.names:
        return rows
    names = sorted(set(leaders))
    pairs = np.searchsorted(names, leaders).astype(np.int32)[rows.pairs]
    shared = pairs[0] == pairs[1]
    grouped = np.array([len(group) > 1 for group in members])[rows.pairs].any(axis=0)
    shared[grouped] = [
        not set(members[a]).isdisjoint(members[b]) for a, b in rows.pairs[:, grouped].T.tolist()
    ]
    counts[ITSELF] += int(shared.sum())
    return rows._replace(names=names, pairs=pairs).where(~shared)


def _described(rows: Rows, members: list[list[str]], leaders: list[str]) -> list[Protein]:
    """The gene names and other ids that the file gives, among them the other members of a group."""
    labels: dict[str, str] = {}
    aliases: dict[str, set[str]] = defaultdict(set)
    entries = zip(rows.names, members, leaders)
    for name, group, leader in sorted(one for one in entries if one[1][1:] or one[0] in rows.described):
        if len(group) > 1:
            aliases[leader].update(group)
        if protein := rows.described.get(name):
            aliases[leader].update(protein.ids[1:], protein.aliases)
            labels[leader] = labels.get(leader) or protein.label
    return [Protein((p,), tuple(sorted(others - {p})), labels.get(p, "")) for p, others in aliases.items()]


def _weighed_by_publications(rows: Rows) -> Rows:
    """A row for each distinct pair, whose weight is the number of distinct papers that report it."""
    cited, papers = rows.citations
    shape = (MAX_PROTEINS, MAX_PROTEINS, MAX_PUBLICATIONS)
    distinct = np.unique(np.ravel_multi_index((*np.sort(rows.pairs[:, cited], axis=0), papers), shape))
    a, b, _ = np.unravel_index(distinct, shape)
    first = run_starts(a, b)
    pairs, weights = np.array([a[first], b[first]], np.int32), np.diff(first, append=len(a)).astype(float)
    return rows._replace(pairs=pairs, weights=weights, citations=rows.citations[:, :0])


def _heavy_enough(rows: Rows, min_weight: float | None, counts: Counter[str]) -> Rows:
    keep = np.ones(len(rows.weights), bool)
    if min_weight:
        _drop(keep, rows.weights < min_weight, LIGHT.format(min_weight), counts)
    _drop(keep, rows.weights <= 0, "dropped: weight not above 0", counts)
    return rows.where(keep)
