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
from pathlib import Path

from reportgen.core.errors import InputError
from reportgen.core.files import MIB, PathLike, read_bytes

MAX_MEMBERS = 100_000
_OPENERS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}
_DAMAGED = (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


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
        with _opened(archive, path) as members:
            if member not in (by_path := _by_path(members)):
                raise InputError("is not in its zip", "Check the path", path)
            with members.open(by_path[member]) as stream:
                content = _limited(stream.read(limit + 1), limit, path)
    for magic, opener in _OPENERS.items():
        if content.startswith(magic):
            with _damage_named(path), opener(io.BytesIO(content)) as unpacked:
                return _limited(unpacked.read(limit + 1), limit, path)
    return content


def members_of(archive: PathLike) -> list[str]:
    """The files in a zip, at any depth, by their paths in it."""
    with _opened(archive, archive) as members:
        return list(_by_path(members))


def _by_path(members: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """Some programs store a name as `./a/b`, `/a/b` or with backslashes."""
    files = (info for info in members.infolist() if not info.is_dir())
    return {posixpath.normpath("/" + info.filename.replace("\\", "/")).lstrip("/"): info for info in files}


def names_in(folder: PathLike) -> list[str]:
    """The entries directly in a folder, a zip or a zip's folder, sorted. Empty if it cannot be listed."""
    archive, inner = (Path(folder), "") if is_zip(folder) else _split(folder)
    try:
        if archive is None:
            return sorted(entry.name for entry in Path(folder).iterdir())
        prefix = f"{inner}/" if inner else ""
        below = (name.removeprefix(prefix) for name in members_of(archive) if name.startswith(prefix))
        return sorted({name.partition("/")[0] for name in below})
    except (OSError, InputError):
        return []


def _split(path: PathLike) -> tuple[Path | None, str]:
    """The zip that a path leads into, if any, and the rest of the path."""
    for parent in Path(path).parents:
        if is_zip(parent):
            return parent, Path(path).relative_to(parent).as_posix()
    return None, ""


@contextmanager
def _opened(archive: PathLike, blamed: PathLike) -> Iterator[zipfile.ZipFile]:
    with _damage_named(blamed), zipfile.ZipFile(archive) as members:
        if len(members.infolist()) > MAX_MEMBERS:
            cause = f"holds more than the limit of {MAX_MEMBERS:,} files"
            raise InputError(cause, "Unpack it, and give the folder", blamed)
        yield members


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
