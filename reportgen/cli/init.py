"""`reportgen init`."""

import os
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from reportgen.core.errors import InputError
from reportgen.core.files import bundled, write_atomic
from reportgen.core.progress import note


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
    note("Wrote a spec, simulated inputs and a GitHub Pages workflow.")
    note(f"Next: cd {shlex.quote(str(args.folder))} && reportgen build spec.yaml")
    return 0
