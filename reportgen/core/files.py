"""Whole files in and out: bounded reading through gzip, and writing that is all or nothing."""

import codecs
import gzip
import io
import json
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from reportgen.core.errors import InputError

PathLike = str | os.PathLike[str]
PACKAGE = Path(__file__).parent.parent
MIB = 1 << 20
MAX_EXPANSION = 200  # real tables and structures shrink by a factor of 3 to 50 under gzip
UNDECODABLE = "\ufffd"  # what `decode` leaves in place of a byte that is no text


def read_blocks(path: PathLike, limit: int, size: int = 4 * MIB) -> Iterator[bytes]:
    """The file's bytes, decompressed if gzipped, in blocks; more than `limit` bytes are refused."""
    try:
        with Path(path).open("rb") as raw:
            stream = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            total, on_disk = 0, os.fstat(raw.fileno()).st_size
            while block := stream.read(size):
                total += len(block)
                if max(total, on_disk) > limit:
                    raise InputError(
                        f"larger than the limit of {limit // MIB:,} MiB", "Split or filter the file", path
                    )
                if on_disk and total > max(64 * MIB, MAX_EXPANSION * on_disk):
                    raise InputError(
                        f"expands beyond the limit of {MAX_EXPANSION} times its size",
                        "Check what it holds",
                        path,
                    )
                yield block
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(
            "the gzip data is truncated or damaged", "Download or copy it again", path
        ) from error
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", "Check the path", path) from error


def read_bytes(path: PathLike, limit: int) -> bytes:
    """All of `read_blocks` at once."""
    return b"".join(read_blocks(path, limit))


def decode_blocks(blocks: Iterable[bytes]) -> Iterator[str]:
    """UTF-8, UTF-16 or UTF-32 as text, without a byte-order mark, and with one kind of line end."""
    decoder = None
    for block in blocks:
        decoder = decoder or io.IncrementalNewlineDecoder(
            codecs.getincrementaldecoder(json.detect_encoding(block))("replace"), translate=True
        )
        yield decoder.decode(block)
    if decoder:
        yield decoder.decode(b"", final=True)


def decode(data: bytes) -> str:
    """All of `decode_blocks` at once."""
    return "".join(decode_blocks([data]))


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
        raise InputError(
            f"cannot be written: {error.strerror}", "Check the folder and its space", path
        ) from error


def check_writable(folder: Path, blamed: PathLike) -> None:
    """Refuse, before any work, a folder in which no file can be made. It need not exist yet."""
    nearest = next(place for place in (folder, *folder.absolute().parents) if os.path.lexists(place))
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", "Choose another place", blamed) from error


def bundled(name: str, folder: str = "data") -> Path:
    """A shipped file, whose folder lies inside the installed package, or beside it in a checkout."""
    return (PACKAGE if (PACKAGE / folder).is_dir() else PACKAGE.parent) / folder / name
