"""The tables, facts and certificates that every study of a feature table reports."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from reportgen.core.tables.table import Table
from reportgen.evaluation import learners, metrics
from reportgen.experiments.certificates import of_rvms, of_svms
from reportgen.experiments.feature_study.validation import FeatureStudy, Measure
from reportgen.models.discriminant import lasso
from reportgen.results.sentences import Certificate

METHOD_PAGES = ["validation", "lda", "rslda", "svm", "rvm"]
TITLES = {
    "rslda": "rSLDA",
    "pca+lda": "PCA and Fisher LDA",
    "svm": "SVM",
    "rvm": "RVM",
    "majority": "Majority class",
}


def measures(study: FeatureStudy) -> dict[str, Measure]:
    y = study.data.y
    return {"accuracy": study.measure(np.zeros_like(y)), "balanced_accuracy": study.measure(y)}


def paper_scores(study: FeatureStudy) -> np.ndarray:
    """The fields of `metrics.Scores` on each of the paper's splits."""
    data = study.data
    pairs = zip(study.holdouts, study.holdout_calls)
    return np.array([metrics.scores(data.y[fold.test], calls, data.positive) for fold, calls in pairs])


def scores(study: FeatureStudy, titles: dict[str, str], found: dict[str, Measure]) -> Table:
    """A row per method under the nested protocol, then rSLDA under the paper's."""

    def row(method: str, protocol: str, chosen: dict[str, Any], values: np.ndarray) -> dict[str, Any]:
        cells: dict[str, Any] = {"method": method, "title": titles[method], "protocol": protocol}
        cells |= {name: chosen.get(name) for name in ("m", "l1", "components", "C")}
        spreads = dict(zip(metrics.Scores._fields, map(metrics.spread, values.T)))
        means = {name: spread.mean for name, spread in spreads.items()}
        return (
            cells | means | {f"{name}_sd": s.sd if len(values) > 1 else None for name, s in spreads.items()}
        )

    rows = []
    for method in titles:
        answers = study.answers[method]
        usual = {
            name: sorted(a.chosen[name] for a in answers)[len(answers) // 2] for name in answers[0].chosen
        }
        values = np.array([metrics.scores(study.data.y, c, study.data.positive) for c in study.calls[method]])
        rows.append(row(method, "nested", usual, values))
        for name, measure in found.items():
            rows[-1] |= measure.of(method).cells(name)
    return Table.from_records([*rows, row("rslda", "paper", {"m": study.m, "l1": 0}, paper_scores(study))])


def tables(
    study: FeatureStudy, titles: dict[str, str], found: dict[str, Measure], lead: str
) -> dict[str, Table]:
    """`titles` names the methods to show, and each is compared with `lead`."""
    data, count = study.data, study.data.X.shape[1]
    differences = []
    for method in titles:
        if method != lead:
            cells = [measure.of(lead, method).cells(name).items() for name, measure in found.items()]
            differences.append(
                {"method": method, "title": titles[method], **dict(c for row in cells for c in row)}
            )
    order, weights = study.model.ranking_, study.model.weights_
    return {
        "scores": scores(study, titles, found),
        "differences": Table.from_records(differences),
        "error_curve": Table.from_columns(
            {
                "m": _from_one(count),
                "error": study.curves.mean(axis=0),
                "sd": study.curves.std(axis=0, ddof=1),
            }
        ),
        "weights": Table.from_columns(
            {
                "rank": _from_one(count),
                "index": order + 1,
                "feature": [data.names[j] for j in order],
                "weight": (weights[order] / (weights.max() or 1)).round(6),
                "selected": np.arange(count) < study.m,
                "stability": stability(study)[order],
            }
        ),
        "choices": Table.from_records(
            {"method": method, **_place(study, f), **answer.chosen}
            for method, answers in study.answers.items()
            for f, answer in enumerate(answers)
            if answer.chosen
        ),
        "predictions": predictions(study, list(titles)),
        "paper_predictions": Table.from_records(
            {"split": split, **_identity(study, row), "call": data.classes[call]}
            for split, (fold, calls) in enumerate(zip(study.holdouts, study.holdout_calls), 1)
            for row, call in zip(fold.test, calls)
        ),
    }


def _from_one(count: int) -> np.ndarray:
    return np.arange(1, count + 1)


def stability(study: FeatureStudy) -> np.ndarray:
    """Per feature, the share of the outer folds that rank it among the `top`."""
    return np.bincount(study.rankings.ravel(), minlength=study.data.X.shape[1]) / len(study.folds)


def predictions(study: FeatureStudy, methods: list[str]) -> Table:
    """A row per repeat and example: its fold, and each method's call."""
    fold = study.gathered(np.full(len(f.test), _place(study, k)["fold"]) for k, f in enumerate(study.folds))
    identities = [_identity(study, row) for row in range(len(study.data.y))]
    return Table.from_records(
        {"repeat": r + 1, "fold": fold[r, row], **identity}
        | {method: study.data.classes[study.calls[method][r, row]] for method in methods}
        for r in range(len(fold))
        for row, identity in enumerate(identities)
    )


def _place(study: FeatureStudy, fold: int) -> dict[str, int]:
    return {"repeat": fold // study.settings.folds + 1, "fold": fold % study.settings.folds + 1}


def _identity(study: FeatureStudy, row: int) -> dict[str, str]:
    data = study.data
    return {name: cells[row] for name, cells in data.about.items()} | {"label": data.classes[data.y[row]]}


def facts(study: FeatureStudy, lead: str) -> dict[str, Any]:
    data, folds = study.data, len(study.folds)
    times = stability(study) * folds
    return {
        "lead": lead,
        "rows": len(data.y),
        "features": data.X.shape[1],
        "groups": data.groups.max() + 1,
        "classes": dict(zip(data.classes, np.bincount(data.y))),
        "positive": None if data.positive is None else data.classes[data.positive],
        "standardised": data.standardise,
        "m": study.m,
        "top": study.top,
        "shared_by_two_folds": times @ (times - 1) / (folds * (folds - 1)),
        "shared_by_chance": study.top**2 / data.X.shape[1],
        "kernel_sample": learners.MOST_KERNEL_ROWS
        if max(len(fold.y) for fold in study.folds) > learners.MOST_KERNEL_ROWS
        else None,
    }


def certificates(study: FeatureStudy) -> Iterator[Certificate]:
    def evidence(solver: str) -> list[Any]:
        return [
            one for answers in study.answers.values() for a in answers for one in a.details.get(solver, ())
        ]

    if fits := [fit for fit in evidence("rslda") if fit.iterations]:
        quantity = "largest breach of the lasso's optimality conditions, relative"
        yield Certificate.of("rslda", quantity, [fit.residual for fit in fits], lasso.TOLERANCE)
        unsettled = sum(not fit.converged for fit in fits)
        yield Certificate("rslda", "fits whose lasso and SVD steps did not settle", unsettled, 0, len(fits))
    yield from of_svms(evidence("svm"))
    yield from of_rvms(evidence("rvm"), study.answers["rvm"][0].details["trace"])
