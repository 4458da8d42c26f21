"""One or several networks with their complexes, domains and names, on one numbering of proteins."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TypeVar

from reportgen.core.errors import InputError, suggest
from reportgen.core.files import PathLike
from reportgen.core.tables.reader import checked_path
from reportgen.core.tables.sheet import shown
from reportgen.network.graph import Layer, Network, overlay
from reportgen.network.io.complex_lines import LineLayout
from reportgen.network.io.complexes import parse_complexes
from reportgen.network.io.domains import parse_domains
from reportgen.network.io.formats import Columns, Report, listed
from reportgen.network.io.ids import Protein
from reportgen.network.io.joining import with_common_ids
from reportgen.network.io.matched_sets import Sets, match_sets
from reportgen.network.io.matcher import Matcher
from reportgen.network.io.names import Names, parse_names
from reportgen.network.io.networks import parse_network

LEAST_SHARED_DOMAINS = 0.25  # more than for complexes, since a table of domains covers a whole proteome
Paths = PathLike | Sequence[PathLike]
T = TypeVar("T")


class Clusters(NamedTuple):
    """Another tool's sets of proteins."""

    name: str
    sets: list[tuple[int, ...]]  # best first if `ranked`, else in the file's order
    ranked: bool


class MatchedNetwork(NamedTuple):
    """Proteins are numbers. Those from `len(network.proteins)` on are in complexes but not in the network."""

    network: Network  # of several, their union
    complexes: list[tuple[int, ...]]  # distinct and sorted, each of two or more proteins
    domains: list[tuple[str, ...]]  # each network protein's hits
    ids: list[str]
    labels: list[str]  # a gene name where one is known, else the id
    reports: dict[str, Report]  # by role; further files of a role are "network 2" and so on
    layers: tuple[Layer, ...] = ()  # one per network file
    complex_names: Sequence[str] = ()  # empty where the catalogue gives none
    aliases: Sequence[tuple[str, ...]] = ()  # each protein's other ids and names
    held_back: Sequence[tuple[int, ...]] = ()
    clusters: tuple[Clusters, ...] = ()

    def notes(self) -> list[str]:
        """A line per input on what was read, matched and dropped."""
        return [f"{role} ({layout}): {listed(counts)}" for role, (layout, counts) in self.reports.items()]

    def find(self, name: str) -> int:
        """The protein with this id, gene name or alias. A name that fits none, or several, is refused."""
        rows = list(zip(self.ids, self.labels, self.aliases or [()] * len(self.ids)))
        if owner := Names(Protein((i, label), others, label) for i, label, others in rows).owner(
            name.strip()
        ):
            return self.ids.index(owner.ids[0])
        fitting = [
            i for i, label, others in rows if name.casefold() in map(str.casefold, (i, label, *others))
        ]
        if fitting:
            raise InputError(
                f"{shown(name)} names several proteins", f"Give one of: {', '.join(fitting[:10])}"
            )
        nearest = suggest(name, [*self.ids, *self.labels])
        remedy = (
            nearest if nearest.endswith("?") else f"Give an id such as {shown(self.ids[0])}, or add --names"
        )
        raise InputError(f"no protein is called {shown(name)}", remedy)


