"""The interface model and the simple rules, on rows that none of them was fitted to.

Those are the rows that the table marks `test`. If it marks none, each fold of families is held out in turn.
"""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.tables.sheet import shown
from reportgen.core.workers import Workers
from reportgen.evaluation.splits import grouped_folds, train_test
from reportgen.experiments.feature_study.dataset import LEAST_GROUPS
from reportgen.experiments.interface_classification import rows, simple_rules
from reportgen.experiments.interface_classification.model import METHOD
from reportgen.experiments.interface_classification.settings import Settings
from reportgen.experiments.interface_classification.simple_rules import Opinion
from reportgen.models import precision
from reportgen.structure.classification import classifier
from reportgen.structure.classification.labelled import Labelled

QUESTIONS = {"real": rows.real_or_crystal, "obligate": rows.obligate_or_transient}
Split = tuple[np.ndarray, np.ndarray]  # the numbers of the training rows, and of the held-out rows
Opinions = dict[str, dict[str, Opinion]]  # by question and method


class Plan(NamedTuple):
    found: Labelled
    splits: list[Split]
    questions: list[str]
    seed: int
    bundled_model: (
        bool  # whether the model of the one split is the bundled one, which is then not fitted again
    )

    def describe(self) -> str:
        held_out = sum(len(test) for _, test in self.splits)
        return f"the interface model and simple rules on {held_out:,} held-out interfaces"


class SplitAnswer(NamedTuple):
    opinions: Opinions
    cut: float  # of the model
    residual: float  # the worst of its fits


class HeldOut(NamedTuple):
    plan: Plan
    found: Labelled  # the held-out rows, fold by fold
    opinions: Opinions
    cuts: list[float]  # of each split's model
    residuals: list[float]


def marked_test(found: Labelled, path: Path) -> np.ndarray:
    """A mask of the rows to keep from every fit: none if all are `test`, or there is no model to test."""
    tested = np.char.lower(found.about["split"]) == "test"
    if tested.all() or not found.descriptors:
        return np.zeros_like(tested)
    family = np.array(found.about["family"])
    if divided := sorted(set(family[tested].tolist()) & set(family[~tested].tolist())):
        cause = f"family {shown(divided[0])} is only partly marked `test`, which flatters the test"
        raise InputError(cause, "Give all its rows one `split`, or remove that column", path)
    return tested


def plan(
    found: Labelled, tested: np.ndarray, settings: Settings, is_bundled: bool, obligate_studied: bool
) -> Plan | None:
    """None if no question is left that every split has the families to learn."""
    if not found.descriptors:
        return None
    family, questions = rows.families(found), list(QUESTIONS)
    if tested.any():
        splits = [(np.flatnonzero(~tested), np.flatnonzero(tested))]
    elif family.max() + 1 < LEAST_GROUPS:
        return None
    else:
        count, rng = min(settings.folds, family.max() + 1), np.random.default_rng([settings.seed, 3])
        splits = list(train_test(grouped_folds(found.labels, family, count, rng)))
        if obligate_studied:  # the nested study cross-validates the model on that question
            questions.remove("obligate")
    questions = [
        name for name in questions if all(_can_learn(name, found.take(train)) for train, _ in splits)
    ]
    if not questions:
        return None
    return Plan(
        found._replace(features=None), splits, questions, settings.seed, is_bundled and len(splits) == 1
    )


def _can_learn(question: str, train: Labelled) -> bool:
    return QUESTIONS[question](train).least_families(rows.families(train)) >= 2


def run(planned: Plan, workers: Workers) -> HeldOut:
    by_split, cuts, residuals = zip(*workers.map(partial(answer, planned), planned.splits, "splits"))
    opinions = {
        question: {
            method: _pooled([one[question][method] for one in by_split])
            for method in methods
            if all(method in one[question] for one in by_split)
        }
        for question, methods in by_split[0].items()
    }
    held_out = planned.found.take(np.concatenate([test for _, test in planned.splits]))
    return HeldOut(planned, held_out, opinions, list(cuts), list(residuals))


def answer(planned: Plan, split: Split) -> SplitAnswer:
    """Every method's opinions on a split's held-out rows."""
    train, test = map(planned.found.take, split)
    model = (
        classifier.load() if planned.bundled_model else classifier.fit(*train.training_set(), planned.seed)
    )
    opinions = {}
    assert test.descriptors
    if "real" in planned.questions and model.biological:
        real = precision.rounded(model.biological.probability(test.descriptors))
        opinions["real"] = {METHOD: Opinion(real, real >= model.cut), **simple_rules.on_real(train, test)}
    if "obligate" in planned.questions and model.obligate:
        obligate = precision.rounded(model.obligate.probability(test.descriptors))
        opinions["obligate"] = {
            METHOD: Opinion(obligate, obligate >= 0.5),
            **simple_rules.on_obligate(train, test),
        }
    residual = max(scorer.training.residual for scorer in (model.obligate, model.biological) if scorer)
    return SplitAnswer(opinions, model.cut, residual)


def _pooled(parts: list[Opinion]) -> Opinion:
    scores, calls, descriptors = zip(*parts)
    return Opinion(np.concatenate(scores), np.concatenate(calls), Counter(descriptors).most_common(1)[0][0])
