"""Worked examples of the discriminant analyses."""

import numpy as np

from reportgen.audit.examples import Page, Step
from reportgen.core.tables.table import Table
from reportgen.models import PCA, FisherLDA, SparseLDA
from reportgen.models.discriminant.centroid import Classes
from reportgen.models.discriminant.lda import Scatter
from reportgen.models.precision import rounded


def lda() -> list[Step]:
    X, y = np.array([[0.0, 0], [2, 1], [1, 2], [3, 0], [5, 1], [4, 2]]), np.array([0, 0, 0, 1, 1, 1])
    model = FisherLDA().fit(X, y)
    within = Scatter.of(Classes.of(X, y), gamma=0).within
    scatter, pca = within.T @ within, PCA.fit(X, 1)
    return [
        Step(Table.from_columns({"x₁": X[:, 0], "x₂": X[:, 1], "class": y})),
        Step(
            Table.from_columns(
                {
                    "feature": ["x₁", "x₂"],
                    "m₁ − m₀": np.diff(model.offsets_, axis=0)[0].round(9),
                    "S, x₁": scatter[0],
                    "S, x₂": scatter[1],
                    "direction": model.coef_[0],
                    "component": np.abs(pca.components[:, 0]),
                }
            )
        ),
        Step(Table.from_columns({"class": y, "score": model.decision_function(X), "call": model.predict(X)})),
        Step(
            Table.from_columns(
                {"first": [0, 0, 0], "second": [2, 1, 2]}
                | {"component": np.abs(PCA.fit([[0, 0, 0], [2, 1, 2]], 1).components[:, 0])}
            )
        ),
    ]


def rslda() -> list[Step]:
    X = np.array([[0.0, 0, 1, 0, 1], [2, 2, 0, 1, 0], [4, 2, 1, 1, 0], [6, 2, 1, 0, 1]])
    y, names = np.array([0, 0, 1, 1]), [f"x{k}" for k in "₁₂₃₄₅"]
    plain, sparse = (SparseLDA(gamma=1, l1=l1).fit(X, y) for l1 in (0, 0.2))
    scatter = Scatter.of(Classes.of(X, y), gamma=1)
    H, W, beta = scatter.between, scatter.within, sparse.beta_[:, 0]
    target = H @ scatter.discriminants()[1][:, 0]
    pull = 2 * (H.T @ (target - H @ beta) - W.T @ W @ beta - scatter.gram.ridge * beta)
    three = SparseLDA(gamma=1, l1=0.5, m=2).fit([*X, [1, 5, 0, 0, 0], [3, 6, 1, 0, 0]], [*y, 2, 2])
    objective = rounded(three.certificate_.objective)
    return [
        Step(Table.from_columns({**dict(zip(names, X.T)), "class": y})),
        Step(
            Table.from_columns(
                {
                    "feature": names,
                    "β, λ₁ = 0": rounded(plain.beta_[:, 0]),
                    "β": rounded(beta),
                    "pull": rounded(pull),
                }
            ),
            {"penalty": sparse.lambda1_[0]},
        ),
        Step(
            Table.from_columns(
                {
                    "m": np.arange(1, 6),
                    "joins": [names[j] for j in plain.ranking_],
                    "error": plain.error_curve([[3.4, 1, 0, 0, 1]], [0]),
                }
            )
        ),
        Step(Table.from_columns({"step": np.arange(1, len(objective) + 1), "objective": objective})),
    ]


PAGES = [
    Page(
        "lda",
        120,
        ["models.discriminant.lda", "models.discriminant.centroid", "models.discriminant.pca"],
        lda,
    ),
    Page(
        "rslda",
        130,
        ["models.discriminant.sparse_lda", "models.discriminant.lasso", "models.discriminant.gram"],
        rslda,
    ),
]
