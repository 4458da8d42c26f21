"""The call on each interface: the rows of `classify` and of `interface-screen`."""

from typing import Any, NamedTuple

from reportgen.structure.batch import OK, Measured, Outcome
from reportgen.structure.classification.classifier import Assessment, Model
from reportgen.structure.classification.descriptors import describe
from reportgen.structure.interface import Interface
from reportgen.structure.screening import quality

MANY_CLASHES = 3
LOW_PLDDT = 70
MANY_MISSING = 0.1
FLAGS = ("clashes", "low pLDDT", "missing atoms", "homomer", "unlike training data")


class Examined(NamedTuple):
    """All that a call needs of an interface, whichever model is then applied."""

    descriptors: dict[str, float]
    buried_area: int  # Å², summed over both sides
    contacts: int
    clashes: int
    plddt: float | None
    missing: float  # the share of heavy atoms that the residues in contact lack
    homomer: bool


class Row(NamedTuple):
    """The columns of `classify`."""

    file: str
    chains: str | None
    call: str | None = None
    probability: float | None = None
    status: str = OK
    flags: str | None = None
    buried_area: int | None = None
    contacts: int | None = None
    clashes: int | None = None
    plddt: float | None = None

    @property
    def flag_names(self) -> list[str]:
        return self.flags.split("; ") if self.flags else []


class Call(NamedTuple):
    row: Row
    assessment: Assessment


def examine(interface: Interface) -> Examined:
    plddt = quality.interface_plddt(interface)
    return Examined(
        descriptors=describe(interface),
        buried_area=round(float(sum(areas.sum() for areas in interface.buried))),
        contacts=interface.contact_count,
        clashes=quality.clashes(interface),
        plddt=None if plddt is None else round(plddt, 1),
        missing=round(quality.missing_share(interface), 3),
        homomer=interface.homomer,
    )


def call_of(file: str, measured: Measured[Any], examined: Examined, model: Model) -> Call:
    [assessment] = model.assess([examined.descriptors])
    raised = {
        "clashes": examined.clashes >= MANY_CLASHES,
        "low pLDDT": examined.plddt is not None and examined.plddt < LOW_PLDDT,
        "missing atoms": examined.missing > MANY_MISSING,
        "homomer": examined.homomer,
        "unlike training data": assessment.unlike_training,
    }
    probability = round(float(assessment.probability), 4)
    row = Row(
        file=file,
        chains=measured.chains,
        call="obligate" if probability >= 0.5 else "transient",
        probability=probability,
        flags="; ".join(flag for flag in FLAGS if raised[flag]),
        buried_area=examined.buried_area,
        contacts=examined.contacts,
        clashes=examined.clashes,
        plddt=examined.plddt,
    )
    return Call(row, assessment)


def row_without_interface(outcome: Outcome[Any], chains: str | None) -> Row:
    return Row(outcome.file, chains, status=outcome.reason)
