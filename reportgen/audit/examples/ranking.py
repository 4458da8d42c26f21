"""Worked examples of the ranking method and of the clustering baselines."""

from collections.abc import Iterable

import numpy as np

from reportgen.audit.examples import Page, Step
from reportgen.core.tables.table import Table
from reportgen.core.workers import Workers
from reportgen.network.baselines.clustering import grown_clusters, markov_clusters, walk_affinities
from reportgen.network.baselines.weight_gap import by_rule
from reportgen.network.graph import Network
from reportgen.network.ranking.candidates import most_cohesive
from reportgen.network.ranking.evidence import weigh_edges
from reportgen.network.ranking.features import as_matrix, describe
from reportgen.network.ranking.saved import load_model


def _network() -> Network:
    edges = {"AB": 10, "AC": 8, "BC": 9, "CD": 2, "DE": 6, "DF": 4, "EF": 5, "FG": 5}
    return Network.from_pairs([pair[0] for pair in edges], [pair[1] for pair in edges], list(edges.values()))


def _names(network: Network, sets: Iterable[Iterable[int]]) -> list[str]:
    return [" ".join(network.proteins[protein] for protein in members) for members in sets]


def ranking() -> list[Step]:
    network = _network()
    evidence = weigh_edges(network, Workers())
    views = {"u" if name == "weight" else name: v[:-1] for name, v in zip(evidence._fields[2:], evidence[2:])}
    members = most_cohesive(evidence, 3)
    named = describe(evidence, members, None, Workers())
    names = list(named)
    features = as_matrix(named, names)
    sets = _names(network, members)
    scorer = load_model(None, 3).scorer
    terms = scorer.scaler.transform(features[:1])[0]
    return [
        Step(Table.from_columns({"edge": _names(network, network.edges), "w": network.weights, **views})),
        Step(Table.from_columns({"set": sets, **{names[k]: features[:, k] for k in (0, 1, 5, 6)}})),
        Step(
            Table.from_columns(
                {
                    "feature": names,
                    "value": features[0],
                    "z": terms,
                    "β": scorer.weights,
                    "β z": scorer.weights * terms,
                }
            ),
            {"set": sets[0]},
        ),
        Step(
            Table.from_columns(
                {
                    "set": sets,
                    "score": scorer.log_odds(features),
                    "may train": members.apart_from(members[:1]),
                }
            ),
            {"bias": scorer.bias, "set": sets[0]},
        ),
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
        Step(Table.from_columns({"edge": _names(network, network.edges), "w": network.weights})),
        Step(Table.from_columns({"from": network.proteins, **columns})),
        Step(Table.from_records(grown)),
        Step(Table.from_records(flows)),
        Step(Table.from_columns({"set": _names(network, sets), "gap": gaps})),
    ]


PAGES = [
    Page(
        "ranking",
        70,
        [
            "network.ranking.evidence",
            "network.triangles",
            "network.sets",
            "network.ranking.surroundings",
            "network.ranking.candidates",
            "network.ranking.features",
            "network.ranking.model",
            "network.ranking.scoring",
            "network.baselines.comparing",
        ],
        ranking,
    ),
    Page(
        "baselines",
        80,
        [
            "network.baselines.clustering",
            "network.baselines.sparse",
            "network.baselines.weight_gap",
            "network.baselines.paper_models",
        ],
        baselines,
    ),
]
