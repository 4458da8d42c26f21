"""Computed values kept between runs, keyed by content and by the code that computed them."""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from reportgen.core.errors import InputError
from reportgen.core.files import PACKAGE, bundled, write_atomic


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
    """A folder of JSON entries, each under its own checksum; with no folder, nothing is kept."""

    folder: Path | None = None

    @classmethod
    def default(cls) -> "Cache":
        """`REPORTGEN_CACHE`, else the user's cache folder."""
        base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
        folder = os.environ.get("REPORTGEN_CACHE") or f"{base}/reportgen"
        return cls(Path(os.path.expanduser(folder)).absolute())  # noqa: PTH111 (Path's raises without a home)

    def get(self, content: bytes, options: str, compute: Callable[[], Any]) -> Any:
        """The JSON value for this content and these options. A missing or damaged entry is computed again."""
        if self.folder is None:
            return compute()
        key = hashlib.sha256(code_version() + hashlib.sha256(content).digest() + options.encode()).hexdigest()
        entry = self.folder / key[:2] / key[2:]
        with suppress(OSError):
            checksum, _, body = entry.read_bytes().partition(b"\n")
            if checksum == _checksum(key, body):
                return json.loads(body)
        value = compute()
        body = json.dumps(value, separators=(",", ":")).encode()
        with suppress(InputError):  # a read-only or full cache only costs time
            write_atomic(entry, _checksum(key, body) + b"\n" + body)
        return value


def _checksum(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).hexdigest().encode()
