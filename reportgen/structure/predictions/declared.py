"""What a predictor declares of one model: its PAE, pLDDT and ipTM, checked against the model's atoms."""

from collections.abc import Mapping
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.structure.atoms import Structure
from reportgen.structure.predictions import side_files
from reportgen.structure.predictions.layouts import Model
from reportgen.structure.predictions.side_files import Document
from reportgen.structure.predictions.tokens import STANDARD, in_declared_order, tokens_of

PAE_KEYS = ("pae", "predicted_aligned_error")
PAIR_KEYS = ("chain_pair_iptm", "pair_chains_iptm", "per_chain_pair_iptm", "pairwise_iptm")
EXPECTED = {"pae": PAE_KEYS, "plddt": ("plddt",), "iptm": (*PAIR_KEYS, "iptm", "ptm", "order", "plddt")}
BYTES_PER_CELL = 100  # two indented matrices in full precision take less
PAE_TOLERANCE = 0.11  # Å; a summary and a matrix are rounded apart
PLDDT_TOLERANCE = 0.1  # the typical difference that rounding can explain


class Declared(NamedTuple):
    """Each is None where no side file holds it."""

    pae: np.ndarray | None = None  # Å; [i, j] is the error of residue j when the model is aligned on i
    plddt: np.ndarray | None = None  # per atom
    pair_iptm: dict[tuple[str, str], float] | None = None  # by the names of two protein chains
    overall_iptm: float | None = None  # of all the chains at once
    ranking_confidence: float | None = None  # AlphaFold-Multimer's 0.8 ipTM + 0.2 pTM
    foreign: str | None = None  # a summary that the PAE shows to be another model's, and that was not used

    def annotate(self, structure: Structure) -> Structure:
        """With `plddt` per atom and, for `pae_between`, `pae` and `pae_column` per residue."""
        if self.pae is not None:
            structure = structure.annotate_residues(pae=self.pae, pae_column=np.arange(len(self.pae)))
        if self.plddt is not None:
            return structure.annotate_atoms(plddt=self.plddt)
        return structure if "plddt" in structure.atoms else structure.annotate_atoms(plddt=structure.b_factor)


def pae_between(aligned_on: Structure, placed: Structure) -> np.ndarray:
    """A row per residue of the first and a column per residue of the second, both of an annotated model."""
    return aligned_on.residues.pae[:, placed.residues.pae_column]


def declared_of(structure: Structure, model: Model, contents: Mapping[str, bytes]) -> Declared:
    """From the bytes of the model's side files, by name. A file that does not fit the model is an error."""
    found, most_tokens = Declared(), int(structure.source.residues.size.sum())
    for name, content in reversed(list(contents.items())):  # the PAE before the summary
        with side_files.blaming(name):
            if len(content) > BYTES_PER_CELL * (most_tokens + 100) ** 2:
                raise InputError("made for another model: it is far too large for this one")
            document = side_files.parse(name, content)
            for role in (side.role for side in model.side_files if side.name == name):
                if not document.keys() & EXPECTED[role]:
                    raise InputError(f"holds no '{EXPECTED[role][0]}'")
            given = _of_document(structure, model.key, document)
            if found.pae is not None and not _sums_up(document, found.pae, structure):
                given = Declared(foreign=name)
        found = Declared._make(old if new is None else new for old, new in zip(found, given))
    return found


def _of_document(structure: Structure, key: str, document: Document) -> Declared:
    overall = _score(document.get("iptm"), key)
    return Declared(
        _pae(structure, document),
        _plddt(structure, document),
        _pair_iptm(structure, document, overall),
        overall,
        _score(document.get("iptm+ptm"), key),
    )


def _sums_up(summary: Document, pae: np.ndarray, structure: Structure) -> bool:
    """AlphaFold 3's summary has the least PAE between each two chains, which must be that of the matrix."""
    if "chain_pair_pae_min" not in summary or not np.isin(structure.residues.name, STANDARD).all():
        return True  # a modified residue has further rows, which were dropped
    starts, rows = structure.chain_starts[:-1], _chain_rows(structure)
    least = np.minimum.reduceat(np.minimum.reduceat(pae, starts, axis=0), starts, axis=1)
    stated = np.array(summary["chain_pair_pae_min"], float)[np.ix_(rows, rows)]
    return not (np.abs(least - stated) > PAE_TOLERANCE).any()


