"""From the out-of-fold scores of every repeat to the result."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from reportgen.core.tables.table import Table
from reportgen.evaluation.intervals import Estimate
from reportgen.experiments import solvers
from reportgen.experiments.complex_classification import performance
from reportgen.experiments.complex_classification.claims import claims
from reportgen.experiments.complex_classification.design import NOUNS, Design, Model
from reportgen.experiments.complex_classification.protocol import Repeat
from reportgen.experiments.complex_classification.settings import PAPER_NEGATIVES, Settings
from reportgen.models import precision
from reportgen.network.graph import Floats, Indices
from reportgen.network.io.matching import MatchedNetwork
from reportgen.network.paper.features import NAMES, OF_DOMAINS, paper_scale
from reportgen.results.records import Certificate, Result

MAX_PREDICTIONS = 25_000  # rows of predictions.tsv, in whole repeats; the first repeat is always written
TOLERANCES = dict.fromkeys(["predictions.*_alpha_*", "known.score"], precision.TOLERANCE) | solvers.TOLERANCES


class Facts(NamedTuple):
    best: Model  # by F-measure; the first of equals
    f_measure: Estimate
    clearest: performance.Comparison | None  # the largest difference whose interval leaves out zero
    positives: int
    negatives: int  # in each repeat
    paper_negatives: int
    pool: int  # of negatives
    known_inside_larger: int  # complexes of this size that lie in a larger one, and are no negatives
    balanced: bool
    weight_scale: float  # what the models multiply the network's weights by
    has_domains: bool
    candidates: int
    repeats_listed: int  # in predictions.tsv


def _spelt(sets: Indices, names: Sequence[str]) -> list[str]:
    return [" ".join(names[p] for p in members) for members in sets.tolist()]


def _drawn(
    matched: MatchedNetwork, design: Design, repeats: Sequence[Repeat]
) -> tuple[Indices, dict[str, Floats]]:
    """The rows of `Design.sets` that these repeats drew, and their features in the network's own unit."""
    rows, first = np.unique(np.concatenate([repeat.sample.rows for repeat in repeats]), return_index=True)
    features = np.concatenate([repeat.features for repeat in repeats])[first]
    names, scale = NAMES[design.size], paper_scale(matched.network)
    return rows, {name: x if name in OF_DOMAINS else x / scale for name, x in zip(names, features.T)}


def _features_table(matched: MatchedNetwork, design: Design, repeats: Sequence[Repeat]) -> Table:
    _, features = _drawn(matched, design, repeats)
    columns: dict[str, Any] = {"feature": list(features)}
    by_class = np.split(np.column_stack(list(features.values())), [design.positives])
    for label, rows in zip(("positive", "negative"), by_class):
        median, low, high = np.quantile(rows, [0.5, 0.25, 0.75], axis=0)
        columns |= {f"{label}_median": median, f"{label}_low": low, f"{label}_high": high}
    return Table.from_columns(columns)


def _known_table(matched: MatchedNetwork, design: Design, repeats: Sequence[Repeat], best: Model) -> Table:
    """The known complexes, from the lowest mean score up."""
    scores = np.array([repeat.models[best].scores[: design.positives] for repeat in repeats])
    order = np.argsort(scores.mean(axis=0).round(6), kind="stable")
    sets, features = design.sets[order], _drawn(matched, design, repeats[:1])[1]
    return Table.from_columns(
        {
            "proteins": _spelt(sets, matched.ids),
            "names": _spelt(sets, matched.labels),
            "score": scores.mean(axis=0)[order],
            "found": (scores > 0).sum(axis=0)[order],
            **{name: values[order] for name, values in features.items()},
        }
    )


def _examples_and_predictions(
    matched: MatchedNetwork, design: Design, repeats: Sequence[Repeat]
) -> dict[str, Table]:
    listed, features = _drawn(matched, design, repeats)
    sets, samples = design.sets[listed], [repeat.sample for repeat in repeats]
    examples = {
        "example": np.arange(len(listed)) + 1,
        "proteins": _spelt(sets, matched.ids),
        "label": (listed < design.positives).astype(int),
        **features,
    }
    predictions = {
        "repeat": np.repeat(np.arange(len(samples)) + 1, len(samples[0].rows)),
        "fold": np.concatenate([sample.fold for sample in samples]) + 1,
        "example": np.searchsorted(listed, np.concatenate([sample.rows for sample in samples])) + 1,
        "label": np.concatenate([sample.labels for sample in samples]),
    }
    for model in design.models:
        predictions[model.column] = np.concatenate([repeat.models[model].scores for repeat in repeats])
    return {"examples": Table.from_columns(examples), "predictions": Table.from_columns(predictions)}


