"""A site as it is stored: all that its pages are drawn from. Below these records everything is JSON data."""

from typing import Any, NamedTuple

from reportgen.core.tables.table import Table, plain
from reportgen.core.versioned import Payload
from reportgen.results.records import Certificate, Claim, Input, Result


class StoredExperiment(NamedTuple):
    kind: str
    title: str
    simulated: bool
    settings: Payload
    inputs: list[Input]
    facts: Payload
    tables: dict[str, Table]
    methods: list[str]
    certificates: list[Certificate]
    claims: list[Claim]
    items: dict[str, Payload]
    failures: int
    tolerances: dict[str, float]
    wording: Payload | None = None  # the sentences that format 1 stored

    @classmethod
    def of(cls, result: Result, **about: Any) -> "StoredExperiment":
        """A result with the fields that the spec and the inputs give, at the precision of its files."""
        payload = plain(about | vars(result) | {"tables": {}})
        return cls.restore(payload, result.tables)

    @classmethod
    def restore(cls, payload: Payload, tables: dict[str, Table]) -> "StoredExperiment":
        return cls(**payload)._replace(
            tables=tables,
            inputs=[Input(**one) for one in payload["inputs"]],
            certificates=[Certificate(**one) for one in payload["certificates"]],
            claims=[Claim(**one) for one in payload["claims"]],
        )


class Step(NamedTuple):
    """A step of a worked example: the numbers that come out, and any that its sentence quotes."""

    table: Table
    values: Payload = {}


class StoredMethod(NamedTuple):
    example: list[Step]
    source: dict[str, list[str]]  # the lines of each module that ran
    wording: Payload | None = None  # the sentences that format 1 stored

    @classmethod
    def restore(cls, payload: Payload) -> "StoredMethod":
        steps = [Step(Table(**step["table"]), step["values"]) for step in payload["example"]]
        return cls(**payload)._replace(example=steps)


class StoredSite(NamedTuple):
    title: str
    description: str
    versions: dict[str, str]
    spec: str  # as it ran
    experiments: dict[str, StoredExperiment]
    methods: dict[str, StoredMethod]
