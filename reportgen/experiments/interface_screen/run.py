"""`kind: interface-screen`: call every interface in a batch of structures, with a page for each."""

import hashlib
import heapq
import os
import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from reportgen.core.errors import InputError
from reportgen.core.files import bundled, read_bytes
from reportgen.core.tables.table import Table, plain
from reportgen.experiments import Context, Job
from reportgen.results.sentences import Headline, Input, Result
from reportgen.spec import schema
from reportgen.spec.schema import Source, key
from reportgen.structure import batch
from reportgen.structure.classification import classifier
from reportgen.structure.io.folders import stem, structure_files
from reportgen.structure.io.readers import MAX_BYTES
from reportgen.structure.screening import calls, viewers

HOT_SPOT = -2.0  # kcal/mol
ENERGIES = ("electrostatic", "desolvation")
DRIVERS_SHOWN = 8


@dataclass(frozen=True, kw_only=True)
class Settings(schema.Settings):
    structures: tuple[Source, ...] = key("PDB or mmCIF files, or folders of them")
    chains: str | None = key("The two sides, as A,B:C; by default each pair of touching chains", None)
    assembly: int | None = key("Build this biological assembly of each file", None, low=1)
    model: Source | None = key("A model saved by `classify --save-model`; by default the bundled one", None)
    pages: int = key(
        "The most interfaces that get a page: those with the fewest flags, then the largest", 1000, 0, 10_000
    )


def prepare(settings: Settings, context: Context) -> Job:
    """A broken file is not refused here: it gets a status row, and the others finish."""
    if settings.chains is not None:
        batch.sides_of(settings.chains)
    model = classifier.load(settings.model.path if settings.model else None)
    files: list[tuple[str, str]] = []
    inputs = []
    for source in settings.structures:
        paths = structure_files(str(source.path))
        names = [source.name.rstrip("/") + _printable(path[len(str(source.path)) :]) for path in paths]
        digest = hashlib.sha256()
        for name, checksum in zip(names, context.workers.map(_checksum, paths, "checksums")):
            digest.update(f"{name[len(source.name) :]}\0{checksum}\n".encode())
        inputs.append(
            Input("structures", source.name, "PDB or mmCIF", digest.hexdigest(), {"files": len(paths)})
        )
        files += zip(names, paths)
    origin = settings.model or Source(f"bundled:{classifier.BUNDLED}", bundled(classifier.BUNDLED))
    inputs.append(Input("model", origin.name, "saved model", _checksum(str(origin.path)), {}))
    work = f"Call the interfaces in {_count(len(files), 'file')}; up to {settings.pages:,} get a page."
    return Job(inputs, work, lambda: _screen(files, model, settings, context))


def _printable(path: str) -> str:
    return os.fsencode(path).decode("utf-8", "backslashreplace").replace(os.sep, "/")


def _checksum(path: str) -> str:
    try:
        return hashlib.sha256(read_bytes(path, MAX_BYTES)).hexdigest()
    except InputError as error:
        return error.cause


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _screen(
    files: list[tuple[str, str]], model: classifier.Model, settings: Settings, context: Context
) -> Result:
    tasks = [batch.Task(path, settings.chains, settings.assembly) for _, path in files]
    interfaces = Table([*calls.COLUMNS, *ENERGIES, "page"], [])
    read = Table(["file", "status", "read"], [])
    counts, statuses = Counter[str](), Counter[str]()
    best: list[tuple[int, float, int, calls.Call, dict[str, int]]] = []  # a heap, so memory does not grow
    for (name, _), outcome in zip(
        files, batch.measure_files(tasks, calls.examine_with_energies, context.workers, context.cache)
    ):
        statuses[outcome.status] += 1
        counts.update(outcome.counts)
        read.rows.append(
            [name, outcome.reason, "; ".join(f"{what} {n}" for what, n in outcome.counts.items())]
        )
        for call in calls.calls_of(name, settings.chains, outcome, model):
            if call.values:
                flags = len(_flags(call.row))
                heapq.heappush(
                    best, (-flags, call.row["buried_area"], -len(interfaces.rows), call, outcome.counts)
                )
                if len(best) > settings.pages:
                    heapq.heappop(best)
            interfaces.rows.append([*call.row.values(), *plain(_energies(call)).values(), None])

    pages = _Pages()
    for *_, position, call, file_counts in sorted(best, key=lambda entry: -entry[2]):
        interfaces.rows[-position][-1] = pages.add(call, file_counts)
    summary = _summary(interfaces, statuses)
    tables = {
        "interfaces": interfaces,
        "summary": Table(["what", "count"], [list(entry) for entry in summary.items()]),
        "probabilities": _histogram(interfaces),
        "residues": pages.residues,
        "contacts": pages.contacts,
        "files": read,
        "read": Table(["what", "count"], [list(entry) for entry in counts.items()]),
    }
    return Result(
        finding=_finding(summary, len(files)),
        headlines=[
            Headline(f"{summary[what]:,}", label, "interfaces", "interface-model")
            for what, label in (
                ("obligate", "called obligate"),
                ("transient", "called transient"),
                ("flagged", "flagged"),
            )
        ],
        tables=tables,
        methods=["energy", "surface", "interface-model"],
        facts={"flags": calls.FLAGS, "hot_spot": HOT_SPOT, "summary": summary},
        items=pages.items,
        failures=statuses[batch.ERROR],
    )


