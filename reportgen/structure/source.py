"""What a file says beyond the atoms of its protein."""

from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.structure.annotations import Annotations

# Two of the counts.
JOINED_MODELS = "models joined as one assembly"
LATER_BLOCKS = "later data blocks left out"


class Copies(NamedTuple):
    """A part of an assembly: some units (chains), and the operators (k × 4 × 4) that place copies of them."""

    units: list[str]
    operators: np.ndarray


Assemblies = dict[int, list[Copies]]


class Header(NamedTuple):
    format: str  # PDB or mmCIF
    method: str  # the experiment that the file names, if any, in capitals
    assemblies: Assemblies | InputError  # damaged records stop only those who need them
    joined_files: bool = False  # its models are files joined end to end, with END and no MODEL lines
    is_assembly: bool = False  # it is the archive's file of one assembly, such as 1abc.pdb1

    @property
    def experimental(self) -> bool:
        return self.crystal or "MICROSCOPY" in self.method or "NMR" in self.method

    @property
    def crystal(self) -> bool:
        return "DIFFRACTION" in self.method or "CRYSTALLOGRAPHY" in self.method

    @property
    def may_be_crystal(self) -> bool:
        """Whether it names a crystal, or no experiment at all."""
        return self.crystal or not self.method


class Source(NamedTuple):
    header: Header
    counts: dict[str, int]  # of what the file held and what was left out
    residues: (
        Annotations  # all that it lists, ligands too, as `io.records.Records.runs`; `size` in heavy atoms
    )
