"""Several networks, rewritten in common ids."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from reportgen.core.files import PathLike
from reportgen.core.tables.shape import most
from reportgen.network.graph import Network, merge
from reportgen.network.io.ids import ACCESSION, Protein
from reportgen.network.io.matcher import LEAST_SHARED, Matcher, check_shared
from reportgen.network.io.names import Names
from reportgen.network.io.networks import NetworkFile


def with_common_ids(
    files: Sequence[NetworkFile], tables: Sequence[Names], paths: Sequence[PathLike]
) -> tuple[list[Network], list[Protein]]:
    """The networks, each protein under its id in the first one that has it; and their other ids."""
    if len(files) == 1:
        return [files[0].network], files[0].proteins
    networks: list[Network] = []
    described: list[Protein] = []
    for file, renamed in zip(files, _named_as_first_given(_identities(files, tables))):
        distinct = sorted(set(renamed.values()))
        a, b = np.searchsorted(distinct, list(renamed.values()))[file.network.edges].T
        networks.append(merge(distinct, a, b, file.network.weights)[0])
        described = _with_aliases(described, file.proteins, renamed)
        if len(distinct) < len(renamed):
            file.report.counts["ids joined to another of the same protein"] = len(renamed) - len(distinct)

    holders = Counter(name for network in networks for name in network.proteins)
    for network, file, path in reversed(list(zip(networks, files, paths))):
        elsewhere = {name for name, n in holders.items() if n > (name in network.index)}
        check_shared(set(network.proteins), elsewhere, LEAST_SHARED, path, file.network.proteins)
        file.report.counts["proteins also in another network"] = len(elsewhere.intersection(network.proteins))
    return networks, [protein for protein in described if protein.ids[0] in holders]


def _identities(files: Sequence[NetworkFile], tables: Sequence[Names]) -> list[dict[str, str]]:
    """For each network, its ids as ones that all share. The order of the files changes no match."""
    identities: dict[int, dict[str, str]] = {}
    described: list[Protein] = []
    for n in sorted(range(len(files)), key=lambda n: _turn(files[n].network)):
        if earlier := sorted({name for renamed in identities.values() for name in renamed.values()}):
            identities[n] = _common_ids(files[n], Matcher(earlier, described, tables))
        else:
            identities[n] = {name: name for name in files[n].network.proteins}
        described = _with_aliases(described, files[n].proteins, identities[n])
    return [identities[n] for n in range(len(files))]


def _turn(network: Network) -> tuple[bool, int, list[str]]:
    """Networks of gene names are matched first, since they meet without a table; then the larger."""
    by_accession = most([name.isdigit() or ACCESSION.fullmatch(name) for name in network.proteins])
    return by_accession, -len(network.edges), network.proteins


def _named_as_first_given(identities: list[dict[str, str]]) -> list[dict[str, str]]:
    """The same matches, each under its id in the first network that has it, unless that id is another's."""
    taken = {shared for renamed in identities for shared in renamed.values()}
    shown: dict[str, str] = {}
    for renamed in identities:
        for own, shared in renamed.items():
            if shared not in shown:
                shown[shared] = shared if own in taken else own
                taken.add(own)
    return [{own: shown[shared] for own, shared in renamed.items()} for renamed in identities]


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
