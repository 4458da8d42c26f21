"""The accuracy figures of docs/ranking.md: `python benchmarks/ranking_accuracy.py develop` or `… test`.

The peers are ClusterONE and mcl at the setting that does best on the catalogue that scores them. On a network
that the bundled model was fitted to, it is refitted without that network.
"""

import csv
import gzip
import runpy
import sys
from pathlib import Path

import numpy as np
from harness import SHARED

from reportgen.api.ranking import Plan, Request, plan
from reportgen.core.workers import Workers
from reportgen.evaluation.intervals import Estimate
from reportgen.network.baselines.agreement import agreement
from reportgen.network.baselines.comparing import Entry, cluster_entry, sampled_f_measures
from reportgen.network.io import matching
from reportgen.network.ranking.catalogue import findable
from reportgen.network.ranking.saved import load_model
from reportgen.network.ranking.sizes import ANY, Sizes

DATA, PEERS = SHARED / "data", SHARED / "reference" / "clusters"
CYC2008, CORUM = DATA / "yeast/CYC2008_complex.tab", DATA / "human/corum_allComplexes.txt.gz"
REFIT = runpy.run_path(str(Path(__file__).parents[1] / "tools" / "refit_ranking_model.py"))
SHORT_NAMES = {"WI-PHI": "wiphi", "Collins": "collins", "STRING yeast": "string", "hu.MAP": "humap"}
SHORT_NAMES |= {"Krogan core": "krogan", "BioPlex": "bioplex"}
BIOPLEX = DATA / "human/bioplex3_293T_symbols.csv.gz"
HEIN_AND_HURI = [DATA / "human/hein2015.csv.gz", DATA / "human/huri_table9.tsv.gz"]
HUMAN = {"organism": "human", "names": DATA / "human/huri_names_table2.tsv.gz"}
SEEDS, TOP = range(5), 400


def learning(*files: object, **reading: object) -> Plan:
    return plan(matching.load(*files, **reading), Request(ANY, None), Workers())


def shown(estimate: Estimate, scale: float = 1, digits: int = 3) -> str:
    value, low, high = (f"{scale * number:.{digits}f}" for number in estimate)
    return f"{value} ({low} to {high})"


def bundled_list(one: Plan) -> Entry:
    return Entry("bundled", [one._replace(request=Request(ANY, load_model())).ranking(0).listed], 0)


def tuned_peer(name: str, one: Plan) -> tuple[Entry, float]:
    """The clusters with the best exact F, and the best F at 0.5 of any setting."""
    rows = csv.DictReader((PEERS / "scores.tsv").read_text().splitlines(), delimiter="\t")
    runs = {row["run"]: row for row in rows if row["network"] == SHORT_NAMES[name]}
    lines = gzip.decompress((PEERS / runs["best exact F"]["file"]).read_bytes()).decode().splitlines()
    number = dict(one.network.index)
    clusters = [[number.setdefault(protein, len(number)) for protein in line.split()] for line in lines]
    return cluster_entry("peer", one.network, clusters, ANY, False), float(runs["best F 0.5"]["f_half"])


def one_network(name: str, one: Plan, bundled: Entry) -> list[float]:
    """Print a row, and give the learned, bundled and unlearned exact F as multiples of the peer's."""
    known = findable(one.matched.complexes, one.network)
    learned = Entry("learned", [one.ranking(seed).listed for seed in SEEDS], 0)
    margin = Entry("margin", [one.candidates.sets[one.order(one.candidates.features["margin"])]], 0)
    peer, peer_half = tuned_peer(name, one)
    sampled = sampled_f_measures([learned, bundled, margin, peer], known, len(known), 0)
    wide = sampled.cross_validated()
    halves = [np.mean([agreement(s, known).f_half for s in e.judged(len(known))]) for e in (learned, bundled)]
    print(f"{name}: {len(known)} known; F at 0.5 {halves[0]:.3f}, bundled {halves[1]:.3f}, peer {peer_half}")
    print(f"  exact F {shown(wide.of('learned'))}, bundled {shown(sampled.of('bundled'))}")
    for rival in ("margin", "peer"):
        print(f"  {rival} {sampled.values[rival]:.4f}; our lead {shown(wide.difference('learned', rival))}")
    return [sampled.values[entry.method] / sampled.values["peer"] for entry in (learned, bundled, margin)]


def small_complexes(name: str, one: Plan) -> None:
    scores = [one.ranking(seed).score for seed in SEEDS]
    for size, top in ((3, 54), (2, 172)):
        sized = one._replace(request=Request(Sizes(size, size), None))
        known, sets = findable(one.matched.complexes, one.network, sized.request.sizes), one.candidates.sets
        learned = Entry("learned", [sets[sized.order(score)] for score in scores], 0)
        margin = Entry("margin", [sets[sized.order(one.candidates.features["margin"])]], 0)
        sampled = sampled_f_measures([learned, margin], known, top, 0).cross_validated()
        hits = (top + len(known)) / 2
        right, lead = (
            shown(e, hits, 1) for e in (sampled.of("learned"), sampled.difference("learned", "margin"))
        )
        print(f"{name}, size {size}: {right} of {top}; margin {hits * sampled.values['margin']:.0f}; {lead}")


def several_networks(files: list[Path], catalogue: Path, **reading: object) -> None:
    """Exact hits in the top 400, together and for each network alone, against the same known complexes."""
    together = learning(files, catalogue, **reading)
    matched, known = together.matched, findable(together.matched.complexes, together.network)
    plans = {"together": together}
    for layer in matched.layers:
        plans[layer.name] = together.alone(layer, Workers())
    for mode in ("learned", "bundled"):
        entries = [
            Entry(
                name,
                [one.ranking(seed).listed for seed in SEEDS] if mode == "learned" else bundled_list(one).runs,
                0,
            )
            for name, one in plans.items()
        ]
        sampled = sampled_f_measures(entries, known, TOP, 0)
        sampled = sampled.cross_validated() if mode == "learned" else sampled
        hits, best = (TOP + len(known)) / 2, max(list(plans)[1:], key=sampled.values.get)
        counts = ", ".join(f"{name} {hits * value:.1f}" for name, value in sampled.values.items())
        print(f"top {TOP}, {mode}: {counts}; lead {shown(sampled.difference('together', best), hits, 1)}")


def main(split: str) -> None:
    if split == "develop":
        plans = REFIT["read_plans"](DATA)
        bundled = {name: Entry("bundled", [REFIT["left_out"](plans, name)], 0) for name in plans}
    else:
        plans = {
            "Krogan core": learning(DATA / "yeast/krogan2006_core.txt", CYC2008),
            "BioPlex": learning(BIOPLEX, CORUM, organism="human"),
        }
        bundled = {name: bundled_list(one) for name, one in plans.items()}
    ratios = [one_network(name, one, bundled[name]) for name, one in plans.items()]
    print("times the peer, learned, bundled, margin:", np.exp(np.log(ratios).mean(axis=0)).round(3))
    small_complexes(*next(iter(plans.items())))
    if split == "develop":
        several_networks([DATA / network for network, _, _ in list(REFIT["NETWORKS"].values())[:3]], CYC2008)
    several_networks(HEIN_AND_HURI if split == "develop" else [BIOPLEX, *HEIN_AND_HURI], CORUM, **HUMAN)


if __name__ == "__main__":
    main(sys.argv[1])
