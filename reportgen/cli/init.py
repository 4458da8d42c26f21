"""`reportgen init`."""

import os
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from reportgen.core.errors import InputError
from reportgen.core.files import bundled, write_atomic
from reportgen.core.progress import note

GIT_RULES = {
    ".gitignore": b"# The site is published from here, whatever is ignored above.\n!/site/\n!/site/**\n",
    ".gitattributes": b"# `reportgen verify` needs the line ends as they were built.\n/site/** -text\n",
}


def _add_lines(path: Path, lines: bytes) -> None:
    """At the end, where they overrule what the file already says."""
    with path.open("ab") as file:
        file.write(b"\n" + lines if file.tell() else lines)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="DIR", type=Path, help="a new or existing folder; no file is replaced"
    )


def run(args: Namespace) -> int:
    sources = {
        "spec.yaml": bundled("starter.yaml", "specs"),
        ".github/workflows/pages.yml": bundled("pages.yml", "templates"),
        **{path.name: path for path in sorted(bundled("").glob("simulated_*.tsv"))},
        **{
            f"simulated_structures/{path.name}": path
            for path in sorted(bundled("simulated_structures").iterdir())
        },
    }
    for name in sources:
        if os.path.lexists(args.folder / name):
            raise InputError("exists already", "Choose another folder, or move the file", args.folder / name)
    for name, source in sources.items():
        write_atomic(args.folder / name, source.read_bytes())
    for name, lines in GIT_RULES.items():
        _add_lines(args.folder / name, lines)
    note("Wrote a spec, simulated inputs and a GitHub Pages workflow, and added git's rules for site/.")
    enter = "" if args.folder == Path() else f"cd {shlex.quote(str(args.folder))} && "
    note(f"Next: {enter}reportgen build spec.yaml")
    return 0
