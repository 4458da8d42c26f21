"""Estimates of measured mutations by models that never saw them, and how well they agree.

A `develop` row is estimated by a model fitted to the other groups. A `test` row is estimated by one fitted to
all `develop` rows or, if the table has none, by the bundled model. Weights, ranges and every method's
threshold for a hot spot come from the fitted rows alone.
"""

from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from reportgen.evaluation.accuracy import wilson
from reportgen.evaluation.intervals import Bootstrap, Estimate, bootstrap
from reportgen.evaluation.metrics import auc, pearson, ranks
from reportgen.structure.hot_spots import model as hot_spot_model
from reportgen.structure.hot_spots.measured import CONTACTS, Measurements, shipped_training_set
from reportgen.structure.hot_spots.model import HOT, matching_threshold
from reportgen.structure.hot_spots.mutations import DEVELOP, TEST

MODEL = "reportgen"
LEAST_TO_FIT = 30  # mutations
LEAST_IN_COMPLEX = 5  # mutations, for a rank correlation
LEAST_GROUPS = 5  # to resample groups, and not single mutations


class HeldOut(NamedTuple):
    """An entry per mutation in each array. The dictionaries are by method, the model first."""

    scores: dict[str, np.ndarray]
    called_hot: dict[str, np.ndarray]
    low: np.ndarray
    high: np.ndarray
    residuals: list[float]  # of each fit


def hold_out(data: Measurements) -> HeldOut:
    count = len(data.mutations)
    scores = {MODEL: np.zeros(count), **data.rivals}
    found = HeldOut(
        scores, {name: np.zeros(count, bool) for name in scores}, np.zeros(count), np.zeros(count), []
    )
    for training, rows in folds(data):
        model, residual = hot_spot_model.fit(training.terms, training.ddg)
        terms = data.terms[rows]
        found.scores[MODEL][rows] = model.estimate(terms)
        found.low[rows], found.high[rows] = (
            model.estimate(terms, e) for e in (model.error_low, model.error_high)
        )
        found.called_hot[MODEL][rows] = model.is_hot(terms, data.glycine[rows])
        for name, values in data.rivals.items():
            found.called_hot[name][rows] = values[rows] >= rival_threshold(training, name)
        found.residuals.append(residual)
    return found


def folds(data: Measurements) -> Iterator[tuple[Measurements, np.ndarray]]:
    """The mutations to fit to, and a mask of the rows to estimate with that fit."""
    develop, test, groups = data.in_split(DEVELOP), data.in_split(TEST), data.groups
    for group in np.unique(groups[develop]):
        yield data.where(develop & (groups != group)), develop & (groups == group)
    if not develop.any():
        shipped = shipped_training_set()
        for rows, related in relatives(data, shipped):
            yield shipped.where(~related), rows
    elif test.any():
        yield data.where(develop), test


def relatives(data: Measurements, shipped: Measurements) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each complex, a mask of its rows and one of the shipped groups that already hold it.

    A complex is recognised by its PDB id, or by a residue with the same packing and anchoring, as only the
    same coordinates give.
    """
    theirs, ours, complexes = _fingerprints(shipped), _fingerprints(data), data.complexes
    for name in np.unique(complexes):
        seen = np.isin(theirs, ours[complexes == name]).any(axis=1)
        yield complexes == name, np.isin(shipped.groups, shipped.groups[seen])


def _fingerprints(data: Measurements) -> np.ndarray:
    prints = []
    for one, values in zip(data.mutations, data.terms):
        entry, term = PurePath(one.file).name[:4].upper(), dict(zip(hot_spot_model.NAMES, values))
        residue = f"{one.site.letter} {term['packing']} {term['anchoring']}"
        prints.append([entry, residue if term["packing"] > 1 and term["anchoring"] > 1 else entry])
    return np.array(prints)


def rival_threshold(training: Measurements, name: str) -> float:
    """Chosen as the model's is, where the fitted rows have this rival's estimates. Otherwise 2 kcal/mol."""
    known = np.isfinite(training.rivals.get(name, np.zeros(0)))
    if known.sum() < LEAST_TO_FIT:
        return HOT
    return matching_threshold(training.rivals[name][known], training.ddg[known])


class Agreement(NamedTuple):
    draws: Bootstrap
    cases: dict[str, int]  # for each measure that is a share, how many mutations it is a share of

    def of(self, name: str) -> Estimate:
        """Every draw of a perfect score is perfect too, so such a share takes Wilson's interval instead."""
        estimate = self.draws.of(name)
        if estimate.low == estimate.high and self.cases.get(name):
            return wilson(estimate.value, self.cases[name], 0)
        return estimate


