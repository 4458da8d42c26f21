"""Further networks and catalogues, rewritten in the ids of the first network."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.core.files import PathLike
from reportgen.network.graph import Network, merge
from reportgen.network.io.complexes import Catalogue, Complex
from reportgen.network.io.formats import Report
from reportgen.network.io.ids import Protein
from reportgen.network.io.matcher import Matcher, check_shared
from reportgen.network.io.names import Names
from reportgen.network.io.networks import NetworkFile

# The least share of proteins that a file must have in common with the network. It is not zero because
# a protein with no gene name is listed by its ORF either way; few of those are in known complexes.
LEAST_SHARED = 0.05
LEAST_OF_AN_ORGANISM = 0.1  # see `_of_the_networks_organisms`


def with_common_ids(
    files: Sequence[NetworkFile], tables: Sequence[Names], paths: Sequence[PathLike]
) -> tuple[list[Network], list[Protein]]:
    """The networks, each protein under its id in the first one that has it; and their other ids."""
    networks, described = [files[0].network], files[0].proteins
    for file in files[1:]:
        matcher = Matcher(sorted({name for one in networks for name in one.proteins}), described, tables)
        renamed = _common_ids(file, matcher)
        distinct = sorted(set(renamed.values()))
        a, b = np.searchsorted(distinct, list(renamed.values()))[file.network.edges].T
        networks.append(merge(distinct, a, b, file.network.weights)[0])
        described = _with_aliases(described, file.proteins, renamed)
        if len(distinct) < len(renamed):
            file.report.counts["ids joined to another of the same protein"] = len(renamed) - len(distinct)
    if len(files) == 1:
        return networks, described

    holders = Counter(name for network in networks for name in network.proteins)
    for network, file, path in reversed(list(zip(networks, files, paths))):
        elsewhere = {name for name, n in holders.items() if n > (name in network.index)}
        check_shared(set(network.proteins), elsewhere, LEAST_SHARED, path, file.network.proteins)
        file.report.counts["proteins also in another network"] = len(elsewhere.intersection(network.proteins))
    return networks, [protein for protein in described if protein.ids[0] in holders]


def _common_ids(file: NetworkFile, matcher: Matcher) -> dict[str, str]:
    """Each protein's id in the earlier networks, else its own. One that this file also uses is not taken."""
    aliases = {protein.ids[0]: protein.aliases for protein in file.proteins}
    renamed = {}
    for name, translated in matcher.translate(file.network.proteins).items():
        found = [new for new in (translated, *map(matcher.find, aliases.get(name, ()))) if new in matcher.ids]
        renamed[name] = next(
            (new for new in found if new and (new == name or new not in file.network.index)), name
        )
    return renamed


def _with_aliases(earlier: list[Protein], further: list[Protein], renamed: dict[str, str]) -> list[Protein]:
    """What is known of each protein, with the ids and gene name that a further network has for it."""
    described = {protein.ids[0]: protein for protein in earlier}
    old_ids = [Protein((old,), (), "") for old, new in renamed.items() if old != new]
    for protein in further + old_ids:
        name = renamed[protein.ids[0]]
        known = described.get(name, protein)
        aliases = {*known.aliases, *protein.ids, *protein.aliases} - {name}
        described[name] = Protein((name,), tuple(sorted(aliases)), known.label or protein.label)
    return list(described.values())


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
    return Sets(names, catalogue.ranking is not None, genes, catalogue.report)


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
