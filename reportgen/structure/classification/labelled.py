"""Labelled interfaces, from a label table with its structures or from a feature table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from reportgen.core.cache import Cache
from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.progress import note
from reportgen.core.tables.sheet import Sheet
from reportgen.core.tables.table import Table
from reportgen.core.workers import Workers
from reportgen.structure import alignment, features
from reportgen.structure.batch import OK, measure_files
from reportgen.structure.classification import descriptors
from reportgen.structure.classification.label_table import LabelTable
from reportgen.structure.families import family_of_each, long_chains
from reportgen.structure.interface import Interface
from reportgen.structure.io.folders import public_names

FLAGS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
DECIMALS = 3  # of an energy feature, in kcal/mol
MANY_CHAINS = 1000  # which take seconds to align
FamiliesFrom = Literal["table", "sequences", "files"]


class Labelled(NamedTuple):
    """A feature table may lack what is optional here, but has the features or the descriptors."""

    about: dict[str, list[str]]  # by `label_table.HEADINGS`; empty where there is none, but for the family
    labels: np.ndarray  # of `labels.LABELS`
    features: np.ndarray | None  # (n, 282)
    homomer: np.ndarray | None
    contacts: np.ndarray | None
    descriptors: list[dict[str, float]] | None
    families_from: FamiliesFrom

    def take(self, rows: np.ndarray) -> "Labelled":
        """Some of the rows, given by their indices or by a mask."""
        chosen = np.arange(len(self.labels))[rows]
        return Labelled(
            {name: [cells[row] for row in chosen] for name, cells in self.about.items()},
            self.labels[chosen],
            None if self.features is None else self.features[chosen],
            None if self.homomer is None else self.homomer[chosen],
            None if self.contacts is None else self.contacts[chosen],
            None if self.descriptors is None else [self.descriptors[row] for row in chosen],
            self.families_from,
        )

    def table(self) -> Table:
        """As a feature table."""
        columns: dict[str, ArrayLike] = {name: cells for name, cells in self.about.items() if any(cells)}
        optional = {"label": self.labels, "homomer": self.homomer, "contacts": self.contacts}
        columns |= {name: values for name, values in optional.items() if values is not None}
        if self.descriptors:
            columns |= {name: [row[name] for row in self.descriptors] for name in self.descriptors[0]}
        if self.features is not None:
            columns |= dict(zip(features.NAMES, self.features.T))
        return Table.from_columns(columns)

    def training_set(self) -> tuple[list[dict[str, float]], np.ndarray, list[str], np.ndarray]:
        """The arguments of `classifier.fit`."""
        assert self.descriptors is not None
        homomer = np.zeros(len(self.labels), bool) if self.homomer is None else self.homomer
        return self.descriptors, self.labels, self.about["family"], homomer


class Measurement(NamedTuple):
    features: list[float]
    descriptors: dict[str, float]
    homomer: bool
    contacts: int
    sequences: list[str]


def measure(interface: Interface) -> Measurement:
    oriented = interface.oriented()
    return Measurement(
        oriented.features.round(DECIMALS).tolist(),
        descriptors.describe(oriented),
        oriented.homomer,
        oriented.contact_count,
        [sequence for side in oriented.sides for sequence in side.sequences],
    )


def from_structures(path: PathLike, folder: PathLike, workers: Workers, cache: Cache) -> Labelled:
    """Measure every row of a label table. One error names all the rows that cannot be used."""
    table = LabelTable(path)
    labels, tasks, found, digests = table.labels(), table.tasks(Path(folder)), [], []
    for row, outcome in zip(tasks, measure_files(list(tasks.values()), measure, workers, cache)):
        if outcome.status == OK:
            found.append(outcome.interfaces[0].value)
            table.about["chains"][row] = outcome.interfaces[0].chains
            digests.append(outcome.sha256)
        else:
            table.complain(row, f"{outcome.file}: {outcome.cause}", outcome.remedy)
    table.check()
    about, source = _published(table.about, digests, [one.sequences for one in found], cache)
    return Labelled(
        about,
        np.array(labels),
        np.array([one.features for one in found]),
        np.array([one.homomer for one in found]),
        np.array([one.contacts for one in found]),
        [one.descriptors for one in found],
        source,
    )


def from_features(path: PathLike) -> Labelled:
    table = LabelTable(path)
    sheet, labels = table.sheet, table.labels()
    homomer, contacts, first_energy = map(sheet.find, ("homomer", "contacts", features.NAMES[0]))
    homomers = None if homomer is None else np.array(table.words(homomer, FLAGS))
    table.check()
    described = _descriptors(sheet)
    if first_energy is None and described is None:
        remedy = "Give the columns of `reportgen energy --features`, or use kind: table-classification"
        raise InputError(f"has no column '{features.NAMES[0]}'", remedy, path)
    about, source = _published(table.about, table.about["file"], [[]] * len(sheet), Cache())
    return Labelled(
        about,
        np.array(labels),
        None if first_energy is None else sheet.matrix(list(map(sheet.need, features.NAMES))),
        homomers,
        None if contacts is None else sheet.numbers(contacts),
        described,
        source,
    )


def _descriptors(sheet: Sheet) -> list[dict[str, float]] | None:
    """Those that the table has. One of format 1 has fewer, and other headings for two."""
    former = {
        column: column.replace(name, old)
        for old, name in descriptors.RENAMED.items()
        for column in descriptors.columns_of(name)
    }
    if sheet.find(descriptors.COLUMNS[0]) is None:
        return None
    sheet.need(descriptors.columns_of("area")[1])
    found = {name: sheet.find(name, former.get(name, name)) for name in descriptors.COLUMNS}
    columns = {name: column for name, column in found.items() if column is not None}
    return [dict(zip(columns, row)) for row in sheet.matrix(list(columns.values())).tolist()]


def pdb_ids(path: PathLike) -> list[str]:
    """The entries of the rows that name no file: in lower case, sorted, each once."""
    table = LabelTable(path)
    entries = table.each_row(lambda row: "" if table.about["file"][row] else table.pdb_id(row))
    table.check()
    return sorted(set(entries.values()) - {""})


def _published(
    about: dict[str, list[str]], files: list[str], sequences: Sequence[list[str]], cache: Cache
) -> tuple[dict[str, list[str]], FamiliesFrom]:
    """With a family for every row and no local folder in a file's name; and where the families come from."""
    chains = [] if all(about["family"]) else long_chains(sequences)
    pairs = cache.get(" ".join(chains).encode(), "related", lambda: _related(chains))
    long = set(chains)
    keys = [
        [*long.intersection(own), *(key for key in (("file", file), ("entry", entry.lower())) if key[1])]
        for own, file, entry in zip(sequences, files, about["pdb_id"])
    ]
    family = family_of_each(about["family"], keys, ((chains[a], chains[b]) for a, b in pairs))
    source: FamiliesFrom = "table" if all(about["family"]) else "sequences" if any(sequences) else "files"
    return about | {"family": family, "file": public_names(about["file"])}, source


def _related(chains: list[str]) -> list[tuple[int, int]]:
    if len(chains) > MANY_CHAINS:
        note(f"Aligning {len(chains):,} chains to find their families. A full column 'family' saves this.")
    return alignment.related(chains)
