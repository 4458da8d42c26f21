"""Files wherever they lie: plain, compressed, or inside a zip. Nothing is unpacked to disk.

A member of a zip has a path like any other file: `downloads/job.zip/job_model_0.cif`.
"""

import bz2
import gzip
import io
import lzma
import os
import posixpath
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from reportgen.core.errors import InputError
from reportgen.core.files import MIB, PathLike, read_bytes

MAX_MEMBERS = 100_000
_OPENERS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}
_DAMAGED = (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


class _Zip(NamedTuple):
    file: zipfile.ZipFile
    members: dict[str, zipfile.ZipInfo]  # its files, by their paths in it
    folders: dict[str, set[str]]  # the files directly in each; its top is ""


def is_zip(path: PathLike) -> bool:
    return os.fspath(path).lower().endswith(".zip") and os.path.isfile(path)  # noqa: PTH113 (Path's can raise)


def read_content(path: PathLike, limit: int) -> bytes:
    """The bytes of a file or of a zip's member, decompressed. More than `limit` bytes are refused."""
    archive, member = _split(path)
    if is_zip(path):
        raise InputError(
            f"is a zip of {len(members_of(path)):,} files", "Name one, as in job.zip/model.cif", path
        )
    if archive is None:
        content = read_bytes(path, limit)
    else:
        opened = _opened(archive, path)
        if member not in opened.members:
            raise InputError("is not in its zip", "Check the path", path)
        with _damage_named(path), opened.file.open(opened.members[member]) as stream:
            content = _limited(stream.read(limit + 1), limit, path)
    for magic, opener in _OPENERS.items():
        if content.startswith(magic):
            with _damage_named(path), opener(io.BytesIO(content)) as unpacked:
                return _limited(unpacked.read(limit + 1), limit, path)
    return content


def members_of(archive: PathLike) -> list[str]:
    """The files in a zip, at any depth, by their paths in it."""
    return list(_opened(archive, archive).members)


def names_in(folder: PathLike) -> list[str]:
    """The entries directly in a folder, or the files directly in a zip or its folder. Empty on any error."""
    archive, inner = (Path(folder), "") if is_zip(folder) else _split(folder)
    try:
        return sorted(_opened(archive, folder).folders.get(inner, ()) if archive else os.listdir(folder))  # noqa: PTH208 (only names are wanted)
    except (OSError, InputError):
        return []


def _split(path: PathLike) -> tuple[Path | None, str]:
    """The zip that a path leads into, if any, and the rest of the path."""
    if ".zip" in os.fspath(path).lower():
        for parent in Path(path).parents:
            if is_zip(parent):
                return parent, Path(path).relative_to(parent).as_posix()
    return None, ""


def _opened(archive: PathLike, blamed: PathLike) -> _Zip:
    """The last zip stays open, or each of its thousands of members would cost a reading of its whole index.

    It is opened anew once it has changed, and by each process, since a forked one shares the file's position.
    """
    with _damage_named(blamed):
        state = Path(archive).stat()
        opened = _indexed(
            os.fspath(archive), (state.st_dev, state.st_ino, state.st_size, state.st_ctime_ns, os.getpid())
        )
    if opened is None:
        cause = f"holds more than the limit of {MAX_MEMBERS:,} files"
        raise InputError(cause, "Unpack it, and give the folder", blamed)
    return opened


@lru_cache(1)
def _indexed(archive: str, _state: tuple[int, ...]) -> _Zip | None:
    """None if it has too many members."""
    opened = _Zip(zipfile.ZipFile(archive), {}, {})
    if len(opened.file.infolist()) > MAX_MEMBERS:
        return None
    for info in opened.file.infolist():
        if not info.is_dir():
            # Some programs store a name as `./a/b`, `/a/b` or with backslashes.
            path = posixpath.normpath("/" + info.filename.replace("\\", "/")).lstrip("/")
            opened.members[path] = info
            folder, name = posixpath.split(path)
            opened.folders.setdefault(folder, set()).add(name)
    return opened


@contextmanager
def _damage_named(path: PathLike) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except RuntimeError as error:
        cause = "the zip is encrypted, or compressed by an unusual method"
        raise InputError(cause, "Unpack it, and give the folder", path) from error
    except _DAMAGED as error:
        raise InputError(
            "the compressed data is truncated or damaged", "Download or copy it again", path
        ) from error


def _limited(content: bytes, limit: int, path: PathLike) -> bytes:
    if len(content) > limit:
        raise InputError(f"larger than the limit of {limit // MIB:,} MiB", "Split or filter the file", path)
    return content