def _counts_table(matched: MatchedNetwork, design: Design, candidates: int) -> Table:
    found, noun = design.examples, NOUNS[design.size]
    counts = {
        "proteins": len(matched.network.proteins),
        "edges": len(matched.network.edges),
        f"candidate {noun}s in the network": candidates,
        f"known {noun}s": found.known,
        f"known {noun}s that are connected": found.connected,
        "positive examples": design.positives,
        "candidates inside larger complexes": found.inside_larger,
        f"those that are not known {noun}s: the pool of negatives": len(found.negatives),
        "negative examples in each repeat": design.negatives,
    }
    return Table(["what", "count"], [[what, count] for what, count in counts.items()])


def _whole_network_table(design: Design, repeats: Sequence[Repeat]) -> Table:
    called = {alpha: [repeat.called[alpha] for repeat in repeats] for alpha in design.alphas}
    return Table.from_records(
        {"alpha": alpha, "median": int(np.median(counts)), "least": min(counts), "most": max(counts)}
        for alpha, counts in called.items()
    )


def _certificates(repeats: Sequence[Repeat]) -> list[Certificate]:
    fitted = [one for repeat in repeats for one in repeat.models.values()]
    svms = [certificate for one in fitted for certificate in one.svms]
    rvms = [certificate for one in fitted for certificate in one.rvms]
    traces = [one.trace for one in repeats[0].models.values() if one.rvms]
    return solvers.of_svms(svms) + (solvers.of_rvms(rvms, traces[-1]) if rvms else [])


def report(settings: Settings, matched: MatchedNetwork, design: Design, repeats: Sequence[Repeat]) -> Result:
    found = {model: performance.Performance.of(model, repeats) for model in design.models}
    draws = performance.resampled(found, repeats, settings.seed)
    f_measures = {model: draws.of(model.column).within(0, 1) for model in found}
    # Without domains all candidates have one composition, and a second alpha only repeats the first.
    has_domains = any(matched.domains)
    distinct = {model: one for model, one in found.items() if has_domains or model.alpha == design.alphas[0]}
    compared = performance.comparisons(distinct, draws)
    clear = [one for one in compared if one.difference.low > 0 or one.difference.high < 0]
    best = max(distinct, key=lambda model: found[model].f_measure)
    listed = repeats[: max(MAX_PREDICTIONS // len(repeats[0].sample.rows), 1)]
    facts = Facts(
        best=best,
        f_measure=f_measures[best],
        clearest=max(clear, key=lambda one: abs(one.difference.value), default=None),
        positives=design.positives,
        negatives=design.negatives,
        paper_negatives=PAPER_NEGATIVES,
        pool=len(design.examples.negatives),
        known_inside_larger=design.examples.inside_larger - len(design.examples.negatives),
        balanced=design.balanced,
        weight_scale=paper_scale(matched.network),
        has_domains=has_domains,
        candidates=repeats[0].candidates,
        repeats_listed=len(listed),
    )
    tables = {
        "scores": performance.scores_table(found, f_measures),
        "curves": performance.curves_table(found),
        "folds": performance.folds_table(found),
        "differences": performance.differences_table(compared),
        "counts": _counts_table(matched, design, facts.candidates),
        "whole_network": _whole_network_table(design, repeats),
        "features": _features_table(matched, design, repeats),
        "known": _known_table(matched, design, repeats, best),
        **_examples_and_predictions(matched, design, listed),
    }
    methods = ["graph", "features", "domain-kernel", "svm", "phase-two", "validation"]
    if "svm+rvm" in design.methods:
        methods += ["rvm", "logistic"]
    verdicts = claims(design.examples, compared) if settings.size == 3 else []
    return Result(facts, tables, methods, _certificates(repeats), verdicts, tolerances=TOLERANCES)
