"""PDB and mmCIF files, gzipped or not, told apart by their content."""

import re

from reportgen.core.errors import InputError
from reportgen.core.files import MIB, PathLike, decode, read_bytes
from reportgen.structure.atoms import Structure
from reportgen.structure.io import pdb
from reportgen.structure.io.assemblies import arrange
from reportgen.structure.io.protein import protein_of

MAX_BYTES = 256 * MIB  # decompressed; a human ribosome takes 30
_CIF_START = re.compile(rb"(?:\s|#.*\n)*(?:data_|loop_|_\w+\.)", re.IGNORECASE)


def read_structure(path: PathLike, assembly: int | None = None) -> Structure:
    """The protein chains of a file or, given a number, of that biological assembly."""
    content = read_bytes(path, MAX_BYTES)
    try:
        return parse_structure(content, assembly)
    except InputError as error:
        raise InputError(error.cause, error.remedy, path, error.line) from None


def parse_structure(content: bytes, assembly: int | None = None) -> Structure:
    """The same from a file's decompressed bytes."""
    if b"\r" in content or not content.isascii():
        content = decode(content).replace("\xa0", " ").encode("ascii", "replace")
    if _CIF_START.match(content, 0, 1 << 16):
        from reportgen.structure.io import mmcif

        parsed = mmcif.parse(content)
    else:
        parsed = pdb.parse(content)
    records, counts = arrange(parsed, assembly)
    return protein_of(parsed._replace(records=records), counts)
