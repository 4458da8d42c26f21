"""Whole files in and out: bounded reading through gzip, and writing that is all or nothing."""

import gzip
import os
import zlib
from collections.abc import Iterator
from pathlib import Path

from reportgen.errors import InputError

PathLike = str | os.PathLike[str]
MIB = 1 << 20


def read_blocks(path: PathLike, limit: int, size: int = 4 * MIB) -> Iterator[bytes]:
    """The file's bytes, decompressed if gzipped, in blocks; more than `limit` bytes are refused."""
    try:
        with Path(path).open("rb") as raw:
            stream = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            total = 0
            while block := stream.read(size):
                total += len(block)
                if total > limit:
                    raise InputError(
                        f"larger than the limit of {limit // MIB:,} MiB", "Split or filter the file", path
                    )
                yield block
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError("the gzip data is truncated or damaged", "Download or copy it again", path) from error
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", "Check the path", path) from error


def read_bytes(path: PathLike, limit: int) -> bytes:
    """All of `read_blocks` at once."""
    return b"".join(read_blocks(path, limit))


def write_atomic(path: PathLike, content: bytes) -> None:
    """Replace `path` in one step, so that a reader or a crash never meets half a file."""
    target = Path(path)
    draft = target.with_name(f".{target.name}.{os.urandom(6).hex()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", "Check the folder and its space", path) from error


def bundled(name: str, folder: str = "data") -> Path:
    """A file shipped with the package, in `data`, `specs` or `templates`."""
    from importlib import import_module

    return Path(import_module(f"reportgen.{folder}").__path__[0], name)
