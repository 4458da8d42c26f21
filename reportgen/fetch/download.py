"""One file over HTTP, with a timeout, retries and a checksum. Only `reportgen fetch` uses the network."""

import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException, IncompleteRead
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from reportgen import __version__
from reportgen.core.errors import InputError
from reportgen.core.files import MIB
from reportgen.core.progress import note

ATTEMPTS = 3
FIRST_PAUSE = 1.0  # seconds; doubled after each failure
MOST_WAITS = 10  # that a busy server asks for; these are no failures
LONGEST_WAIT = 600  # seconds
MAX_BYTES = 512 * MIB


class Missing(InputError):
    """The server answers, but has no such file."""


class Damaged(Exception):
    """What arrived is not the whole file."""


def _once(url: str, timeout: float) -> bytes:
    with urlopen(
        Request(url, headers={"User-Agent": f"reportgen/{__version__}"}), timeout=timeout
    ) as response:
        content, shown = bytearray(), time.monotonic()
        while block := response.read1(MIB):
            content += block
            if len(content) > MAX_BYTES:
                raise InputError(f"larger than the limit of {MAX_BYTES // MIB} MiB", "Check --mirror", url)
            if time.monotonic() - shown > 2:
                shown = time.monotonic()
                note(f"  {len(content) / MIB:.1f} MiB so far")
        if response.length:
            raise IncompleteRead(b"", response.length)
    return bytes(content)


def _asked_to_wait(error: Exception) -> float | None:
    """The seconds that a busy server names in `Retry-After`, as a number or as a date."""
    if not isinstance(error, HTTPError) or not (asked := error.headers.get("Retry-After", "").strip()):
        return None
    if asked.isdecimal():
        return float(asked)
    date = parsedate_tz(asked)
    return max(mktime_tz(date) - time.time(), 0) if date else None


def download(url: str, timeout: float, check: Callable[[bytes], None]) -> bytes:
    """The whole file. `timeout` is how many seconds the server may stay silent.

    A server need not state a length, so `check` must raise `Damaged` on anything but the whole file.
    """
    failures = waits = 0
    while True:
        try:
            content = _once(url, timeout)
            check(content)
            return content
        except (OSError, HTTPException, Damaged) as error:
            if isinstance(error, HTTPError) and error.code in (404, 410):
                raise Missing("the server has no such file", "Check the id, and --mirror", url) from error
            pause = _asked_to_wait(error)
            if pause is None:
                pause, failures = FIRST_PAUSE * 2**failures, failures + 1
            else:
                waits += 1
            if failures == ATTEMPTS:
                remedy = "Check the connection and any proxy, or use another --mirror"
                raise InputError(f"failed {ATTEMPTS} times ({error})", remedy, url) from error
            if waits > MOST_WAITS or pause > LONGEST_WAIT:
                cause = f"the server is busy, and asks for a wait of {pause:,.0f} s"
                raise InputError(
                    cause, "Run the command again later; finished files are kept", url
                ) from error
            note(f"  {error}; trying again in {pause:.0f} s")
            time.sleep(pause)
