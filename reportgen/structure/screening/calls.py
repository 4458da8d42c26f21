"""Obligate or transient, for each interface of a batch: the rows of `classify` and of `interface-screen`."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from reportgen.structure.batch import OK, Outcome
from reportgen.structure.classification.classifier import Assessment, Model
from reportgen.structure.classification.descriptors import describe
from reportgen.structure.interface import Interface
from reportgen.structure.screening import measures, quality

COLUMNS = (
    "file",
    "chains",
    "call",
    "probability",
    "status",
    "flags",
    "buried_area",
    "contacts",
    "clashes",
    "plddt",
)
RESIDUE_COLUMNS = (*measures.RESIDUE_COLUMNS, "buried_area")
MANY_CLASHES = 3
LOW_PLDDT = 70
MANY_MISSING = 0.1
FLAGS = {
    "clashes": f"At least {MANY_CLASHES} pairs of atoms across the interface are within {quality.CLASH} Å.",
    "low pLDDT": f"The residues in contact have a mean pLDDT under {LOW_PLDDT}, so the pose may be wrong.",
    "missing atoms": f"The residues in contact lack over {MANY_MISSING:.0%} of their heavy atoms.",
    "homomer": "The same protein is on both sides. The bundled model saw no transient homomer, so its call "
    "on one rests on no transient example.",
    "unlike training data": "The interface lies outside the range that the model was fitted to.",
}


class Call(NamedTuple):
    """A row of `COLUMNS` and, if it is an interface, what stands behind it."""

    row: dict[str, Any]
    values: dict[str, Any] | None = None
    assessment: Assessment | None = None


def examine(interface: Interface) -> dict[str, Any]:
    """All that a call needs, whichever model is then applied."""
    plddt = quality.interface_plddt(interface)
    return {
        "descriptors": describe(interface),
        "buried_area": round(float(sum(areas.sum() for areas in interface.buried))),
        "contacts": interface.contact_count,
        "clashes": quality.clashes(interface),
        "plddt": None if plddt is None else round(plddt, 1),
        "missing": round(quality.missing_share(interface), 3),
        "homomer": interface.homomer,
    }


def examine_with_energies(interface: Interface) -> dict[str, Any]:
    """The same, and what a page shows: the totals, and the residues and pairs of residues in contact."""
    residues = []
    for which, (side, touching) in enumerate(zip(interface.sides, interface.touching_residues)):
        areas = measures.rounded(np.bincount(side.residue, interface.buried[which])[touching], 1)
        rows = measures.residue_rows(interface, which, touching, 2)
        residues += [[*row, area] for row, area in zip(rows, areas)]
    # A pair is a position among each side's residues in contact, and its energy.
    cells = interface.touching_pairs
    pairs = [listed.searchsorted(found).tolist() for listed, found in zip(interface.touching_residues, cells)]
    pairs.append(measures.rounded(interface.electrostatic[cells] + interface.desolvation[cells], 2))
    return examine(interface) | measures.totals(interface) | {"residues": residues, "pairs": pairs}


def calls_of(file: str, chains: str | None, outcome: Outcome, model: Model) -> Iterator[Call]:
    """A call per interface of a file that `examine` measured, or else one row that says why there is none."""
    if outcome.status != OK:
        yield Call(dict.fromkeys(COLUMNS) | {"file": file, "chains": chains, "status": outcome.reason})
        return
    for values, assessment in zip(outcome.values, model.assess([v["descriptors"] for v in outcome.values])):
        raised = {
            "clashes": values["clashes"] >= MANY_CLASHES,
            "low pLDDT": values["plddt"] is not None and values["plddt"] < LOW_PLDDT,
            "missing atoms": values["missing"] > MANY_MISSING,
            "homomer": values["homomer"],
            "unlike training data": assessment.unlike_training,
        }
        probability = round(float(assessment.probability), 4)
        found = values | {
            "file": file,
            "call": "obligate" if probability >= 0.5 else "transient",
            "probability": probability,
            "status": OK,
            "flags": "; ".join(flag for flag in FLAGS if raised[flag]),
        }
        yield Call({column: found[column] for column in COLUMNS}, values, assessment)
