"""The rows of each network format, as pairs of proteins with a weight."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from reportgen.core.arrays import run_starts
from reportgen.core.errors import InputError
from reportgen.core.tables.reader import MAX_LINES
from reportgen.core.tables.shape import commonest
from reportgen.core.tables.sheet import Sheet, shown
from reportgen.network.graph import Floats
from reportgen.network.io.layouts import Found, of_organism

MAX_PROTEINS = 1_000_000
MAX_PUBLICATIONS = 1_000_000
MAX_WEIGHT = 1e15
CITATION = (MAX_PROTEINS + 1, MAX_PROTEINS + 1, MAX_PUBLICATIONS)  # a pair and a publication as one number
NOT_PROTEINS = r"(?i)complex|chebi|chembl|pubchem|rnacentral|mirbase"  # databases of MITAB ids
# PSI-MI terms: protein, peptide and unknown participant; then the genetic interactions, old and new.
PROTEIN_KINDS = r"MI:032[679]|^-?$"
GENETIC = r"(?i)genetic|suppress|synthetic|phenotypic|epistasis|MI:(0208|079[4-9]|080[0-2]|2402)"
Mask = NDArray[np.bool_]
Pairs = NDArray[np.int32]  # 2 × rows


class Interactions:
    """The rows read so far, with proteins and publications as numbers. Protein 0 is a missing name."""

    def __init__(self, found: Found, organism: str | int | None, negative_allowed: bool) -> None:
        self.found, self.roles = found, found.roles
        self.organism, self.negative_allowed = organism, negative_allowed
        # Without a header to compare with, only the other rows show that `A,B,0,5` is one cell too long.
        last = commonest(found.sample().widths)[0] - 1
        self.cut_at_comma = (
            found.table.separator == "," and not found.header and found.roles.get("weight") == last
        )
        self.counts: Counter[str] = Counter({"rows read": 0})
        self.proteins: dict[str, int] = defaultdict(count(1).__next__, {"": 0, "-": 0})
        self.publications: dict[str, int] = defaultdict(count().__next__)
        self.pairs: list[Pairs] = []
        self.weights: list[Floats] = []  # NaN where a MITAB row has no score
        self.citations: list[NDArray[np.intp]] = []

    def read(self) -> tuple[list[str], Pairs, Floats, str]:
        """The names, the pairs as positions among them, their weights, and what the weights are."""
        readers = {"SIF": self._sif, "BioGRID": self._biogrid, "PSI-MITAB": self._mitab}
        for sheet in self.found.sheets():
            readers.get(self.found.title, self._edge_list)(sheet)
        names = list(self.proteins)[1:]
        # Scores and counts are on different scales, so one row without a score puts the whole file on counts.
        if self.citations and (not self.weights or any(np.isnan(block).any() for block in self.weights)):
            keys = np.unique(np.concatenate(self.citations)) // MAX_PUBLICATIONS
            first = run_starts(keys)
            pairs = np.array(np.divmod(keys[first], CITATION[1]), dtype=np.int32)
            return names, pairs, np.diff(first, append=len(keys)).astype(float), "distinct publications"
        meaning = "MI score" if self.citations else "1"
        if "weight" in self.roles:
            meaning = self.found.sample().title(self.roles["weight"])
        pairs = np.hstack([np.zeros((2, 0), np.int32), *self.pairs])
        self.pairs.clear()
        weights = np.concatenate([np.zeros(0), *self.weights])
        self.weights.clear()
        return names, pairs, weights, meaning

    def drop(self, keep: Mask, wanted: Sequence[bool] | Mask, reason: str) -> None:
        """Clear `keep` where a row is not `wanted`. Each row is counted under its first reason."""
        dropped = keep & ~np.asarray(wanted, dtype=bool)
        if dropped.any():
            self.counts[reason] += int(dropped.sum())
            keep &= ~dropped

    def _text(self, sheet: Sheet, role: str) -> list[str]:
        return sheet.text(self.roles[role], required=False)

    def _matches(self, sheet: Sheet, role: str, pattern: str) -> Mask:
        cells = sheet.raw(self.roles[role]) if role in self.roles else [""] * len(sheet)
        verdicts = {cell: bool(re.search(pattern, cell.strip())) for cell in set(cells)}
        return np.array([verdicts[cell] for cell in cells])

    def _number(self, names: Sequence[str]) -> NDArray[np.int32]:
        return np.fromiter(map(self.proteins.__getitem__, names), np.int32, len(names))

    def _paired(self, ends: Iterable[NDArray[np.int32]]) -> Pairs:
        pairs = np.stack(list(ends))
        self.counts["rows read"] += pairs.shape[1]
        self._check(len(self.proteins) - 2, MAX_PROTEINS, "proteins")
        self._check(self.counts["rows read"], MAX_LINES, "pairs")
        return pairs

    def _check(self, found: int, limit: int, what: str) -> None:
        if found > limit:
            cause = f"has more than the limit of {limit:,} {what}"
            raise InputError(cause, "Filter it first", self.found.table.path)

    def _select(self, sheet: Sheet, pairs: Pairs) -> Mask:
        """The rows of a physical interaction between two different proteins of the wanted organism."""
        keep = np.ones(pairs.shape[1], dtype=bool)
        self.drop(keep, (pairs[0] > 0) & (pairs[1] > 0), "rows dropped: not a pair of proteins")
        if "type" in self.roles:
            self.drop(keep, ~self._matches(sheet, "type", GENETIC), "rows dropped: not physical")
        for role in ("organism_a", "organism_b", "string_id"):
            if self.organism is not None and role in self.roles:
                wanted = of_organism(sheet.raw(self.roles[role]), self.organism)
                self.drop(keep, wanted, "rows dropped: another organism")
        self.drop(keep, pairs[0] != pairs[1], "rows dropped: a protein with itself")
        return keep

    def _add(self, pairs: Pairs, keep: Mask, weights: Floats) -> None:
        self.pairs.append(pairs.compress(keep, axis=1))
        self.weights.append(weights[keep])

    def _cite(self, pairs: Pairs, keep: Mask, publications: list[list[str]]) -> None:
        cited = [(r, self.publications[p]) for r in np.flatnonzero(keep).tolist() for p in publications[r]]
        self._check(len(self.publications), MAX_PUBLICATIONS, "publications")
        rows, numbers = np.array(cited, dtype=np.intp).reshape(-1, 2).T
        self.citations.append(
            np.asarray(np.ravel_multi_index((*np.sort(pairs[:, rows], 0), numbers), CITATION))
        )

    def _edge_list(self, sheet: Sheet) -> None:
        ends = (sheet.distinct(self.roles[end]) for end in "ab")
        pairs = self._paired(self._number(names)[places] for names, places in ends)
        for row in np.flatnonzero(~pairs.all(axis=0)).tolist():
            cell = sheet.cells[sheet.starts[row]]
            if sheet.widths[row] == 1 and re.search(r"\S[\s,;]+\S", cell):
                raise sheet.error(
                    row, f"{shown(cell)} is not split as the other rows are", "Mend or remove it"
                )
        keep = self._select(sheet, pairs)
        weights = sheet.numbers(self.roles["weight"], keep) if "weight" in self.roles else np.ones(len(sheet))
        if self.cut_at_comma and any(beyond := sheet.raw(self.roles["weight"] + 1)):
            row = beyond.index(max(beyond))
            raise sheet.error(row, "has more cells than the other rows", "Write decimals with a point")
        if weights.max() > MAX_WEIGHT:
            cause = f"the weight is above the limit of {MAX_WEIGHT:g}"
            raise sheet.error(int(weights.argmax()), cause, "Scale the weights down")
        if weights.min() < 0 and not self.negative_allowed:
            remedy = "Larger must mean stronger; `min_weight: 0` (--min-weight 0) drops the negative ones"
            raise sheet.error(int(np.argmax(weights < 0)), "the weight is negative", remedy)
        self._add(pairs, keep, weights)

    def _sif(self, sheet: Sheet) -> None:
        """A source, a relation and any number of targets; or a protein alone."""
        if 2 in sheet.widths:
            remedy = "Write `protein relation protein`"
            raise sheet.error(sheet.widths.index(2), "has a relation but no target", remedy)
        found = [(cells[0], end) for cells in sheet.rows() for end in cells[2:] or [""]]
        pairs = self._paired(map(self._number, zip(*found)))
        self._add(pairs, self._select(sheet, pairs), np.ones(pairs.shape[1]))

    def _biogrid(self, sheet: Sheet) -> None:
        columns = (zip(self._text(sheet, end), self._text(sheet, f"symbol_{end}")) for end in "ab")
        ends = ([symbol if name in ("", "-") else name for name, symbol in column] for column in columns)
        pairs = self._paired(map(self._number, ends))
        self._cite(pairs, self._select(sheet, pairs), [[cell] for cell in self._text(sheet, "publication")])

    def _mitab(self, sheet: Sheet) -> None:
        pairs = self._paired(self._number([*map(_accession, self._text(sheet, end))]) for end in "ab")
        pairs *= self._matches(sheet, "kind_a", PROTEIN_KINDS) & self._matches(sheet, "kind_b", PROTEIN_KINDS)
        keep = self._select(sheet, pairs)
        self.drop(keep, ~self._matches(sheet, "negative", "(?i)^true$"), "rows dropped: said not to interact")
        # One paper may be listed under several databases, so PubMed's ids are counted where there are any.
        cells = [cell.strip().casefold() for cell in sheet.raw(self.roles["publication"])]
        self._cite(pairs, keep, [re.findall(r"pubmed:[^|(]+", c) or c.split("|")[:1] for c in cells])
        scores = (re.search(r"(?i)mi-?score:(\d*\.?\d+)", c) for c in sheet.raw(self.roles["confidence"]))
        self._add(pairs, keep, np.array([min(float(s[1]), MAX_WEIGHT) if s else np.nan for s in scores]))


def _accession(cell: str) -> str:
    """UniProt's id among those of a MITAB interactor, else the first; nothing if it is no protein."""
    ids = [part.partition(":") for part in cell.split("|")]
    database, _, accession = next((i for i in ids if i[0].casefold().startswith("uniprot")), ids[0])
    return "" if re.match(NOT_PROTEINS, database) else accession.partition("(")[0].strip('"')
