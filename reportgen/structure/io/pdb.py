"""The PDB format. Columns are numbered from 1, both ends included, as in the wwPDB's guide (version 3.3)."""

import re

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.core.errors import InputError
from reportgen.structure.annotations import Annotations
from reportgen.structure.io import records
from reportgen.structure.io.records import Parsed, Records, numbers, words
from reportgen.structure.limits import MAX_ATOMS, check_atom_count
from reportgen.structure.source import Assemblies, Copies, Header

WIDTH = 80
LAST_COORDINATE_COLUMN = 54
MAX_LINES = 3 * MAX_ATOMS
BLANK = ord(" ")
_DISPLACED = re.compile(rb"[^#A-Za-z][^#]{0,19}?(?:ATOM  |HETATM)")
_PREDICTION = re.compile(
    r"^TITLE.*(ALPHAFOLD|ESMFOLD).* PREDICTION|B.?FACTOR.*PLDDT|PLDDT.*B.?FACTOR", re.IGNORECASE
)


class Lines:
    """A file's lines, found by the first four letters of their record name."""

    def __init__(self, content: bytes) -> None:
        if len(content) > MAX_LINES and content.count(b"\n") > MAX_LINES:
            cause = f"has more than the limit of {MAX_LINES:,} lines"
            raise InputError(cause, "Keep only the chains you need")
        self.text = content.split(b"\n")
        # A row per line, cut or filled with blanks to the full width.
        self.letters = np.array(self.text, f"S{WIDTH}").view(np.uint8).reshape(-1, WIDTH)
        self.letters[self.letters < BLANK] = BLANK
        self._tags = self.letters[:, :4].copy().view(np.uint32)[:, 0]  # four bytes compare as one number

    def are(self, *tags: bytes) -> np.ndarray:
        return np.logical_or.reduce([self._tags == tag for tag in np.array(tags, "S4").view(np.uint32)])

    def where(self, *tags: bytes) -> np.ndarray:
        return np.flatnonzero(self.are(*tags))

    def of(self, tag: bytes) -> list[str]:
        return [self.text[line].decode() for line in self.where(tag).tolist()]


def _field(table: np.ndarray, first: int, last: int) -> np.ndarray:
    return table[:, first - 1 : last].view(f"S{last - first + 1}")[:, 0]


def parse(content: bytes) -> Parsed:
    lines = Lines(content)
    _check_displaced(lines)
    atom_lines = lines.where(b"ATOM", b"HETA")
    if not len(atom_lines):
        raise InputError("has no ATOM records and no _atom_site table", "Give a PDB or mmCIF file")
    check_atom_count(len(atom_lines))
    table = lines.letters[atom_lines]
    _check_lengths(lines, atom_lines[table[:, LAST_COORDINATE_COLUMN - 1] == BLANK])
    open_end = _open_end(lines, atom_lines)
    method = " ".join(line[10:70].strip() for line in lines.of(b"EXPD")).upper()
    atoms, runs = _atoms(table, atom_lines), _runs(table, atom_lines, lines)
    joined_files = bool(runs.model[0] != runs.model[-1] and not lines.are(b"MODE").any())
    assemblies = records.or_fault(lambda: _assemblies(lines))
    header = Header("PDB", method, assemblies, joined_files)
    if header.experimental and not assemblies:
        header = header._replace(is_assembly=_is_assembly_file(lines))
    if not header.experimental and any(map(_PREDICTION.search, lines.of(b"TITL") + lines.of(b"REMA"))):
        atoms = atoms.set(plddt=atoms.b_factor)
    return Parsed(
        Records(atoms, runs),
        header,
        {line[12:15].strip(): line[24:27].strip() for line in lines.of(b"MODR")},
        open_end,
    )


def _is_assembly_file(lines: Lines) -> bool:
    """The archive gives such a file the id XXXX, and a MODEL for each copy even if there is but one."""
    return any(line[62:66] == "XXXX" for line in lines.of(b"HEAD")) and bool(lines.are(b"MODE").any())


def _atoms(table: np.ndarray, atom_lines: np.ndarray) -> Annotations:
    xyz = np.column_stack([numbers(_field(table, first, first + 7)) for first in (31, 39, 47)])
    records.check_coordinates(xyz, lambda atom: int(atom_lines[atom]) + 1)
    alternate = _field(table, 17, 17)
    return Annotations(
        name=_field(table, 13, 16),
        alternate=np.where(alternate == b" ", b"", alternate),
        occupancy=_field(table, 55, 60),
        b_factor=numbers(_field(table, 61, 66)),
        xyz=xyz,
        record=np.arange(len(table)),
    )


def _runs(table: np.ndarray, atom_lines: np.ndarray, lines: Lines) -> Annotations:
    model = np.cumsum(lines.are(b"MODE", b"ENDM", b"END "))[atom_lines]
    piece = np.cumsum(lines.are(b"TER "))[atom_lines]
    starts = run_starts(_field(table, 18, 27), model, piece)
    first = table[starts]
    name, chain = _names_and_chains(first)
    number, insertion = _numbers_and_insertions(first)
    # Old files have the entry and a line number where the segment is.
    segment = np.where(np.char.isdigit(_field(first, 80, 80)), "", words(_field(first, 73, 76)))
    return Annotations(
        first_record=starts,
        size=np.diff(starts, append=len(table)),
        name=name,
        number=number,
        insertion=insertion,
        chain=chain,
        segment=segment,
        unit=np.where(chain == "", segment, chain),
        hetero=_field(first, 1, 4) == b"HETA",
        model=model[starts],
        piece=piece[starts],
    )