def _chain_rows(structure: Structure) -> list[int]:
    """Each protein chain's place among all the file's chains, ligands too."""
    listed = structure.source.residues.chain
    order = list(dict.fromkeys(listed.tolist()))
    return [order.index(name) for name in listed[structure.residues.position[structure.chain_starts[:-1]]]]


def _first(document: Document, keys: tuple[str, ...]) -> Any:
    return next((document[key] for key in keys if key in document), None)


def _within(values: Any, highest: float, what: str) -> np.ndarray:
    array = np.asarray(values, np.float32)
    if not (array.min() >= 0 and array.max() <= highest):
        raise InputError(f"its {what} is not all numbers from 0 to {highest:g}")
    return array


def _score(value: Any, key: str) -> float | None:
    """A number from 0 to 1, alone or listed under the model's name."""
    if isinstance(value, dict):
        if key not in value:
            raise InputError(f"made for another job: it does not list {key}")
        value = value[key]
    return None if value is None else round(_within(value, 1, "ipTM").item(), 6)


def _pae(structure: Structure, document: Document) -> np.ndarray | None:
    if (values := _first(document, PAE_KEYS)) is None:
        return None
    matrix = _within(values, 1000, "PAE").squeeze()
    if matrix.ndim != 2 or len(matrix) != len(matrix.T):
        raise InputError("its PAE is not a square matrix")
    tokens = tokens_of(structure, len(matrix))
    chains = document.get("token_chain_ids")
    rows = tokens.of_residue if chains is None else in_declared_order(tokens, np.array(chains, str))
    return matrix.take(rows, axis=0).take(rows, axis=1)


def _plddt(structure: Structure, document: Document) -> np.ndarray | None:
    """Predictors write the same values as B-factors, which shows up the file of another model of the job."""
    if "atom_plddts" in document:
        values = _within(document["atom_plddts"], 100, "pLDDT")
        if len(values) != structure.source.residues.size.sum():
            raise InputError("made for another model: it has another number of atoms")
        if structure.atoms.record.max() >= len(values):  # hydrogens were added since
            return None
        plddt = values[structure.atoms.record]
    elif "plddt" in document:
        values = _within(document["plddt"], 100, "pLDDT").ravel()
        plddt = values[tokens_of(structure, len(values)).of_residue[structure.residue]]
    else:
        return None
    plddt, written = _in_per_cent(plddt.astype(float)), _in_per_cent(structure.b_factor)
    # Some programs replace the B-factors. Those then do not follow any pLDDT, and prove nothing.
    follows = np.ptp(written) > 0 and np.ptp(plddt) > 0 and np.corrcoef(plddt, written)[0, 1] > 0.3
    if follows and np.median(np.abs(plddt - written)) > PLDDT_TOLERANCE:
        raise InputError("made for another model: its pLDDT is not that in the structure's B-factors")
    return plddt.round(3)


def _in_per_cent(plddt: np.ndarray) -> np.ndarray:
    return 100 * plddt if plddt.max() <= 1 else plddt


def _pair_iptm(
    structure: Structure, document: Document, overall: float | None
) -> dict[tuple[str, str], float] | None:
    """With two chains, the ipTM of the whole is the pair's."""
    chains = len(set(structure.source.residues.chain.tolist()))
    if (values := _first(document, PAIR_KEYS)) is None:
        is_pair = overall is not None and len(structure.chains) == 2 and chains <= 2
        return dict.fromkeys(permutations(structure.chains, 2), overall or 0) if is_pair else None
    matrix = _chain_matrix(values, chains)
    row = dict(zip(structure.chains, _chain_rows(structure)))
    cells = {(a, b): matrix[row[a], row[b]] for a, b in permutations(structure.chains, 2)}
    return {pair: _score(value, "") or 0 for pair, value in cells.items() if not np.isnan(value)}


def _chain_matrix(values: Any, chains: int) -> np.ndarray:
    """From a matrix, Boltz's {"0": {"1": …}} or ColabFold's {"A-B": …}; NaN where there is no value."""
    if isinstance(values, dict) and all("-" in pair for pair in values):
        matrix = np.full((chains, chains), np.nan)
        for pair, value in values.items():
            first, second = (ord(letter) - ord("A") for letter in pair.split("-"))
            matrix[first, second] = value
        return matrix
    if isinstance(values, dict):
        values = [[values[i][j] for j in sorted(values, key=int)] for i in sorted(values, key=int)]
    matrix = np.asarray(values, float).squeeze()
    if matrix.shape != (chains, chains):
        raise InputError(f"made for another model: its ipTM is not for {chains} chains")
    return matrix
