"""Computed values kept between runs, keyed by content and by the code that computed them."""

import hashlib
import json
import math
import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from reportgen.core.errors import InputError
from reportgen.core.files import MIB, PACKAGE, bundled, write_atomic

DEFAULT_MIB = 512
SUBFOLDERS = 256  # named by a key's first two hexadecimal digits
DISK_BLOCK = 4096  # bytes, which even the smallest entry takes


@cache
def code_version() -> bytes:
    """A digest of all the source, parameter tables and bundled models, so that none drops out of a key."""
    files = [
        *sorted(PACKAGE.rglob("*.py")),
        *sorted(bundled("parameters").rglob("*.tsv")),
        *sorted(bundled("").glob("*.json")),
    ]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).digest()


class Cache(NamedTuple):
    """A folder of JSON entries, each under its own checksum; with no folder, nothing is kept.

    Keys spread evenly over the sub-folders, and each may hold an equal share of `limit`. So making room reads
    one small folder, and processes that share the cache need no lock.
    """

    folder: Path | None = None
    limit: int = DEFAULT_MIB * MIB  # bytes

    @classmethod
    def default(cls) -> "Cache":
        """In `REPORTGEN_CACHE`, else the user's cache folder, and at most `REPORTGEN_CACHE_MIB` large."""
        size = os.environ.get("REPORTGEN_CACHE_MIB") or str(DEFAULT_MIB)
        if not size.isdecimal():
            raise InputError(f"REPORTGEN_CACHE_MIB is '{size}'", "Set it to a whole number, or unset it")
        base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
        folder = os.environ.get("REPORTGEN_CACHE") or f"{base}/reportgen"
        folder = os.path.expanduser(folder)  # noqa: PTH111 (Path's raises without a home)
        return cls(Path(folder).absolute(), int(size) * MIB)

    def get(self, content: bytes, options: str, compute: Callable[[], Any]) -> Any:
        """The JSON value for this content and these options. A missing or damaged entry is computed again."""
        if self.folder is None:
            return compute()
        key = hashlib.sha256(code_version() + hashlib.sha256(content).digest() + options.encode()).hexdigest()
        entry = self.folder / key[:2] / key[2:]
        with suppress(OSError):
            checksum, _, body = entry.read_bytes().partition(b"\n")
            if checksum == _checksum(key, body):
                with suppress(OSError):
                    entry.touch()
                return json.loads(body)
        value = compute()
        body = json.dumps(value, separators=(",", ":")).encode()
        with suppress(InputError, OSError):  # a read-only or full cache only costs time
            write_atomic(entry, _checksum(key, body) + b"\n" + body)
            _drop_least_used(entry.parent, self.limit // SUBFOLDERS)
        return value


def _drop_least_used(subfolder: Path, limit: int) -> None:
    """Only files that are named like entries are ever removed."""
    entries = {path: path.stat() for path in subfolder.iterdir() if re.fullmatch("[0-9a-f]{62}", path.name)}
    total = 0
    for path in sorted(entries, key=lambda path: -entries[path].st_mtime_ns):
        total += DISK_BLOCK * math.ceil(entries[path].st_size / DISK_BLOCK)
        if total > limit:
            path.unlink(missing_ok=True)


def _checksum(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).hexdigest().encode()
