"""The simplest rivals of the interface model: a threshold on one descriptor, chosen on the training rows."""

from typing import NamedTuple

import numpy as np

from reportgen.evaluation.metrics import auc, balanced_weights
from reportgen.experiments.interface_classification import rows
from reportgen.experiments.interface_classification.rows import Contrast
from reportgen.structure.classification import descriptors
from reportgen.structure.classification.labelled import Labelled

REAL_LOST = 0.05  # the share of the real training interfaces that a rule's cut calls crystal contacts


class Opinion(NamedTuple):
    """One method's answer to one question, for each held-out row."""

    score: np.ndarray  # higher for real, or for obligate
    yes: np.ndarray
    descriptor: str | None = None  # that a simple rule uses


class Ruler(NamedTuple):
    """One descriptor, turned to rise with the answer yes and standardised, so that folds can be pooled."""

    descriptor: str
    mean: float
    scale: float

    @classmethod
    def of(cls, descriptor: str, train: Labelled, sign: float = 1) -> "Ruler":
        values = _values(train, [descriptor])
        return cls(descriptor, values.mean(), sign * (values.std() or 1))

    @classmethod
    def best(cls, train: Labelled, question: Contrast) -> "Ruler":
        """The descriptor whose AUC on the question is furthest from one half."""
        assert train.descriptors
        names = descriptors.measured(train.descriptors, descriptors.ALL)
        columns = _values(train, names)[question.rows].T
        gains = np.array([auc(question.yes[question.rows], column) - 0.5 for column in columns]).round(9)
        best = np.abs(gains).argmax()
        return cls.of(names[best], train, np.sign(gains[best]) or 1)

    def score(self, found: Labelled) -> np.ndarray:
        return (_values(found, [self.descriptor])[:, 0] - self.mean) / self.scale

    def opinion(self, found: Labelled, cut: float) -> Opinion:
        score = self.score(found)
        return Opinion(score, score >= cut, self.descriptor)


def on_real(train: Labelled, test: Labelled) -> dict[str, Opinion]:
    """Buried area, and the best descriptor for each set of crystal contacts."""
    question, elixir = rows.real_or_crystal(train), rows.of_elixir(train)
    rulers = {"buried-area": Ruler.of("area", train)}
    for method, members in (("best-descriptor", ~elixir), ("elixir-descriptor", elixir)):
        if all(side.any() for side in question.among(members)):
            rulers[method] = Ruler.best(train, question.among(members))
    return {
        method: ruler.opinion(test, np.quantile(ruler.score(train)[question.yes], REAL_LOST, method="lower"))
        for method, ruler in rulers.items()
    }


def on_obligate(train: Labelled, test: Labelled) -> dict[str, Opinion]:
    """A homomer is obligate. A heteromer is transient, or is called by its area or the best descriptor."""
    question, homomer = rows.obligate_or_transient(train), rows.homomers(test)
    opinions = {} if test.homomer is None else {"homomer-rule": Opinion(1.0 * homomer, homomer)}
    question = question.among(~rows.homomers(train))
    if all(side.any() for side in question):
        rulers = {
            "homomer-or-area": Ruler.of("area", train),
            "homomer-or-descriptor": Ruler.best(train, question),
        }
        for method, ruler in rulers.items():
            cut = _best_cut(ruler.score(train)[question.rows], question.yes[question.rows])
            opinion = ruler.opinion(test, cut)
            opinions[method] = opinion._replace(yes=opinion.yes | homomer)
    return opinions


def _best_cut(score: np.ndarray, yes: np.ndarray) -> float:
    """The lowest score to call yes, for the best balanced accuracy."""
    cuts, level = np.unique(score, return_inverse=True)
    gains = np.bincount(level, np.where(yes, 1, -1) * balanced_weights(yes.astype(int)))
    return float(cuts[np.cumsum(gains[::-1])[::-1].round(9).argmax()])


def _values(found: Labelled, names: list[str]) -> np.ndarray:
    """Each descriptor's mean over the two sides: (rows, names)."""
    assert found.descriptors
    return descriptors.views(found.descriptors, names).mean(axis=1)
