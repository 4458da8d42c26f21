"""Worked examples of candidates, features, the domain kernel and phase two, on a network of six proteins."""

import numpy as np

from reportgen.audit.examples import Page, Step
from reportgen.core.tables.table import Table
from reportgen.network.graph import Indices, Network
from reportgen.network.paper import candidates, two_phase
from reportgen.network.paper.domain_kernel import composition_classes, protein_classes
from reportgen.network.paper.features import NAMES, Features, domain_counts

ROWS = [
    ("B", "A", 9),
    ("A", "B", 4),
    ("A", "C", 8),
    ("B", "C", 7),
    ("C", "D", 3),
    ("D", "B", 2),
    ("D", "E", 6),
    ("E", "F", 5),
    ("F", "F", 1),
]
DOMAINS = [("kinase",), ("ring", "ring"), (), ("kinase",), ("ring",), ()]


def _network() -> Network:
    first, second, weights = zip(*ROWS)
    return Network.from_pairs(first, second, weights)


def _spelt(sets: Indices) -> list[str]:
    return [" ".join(_network().proteins[p] for p in members) for members in sets]


def _edges() -> Table:
    network = _network()
    return Table.from_columns({"edge": _spelt(network.edges), "weight": network.weights})


def graph() -> list[Step]:
    network = _network()
    triples = candidates.connected_sets(network, 3)
    joined = sum(network.find(triples[:, a], triples[:, b]) >= 0 for a, b in ((0, 1), (0, 2), (1, 2)))
    found = candidates.examples(network, [(0, 1, 2), (2, 3, 4, 5)], 3)
    labelled = [[name, "positive"] for name in _spelt(found.positives)]
    labelled += [[name, "negative"] for name in _spelt(found.negatives)]
    return [
        Step(Table(["first", "second", "weight"], list(map(list, ROWS)))),
        Step(_edges()),
        Step(
            Table.from_columns({"candidate": _spelt(triples), "edges": joined}),
            {"paths": candidates.count_paths(network, 3)},
        ),
        Step(Table(["candidate", "label"], labelled)),
    ]


def features() -> list[Step]:
    network, counts = _network(), domain_counts(DOMAINS)
    trimers, dimers = Features(network, counts, 3), Features(network, counts, 2)
    triples = candidates.connected_sets(network, 3)
    lists = dict(zip(("heaviest", "second", "third"), trimers.heaviest.T))
    return [
        Step(_edges()),
        Step(Table.from_columns({"protein": network.proteins, **lists, "domains": counts})),
        Step(Table.from_columns({"candidate": _spelt(triples), **dict(zip(NAMES[3], trimers(triples).T))})),
        Step(
            Table.from_columns(
                {"candidate": _spelt(network.edges), **dict(zip(NAMES[2], dimers(network.edges).T))}
            )
        ),
    ]


def domain_kernel() -> list[Step]:
    network, classes = _network(), protein_classes(DOMAINS)
    sets = np.array([[0, 1, 2], [0, 1, 3], [3, 4, 5]])
    number, names = composition_classes(classes, sets), _spelt(sets)
    hits = [", ".join(domains) or "none" for domains in DOMAINS]
    kernel = (number[:, None] == number).astype(int)
    return [
        Step(Table.from_columns({"protein": network.proteins, "domain hits": hits, "class": classes})),
        Step(
            Table.from_columns(
                {
                    "candidate": names,
                    "sorted classes": [" ".join(map(str, sorted(row))) for row in classes[sets]],
                    "number": number,
                }
            )
        ),
        Step(Table.from_columns({"Kc": names, **dict(zip(names, kernel))})),
    ]


def phase_two() -> list[Step]:
    examples, everything = two_phase.describe(
        _network(), DOMAINS, 3, np.array([[0, 1, 2], [0, 1, 3], [2, 3, 4]])
    )
    machine = two_phase.Fits(
        np.array([[0.0, 1, -1, 0, 0, 0, 0]]), np.zeros((1, examples.composition.max() + 2))
    )
    scores = machine.scores(everything.features, everything.composition)[0]
    neighbours = two_phase.neighbourhood(machine, everything, examples.sets).sizes
    added = two_phase.second_features(machine, everything, examples)[0][:, 7:]
    columns = {
        "candidate": _spelt(everything.sets),
        "F2": everything.features[:, 1],
        "F3": everything.features[:, 2],
    }
    return [
        Step(Table.from_columns({**columns, "y": scores})),
        Step(
            Table.from_columns(
                {
                    "example": _spelt(examples.sets),
                    "neighbours": neighbours,
                    **dict(zip(("y", "mean of positive", "mean of negative", "mean of all"), added.T)),
                }
            )
        ),
    ]


PAGES = [
    Page("graph", 10, ["network.graph", "network.paper.candidates"], graph),
    Page("features", 20, ["network.paper.features"], features),
    Page("domain-kernel", 30, ["network.paper.domain_kernel"], domain_kernel),
    Page(
        "phase-two", 60, ["network.paper.two_phase", "experiments.complex_classification.protocol"], phase_two
    ),
]
