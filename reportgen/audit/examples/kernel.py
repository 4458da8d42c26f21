"""Worked examples of the SVM, the RVM and logistic regression, on six points of a line."""

import numpy as np

from reportgen.audit.examples import Page, Step
from reportgen.core.tables.table import Table
from reportgen.models.calibration import Platt
from reportgen.models.logistic import logistic, sigmoid
from reportgen.models.precision import rounded
from reportgen.models.rvm.estimator import RVM
from reportgen.models.scaling import Scaler
from reportgen.models.svm.estimator import SVM

X = np.array([[0.0], [1], [2], [3], [4], [5]])
TARGETS = np.array([-1, -1, -1, 1, 1, 1])
# The two rows next to the boundary have composition classes of their own.
CLASSES = np.array([0, 0, 1, 2, 0, 0])


def _rows(**columns: np.ndarray) -> Table:
    shown = {name.replace("_", " "): rounded(values) for name, values in columns.items()}
    return Table.from_columns({"x": X[:, 0], "t": TARGETS, **shown})


def svm() -> list[Step]:
    plain = SVM("linear", C=1).fit(X, TARGETS)
    a, y, (w,) = plain.multipliers_, plain.decision_function(X), plain.coef_
    shortfall = np.maximum(1 - TARGETS * y, 0)
    sides = {
        "w": w,
        "b": plain.intercept_,
        "P = ½w² + C·Σ shortfall": w**2 / 2 + shortfall.sum(),
        "D = Σa − ½(Σ a·t·x)²": a.sum() - ((a * TARGETS) @ X[:, 0]) ** 2 / 2,
    }
    domain = SVM("linear", C=1, alpha=1).fit(X, TARGETS, CLASSES)
    matrix = SVM("precomputed", C=1, alpha=1).fit(X @ X.T, TARGETS, CLASSES)
    z = Scaler.fit(X).transform(X)
    bent = SVM("rbf", C=1).fit(z, TARGETS).decision_function(z)
    return [
        Step(_rows(a=a, y=y, shortfall=shortfall)),
        Step(Table.from_records([{name: rounded(value) for name, value in sides.items()}])),
        Step(
            _rows(
                composition=CLASSES,
                a=domain.multipliers_,
                y_from_features=domain.decision_function(X, CLASSES),
                y_from_matrix=matrix.decision_function(X @ X.T, CLASSES),
            )
        ),
        Step(_rows(z=z[:, 0], y=bent, probability=Platt.fit(bent, TARGETS > 0).probability(bent))),
    ]


def rvm() -> list[Step]:
    model = RVM("linear", alpha=1).fit(X, TARGETS, CLASSES)
    kept, rounds = model.relevance_, np.arange(len(model.trace_))
    return [
        Step(Table.from_columns({"round": rounds, "log marginal likelihood": rounded(model.trace_)})),
        Step(Table.from_columns({"x of the column": X[kept, 0], "variance v": model.variances_.round(2)})),
        Step(
            _rows(
                composition=CLASSES,
                y=model.decision_function(X, CLASSES),
                probability=model.predict_proba(X, CLASSES)[:, 1],
            )
        ),
    ]


def logistic_regression() -> list[Step]:
    line = logistic(X, TARGETS > 0, np.ones(len(X)), penalty=1, bias_penalty=0)
    odds = X @ line.weights + line.bias
    error = (TARGETS > 0) - sigmoid(odds)
    sums = {"Σ error": error.sum(), "Σ error·x": error @ X[:, 0], "λ·w": line.weights[0]}
    return [
        Step(
            _rows(log_odds=odds, probability=sigmoid(odds), error=error),
            {"weight": rounded(line.weights[0]), "bias": rounded(line.bias)},
        ),
        Step(Table.from_records([{name: rounded(value) for name, value in sums.items()}])),
    ]


PAGES = [
    Page(
        "svm",
        40,
        [
            "models.svm.estimator",
            "models.svm.programme",
            "models.kernel.kernels",
            "models.kernel.linear",
            "models.svm.interior_point",
            "models.svm.active_set",
            "models.svm.working_set",
            "models.svm.equations",
            "models.kernel.machine",
            "models.scaling",
            "models.calibration",
            "models.precision",
        ],
        svm,
    ),
    Page(
        "rvm",
        50,
        [
            "models.rvm.estimator",
            "models.rvm.sparse_bayes",
            "models.rvm.laplace",
            "models.rvm.moves",
        ],
        rvm,
    ),
    Page("logistic", 55, ["models.logistic", "models.algebra"], logistic_regression),
]
