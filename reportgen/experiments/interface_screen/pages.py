"""The interfaces that get a page. Each item names its own stretch of the tables of residues and contacts."""

import hashlib
import re
from typing import NamedTuple

from reportgen.core.tables.table import Table
from reportgen.structure.io.folders import stem
from reportgen.structure.screening import calls, measures, viewers
from reportgen.structure.screening.details import Details

HOT_SPOT = -2.0  # kcal/mol
DRIVERS_SHOWN = 8


class Shown(NamedTuple):
    call: calls.Call
    details: Details
    counts: dict[str, int]  # of its file


class Item(NamedTuple):
    row: calls.Row
    flags: list[str]
    totals: measures.Totals
    drivers: list[tuple[str, float, float]]
    unusual: list[str]
    residues: tuple[int, int]  # its first row in that table, and the one after its last
    contacts: tuple[int, int]
    pymol: list[str]
    chimerax: list[str]
    unselectable: int
    copies: bool
    counts: dict[str, int]


class Pages:
    def __init__(self) -> None:
        self.items: dict[str, Item] = {}
        energy = measures.ResidueEnergy._fields
        self.residues = Table(["page", "label", *energy, "buried_area", "hot_spot"], [])
        self.contacts = Table(["page", "receptor_residue", "ligand_residue", "row", "column", "energy"], [])

    def add(self, shown: Shown) -> str:
        """Returns the name of the interface's page."""
        (row, assessment), details, counts = shown
        slug = self._slug(row)
        energies = [residue.energy for residue in details.residues]
        names = [viewers.Address(r.chain, f"{r.number}{r.insertion}") for r in energies if r.chain.isalnum()]
        labels = [f"{r.chain} {r.residue} {r.number}{r.insertion}" for r in energies]
        hot = [r.total <= HOT_SPOT for r in energies]
        groups = {"interface": names, "hot_spots": [name for name, is_hot in zip(names, hot) if is_hot]}
        first_residue, first_contact = len(self.residues.rows), len(self.contacts.rows)
        for label, (energy, area), is_hot in zip(labels, details.residues, hot):
            self.residues.rows.append(
                [slug, label, *energy._replace(number=str(energy.number)), area, is_hot]
            )
        in_receptor = sum(r.side == "receptor" for r in energies)
        for contact in details.contacts:
            ends = labels[contact.row], labels[in_receptor + contact.column]
            self.contacts.rows.append([slug, *ends, *contact])
        self.items[slug] = Item(
            row=row,
            flags=row.flag_names,
            totals=details.totals,
            drivers=list(assessment.drivers[:DRIVERS_SHOWN]),
            unusual=assessment.unusual,
            residues=(first_residue, len(self.residues.rows)),
            contacts=(first_contact, len(self.contacts.rows)),
            pymol=[viewers.pymol(name, group) for name, group in groups.items()],
            chimerax=[viewers.chimerax(name, group) for name, group in groups.items()],
            unselectable=sum(not viewers.writable(name) for name in names),
            copies=any(re.search(r"-\d+$", r.chain) for r in energies),
            counts=counts,
        )
        return slug

    def _slug(self, row: calls.Row) -> str:
        """Readable, and the same in every build; the digest tells apart equal names in different folders."""
        words = re.sub(r"[^a-z0-9]+", "-", f"{stem(row.file)} {row.chains}".lower()).strip("-")[:60]
        digest = hashlib.sha256(f"{row.file} {row.chains}".encode()).hexdigest()
        slug = f"{words or 'interface'}-{digest[:6]}"
        while slug in self.items:
            slug += "_"
        return slug
