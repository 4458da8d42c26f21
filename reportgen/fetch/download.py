"""One file over HTTP, with a timeout, retries and a checksum. Only `reportgen fetch` uses the network."""

import hashlib
import time
from http.client import HTTPException, IncompleteRead
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from reportgen import __version__
from reportgen.core.errors import InputError
from reportgen.core.files import MIB
from reportgen.core.progress import note

ATTEMPTS = 3
FIRST_PAUSE = 1.0  # seconds; doubled after each failure
MAX_BYTES = 512 * MIB


class Missing(InputError):
    """The server answers, but has no such file."""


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


def download(url: str, timeout: float, sha256: str | None = None) -> bytes:
    """The whole file. `timeout` is how many seconds the server may stay silent."""
    for attempt in range(ATTEMPTS):
        try:
            content = _once(url, timeout)
        except (OSError, HTTPException) as error:
            if isinstance(error, HTTPError) and error.code in (404, 410):
                raise Missing("the server has no such file", "Check the id, and --mirror", url) from error
            failure = str(error)
            if attempt + 1 < ATTEMPTS:
                note(f"  {failure}; trying again")
                time.sleep(FIRST_PAUSE * 2**attempt)
        else:
            if sha256 not in (None, hashlib.sha256(content).hexdigest()):
                raise InputError("its SHA-256 is not that of the pinned copy", "Try another --mirror", url)
            return content
    raise InputError(f"failed {ATTEMPTS} times ({failure})", "Check the connection, or use --mirror", url)
