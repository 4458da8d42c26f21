"""The interfaces that get a page. An item holds its numbers, and names its stretch of each shared table."""

import hashlib
import re
from typing import NamedTuple

from reportgen.core.tables.table import Table
from reportgen.results.records import Result
from reportgen.structure.batch import Measured
from reportgen.structure.classification.classifier import Driver
from reportgen.structure.hot_spots.scan import Estimate
from reportgen.structure.io.folders import stem
from reportgen.structure.predictions import confidence
from reportgen.structure.screening import calls, measures, quality, viewers
from reportgen.structure.screening.details import Details

DRIVERS_SHOWN = 8


class Limits(NamedTuple):
    """The thresholds that the pages quote."""

    pae_cutoff: float
    crystal_cut: float
    clash: float = quality.CLASH
    many_clashes: int = calls.MANY_CLASHES
    low_plddt: float = calls.LOW_PLDDT
    many_missing: float = calls.MANY_MISSING
    sure_iptm: float = confidence.SURE_IPTM
    sure_ipsae: float = confidence.SURE_IPSAE


class Shown(NamedTuple):
    call: calls.Call
    measured: Measured[Details]
    counts: dict[str, int]  # of its file


class Tables(NamedTuple):
    residues: Table
    contacts: Table
    bonds: Table
    backbones: Table
    pae: Table  # a row per row of blocks in a picture


class Item(NamedTuple):
    row: calls.Row
    flags: list[str]
    verdict: str | None  # of the entry's own records
    totals: measures.Totals
    drivers: list[Driver]
    biological_drivers: list[Driver]
    unusual: list[str]
    hot_spot: float  # the least estimate that counts as one
    partners: str  # the chains whose binding the estimates are for
    stretches: dict[str, tuple[int, int]]  # per table, its first row and the one after its last
    receptor_residues: int | None  # where the PAE picture divides
    pymol: list[str]
    chimerax: list[str]
    counts: dict[str, int]
    limits: Limits


def item_tables(result: Result) -> dict[str, Table]:
    """The tables of a screen that its items' pages are drawn from."""
    return {name: result.tables[name] for name in Tables._fields}


class Pages:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.items: dict[str, Item] = {}
        estimate = ["hot_spot", "ddg", "low", "high", "note", "reasons"]
        ends = ["receptor_residue", "ligand_residue"]
        self.tables = Tables(
            Table(
                [
                    "page",
                    "label",
                    *measures.ResidueEnergy._fields,
                    "buried_area",
                    *estimate,
                    "face_column",
                    "face_row",
                ],
                [],
            ),
            Table(["page", *ends, "row", "column", "energy", "pae", "confident"], []),
            Table(
                [
                    "page",
                    "kind",
                    *ends,
                    "receptor_atom",
                    "ligand_atom",
                    "distance",
                    "receptor_loses",
                    "ligand_loses",
                ],
                [],
            ),
            Table(["page", "side", "in_contact", "points"], []),
            Table(["page", "first_residue", "last_residue", "mean_pae"], []),
        )

    def add(self, shown: Shown) -> str:
        """Returns the name of the interface's page."""
        (row, assessment), measured, counts = shown
        details, slug = measured.value, self._slug(row)
        # An interface that may not be real gets no hot spots.
        estimates = details.scan.estimates if row.is_real else list(map(_withheld, details.scan.estimates))
        starts = [len(table.rows) for table in self.tables]
        self._add_rows(slug, details, estimates)
        addresses = [residue.address for residue in details.residues]
        groups = {
            "interface": addresses,
            "hot_spots": [r for r, one in zip(addresses, estimates) if one.hot_spot],
        }
        self.items[slug] = Item(
            row=row,
            flags=row.flag_names,
            verdict=measured.verdict,
            totals=details.totals,
            drivers=assessment.drivers[:DRIVERS_SHOWN] if assessment else [],
            biological_drivers=assessment.biological_drivers[:DRIVERS_SHOWN] if assessment else [],
            unusual=assessment.unusual if assessment else [],
            hot_spot=details.scan.threshold,
            partners=details.scan.partners,
            stretches={
                name: (start, len(table.rows))
                for name, start, table in zip(Tables._fields, starts, self.tables)
            },
            receptor_residues=details.pae.receptor_residues if details.pae else None,
            pymol=[viewers.pymol(name, group) for name, group in groups.items()],
            chimerax=[viewers.chimerax(name, group) for name, group in groups.items()],
            counts=counts,
            limits=self.limits,
        )
        return slug

    def _add_rows(self, slug: str, details: Details, estimates: list[Estimate]) -> None:
        labels = [f"{one.chain} {one.residue} {one.number}{one.insertion}" for one in estimates]
        for label, (energy, area, _), one, cell in zip(
            labels, details.residues, estimates, details.sketch.cells
        ):
            estimate = one.hot_spot, one.ddg, one.low, one.high, one.note, "; ".join(one.drivers)
            self.tables.residues.rows.append(
                [slug, label, *energy._replace(number=str(energy.number)), area, *estimate, *cell]
            )
        in_receptor = sum(one.side == 0 for one in estimates)
        for contact in details.contacts:
            ends = labels[contact.row], labels[in_receptor + contact.column]
            confident = None if contact.pae is None else contact.pae < self.limits.pae_cutoff
            self.tables.contacts.rows.append([slug, *ends, *contact, confident])
        for bond in details.scan.bonds:
            ends, atoms = (labels[bond.first], labels[bond.second]), (bond.first_atom, bond.second_atom)
            lost = bond.first in bond.lost_by, bond.second in bond.lost_by
            self.tables.bonds.rows.append([slug, bond.kind, *ends, *atoms, bond.distance, *lost])
        for side, in_contact, points in details.sketch.backbones:
            written = " ".join(f"{x},{y}" for x, y in points)
            self.tables.backbones.rows.append([slug, measures.SIDES[side], in_contact, written])
        if picture := details.pae:
            for start, end, means in zip(picture.edges, picture.edges[1:], picture.means):
                self.tables.pae.rows.append([slug, start + 1, end, " ".join(map(str, means))])

    def _slug(self, row: calls.Row) -> str:
        """Readable, and the same in every build; the digest tells apart equal names in different folders."""
        name = f"{row.job or stem(row.file)} {row.chains}"
        words = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60]
        digest = hashlib.sha256(f"{row.file} {row.chains}".encode()).hexdigest()
        slug = f"{words or 'interface'}-{digest[:6]}"
        while slug in self.items:
            slug += "_"
        return slug


def _withheld(estimate: Estimate) -> Estimate:
    return estimate._replace(ddg=None, low=None, high=None, hot_spot=False, drivers=(), note="")
