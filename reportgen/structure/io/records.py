"""A file's atom records before any is judged: what the PDB and mmCIF parsers both return."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import spans
from reportgen.core.errors import InputError
from reportgen.structure.atoms import text

MAX_ATOMS = 1_500_000  # a human ribosome has 240,000
MAX_COORDINATE = 100_000.0  # Å
TRUNCATED = "Download or copy it again"


class Records(NamedTuple):
    """Atoms in runs. A run is consecutive records with the same residue name, number, chain and model."""

    # Per atom
    name: np.ndarray  # S4
    alternate: np.ndarray  # a byte; 0 for none
    occupancy: np.ndarray  # as text, since only alternates need it
    b_factor: np.ndarray
    xyz: np.ndarray
    # Per run
    size: np.ndarray
    labels: np.ndarray  # `atoms.RESIDUE_FIELDS`
    chain: np.ndarray  # bytes
    unit: np.ndarray  # the name under which assemblies list the run
    hetero: np.ndarray
    model: np.ndarray  # equal chain names in different models are different chains
    piece: np.ndarray  # the same for chains without a name, which TER records divide

    def with_atoms(self, atoms: np.ndarray) -> "Records":
        return self._replace(**{field: getattr(self, field)[atoms] for field in self._fields[:5]})

    def with_runs(self, runs: np.ndarray) -> "Records":
        return self._replace(**{field: getattr(self, field)[runs] for field in self._fields[5:]})

    def take(self, runs: np.ndarray) -> "Records":
        """These runs, with their atoms."""
        return self.with_atoms(spans((np.cumsum(self.size) - self.size)[runs], self.size[runs])).with_runs(
            runs
        )


class Copies(NamedTuple):
    """A part of an assembly: some units, and the operators (k × 3 × 4) that place copies of them."""

    units: list[bytes]
    operators: np.ndarray


class Parsed(NamedTuple):
    records: Records
    method: bytes  # the experiment that the file names, if any, in capitals
    parents: Callable[[], dict[bytes, bytes]]  # of modified residues
    assembly: Callable[[int], list[Copies] | None]  # None if the file describes no assembly at all
    open_end: str  # if nothing follows the last atom: the line that would close the file


def check_atom_count(count: int, what: str = "has") -> None:
    if count > MAX_ATOMS:
        raise InputError(
            f"{what} more than the limit of {MAX_ATOMS:,} atoms", "Keep only the chains you need"
        )


def stops_early(closing: str) -> InputError:
    remedy = f"{TRUNCATED}; if it is complete, add a last line that says {closing}"
    return InputError("is truncated: it stops among its atoms", remedy)


def no_such_assembly(number: int, described: list[bytes]) -> InputError:
    return InputError(f"has no assembly {number}", f"It describes {', '.join(map(text, described[:30]))}")


def windows(content: bytes, starts: np.ndarray, width: int) -> np.ndarray:
    """The `width` bytes from each start, as strings. `content` must reach that far."""
    return np.ndarray(len(content) - width + 1, f"S{width}", content, strides=(1,))[starts]


def characters(strings: np.ndarray) -> np.ndarray:
    """Contiguous strings as a matrix of bytes that shares their memory."""
    return strings.view(np.uint8).reshape(len(strings), strings.itemsize)


def run_sizes(starts: np.ndarray, end: int) -> np.ndarray:
    return np.concatenate([starts[1:], [end]]) - starts


def check_coordinates(xyz: np.ndarray, line_of: Callable[[int], int]) -> None:
    if not (xyz.min() > -MAX_COORDINATE and xyz.max() < MAX_COORDINATE):
        atom = int(np.argmin((np.abs(xyz) < MAX_COORDINATE).all(axis=1)))
        cause = f"an atom's coordinates are not three numbers below {MAX_COORDINATE:,.0f} Å"
        raise InputError(
            cause, "Check that the columns are in place, or export the file again", line=line_of(atom)
        )
