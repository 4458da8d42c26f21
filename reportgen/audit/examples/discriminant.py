"""Worked examples for the discriminant analyses, the validation protocols and the interface model."""

import numpy as np

from reportgen.audit.examples import Step
from reportgen.core.files import bundled
from reportgen.core.tables.table import Table
from reportgen.evaluation import metrics, splits
from reportgen.models import PCA, FisherLDA, SparseLDA
from reportgen.models.discriminant.centroid import Classes
from reportgen.models.discriminant.lda import Scatter
from reportgen.structure import families
from reportgen.structure.classification import classifier, descriptors
from reportgen.structure.interface import Interface
from reportgen.structure.io.readers import read_structure

PAGES = {
    "lda": (
        "Fisher LDA",
        "The directions that part the classes best, nearest centroid along them, and principal components.",
        ["models.discriminant.lda", "models.discriminant.centroid", "models.discriminant.pca"],
    ),
    "rslda": (
        "The lasso and rSLDA",
        "Discriminant directions with a ridge and a lasso penalty, cut down to their largest weights.",
        ["models.discriminant.sparse_lda", "models.discriminant.lasso", "models.discriminant.gram"],
    ),
    "validation": (
        "Validation",
        "How rows are held out, how settings are chosen, and how calls are scored and compared.",
        [
            "evaluation.protocols",
            "evaluation.splits",
            "evaluation.learners",
            "evaluation.metrics",
            "experiments.feature_study.validation",
            "structure.families",
        ],
    ),
    "interface-model": (
        "The interface model",
        "A calibrated probability of obligate, from the size, chemistry and shape of each side of an "
        "interface.",
        ["structure.classification.descriptors", "structure.classification.classifier", "models.logistic"],
    ),
}


