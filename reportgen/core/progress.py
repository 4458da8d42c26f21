"""Notes and progress, on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def counted(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    """Pass `items` through; once the work is slow enough to wait for, say how far it is."""
    start = shown = time.monotonic()
    interval = 1.0 if sys.stderr.isatty() else 5.0
    for done, item in enumerate(items, 1):
        now = time.monotonic()
        if now - shown > interval and done < total:
            shown = now
            note(
                f"  {label}: {done:,} of {total:,}, about {(now - start) * (total - done) / done:.0f} s left"
            )
        yield item
