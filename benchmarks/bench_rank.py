"""Ranking a network, beside the `mcl` program."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import REPORTGEN, SHARED, Case, command

from reportgen import read_complexes, read_network
from reportgen.core.workers import Workers
from reportgen.network.baselines.clustering import markov_clusters
from reportgen.network.graph import Network
from reportgen.network.io import matching
from reportgen.network.ranking import scoring
from reportgen.network.ranking.saved import load_model
from reportgen.network.ranking.table import ranking_table
from reportgen.network.simulate import simulate

YEAST = SHARED / "data" / "yeast"


def plain_edges(network: Network, path: Path) -> Path:
    """The form that both programs read."""
    names, rows = network.proteins, zip(network.edges.tolist(), network.weights.tolist())
    path.write_text("".join(f"{names[i]}\t{names[j]}\t{weight:g}\n" for (i, j), weight in rows))
    return path


def by_command(path: Path, *options: object) -> list[frozenset[str]]:
    lines = command(REPORTGEN, "rank", path, "--top", 2000, "--jobs", 1, *options).splitlines()
    return [frozenset(line.split("\t")[1].split()) for line in lines[1:]]


def in_python(path: Path) -> list[frozenset[str]]:
    study, model = matching.load(path), load_model(None)
    ranking = scoring.apply_model(study, scoring.find_candidates(study, 3, Workers(), model), model)
    return [frozenset(row.split()) for row in ranking_table(study, ranking, 2000).column("proteins")]


def mcl(path: Path) -> list[frozenset[str]]:
    return [frozenset(line.split()) for line in command("mcl", path, "--abc", "-o", "-").splitlines()]


def numpy_mcl(path: Path) -> list[frozenset[str]]:
    network = read_network(path)
    return [frozenset(network.proteins[p] for p in cluster) for cluster in markov_clusters(network, 2)]


def finds_more(known: set[frozenset[str]], ours: list, theirs: list | None) -> tuple[bool, str]:
    """Known trimers in as many of our rows as `mcl` has trimers; with no peer, a quarter of the top 100."""
    if theirs is None:
        right = len(known.intersection(ours[:100]))
        return right >= 25, f"{right} of the top 100 are planted"
    trimers = [cluster for cluster in theirs if len(cluster) == 3]
    right, rival = len(known.intersection(ours[: len(trimers)])), len(known.intersection(trimers))
    return right >= rival, f"{right} against {rival} known in {len(trimers)}"


def same_clusters(ours: list, theirs: list) -> tuple[bool, str]:
    same = len(set(ours) & set(theirs))
    return same >= 0.95 * len(theirs), f"{same} of {len(theirs)} clusters identical"


def cases(scratch: Path) -> Iterator[Case]:
    # The bundled model trained on CYC2008, so only its out-of-fold runs are checked against that catalogue.
    catalogue = YEAST / "CYC2008_complex.tab"
    wiphi = plain_edges(read_network(YEAST / "wiphi.tsv.gz"), scratch / "wiphi.tsv")
    peer = {"peer_name": "mcl", "peer": partial(mcl, wiphi)}
    yield Case("rank", "WI-PHI", "command", partial(by_command, wiphi), **peer, target=4)
    learn, agree = (
        partial(by_command, wiphi, "--known", catalogue),
        partial(finds_more, set(read_complexes(catalogue))),
    )
    yield Case("rank --known", "WI-PHI", "command", learn, **peer, target=2, agree=agree)
    yield Case("MCL in numpy", "WI-PHI", "Python", partial(numpy_mcl, wiphi), **peer, agree=same_clusters)
    string = partial(by_command, YEAST / "4932.protein.physical.links.v12.0.txt.gz")
    yield Case("rank", "STRING yeast", "command", string, "rank on WI-PHI", partial(by_command, wiphi), 0.1)

    for proteins, noise in ((1_500, 3), (6_000, 7), (5_000, 49.3), (10_000, 49.3), (20_000, 49.3)):
        simulation = simulate(7, proteins, noise)
        path = plain_edges(simulation.network, scratch / f"{proteins}.tsv")
        size = f"simulated, {proteins:,} proteins, {len(simulation.network.edges):,} edges"
        agree = partial(finds_more, set(map(frozenset, simulation.complexes)))
        if noise > 10:  # to show how time grows; `mcl` would take minutes
            yield Case("rank", size, "command", partial(by_command, path), agree=agree)
            continue
        for interface, ours in (("command", by_command), ("Python", in_python)):
            yield Case("rank", size, interface, partial(ours, path), "mcl", partial(mcl, path), 2, agree)
