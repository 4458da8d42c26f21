"""No scored learner sees its test rows, and each check fails under a planted leak."""

from functools import partial

import leaks
import numpy as np
import pytest
from study_tables import QUICK, interfaces, saved

from reportgen.evaluation import nested
from reportgen.experiments import interface_classification
from reportgen.experiments.feature_study import dataset, study
from reportgen.experiments.interface_classification import energies, held_out, simple_rules
from reportgen.models.scaling import Scaler
from reportgen.structure.classification import classifier, labelled

SETTINGS = interface_classification.Settings(**QUICK | {"l1": (0,)})
LEARNERS = ["rslda", "rslda-28", "rslda-282", "electrostatics alone", "pca+lda", "svm", "rvm"]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """Its energies and contacts tell the classes apart, weakly."""
    columns = interfaces(["obligate", "transient", "obligate"] * 12, shift=0.5)
    columns["contacts"] = np.random.default_rng(1).normal(size=36)
    table = labelled.from_features(saved(tmp_path_factory.mktemp("leaks"), columns).path)
    return table._replace(features=table.features + 0.3 * (table.labels == "obligate")[:, None])


def leaky(fold, y):
    """The fold that a careless caller would make: its test rows are trained on too."""
    return fold._replace(train=np.r_[fold.train, fold.test], y=np.r_[fold.y, y[fold.test]])


@pytest.mark.parametrize("method", [*LEARNERS, "majority", "contact-count", "interface-model"])
def test_no_method_of_the_nested_study_sees_its_test_labels(found, method, monkeypatch):
    """From the labels of the table to a fold's answer, with the rows dealt to the same folds each time."""
    deal = nested.grouped_folds
    monkeypatch.setattr(
        nested, "grouped_folds", lambda strata, groups, *rest: deal(0 * strata, groups, *rest)
    )

    def answer(labels, plant=lambda fold, y: fold):
        plan = energies.plan(found._replace(labels=labels), SETTINGS, "")
        given = plan.methods[method](plant(plan.folds[0], plan.data.y))
        return getattr(given, "probability", given.calls)

    test = energies.plan(found, SETTINGS, "").folds[0].test
    leaks.assert_no_leak(answer, found.labels, test)
    if method == "majority":  # a third of the rows cannot outvote the rest, so more are given away
        leaks.assert_leaks(
            partial(answer, plant=lambda fold, y: fold._replace(y=y[fold.test])), found.labels, test
        )
    else:
        leaks.assert_leaks(partial(answer, plant=leaky), found.labels, test)


@pytest.mark.parametrize("method", ["rslda", "pca+lda", "svm", "rvm"])
def test_a_test_row_shapes_neither_the_scaling_nor_any_other_rows_call(method, monkeypatch):
    y = np.arange(90) % 2
    X = np.random.default_rng(0).normal(size=(90, 60)) + 0.3 * y[:, None]
    data = dataset.Dataset({}, [], X, ["a", "b"], y, 1, np.arange(90), y, True)
    fold = dataset.plan_folds(data, SETTINGS, "", "rows")[0]

    def calls(values):
        return study.common_learners(data._replace(X=values), SETTINGS)[method](fold).calls[1:]

    def scaled_by_all_rows(self, X, standardise):
        return Scaler.fit(X).transform(X[self.train]), Scaler.fit(X).transform(X[self.test])

    leaks.assert_no_leak(calls, X, fold.test[:1])
    monkeypatch.setattr(nested.Fold, "parts", scaled_by_all_rows)
    leaks.assert_leaks(calls, X, fold.test[:1])


@pytest.mark.parametrize(
    ("question", "method"),
    [
        *(
            ("real", name)
            for name in ("interface-model", "buried-area", "best-descriptor", "elixir-descriptor")
        ),
        *(("obligate", name) for name in ("interface-model", "homomer-or-area", "homomer-or-descriptor")),
    ],
)
def test_nothing_that_is_scored_on_held_out_rows_sees_their_labels(tmp_path, question, method, monkeypatch):
    columns = interfaces(["crystal", "obligate", "transient"] * 16, energies=False, shift=1)
    columns |= {"split": ["develop"] * 24 + ["test"] * 24, "basis": ["elixir", ""] * 24}
    table = labelled.from_features(saved(tmp_path, columns).path)
    tested, given = held_out.marked_test(table, tmp_path), []

    def opinion(labels):
        given.append(table._replace(labels=labels))
        plan = held_out.plan(given[-1], tested, SETTINGS, is_bundled=False, obligate_studied=False)
        return np.array(held_out.answer(plan, plan.splits[0]).opinions[question][method][:2])

    leaks.assert_no_leak(opinion, table.labels, np.flatnonzero(tested))
    fit, rules = classifier.fit, getattr(simple_rules, f"on_{question}")
    monkeypatch.setattr(classifier, "fit", lambda *_: fit(*given[-1].training_set()))
    monkeypatch.setattr(simple_rules, f"on_{question}", lambda _, test: rules(given[-1], test))
    leaks.assert_leaks(opinion, table.labels, np.flatnonzero(tested))