def _names_and_chains(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Column 21 ends a four-letter residue name, unless names with no such form show that it is a chain's."""
    extended = set(_field(table, 18, 20)[_field(table, 21, 21) != b" "].tolist())
    name_end = 20 if extended & {b"ALA", b"GLY", b"LEU", b"SER", b"VAL"} else 21
    return words(_field(table, 18, name_end)), words(_field(table, name_end + 1, 22))


def _numbers_and_insertions(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Past 9999, programs put a fifth digit where the insertion code belongs, or count on from `A000`."""
    fifth_digit = np.char.isdigit(_field(table, 27, 27))
    number = words(np.where(fifth_digit, _field(table, 23, 27), _field(table, 23, 26)))
    lettered = {word for word in number[number >= "A"].tolist() if re.fullmatch(r"[A-Z][0-9A-Z]{3}", word)}
    if lettered:
        # The hybrid-36 convention goes from A00F to A00G. OpenMM counts in base 16, and goes to A010.
        base = 36 if re.search(r"[G-Z]", "".join(lettered)) else 16
        decimal = {word: str(int(word, base) - int("A000", base) + 10_000) for word in lettered}
        number = np.array([decimal.get(word, word) for word in number.tolist()])
    return number, np.where(fifth_digit, "", words(_field(table, 27, 27)))


def _check_displaced(lines: Lines) -> None:
    for line in np.flatnonzero(~lines.are(b"ATOM", b"HETA", b"ANIS", b"REMA")).tolist():
        if len(lines.text[line]) >= LAST_COORDINATE_COLUMN and _DISPLACED.match(lines.text[line]):
            cause = "an atom record does not start in column 1"
            raise InputError(cause, "Remove what stands before it", line=line + 1)


def _check_lengths(lines: Lines, suspects: np.ndarray) -> None:
    for line in suspects.tolist():
        if len(lines.text[line]) < LAST_COORDINATE_COLUMN:
            cause = "an atom record is truncated before the end of its coordinates, in column 54"
            is_last = not any(map(bytes.strip, lines.text[line + 1 :]))
            remedy = records.TRUNCATED if is_last else "Export it again: the PDB format has fixed columns"
            raise InputError(cause, remedy, line=line + 1)


def _open_end(lines: Lines, atom_lines: np.ndarray) -> str:
    """Refuse a file that was plainly cut: within a record, or among its ATOM records if it has a header."""
    unfinished = lines.text[-1].lstrip()  # what follows the last line end
    closes = ~lines.are(b"ANIS", b"    ")
    closes[-1] &= not unfinished.startswith((b"A", b"H"))
    if closes[atom_lines[-1] + 1 :].any() or lines.are(b"END ").any():
        return ""
    lengths = [len(lines.text[line]) for line in atom_lines[:-1].tolist()]
    cut_in_line = 0 < len(unfinished) < min(78, min(lengths, default=0))
    has_header = lines.are(b"HEAD", b"SEQR", b"MODE").any()
    if cut_in_line or (has_header and lines.text[atom_lines[-1]].startswith(b"ATOM")):
        raise records.stops_early("END")
    return "END"


def _assemblies(lines: Lines) -> Assemblies:
    """REMARK 350: each BIOMOLECULE lists chains and then their operators, once or several times."""
    remarks = "\n".join(line[10:72] for line in lines.of(b"REMA") if line.startswith("REMARK 350"))
    _, *pieces = re.split(r"BIOMOLECULE: *(\d{1,9})", remarks)
    described = dict(zip(map(int, pieces[::2]), pieces[1::2])) or ({1: remarks} if "BIOMT" in remarks else {})
    return {number: _parts(text, number) for number, text in described.items()}


def _parts(text: str, number: int) -> list[Copies]:
    before, *parts = text.split("APPLY THE FOLLOWING TO")
    if "BIOMT1" in before:
        raise InputError(f"the BIOMT records of assembly {number} name no chains", records.TRUNCATED)
    return [_copies(part, number) for part in parts]


def _copies(part: str, number: int) -> Copies:
    chains = " ".join(re.findall(r"CHAINS:(.*)", part)).replace(",", " ").split()
    rows = [re.findall(r"-?\d*\.\d+", row) for row in re.findall(r"BIOMT[123](.*)", part)]
    if not rows or len(rows) % 3 or any(len(row) != 4 for row in rows):
        raise InputError(f"the BIOMT records of assembly {number} are incomplete", records.TRUNCATED)
    operators = np.tile(np.eye(4), (len(rows) // 3, 1, 1))
    operators[:, :3] = np.array(rows, float).reshape(-1, 3, 4)
    return Copies(["" if chain == "NULL" else chain for chain in chains], operators)
