"""The study's tables: scores with intervals, paired differences, and every estimate."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from reportgen.core.tables.table import Table
from reportgen.evaluation.intervals import Estimate
from reportgen.results.records import Certificate, Result
from reportgen.structure.hot_spots import model as hot_spot_model
from reportgen.structure.hot_spots import terms, validation
from reportgen.structure.hot_spots.measured import Measurements
from reportgen.structure.hot_spots.model import HOT
from reportgen.structure.hot_spots.mutations import DEVELOP, TEST
from reportgen.structure.hot_spots.validation import MODEL, HeldOut

# Each measure, with the values that it can take.
MEASURES = {
    **dict.fromkeys(("r", "within"), (-1, 1)),
    **dict.fromkeys(("auc", "precision", "recall", "precision_at_2", "recall_at_2", "in_range"), (0, 1)),
    "error": (0, np.inf),
}
DECIMALS = 3


class Part(NamedTuple):
    """The rows of one split."""

    split: str
    mutations: int
    compared: int  # those for which every method has an estimate
    hot_spots: int
    complexes: int
    ranked_complexes: int  # those with enough mutations for a rank correlation
    groups: int
    resamples_groups: bool


class Facts(NamedTuple):
    parts: list[Part]  # the test rows first
    fitted_here: bool  # to the table's develop rows; otherwise the model is the bundled one
    is_bundled: bool  # whether the model is the one that `reportgen hotspots` uses
    already_seen: int  # mutations whose complex the bundled model was fitted to
    threshold: float


def study(data: Measurements, seed: int) -> Result:
    found, develop = validation.hold_out(data), data.in_split(DEVELOP)
    training = data.where(develop) if develop.any() else validation.shipped_training_set()
    model = hot_spot_model.fit(training.terms, training.ddg).model
    complete = np.isfinite(list(found.scores.values())).all(axis=0)
    parts = []
    scores: list[dict[str, Any]] = []
    comparison: list[dict[str, Any]] = []
    for split in (TEST, DEVELOP):
        rows = data.in_split(split)
        if rows.any():
            parts.append(_part(split, data.where(rows), int((rows & complete).sum())))
            scores += _scores(split, data, found, rows, seed)
            if (rows & complete).any():
                comparison += _comparison(split, data, found, rows & complete, seed)
    seen = (
        []
        if develop.any()
        else [rows for rows, related in validation.relatives(data, training) if related.any()]
    )
    is_bundled = hot_spot_model.encode(model) == hot_spot_model.encode(hot_spot_model.bundled_model())
    tables = {
        "scores": Table.from_records(scores),
        "comparison": Table.from_records(comparison),
        "estimates": _estimates(data, found),
        "weights": _weights(model, training),
        "terms": data.table(),
    }
    return Result(
        Facts(parts, bool(develop.any()), is_bundled, int(np.sum(seen)), model.threshold),
        tables,
        methods=["hot-spots"],
        certificates=[Certificate.of("hot-spots", "optimality", found.residuals, hot_spot_model.TOLERANCE)],
        tolerances={"estimates.estimate*": 10**-hot_spot_model.DECIMALS},
    )


def _part(split: str, data: Measurements, compared: int) -> Part:
    sizes = Counter(data.complexes.tolist()).values()
    return Part(
        split=split,
        mutations=len(data.mutations),
        compared=compared,
        hot_spots=int(np.count_nonzero(data.ddg >= HOT)),
        complexes=len(sizes),
        ranked_complexes=sum(size >= validation.LEAST_IN_COMPLEX for size in sizes),
        groups=len(set(data.groups)),
        resamples_groups=validation.resamples_groups(data.groups),
    )


def _cells(
    estimate: Estimate, name: str, limits: tuple[float, float] = (-np.inf, np.inf)
) -> dict[str, float]:
    return Estimate(*np.clip(estimate, *limits).round(DECIMALS)).cells(name)


def _scores(
    split: str, data: Measurements, found: HeldOut, rows: np.ndarray, seed: int
) -> Iterator[dict[str, Any]]:
    """The model alone, on all rows of a split."""
    agreement = validation.agreement(data, found, rows, [MODEL], seed)
    for measure, limits in MEASURES.items():
        yield {"split": split, "measure": measure} | _cells(
            agreement.of(f"{MODEL}/{measure}"), "value", limits
        )


def _comparison(
    split: str, data: Measurements, found: HeldOut, rows: np.ndarray, seed: int
) -> Iterator[dict[str, Any]]:
    """All methods on the same rows. A difference is the model's value less the method's."""
    agreement = validation.agreement(data, found, rows, list(found.scores), seed)
    for measure, limits in MEASURES.items():
        for method in found.scores:
            if (name := f"{method}/{measure}") in agreement.draws.values and measure != "in_range":
                row = {"split": split, "measure": measure, "method": method} | _cells(
                    agreement.of(name), "value", limits
                )
                yield (
                    row
                    if method == MODEL
                    else row | _cells(agreement.draws.difference(f"{MODEL}/{measure}", name), "difference")
                )


def _estimates(data: Measurements, found: HeldOut) -> Table:
    listed = data.table()
    about = {
        name: listed.column(name)
        for name in ("split", "file", "chains", "chain", "number", "insertion", "residue")
    }
    estimated = {"estimate": found.scores[MODEL], "estimate_low": found.low, "estimate_high": found.high}
    return Table.from_columns(
        about | {"measured": data.ddg} | estimated | {"called_hot": found.called_hot[MODEL]}
    )


def _weights(model: hot_spot_model.Model, training: Measurements) -> Table:
    effect = model.weights * training.terms.std(axis=0)
    return Table.from_columns(
        {"term": terms.NAMES, "weight": model.weights, "effect": effect.round(DECIMALS)}
    )
