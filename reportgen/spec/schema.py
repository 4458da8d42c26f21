"""What a spec may say. An experiment kind subclasses `Settings`; each field is a key.

The loader converts values by the field's type: str, int, float, bool, `Literal`, `Source`, a union of those,
or `tuple[X, ...]` (a single value is a list of one). The spec reference is checked against these fields.
"""

from dataclasses import MISSING, dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Source:
    """An input file or folder."""

    name: str  # safe to publish: the last part of the path alone
    path: Path


def key(
    doc: str, default: Any = MISSING, low: float | None = None, high: float | None = None, empty: bool = False
) -> Any:
    """A spec key: what it means, its default (none if required), and inclusive bounds on its numbers.

    A list may be empty if that is its default, or with `empty`.
    """
    return field(
        default=default, metadata={"doc": doc, "low": low, "high": high, "empty": empty or default == ()}
    )


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The keys of every kind."""

    title: str | None = key("Heading of the experiment's page; by default its name", None)
    credit: str | None = key("Who made the data; shown with the inputs", None)
    simulated: bool = key("Label every page that shows this experiment as simulated", False)


@dataclass(frozen=True)
class Experiment:
    name: str  # its folder in the site
    kind: str
    settings: Settings
    line: int | None = None  # where it starts in the spec


@dataclass(frozen=True)
class Spec:
    title: str
    description: str
    experiments: tuple[Experiment, ...]
