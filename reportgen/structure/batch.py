"""From files to typed records: the one cached, parallel path behind every command that reads structures."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar, get_type_hints

import numpy as np

from reportgen.core.cache import Cache
from reportgen.core.errors import InputError
from reportgen.core.files import PathLike, read_bytes
from reportgen.core.typed import restorer
from reportgen.core.workers import Workers
from reportgen.structure.atoms import Structure
from reportgen.structure.interface import TOUCHING, Interface
from reportgen.structure.io.readers import MAX_BYTES, parse_structure
from reportgen.structure.neighbours import pairs_within

OK, NO_INTERFACE, NO_CALL, ERROR = "ok", "no interface", "no call", "error"
V = TypeVar("V")
# A function of a module. Its return annotation, a record that `core.typed` can restore, says what is cached.
Measure = Callable[[Interface], V]


class Task(NamedTuple):
    path: PathLike
    chains: str | None = None  # as "A,B:C"; None for each pair of chains that touch
    assembly: int | None = None


@dataclass(frozen=True)
class Measured(Generic[V]):
    """One interface, and what the measure made of it."""

    chains: str
    value: V


@dataclass(frozen=True)
class Outcome(Generic[V]):
    """What became of one task. There are no interfaces unless the status is `OK`."""

    file: str
    status: str
    cause: str = ""
    remedy: str = ""
    interfaces: list[Measured[V]] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)  # what was read and left out
    sha256: str = ""  # of the decompressed file, if it could be read

    @property
    def reason(self) -> str:
        """The status with its cause."""
        return f"{self.status}: {self.cause}" if self.cause else self.status

    @property
    def error(self) -> InputError:
        return InputError(self.cause, self.remedy, self.file)

    @property
    def values(self) -> list[dict[str, Any]]:
        return [{"chains": one.chains, **one.value} for one in self.interfaces]  # type: ignore[dict-item]


class _Entry(NamedTuple):
    """What the cache keeps of a task: nothing that depends on where its files lie."""

    status: str
    cause: str
    remedy: str
    counts: dict[str, int]
    interfaces: list[tuple[str, Any]]


def sides_of(chains: str) -> list[list[str]]:
    """The two lists of chain names in `A,B:C`."""
    sides = [[name.strip() for name in side.split(",")] for side in chains.split(":")]
    names = [name for side in sides for name in side]
    if len(sides) != 2 or not all(names):
        raise InputError(f"'{chains}' does not name two groups of chains", "Write them as A:B or A,B:C")
    if len(set(names)) < len(names):
        raise InputError(f"'{chains}' names a chain twice", "Name each chain once")
    return sides


def measure_files(
    tasks: Sequence[Task], measure: Measure[V], workers: Workers, cache: Cache
) -> Iterator[Outcome[V]]:
    """An outcome per task, in order. A file that cannot be used has the status `ERROR` and stops nothing."""
    here = Path.cwd()  # a worker's own folder may be another
    return workers.map(partial(_outcome, here=here, measure=measure, cache=cache), tasks, "structures")


def _outcome(task: Task, here: Path, measure: Measure[V], cache: Cache) -> Outcome[V]:
    file, digest = str(task.path), ""
    try:
        content = read_bytes(here / task.path, MAX_BYTES)
        digest = hashlib.sha256(content).hexdigest()
        options = repr((measure.__module__, measure.__qualname__, task.chains, task.assembly))
        entry = _Entry(*cache.get(digest.encode(), options, lambda: _measure(content, task, measure)))
    except InputError as error:
        cause, remedy = f"line {error.line}: {error.cause}" if error.line else error.cause, error.remedy
    except MemoryError:
        cause, remedy = "out of memory", "Choose fewer chains, or lower --jobs"
    except (ValueError, LookupError, ArithmeticError) as error:  # no file may stop the others
        cause, remedy = f"could not be measured ({error!r})", "Please report this fault"
    else:
        restore = restorer(get_type_hints(measure)["return"])
        interfaces = [Measured(chains, restore(value)) for chains, value in entry.interfaces]
        return Outcome(file, entry.status, entry.cause, entry.remedy, interfaces, entry.counts, digest)
    return Outcome(file, ERROR, cause, remedy, sha256=digest)


def _measure(content: bytes, task: Task, measure: Measure[V]) -> _Entry:
    structure = parse_structure(content, task.assembly)
    entry = partial(_Entry, counts=structure.counts, interfaces=[])
    traces = _traces(structure)
    if task.chains:
        sides = sides_of(task.chains)
        candidates: Iterator[Interface] = iter([Interface(*map(structure.select, sides))])
        needed = [name for side in sides for name in side if name in traces]
    else:
        candidates = _near_pairs(structure, traces)
        needed = traces if len(structure.chains) - len(traces) < 2 else []
        if traces:
            structure.counts["chains of CA atoms only left out"] = len(traces)
    if needed:
        cause = f"only Cα (CA) atoms in chain {', '.join(needed[:10])}"
        return entry(NO_CALL, cause, "Energies and areas need a model with all heavy atoms")
    if interfaces := [(pair.chains, measure(pair)) for pair in candidates if pair.contact_count]:
        return entry(OK, "", "", interfaces=interfaces)
    if len(structure.chains) == 1:
        return entry(NO_INTERFACE, "only one protein chain", "If its partner is a copy, ask for assembly 1")
    which = f"chains {task.chains}" if task.chains else "the chains"
    return entry(NO_INTERFACE, f"{which} do not touch", f"Sides touch when atoms are within {TOUCHING:g} Å")


def _traces(structure: Structure) -> list[str]:
    """The chains with fewer than two atoms per residue."""
    sizes = zip(structure.chains, structure.chain_atoms, np.diff(structure.chain_starts))
    return [name for name, atoms, residues in sizes if atoms.stop - atoms.start < 2 * residues]


def _near_pairs(structure: Structure, without: list[str]) -> Iterator[Interface]:
    """The pairs of chains whose bounding boxes come close enough to touch, in the file's order."""
    starts = [atoms.start for atoms in structure.chain_atoms]
    low = np.minimum.reduceat(structure.xyz, starts) - (TOUCHING + 0.01)
    high = np.maximum.reduceat(structure.xyz, starts)
    usable = ~np.isin(structure.chains, without)
    if len(starts) > 2:
        # The search refuses chains that are heaped on each other, where every pair of them would get a row.
        pairs_within(structure.xyz[starts], structure.xyz, TOUCHING)
    side = lru_cache(16)(lambda chain: structure.select([structure.chains[chain]]))
    for first in np.flatnonzero(usable).tolist():
        near = np.flatnonzero(usable & (low <= high[first]).all(axis=1) & (high >= low[first]).all(axis=1))
        for second in near[near > first].tolist():
            yield Interface(side(first), side(second))
