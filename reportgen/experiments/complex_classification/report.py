"""From the out-of-fold scores of `complex_classification` to its result."""

from typing import Any

import numpy as np

from reportgen.core.tables.table import Table
from reportgen.evaluation import metrics
from reportgen.experiments import certificates
from reportgen.experiments.complex_classification import text
from reportgen.experiments.complex_classification.protocol import Repeat
from reportgen.experiments.complex_classification.settings import Settings
from reportgen.experiments.complex_classification.text import NOUNS, Design, Model
from reportgen.network.graph import Floats, Indices
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.paper.features import NAMES
from reportgen.results.sentences import Certificate, Headline, Result

MEASURES = ("accuracy", "precision", "recall", "f_measure")
MAX_PREDICTIONS = 25_000  # rows of predictions.tsv, in whole repeats; the first repeat is always written


def _fold_scores(design: Design, repeats: list[Repeat], model: Model) -> Floats:
    """Repeats × folds × `MEASURES`."""
    positives = len(design.examples.positives)
    return np.array(
        [
            [
                metrics.scores(r.rows[r.fold == k] < positives, r.scores[model][r.fold == k] > 0)[:4]
                for k in np.unique(r.fold)
            ]
            for r in repeats
        ]
    )


def _performance(design: Design, repeats: list[Repeat], by_fold: dict[Model, Floats]) -> dict[str, Table]:
    """A repeat gives one value of each measure, the mean over its folds, and one curve, of all its folds."""
    scores, folds, curves = [], [], []
    recalls = np.arange(1, 41) / 40
    for model, measured in by_fold.items():
        setting = {"method": model[0], "alpha": model[1]}
        found = [
            metrics.precision_recall_curve(r.rows < len(design.examples.positives), r.scores[model])
            for r in repeats
        ]
        row: dict[str, Any] = dict(setting)
        for measure, values in zip(MEASURES, measured.mean(axis=1).T):
            row |= metrics.spread_cells(measure, values)
        scores.append(
            row | metrics.spread_cells("average_precision", [curve.average_precision for curve in found])
        )
        precisions = np.array(
            [curve.precision[np.searchsorted(curve.recall, recalls - 1e-9)] for curve in found]
        )
        curves += [
            setting | {"recall": x} | metrics.spread_cells("precision", y)
            for x, y in zip(recalls, precisions.T)
        ]
        folds += [
            {**setting, "repeat": r + 1, "fold": k + 1, **dict(zip(MEASURES, measured[r, k]))}
            for r, k in np.ndindex(measured.shape[:2])
        ]
    return {
        name: Table.from_records(rows)
        for name, rows in (("scores", scores), ("curves", curves), ("folds", folds))
    }


def _differences(design: Design, by_fold: dict[Model, Floats]) -> Table:
    """Each method against the first, and each alpha against the first, on the same folds."""
    base = "svm" if "svm" in design.methods else design.methods[0]
    pairs = [(model, (base, model[1])) for model in design.models if model[0] != base]
    pairs += [
        (model, (model[0], design.alphas[0])) for model in design.models if model[1] != design.alphas[0]
    ]
    rows = []
    for first, second in pairs:
        found = metrics.paired_difference(
            by_fold[first][..., 3], by_fold[second][..., 3], by_fold[first].shape[1]
        )
        if first[1] == second[1]:
            title = f"{first[0].upper()} against {second[0].upper()} at α = {first[1]:g}"
        else:
            title = f"α = {first[1]:g} against {second[1]:g} for {first[0].upper()}"
        rows.append([title, *first, *second, *found])
    columns = [
        "comparison",
        "method",
        "alpha",
        "against_method",
        "against_alpha",
        "difference",
        *metrics.Difference._fields[1:],
    ]
    return Table.from_columns(dict(zip(columns, zip(*rows)))) if rows else Table(columns, [])


