"""Worked examples of candidates, features, the domain kernel and phase two, on a network of six proteins."""

import numpy as np

from reportgen.audit.examples import Step
from reportgen.core.tables.table import Table
from reportgen.network.graph import Indices, Network
from reportgen.network.paper import candidates, two_phase
from reportgen.network.paper.domain_kernel import composition_classes, protein_classes
from reportgen.network.paper.features import NAMES, Features

PAGES = {
    "graph": (
        "The network and its candidates",
        "Every connected set of two or three proteins, and which of them serve as examples.",
        ["network.graph", "network.paper.candidates"],
    ),
    "features": (
        "Features F1–F7",
        "Seven numbers that set a candidate's inner edges against its outer ones.",
        ["network.paper.features"],
    ),
    "domain-kernel": (
        "Domain composition kernel",
        "Two candidates are alike if their proteins have the same domain families.",
        ["network.paper.domain_kernel"],
    ),
    "phase-two": (
        "Two-phase learning",
        "A second classifier also sees the scores of every candidate that overlaps the example.",
        ["network.paper.two_phase", "experiments.complex_classification.protocol"],
    ),
}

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
        Step(
            "Nine rows, as a file might give them.",
            Table(["first", "second", "weight"], list(map(list, ROWS))),
        ),
        Step("The pair that is given twice keeps its larger weight, and F with itself is dropped.", _edges()),
        Step(
            f"The degrees give {candidates.count_paths(network, 3)} paths of two edges. A triangle is three "
            "of them, and is listed once.",
            Table.from_columns({"candidate": _spelt(triples), "edges": joined}),
        ),
        Step(
            "With the known complexes A B C and C D E F, these are the examples.",
            Table(["candidate", "label"], labelled),
        ),
    ]


def features() -> list[Step]:
    network, counts = _network(), np.array(list(map(len, DOMAINS)))
    trimers, dimers = Features(network, counts, 3), Features(network, counts, 2)
    triples = candidates.connected_sets(network, 3)
    lists = dict(zip(("heaviest", "second", "third"), trimers.heaviest.T))
    return [
        Step("The network.", _edges()),
        Step(
            "Each protein's three heaviest edges, and its number of domain hits.",
            Table.from_columns({"protein": network.proteins, **lists, "domains": counts}),
        ),
        Step(
            "For A B C, striking the inner edges leaves C–D at the head of C's list, which gives F3. D is "
            "the only outside protein joined to two members, and the lighter of those two edges gives F5.",
            Table.from_columns({"candidate": _spelt(triples), **dict(zip(NAMES[3], trimers(triples).T))}),
        ),
        Step(
            "The same lists give the features of dimers.",
            Table.from_columns(
                {"candidate": _spelt(network.edges), **dict(zip(NAMES[2], dimers(network.edges).T))}
            ),
        ),
    ]


def domain_kernel() -> list[Step]:
    network, classes = _network(), protein_classes(DOMAINS)
    sets = np.array([[0, 1, 2], [0, 1, 3], [3, 4, 5]])
    number, names = composition_classes(classes, sets), _spelt(sets)
    hits = [", ".join(domains) or "none" for domains in DOMAINS]
    kernel = (number[:, None] == number).astype(int)
    return [
        Step(
            "B has its domain twice and E once; they have the same set of families, and so the same class.",
            Table.from_columns({"protein": network.proteins, "domain hits": hits, "class": classes}),
        ),
        Step(
            "A candidate's sorted classes are the digits of its own number, here in base 3.",
            Table.from_columns(
                {
                    "candidate": names,
                    "sorted classes": [" ".join(map(str, sorted(row))) for row in classes[sets]],
                    "number": number,
                }
            ),
        ),
        Step(
            "Kc is 1 where the numbers are equal.",
            Table.from_columns({"Kc": names, **dict(zip(names, kernel))}),
        ),
    ]


def phase_two() -> list[Step]:
    examples, everything = two_phase.describe(
        _network(), DOMAINS, 3, np.array([[0, 1, 2], [0, 1, 3], [2, 3, 4]])
    )
    machine = two_phase.Fits(
        np.array([[0.0, 1, -1, 0, 0, 0, 0]]), np.zeros((1, examples.composition.max() + 2))
    )
    scores = machine.scores(everything.features, everything.composition)[0]
    neighbours = two_phase.neighbour_means(machine, everything, examples.sets)[1]
    added = two_phase.second_features(machine, everything, examples)[0][:, 7:]
    columns = {
        "candidate": _spelt(everything.sets),
        "F2": everything.features[:, 1],
        "F3": everything.features[:, 2],
    }
    return [
        Step(
            "Suppose that phase one has learned y = F2 − F3. It scores every candidate of the network.",
            Table.from_columns({**columns, "y": scores}),
        ),
        Step(
            "The neighbours of A B C are the other candidates with A, B or C; the others' likewise. "
            "These four features join the seven for phase two.",
            Table.from_columns(
                {
                    "example": _spelt(examples.sets),
                    "neighbours": neighbours,
                    **dict(zip(("y", "mean of positive", "mean of negative", "mean of all"), added.T)),
                }
            ),
        ),
    ]
