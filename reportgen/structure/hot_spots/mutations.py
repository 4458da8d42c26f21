"""A table of measured mutations, as papers and SKEMPI write them."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.tables.sheet import NO_NUMBER, Sheet, shown, simple
from reportgen.structure.parameters import AMINO_ACIDS, LETTERS

Unit = Literal["kcal/mol", "kJ/mol"]
Sign = Literal["weakens", "strengthens"]
DEVELOP, TEST = "develop", "test"
SPLITS = {"develop": DEVELOP, "train": DEVELOP, "training": DEVELOP, "test": TEST, "": TEST}
KJ_PER_KCAL = 4.184
GAS_CONSTANT, ROOM_TEMPERATURE = 0.0019872, 298.0  # kcal / (mol K), K
MAX_DDG = 25.0  # kcal/mol; more than the tightest known complex has to lose
LETTER_OF = dict(zip(AMINO_ACIDS, LETTERS)) | dict(zip(LETTERS, LETTERS))
_NAME = "|".join(LETTER_OF)  # three letters are tried before one
# L38A, Leu38Ala, p.Leu38Ala and I:L38A; SKEMPI's LI38A has the chain second, and YH100aA an insertion code.
_MUTATION = re.compile(
    rf"(?:(?-i:p)\.|(?P<before>\w+)[:._/ ] *)?(?P<wild>{_NAME})(?P<chain>[a-z]?) ?(?P<number>-?\d+)"
    rf"(?P<insertion>[a-z]??) ?(?:-?>|→)? ?(?P<mutant>{_NAME})",
    re.IGNORECASE,
)
_SITE = re.compile(rf"(?P<wild>{_NAME})? ?(?P<number>-?\d+)(?:\.0+)?(?P<insertion>[a-z]?)", re.IGNORECASE)
_SKEMPI_COMPLEX = re.compile(r"(\d\w{3})_([A-Za-z0-9]+)_([A-Za-z0-9]+)")
_DDG_HEADING = re.compile(r"(?:exp\w*?|measured)?(?:ddg|δδg|deltadeltag)")
_ERROR = re.compile(r"err|sd|sem|std")
_PLUS_OR_MINUS = re.compile(r"\(?(?:±|\+/?-)")
_BOUND = re.compile(r"[<>≤≥].*|—|n\.? ?[bd]\.?|no binding|not determined|unf", re.IGNORECASE)


class Columns(NamedTuple):
    """What a table may leave unsaid or unclear."""

    mutation: str | None = None  # the heading of the mutations
    ddg: str | None = None  # the heading of the measurements
    unit: Unit | None = None
    positive: Sign | None = None  # what a positive measurement does to binding
    chains: str | None = None  # the two sides, for rows that name none
    compare: Sequence[str] = ()  # the headings of other tools' estimates


class Site(NamedTuple):
    """A residue. The chain and the amino acid's letter are empty where the table gives none."""

    chain: str
    number: int | str
    insertion: str
    letter: str

    def __str__(self) -> str:
        return f"{self.letter}{self.number}{self.insertion}" + (
            f" of chain {self.chain}" if self.chain else ""
        )


class Mutation(NamedTuple):
    row: int  # of the sheet
    file: str  # a file's name or a PDB id; empty if the table is about one structure
    chains: str
    site: Site
    ddg: float  # kcal/mol; positive weakens binding
    group: str
    split: str
    rivals: list[float]  # by `Columns.compare`; NaN where a tool gave none


def read_mutations(sheet: Sheet, columns: Columns) -> tuple[list[Mutation], Counter[str]]:
    """The single mutations to alanine that have a value, and a count of the other rows by cause."""
    sites, left_out = _sites(sheet, columns.mutation), Counter[str]()
    ddg = _measurements(sheet, columns)
    rivals = [_numbers(sheet, sheet.need(name)) for name in columns.compare]
    files, chains = (
        _text(sheet, "file", "filename", "structure", "pdb", "pdb_id", "pdb_code", "complex"),
        _text(sheet, "chains", "partners"),
    )
    groups, splits = _text(sheet, "group", "family"), _text(sheet, "split")
    mutations = []
    for row, site in enumerate(sites):
        if simple(splits[row]) not in SPLITS:
            raise sheet.error(row, f"{shown(splits[row])} names no split", "Write develop or test")
        if site is None:
            left_out["rows that are no single mutation to alanine"] += 1
        elif math.isnan(ddg[row]):
            left_out["rows with a bound or no value"] += 1
        else:
            file, sides = _complex(files[row], chains[row] or columns.chains or "")
            group, split = groups[row], SPLITS[simple(splits[row])]
            mutations.append(
                Mutation(
                    row, file, sides, site, float(ddg[row]), group, split, [float(r[row]) for r in rivals]
                )
            )
    return mutations, left_out


