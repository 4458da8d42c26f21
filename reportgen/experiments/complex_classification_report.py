"""From the out-of-fold scores of `complex_classification` to its tables, claims and finding."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from reportgen.evaluation import metrics
from reportgen.models.qp import TOLERANCE
from reportgen.models.sparse_bayes import LEAST_GAIN
from reportgen.network.candidates import Examples
from reportgen.network.features import NAMES
from reportgen.network.graph import Floats, Indices
from reportgen.network.inputs import Study
from reportgen.results import Certificate, Claim, Headline, Result
from reportgen.tables.table import Table

if TYPE_CHECKING:
    from reportgen.experiments.complex_classification import Settings

NOUNS = {2: "dimer", 3: "trimer"}
MEASURES = ("accuracy", "precision", "recall", "f_measure")
MAX_PREDICTIONS = 25_000  # rows of predictions.tsv, in whole repeats; the first repeat is always written
Model = tuple[str, float]  # a method and its alpha


class Design(NamedTuple):
    examples: Examples
    sets: Indices  # the positives, then every negative
    negatives: int  # drawn for each repeat
    methods: list[str]
    alphas: list[float]
    fits: int

    @property
    def models(self) -> list[Model]:
        return [(method, alpha) for alpha in self.alphas for method in self.methods]


class Repeat(NamedTuple):
    """One sample of negatives, cross-validated."""

    rows: Indices  # of `Design.sets`
    fold: Indices
    features: Floats
    scores: dict[Model, Floats]  # each example's, from the fit that did not see it
    certificates: dict[Model, list[Any]]
    trace: list[float]  # of one RVM
    called: dict[
        float, int
    ]  # per alpha, the candidates of the whole network that one phase-one fit calls positive
    candidates: int


def _name(model: Model) -> str:
    return f"{model[0].upper()} at α = {model[1]:g}"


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


def _with_spread(name: str, values: Any) -> dict[str, float | None]:
    mean, sd = metrics.spread(values)
    return {name: mean, f"{name}_sd": sd if len(values) > 1 else None}


def _performance(design: Design, repeats: list[Repeat], by_fold: dict[Model, Floats]) -> dict[str, Table]:
    """Each repeat gives one value of a measure, the mean over its folds, and one curve, of all its folds at once."""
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
            row |= _with_spread(measure, values)
        scores.append(row | _with_spread("average_precision", [curve.average_precision for curve in found]))
        precisions = np.array(
            [curve.precision[np.searchsorted(curve.recall, recalls - 1e-9)] for curve in found]
        )
        curves += [
            setting | {"recall": x} | _with_spread("precision", y) for x, y in zip(recalls, precisions.T)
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
    """Each method against the first at the same alpha, and each alpha against the first, on the same folds."""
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
            title = f"{first[0].upper()} − {second[0].upper()}, α = {first[1]:g}"
        else:
            title = f"α = {first[1]:g} − α = {second[1]:g}, {first[0].upper()}"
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


def _examples(study: Study, design: Design, repeats: list[Repeat], best: Model) -> dict[str, Table]:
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


def _counts(study: Study, design: Design, candidates: int) -> Table:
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


def _certificates(repeats: list[Repeat]) -> Iterator[Certificate]:
    fits = [
        (method == "svm+rvm", c)
        for r in repeats
        for (method, _), found in r.certificates.items()
        for c in found
    ]
    svms, rvms = ([c for is_rvm, c in fits if is_rvm == wanted] for wanted in (False, True))
    yield Certificate(
        "svm",
        "duality gap, as a share of the objective",
        max(c.gap / c.objective for c in svms),
        TOLERANCE,
        len(svms),
    )
    yield Certificate(
        "svm", "largest breach of the KKT conditions", max(c.kkt_residual for c in svms), None, len(svms)
    )
    if rvms:
        quantity = "gain in log marginal likelihood that any further move promises"
        yield Certificate(
            "rvm", quantity, max(c.largest_gain for c in rvms), LEAST_GAIN, len(rvms), repeats[0].trace
        )


def _interval(row: dict[str, Any]) -> str:
    return f"{row['difference']:+.3f} (95% interval {row['low']:+.3f} to {row['high']:+.3f})".replace(
        "-", "−"
    )


def _claims(differences: Table) -> Iterator[Claim]:
    """A claim holds if every interval is on its side of zero, and partly if only some mean is."""
    rows = list(differences.records())
    between = [row for row in rows if row["against_method"] == "svm" and row["alpha"] == row["against_alpha"]]
    for claim, sign, evidence in (
        (
            "A second phase with an SVM raises the F-measure over the first phase alone.",
            1,
            [r for r in between if r["method"] == "svm+svm"],
        ),
        (
            "A second phase with an RVM scores below the first phase alone.",
            -1,
            [r for r in between if r["method"] == "svm+rvm"],
        ),
        (
            "The two-phase SVM gains from the domain composition kernel.",
            1,
            [r for r in rows if r["method"] == r["against_method"] == "svm+svm" and r["against_alpha"] == 0],
        ),
    ):
        clear = [min(sign * row["low"], sign * row["high"]) > 0 for row in evidence]
        leaning = [sign * row["difference"] > 0 for row in evidence]
        verdict: Literal["holds", "partly holds", "does not hold"]
        verdict = "holds" if all(clear) else "partly holds" if any(leaning) else "does not hold"
        if evidence:
            found = " ".join(f"{row['comparison']}: {_interval(row)}." for row in evidence)
            yield Claim("trimers", claim, found, verdict, "differences")


def _departures(settings: "Settings", design: Design) -> Iterator[str]:
    found = design.examples
    if settings.size == 2:
        yield "The paper studies trimers. Dimers use the features and examples of its predecessor, with the same two phases."
    elif removed := found.inside_larger - len(found.negatives):
        yield f"Of the {found.inside_larger:,} candidates inside larger complexes, {removed:,} are known trimers themselves. The paper does not remove them; here they are never drawn as negatives."
    if settings.negatives not in ("all", design.negatives):
        yield f"The pool holds only {design.negatives:,} negatives, so every repeat uses all of them."
    elif design.negatives != 100:
        yield f"Each repeat uses {design.negatives:,} negatives; the paper draws 100."
    scaling = "standardised on the training fold" if settings.standardise else "not scaled"
    weights = "the classes are weighted equally" if settings.balanced else "every example has the same weight"
    yield f"The paper states no cost C, scaling or class weights. Here C = {settings.C:g}, features are {scaling}, and {weights}."
    yield "Folds are stratified, and methods are compared on the same folds with an interval; the paper gives means alone."
    if not settings.domains:
        yield "No domains were given, so F6 and F7 are 0 and all candidates have the same composition."


def _finding(noun: str, design: Design, best: dict[str, Any], differences: Table) -> str:
    text = (
        f"Among {len(design.examples.positives):,} known {noun}s and {design.negatives:,} negatives from inside larger "
        f"complexes, {_name((best['method'], best['alpha']))} has the highest F-measure, {best['f_measure']:.3f}."
    )
    clear = [row for row in differences.records() if row["low"] > 0 or row["high"] < 0]
    if clear:
        row = max(clear, key=lambda row: abs(row["difference"]))
        return f"{text} The largest clear difference is {row['comparison']}: {_interval(row)}."
    return (
        f"{text} No paired difference between the methods or values of α is clear of zero."
        if differences.rows
        else text
    )


def report(settings: "Settings", study: Study, design: Design, repeats: list[Repeat]) -> Result:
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
        finding=_finding(noun, design, best, tables["differences"]),
        headlines=[
            Headline(f"{best['f_measure']:.3f}", f"F-measure of {_name(leader)}", "scores", "validation"),
            Headline(f"{len(design.examples.positives):,}", f"known {noun}s as examples", "counts", "graph"),
            Headline(f"{repeats[0].candidates:,}", f"candidate {noun}s in the network", "counts", "graph"),
        ],
        tables=tables,
        methods=methods,
        facts={
            "noun": noun,
            "best": _name(leader),
            "two_phase": two_phase,
            "positives": len(design.examples.positives),
            "negatives": design.negatives,
            "candidates": repeats[0].candidates,
            "repeats_listed": tables["predictions"].rows[-1][0],
        },
        certificates=list(_certificates(repeats)),
        claims=list(_claims(tables["differences"])) if settings.size == 3 else [],
        departures=list(_departures(settings, design)),
    )
