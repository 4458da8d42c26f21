"""PDB and mmCIF files, compressed or not, told apart by their content."""

import re

from reportgen.core.errors import InputError
from reportgen.core.files import MIB, PathLike, decode
from reportgen.structure import assemblies
from reportgen.structure.atoms import Structure
from reportgen.structure.io import mmcif, pdb
from reportgen.structure.io.archives import read_content
from reportgen.structure.io.models import choose_models
from reportgen.structure.io.protein import protein_of

MAX_BYTES = 256 * MIB  # decompressed; a human ribosome takes 30
_CIF_START = re.compile(rb"(?:\s|#.*\n)*(?:data_|global_|loop_|_\w+\.)", re.IGNORECASE)


def read_structure(path: PathLike, assembly: int | None = None) -> Structure:
    """The protein chains of a file or, given a number, of that biological assembly."""
    content = read_content(path, MAX_BYTES)
    try:
        return parse_structure(content, assembly)
    except InputError as error:
        raise InputError(error.cause, error.remedy, path, error.line) from None


def parse_structure(content: bytes, assembly: int | None = None) -> Structure:
    """The same from a file's decompressed bytes."""
    if b"\r" in content or not content.isascii():
        content = decode(content).replace("\xa0", " ").encode("ascii", "replace")
    parse = mmcif.parse if _CIF_START.match(content, 0, MIB) else pdb.parse
    structure = protein_of(*choose_models(parse(content)))
    return structure if assembly is None else assemblies.build(structure, assembly)