def _text(sheet: Sheet, *headings: str) -> list[str]:
    column = sheet.find(*headings)
    return [""] * len(sheet) if column is None else sheet.text(column, required=False)


def _complex(file: str, chains: str) -> tuple[str, str]:
    """SKEMPI's `1AHW_AB_C` is the entry 1AHW with the sides A,B:C."""
    if found := _SKEMPI_COMPLEX.fullmatch(file):
        file, chains = found[1], f"{found[2]}_{found[3]}"
    if re.fullmatch(r"[A-Za-z0-9]+_[A-Za-z0-9]+", chains):
        chains = ":".join(map(",".join, chains.split("_")))
    return file, chains.replace(" ", "")


def _sites(sheet: Sheet, heading: str | None) -> list[Site | None]:
    """Each row's residue, or None if the row is no single mutation to alanine."""
    chains = _text(sheet, "chain", "chain_id")
    column = (
        sheet.need(heading)
        if heading
        else sheet.find("mutation", "Mutation(s)_PDB", "mutations", "variant", "substitution")
    )
    if column is None and sheet.find("number", "position", "resi", "resnum", "residue") is not None:
        return _sites_in_parts(sheet, chains)
    if (column := sheet.find("mutant") if column is None else column) is None:
        raise InputError("has no column 'mutation'", "Name it with the key `mutation`", sheet.path)
    cells = sheet.text(column)
    return [_written_site(sheet, row, cell, chains[row]) for row, cell in enumerate(cells)]


def _written_site(sheet: Sheet, row: int, cell: str, chain: str) -> Site | None:
    if simple(cell) in ("wt", "wildtype"):
        return None
    whole = _MUTATION.fullmatch(cell)
    if not whole:
        if all(map(_MUTATION.fullmatch, re.split(r" *[,;/+ ] *", cell))):
            return None
        raise sheet.error(
            row,
            f"{shown(cell)} is not understood as a mutation",
            "Write it as L38A, Leu38Ala, I:L38A or LI38A",
        )
    site = Site(
        whole["before"] or whole["chain"] or chain,
        int(whole["number"]),
        whole["insertion"].upper(),
        LETTER_OF[whole["wild"].upper()],
    )
    return site if LETTER_OF[whole["mutant"].upper()] == "A" else None


def _sites_in_parts(sheet: Sheet, chains: list[str]) -> list[Site | None]:
    """From columns for the number, the amino acid and so on. With none for the mutant, it is alanine."""
    numbered = sheet.find("number", "position", "resi", "resnum", "residue_number")
    numbers = sheet.text(sheet.need("residue") if numbered is None else numbered)
    names = _text(
        sheet,
        "wild_type",
        "wt",
        "wt_aa",
        "resn",
        "resname",
        "amino_acid",
        *(() if numbered is None else ("residue",)),
    )
    mutants, insertions = _text(sheet, "mutant", "mut", "mut_aa", "mt"), _text(sheet, "insertion", "icode")
    sites: list[Site | None] = []
    for row, cell in enumerate(numbers):
        found = _SITE.fullmatch(cell)
        if not found:
            raise sheet.error(
                row, f"{shown(cell)} is not understood as a residue", "Write it as 38, 100A or Leu38"
            )
        insertion = (found["insertion"] or insertions[row]).upper()
        site = Site(
            chains[row], int(found["number"]), insertion, _letter(sheet, row, found["wild"] or names[row])
        )
        sites.append(site if _letter(sheet, row, mutants[row] or "A") == "A" else None)
    return sites


