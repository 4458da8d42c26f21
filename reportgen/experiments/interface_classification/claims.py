"""The verdicts on the interface paper's claims. The kind's `summary.html` words each claim."""

from typing import NamedTuple

import numpy as np

from reportgen.evaluation.intervals import Bootstrap, Estimate
from reportgen.experiments.feature_study.report import holdout_scores
from reportgen.experiments.feature_study.study import FeatureStudy
from reportgen.experiments.interface_classification.paper import IN_PAPER, PAPER_M, selected
from reportgen.results.records import Claim, Verdict
from reportgen.structure.features import BLOCKS, NAMES

PAPER_ACCURACY, PAPER_SPREAD = 0.75, 0.05
LARGE_WEIGHT = 0.3  # as a share of the largest


class Errors(NamedTuple):
    at_28: float
    least: float
    with_all: float


class Count(NamedTuple):
    found: int
    compared_with: float


class Energies(NamedTuple):
    """Electrostatics less desolvation."""

    alone: Estimate
    kept: Estimate  # when the other is left out


def claims(study: FeatureStudy, accuracy: Bootstrap, measure: Bootstrap) -> list[Claim]:
    return [
        _accuracy(study, accuracy.of("rslda-28")),
        _better_than_pca(measure.difference("rslda", "pca+lda")),
        _few_large_weights(study.selection.weights),
        _least_error_at_28(study.holdouts.curves),
        _same_features(selected(study.selection.ranking)),
        _receptor_desolvation(selected(study.selection.ranking)),
        _electrostatics(measure),
    ]


def _verdict(holds: bool, partly: bool) -> Verdict:
    return "holds" if holds else "partly holds" if partly else "does not hold"


def _accuracy(study: FeatureStudy, nested: Estimate) -> Claim:
    by_protocol = np.mean([scores.accuracy for scores in holdout_scores(study)])
    reached = [value >= PAPER_ACCURACY - PAPER_SPREAD for value in (by_protocol, nested.value)]
    return Claim("interfaces", "accuracy", _verdict(all(reached), any(reached)), "scores", nested)


def _better_than_pca(gain: Estimate) -> Claim:
    return Claim("interfaces", "better_than_pca", _verdict(gain.low > 0, gain.value > 0), "scores", gain)


def _few_large_weights(weights: np.ndarray) -> Claim:
    large = int(np.count_nonzero(weights > LARGE_WEIGHT))
    verdict = _verdict(large <= len(NAMES) / 4, large <= len(NAMES) / 2)
    return Claim("interfaces", "few_large_weights", verdict, "weights", Count(large, len(NAMES) / 4))


def _least_error_at_28(curves: np.ndarray) -> Claim:
    error = curves.mean(axis=0)
    found = Errors(error[PAPER_M - 1], error.min(), error[-1])
    excess, noise = found.at_28 - found.least, curves[:, PAPER_M - 1].std(ddof=1)
    verdict = _verdict(excess <= noise, excess <= PAPER_SPREAD)
    return Claim("interfaces", "least_error_at_28", verdict, "error_curve", found)


def _same_features(ours: np.ndarray) -> Claim:
    common, chance = int((ours & IN_PAPER).sum()), PAPER_M**2 / len(NAMES)
    verdict = _verdict(common > PAPER_M / 2, common > 2 * chance)
    return Claim("interfaces", "same_features", verdict, "selected", Count(common, chance))


def _receptor_desolvation(ours: np.ndarray) -> Claim:
    blocks = {block: int(ours[part].sum()) for block, part in BLOCKS.items()}
    receptor, largest = blocks["receptor_desolvation"], max(blocks.values())
    verdict = _verdict(receptor == largest, receptor > PAPER_M / 7)
    return Claim("interfaces", "receptor_desolvation", verdict, "blocks", Count(receptor, largest))


def _electrostatics(measure: Bootstrap) -> Claim:
    found = Energies(
        measure.difference("electrostatics alone", "desolvation alone"),
        measure.difference("desolvation left out", "electrostatics left out"),
    )
    verdict = _verdict(all(gain.low > 0 for gain in found), all(gain.value > 0 for gain in found))
    return Claim("interfaces", "electrostatics", verdict, "energy_types", found)
