"""One or several networks with their complexes, domains and names, on one numbering of proteins."""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from reportgen.core.errors import InputError, suggest
from reportgen.core.files import PathLike
from reportgen.core.tables.sheet import shown
from reportgen.network.graph import Indices, Layer, Network, merge, of_size, overlay
from reportgen.network.io.complex_lines import LineLayout
from reportgen.network.io.complexes import Catalogue, Complex, parse_complexes
from reportgen.network.io.domains import parse_domains
from reportgen.network.io.formats import Columns, Report, listed
from reportgen.network.io.ids import Protein
from reportgen.network.io.matcher import Matcher, check_shared
from reportgen.network.io.names import Names, parse_names
from reportgen.network.io.networks import NetworkFile, parse_network

# The least share of proteins that a file must have in common with the network. It is not zero because
# a protein with no gene name is listed by its ORF either way; few of those are in known complexes.
LEAST_SHARED, LEAST_SHARED_DOMAINS = 0.05, 0.25
LEAST_OF_AN_ORGANISM = 0.1  # see `_of_the_networks_organisms`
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

    def known(self, size: int) -> Indices:
        """The complexes of this size, one per row."""
        return of_size(self.complexes, size)

    def notes(self) -> list[str]:
        """A line per input on what was read, matched and dropped."""
        return [f"{role} ({layout}): {listed(counts)}" for role, (layout, counts) in self.reports.items()]

    def names(self) -> Names:
        """An index of the proteins by id, gene name and alias."""
        aliases = self.aliases or [()] * len(self.ids)
        return Names(
            Protein((i, label), others, label) for i, label, others in zip(self.ids, self.labels, aliases)
        )

    def lookup(self, name: str) -> int | None:
        """The protein with this id, gene name or alias. For many look-ups, keep `names()`."""
        owner = self.names().owner(name.strip())
        return self.ids.index(owner.ids[0]) if owner else None

    def find(self, name: str) -> int:
        """As `lookup`, but a name that fits no protein, or several, is refused."""
        protein = self.lookup(name)
        if protein is not None:
            return protein
        rows = zip(self.ids, self.labels, self.aliases)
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
    named = [parse_names(path) for path in _as_list(names or ())]
    tables = [Names(proteins) for proteins, _ in named]
    networks, described = _with_common_ids(files, tables, paths)
    graph, layers = overlay(networks, [Path(path).name for path in paths])
    matcher = Matcher(graph.proteins, described, tables)
    reports = numbered_roles("network", [file.report for file in files])

    is_protein = cache(lambda name: matcher.find(name) is not None)
    lists: dict[str, _Sets] = {}
    wanted = [("complexes", complexes, complex_columns, complex_layout), ("held_back", held_back, (), None)]
    wanted += [
        (role, path, (), cluster_layout) for role, path in numbered_roles("clusters", clusters).items()
    ]
    for role, path, chosen, layout in wanted:
        if path:
            catalogue = parse_complexes(path, chosen, organism, layout, is_protein, role.split()[0])
            lists[role] = _match_sets(matcher, catalogue, path)
            reports[role] = catalogue.report
    hits: list[tuple[str, ...]] = [()] * len(graph.proteins)
    if domains:
        hits, reports["domains"] = _match_domains(matcher, graph, domains, domain_columns, organism)
    for table, (_, report) in zip(tables, named):
        report.counts["network proteins named"] = sum(bool(table.owner(name)) for name in graph.proteins)
    reports |= numbered_roles("names", [report for _, report in named])

    # Proteins outside the network follow file by file, so that a further file renumbers none.
    outside = (sorted(set().union(*found.names) - matcher.ids) for found in lists.values())
    ids = list(dict.fromkeys([*graph.proteins, *(name for names in outside for name in names)]))
    number = {name: i for i, name in enumerate(ids)}
    numbered = {
        role: {tuple(sorted(number[p] for p in members)): name for members, name in found.names.items()}
        for role, found in lists.items()
    }
    known = dict(sorted(numbered.get("complexes", {}).items()))
    labels, aliases = _labels_and_aliases(
        matcher, ids, lists["complexes"].genes if complexes and not tables else {}
    )
    others = tuple(
        Clusters(Path(path).name, list(numbered[role]), lists[role].ranked)
        for role, path in numbered_roles("clusters", clusters).items()
    )
    second = sorted(numbered.get("held_back", ()))
    return MatchedNetwork(
        graph, list(known), hits, ids, labels, reports, layers, list(known.values()), aliases, second, others
    )


def numbered_roles(role: str, items: Sequence[T]) -> dict[str, T]:
    """The files of one role under `network`, `network 2`, and so on."""
    return {f"{role} {n}" if n > 1 else role: item for n, item in enumerate(items, 1)}


def _as_list(paths: Paths) -> list[PathLike]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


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


