"""Worked examples of the ranking method and of the clustering baselines."""

from collections.abc import Iterable

import numpy as np

from reportgen.audit.examples import Step
from reportgen.core.tables.table import Table
from reportgen.core.workers import Workers
from reportgen.network.baselines.clustering import grown_clusters, markov_clusters, walk_affinities
from reportgen.network.baselines.weight_gap import by_rule
from reportgen.network.graph import Network
from reportgen.network.ranking.evidence import weigh_edges
from reportgen.network.ranking.features import NETWORK_FEATURES, shortlist
from reportgen.network.ranking.model import apart_from
from reportgen.network.ranking.saved import load_model

PAGES = {
    "ranking": (
        "Ranking a whole network",
        "Unit-free evidence for each edge, a shortlist made without labels, and a model that never trains on "
        "what it scores.",
        [
            "network.ranking.evidence",
            "network.ranking.features",
            "network.ranking.model",
            "network.ranking.scoring",
            "network.baselines.comparing",
        ],
    ),
    "baselines": (
        "Ranking baselines",
        "What the ranking is compared with: MCL, RRW and NWE on sparse matrices, and a rule of thumb.",
        [
            "network.baselines.clustering",
            "network.baselines.sparse",
            "network.baselines.weight_gap",
            "network.baselines.paper_models",
        ],
    ),
}
INTRODUCTION = "Two triangles, A B C and D E F, are joined by the light edge C–D, and G hangs from F."


def _network() -> Network:
    edges = {"AB": 10, "AC": 8, "BC": 9, "CD": 2, "DE": 6, "DF": 4, "EF": 5, "FG": 5}
    return Network.from_pairs([pair[0] for pair in edges], [pair[1] for pair in edges], list(edges.values()))


def _names(network: Network, sets: Iterable[Iterable[int]]) -> list[str]:
    return [" ".join(network.proteins[protein] for protein in members) for members in sets]


def ranking() -> list[Step]:
    network = _network()
    evidence = weigh_edges(network, Workers())
    views = {"u" if name == "weight" else name: v[:-1] for name, v in zip(evidence._fields[1:], evidence[1:])}
    members, features = shortlist(network, 3, None, Workers())
    sets = _names(network, members)
    scorer = load_model(None, 3).scorer
    terms = scorer.scaler.transform(features[:1])[0]
    return [
        Step(
            f"{INTRODUCTION} The 99th percentile of eight weights is the largest, so u = w / 10. A–B is "
            "first at both its ends, so m = 1; C–D is third at both, so m = 1/3 and its standing is √(0.2 "
            "/ 3).",
            Table.from_columns({"edge": _names(network, network.edges), "w": network.weights, **views}),
        ),
        Step(
            "The candidates, best held first. In A B C the weakest member is C, with the mean affinity of "
            "A–C and B–C. The only outsider is D, whose pull is a third of the affinity of C–D. The margin "
            "is the difference.",
            Table.from_columns({"set": sets, **{NETWORK_FEATURES[k]: features[:, k] for k in (0, 1, 5, 6)}}),
        ),
        Step(
            f"The bundled model standardises the features of {sets[0]} and weighs them.",
            Table.from_columns(
                {
                    "feature": NETWORK_FEATURES,
                    "value": features[0],
                    "z": terms,
                    "β": scorer.weights,
                    "β z": scorer.weights * terms,
                }
            ),
        ),
        Step(
            f"The score is the sum of the last column and the bias, {scorer.bias:.4f}. With known "
            f"complexes, the model that scores {sets[0]} could train only on the sets marked here.",
            Table.from_columns(
                {
                    "set": sets,
                    "score": scorer.log_odds(features),
                    "may train": apart_from(members, members[:1]),
                }
            ),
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
        Step(
            INTRODUCTION, Table.from_columns({"edge": _names(network, network.edges), "w": network.weights})
        ),
        Step(
            "Where a walker from each protein is found. The first step alone puts 0.6 × 0.4 × 10/18 = "
            "0.133 on B for a walker from A, and longer walks add the rest. Rows sum to 1, less what was "
            "too small to carry on.",
            Table.from_columns({"from": network.proteins, **columns}),
        ),
        Step(
            "From A, the closest protein B joins, then C. D is far less close than C was, so growth stops. "
            "Sets that overlap a better one are dropped, which leaves these, best first.",
            Table.from_records(grown),
        ),
        Step("MCL on the same network. A larger inflation cuts weak flow sooner.", Table.from_records(flows)),
        Step(
            "The rule, with weights as shares of the largest. For A B C it is (8 − 2) / 10.",
            Table.from_columns({"set": _names(network, sets), "gap": gaps}),
        ),
    ]
