"""A built site's results, for a program to read."""

from pathlib import Path
from typing import Any, NamedTuple

from reportgen.core.files import PathLike
from reportgen.results import storage
from reportgen.site.pages import findings


class Results(NamedTuple):
    """An experiment has the fields of its `results.json`, its `tables`, and its `finding` in words."""

    title: str
    experiments: dict[str, dict[str, Any]]


def read(site: PathLike) -> Results:
    stored = storage.read(Path(site))
    worded = findings(stored)
    experiments = {
        name: one._asdict() | {"finding": worded[name]} for name, one in stored.experiments.items()
    }
    return Results(stored.title, experiments)
