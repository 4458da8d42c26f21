"""A yes-or-no question about an interface, whose log odds are a sum of one smooth curve per descriptor.

Each side is scored alone, by the same curves, and the two scores are averaged. No term involves both sides'
own descriptors, so the curves have no way to notice that they are equal. That matters, since no homodimer in
the training data is labelled transient. (Averaging the descriptors first and the curves second would not do:
the mean of two different sides lies nearer the centre than that of two equal ones, and a curve can see that.)

The ridge penalty and the calibration both come from folds that hold out whole families of the training rows.
"""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from reportgen.core.versioned import Payload
from reportgen.evaluation.splits import grouped_folds, train_test
from reportgen.models.calibration import Platt, sigmoid
from reportgen.models.checks import stored_array
from reportgen.models.logistic import logistic
from reportgen.models.scaling import Scaler
from reportgen.structure.classification.descriptors import Rows, views

PENALTIES = (30.0, 10.0, 3.0, 1.0)
FOLDS = 5
FURTHEST = 4.0  # standard deviations; a curve is flat beyond
MARGIN = 0.5  # standard deviations outside the training range, beyond which a value is unusual


class Examples(NamedTuple):
    """Labelled interfaces. `homomer` weights the rows and evens out the folds."""

    rows: Rows
    labels: np.ndarray
    families: np.ndarray
    homomer: np.ndarray

    def take(self, chosen: np.ndarray) -> "Examples":
        rows = list(compress(self.rows, chosen))
        return Examples(rows, self.labels[chosen], self.families[chosen], self.homomer[chosen])

    def enough(self, *groups: np.ndarray) -> bool:
        """Whether each group of rows has two families, so that one can be held out."""
        return all(len(set(self.families[group])) >= 2 for group in groups)


class Training(NamedTuple):
    rows: int
    families: int
    penalty: float  # the one chosen
    residual: float  # the solver's worst


class Curves(NamedTuple):
    descriptors: tuple[str, ...]  # d names
    scaler: Scaler
    limits: np.ndarray  # (2, d): the least and the greatest standardised value in training
    centre: np.ndarray  # (d, 2): the mean of each term in training
    weights: np.ndarray  # (d, 2)
    baseline: float  # the log odds when no descriptor contributes
    training: Training

    def standardised(self, rows: Rows) -> np.ndarray:
        return standardised(views(rows, self.descriptors), self.scaler)

    def contributions(self, rows: Rows) -> np.ndarray:
        """What each descriptor adds to each row's log odds."""
        # eq: f_j = w_j ⋅ (t_j − mean(t_j))
        return ((terms(self.standardised(rows)) - self.centre) * self.weights).sum(axis=2)

    def log_odds(self, rows: Rows) -> np.ndarray:
        # eq: f = b + ∑_j f_j
        return self.baseline + self.contributions(rows).sum(axis=1)

    def probability(self, rows: Rows) -> np.ndarray:
        return sigmoid(self.log_odds(rows))

    def unusual(self, rows: Rows) -> np.ndarray:
        """Per row and descriptor, whether either side lies clearly outside what the curves were fitted to."""
        z = self.standardised(rows)
        return ((z < self.limits[0] - MARGIN) | (z > self.limits[1] + MARGIN)).any(axis=1)

    @classmethod
    def from_dict(cls, saved: Payload) -> "Curves":
        d = len(saved["descriptors"])
        stored_array(saved["scaler"]["mean"], (d,))
        return cls(
            tuple(saved["descriptors"]),
            Scaler.from_dict(saved["scaler"]),
            stored_array(saved["limits"], (2, d)),
            stored_array(saved["centre"], (d, 2)),
            stored_array(saved["weights"], (d, 2)),
            float(stored_array(saved["baseline"], ())),
            Training(*(saved["training"][name] + 0 for name in Training._fields)),
        )


def standardised(values: np.ndarray, scaler: Scaler) -> np.ndarray:
    """`values` are (rows, 2, d), and both sides share one scale."""
    return scaler.transform(values.reshape(-1, values.shape[2])).reshape(values.shape)


def terms(z: np.ndarray) -> np.ndarray:
    """A line and a rounded V per descriptor, averaged over the sides: (rows, 2, d) to (rows, d, 2).

    Together they make a curve with one slope for low values and another for high ones.
    """
    z = z.clip(-FURTHEST, FURTHEST)
    # eq: t_j = frac{1}{2} ∑_{"sides"} (z_j, sqrt{1 + z_j^2})
    return np.stack([z, np.sqrt(1 + z**2)], axis=3).mean(axis=1)


def row_weights(positive: np.ndarray, homomer: np.ndarray) -> np.ndarray:
    """The two answers count alike, and so do the heteromers and the homomers that share an answer.

    A kind with under a tenth of its answer's rows is weighted as if it had a tenth, so that a few rows cannot
    rule.
    """
    answer, kind = positive.astype(int), 2 * positive + homomer
    # eq: c_i ∝ frac{1}{max(n_{"kind"}, n_{"answer"} / 10)}
    weight = 1 / np.maximum(np.bincount(kind)[kind], np.bincount(answer)[answer] / 10)
    return weight / np.bincount(answer, weight)[answer] * len(kind) / 2


def out_of_fold(
    X: np.ndarray, positive: np.ndarray, homomer: np.ndarray, fold: np.ndarray
) -> tuple[np.ndarray, float]:
    """For each of `PENALTIES`, each row's log odds by a fit to the other folds; and the worst residual."""
    held_out, residuals = np.zeros((len(PENALTIES), len(X))), []
    for train, test in train_test(fold):
        # A large family can take much of one answer away, so the rest are weighted afresh.
        weight = row_weights(positive[train], homomer[train])
        for odds, penalty in zip(held_out, PENALTIES):
            line = logistic(X[train], positive[train], weight, penalty)
            odds[test] = X[test] @ line.weights + line.bias
            residuals.append(line.residual)
    return held_out, max(residuals)


def best_penalty(held_out: np.ndarray, positive: np.ndarray, weight: np.ndarray) -> int:
    # eq: λ = argmin_λ ∑_i c_i log(1 + e^{∓f_i(λ)}) "out of fold"
    return int((np.logaddexp(0, np.where(positive, -held_out, held_out)) @ weight).round(6).argmin())


def fit(
    examples: Examples, positive: np.ndarray, names: Sequence[str], seed: int
) -> tuple[Curves, np.ndarray]:
    """The curves, and each row's log odds from the fold that held out its family."""
    values, weight = views(examples.rows, names), row_weights(positive, examples.homomer)
    scaler = Scaler.fit(values.reshape(-1, len(names)))
    z = standardised(values, scaler)
    centre = np.average(terms(z), axis=0, weights=weight)
    X = (terms(z) - centre).reshape(len(z), -1)

    families, kind = len(set(examples.families)), 2 * positive + examples.homomer
    fold = grouped_folds(kind, examples.families, min(FOLDS, families), np.random.default_rng(seed))
    held_out, residual = out_of_fold(X, positive, examples.homomer, fold)
    best = best_penalty(held_out, positive, weight)
    line, platt = logistic(X, positive, weight, PENALTIES[best]), Platt.fit(held_out[best], positive, weight)
    fitted = Curves(
        tuple(names),
        scaler,
        np.array([z.min(axis=(0, 1)), z.max(axis=(0, 1))]),
        centre,
        platt.slope * line.weights.reshape(centre.shape),
        float(platt.log_odds(line.bias)),
        Training(len(X), families, PENALTIES[best], max(residual, line.residual)),
    )
    return fitted, platt.log_odds(held_out[best])
