"""Worked examples of the ranking method, its baselines and their comparison."""

from collections.abc import Iterable

import numpy as np

from reportgen.audit.examples import Page, Step
from reportgen.core.tables.table import Table
from reportgen.core.workers import Workers
from reportgen.network.baselines.agreement import agreement
from reportgen.network.baselines.clustering import grown_clusters, markov_clusters, walk_affinities
from reportgen.network.baselines.weight_gap import by_rule
from reportgen.network.graph import Network
from reportgen.network.ranking.candidates import shortlist
from reportgen.network.ranking.evidence import weigh_edges
from reportgen.network.ranking.features import Candidates, describe
from reportgen.network.ranking.folds import training_sets
from reportgen.network.ranking.layers import combined, layer_prominence, vote_weights
from reportgen.network.ranking.linkage import linkage_clusters
from reportgen.network.ranking.model import terms
from reportgen.network.ranking.saved import load_model
from reportgen.network.ranking.selection import best_first
from reportgen.network.ranking.sizes import ANY
from reportgen.network.ranking.surroundings import Inside, Outside
from reportgen.network.ranking.table import joined
from reportgen.network.sets import ProteinSets, nearest

SHOWN = 10  # candidates in a step


def _network() -> Network:
    edges = {"AB": 10, "AC": 8, "BC": 9, "CD": 2, "DE": 6, "DF": 4, "EF": 5, "FG": 5}
    return Network.from_pairs([pair[0] for pair in edges], [pair[1] for pair in edges], list(edges.values()))


def _names(network: Network, sets: Iterable[Iterable[int]]) -> list[str]:
    return [joined(members, network.proteins) for members in sets]


def _step(columns: dict[str, object], **values: object) -> Step:
    return Step(Table.from_columns(columns), values)


def edge_evidence() -> list[Step]:
    network = _network()
    evidence, edges = weigh_edges(network, Workers()), _names(network, network.edges)
    views = {"u" if name == "weight" else name: v[:-1] for name, v in zip(evidence._fields[2:], evidence[2:])}
    second = np.array([0, 0, 0, 300, 900, 800, 700, 0])
    first_view, second_view = prominences = [layer_prominence(network, w) for w in (network.weights, second)]
    return [
        _step({"edge": edges, "w": network.weights, **views}),
        _step(
            {"edge": edges, "first": network.weights, "second": second}
            | {"prominence 1": first_view, "prominence 2": second_view}
            | {
                "combined": combined(
                    network, prominences, vote_weights(network, prominences, Workers())
                ).weights
            }
        ),
    ]


def candidates() -> list[Step]:
    network = _network()
    evidence = weigh_edges(network, Workers())
    clusters, closeness = linkage_clusters(network, network.weights)
    sets = ProteinSets.of([[0, 1], [0, 1, 2], [0, 1, 2, 3], [3, 4, 5], [3, 4, 5, 6]])
    hold = Inside.of(network, sets).hold(evidence.affinity)
    pull = Outside.of(network, sets, evidence.partners).pull(evidence.affinity)
    return [
        _step({"edge": _names(network, network.edges), "w": network.weights, "a": evidence.affinity[:-1]}),
        _step({"cluster": _names(network, clusters), "d": closeness}),
        _step({"set": _names(network, sets), "hold": hold, "pull": pull, "margin": hold - pull}),
    ]


def ranking() -> list[Step]:
    network, scorer = _network(), load_model().scorer
    evidence = weigh_edges(network, Workers())
    sets = shortlist(evidence, ANY)
    found = Candidates(sets, describe(sets, evidence, (), None, Workers()))
    score = scorer.log_odds(found)
    best = np.argsort(-score, kind="stable")[:SHOWN]
    names, values = _names(network, sets[best]), found.matrix(scorer.features)[best[:1]]
    z = scorer.scaler.transform(values)
    line, bend, by_size = scorer.weights * terms(z, sets.sizes[best[:1]]).reshape(3, -1)
    return [
        _step(
            {"feature": scorer.features, "value": values[0], "z": z[0]}
            | {"line": line, "bend": bend, "by size": by_size},
            set=names[0],
            bias=scorer.bias,
        ),
        _step({"set": names, "score": score[best], "listed": np.isin(best, best_first(sets, score))}),
        _step({"set": names, "may train": training_sets(sets, best[:1])[best]}, set=names[0]),
    ]


def baselines() -> list[Step]:
    network = _network()
    affinity = walk_affinities(network)
    numbers = np.arange(len(network.proteins))
    columns = dict(zip(network.proteins, affinity.at(numbers, numbers[:, None])))
    grown = [
        {"method": method, "cluster": name}
        for method in ("RRW", "NWE")
        for name in _names(network, grown_clusters(network, affinity, method == "NWE"))
    ]
    flows = [
        {"inflation": inflation, "clusters": ", ".join(_names(network, markov_clusters(network, inflation)))}
        for inflation in (1.1, 2.0, 6.0)
    ]
    sets, gaps = by_rule(network, 3, 2, Workers())
    return [
        _step({"edge": _names(network, network.edges), "w": network.weights}),
        _step({"from": network.proteins, **columns}),
        Step(Table.from_records(grown)),
        Step(Table.from_records(flows)),
        _step({"set": _names(network, sets), "gap": gaps}),
    ]


def comparing() -> list[Step]:
    network = _network()
    listed, known = ProteinSets.of([[0, 1, 2], [3, 4, 5], [2, 3]]), ProteinSets.of([[0, 1, 2], [3, 4, 5, 6]])
    closest, overlap = nearest(listed, known)
    return [
        _step(
            {
                "listed": _names(network, listed),
                "nearest known": _names(network, known[closest]),
                "ω": overlap,
            }
        ),
        Step(Table.from_records([agreement(listed, known)._asdict()])),
    ]


def _modules(package: str, names: str) -> list[str]:
    return [f"{package}.{name}" for name in names.split()]


PAGES = [
    Page(
        "edge-evidence",
        66,
        [*_modules("network.ranking", "evidence layers crowds"), "network.triangles"],
        edge_evidence,
    ),
    Page(
        "candidates", 68, _modules("network.ranking", "candidates linkage surroundings features"), candidates
    ),
    Page(
        "ranking", 70, [*_modules("network.ranking", "model folds selection scoring"), "api.ranking"], ranking
    ),
    Page(
        "baselines", 80, _modules("network.baselines", "clustering sparse weight_gap paper_models"), baselines
    ),
    Page(
        "comparing",
        82,
        ["network.ranking.catalogue", *_modules("network.baselines", "agreement comparing"), "network.sets"],
        comparing,
    ),
]
