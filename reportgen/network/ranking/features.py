"""The features of a set, by name. None reads a catalogue.

A saved model names its features, so a name keeps its meaning for ever.
"""

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.core.workers import Workers
from reportgen.network.ranking.evidence import Evidence, strengths
from reportgen.network.ranking.surroundings import Inside, Outside, margin
from reportgen.network.sets import ProteinSets

Features = dict[str, np.ndarray]  # a value for each set

EDGES_PER_TASK = 2**21
DOMAIN_HITS = "domain hits"
INNER_EVIDENCE = "inner evidence in network {}"


class LayerEvidence(NamedTuple):
    """What one of several networks says."""

    prominence: np.ndarray  # for each edge of the core, and a final 0
    covered: np.ndarray  # whether it has each protein


def network_features(evidence: Evidence, inside: Inside, outside: Outside) -> Features:
    sets, outside_weight = inside.sets, outside.strongest(evidence.weight)
    return {
        "margin": margin(inside, outside, evidence.affinity),
        "weakest member's standing": inside.hold(evidence.standing),
        "inner standing": inside.mean(evidence.standing),
        "inner prominence": inside.mean(evidence.prominence),
        "inner shared partners": inside.mean(evidence.shared),
        "strongest outside standing": sets.most(outside.strongest(evidence.standing)),
        "mean outside weight": sets.mean(outside_weight),
        "least outside weight": sets.least(outside_weight),
        "pull by overlap": outside.pull(evidence.overlap),
        "pull by prominence": outside.pull(evidence.prominence),
        "margin by eminence": margin(inside, outside, evidence.eminence),
        "eminence kept inside": inside.share(
            evidence.eminence, strengths(evidence.core, evidence.eminence[:-1])
        ),
        "log partners": sets.mean(np.log(evidence.core.degrees[sets.members])),
        "log size": np.log(sets.sizes),
    }


def layer_features(number: int, layer: LayerEvidence, inside: Inside, outside: Outside) -> Features:
    """The last feature lets a model tell an edge that was not seen from one that was not looked for."""
    return {
        INNER_EVIDENCE.format(number): inside.mean(layer.prominence),
        f"pull in network {number}": outside.pull(layer.prominence),
        f"members in network {number}": inside.sets.mean(layer.covered[inside.sets.members]),
    }


def networks_in(names: Collection[str]) -> int:
    """How many networks have features of their own among these; 0 where there was only one."""
    return sum(name.startswith(INNER_EVIDENCE.format("")) for name in names)


def domain_hits(sets: ProteinSets, domains: Sequence[Sequence[str]]) -> np.ndarray:
    # eq: "domain hits"(X) = "mean"_{i ∈ X} log(1 + d_i)
    return sets.mean(np.log1p([len(hits) for hits in domains])[sets.members])


def _edge_features(evidence: Evidence, layers: Sequence[LayerEvidence], sets: ProteinSets) -> Features:
    inside, outside = Inside.of(evidence.core, sets), Outside.of(evidence.core, sets, evidence.partners)
    features = network_features(evidence, inside, outside)
    for number, layer in enumerate(layers, 1):
        features |= layer_features(number, layer, inside, outside)
    return features


def describe(
    sets: ProteinSets,
    evidence: Evidence,
    layers: Sequence[LayerEvidence],
    domains: Sequence[Sequence[str]] | None,
    workers: Workers,
) -> Features:
    """Every feature that the inputs allow, rounded so that sets which are alike tie exactly."""
    task = sets.total(evidence.core.degrees[sets.members]).cumsum() // EDGES_PER_TASK
    tasks = [sets[task == number] for number in task[run_starts(task)]]
    parts = list(workers.map(partial(_edge_features, evidence, layers), tasks, "candidates"))
    features = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    if domains is not None:
        features[DOMAIN_HITS] = domain_hits(sets, domains)
    return {name: values.round(9) for name, values in features.items()}


class Candidates(NamedTuple):
    sets: ProteinSets
    features: Features

    def matrix(self, names: Sequence[str]) -> np.ndarray:
        return np.column_stack([self.features[name] for name in names])

    def where(self, chosen: np.ndarray) -> "Candidates":
        return Candidates(self.sets[chosen], {name: values[chosen] for name, values in self.features.items()})
