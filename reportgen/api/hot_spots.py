"""`hotspots`: from files and folders of structures to an estimate for each residue in contact."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from reportgen.api.structures import Batch, Paths, Selection, table_of
from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.tables.table import Table
from reportgen.structure.batch import OK
from reportgen.structure.classification import classifier
from reportgen.structure.classification.labels import CRYSTAL
from reportgen.structure.hot_spots.scan import Scan, scan
from reportgen.structure.interface import Interface
from reportgen.structure.pairs import Choice
from reportgen.structure.predictions.scores import PAE_CUTOFF
from reportgen.structure.screening import calls

if TYPE_CHECKING:
    from concurrent.futures import Executor

CRYSTAL_STATUS = "no hot spots: a crystal contact"


class Scanned(NamedTuple):
    examined: calls.Examined
    scan: Scan | None  # None for a graze


class Row(NamedTuple):
    """The columns of `hotspots`. Those from `call` on are the interface's, as `classify` gives them."""

    file: str
    chains: str | None
    chain: str | None = None
    number: int | str | None = None
    insertion: str | None = None
    residue: str | None = None
    ddg: float | None = None
    hot_spot: bool | None = None
    ddg_low: float | None = None
    ddg_high: float | None = None
    ddg_all_copies: float | None = None
    note: str | None = None
    contacts: int | None = None
    bonds: str | None = None
    partners: str | None = None
    call: str | None = None
    status: str = OK
    flags: str | None = None
    job: str | None = None


def examine_and_scan(interface: Interface) -> Scanned:
    examined = calls.examine(interface)
    return Scanned(examined, scan(interface) if examined.buried_area >= calls.GRAZE else None)


def hot_spot_rows(batch: Batch, model: PathLike | None) -> Iterator[Row]:
    """A row per residue of each interface that has a call. Any other gets one row, whose status says why."""
    if not batch.files:
        raise InputError("nothing to scan", "Give PDB or mmCIF files, or folders of them")
    interface_model = classifier.load(model)
    for outcome in batch.measure(examine_and_scan):
        if not outcome.interfaces:
            yield _interface_row(calls.row_without_interface(outcome, batch.selection.chains))
        examined = [measured.value.examined for measured in outcome.interfaces]
        for measured, call in zip(outcome.interfaces, calls.calls_of(outcome, examined, interface_model)):
            row = _interface_row(call.row)
            found = measured.value.scan
            yield from _residue_rows(row, found) if row.call and found else [row]


def _interface_row(called: calls.Row) -> Row:
    status = CRYSTAL_STATUS if called.call == CRYSTAL else called.status
    return Row(
        called.file, called.chains, call=called.call, status=status, flags=called.flags, job=called.job
    )


def _residue_rows(interface: Row, found: Scan) -> list[Row]:
    """Best first. A crystal contact has no hot spots. It keeps its estimates, as that call can err."""
    rows = [
        interface._replace(
            chain=one.chain,
            number=one.number,
            insertion=one.insertion,
            residue=one.residue,
            ddg=one.ddg,
            hot_spot=one.hot_spot and interface.status == OK,
            ddg_low=one.low,
            ddg_high=one.high,
            ddg_all_copies=one.ddg_all_copies,
            note=one.note,
            contacts=one.contacts,
            bonds=_lost_bonds(found, position),
            partners=found.partners,
        )
        for position, one in enumerate(found.estimates)
    ]
    return sorted(rows, key=lambda row: (row.ddg is None, -(row.ddg or 0)))


def _lost_bonds(found: Scan, position: int) -> str:
    """As in `salt bridge NH1 to D:ASP39 OD1 2.91`, with the residue's own atom first."""
    listed = []
    for bond in found.reasons(position):
        own_atom, other, atom = bond.seen_from(position)
        partner = found.estimates[other]
        name = f"{partner.chain}:{partner.residue}{partner.number}{partner.insertion}"
        listed.append(f"{bond.kind} {own_atom} to {name} {atom} {bond.distance:.2f}")
    return "; ".join(listed)


def hotspots(
    paths: Paths,
    *,
    chains: str | None = None,
    assembly: Choice = None,
    pae_cutoff: float = PAE_CUTOFF,
    all_models: bool = False,
    model: PathLike | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    executor: "Executor | None" = None,
    cache: bool = True,
) -> Table:
    """The table of `reportgen hotspots`, for a file or folder or several. Keywords are its options.

    `ddg` is the estimated change in binding energy on mutation to alanine, in kcal/mol; positive is weaker.
    """
    selection = Selection(chains, assembly, pae_cutoff, all_models)
    return table_of(
        Row._fields, partial(hot_spot_rows, model=model), paths, selection, jobs, scheduler, executor, cache
    )
