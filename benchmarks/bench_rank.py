"""Ranking a network, beside the `mcl` program. Each mode's accuracy is that of the run that was timed."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
from harness import REPORTGEN, SHARED, Case, command

from reportgen import read_network
from reportgen.network.baselines.clustering import markov_clusters
from reportgen.network.graph import Network
from reportgen.network.io import matching
from reportgen.network.ranking.catalogue import findable
from reportgen.network.simulate import simulate

DATA = SHARED / "data"
NETWORKS = {  # with the least ratio of mcl's time to ours, which is twice the faster of mcl and ClusterONE
    "WI-PHI": ("yeast/wiphi.tsv.gz", "yeast/CYC2008_complex.tab", 2.3),
    "STRING yeast": ("yeast/4932.protein.physical.links.v12.0.txt.gz", "yeast/CYC2008_complex.tab", 2),
    "BioPlex": ("human/bioplex3_293T_symbols.csv.gz", "human/corum_allComplexes.txt.gz", 4.3),
}
Sets = list[frozenset[str]]


def plain_edges(network: Network, path: Path, extra: str = "") -> Path:
    """The form that both programs read."""
    names, rows = network.proteins, zip(network.edges.tolist(), network.weights.tolist())
    path.write_text("".join(f"{names[i]}\t{names[j]}\t{weight!r}\n" for (i, j), weight in rows) + extra)
    return path


def ours(path: Path, rows: int, *options: object) -> Sets:
    lines = command(
        REPORTGEN, "rank", path, "--size", "any", "--top", rows, "--jobs", 1, *options
    ).splitlines()
    return [frozenset(line.split("\t")[1].split()) for line in lines[1:]]


def mcl(path: Path) -> Sets:
    return [
        frozenset(line.split()) for line in command("mcl", path, "--abc", "-I", 3, "-o", "-").splitlines()
    ]


def numpy_mcl(path: Path) -> Sets:
    network = read_network(path)
    return [frozenset(network.proteins[p] for p in cluster) for cluster in markov_clusters(network, 3)]


def finds_more(known: set[frozenset[str]], listed: Sets, clusters: Sets | None) -> tuple[bool, str]:
    """By exact F. With no peer, a quarter of the top 100 must be planted complexes."""
    if clusters is None:
        right = len(known.intersection(listed[:100]))
        return right >= 25, f"{right} of the top 100 are planted"
    clusters = [cluster for cluster in clusters if len(cluster) > 1]
    our_f, their_f = (
        2 * len(known.intersection(sets)) / (len(sets) + len(known)) for sets in (listed, clusters)
    )
    return our_f >= their_f, f"exact F {our_f:.3f} against {their_f:.3f}"


def same_clusters(found: Sets, theirs: Sets) -> tuple[bool, str]:
    same = len(set(found) & set(theirs))
    return same >= 0.95 * len(theirs), f"{same} of {len(theirs)} clusters identical"


def real_cases(scratch: Path) -> Iterator[Case]:
    for name, (network, catalogue, target) in NETWORKS.items():
        matched = matching.load(DATA / network, DATA / catalogue)
        path = plain_edges(matched.network, scratch / f"{name}.tsv")
        known = {
            frozenset(matched.ids[p] for p in one) for one in findable(matched.complexes, matched.network)
        }
        agree, peer = partial(finds_more, known), ("mcl -I 3", partial(mcl, path))
        # The bundled model trained on the yeast networks, so only on BioPlex is its accuracy a test.
        unseen = agree if name == "BioPlex" else None
        yield Case("rank --size any", name, "command", partial(ours, path, len(known)), *peer, target, unseen)
        learn = partial(ours, path, len(known), "--known", DATA / catalogue)
        yield Case("rank --size any --known", name, "command", learn, *peer, 1, agree)
        if name == "WI-PHI":
            yield Case("MCL in numpy", name, "Python", partial(numpy_mcl, path), *peer, agree=same_clusters)


def simulated_cases(scratch: Path) -> Iterator[Case]:
    weights = iter(np.random.default_rng(0).uniform(1, 90, 499_500).round(2))
    clique = "".join(f"X{a}\tX{b}\t{next(weights)}\n" for a, b in combinations(range(1000), 2))
    for proteins, noise, extra in ((1_500, 3, ""), (6_000, 7, ""), (6_000, 7, clique), (20_000, 49.3, "")):
        simulation = simulate(7, proteins, noise)
        path = plain_edges(simulation.network, scratch / f"{proteins}-{len(extra)}.tsv", extra)
        size = f"simulated, {proteins:,} proteins, {len(simulation.network.edges):,} edges"
        known = set(map(frozenset, simulation.complexes))
        work, agree = partial(ours, path, len(known)), partial(finds_more, known)
        if extra or noise > 10:  # `mcl` would take minutes
            yield Case(
                "rank --size any",
                size + (", and a clique of 1,000" if extra else ""),
                "command",
                work,
                agree=agree,
            )
        else:
            yield Case("rank --size any", size, "command", work, "mcl -I 3", partial(mcl, path), 1, agree)


def page_case(scratch: Path) -> Case:
    """The default experiment, with every baseline. It has no peer."""
    network, catalogue, _ = NETWORKS["STRING yeast"]
    keys = {"kind": "complex-ranking", "network": network, "complexes": catalogue}
    (scratch / "spec.yaml").write_text(json.dumps({"experiments": {"ranking": keys}}))
    words = ["build", scratch / "spec.yaml", "--data", DATA, "--out", scratch / "site", "--jobs", 1]
    return Case(
        "the ranking page", "STRING yeast", "command", partial(command, REPORTGEN, *words, "--no-cache")
    )


def cases(scratch: Path) -> Iterator[Case]:
    yield page_case(scratch)
    yield from real_cases(scratch)
    yield from simulated_cases(scratch)
