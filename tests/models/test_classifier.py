"""What all the classifiers share: scikit-learn's contract, and columns with names."""

import json

import numpy as np
import pytest
from awkward_tables import table

from reportgen.core.errors import InputError
from reportgen.models import PCA, RVM, SVM, FisherLDA, NearestCentroid, Scaler, SparseLDA, fit_all

X, Y, COMPOSITION = table(0, 40, 3)
CLASSIFIERS = [SVM, RVM, SparseLDA, FisherLDA, NearestCentroid]
# docs/models.md lists these too.
KNOWN_DIFFERENCES = {
    "check_estimators_unfitted": "the error is InputError, not scikit-learn's own NotFittedError",
    "check_dtype_object": "a cell that is no number is an InputError, which is a ValueError and no TypeError",
    "check_supervised_y_2d": "a column of labels is taken without scikit-learn's own DataConversionWarning",
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("Model", CLASSIFIERS)
def test_scikit_learns_checks_pass_but_for_the_known_differences(Model):
    checks = pytest.importorskip("sklearn.utils.estimator_checks").check_estimator(Model(), on_fail=None)
    assert len(checks) > 50
    assert {check["check_name"] for check in checks if check["status"] == "failed"} == set(KNOWN_DIFFERENCES)


def scorers(frame):
    """Every way of applying something that was fitted to `frame`."""
    saved = json.loads(json.dumps([SVM().fit(frame, Y).to_dict(), Scaler.fit(frame).to_dict()]))
    return [
        *(Model().fit(frame, Y).decision_function for Model in CLASSIFIERS),
        RVM().fit(frame, np.arange(40) % 3).predict_proba,
        fit_all(SVM("linear"), [(frame, Y)])[0].predict,
        lambda rows: SparseLDA().fit(frame, Y).error_curve(rows, Y),
        FisherLDA().fit(frame, Y).transform,
        PCA.fit(frame, 2).transform,
        SVM.from_dict(saved[0]).decision_function,
        Scaler.from_dict(saved[1]).transform,
    ]


@pytest.mark.parametrize("names", [["area", "charge", "gap"], [0, 1, 2]])
def test_columns_that_have_moved_are_refused(names):
    frame = pytest.importorskip("pandas").DataFrame(X, columns=names)
    moved = frame[names[::-1]]
    for score in scorers(frame):
        for wrong in (moved, frame.rename(columns={names[1]: "other"})):
            with pytest.raises(InputError, match=r"column . of X is .*X\[training.columns\]"):
                score(wrong)
        assert score(moved[frame.columns]) == pytest.approx(score(X))
    assert SVM().fit(frame, Y).feature_names_in_.tolist() == list(map(str, names))
    assert not hasattr(SVM().fit(frame, Y).fit(X, Y), "feature_names_in_")


@pytest.mark.parametrize("weights", [np.where(Y, 9.5, 1), np.where(Y, 9, 1), [1] * 40])
@pytest.mark.parametrize("Model", CLASSIFIERS)
def test_row_weights_are_never_taken_and_ignored(Model, weights):
    fitted = Model().fit(X, Y)
    for call in (Model().fit, fitted.score):
        with pytest.raises((InputError, TypeError), match="class_weight|positional"):
            call(X, Y, weights)
        with pytest.raises(TypeError, match="sample_weight"):
            call(X, Y, sample_weight=weights)


@pytest.mark.parametrize("Model", [SVM, RVM])
def test_the_remedies_for_row_weights_work(Model):
    plain = Model().fit(X, Y).decision_function(X)
    assert Model(class_weight={True: 9}).fit(X, Y).decision_function(X).mean() > plain.mean()
    assert (Model(alpha=0).fit(X, Y, COMPOSITION).decision_function(X, COMPOSITION) == plain).all()
    with pytest.raises(InputError, match="one integer per row"):
        Model(alpha=0).fit(X, Y, np.where(Y, 9.5, 1))
