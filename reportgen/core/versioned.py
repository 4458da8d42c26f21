"""Versioned JSON: the envelope of everything that users keep (results, saved models)."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from reportgen.core.errors import InputError
from reportgen.core.files import MIB, PathLike, read_bytes

FORMAT = 1
MAX_BYTES = 512 * MIB
T = TypeVar("T")


def encode(holds: str, payload: dict[str, Any]) -> bytes:
    """`payload` under a format number and a word on what it holds. Arrays become lists."""
    document = {"format": FORMAT, "holds": holds, **payload}
    text = json.dumps(document, ensure_ascii=False, allow_nan=False, indent=1, default=lambda a: a.tolist())
    return f"{text}\n".encode()


def load(path: PathLike, holds: str, restore: Callable[[dict[str, Any]], T]) -> T:
    """Read what `encode` wrote and hand the payload to `restore`; anything else gets a clear refusal."""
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
        return restore(document)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"is damaged, or does not hold {holds} ({error})", "Write it again with reportgen", path
        ) from error
