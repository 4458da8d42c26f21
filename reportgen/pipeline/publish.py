"""Put a new site in place of the old one: all at once, and touching only files that reportgen wrote.

The new site is drafted beside the old one. A twin of the output folder, made of hard links, is brought up to
date and exchanged with it in one system call. The real folder is then updated out of sight and exchanged
back, so that a shell or web server inside it stays there. Killed at any point, the path holds one whole site.
Where the system cannot exchange folders, the finished draft is linked in file by file.
"""

import ctypes
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from reportgen.core import versioned
from reportgen.core.errors import InputError
from reportgen.core.files import check_writable, decode, read_bytes

MANIFEST = "reportgen-files.json"
DRAFT_PREFIX = ".reportgen-draft-"


def write_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def manifest(names: Iterable[str]) -> bytes:
    return versioned.encode("a list of files", {"files": sorted(names)})


def owned(out: Path) -> set[str]:
    """The files in `out` that an earlier build wrote.

    Taking each quoted file name, and not parsing the JSON, gives the files of both sides where a merge has
    left a conflict in the manifest.
    """
    if not (out / MANIFEST).is_file():
        return set()
    listed = re.findall(r'"([\w./+-]*\.\w+)"', decode(read_bytes(out / MANIFEST, versioned.MAX_BYTES)))
    return {*listed, MANIFEST} & set(files_in(out))  # so that no listed name leads out of the folder


def refuse_collisions(out: Path, names: Collection[str]) -> set[str]:
    """Stop if writing these files would replace anything of the user's, follow a link, or fail.

    Returns `owned`.
    """
    if out.exists() and not out.is_dir():
        raise InputError("is a file, not a folder", "Choose another --out", out)
    ours = owned(out)
    folders = {out / parent for name in names for parent in Path(name).parents[:-1]}
    blocked = [path for path in folders if path.is_symlink() or path.is_file()]
    blocked += [out / name for name in names if name not in ours and os.path.lexists(out / name)]
    if blocked:
        raise InputError(
            "was not written by reportgen, and the site needs its place",
            "Move it, or give `build` another --out",
            min(blocked),
        )
    for folder in {out, *((out / name).parent for name in ours)}:
        check_writable(folder, folder)
    return ours


@contextmanager
def drafting(out: Path) -> Iterator[Path]:
    """An empty folder to fill. On a clean exit its files replace the site in `out`."""
    out = out.resolve()
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        beside = os.access(out.parent, os.W_OK) and not os.path.ismount(out)
        home = out.parent if beside else out
        with _alone_in(home), tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=home) as work:
            draft, twin = Path(work, "draft"), Path(work, "twin")
            draft.mkdir()
            yield draft
            names = files_in(draft)
            write_files(draft, {MANIFEST: manifest(names)})
            names.insert(0, MANIFEST)
            old = refuse_collisions(out, names)
            if not out.exists():
                draft.rename(out)
                return
            if beside:
                shutil.copytree(out, twin, symlinks=True, copy_function=_link)
                _update(twin, draft, names, old)
            if beside and _exchange(twin, out):
                _update(twin, draft, names, old)
                _exchange(twin, out)
            else:
                _update(out, draft, names, old)
    except OSError as error:
        cause = error.strerror or "a file in it cannot be linked or copied"
        raise InputError(
            f"the site cannot be written: {cause}", "Check the space and permissions", out
        ) from error


def files_in(folder: Path) -> list[str]:
    found = (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sorted(path.relative_to(folder).as_posix() for path in found if not path.is_symlink())


def _link(source: str | Path, target: str | Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # a file system without hard links
        shutil.copy2(source, target)


def _update(folder: Path, draft: Path, names: list[str], old: set[str]) -> None:
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        _link(draft / name, spare := draft.with_name("spare"))
        spare.replace(folder / name)
    for name in old.difference(names):
        (folder / name).unlink()
        for parent in Path(name).parents[:-1]:
            with suppress(OSError):  # not empty
                (folder / parent).rmdir()


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders atomically, if the system can."""
    if sys.platform == "win32":
        return False
    libc, here, swap = ctypes.CDLL(None), -100, 2  # AT_FDCWD; RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS
    if hasattr(libc, "renameat2"):
        return bool(libc.renameat2(here, bytes(first), here, bytes(second), swap) == 0)
    return hasattr(libc, "renamex_np") and libc.renamex_np(bytes(first), bytes(second), swap) == 0


@contextmanager
def _alone_in(home: Path) -> Iterator[None]:
    """Wait for other builds that write here, then clear away the drafts of builds that were killed."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(home, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems cannot lock a folder
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            for stale in home.glob(f"{DRAFT_PREFIX}*"):
                shutil.rmtree(stale)
        yield
    finally:
        os.close(descriptor)
