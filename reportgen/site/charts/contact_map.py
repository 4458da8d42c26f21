"""The pairs of residues that touch across an interface, coloured by their energy."""

from collections.abc import Mapping, Sequence
from typing import Any

from reportgen.core.tables.table import Table
from reportgen.site.plots import Axis, Mark, Plot, box

STRONG, WEAK = 1.0, 0.2  # kcal/mol
HALF_CELL = 0.45
LEGEND = {
    "c1": "−1 kcal/mol or less",
    "c1 faint": "−1 to −0.2",
    "c7 band": "near zero",
    "c2 hollow": "+0.2 or more",
}
Residues = Sequence[Mapping[str, Any]]


def _style(energy: float) -> str:
    if energy <= -WEAK:
        return "c1" if energy <= -STRONG else "c1 faint"
    return "c2 hollow" if energy >= WEAK else "c7 band"


def _axis(residues: Residues, down: bool) -> Axis:
    styles = ["strong" if residue["hot_spot"] else "" for residue in residues]
    return Axis.of_names([residue["label"] for residue in residues], styles, down)


def plot(down: Residues, across: Residues, contacts: Table, band: Sequence[int] = ()) -> Plot:
    """The columns in `band`, or all of them, and the rows that touch them.

    A residue has a `label` and `hot_spot`. A contact has its `row`, its `column`, its `energy`, and in
    a prediction its `pae` and whether it is `confident`.
    """
    band = band or range(len(across))
    shown = [contact for contact in contacts.records() if contact["column"] in band]
    rows = sorted({contact["row"] for contact in shown})
    marks, confident = [], []
    for contact in shown:
        x, y, energy = band.index(contact["column"]), rows.index(contact["row"]), contact["energy"]
        label = f"{down[contact['row']]['label']} with {across[contact['column']]['label']}: {energy}"
        if contact.get("pae") is not None:
            label += f" (PAE {contact['pae']} Å)"
        cell = box(x - HALF_CELL, x + HALF_CELL, y - HALF_CELL, y + HALF_CELL)
        marks.append(Mark("area", [cell], _style(energy), label))
        if contact.get("confident"):
            confident.append((x, y))
    description = f"{len(marks)} contacts between {len(rows)} and {len(band)} residues"
    legend = [Mark("area", [], style, text) for style, text in LEGEND.items()]
    if confident:
        marks += [Mark("dots", [confident], "paper", width=7), Mark("dots", [confident], "c8", width=4)]
        legend.append(Mark("dots", [], "c8", "confident"))
    axes = _axis([across[k] for k in band], False), _axis([down[k] for k in rows], True)
    return Plot("grid", description, *axes, marks, legend)
