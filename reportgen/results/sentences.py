"""What an experiment returns: everything that its pages show."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from reportgen.core.tables.table import Table
from reportgen.results.records import Input as Input


class Headline(NamedTuple):
    """A figure for the overview, and where on the experiment's page it comes from."""

    value: str
    label: str
    table: str  # the name of a table that the page shows
    method: str  # a method page


class Certificate(NamedTuple):
    """Evidence that a solver converged: the worst value of a quantity over this run's fits."""

    method: str  # a method page
    quantity: str
    worst: float
    bound: float | None  # what `worst` must not exceed
    fits: int
    trace: Sequence[float] = ()  # one fit's objective, step by step

    @classmethod
    def of(
        cls,
        method: str,
        quantity: str,
        values: Sequence[float],
        bound: float | None,
        trace: Sequence[float] = (),
    ) -> "Certificate":
        """From one value per fit. A value that is not a number is the worst of all."""
        worst = max(values, key=lambda value: (math.isnan(value), value))
        return cls(method, quantity, worst, bound, len(values), trace)


def verdict(holds: bool, partly: bool) -> str:
    return "holds" if holds else "partly holds" if partly else "does not hold"


class Claim(NamedTuple):
    """A paper's claim, in our words, beside what this run found."""

    paper: Literal["trimers", "interfaces"]
    claim: str
    found: str
    verdict: str
    table: str  # the name of the table that shows it


@dataclass
class Result:
    """All text is plain text. Floats are stored with six significant digits."""

    finding: str  # one or two sentences, built from the numbers
    headlines: list[Headline]
    tables: dict[str, Table]  # each becomes NAME.tsv
    methods: list[str]  # the method pages that this run used
    facts: dict[str, Any] = field(default_factory=dict)  # other values that the template needs
    certificates: list[Certificate] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    departures: list[str] = field(default_factory=list)  # where this run departs from the paper, and why
    items: dict[str, dict[str, Any]] = field(default_factory=dict)  # a page each, at SLUG.html
    failures: int = 0  # inputs of a batch that failed; the build then exits with status 1
