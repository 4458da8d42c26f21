"""The call on each interface: the rows of `classify` and of `interface-screen`.

The entry's own records come first, then the reasons to give no call, then the model.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from reportgen.structure.batch import NO_CALL, OK, Measured, Outcome, Prediction
from reportgen.structure.classification.classifier import Assessment, Model
from reportgen.structure.classification.descriptors import describe
from reportgen.structure.classification.labels import CRYSTAL
from reportgen.structure.hot_spots.chemistry import BEYOND_ALANINE
from reportgen.structure.interface import Interface
from reportgen.structure.predictions import confidence
from reportgen.structure.predictions.confidence import Confidence
from reportgen.structure.screening import quality

GRAZE = 250  # Å²; the smallest interface that the bundled model was fitted to buries about 300
HEAP, HEAP_SHARE = 10, 0.03  # clashes, and per contact; good predictions reach 0.02 before they are relaxed
SHORT_PEPTIDE = 8  # residues; the bundled model takes real complexes of shorter ones for crystal contacts
MANY_CLASHES = 3
LOW_PLDDT = 70
MANY_MISSING, MOST_MISSING = 0.1, 0.3  # bare backbones lack about half of their atoms
FLAGS = (
    "clashes",
    "low pLDDT",
    "missing atoms",
    "homomer",
    "unlike training data",
    "entry and model disagree",
    "held by other contacts",
    "uncertain prediction",
    "no PAE",
)


class Examined(NamedTuple):
    """All that a call needs of an interface, whichever model is then applied."""

    descriptors: dict[str, float]
    buried_area: int  # Å², summed over both sides
    contacts: int
    clashes: int
    plddt: float | None
    pdockq: float | None
    missing: float  # the share of heavy atoms that the residues in contact lack
    backbone_only: bool  # a side has no atom beyond Cβ, as a design has before it is given a sequence
    homomer: bool
    shorter_side: int  # in residues
    may_be_in_crystal: bool  # its file names a crystal, or nothing at all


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
    biological: float | None = None
    assembly: int | None = None
    copies: int | None = None
    job: str | None = None
    predictor: str | None = None
    rank: int | None = None
    models: int | None = None  # that have this interface
    models_in_job: int | None = None
    iptm: float | None = None
    ipsae: float | None = None
    pdockq: float | None = None
    lis: float | None = None
    missing_files: str | None = None

    @property
    def is_real(self) -> bool:
        """Whether it has a call, and not that of a crystal contact."""
        return self.call not in (None, CRYSTAL)

    @property
    def flag_names(self) -> list[str]:
        return self.flags.split("; ") if self.flags else []


class Call(NamedTuple):
    row: Row
    assessment: Assessment | None  # None where there is no call


def examine(interface: Interface) -> Examined:
    plddt, header = quality.interface_plddt(interface), interface.receptor.source.header
    return Examined(
        descriptors=describe(interface),
        buried_area=round(float(sum(areas.sum() for areas in interface.buried))),
        contacts=interface.contact_count,
        clashes=quality.clashes(interface),
        plddt=None if plddt is None else round(plddt, 1),
        pdockq=None if plddt is None else confidence.pdockq_of(interface),
        missing=round(quality.missing_share(interface), 3),
        backbone_only=not all(BEYOND_ALANINE[side.kind].any() for side in interface.sides),
        homomer=interface.homomer,
        shorter_side=min(len(side.chain) for side in interface.sides),
        may_be_in_crystal=header.may_be_crystal,
    )


def calls_of(outcome: Outcome[Any], examined: Sequence[Examined], model: Model) -> list[Call]:
    """A call for each interface of a file. The model's crystal contacts get a second look in that context."""
    interfaces = list(zip(outcome.interfaces, examined))
    found = [_call_alone(outcome.file, *interface, model) for interface in interfaces]
    complex_of = _complexes(one.sides for one, call in zip(outcome.interfaces, found) if call.row.is_real)
    for index, (measured, one) in enumerate(interfaces):
        row, assessment = found[index]
        if row.call == CRYSTAL and measured.verdict is None and assessment:
            first, second = (side[0] for side in measured.sides)
            if second in complex_of.get(first, ()):
                flags = _joined(dict.fromkeys([*row.flag_names, "held by other contacts"], True))
                found[index] = Call(row._replace(call=assessment.kind, flags=flags), assessment)
            elif one.shorter_side < SHORT_PEPTIDE:
                cause = "so short a peptide cannot be told from a crystal contact"
                found[index] = _no_call(outcome.file, measured, one, cause)
    return found


def _complexes(real_interfaces: Iterable[list[list[str]]]) -> dict[str, set[str]]:
    """For each chain, all that real interfaces join to it. A contact between two of those is real too.

    So an antibody's light chain is part of the complex, however little of the antigen it holds.
    """
    complex_of: dict[str, set[str]] = {}
    for receptor, ligand in real_interfaces:
        joined = {member for chain in receptor + ligand for member in complex_of.get(chain, [chain])}
        complex_of.update(dict.fromkeys(joined, joined))
    return complex_of


