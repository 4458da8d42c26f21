"""A screen's tables and facts, gathered file by file."""

import heapq
from collections import Counter
from typing import NamedTuple

from reportgen.core.tables.table import Table, plain
from reportgen.experiments.interface_screen.pages import Limits, Pages, Shown
from reportgen.experiments.interface_screen.settings import Settings
from reportgen.results.records import Result
from reportgen.structure.batch import ERROR, NO_CALL, NO_INTERFACE, Outcome
from reportgen.structure.classification.classifier import Model
from reportgen.structure.screening import calls
from reportgen.structure.screening.details import Details

METHODS = (
    "energy",
    "surface",
    "assemblies",
    "descriptors",
    "interface-model",
    "crystal-contacts",
    "hot-spots",
)
# One unit of the last decimal that each rounded number keeps.
TOLERANCES = {
    **{f"*.{name}": 1e-4 for name in ("probability", "biological", "ipsae", "pdockq", "lis")},
    **{f"*.{name}": 1e-5 for name in ("electrostatic", "desolvation", "total")},
    **{f"residues.{name}": 0.01 for name in ("electrostatic", "desolvation", "total", "ddg", "low", "high")},
    "items.*drivers.*": 1e-3,
    "residues.buried_area": 0.1,
    "contacts.energy": 0.01,
}


class Facts(NamedTuple):
    files: int  # that are no models of a job
    jobs: int
    summary: dict[str, int]
    limits: Limits


class Listed(NamedTuple):
    row: calls.Row
    electrostatic: float | None = None
    desolvation: float | None = None


class Merit(NamedTuple):
    """The greatest get the pages."""

    real: bool
    few_flags: int
    confidence: tuple[float, ...]
    buried_area: int
    early: int


def confidence(row: calls.Row) -> tuple[float, ...]:
    """What predictions are sorted by: ipSAE and then ipTM, or ipTM alone. Other rows come last."""
    return tuple(score for score in (row.ipsae, row.iptm) if score is not None)


class Report:
    """Keeps a row for every interface, and the details only of those that may still get a page."""

    def __init__(self, model: Model, settings: Settings) -> None:
        self.model, self.settings = model, settings
        self.listed: list[Listed] = []
        self.files = Table(["file", "status", "read"], [])
        self.counts, self.statuses = Counter[str](), Counter[str]()
        self.best: list[tuple[Merit, Shown]] = []  # a heap

    def add(self, outcome: Outcome[Details]) -> None:
        self.statuses[outcome.status] += 1
        self.counts.update(outcome.counts)
        read = "; ".join(f"{what} {count}" for what, count in outcome.counts.items())
        self.files.rows.append([outcome.file, outcome.reason, read])
        if not outcome.interfaces:
            self.listed.append(Listed(calls.row_without_interface(outcome, self.settings.chains)))
        examined = [measured.value.examined for measured in outcome.interfaces]
        for measured, call in zip(outcome.interfaces, calls.calls_of(outcome, examined, self.model)):
            details = measured.value
            row, area = call.row, details.examined.buried_area
            merit = Merit(row.is_real, -len(row.flag_names), confidence(row), area, -len(self.listed))
            heapq.heappush(self.best, (merit, Shown(call, measured, outcome.counts)))
            if len(self.best) > self.settings.pages:
                heapq.heappop(self.best)
            self.listed.append(
                Listed(row, *plain([details.totals.electrostatic, details.totals.desolvation]))
            )

    def result(self, files: int, jobs: int, unread: list[str]) -> Result:
        limits = Limits(self.settings.pae_cutoff, self.model.cut)
        pages, kept = Pages(limits), {-merit.early: shown for merit, shown in self.best}
        order = sorted(
            range(len(self.listed)), key=lambda index: confidence(self.listed[index].row), reverse=True
        )
        slugs = {index: pages.add(kept[index]) for index in order if index in kept}
        interfaces = Table([*calls.Row._fields, *Listed._fields[1:], "page"], [])
        for index in order:
            row, *energies = self.listed[index]
            interfaces.rows.append([*row, *energies, slugs.get(index)])
        rows = [listed.row for listed in self.listed]
        summary = self._summary(rows) | {"files not read": len(unread)}
        tables = {
            "interfaces": interfaces,
            "summary": _tally(summary),
            "probabilities": _histogram(rows),
            **pages.tables._asdict(),
            "files": Table(self.files.columns, self.files.rows + [[file, "not read", ""] for file in unread]),
            "read": _tally(self.counts),
        }
        predicted = any(row.job or row.pdockq is not None for row in rows)
        return Result(
            facts=Facts(files, jobs, summary, limits),
            tables=tables,
            methods=[*METHODS, "confidence"] if predicted else list(METHODS),
            items=pages.items,
            failures=self.statuses[ERROR],
            tolerances=TOLERANCES,
        )

    def _summary(self, rows: list[calls.Row]) -> dict[str, int]:
        called = Counter(row.call for row in rows)
        flags = Counter(flag for row in rows if row.call for flag in row.flag_names)
        return {
            **{call: called[call] for call in ("obligate", "transient", "crystal")},
            "interfaces without a call": sum(bool(row.contacts) and not row.call for row in rows),
            "flagged": sum(bool(row.call and row.flags) for row in rows),
            **{flag: flags[flag] for flag in calls.FLAGS},
            "files without a call": self.statuses[NO_INTERFACE] + self.statuses[NO_CALL],
            "files that failed": self.statuses[ERROR],
        }


def _tally(counts: dict[str, int]) -> Table:
    return Table(["what", "count"], [[what, count] for what, count in counts.items()])


def _histogram(rows: list[calls.Row]) -> Table:
    """Of the real interfaces, by their probability of being obligate."""
    tenths = Counter(min(int(10 * (row.probability or 0)), 9) for row in rows if row.is_real)
    bins = [[f"{k / 10:.1f} to {(k + 1) / 10:.1f}", tenths[k]] for k in range(10)]
    return Table(["probability", "interfaces"], bins)
