"""A screen's tables and facts, gathered file by file."""

import heapq
from collections import Counter
from typing import Any, NamedTuple

from reportgen.core.tables.table import Table, plain
from reportgen.experiments.interface_screen.pages import HOT_SPOT, Pages, Shown
from reportgen.experiments.interface_screen.settings import Settings
from reportgen.results.records import Result
from reportgen.structure.batch import ERROR, NO_CALL, NO_INTERFACE, Outcome
from reportgen.structure.classification.classifier import Model
from reportgen.structure.screening import calls, quality
from reportgen.structure.screening.details import Details


class Limits(NamedTuple):
    """The thresholds that the pages quote."""

    clash: float = quality.CLASH
    many_clashes: int = calls.MANY_CLASHES
    low_plddt: float = calls.LOW_PLDDT
    many_missing: float = calls.MANY_MISSING
    hot_spot: float = HOT_SPOT


class Facts(NamedTuple):
    files: int
    summary: dict[str, int]
    limits: Limits


class Report:
    """Keeps a row for every interface, and the details only of those that may still get a page."""

    def __init__(self, model: Model, settings: Settings) -> None:
        self.model, self.settings = model, settings
        self.rows: list[calls.Row] = []
        self.energies: list[list[float | None]] = []
        self.files = Table(["file", "status", "read"], [])
        self.counts, self.statuses = Counter[str](), Counter[str]()
        self.best: list[tuple[Any, int, Shown]] = []  # a heap of merit, minus the row's index, and details

    def add(self, outcome: Outcome[Details]) -> None:
        self.statuses[outcome.status] += 1
        self.counts.update(outcome.counts)
        read = "; ".join(f"{what} {count}" for what, count in outcome.counts.items())
        self.files.rows.append([outcome.file, outcome.reason, read])
        if not outcome.interfaces:
            self.rows.append(calls.row_without_interface(outcome, self.settings.chains))
            self.energies.append([None, None])
        for measured in outcome.interfaces:
            call = calls.call_of(outcome.file, measured, measured.value.examined, self.model)
            merit = (-len(call.row.flag_names), call.row.buried_area)
            heapq.heappush(self.best, (merit, -len(self.rows), Shown(call, measured.value, outcome.counts)))
            if len(self.best) > self.settings.pages:
                heapq.heappop(self.best)
            totals = measured.value.totals
            self.rows.append(call.row)
            self.energies.append(plain([totals.electrostatic, totals.desolvation]))

    def result(self) -> Result:
        pages = Pages()
        kept = {-position: shown for _, position, shown in self.best}
        slugs = {index: pages.add(kept[index]) for index in sorted(kept)}
        interfaces = [[*row, *self.energies[index], slugs.get(index)] for index, row in enumerate(self.rows)]
        summary = self._summary()
        tables = {
            "interfaces": Table([*calls.Row._fields, "electrostatic", "desolvation", "page"], interfaces),
            "summary": _tally(summary),
            "probabilities": _histogram(self.rows),
            "residues": pages.residues,
            "contacts": pages.contacts,
            "files": self.files,
            "read": _tally(self.counts),
        }
        return Result(
            facts=Facts(len(self.files.rows), summary, Limits()),
            tables=tables,
            methods=["energy", "surface", "interface-model"],
            items=pages.items,
            failures=self.statuses[ERROR],
        )

    def _summary(self) -> dict[str, int]:
        called = Counter(row.call for row in self.rows)
        flags = Counter(flag for row in self.rows for flag in row.flag_names)
        return {
            "obligate": called["obligate"],
            "transient": called["transient"],
            "flagged": sum(bool(row.flags) for row in self.rows),
            **{flag: flags[flag] for flag in calls.FLAGS},
            "files without a call": self.statuses[NO_INTERFACE] + self.statuses[NO_CALL],
            "files that failed": self.statuses[ERROR],
        }


def _tally(counts: dict[str, int]) -> Table:
    return Table(["what", "count"], [[what, count] for what, count in counts.items()])


def _histogram(rows: list[calls.Row]) -> Table:
    tenths = Counter(min(int(row.probability * 10), 9) for row in rows if row.probability is not None)
    bins = [[f"{k / 10:.1f} to {(k + 1) / 10:.1f}", tenths[k]] for k in range(10)]
    return Table(["probability", "interfaces"], bins)