def _no_call(file: str, measured: Measured[Any], examined: Examined, cause: str) -> Call:
    row = _measured_row(file, measured, examined)
    flags = _joined(_quality_flags(measured, examined))
    return Call(row._replace(status=f"{NO_CALL}: {cause}", flags=flags), None)


def _call_alone(file: str, measured: Measured[Any], examined: Examined, model: Model) -> Call:
    [assessment] = model.assess([examined.descriptors])
    if measured.verdict != CRYSTAL and (cause := _reason_for_no_call(measured, examined)):
        row, _ = _no_call(file, measured, examined, cause)
        # A model that never asks whether an interface is real keeps its score for every one.
        return Call(
            row._replace(probability=assessment.probability) if model.biological is None else row, None
        )
    call = _call(measured, examined, assessment)
    judged = assessment.biological is not None and examined.buried_area >= GRAZE
    disagrees = measured.verdict is not None and (measured.verdict == CRYSTAL) != (assessment.call == CRYSTAL)
    raised = _quality_flags(measured, examined) | {
        "homomer": examined.homomer and call != CRYSTAL and not model.saw_transient_homomer,
        "unlike training data": assessment.unlike_training and measured.verdict != CRYSTAL,
        "entry and model disagree": judged and disagrees,
        "uncertain prediction": measured.confidence is not None
        and not confidence.is_sure(measured.confidence),
    }
    row = _measured_row(file, measured, examined)._replace(
        call=call, probability=assessment.probability, biological=assessment.biological, flags=_joined(raised)
    )
    return Call(row, assessment)


def _is_predicted(measured: Measured[Any], examined: Examined) -> bool:
    return measured.prediction is not None or examined.plddt is not None


def _call(measured: Measured[Any], examined: Examined, assessment: Assessment) -> str:
    """The model decides whether an interface is a crystal contact only where nothing else tells."""
    if measured.verdict == CRYSTAL:
        return CRYSTAL
    if measured.verdict or _is_predicted(measured, examined) or not examined.may_be_in_crystal:
        return assessment.kind
    return assessment.call


def _reason_for_no_call(measured: Measured[Any], examined: Examined) -> str:
    if measured.prediction and measured.confidence == Confidence():
        missing = ", ".join(measured.prediction.missing)
        return f"the predictor's confidence is unknown{f', as {missing} is missing' if missing else ''}"
    if measured.confidence and (doubt := confidence.doubt(measured.confidence)):
        return f"the predictor has no confidence in it ({doubt})"
    if examined.plddt is not None and examined.plddt < confidence.LEAST_PLDDT:
        return f"the predictor has no confidence in it (pLDDT {examined.plddt:g})"
    alone = None if measured.prediction else examined.plddt
    if alone is not None and (doubt := confidence.doubt_from_coordinates(alone, examined.pdockq or 0)):
        return f"a prediction with no files of scores beside it, and too weak without them ({doubt})"
    if examined.backbone_only or examined.missing > MOST_MISSING:
        return "its side chains are missing"
    if examined.clashes >= max(HEAP, HEAP_SHARE * examined.contacts):
        return f"the chains run into each other ({examined.clashes} clashes)"
    if examined.buried_area < GRAZE:
        return f"the chains only graze ({examined.buried_area} Å² buried)"
    return ""


def _quality_flags(measured: Measured[Any], examined: Examined) -> dict[str, bool]:
    has_pae = measured.confidence is not None and measured.confidence.ipsae is not None
    return {
        "clashes": examined.clashes >= MANY_CLASHES,
        "low pLDDT": examined.plddt is not None and examined.plddt < LOW_PLDDT,
        "missing atoms": examined.missing > MANY_MISSING,
        "no PAE": _is_predicted(measured, examined) and not has_pae,
    }


def _joined(raised: dict[str, bool]) -> str:
    return "; ".join(flag for flag in FLAGS if raised.get(flag))


def _measured_row(file: str, measured: Measured[Any], examined: Examined) -> Row:
    row = Row(
        file=file,
        chains=measured.chains,
        buried_area=examined.buried_area,
        contacts=examined.contacts,
        clashes=examined.clashes,
        plddt=examined.plddt,
        assembly=measured.assembly,
        copies=measured.copies,
        models=measured.agreeing,
        pdockq=examined.pdockq,
    )
    return _of_job(row, measured.prediction, measured.confidence)


def row_without_interface(outcome: Outcome[Any], chains: str | None) -> Row:
    chains, scores = outcome.apart or (chains, None)
    return _of_job(Row(outcome.file, chains, status=outcome.reason), outcome.prediction, scores)


def _of_job(row: Row, prediction: Prediction | None, scores: Confidence | None) -> Row:
    if scores is not None:
        row = row._replace(iptm=scores.iptm, ipsae=scores.ipsae, lis=scores.lis)
    if prediction is None:
        return row
    return row._replace(
        job=prediction.job,
        predictor=prediction.predictor,
        rank=prediction.rank,
        models_in_job=prediction.models,
        missing_files="; ".join(prediction.missing) or None,
    )
