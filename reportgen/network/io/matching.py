"""A network with its complexes, domains and names, matched by id."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.tables.sheet import shown
from reportgen.network.graph import Indices, Network, of_size
from reportgen.network.io.complexes import Complexes, parse_complexes
from reportgen.network.io.domains import Domains, parse_domains
from reportgen.network.io.layouts import Report, listed
from reportgen.network.io.names import Protein, owners, parse_names
from reportgen.network.io.readers import parse_network

# Two files use different kinds of id if they share less than this of the smaller one's proteins. It is not
# zero because a protein with no gene name is listed by its ORF either way; few of those are in known
# complexes.
LEAST_SHARED = {"complexes": 0.05, "domains": 0.25}


class MatchedNetwork(NamedTuple):
    """Proteins are numbers. Those from `len(network.proteins)` on are in complexes but not in the network."""

    network: Network
    complexes: list[tuple[int, ...]]  # distinct and sorted, each of two or more proteins
    domains: list[tuple[str, ...]]  # each network protein's hits
    ids: list[str]
    labels: list[str]  # a gene name where one is known, else the id
    reports: dict[str, Report]

    def known(self, size: int) -> Indices:
        """The complexes of this size, one per row."""
        return of_size(self.complexes, size)

    def notes(self) -> list[str]:
        """A line per input on what was read, matched and dropped."""
        return [f"{role} ({layout}): {listed(counts)}" for role, (layout, counts) in self.reports.items()]


class Matcher:
    """Turns the ids of other files into the network's."""

    def __init__(self, network: Network, proteins: list[Protein]) -> None:
        self.network, self.owners = network, owners(proteins)
        # Where several of the network's ids stand for one protein, its own id comes before an alias.
        self.in_network: dict[str, str] = {}
        for name in network.proteins:
            if (owner := self.owner(name)) and (owner.ids[0] not in self.in_network or name in owner.ids):
                self.in_network[owner.ids[0]] = name

    def owner(self, name: str) -> Protein | None:
        return self.owners.get(name.casefold())

    def translate(self, names: Iterable[str]) -> dict[str, str]:
        """Each id as the network writes it; else as the names table does; else as it is."""
        translated = {name: self._translate(name) for name in names}
        # Letter case is ignored only if that is how most ids differ: mouse `Cdk1` is not human `CDK1`.
        matched = sum(name in self.network.index for name in translated.values())
        if 2 * matched < len(translated):
            folded = {name.casefold(): name for name in self.network.proteins}
            loose = {name: folded.get(new.casefold(), new) for name, new in translated.items()}
            distinct = len(folded) == len(self.network.proteins)
            if distinct and sum(name in self.network.index for name in loose.values()) > 2 * matched:
                return loose
        return translated

    def _translate(self, name: str) -> str:
        if name in self.network.index:
            return name
        # Sequence files write `sp|P12345|NAME`, STRING `4932.YAL001C` and pandas `604.0`; UniProt
        # names an isoform `P12345-2` and a processed chain `P12345-PRO_0000012345`.
        bare = re.sub(r"^\d+\.(?=\D)|(?<=\d)\.0$|(?<=[A-Z]\d[A-Z\d]{3}\d)-(PRO_)?\d+$", "", name)
        forms = [name, *name.split("|")[1:], bare]
        for form in forms:
            if form in self.network.index:
                return form
            if owner := self.owner(form):
                return self.in_network.get(owner.ids[0], owner.ids[0])
        return name

    def best(
        self, readings: Sequence[Collection[str]], role: str, path: PathLike
    ) -> tuple[int, dict[str, str]]:
        """Which reading of a file names most of the network's proteins, and its ids translated."""
        translations = [self.translate(names) for names in readings]
        shared = [len(self.network.index.keys() & translated.values()) for translated in translations]
        way = shared.index(max(shared))
        if shared[way] < LEAST_SHARED[role] * min(len(readings[way]), len(self.network.proteins)):
            theirs = sorted(name for name, new in translations[way].items() if new not in self.network.index)
            cause = (
                f"only {shared[way]:,} of its {len(readings[way]):,} proteins are in the network: it has "
                f"ids such as {_examples(theirs)}, and the network {_examples(self.network.proteins)}"
            )
            raise InputError(cause, "Give a table that links the two kinds of id as `names` (--names)", path)
        return way, translations[way]


