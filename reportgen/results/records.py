"""What an experiment returns: numbers, names and verdicts. Its sentences are in `templates/kinds/`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from reportgen.core.tables.table import Table

Verdict = Literal["holds", "partly holds", "does not hold", "not settled", "not tested"]


class Input(NamedTuple):
    """One input as it was read."""

    role: str  # the spec's key
    name: str  # `Source.name`, never a local path
    layout: str  # the format that was recognised
    sha256: str  # of what was parsed, so that two copies of the same data agree
    counts: dict[str, int]  # what was read, matched and dropped


class Certificate(NamedTuple):
    """Evidence that a solver converged: whether a quantity stayed within its bound in every fit.

    How far within the bound a fit ends is rounding error, which another processor does not reproduce. So the
    worst value is kept only where it breaks the bound.
    """

    method: str  # a method page
    quantity: str  # a key of `quantities` in that page's template
    bound: float | None
    fits: int
    met: bool
    worst: float | None = None
    trace: Sequence[float] = ()  # one fit's objective, step by step

    @classmethod
    def of(
        cls, method: str, quantity: str, values: Sequence[float], bound: float, trace: Sequence[float] = ()
    ) -> "Certificate":
        """From one value per fit. A value that is not a number is the worst of all."""
        worst = max(values, key=lambda value: (math.isnan(value), value))
        met = bool(worst <= bound)
        return cls(method, quantity, bound, len(values), met, None if met else float(f"{worst:.2g}"), trace)


class Claim(NamedTuple):
    """The verdict on one of a paper's claims. The kind's template words it, its evidence and its rule."""

    paper: Literal["trimers", "interfaces"]
    name: str
    verdict: Verdict
    table: str  # the table that shows the evidence
    evidence: Any = None  # a record of the numbers that decided it


def verdict_of_interval(low: float, high: float) -> Verdict:
    """On the claim that a difference is above zero. An interval that holds zero decides nothing."""
    return "holds" if low > 0 else "does not hold" if high < 0 else "not settled"


def verdict_of_parts(parts: Sequence[Verdict]) -> Verdict:
    """On a claim with several parts. It partly holds if the evidence shows some parts and not all."""
    tested = set(parts) - {"not tested"}
    if not tested:
        return "not tested"
    if set(parts) == {"holds"}:
        return "holds"
    if tested & {"holds", "partly holds"}:
        return "partly holds"
    return "does not hold" if "does not hold" in tested else "not settled"


@dataclass
class Result:
    """Records are named tuples or dataclasses. Floats are stored with six significant digits.

    `tolerances` says how far another processor may move a number that cannot be reproduced to six digits: one
    unit of its last decimal if it is rounded, or what its solver certifies. A key is a pattern, with `*`, for
    places such as `TABLE.COLUMN`, `facts.NAME` and `certificates.*.trace.*`.
    """

    facts: Any  # the kind's own record of what its templates quote, beside the tables
    tables: dict[str, Table]  # each becomes NAME.tsv
    methods: list[str]  # the method pages that this run used
    certificates: list[Certificate] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    items: Mapping[str, Any] = field(default_factory=dict)  # a record per further page, at SLUG.html
    failures: int = 0  # inputs of a batch that failed; the build then exits with status 1
    tolerances: Mapping[str, float] = field(default_factory=dict)
