"""The name under which a candidate is folded, by which its prediction is found again."""

import hashlib
import re
from collections.abc import Iterable

READABLE = 40  # characters of ids in a name


def job_name(ids: Iterable[str]) -> str:
    """The members' ids, then a key that depends on them alone, so that it outlasts a new ranking.

    It has only `a` to `z`, digits and `_`, which ColabFold and AlphaFold 3 keep in the names of their files.
    """
    members = sorted(ids)
    readable = "_".join(re.sub("[^a-z0-9]", "", name.lower()) for name in members)[:READABLE].strip("_")
    key = hashlib.sha256("\n".join(members).encode()).hexdigest()[:10]
    return f"{readable or 'set'}_rg{key}"


def job_key(name: str) -> str | None:
    """The key in a `job_name`, whatever a predictor wrote before and after it."""
    keys = re.findall(r"[_-]rg([0-9a-f]{10})(?![0-9a-z])", name.lower())
    return keys[-1] if keys else None
