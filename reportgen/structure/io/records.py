"""A file's atom records before any is judged: what the PDB and mmCIF parsers both return."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import spans
from reportgen.core.errors import InputError
from reportgen.structure.annotations import Annotations
from reportgen.structure.limits import MAX_COORDINATE
from reportgen.structure.source import Assemblies, Header

TRUNCATED = "Download or copy it again"


class Records(NamedTuple):
    """Atoms in runs. A run is consecutive records with the same residue name, number, chain and model.

    Per atom: `name`, `alternate` and `occupancy` (all bytes), `b_factor`, `xyz`, and its serial `record`;
    and `plddt`, if the file says what its confidence is.
    Per run: `first_record` and `size` in atoms; the residue's `name`, `number` and `insertion`; `chain` and
    `segment`; `unit`, the name under which assemblies list it; `hetero`; `model`; and `piece`, which rises at
    each TER.
    """

    atoms: Annotations
    runs: Annotations

    def run_of_atom(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.runs)), self.runs.size)

    def with_runs(self, runs: np.ndarray) -> "Records":
        """These runs, with their atoms."""
        first_atom = np.cumsum(self.runs.size) - self.runs.size
        return Records(self.atoms.take(spans(first_atom[runs], self.runs.size[runs])), self.runs.take(runs))

    def gathered(self, kept: np.ndarray, owner: np.ndarray) -> "Records":
        """The `kept` atoms, where those of each run have moved to the run that is its `owner`."""
        owners = owner[self.run_of_atom()[kept]]
        sizes = np.bincount(owners, minlength=len(self.runs))
        return Records(self.atoms.take(kept[np.argsort(owners, kind="stable")]), self.runs.set(size=sizes))


class Parsed(NamedTuple):
    records: Records
    header: Header
    parents: dict[str, str]  # of modified residues
    open_end: str  # if nothing follows the last atom: the line that would close the file
    later_blocks: int = 0  # further data blocks of an mmCIF file that hold atoms, which are not read


def numbers(fields: np.ndarray) -> np.ndarray:
    """Byte strings as floats; NaN for those that are not numbers."""
    if not len(fields):
        return np.zeros(0)
    letters = np.maximum(fields[:, None].view(np.uint8), ord(" "))
    line = np.column_stack([letters, np.full(len(fields), ord(","), np.uint8)]).tobytes()[:-1]
    try:
        return np.loadtxt([line], delimiter=",", comments=None).reshape(len(fields))
    except ValueError:
        distinct, index = np.unique(fields, return_inverse=True)
        return np.array([_number(field) for field in distinct.tolist()])[index]


def _number(field: bytes) -> float:
    """CIF allows a standard uncertainty after a number, as in `1.234(5)`."""
    try:
        return float(field.partition(b"(")[0])
    except ValueError:
        return np.nan


def words(fields: np.ndarray) -> np.ndarray:
    """Byte strings as text, without the blanks around them."""
    return np.char.strip(fields).astype(str)


def or_fault(read: Callable[[], Assemblies]) -> Assemblies | InputError:
    try:
        return read()
    except InputError as error:
        return error.with_traceback(None)


def check_coordinates(xyz: np.ndarray, line_of: Callable[[int], int]) -> None:
    sound = np.abs(xyz) < MAX_COORDINATE
    if not sound.all():
        cause = f"an atom's coordinates are not three numbers below {MAX_COORDINATE:,.0f} Å"
        remedy = "Check that the columns are in place, or export the file again"
        raise InputError(cause, remedy, line=line_of(int(np.argmin(sound.all(axis=1)))))


def stops_early(closing: str) -> InputError:
    remedy = f"{TRUNCATED}; if it is complete, add a last line that says {closing}"
    return InputError("is truncated: it stops among its atoms", remedy)
