"""What the SVM and the RVM share: labels, checks on entry, batches and saved form."""

import json
import pickle

import numpy as np
import pytest
from awkward_tables import table

from reportgen.core import versioned
from reportgen.core.errors import InputError
from reportgen.models import RVM, SVM, fit_all
from reportgen.models.kernel import machine

pytestmark = [pytest.mark.filterwarnings("error"), pytest.mark.parametrize("Model", [SVM, RVM])]
X, Y, COMPOSITION = table(0, 40, 3)


@pytest.mark.parametrize("labels", [(0, 1), (-1, 1), (2.5, 7.0), ("obligate", "transient"), (False, True)])
def test_any_two_labels_give_the_same_scores(Model, labels):
    model, plain = Model().fit(X.tolist(), [labels[int(v)] for v in Y]), Model().fit(X, Y)
    assert model.classes_.tolist() == list(labels)
    assert model.predict(X).tolist() == [labels[int(v)] for v in plain.decision_function(X) > 0]


@pytest.mark.parametrize("name", ["linear", "rbf", "precomputed"])
def test_input_is_neither_changed_nor_kept(Model, name):
    rows = X @ X.T if name == "precomputed" else X
    mine = rows.copy(order="F")
    model = Model(name, alpha=1).fit(mine, Y, COMPOSITION)
    before = model.decision_function(rows, COMPOSITION)
    assert (mine == rows).all()
    mine[:] = 0
    assert (pickle.loads(pickle.dumps(model)).decision_function(rows, COMPOSITION) == before).all()
    assert model.predict(rows[:0], COMPOSITION[:0]).shape == (0,)


@pytest.mark.parametrize(
    ("settings", "data", "message"),
    [
        ({"kernel": "lineer"}, (X, Y), "Did you mean 'linear'"),
        ({"gamma": -1}, (X, Y), "gamma is -1"),
        ({"gamma": "large"}, (X, Y), "gamma is 'large'"),
        ({"alpha": np.nan}, (X, Y), "alpha is nan"),
        ({"alpha": 1e300}, (X, Y, COMPOSITION), "alpha is 1e"),
        ({"alpha": 1}, (X, Y), "needs a composition class"),
        ({"alpha": 1}, (X, Y, COMPOSITION / 2), "one integer per row"),
        ({"class_weight": {"yes": 2}}, (X, Y), "class_weight is"),
        ({"class_weight": {True: 0}}, (X, Y), "class weight is 0"),
        ({"kernel": "precomputed"}, (X, Y), r"shape \(40, 3\)"),
        ({"kernel": "precomputed"}, (np.triu(X @ X.T), Y), "not symmetric"),
        ({}, (X[:, 0], Y), r"shape \(40,\)"),
        ({}, (X[:0], Y[:0]), "two distinct labels"),
        ({}, ([[1, 2], [3]], [0, 1]), "not a dense table"),
        ({}, ([["a"], ["b"]], [0, 1]), "not a dense table"),
        ({}, ([[1.0], [np.nan]], [0, 1]), r"X\[1, 0\] is nan"),
        ({}, ([[1e200], [1.0]], [0, 1]), r"X\[0, 0\] is 1e\+200"),
        ({}, (X, Y[1:]), "one label per row"),
        ({}, (X, np.ones(40)), "has one class"),
        ({}, (X, X[:, 0]), "continuous"),
        ({}, (X, np.where(Y, 1, np.nan)), "missing labels"),
        ({}, (X[:2], ["a", None]), "missing labels"),
    ],
)
def test_bad_input_is_named(Model, settings, data, message):
    with pytest.raises(InputError, match=message):
        Model(**settings).fit(*data)


def test_scoring_needs_a_fit_and_its_columns(Model):
    with pytest.raises(InputError, match="not been fitted"):
        Model().predict(X)
    with pytest.raises(InputError, match="2 features, but .VM is expecting 3"):
        Model().fit(X, Y).predict(X[:, :2])


def test_too_many_rows_for_a_kernel_matrix_are_refused(Model):
    rows = machine.MAX_MATRIX_ROWS + 1
    with pytest.raises(InputError, match="Use the linear kernel"):
        Model("rbf").fit(np.zeros((rows, 1)), np.arange(rows) % 2)


