"""The PDB format: fixed columns, read for all atoms at once."""

import re
from functools import partial

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.core.errors import InputError
from reportgen.structure.atoms import RESIDUE_FIELDS
from reportgen.structure.io import records
from reportgen.structure.io.decimals import numbers
from reportgen.structure.io.records import Copies, Parsed, Records, characters, windows

WIDTH = 80
MAX_LINES = 3 * records.MAX_ATOMS
_LINE = np.dtype(
    {  # The residue's ten columns are compared as two words. `b_factor` starts early, to fill one.
        "names": ["name", "alternate", "residue_start", "residue_end", "xyz", "occupancy", "b_factor"],
        "formats": ["S4", "u1", "<u8", "<u4", "S24", "S6", "<u8"],
        "offsets": [12, 16, 17, 23, 30, 54, 58],
        "itemsize": WIDTH,
    }
)
_ATOM, _HETATM, _MODEL, _ENDMDL, _END, _TER, _HEADER, _SEQRES, _EXPDTA, _MODRES = np.array(
    [b"ATOM", b"HETA", b"MODE", b"ENDM", b"END ", b"TER ", b"HEAD", b"SEQR", b"EXPD", b"MODR"]
).view("<u4")
_DISPLACED = re.compile(rb"[^#\n]{1,20}?(?:ATOM  |HETATM)")
_SPACE = np.uint8(32)


def parse(content: bytes) -> Parsed:
    tail = content[content.rfind(b"\n") + 1 :].lstrip()
    content += b"\n" + b" " * WIDTH
    is_end = np.frombuffer(content, np.uint8) == 10
    if np.count_nonzero(is_end) > MAX_LINES:
        raise InputError(f"has more than the limit of {MAX_LINES:,} lines", "Keep only the chains you need")
    ends = np.flatnonzero(is_end)
    starts = np.concatenate([[0], ends[:-1] + 1])
    tags = np.maximum(characters(windows(content, starts, 4)), _SPACE).view("<u4").ravel()
    lines = np.flatnonzero((tags == _ATOM) | (tags == _HETATM))
    for line in np.flatnonzero((tags & np.uint32(0xFF) < ord("A")) & (ends - starts >= 54)).tolist():
        if _DISPLACED.match(content, starts[line]):
            cause = "an atom record does not start in column 1"
            raise InputError(cause, "Remove what stands before it", line=line + 1)
    if not len(lines):
        raise InputError("has no ATOM records and no _atom_site table", "Give a PDB or mmCIF file")
    records.check_atom_count(len(lines))
    first, lengths = starts[lines], (ends - starts)[lines]
    open_end = _open_end(tags, lines, lengths, tail)
    table = characters(windows(content, first, WIDTH))
    if lengths.min() < 76:
        past_end = (
            np.arange(54, WIDTH, dtype=np.uint8) >= np.minimum(lengths, WIDTH).astype(np.uint8)[:, None]
        )
        np.copyto(table[:, 54:], _SPACE, where=past_end)

    def tagged(tag: np.uint32) -> list[bytes]:
        return [content[starts[line] : ends[line]] for line in np.flatnonzero(tags == tag)]

    return Parsed(
        _records(table, lines, tags),
        b" ".join(line[10:70].strip() for line in tagged(_EXPDTA)).upper(),
        lambda: {line[12:15].strip(): line[24:27].strip() for line in tagged(_MODRES)},
        partial(_assembly, content),
        open_end,
    )


def _open_end(tags: np.ndarray, lines: np.ndarray, lengths: np.ndarray, tail: bytes) -> str:
    """Refuse a file that was plainly cut: within a record, or among its ATOM records if it has a header.

    `tail` is what follows the last line end.
    """
    if lengths.min() < 54:
        cause = "an atom record is truncated before the end of its coordinates, in column 54"
        raise InputError(cause, records.TRUNCATED, line=int(lines[np.argmax(lengths < 54)]) + 1)
    after = tags[lines[-1] + 1 : len(tags) - tail.startswith((b"A", b"H"))]
    if any(tag not in (b"ANIS", b"    ") for tag in after.view("S4").tolist()) or (tags == _END).any():
        return ""
    cut_line = 0 < len(tail) < lengths[:-1].min(initial=78) and len(lines) > 1
    has_header = ((tags == _HEADER) | (tags == _SEQRES) | (tags == _MODEL)).any()
    if cut_line or (has_header and tags[lines[-1]] == _ATOM):
        raise records.stops_early("END")
    return "END"


