"""Which row of a predictor's matrix belongs to each protein residue. Rows go by position, never by number."""

from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.structure.atoms import Structure
from reportgen.structure.parameters import AMINO_ACIDS, CA, HEAVY_SLOTS

STANDARD = [*AMINO_ACIDS, "UNK"]
NUCLEOTIDES = ["A", "C", "G", "U", "N", "DA", "DC", "DG", "DT", "DN"]


class Tokens(NamedTuple):
    of_residue: np.ndarray  # the token of each residue of the structure
    chain: np.ndarray  # the file's chain of each token


def tokens_of(structure: Structure, count: int) -> Tokens:
    """The reading of the file that has `count` tokens.

    A standard residue or nucleotide is one token, and a ligand has one per atom. A modified residue has one
    per atom too, of which its Cα stands for it; but in Boltz-2 it is one token.
    """
    listed, position = structure.source.residues, structure.residues.position
    protein = np.isin(np.arange(len(listed)), position)
    standard = (protein & np.isin(listed.name, STANDARD)) | np.isin(listed.name, NUCLEOTIDES)
    in_polymer = np.isin(listed.chain, listed.chain[standard])
    readings = [np.where(whole, 1, listed.size) for whole in (standard, standard | protein, in_polymer)]
    for sizes in readings:
        if sizes.sum() == count:
            offset = np.minimum(_alpha_carbon_offsets(structure), sizes[position] - 1)
            return Tokens((sizes.cumsum() - sizes)[position] + offset, listed.chain.repeat(sizes))
    raise InputError(
        f"made for another model: it has {count:,} rows, and this one needs {readings[0].sum():,}"
    )


def in_declared_order(tokens: Tokens, declared: np.ndarray) -> np.ndarray:
    """`tokens.of_residue`, for a matrix whose file says to which chain each row belongs."""
    ours, theirs = np.argsort(tokens.chain, kind="stable"), np.argsort(declared, kind="stable")
    if tokens.chain[ours].tolist() != declared[theirs].tolist():
        raise InputError("made for another model: its chains have other names or lengths")
    return theirs[np.argsort(ours)][tokens.of_residue]


def _alpha_carbon_offsets(structure: Structure) -> np.ndarray:
    """How many of each residue's atoms the file lists before its Cα."""
    record, alpha = structure.atoms.record, structure.kind % HEAVY_SLOTS == CA
    first = np.minimum.reduceat(record, structure.starts[:-1])
    offsets = np.zeros(len(first), int)
    offsets[structure.residue[alpha]] = record[alpha] - first[structure.residue[alpha]]
    return offsets
