"""A job's models in the predictor's own order, each once."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.structure.io.folders import stem
from reportgen.structure.predictions import side_files
from reportgen.structure.predictions.layouts import Job, Model, entries, side_file
from reportgen.structure.predictions.side_files import Document

RANKED_BY = ("ranking_score", "aggregate_score", "iptm")  # AlphaFold 3, Chai, and an unfinished ColabFold


class Order(NamedTuple):
    models: list[Model]  # best first
    best: list[Model]  # the first; and, where scores must decide, each model whose score cannot be read


def order_of(job: Job) -> Order:
    models = _with_ranking_file(job) if job.predictor == "AlphaFold-Multimer" else list(job.models)
    summary_of = cache(_summary)
    if job.predictor == "AlphaFold 3":
        models = _without_stored_twice(models, summary_of)
    distinct: dict[str, Model] = {}
    for model in sorted(models, key=_is_unfinished):
        distinct.setdefault(model.key, model)
    ranked = [model for model in distinct.values() if model.rank is not None]
    ranked.sort(key=lambda model: model.rank or 0)
    scores = {model: _score(summary_of(model)) for model in distinct.values() if model.rank is None}
    ordered = ranked + sorted(scores, key=scores.__getitem__, reverse=True)
    unscored = [] if ranked else [model for model in ordered[1:] if scores[model] == -np.inf]
    return Order(ordered, [ordered[0], *unscored])


def _is_unfinished(model: Model) -> tuple[bool, bool]:
    """Of the files of one model, the relaxed one is used, and never that of an early recycle."""
    name = stem(model.path)
    return bool(re.search(r"\.r\d+$", name)), "unrelaxed_" in name


def _summary(model: Model) -> Document:
    """The file of the model's ipTM; empty if it is missing or damaged."""
    name = model.side_files[0].name
    with suppress(InputError), side_files.blaming(name):
        return side_files.parse(name, side_files.read(model, name))
    return {}


def _score(summary: Document) -> float:
    with suppress(StopIteration, ValueError, TypeError):
        return float(np.asarray(next(summary[key] for key in RANKED_BY if key in summary)).item())
    return -np.inf


def _without_stored_twice(models: list[Model], summary_of: Callable[[Model], Document]) -> list[Model]:
    """AlphaFold 3 stores its best sample twice. The two have the same summary."""
    samples = {model: summary_of(model) for model in models if model.rank is None}
    copies = [model for model in models if model.rank is not None]
    for summary in filter(None, map(summary_of, copies if samples else [])):
        if twin := next((sample for sample in samples if samples[sample] == summary), None):
            del samples[twin]
    return [*copies, *samples]


def _with_ranking_file(job: Job) -> list[Model]:
    """AlphaFold-Multimer lists its models in order, and `ranked_N` is a copy of the Nth."""
    order = _summary(job.models[0]).get("order")
    named = [model for model in job.models if model.rank is None]
    if not isinstance(order, list):
        return named or list(job.models)
    rank_of, beside = {str(key): rank for rank, key in enumerate(order)}, entries(job.folder)
    models = [model._replace(rank=rank_of.get(model.key)) for model in named]
    for copy in job.models:
        if copy.rank is not None:
            key = str(order[copy.rank]) if copy.rank < len(order) else copy.key
            pae = side_file("pae", [f"pae_{key}.json"], beside)
            models.append(copy._replace(key=key, side_files=(*copy.side_files, pae)))
    return sorted(models, key=lambda model: not stem(model.path).startswith("ranked_"))