def _with_common_ids(
    files: list[NetworkFile], tables: list[Names], paths: list[PathLike]
) -> tuple[list[Network], list[Protein]]:
    """The networks, each protein under its id in the first one that has it; and their other ids."""
    if len(files) == 1:
        return [files[0].network], files[0].proteins
    networks = [files[0].network]
    described = {protein.ids[0]: protein for protein in files[0].proteins}
    for network, report, proteins in files[1:]:
        matcher = Matcher(
            sorted({p for one in networks for p in one.proteins}), list(described.values()), tables
        )
        translated = matcher.translate(network.proteins)
        aliases = {protein.ids[0]: protein.aliases for protein in proteins}
        ids = []
        for name in network.proteins:
            # Two proteins that this network keeps apart by name are not joined through an alias.
            options = (translated[name], *map(matcher.find, aliases.get(name, ())))
            fitting = (
                new for new in options if new in matcher.ids and (new == name or new not in network.index)
            )
            ids.append(next(fitting, None) or name)
        own = {protein.ids[0]: protein for protein in proteins}
        for name, new in zip(network.proteins, ids):
            if name in own or name != new:
                before, added = (
                    found or Protein((), (), "") for found in (described.get(new), own.get(name))
                )
                others = tuple(sorted({name, *before.aliases, *added.aliases} - {new}))
                described[new] = Protein((new,), others, before.label or added.label)
        number = {name: i for i, name in enumerate(dict.fromkeys(ids))}
        a, b = np.array([number[name] for name in ids])[network.edges].T
        networks.append(merge(list(number), a, b, network.weights)[0])
        if len(number) < len(ids):
            report.counts["ids joined to another of the same protein"] = len(ids) - len(number)

    in_how_many = Counter(name for network in networks for name in network.proteins)
    for network, file, path in reversed(list(zip(networks, files, paths))):
        elsewhere = {name for name, n in in_how_many.items() if n > (name in network.index)}
        check_shared(set(network.proteins), elsewhere, LEAST_SHARED, path, file.network.proteins)
        file.report.counts["proteins also in another network"] = len(elsewhere.intersection(network.proteins))
    union = in_how_many.keys()
    return networks, [protein for name, protein in described.items() if name in union]


class _Sets(NamedTuple):
    names: dict[frozenset[str], str]  # the distinct sets in the network's ids, in order, each with its name
    ranked: bool
    genes: dict[str, str]  # the gene names that the file gives


def _match_sets(matcher: Matcher, catalogue: Catalogue, path: PathLike) -> _Sets:
    """Adds what was matched to the catalogue's report."""
    complexes = [catalogue.complexes[i] for i in catalogue.ranking or range(len(catalogue.complexes))]
    ours = _of_the_networks_organisms(matcher, complexes)
    readings = [
        {name for members in reading for name in members} for reading in zip(*(c.readings for c in ours))
    ]
    way, translated = matcher.best(readings, LEAST_SHARED, path)
    names: dict[frozenset[str], str] = {}
    genes: dict[str, str] = {}
    single = 0
    for one in ours:
        members = [translated[name] for name in one.readings[way]]
        if catalogue.genes:
            given = zip(members, one.readings[catalogue.genes], one.readings[0])
            genes.update((member, gene) for member, gene, main in given if gene != main)
        if len(key := frozenset(members)) > 1:
            names[key] = min(names.get(key, one.name), one.name)
        else:
            single += 1

    dropped = {
        "complexes dropped: an organism that the network is not of": len(complexes) - len(ours),
        "complexes dropped: one protein": single,
        "complexes dropped: repeats": len(ours) - single - len(names),
    }
    counts, proteins = catalogue.report.counts, set(translated.values())
    counts.update({reason: n for reason, n in dropped.items() if n})
    counts["members in the network"] = len(proteins & matcher.ids)
    counts["members not in the network"] = len(proteins - matcher.ids)
    return _Sets(names, catalogue.ranking is not None, genes)


def _of_the_networks_organisms(matcher: Matcher, complexes: list[Complex]) -> list[Complex]:
    """The complexes of the organism that has most of the network's proteins, where a catalogue has several.

    Another organism stays if it adds a fair share of further ones, as in a network of a host and its virus.
    """
    if len({one.organism for one in complexes}) == 1:
        return complexes
    ids: dict[str, set[str]] = defaultdict(set)
    for one in complexes:
        ids[one.organism].update(*one.readings)
    found = {
        o: set(filter(None, (matcher.find(p, any_case=False) for p in names))) for o, names in ids.items()
    }
    main = max(sorted(found), key=lambda organism: len(found[organism]))
    least = LEAST_OF_AN_ORGANISM * len(found[main])
    kept = {"", main, *(organism for organism in found if len(found[organism] - found[main]) >= least)}
    return [one for one in complexes if one.organism in kept]


def _match_domains(
    matcher: Matcher, network: Network, path: PathLike, columns: Columns, organism: str | int | None
) -> tuple[list[tuple[str, ...]], Report]:
    """Each network protein's hits. Of several entries for one protein, the fullest is used."""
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
