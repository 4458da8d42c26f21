"""Versioned JSON: the envelope of everything that users keep (results, saved models)."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from reportgen.core.errors import InputError
from reportgen.core.files import MIB, PathLike, check_writable, read_bytes

FORMAT = 2
MAX_BYTES = 512 * MIB
T = TypeVar("T")
Payload = dict[str, Any]


def encode(holds: str, payload: Payload) -> bytes:
    """`payload` under a format number and a word on what it holds. Arrays become lists."""
    document = {"format": FORMAT, "holds": holds, **payload}
    text = json.dumps(document, ensure_ascii=False, allow_nan=False, indent=1, default=lambda a: a.tolist())
    return f"{text}\n".encode()


def check_replaceable(path: PathLike, holds: str) -> None:
    """Refuse a path to save to, unless it is free and writable or already holds the same kind of thing."""
    target = Path(path)
    if os.path.lexists(target):
        try:
            load(target, holds, dict)
        except InputError as error:
            cause = f"exists and does not hold {holds}, so it is not replaced"
            raise InputError(cause, "Give the name of a new file", path) from error
    check_writable(target.absolute().parent, path)


def load(
    path: PathLike,
    holds: str,
    restore: Callable[[Payload], T],
    from_format_1: Callable[[Payload], Payload] = dict,
) -> T:
    """Read what `encode` wrote and hand the payload to `restore`; anything else gets a clear refusal.

    `from_format_1` turns a payload of that format into today's.
    """
    content = read_bytes(path, MAX_BYTES)
    try:
        document = json.loads(content)
        version, found = document.pop("format"), document.pop("holds", "something else")
        if version > FORMAT:
            raise InputError(
                f"has format {version}, and this release reads up to {FORMAT}", "Upgrade reportgen", path
            )
        if found != holds:
            raise InputError(f"holds {found}, not {holds}", "Give the right file", path)
        return restore(from_format_1(document) if version == 1 else document)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"is damaged, or does not hold {holds} ({error})", "Write it again with reportgen", path
        ) from error