def lda() -> list[Step]:
    X, y = np.array([[0.0, 0], [2, 1], [1, 2], [3, 0], [5, 1], [4, 2]]), np.array([0, 0, 0, 1, 1, 1])
    model = FisherLDA().fit(X, y)
    within = Scatter.of(Classes.of(X, y), gamma=0).within
    scatter, pca = within.T @ within, PCA.fit(X, 1)
    return [
        Step("Six points in two classes.", Table.from_columns({"x₁": X[:, 0], "x₂": X[:, 1], "class": y})),
        Step(
            "The classes differ in x₁ alone. But within a class x₂ goes with x₁, so Fisher's direction "
            "S⁻¹(m₁ − m₀) takes some of x₂ away. The first principal component, which knows no labels, "
            "adds some instead.",
            Table.from_columns(
                {
                    "feature": ["x₁", "x₂"],
                    "m₁ − m₀": np.diff(model.offsets_, axis=0)[0].round(9),
                    "S, x₁": scatter[0],
                    "S, x₂": scatter[1],
                    "direction": model.coef_[0],
                    "component": np.abs(pca.components[:, 0]),
                }
            ),
        ),
        Step(
            "A point's score is its offset from the midpoint of the two means, times that direction. "
            "A positive score means that the centroid of class 1 is nearer.",
            Table.from_columns({"class": y, "score": model.decision_function(X), "call": model.predict(X)}),
        ),
        Step(
            "With more columns than rows, components come from the rows' inner products. Two points have "
            "one, along the line between them.",
            Table.from_columns(
                {"first": [0, 0, 0], "second": [2, 1, 2]}
                | {"component": np.abs(PCA.fit([[0, 0, 0], [2, 1, 2]], 1).components[:, 0])}
            ),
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
    objective = three.certificate_.objective
    return [
        Step(
            "Four rows and five features, so the scatter within classes is singular and needs the ridge; "
            "here γ = 1.",
            Table.from_columns({**dict(zip(names, X.T)), "class": y}),
        ),
        Step(
            f"The direction without a penalty, and with λ₁ = {sparse.lambda1_[0]:.3f}. At the lasso's "
            "optimum the pull (the negative gradient of the smooth part) is ±λ₁ where β is not zero, and "
            "no larger where it is.",
            Table.from_columns(
                {"feature": names, "β, λ₁ = 0": plain.beta_[:, 0].round(9), "β": beta, "pull": pull.round(9)}
            ),
        ),
        Step(
            "Features join in order of |β|. A new row (3.4, 1, 0, 0, 1) of class 0 is on the wrong side in "
            "x₁, and is called rightly once more features count.",
            Table.from_columns(
                {
                    "m": np.arange(1, 6),
                    "joins": [names[j] for j in plain.ranking_],
                    "error": plain.error_curve([[3.4, 1, 0, 0, 1]], [0]),
                }
            ),
        ),
        Step(
            "With a third class, from two more rows, there are two directions. Lasso and SVD steps take "
            "turns until the objective stops falling.",
            Table.from_columns({"step": np.arange(1, len(objective) + 1), "objective": objective}),
        ),
    ]


def validation() -> list[Step]:
    protein = "MKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQ"
    family = families.families(
        [["a"], ["b"], ["c"], ["c"], ["d"], ["e"]], [[protein], [protein[1:]], [], [], [], []]
    )
    truth, probability = np.array([1, 1, 0, 0, 1, 0]), np.array([0.9, 0.4, 0.2, 0.6, 0.8, 0.1])
    fold = splits.grouped_folds(truth, family, 2, np.random.default_rng(0))
    found, bins = metrics.scores(truth, probability > 0.5), metrics.reliability(truth, probability, bins=2)
    first, second = [0.8, 0.9, 0.7, 0.8, 0.9], [0.7, 0.7, 0.7, 0.8, 0.7]
    right = ((probability > 0.5) == truth)[None]
    draws = metrics.resampled_accuracy(right, truth, np.array(family) - 1, np.random.default_rng(0), draws=4)
    return [
        Step(
            "Six rows. The first two have nearly the same sequence and the next two come from one file, so "
            "each pair is a family and stays in one fold. The probabilities are made up.",
            Table.from_columns(
                {"family": family, "fold": fold + 1, "class": truth, "probability": probability}
            ),
        ),
        Step(
            "Calling class 1 above 0.5 gives one miss and one false alarm.",
            Table.from_records(
                [
                    {name.replace("_", " "): value for name, value in found._asdict().items()}
                    | {
                        "average precision": metrics.precision_recall_curve(
                            truth, probability
                        ).average_precision
                    }
                ]
            ),
        ),
        Step(
            f"Reliability in two bins. The calibration error is {bins.calibration_error:.3f}.",
            Table.from_columns({"rows": bins.rows, "predicted": bins.predicted, "observed": bins.observed}),
        ),
        Step(
            "Drawing four families with replacement, again and again, shows how much the score depends on "
            "them.",
            Table.from_columns({"draw": [1, 2, 3, 4], "balanced accuracy": draws[:, 0]}),
        ),
        Step(
            f"Two methods score {first} and {second} on the same five folds. The difference, with its "
            "interval:",
            Table.from_records([metrics.paired_difference(first, second, folds=5)._asdict()]),
        ),
    ]


def interface_model() -> list[Step]:
    structure = read_structure(min(bundled("simulated_structures").iterdir()))
    row = descriptors.describe(Interface(*(structure.select([chain]) for chain in structure.chains[:2])))
    model = classifier.load()
    (found,), z = model.assess([row]), model.scaler.transform(classifier.views([row])[0])
    j = list(descriptors.LABELS.values()).index(found.drivers[0][0])
    rest = sum(push for _, _, push in found.drivers[3:])
    return [
        Step(
            f"A simulated pair of chains, scored by the bundled model. Its strongest descriptor is the "
            f"{found.drivers[0][0]}, standardised here for each side.",
            Table.from_columns({"side": [1, 2], "value": classifier.views([row])[0, :, j], "z": z[:, j]}),
        ),
        Step(
            "Each term is averaged over the sides. Less its mean in training, and times its weight, it "
            "adds to the push.",
            Table.from_columns(
                {"term": ["z", "√(1 + z²)"], "value": classifier.terms(z[None])[0, j]}
                | {"mean in training": model.centre[j], "weight": model.weights[j]}
            ),
        ),
        Step(
            "The pushes and the baseline add up to the log odds, which give a probability of "
            f"{found.probability:.3f}.",
            Table.from_records(
                {"part": name, "log odds": push}
                for name, _, push in [
                    *found.drivers[:3],
                    ("all others", 0, rest),
                    ("baseline", 0, model.baseline),
                ]
            ),
        ),
    ]