def _examples(study: MatchedNetwork, design: Design, repeats: list[Repeat], best: Model) -> dict[str, Table]:
    """The examples that were drawn, their features, their folds and their scores."""
    positives, names = len(design.examples.positives), NAMES[design.sets.shape[1]]
    features = np.zeros((len(design.sets), len(names)))
    for repeat in repeats:
        features[repeat.rows] = repeat.features
    drawn = np.unique(np.concatenate([repeat.rows for repeat in repeats]))
    kept = repeats[: max(MAX_PREDICTIONS // len(repeats[0].rows), 1)]
    listed = np.unique(np.concatenate([repeat.rows for repeat in kept]))

    def spelt(rows: Indices, ids: list[str]) -> list[str]:
        return [" ".join(ids[p] for p in members) for members in design.sets[rows].tolist()]

    rows = np.concatenate([repeat.rows for repeat in kept])
    predictions = {
        "repeat": np.repeat(np.arange(len(kept)) + 1, len(kept[0].rows)),
        "fold": np.concatenate([repeat.fold for repeat in kept]) + 1,
        "example": np.searchsorted(listed, rows) + 1,
        "label": (rows < positives).astype(int),
        **{f"{m}_alpha_{a!r}": np.concatenate([r.scores[m, a] for r in kept]) for m, a in design.models},
    }
    examples = {
        "example": np.arange(len(listed)) + 1,
        "proteins": spelt(listed, study.ids),
        "label": (listed < positives).astype(int),
        **dict(zip(names, features[listed].T)),
    }
    scores = np.array([repeat.scores[best][:positives] for repeat in repeats])
    order = np.argsort(scores.mean(axis=0).round(6), kind="stable")
    known = {
        "proteins": spelt(order, study.ids),
        "names": spelt(order, study.labels),
        "score": scores.mean(axis=0)[order],
        "found": (scores > 0).sum(axis=0)[order],
        **dict(zip(names, features[order].T)),
    }
    summary: dict[str, Any] = {"feature": names}
    for label, members in (("positive", drawn[:positives]), ("negative", drawn[positives:])):
        quartiles = np.quantile(features[members], [0.5, 0.25, 0.75], axis=0)
        summary |= {f"{label}_{name}": values for name, values in zip(("median", "low", "high"), quartiles)}
    tables = {"features": summary, "known": known, "examples": examples, "predictions": predictions}
    return {name: Table.from_columns(columns) for name, columns in tables.items()}


def _counts(study: MatchedNetwork, design: Design, candidates: int) -> Table:
    found, noun = design.examples, NOUNS[design.sets.shape[1]]
    counts = {
        "proteins": len(study.network.proteins),
        "edges": len(study.network.edges),
        f"candidate {noun}s in the network": candidates,
        f"known {noun}s": found.known,
        f"known {noun}s that are connected": found.connected,
        "positive examples": len(found.positives),
        "candidates inside larger complexes": found.inside_larger,
        f"those that are not known {noun}s: the pool of negatives": len(found.negatives),
        "negative examples in each repeat": design.negatives,
    }
    return Table(["what", "count"], [[what, count] for what, count in counts.items()])


def _certificates(repeats: list[Repeat]) -> list[Certificate]:
    svms = [fit for repeat in repeats for fit in repeat.svms]
    rvms = [fit for repeat in repeats for fit in repeat.rvms]
    return certificates.of_svms(svms) + (certificates.of_rvms(rvms, repeats[0].trace) if rvms else [])


def report(settings: Settings, study: MatchedNetwork, design: Design, repeats: list[Repeat]) -> Result:
    noun = NOUNS[settings.size]
    by_fold = {model: _fold_scores(design, repeats, model) for model in design.models}
    tables = _performance(design, repeats, by_fold)
    best = max(tables["scores"].records(), key=lambda row: row["f_measure"])
    leader = design.models[tables["scores"].column("f_measure").index(best["f_measure"])]
    tables["differences"] = _differences(design, by_fold)
    tables["counts"] = _counts(study, design, repeats[0].candidates)
    called = {alpha: [repeat.called[alpha] for repeat in repeats] for alpha in design.alphas}
    tables["whole_network"] = Table.from_records(
        {"alpha": alpha, "median": int(np.median(counts)), "least": min(counts), "most": max(counts)}
        for alpha, counts in called.items()
    )
    tables |= _examples(study, design, repeats, leader)
    two_phase = any(method != "svm" for method in design.methods)
    methods = [
        "graph",
        "features",
        "domain-kernel",
        "svm",
        *["rvm"] * ("svm+rvm" in design.methods),
        "phase-two",
        "validation",
    ]
    return Result(
        finding=text.finding(design, leader, best["f_measure"], tables["differences"]),
        headlines=[
            Headline(f"{best['f_measure']:.3f}", f"F-measure of {text.name(leader)}", "scores", "validation"),
            Headline(f"{len(design.examples.positives):,}", f"known {noun}s as examples", "counts", "graph"),
            Headline(f"{repeats[0].candidates:,}", f"candidate {noun}s in the network", "counts", "graph"),
        ],
        tables=tables,
        methods=methods,
        facts={
            "noun": noun,
            "best": text.name(leader),
            "two_phase": two_phase,
            "positives": len(design.examples.positives),
            "negatives": design.negatives,
            "candidates": repeats[0].candidates,
            "repeats_listed": tables["predictions"].rows[-1][0],
        },
        certificates=_certificates(repeats),
        claims=[text.premise(design.examples), *text.claims(tables["differences"])]
        if settings.size == 3
        else [],
        departures=list(text.departures(settings, design)),
    )
