"""Measured mutations with their residues' terms: from structures, or from a table that already holds them."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from reportgen.core.cache import Cache
from reportgen.core.errors import InputError
from reportgen.core.files import PathLike, bundled
from reportgen.core.tables.reader import read_table
from reportgen.core.tables.sheet import Sheet
from reportgen.core.tables.table import Table
from reportgen.core.workers import Workers
from reportgen.structure.batch import OK, Measured, Outcome, Task, measure_files
from reportgen.structure.hot_spots import residues, terms
from reportgen.structure.hot_spots.mutations import DEVELOP, Columns, Mutation, Site, read_mutations
from reportgen.structure.interface import Interface
from reportgen.structure.io.folders import public_names
from reportgen.structure.parameters import AMINO_ACIDS, LETTERS

SHIPPED, SHIPPED_RIVALS = "alanine_scans.tsv.gz", ("FoldX",)
CONTACTS = "contact count"
SUFFIXES = ("", ".cif.gz", ".cif", ".pdb.gz", ".pdb")
MISMATCHES_SHOWN = 5


class Measurements(NamedTuple):
    """An entry per mutated residue in each list and array."""

    mutations: list[Mutation]
    terms: np.ndarray
    rivals: dict[str, np.ndarray]  # other estimates by name, the contact count last

    @property
    def ddg(self) -> np.ndarray:
        return np.array([one.ddg for one in self.mutations])

    @property
    def groups(self) -> np.ndarray:
        """With no group named, each structure is one."""
        return np.array([one.group.casefold() or one.file for one in self.mutations])

    @property
    def complexes(self) -> np.ndarray:
        return np.array([f"{one.file} {one.chains}" for one in self.mutations])

    @property
    def glycine(self) -> np.ndarray:
        return np.array([one.site.letter == "G" for one in self.mutations])

    def in_split(self, split: str) -> np.ndarray:
        return np.array([one.split == split for one in self.mutations])

    def where(self, wanted: np.ndarray) -> "Measurements":
        mutations = [self.mutations[k] for k in np.flatnonzero(wanted)]
        return Measurements(
            mutations, self.terms[wanted], {name: r[wanted] for name, r in self.rivals.items()}
        )

    def table(self) -> Table:
        """As a table of terms, which needs no structures."""
        about = [
            {"file": one.file, "chains": one.chains, "chain": one.site.chain, "number": one.site.number}
            | {"insertion": one.site.insertion, "residue": AMINO_ACIDS[LETTERS.index(one.site.letter)]}
            | {"ddg": one.ddg, "group": one.group, "split": one.split}
            for one in self.mutations
        ]
        numbers = Table.from_columns(self.rivals | dict(zip(terms.NAMES, self.terms.T))).records()
        return Table.from_records(first | second for first, second in zip(about, numbers))


class Described(NamedTuple):
    touching: list[residues.Residue]
    sites: list[Site]  # all residues of both sides


def describe(interface: Interface) -> Described:
    sites = [
        Site(chain, number, insertion.upper(), letter)
        for side in interface.sides
        for (chain, number, insertion, _), letter in zip(side.identify(), "".join(side.sequences))
    ]
    return Described(residues.describe(interface), sites)


def shipped_training_set() -> Measurements:
    """The mutations that the bundled model is fitted to."""
    sheet, columns = read_table(bundled(SHIPPED)), Columns(compare=SHIPPED_RIVALS)
    shipped = from_terms(sheet, read_mutations(sheet, columns)[0], columns)
    return shipped.where(shipped.in_split(DEVELOP))


def has_terms(sheet: Sheet) -> bool:
    return all(sheet.find(name) is not None for name in (*terms.NAMES, CONTACTS))


def from_terms(sheet: Sheet, mutations: list[Mutation], columns: Columns) -> Measurements:
    rows = [one.row for one in mutations]
    for one in mutations:
        if not one.site.letter:
            raise sheet.error(one.row, "names no amino acid", "Fill in the column 'residue'")
    values = np.column_stack([sheet.numbers(sheet.need(name)) for name in terms.NAMES])
    return _measurements(mutations, values[rows], sheet.numbers(sheet.need(CONTACTS))[rows], columns)


def from_structures(
    sheet: Sheet,
    mutations: list[Mutation],
    columns: Columns,
    structures: PathLike,
    workers: Workers,
    cache: Cache,
) -> tuple[Measurements, Counter[str]]:
    """Repeats of a mutation are averaged. Residues with no estimate are left out, and counted by cause."""
    by_task: dict[Task, list[Mutation]] = defaultdict(list)
    for one in mutations:
        by_task[Task(_path(sheet, one, Path(structures)), one.chains or None)].append(one)
    repeats: dict[tuple[str, str, Site], list[Mutation]] = defaultdict(list)
    described, left_out = {}, Counter[str]()
    for listed, outcome in zip(by_task.values(), measure_files(list(by_task), describe, workers, cache)):
        interface, file = _only_interface(sheet, listed[0].row, outcome), Path(outcome.file).name
        touching = {
            Site(r.chain, r.number, r.insertion.upper(), r.letter): r for r in interface.value.touching
        }
        for one, site in zip(listed, _sites_in_structure(sheet, listed, interface.value.sites, file)):
            if site is None:
                left_out["residues that the structure lacks"] += 1
            elif site not in touching:
                left_out["residues that do not touch the partner"] += 1
            elif touching[site].note in (*residues.NO_ESTIMATE, residues.ALANINE):
                left_out[f"residues with no estimate ({touching[site].note})"] += 1
            else:
                key = outcome.file, interface.chains, site
                repeats[key].append(one._replace(file=one.file or file, chains=interface.chains, site=site))
                described[key] = touching[site]
    if not repeats:
        raise InputError(
            "has no alanine mutation of a residue in contact",
            "Check the chains and the residue numbers",
            sheet.path,
        )
    left_out["repeats, averaged"] = sum(len(same) - 1 for same in repeats.values())
    averaged = [
        same[0]._replace(ddg=round(float(np.mean([one.ddg for one in same])), 3)) for same in repeats.values()
    ]
    values = np.array([residue.terms for residue in described.values()])
    contacts = np.array([residue.contacts for residue in described.values()])
    return _measurements(averaged, values, contacts, columns), +left_out


def _measurements(
    mutations: list[Mutation], values: np.ndarray, contacts: np.ndarray, columns: Columns
) -> Measurements:
    rivals = {name: np.array([one.rivals[k] for one in mutations]) for k, name in enumerate(columns.compare)}
    files = public_names([one.file for one in mutations])
    public = [one._replace(file=file) for one, file in zip(mutations, files)]
    return Measurements(public, values, rivals | {CONTACTS: contacts})


def _path(sheet: Sheet, mutation: Mutation, structures: Path) -> Path:
    """The file that a row names, with or without its suffix."""
    name = mutation.file.replace("\\", "/")
    if not name:
        if structures.is_dir():
            raise sheet.error(
                mutation.row,
                "names no structure",
                "Fill in a column 'file' or 'pdb_id', or let `structures` name one file",
            )
        return structures
    folder = structures if structures.is_dir() else structures.parent
    for path in (
        folder / (stem + suffix) for stem in (name, name.lower(), name.upper()) for suffix in SUFFIXES
    ):
        if path.is_file():
            return path
    raise sheet.error(
        mutation.row, f"there is no structure {folder / name}", "Check the name, and the key `structures`"
    )


def _only_interface(sheet: Sheet, row: int, outcome: Outcome[Described]) -> Measured[Described]:
    if outcome.status != OK:
        raise sheet.error(row, f"{outcome.file}: {outcome.cause}", outcome.remedy)
    if len(outcome.interfaces) > 1:
        first, second = (one.chains for one in outcome.interfaces[:2])
        cause = f"{Path(outcome.file).name} has several interfaces, such as {first} and {second}"
        raise sheet.error(row, cause, "Name the two sides with the key `chains`, or in a column 'chains'")
    return outcome.interfaces[0]


def _sites_in_structure(
    sheet: Sheet, mutations: list[Mutation], sites: list[Site], file: str
) -> list[Site | None]:
    """Each mutation's residue with its chain and amino acid filled in, or None if it has no coordinates."""
    at_number = defaultdict(list)
    for site in sites:
        at_number[site.number, site.insertion].append(site)
    chains = list(dict.fromkeys(site.chain for site in sites))
    found, mismatches = [], {}
    for one in mutations:
        chain, number, insertion, letter = one.site
        if chain and chain not in chains:
            raise sheet.error(
                one.row, f"the interface has no chain '{chain}'", f"Its chains are {', '.join(chains)}"
            )
        there = [site for site in at_number[number, insertion] if chain in ("", site.chain)]
        fitting = [site for site in there if letter in ("", site.letter)]
        if len(fitting) > 1:
            cause = f"{one.site} may be in chain {fitting[0].chain} or {fitting[1].chain}"
            raise sheet.error(one.row, cause, "Add a column 'chain'")
        if there and not fitting:
            mismatches[one.row] = f"{one.site} (line {sheet.lines[one.row]}) is {there[0].letter}"
        found.append(fitting[0] if fitting else None)
    if mismatches:
        listed = "; ".join(list(mismatches.values())[:MISMATCHES_SHOWN])
        cause = f"{len(mismatches)} of {len(mutations)} mutations do not match {file}, where {listed}"
        raise sheet.error(min(mismatches), cause, "Number the residues as that file does")
    return found
