"""Start-up, and the commands around a site, which have no peer."""

import sys
from collections.abc import Iterator
from pathlib import Path

from harness import REPORTGEN, Case, command


def cases(scratch: Path) -> Iterator[Case]:
    yield Case(
        *("--help", "", "command"),
        lambda: command(REPORTGEN, "--help"),
        "import numpy",
        lambda: command(sys.executable, "-c", "import numpy"),
        target=1 / 1.5,
    )
    site = scratch / "site"

    def build() -> str:
        return command(REPORTGEN, "build", "--out", site, "--jobs", 1, "--no-cache")

    build()
    yield Case("build", "the demo", "command", build)
    yield Case("render", "the demo", "command", lambda: command(REPORTGEN, "render", site))
    yield Case("verify", "the demo", "command", lambda: command(REPORTGEN, "verify", site, "--jobs", 1))