def _energies(call: calls.Call) -> dict[str, float | None]:
    return {name: call.values[name] if call.values else None for name in ENERGIES}


def _flags(row: dict[str, Any]) -> list[str]:
    return row["flags"].split("; ") if row["flags"] else []


def _summary(interfaces: Table, statuses: Counter[str]) -> dict[str, int]:
    called = Counter(interfaces.column("call"))
    flags = [_flags(row) for row in interfaces.records()]
    return {
        "obligate": called["obligate"],
        "transient": called["transient"],
        "flagged": sum(map(bool, flags)),
        **{flag: sum(flag in raised for raised in flags) for flag in calls.FLAGS},
        "files without a call": statuses[batch.NO_INTERFACE] + statuses[batch.NO_CALL],
        "files that failed": statuses[batch.ERROR],
    }


def _histogram(interfaces: Table) -> Table:
    tenths = Counter(min(int(p * 10), 9) for p in interfaces.column("probability") if p is not None)
    return Table(
        ["probability", "interfaces"], [[f"{k / 10:.1f} to {(k + 1) / 10:.1f}", tenths[k]] for k in range(10)]
    )


def _finding(summary: dict[str, int], files: int) -> str:
    called = summary["obligate"] + summary["transient"]
    sentences = [f"No interface was called in {_count(files, 'file')}."]
    if called:
        sentences = [
            f"Of {_count(called, 'interface')} in {_count(files, 'file')}, the model calls "
            f"{summary['obligate']:,} obligate and {summary['transient']:,} transient."
        ]
    for what, words in (
        ("flagged", "Flags ask for a second look at {}."),
        ("files without a call", "There is no interface to call in {}."),
        ("files that failed", "{} could not be used."),
    ):
        if summary[what]:
            sentences.append(words.format(_count(summary[what], "call" if what == "flagged" else "file")))
    return " ".join(sentences)


class _Pages:
    """The interfaces that get a page. Each item names its own stretch of the two tables."""

    def __init__(self) -> None:
        self.items: dict[str, dict[str, Any]] = {}
        self.residues = Table(["page", "label", *calls.RESIDUE_COLUMNS, "hot_spot"], [])
        self.contacts = Table(["page", "receptor_residue", "ligand_residue", "row", "column", "energy"], [])

    def add(self, call: calls.Call, counts: dict[str, int]) -> str:
        row, values, assessment = call
        assert values and assessment
        slug = self._slug(row)
        residues = [dict(zip(calls.RESIDUE_COLUMNS, cells)) for cells in values["residues"]]
        places: list[viewers.Residue] = [(r["chain"], r["number"], r["insertion"]) for r in residues]
        labels = [f"{r['chain']} {r['residue']} {r['number']}{r['insertion']}" for r in residues]
        hot = [r["total"] <= HOT_SPOT for r in residues]
        groups = {"interface": places, "hot_spots": [place for place, is_hot in zip(places, hot) if is_hot]}
        first_residue, first_contact = len(self.residues.rows), len(self.contacts.rows)
        for label, residue, is_hot in zip(labels, residues, hot):
            self.residues.rows.append(
                [slug, label, *(residue | {"number": str(residue["number"])}).values(), is_hot]
            )
        rows = sum(residue["side"] == "receptor" for residue in residues)
        for i, j, energy in zip(*values["pairs"]):
            self.contacts.rows.append([slug, labels[i], labels[rows + j], i, j, energy])
        self.items[slug] = {
            **row,
            **_energies(call),
            "flags": _flags(row),
            "drivers": [list(driver) for driver in assessment.drivers[:DRIVERS_SHOWN]],
            "unusual": list(assessment.unusual),
            "residues": [first_residue, len(self.residues.rows)],
            "pairs": [first_contact, len(self.contacts.rows)],
            "pymol": [viewers.pymol(name, group) for name, group in groups.items()],
            "chimerax": [viewers.chimerax(name, group) for name, group in groups.items()],
            "unselectable": sum(not viewers.writable(place) for place in places),
            "copies": any(re.search(r"-\d+$", chain) for chain, _, _ in places),
            "counts": counts,
        }
        return slug

    def _slug(self, row: dict[str, Any]) -> str:
        """Readable, and the same in every build; the digest tells apart equal names in different folders."""
        words = re.sub(r"[^a-z0-9]+", "-", f"{stem(row['file'])} {row['chains']}".lower()).strip("-")[:60]
        digest = hashlib.sha256(f"{row['file']} {row['chains']}".encode()).hexdigest()
        slug = f"{words or 'interface'}-{digest[:6]}"
        while slug in self.items:
            slug += "_"
        return slug
