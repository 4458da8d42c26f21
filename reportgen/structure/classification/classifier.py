"""The interface model: the log odds of obligate are a sum of one smooth curve per descriptor.

Each side is scored alone, by the same curves, and the two scores are averaged. No term involves both sides'
own descriptors, so the model has no way to notice that they are equal. That matters, since every homodimer in
the training data is labelled obligate. (Averaging the descriptors first and the curves second would not do:
the mean of two different sides lies nearer the centre than that of two equal ones, and a curve can see that.)

The ridge penalty and the calibration both come from folds that hold out whole families of the training rows.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from reportgen.core import versioned
from reportgen.core.errors import InputError
from reportgen.core.files import PathLike, bundled, write_atomic
from reportgen.core.tables.table import plain
from reportgen.evaluation.splits import grouped_folds, train_test
from reportgen.models.calibration import Platt, sigmoid
from reportgen.models.checks import stored_array
from reportgen.models.logistic import logistic
from reportgen.models.scaling import Scaler
from reportgen.structure.classification.descriptors import LABELS, VIEWS

HOLDS = "an interface model"
BUNDLED = "interface_model.json"
PENALTIES = (30.0, 10.0, 3.0, 1.0)
FOLDS = 5
FURTHEST = 4.0  # standard deviations; a curve is flat beyond
MARGIN = 0.5  # standard deviations outside the training range, beyond which a value is unusual
Rows = Sequence[Mapping[str, float]]


class Assessment(NamedTuple):
    """A driver is a descriptor's name, its mean over the sides and its push in log odds; strongest first."""

    probability: float
    unlike_training: bool
    drivers: list[tuple[str, float, float]]
    unusual: list[str]  # the descriptors that lie outside the training data


class Model(NamedTuple):
    scaler: Scaler
    limits: np.ndarray  # (2, d): the least and the greatest standardised value in training
    centre: np.ndarray  # (d, 2): the mean of each term in training
    weights: np.ndarray  # (d, 2)
    baseline: float  # the log odds when no descriptor pushes
    training: dict[str, float]  # rows, families, the penalty chosen, and the solver's worst residual

    def pushes(self, rows: Rows) -> np.ndarray:
        """What each descriptor adds to each row's log odds."""
        # eq: push_j = w_j ⋅ (t_j − mean(t_j))
        return ((terms(_standardised(rows, self.scaler)) - self.centre) * self.weights).sum(axis=2)

    def probability(self, rows: Rows) -> np.ndarray:
        # eq: P("obligate") = σ(b + ∑_j push_j)
        return sigmoid(self.baseline + self.pushes(rows).sum(axis=1))

    def unusual(self, rows: Rows) -> np.ndarray:
        """Per row and descriptor, whether either side lies clearly outside what the model was fitted to."""
        z = _standardised(rows, self.scaler)
        return ((z < self.limits[0] - MARGIN) | (z > self.limits[1] + MARGIN)).any(axis=1)

    def assess(self, rows: Rows) -> list[Assessment]:
        found, labels = [], np.array(list(LABELS.values()))
        columns = self.probability(rows), views(rows).mean(axis=1), self.pushes(rows), self.unusual(rows)
        for probability, values, pushes, unusual in zip(*columns):
            order = np.argsort(-np.abs(pushes).round(9), kind="stable")
            drivers = list(zip(labels[order].tolist(), values[order].tolist(), pushes[order].tolist()))
            found.append(
                Assessment(float(probability), bool(unusual.any()), drivers, labels[unusual].tolist())
            )
        return found


def views(rows: Rows) -> np.ndarray:
    """The descriptors as each side sees them: (rows, 2, d)."""
    values = [row[name] for row in rows for view in VIEWS for name in view]
    return np.array(values, dtype=float).reshape(len(rows), 2, len(LABELS))


def _standardised(rows: Rows, scaler: Scaler) -> np.ndarray:
    return scaler.transform(views(rows).reshape(-1, len(LABELS))).reshape(-1, 2, len(LABELS))


