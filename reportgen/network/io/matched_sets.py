"""A catalogue, or another tool's clusters, rewritten in the ids of the network."""

from collections import defaultdict
from typing import NamedTuple

from reportgen.core.files import PathLike
from reportgen.network.io.complexes import Catalogue, Complex
from reportgen.network.io.formats import Report
from reportgen.network.io.matcher import LEAST_SHARED, Matcher

LEAST_OF_AN_ORGANISM = 0.1  # see `_of_the_networks_organisms`
MAYBE_RENAMED = "members that may be in the network under a synonym (HGNC's table as `names` matches them)"


class Sets(NamedTuple):
    """The complexes or clusters of one file."""

    names: dict[frozenset[str], str]  # the distinct sets in the network's ids, in order, each with its name
    ranked: bool
    genes: dict[str, str]  # the gene names that the file gives
    report: Report | None

    def numbered(self, number: dict[str, int]) -> list[tuple[int, ...]]:
        return [tuple(sorted(number[name] for name in members)) for members in self.names]


def match_sets(matcher: Matcher, catalogue: Catalogue, path: PathLike) -> Sets:
    """A catalogue in the network's ids. Its report gains what was matched."""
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
    if catalogue.genes and (renamed := _maybe_renamed(matcher, ours, way, translated)):
        counts[MAYBE_RENAMED] = renamed
    return Sets(names, catalogue.ranking is not None, genes, catalogue.report)


def _maybe_renamed(matcher: Matcher, complexes: list[Complex], way: int, translated: dict[str, str]) -> int:
    """How many members the network lacks, and no table of names knows, while it has one of their synonyms.

    They are not matched, since a synonym can be another gene's symbol: RAC3 is a gene, and also NCOA3.
    """
    unclaimed = matcher.ids - set(translated.values())
    members = {
        name
        for one in complexes
        for name, synonyms in zip(one.readings[way], one.synonyms)
        if translated[name] not in matcher.ids and not unclaimed.isdisjoint(synonyms.split())
    }
    return sum(not matcher.entries(name) for name in members)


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
