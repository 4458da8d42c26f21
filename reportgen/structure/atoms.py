"""A protein structure as arrays: one per atom property, one per residue property."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from reportgen.core.arrays import spans
from reportgen.core.errors import InputError
from reportgen.structure.annotations import Annotations
from reportgen.structure.parameters import AMINO_ACID_OF_TYPE, ATOMS, HEAVY_SLOTS, LETTERS
from reportgen.structure.source import Source

T = TypeVar("T")
UNNAMED_CHAIN = "_"


def distinct_names(given: list[str]) -> list[str]:
    """Further chains that are called A become A-2, A-3 and so on, past any name that is taken."""
    taken, count, names = set(given), Counter[str](), []
    for name in given:
        count[name] += 1
        while count[name] > 1 and f"{name}-{count[name]}" in taken:
            count[name] += 1
        names.append(f"{name}-{count[name]}" if count[name] > 1 else name)
    return names


def no_such_chain(name: str, chains: Sequence[str]) -> InputError:
    shown = ", ".join(chains[:30]) + (", …" if len(chains) > 30 else "")
    return InputError(f"has no protein chain '{name}'", f"Its protein chains are {shown}")


def _integer(word: str) -> int | str:
    return int(word) if word.removeprefix("-").isdecimal() else word


class Structure:
    """The heavy atoms of the protein chains: one conformer, under standard names, chain after chain.

    `atoms` holds `xyz` (n × 3, Å), `b_factor`, `kind` (a row of `parameters.ATOMS`), `residue` (an index) and
    `record` (which of the file's atom records it is, from 0).
    `residues` holds `chain` (an index into `chains`), the file's `name`, `number` and `insertion` code, and
    `position` (a row of `source.residues`).
    Both take further annotations, which follow their atoms and residues through every selection. The
    readers add `plddt` per atom where a file declares it; a symmetry copy has its `operator` per residue.
    """

    def __init__(
        self, atoms: Annotations, residues: Annotations, chains: Sequence[str], source: Source
    ) -> None:
        self.atoms, self.residues, self.chains, self.source = atoms, residues, tuple(chains), source
        self.xyz, self.b_factor, self.kind = atoms.xyz, atoms.b_factor, atoms.kind
        self.residue, self.chain, self.counts = atoms.residue, residues.chain, source.counts
        self._derived: dict[object, Any] = {}

    def annotate_atoms(self, **arrays: np.ndarray) -> "Structure":
        """A copy with these annotations added or replaced."""
        return Structure(self.atoms.set(**arrays), self.residues, self.chains, self.source)

    def annotate_residues(self, **arrays: np.ndarray) -> "Structure":
        return Structure(self.atoms, self.residues.set(**arrays), self.chains, self.source)

    def counted(self, counts: dict[str, int]) -> "Structure":
        """A copy with these counts added or replaced."""
        source = self.source._replace(counts=self.counts | counts)
        return Structure(self.atoms, self.residues, self.chains, source)

    @property
    def predicted(self) -> bool:
        """Whether it may be a prediction: its file names no experiment."""
        return not self.source.header.experimental

    def __len__(self) -> int:
        return len(self.xyz)

    def __repr__(self) -> str:
        return f"<Structure: chains {', '.join(self.chains)}; {len(self.chain)} residues; {len(self)} atoms>"

    @cached_property
    def starts(self) -> np.ndarray:
        """Where each residue's atoms start, and where the last one's end."""
        return np.searchsorted(self.residue, np.arange(len(self.chain) + 1))

    @cached_property
    def chain_starts(self) -> np.ndarray:
        """Where each chain's residues start, and where the last one's end."""
        return np.searchsorted(self.chain, np.arange(len(self.chains) + 1))

    @cached_property
    def first_atoms(self) -> np.ndarray:
        """Where each chain's atoms start, and where the last one's end."""
        return self.starts[self.chain_starts]

    @cached_property
    def chain_atoms(self) -> list[slice]:
        bounds = self.first_atoms.tolist()
        return list(map(slice, bounds, bounds[1:]))

    @cached_property
    def residue_type(self) -> np.ndarray:
        """Indices into `parameters.RESIDUE_TYPES`, which tell the protonation states of histidine apart."""
        return self.kind[self.starts[:-1]] // HEAVY_SLOTS

    @cached_property
    def amino_acid(self) -> np.ndarray:
        """Indices into `parameters.AMINO_ACIDS`."""
        return AMINO_ACID_OF_TYPE[self.residue_type]

    @cached_property
    def sequences(self) -> list[str]:
        """One-letter codes of the residues that have coordinates, per chain."""
        letters = np.frombuffer(LETTERS.encode(), np.uint8)[self.amino_acid].tobytes().decode()
        return [letters[start:end] for start, end in zip(self.chain_starts, self.chain_starts[1:])]

    @property
    def atom_name(self) -> np.ndarray:
        return ATOMS.name[self.kind]

    @property
    def element(self) -> np.ndarray:
        return ATOMS.element[self.kind]

    def identify(self, residues: np.ndarray | slice = slice(None)) -> list[tuple[str, int | str, str, str]]:
        """The author's chain, number, insertion code and name. A number that is not decimal stays text."""
        columns = self.chain, self.residues.number, self.residues.insertion, self.residues.name
        return [
            (self.chains[chain], _integer(number), insertion, name)
            for chain, number, insertion, name in zip(*(column[residues].tolist() for column in columns))
        ]

    def derived(self, function: Callable[["Structure"], T]) -> T:
        """`function(self)`, computed once however many interfaces these chains are part of."""
        if function not in self._derived:
            self._derived[function] = function(self)
        return self._derived[function]

    def select(self, names: Sequence[str]) -> "Structure":
        """These chains, in this order."""
        for name in names:
            if name not in self.chains:
                raise no_such_chain(name, self.chains)
        return self.take_chains(np.array([self.chains.index(name) for name in names]), names)

    def take_chains(self, picked: np.ndarray, names: Sequence[str]) -> "Structure":
        """The chains with these indices, which may repeat, under these names."""
        lengths = np.diff(self.chain_starts)[picked]
        residues = spans(self.chain_starts[picked], lengths)
        sizes = self.starts[residues + 1] - self.starts[residues]
        atoms = spans(self.starts[residues], sizes)
        return Structure(
            self.atoms.take(atoms).set(residue=np.repeat(np.arange(len(residues)), sizes)),
            self.residues.take(residues).set(chain=np.repeat(np.arange(len(picked)), lengths)),
            names,
            self.source,
        )
