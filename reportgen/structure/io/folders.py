"""The structure files among a user's files, folders and zips."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from reportgen.core.errors import InputError
from reportgen.structure.io.archives import is_zip, members_of

_COMPRESSED = r"(\.gz|\.xz|\.bz2)?$"
_STRUCTURE = re.compile(r"\.(pdb\d*|ent|cif|mmcif|pdbx)" + _COMPRESSED, re.IGNORECASE)
# Other formats of structures, and other archives and compressions.
_UNREAD = re.compile(
    r"\.(pqr|pdbqt|gro|bcif|mmtf|mol2|mae|maegz|pse|cxs|crd|fcz|tar|tgz|tbz2?|txz|7z|rar|zip"
    r"|(pdb\d*|ent|cif|mmcif|pdbx|tar)\.(z|zst|lz4|lzma|txt))" + _COMPRESSED,
    re.IGNORECASE,
)


class Listing(NamedTuple):
    files: list[str]
    unread: list[str]  # may hold structures, in a form that is not read


def stem(name: str) -> str:
    return _STRUCTURE.sub("", Path(name).name)


def list_structures(paths: Sequence[str]) -> Listing:
    """The files named, and the structures at any depth of the folders and zips named, in that order.

    A file that is reached twice is listed once. Hidden files and folders are skipped. A broken link, a locked
    folder or a damaged zip is listed as a file, so that reading it reports why it cannot be read.
    """
    listing, seen = Listing([], []), set[str]()
    for path in paths:
        if Path(path).is_dir() or is_zip(path):
            found = sorted(_below(path, set()))
            if not any(readable for _, readable in found):
                raise _nothing_in(path, [file for file, _ in found])
        else:
            found = [(path, True)]
        for file, readable in found:
            if (real := _identity(file)) not in seen:
                seen.add(real)
                (listing.files if readable else listing.unread).append(file)
    return listing


def _identity(file: str) -> str:
    return os.path.normcase(os.path.realpath(file))


def _nothing_in(path: str, unread: list[str]) -> InputError:
    remedy = "Give a folder of structures, compressed or not"
    if unread:
        remedy = f"Unpack files such as {Path(unread[0]).name}, or save them as PDB or mmCIF"
    return InputError("holds no .pdb, .ent or .cif files", remedy, path)


def _below(path: str, entered: set[str]) -> Iterator[tuple[str, bool]]:
    """Each file that may hold a structure, and whether it is to be read. No folder is `entered` twice."""
    if is_zip(path):
        yield from _in_zip(path)
    elif not os.access(path, os.R_OK | os.X_OK):
        yield path, True
    elif (real := _identity(path)) not in entered:
        entered.add(real)
        with os.scandir(path) as entries:
            shown = [entry for entry in entries if not entry.name.startswith(".")]
        for entry in sorted(shown, key=lambda entry: (entry.is_symlink(), entry.name)):
            if os.path.isdir(entry):  # noqa: PTH112 (Path's can raise)
                leads_back_up = entry.is_symlink() and Path(real).is_relative_to(_identity(entry.path))
                if not leads_back_up:
                    yield from _below(entry.path, entered)
            elif is_zip(entry.path):
                yield from _in_zip(entry.path)
            elif os.path.isfile(entry) or not os.path.exists(entry):  # noqa: PTH110, PTH113
                yield from _by_name(entry.path)


def _in_zip(archive: str) -> Iterator[tuple[str, bool]]:
    try:
        members = members_of(archive)
    except InputError:
        yield archive, True
        return
    for member in members:
        if not any(part.startswith(".") or part == "__MACOSX" for part in member.split("/")):
            yield from _by_name(f"{archive}/{member}")


def _by_name(file: str) -> Iterator[tuple[str, bool]]:
    if _STRUCTURE.search(file):
        yield file, True
    elif _UNREAD.search(file):
        yield file, False


def public_names(files: list[str]) -> list[str]:
    """A path of any system that leaves the folder of structures is cut to its last name: a site is public.

    Different files that would then look the same are numbered.
    """
    paths = {file: PureWindowsPath(file) for file in files}
    outside = {file: path.name for file, path in paths.items() if _leaves_the_folder(path)}
    uses, public = Counter(file for file in paths if file not in outside), {}
    for file, name in outside.items():
        uses[name] += 1
        public[file] = name if uses[name] == 1 else f"{name}~{uses[name]}"
    return [public.get(file, file) for file in files]


def _leaves_the_folder(path: PureWindowsPath) -> bool:
    return bool(path.anchor) or ".." in path.parts or path.parts[:1] == ("~",)