def _records(table: np.ndarray, lines: np.ndarray, tags: np.ndarray) -> Records:
    fields = table.view(_LINE).ravel()
    words = np.concatenate([fields["xyz"].copy().view("<u8"), fields["b_factor"] >> np.uint64(16)])
    values = numbers(words.view("S8"))
    xyz, b_factor = values[: 3 * len(lines)].reshape(-1, 3), values[3 * len(lines) :]
    records.check_coordinates(xyz, lambda atom: int(lines[atom]) + 1)

    new_model = np.flatnonzero((tags == _MODEL) | (tags == _END) | (tags == _ENDMDL))
    new_piece = np.flatnonzero(tags == _TER)
    section = np.zeros(len(lines) + 1, np.intp)
    section[lines.searchsorted(new_model)] = section[lines.searchsorted(new_piece)] = 1
    runs = run_starts(fields["residue_start"], fields["residue_end"], np.cumsum(section[:-1]))
    heads, head_lines = table.take(runs, axis=0), lines[runs]

    def column(start: int, end: int) -> np.ndarray:
        return np.ndarray(len(heads), f"S{end - start}", heads, start, (WIDTH,))

    # Column 21 ends a four-letter residue name, unless names with no such form show that it is the chain's.
    long_names = column(17, 21)[heads[:, 20] != 32]
    split = (
        20 if {name[:3] for name in long_names.tolist()} & {b"ALA", b"GLY", b"LEU", b"SER", b"VAL"} else 21
    )
    labels = np.empty(len(runs), RESIDUE_FIELDS)
    labels["name"], labels["number"], labels["insertion"] = column(17, split), column(22, 26), column(26, 27)
    # Without a chain name, the segment stands in. Old files have the entry and a line number in its place.
    unnamed = heads[:, 21] == 32
    has_segment = unnamed & ((heads[:, 79] < 48) | (heads[:, 79] > 57))
    chain = np.where(has_segment, column(72, 76), column(split, 22))
    alternate = fields["alternate"]
    return Records(
        name=fields["name"].copy(),
        alternate=alternate * (alternate != 32),
        occupancy=fields["occupancy"],
        b_factor=b_factor,
        xyz=xyz,
        size=records.run_sizes(runs, len(lines)),
        labels=labels,
        chain=chain,
        unit=chain,
        hetero=tags[head_lines] == _HETATM,
        model=np.searchsorted(new_model, head_lines),
        piece=np.searchsorted(new_piece, head_lines) * (unnamed & ((heads[:, 72] == 32) | ~has_segment)),
    )


def _assembly(content: bytes, number: int) -> list[Copies] | None:
    """The operators of REMARK 350."""
    remarks = b"\n".join(line[:62] for line in re.findall(rb"REMARK 350(.*)", content))
    _, *pieces = re.split(rb"BIOMOLECULE:[ ]*(\d+)", remarks)
    described = dict(zip(pieces[::2], pieces[1::2])) or ({b"1": remarks} if b"BIOMT" in remarks else {})
    if not described:
        return None
    if b"%d" % number not in described:
        raise records.no_such_assembly(number, list(described))
    parts = []
    for part in described[b"%d" % number].split(b"APPLY THE FOLLOWING TO")[1:]:
        chains = b",".join(re.findall(rb"CHAINS:(.*)", part)).replace(b",", b" ").split()
        rows = [re.findall(rb"-?\d*\.\d+", row) for row in re.findall(rb"BIOMT[123](.*)", part)]
        if not rows or len(rows) % 3 or any(len(row) != 4 for row in rows):
            raise InputError(f"the BIOMT records of assembly {number} are incomplete", records.TRUNCATED)
        units = [b"" if chain == b"NULL" else chain for chain in chains]
        parts.append(Copies(units, np.array(rows).astype(float).reshape(-1, 3, 4)))
    return parts
