"""One package per `kind`, from inputs to a `Result`.

A kind's package has `Settings`, a subclass of the spec's, and `prepare(settings, context) -> Job`.
Its words and pages are in `templates/kinds/KIND/`.
"""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from reportgen.core.cache import Cache
from reportgen.core.workers import Workers
from reportgen.results.records import Input, Result

KINDS = (
    "alanine-scan",
    "complex-classification",
    "complex-ranking",
    "interface-classification",
    "interface-screen",
    "table-classification",
)


class Context(NamedTuple):
    """How to run. Nothing in it may change a result."""

    workers: Workers
    cache: Cache


class Job(NamedTuple):
    """An experiment whose inputs are read and checked. `check` stops here; `build` goes on to `run`."""

    inputs: list[Input]
    work: str  # the work ahead, in a sentence
    run: Callable[[], Result]


def module_of(kind: str) -> ModuleType:
    return import_module(f"{__name__}.{kind.replace('-', '_')}")