def terms(z: np.ndarray) -> np.ndarray:
    """A line and a rounded V per descriptor, averaged over the sides: (rows, 2, d) to (rows, d, 2).

    Together they make a curve with one slope for low values and another for high ones.
    """
    z = z.clip(-FURTHEST, FURTHEST)
    # eq: t_j = frac{1}{2} ∑_{"sides"} (z_j, sqrt{1 + z_j^2})
    return np.stack([z, np.sqrt(1 + z**2)], axis=3).mean(axis=1)


def row_weights(obligate: np.ndarray, homomer: np.ndarray) -> np.ndarray:
    """The two classes count alike, and so do the heteromers and the homomers within a class.

    A kind with under a tenth of its class's rows is weighted as if it had a tenth, so that a few rows cannot
    rule.
    """
    kind = 2 * obligate + homomer
    members = np.bincount(obligate, minlength=2)[kind // 2]
    # eq: c_i ∝ frac{1}{max(n_{"kind"}, n_{"class"} / 10)}
    weight = 1 / np.maximum(np.bincount(kind)[kind], members / 10)
    return weight / np.bincount(obligate, weight)[kind // 2] * len(kind) / 2


def fit(rows: Rows, obligate: ArrayLike, families: ArrayLike, homomer: ArrayLike, seed: int = 0) -> Model:
    """`homomer` only weights the rows; the model never sees it."""
    positive, homomers, family = np.asarray(obligate, bool), np.asarray(homomer, bool), np.asarray(families)
    if min(len(set(family[positive])), len(set(family[~positive]))) < 2:
        raise InputError(
            "a model needs two families of obligate interfaces and two of transient", "Label more"
        )
    scaler = Scaler.fit(views(rows).reshape(-1, len(LABELS)))
    z, weight = _standardised(rows, scaler), row_weights(positive, homomers)
    centre = np.average(terms(z), axis=0, weights=weight)
    X = (terms(z) - centre).reshape(len(z), -1)

    count = len(set(family))
    fold = grouped_folds(2 * positive + homomers, family, min(FOLDS, count), np.random.default_rng(seed))
    held_out, residuals = np.zeros((len(PENALTIES), len(X))), []
    for train, test in train_test(fold):
        for odds, penalty in zip(held_out, PENALTIES):
            line = logistic(X[train], positive[train], weight[train], penalty)
            odds[test] = X[test] @ line.weights + line.bias
            residuals.append(line.residual)
    # eq: λ = argmin_λ ∑_i c_i log(1 + e^{∓f_i(λ)}) "out of fold"
    best = int((np.logaddexp(0, np.where(positive, -held_out, held_out)) @ weight).round(6).argmin())
    line, platt = logistic(X, positive, weight, PENALTIES[best]), Platt.fit(held_out[best], positive, weight)
    return Model(
        scaler,
        np.array([z.min(axis=(0, 1)), z.max(axis=(0, 1))]),
        centre,
        platt.slope * line.weights.reshape(centre.shape),
        float(platt.log_odds(line.bias)),
        {
            "rows": len(X),
            "families": count,
            "penalty": PENALTIES[best],
            "residual": max(*residuals, line.residual),
        },
    )


def save(model: Model, path: PathLike) -> None:
    write_atomic(path, versioned.encode(HOLDS, {"descriptors": list(LABELS), **plain(model)}))


def load(path: PathLike | None = None) -> Model:
    """A saved model; by default the bundled one."""
    source = bundled(BUNDLED) if path is None else path

    def restore(saved: dict[str, Any]) -> Model:
        if saved["descriptors"] != list(LABELS):
            raise InputError(
                "was fitted to other descriptors than this release computes", "Fit it again", source
            )
        d = len(LABELS)
        stored_array(saved["scaler"]["mean"], (d,))
        return Model(
            Scaler.from_dict(saved["scaler"]),
            stored_array(saved["limits"], (2, d)),
            stored_array(saved["centre"], (d, 2)),
            stored_array(saved["weights"], (d, 2)),
            float(stored_array(saved["baseline"], ())),
            {name: saved["training"][name] + 0 for name in ("rows", "families", "penalty", "residual")},
        )

    return versioned.load(source, HOLDS, restore)