def _letter(sheet: Sheet, row: int, name: str) -> str:
    if name and name.upper() not in LETTER_OF:
        raise sheet.error(
            row, f"{shown(name)} is not an amino acid", "Give its one-letter or three-letter code"
        )
    return LETTER_OF.get(name.upper(), "")


def _numbers(sheet: Sheet, column: int) -> np.ndarray:
    """`2.5 ± 0.2` is 2.5. A gap, or a bound such as `>4` or `n.b.`, is NaN."""
    cells = [_PLUS_OR_MINUS.split(cell)[0].strip().replace("–", "-") for cell in sheet.raw(column)]
    given = np.array([cell.casefold() not in NO_NUMBER and not _BOUND.fullmatch(cell) for cell in cells])
    bare = Sheet(sheet.path, [sheet.header[column]], sheet.marks, [[cell] for cell in cells], sheet.lines)
    return np.where(given, bare.numbers(0, given), np.nan)


def _measurements(sheet: Sheet, columns: Columns) -> np.ndarray:
    """ΔΔG in kcal/mol, from its own column or else from two dissociation constants."""
    column = sheet.need(columns.ddg) if columns.ddg else _ddg_column(sheet, columns.compare)
    if column is None:
        return _from_affinities(sheet)
    units = [columns.unit or f"{sheet.header[column]} {unit}" for unit in _text(sheet, "unit", "units")]
    ddg = _numbers(sheet, column) / [KJ_PER_KCAL if "kj" in unit.casefold() else 1 for unit in units]
    if (np.abs(ddg) > MAX_DDG).any():
        row = int(np.nanargmax(np.abs(ddg)))
        cause = f"{ddg[row]:g} kcal/mol is more than a mutation can cost"
        raise sheet.error(row, cause, "Correct it, or set `unit: kJ/mol`")
    if columns.positive is None and np.count_nonzero(ddg < -0.5) > 2 * np.count_nonzero(ddg > 0.5) + 2:
        cause = f"most values in {sheet.title(column)} are negative, yet most mutations weaken binding"
        remedy = "Set `positive: strengthens` if a negative value is weaker binding, else `positive: weakens`"
        raise InputError(cause, remedy, sheet.path)
    return -ddg if columns.positive == "strengthens" else ddg


def _ddg_column(sheet: Sheet, rivals: Sequence[str]) -> int | None:
    """The column headed ΔΔG, or else the only one whose heading starts so and names no error."""
    taken = set(map(sheet.need, rivals))
    headings = {k: simple(name.replace("∆", "Δ")) for k, name in enumerate(sheet.header) if k not in taken}
    found = [k for k, name in headings.items() if _DDG_HEADING.fullmatch(name)]
    found = found or [
        k for k, name in headings.items() if _DDG_HEADING.match(name) and not _ERROR.search(name)
    ]
    if len(found) > 1:
        cause = f"both {sheet.title(found[0])} and {sheet.title(found[1])} may hold the measurements"
        raise InputError(cause, "Name the column with the key `ddg`", sheet.path)
    return found[0] if found else None


def _from_affinities(sheet: Sheet) -> np.ndarray:
    mutant = sheet.find("kd_mut", "kd_mutant", "Affinity_mut (M)")
    wild = sheet.find("kd_wt", "kd_wild_type", "Affinity_wt (M)")
    if mutant is None or wild is None:
        remedy = "Name it with the key `ddg`, or give `kd_mut` and `kd_wt` in one unit"
        raise InputError("has no column 'ddg' of measurements", remedy, sheet.path)
    constants = np.array([_numbers(sheet, mutant), _numbers(sheet, wild)])
    if (constants <= 0).any():
        raise sheet.error(
            int((constants <= 0).any(axis=0).argmax()),
            "a dissociation constant is not above zero",
            "Correct it",
        )
    # SKEMPI writes `298(assumed)`. A temperature that is not in kelvin changes ΔΔG too little to ask about.
    kelvin = [re.match(r"[23]\d\d\b", cell) for cell in _text(sheet, "temperature")]
    temperature = np.array([float(found[0]) if found else ROOM_TEMPERATURE for found in kelvin])
    # ΔΔG = RT log(Kd of the mutant / Kd of the wild type)
    return GAS_CONSTANT * temperature * np.log(constants[0] / constants[1])