@pytest.mark.parametrize("name", ["linear", "rbf"])
@pytest.mark.parametrize("alpha", [0, 0.5])
def test_a_batch_equals_single_fits(Model, name, alpha):
    shapes = [(60, 3), (41, 3), (59, 3), (200, 3), (60, 5), (9, 3), (14, 3), (36, 40), (50, 40)]
    sets = [table(seed, *shape) for seed, shape in enumerate(shapes)]
    template = Model(name, alpha=alpha, class_weight="balanced")
    for fit, (rows, y, composition) in zip(fit_all(template, sets), sets, strict=True):
        alone = Model(**template.get_params()).fit(rows, y, composition)
        assert fit.certificate_.iterations == alone.certificate_.iterations
        expected = alone.decision_function(rows, composition)
        assert fit.decision_function(rows, composition) == pytest.approx(expected, abs=1e-6)
    assert not hasattr(template, "classes_") and fit_all(template, []) == []


@pytest.mark.parametrize("name", ["linear", "rbf", "precomputed"])
@pytest.mark.parametrize("alpha", [0, np.float64(0.5)])
def test_a_saved_model_gives_the_same_bytes(Model, name, alpha):
    rows, labels = X @ X.T if name == "precomputed" else X, np.where(Y, 5, 3)
    model = Model(name, alpha=alpha, class_weight={5: 2}).fit(rows, labels, COMPOSITION)
    loaded = Model.from_dict(json.loads(json.dumps(model.to_dict())))
    assert (loaded.decision_function(rows, COMPOSITION) == model.decision_function(rows, COMPOSITION)).all()
    assert loaded.to_dict() == model.to_dict()


@pytest.mark.parametrize("name", ["linear", "rbf"])
def test_damage_to_any_saved_field_is_refused(Model, name, tmp_path):
    saved, path = Model(name, alpha=1).fit(X, Y, COMPOSITION).to_dict(), tmp_path / "model.json"
    damaged = [{**saved, key: junk} for key in saved for junk in (None, "text", [[1], [2, 3]], {"a": 1})]
    damaged += [{key: value for key, value in saved.items() if key != lost} for lost in saved]
    damaged += [
        {**saved, key: value[1:]} for key, value in saved.items() if isinstance(value, list) and value
    ]
    damaged += [{**saved, key: saved[key][::-1]} for key in ("classes", "composition_classes")]
    damaged += [{**saved, "intercept": 10**400}, {**saved, "columns": 0}]
    for payload in damaged:
        path.write_bytes(versioned.encode("a model", payload))
        with pytest.raises(InputError, match=r"model\.json: is damaged"):
            versioned.load(path, "a model", Model.from_dict)


@pytest.mark.parametrize("name", ["linear", "rbf"])
def test_more_classes_get_a_machine_each_against_the_rest(Model, name):
    labels = np.array(["crystal", "obligate", "transient"])[np.digitize(X[:, 0], [-0.3, 0.8])]
    model = Model(name, alpha=0.5, class_weight={"obligate": 3}).fit(X, labels, COMPOSITION)
    alone = [
        Model(name, alpha=0.5, class_weight={True: weight}).fit(X, labels == label, COMPOSITION)
        for label, weight in zip(model.classes_, (1, 3, 1))
    ]
    expected = np.column_stack([one.decision_function(X, COMPOSITION) for one in alone])
    assert model.certificates_ == [one.certificate_ for one in alone]
    assert model.score(X, labels, COMPOSITION) > 0.8
    loaded = Model.from_dict(json.loads(json.dumps(model.to_dict())))
    for one in (model, loaded):
        assert (one.decision_function(X, COMPOSITION) == expected).all()
    model.set_params(class_weight=None).fit(X, Y, COMPOSITION)
    assert model.decision_function(X, COMPOSITION).shape == (40,)


def test_scikit_learn_can_search_over_it(Model):
    selection = pytest.importorskip("sklearn.model_selection")
    search = selection.GridSearchCV(Model(), {"gamma": [1e3, 0.1]}, cv=3, scoring="roc_auc").fit(X, Y)
    assert search.best_params_ == {"gamma": 0.1}
