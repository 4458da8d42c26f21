"""The features of a set, by name. None reads a catalogue.

A saved model names its features, so a name keeps its meaning for ever.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from reportgen.core.workers import Workers
from reportgen.network.ranking.evidence import Evidence
from reportgen.network.ranking.surroundings import Inside, Outside, margin
from reportgen.network.sets import ProteinSets

Features = dict[str, np.ndarray]  # a value for each set

SETS_PER_TASK = 2**13
DOMAIN_HITS = "domain hits"


def network_features(evidence: Evidence, sets: ProteinSets) -> Features:
    inside, outside = Inside.of(evidence.core, sets), Outside.of(evidence.core, sets, evidence.partners)
    outside_weight = outside.strongest(evidence.weight)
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
    }


def domain_hits(sets: ProteinSets, domains: Sequence[Sequence[str]]) -> np.ndarray:
    # eq: "domain hits"(X) = "mean"_{i ∈ X} log(1 + d_i)
    return sets.mean(np.log1p([len(hits) for hits in domains])[sets.members])


def describe(
    evidence: Evidence, sets: ProteinSets, domains: Sequence[Sequence[str]] | None, workers: Workers
) -> Features:
    """Every feature that the inputs allow, rounded so that sets which are alike tie exactly."""
    tasks = [sets[start : start + SETS_PER_TASK] for start in range(0, len(sets), SETS_PER_TASK)]
    parts = list(workers.map(partial(network_features, evidence), tasks, "candidates"))
    features = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    if domains is not None:
        features[DOMAIN_HITS] = domain_hits(sets, domains)
    return {name: values.round(9) for name, values in features.items()}


def as_matrix(features: Features, names: Sequence[str]) -> np.ndarray:
    return np.column_stack([features[name] for name in names])
