"""The verdicts on the interface paper's claims. The kind's `summary.html` words each claim and its rule.

Every verdict follows from 95% intervals, and an interval that holds its threshold decides nothing.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from reportgen.evaluation.accuracy import Accuracy
from reportgen.evaluation.intervals import Estimate, jackknife
from reportgen.experiments.feature_study.study import FeatureStudy, Weights
from reportgen.experiments.interface_classification.paper import IN_PAPER, PAPER_M, selected
from reportgen.results.records import Claim, Verdict, verdict_of_interval, verdict_of_parts
from reportgen.structure.features import BLOCKS, NAMES

LEAST_ACCURACY = 0.70  # the paper's 75%, less its 5
HARDLY = 0.05  # a change within the paper's own spread
LARGE_WEIGHT = 0.3  # as a share of the largest
FEW_WEIGHTS = len(NAMES) / 4
SHARED_BY_CHANCE = PAPER_M**2 / len(NAMES)


class Energies(NamedTuple):
    """Electrostatics less desolvation."""

    alone: Estimate
    kept: Estimate  # when the other is left out


def claims(study: FeatureStudy, measure: Accuracy, tested: bool) -> list[Claim]:
    """`measure` is the headline's. Unless `tested`, the families are too few for any verdict."""
    accuracy = study.balanced_accuracy().of("rslda-28")
    over_pca = measure.difference("rslda", "pca+lda")
    over_all = measure.difference("rslda-28", "rslda-282")
    large = _of_the_weights(study, _large_weights).within(1, len(NAMES))
    shared = _of_the_weights(study, _shared_with_the_paper).within(0, PAPER_M)
    receptor = _of_the_weights(study, _lead_of_receptor_desolvation).within(-PAPER_M, PAPER_M)
    energies = Energies(
        measure.difference("electrostatics alone", "desolvation alone"),
        measure.difference("desolvation left out", "electrostatics left out"),
    )

    def claim(name: str, table: str, evidence: Estimate | Energies, *parts: Verdict) -> Claim:
        if not tested:
            return Claim("interfaces", name, "not tested", table)
        return Claim("interfaces", name, verdict_of_parts(parts), table, evidence)

    return [
        claim("accuracy", "scores", accuracy, above(accuracy, LEAST_ACCURACY)),
        claim("better_than_pca", "scores", over_pca, above(over_pca, 0)),
        claim("few_large_weights", "weights", large, below(large, FEW_WEIGHTS)),
        claim("least_error_at_28", "scores", over_all, above(over_all, 0), near_zero(over_all, HARDLY)),
        claim(
            "same_features", "selected", shared, above(shared, SHARED_BY_CHANCE), above(shared, PAPER_M / 2)
        ),
        claim("receptor_desolvation", "blocks", receptor, above(receptor, 0)),
        claim("electrostatics", "energy_types", energies, above(energies.alone, 0), above(energies.kept, 0)),
    ]


def above(estimate: Estimate, threshold: float) -> Verdict:
    return verdict_of_interval(estimate.low - threshold, estimate.high - threshold)


def below(estimate: Estimate, threshold: float) -> Verdict:
    return verdict_of_interval(threshold - estimate.high, threshold - estimate.low)


def near_zero(estimate: Estimate, margin: float) -> Verdict:
    sides = above(estimate, -margin), below(estimate, margin)
    if "does not hold" in sides:
        return "does not hold"
    return "not settled" if "not settled" in sides else "holds"


def _of_the_weights(study: FeatureStudy, count: Callable[[Weights], int]) -> Estimate:
    """A count on the fit to all rows, with an interval from how it moves when a fold is left out."""
    by_fold = np.array([count(weights) for weights in study.selection.by_fold])
    return jackknife(count(study.selection.weights), by_fold.reshape(study.settings.repeats, -1))


def _large_weights(weights: Weights) -> int:
    return int(np.count_nonzero(weights.shares > LARGE_WEIGHT))


def _shared_with_the_paper(weights: Weights) -> int:
    return int((selected(weights.ranking) & IN_PAPER).sum())


def _lead_of_receptor_desolvation(weights: Weights) -> int:
    """Its features among the 28, less those of the largest other block."""
    counts = {block: int(selected(weights.ranking)[part].sum()) for block, part in BLOCKS.items()}
    return counts.pop("receptor_desolvation") - max(counts.values())