def agreement(
    data: Measurements, found: HeldOut, wanted: np.ndarray, methods: list[str], seed: int
) -> Agreement:
    """Every measure of each method on the wanted rows, named `METHOD/MEASURE`."""
    measured, complexes = data.ddg[wanted], data.complexes[wanted]
    scores = {name: found.scores[name][wanted] for name in methods}
    called = {name: found.called_hot[name][wanted] for name in methods}
    ranked = {name: ranks_within(values, complexes) for name, values in scores.items()}
    measured_ranks, hot = ranks_within(measured, complexes), measured >= HOT
    in_range = (found.low[wanted] <= measured) & (measured <= found.high[wanted])

    def statistics(rows: np.ndarray) -> dict[str, float]:
        values = {f"{MODEL}/in_range": in_range[rows].mean()}
        for name in methods:
            score = scores[name][rows]
            values[f"{name}/r"] = pearson(score, measured[rows])
            values[f"{name}/within"] = pearson(ranked[name][rows], measured_ranks[rows])
            values[f"{name}/auc"] = auc(hot[rows], score)
            values[f"{name}/precision"], values[f"{name}/recall"] = precision_and_recall(
                called[name][rows], hot[rows]
            )
            if name != CONTACTS:  # which is no energy
                values[f"{name}/precision_at_2"], values[f"{name}/recall_at_2"] = precision_and_recall(
                    score >= HOT, hot[rows]
                )
                # eq: error = frac{1}{n} ∑_i |"estimate"_i − "measured"_i|
                values[f"{name}/error"] = np.abs(score - measured[rows]).mean()
        return values

    groups = data.groups[wanted]
    draws = bootstrap(statistics, groups if resamples_groups(groups) else np.arange(len(groups)), seed)
    cases = {f"{MODEL}/in_range": len(hot)}
    for name in methods:
        cases |= _cases(name, scores[name], called[name], hot)
    return Agreement(draws.cross_validated() if data.in_split(DEVELOP)[wanted].any() else draws, cases)


def _cases(method: str, score: np.ndarray, called: np.ndarray, hot: np.ndarray) -> dict[str, int]:
    among = {
        "precision": called,
        "precision_at_2": score >= HOT,
        "recall": hot,
        "recall_at_2": hot,
        "auc": min(hot, ~hot, key=np.sum),
    }
    return {f"{method}/{measure}": int(rows.sum()) for measure, rows in among.items()}


def resamples_groups(groups: np.ndarray) -> bool:
    return len(set(groups)) >= LEAST_GROUPS


def ranks_within(values: np.ndarray, complexes: np.ndarray) -> np.ndarray:
    """Ranks within each complex, centred and scaled to length 1; zero in a complex with too few mutations.

    The correlation of two such arrays is the mean, over the complexes, of Spearman's correlation.
    """
    scaled = np.zeros(len(values))
    for name in np.unique(complexes):
        rows = complexes == name
        ranked = ranks(values[rows])
        centred = ranked - ranked.mean()
        if rows.sum() >= LEAST_IN_COMPLEX and centred.any():
            # eq: u = frac{rank − "mean rank"}{‖rank − "mean rank"‖}
            scaled[rows] = centred / np.linalg.norm(centred)
    return scaled


def precision_and_recall(called: np.ndarray, hot: np.ndarray) -> tuple[float, float]:
    both = np.count_nonzero(called & hot)
    # eq: precision = frac{|called ∩ hot|}{|called|}, recall = frac{|called ∩ hot|}{|hot|}
    return both / (np.count_nonzero(called) or np.nan), both / (np.count_nonzero(hot) or np.nan)
