"""The structure files among a user's files and folders."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from reportgen.core.errors import InputError

_STRUCTURE = re.compile(r"\.(pdb\d*|ent|cif|mmcif|pdbx)(\.gz)?$", re.IGNORECASE)


def stem(name: str) -> str:
    return _STRUCTURE.sub("", Path(name).name)


def structure_files(path: str) -> list[str]:
    """A file itself, or the structures below a folder, in order. Hidden files and folders are skipped."""
    if not Path(path).is_dir():
        return [path]
    if found := sorted(_below(path)):
        return found
    raise InputError("holds no .pdb, .ent or .cif files", "Give a folder of structures, gzipped or not", path)


def _below(folder: str) -> Iterator[str]:
    """Links to folders are not followed. A broken link or a locked folder is listed, to be reported."""
    if not os.access(folder, os.R_OK | os.X_OK):
        yield folder
        return
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith("."):
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from _below(entry.path)
            elif _STRUCTURE.search(entry.name) and (os.path.isfile(entry) or not os.path.exists(entry)):  # noqa: PTH110, PTH113 (Path's can raise)
                yield entry.path