def _examples(names: Sequence[str]) -> str:
    return ", ".join(map(shown, names[:: -(-len(names) // 3)]))


def _match_complexes(
    matcher: Matcher, readings: list[Complexes], report: Report, path: PathLike
) -> tuple[list[tuple[int, ...]], list[str]]:
    """The complexes as numbers, and the ids of all proteins. Adds what was matched to `report`."""
    way, translated = matcher.best([set().union(*reading) for reading in readings], "complexes", path)
    absent = sorted(set(translated.values()) - matcher.network.index.keys())
    ids = matcher.network.proteins + absent
    number = {name: i for i, name in enumerate(ids)}
    numbered = [tuple(sorted({number[translated[name]] for name in members})) for members in readings[way]]
    several = [members for members in numbered if len(members) > 1]
    complexes = sorted(set(several))
    dropped = {
        "complexes dropped: one protein": len(numbered) - len(several),
        "complexes dropped: repeats": len(several) - len(complexes),
    }
    report.counts.update({reason: n for reason, n in dropped.items() if n})
    report.counts["members in the network"] = len(set(translated.values())) - len(absent)
    report.counts["members not in the network"] = len(absent)
    return complexes, ids


def _match_domains(
    matcher: Matcher, readings: list[Domains], report: Report, path: PathLike
) -> list[tuple[str, ...]]:
    """Each network protein's hits. Of several entries for one protein, the fullest is used."""
    way, translated = matcher.best(readings, "domains", path)
    by_size = sorted(readings[way].items(), key=lambda item: (item[0] == translated[item[0]], len(item[1])))
    hits = {translated[name]: domains for name, domains in by_size}
    domains = [hits.get(name, ()) for name in matcher.network.proteins]
    report.counts["network proteins with domains"] = sum(map(bool, domains))
    report.counts["proteins not in the network"] = len(hits.keys() - matcher.network.index.keys())
    return domains


def load(
    network: PathLike,
    complexes: PathLike | None = None,
    domains: PathLike | None = None,
    names: PathLike | None = None,
    *,
    columns: Sequence[str | int] = (),
    min_weight: float | None = None,
    organism: str | int | None = None,
    complex_columns: Sequence[str | int] = (),
    domain_columns: Sequence[str | int] = (),
) -> MatchedNetwork:
    """Read the files and match their ids. Files that share hardly any are refused, with examples."""
    graph, report = parse_network(network, columns, min_weight, organism)
    reports = {"network": report}
    proteins, names_report = parse_names(names) if names else ([], None)
    matcher = Matcher(graph, proteins)
    known: list[tuple[int, ...]] = []
    hits: list[tuple[str, ...]] = [()] * len(graph.proteins)
    ids = graph.proteins
    if complexes:
        catalogue, reports["complexes"] = parse_complexes(complexes, complex_columns, organism)
        known, ids = _match_complexes(matcher, catalogue, reports["complexes"], complexes)
    if domains:
        readings, reports["domains"] = parse_domains(domains, domain_columns, organism)
        hits = _match_domains(matcher, readings, reports["domains"], domains)
    if names_report:
        names_report.counts["network proteins named"] = sum(
            bool(matcher.owner(name)) for name in graph.proteins
        )
        reports["names"] = names_report
    labels = [(owner.label if (owner := matcher.owner(name)) else "") or name for name in ids]
    return MatchedNetwork(graph, known, hits, ids, labels, reports)