def load(
    network: Paths,
    complexes: PathLike | None = None,
    domains: PathLike | None = None,
    names: Paths | None = None,
    *,
    held_back: PathLike | None = None,
    clusters: Sequence[PathLike] = (),
    columns: Columns | Mapping[str, Columns] = (),
    min_weight: float | Mapping[str, float] | None = None,
    header: bool | Mapping[str, bool] | None = None,
    organism: str | int | None = None,
    complex_columns: Columns = (),
    complex_layout: LineLayout | None = None,
    cluster_layout: LineLayout | None = None,
    domain_columns: Columns = (),
) -> MatchedNetwork:
    """Read the files and match their ids. Files that share hardly any are refused, with examples.

    `columns`, `min_weight` and `header` hold for every network, or map the names of some files to their own.
    """
    paths = _as_list(network)
    if not paths or len({Path(path).resolve() for path in paths}) < len(paths):
        raise InputError("a network is given twice" if paths else "no network is given", "Give each one once")
    options = zip(_per_file(columns, paths), _per_file(min_weight, paths), _per_file(header, paths))
    files = [parse_network(p, c or (), w, organism, h) for p, (c, w, h) in zip(paths, options)]
    proteins = {name for file in files for name in file.network.proteins}
    named = [parse_names(path, proteins) for path in _as_list(names or ())]
    tables = [Names(proteins) for proteins, _ in named]
    networks, described = with_common_ids(files, tables, paths)
    graph, layers = overlay(networks, [Path(path).name for path in paths])
    matcher = Matcher(graph.proteins, described, tables)

    def sets_of(path: PathLike | None, role: str, layout: LineLayout | None, columns: Columns = ()) -> Sets:
        if not path:
            return Sets({}, False, {}, None)
        return match_sets(matcher, parse_complexes(path, columns, organism, layout, matcher.has, role), path)

    known = sets_of(complexes, "complexes", complex_layout, complex_columns)
    second = sets_of(held_back, "held_back", None)
    others = [sets_of(path, "clusters", cluster_layout) for path in clusters]
    hits, domains_report = _match_domains(matcher, graph, domains, domain_columns, organism)
    for table, (_, report) in zip(tables, named):
        report.counts["network proteins with a gene name"] = matcher.count_named(table)
    reports = {
        **numbered_roles("network", [file.report for file in files]),
        "complexes": known.report,
        "domains": domains_report,
        **numbered_roles("names", [report for _, report in named]),
        **numbered_roles("clusters", [one.report for one in others]),
        "held_back": second.report,
    }

    # Proteins outside the network follow file by file, so that a further file renumbers none.
    outside = (sorted(set().union(*one.names) - matcher.ids) for one in (known, second, *others))
    ids = list(dict.fromkeys(chain(graph.proteins, *outside)))
    number = {name: i for i, name in enumerate(ids)}
    catalogue = dict(sorted(zip(known.numbered(number), known.names.values())))
    labels, aliases = _labels_and_aliases(matcher, ids, known.genes)
    return MatchedNetwork(
        network=graph,
        complexes=list(catalogue),
        domains=hits,
        ids=ids,
        labels=labels,
        reports={role: report for role, report in reports.items() if report},
        layers=layers,
        complex_names=list(catalogue.values()),
        aliases=aliases,
        held_back=sorted(second.numbered(number)),
        clusters=tuple(
            Clusters(Path(p).name, c.numbered(number), c.ranked) for p, c in zip(clusters, others)
        ),
    )


def numbered_roles(role: str, items: Sequence[T]) -> dict[str, T]:
    """The files of one role under `network`, `network 2`, and so on."""
    return {f"{role} {n}" if n > 1 else role: item for n, item in enumerate(items, 1)}


def _as_list(paths: Paths) -> list[PathLike]:
    """The paths of an option that takes one or several."""
    listed = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    return [checked_path(path) for path in listed]


def _per_file(option: T | Mapping[str, T], paths: list[PathLike]) -> list[T | None]:
    """Each network's value. A mapping names files by the end of their path, and all others by ""."""
    if not isinstance(option, Mapping):
        return [option] * len(paths)
    values: list[T | None] = [option.get("")] * len(paths)
    for name in filter(None, option):
        parts = Path(name).parts
        named = [i for i, path in enumerate(paths) if Path(path).parts[-len(parts) :] == parts]
        if not named:
            raise InputError(
                f"no network is called {shown(str(name))}", suggest(str(name), (Path(p).name for p in paths))
            )
        for i in named:
            values[i] = option[name]
    return values


def _match_domains(
    matcher: Matcher, network: Network, path: PathLike | None, columns: Columns, organism: str | int | None
) -> tuple[list[tuple[str, ...]], Report | None]:
    """Each network protein's hits. Of several entries for one protein, the fullest is used."""
    if not path:
        return [()] * len(network.proteins), None
    readings, report = parse_domains(path, columns, organism)
    way, translated = matcher.best(readings, LEAST_SHARED_DOMAINS, path)
    by_size = sorted(readings[way].items(), key=lambda item: (item[0] == translated[item[0]], len(item[1])))
    hits = {translated[name]: domains for name, domains in by_size}
    domains = [hits.get(name, ()) for name in network.proteins]
    report.counts["network proteins with domains"] = sum(map(bool, domains))
    report.counts["proteins not in the network"] = len(hits.keys() - matcher.ids)
    return domains, report


def _labels_and_aliases(
    matcher: Matcher, ids: list[str], genes: dict[str, str]
) -> tuple[list[str], list[tuple[str, ...]]]:
    """Gene names come from the tables of names, then the network's file, then the catalogue's `genes`."""
    labels, aliases = [], []
    for name in ids:
        entries = matcher.entries(name)
        labels.append(next((entry.label for entry in entries if entry.label), genes.get(name, name)))
        others = {other for entry in entries for other in (*entry.ids, *entry.aliases)}
        aliases.append(tuple(sorted(others - {name, labels[-1]})))
    return labels, aliases
