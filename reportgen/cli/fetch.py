"""`reportgen fetch`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from reportgen.cli import options
from reportgen.core.errors import InputError
from reportgen.core.progress import note


def _address(text: str) -> str:
    if not text.startswith(("http://", "https://")):
        raise ArgumentTypeError("give an address that starts with http:// or https://")
    return text.rstrip("/")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--data", metavar="DIR", type=Path, default="inputs", help="where to write (default: inputs)"
    )
    parser.add_argument(
        "--labels", metavar="TABLE", help="get this label table's PDB entries, not the yeast data"
    )
    parser.add_argument(
        "--mirror", metavar="URL", type=_address, help="a server to use in place of the public ones"
    )
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=options.positive,
        default=30,
        help="longest wait for a reply (default: 30)",
    )


def run(args: Namespace) -> int:
    from reportgen.fetch.public_data import fetch_entries, fetch_yeast

    if args.labels is None:
        fetch_yeast(args.data, args.mirror, args.timeout)
    else:
        from reportgen.spec.inputs import Folders
        from reportgen.structure.classification.labelled import pdb_ids

        ids = pdb_ids(Folders([Path()]).locate(args.labels).path)
        if not ids:
            remedy = "Head the column of entries `pdb_id`, and leave `file` empty in their rows"
            raise InputError("every row names a file, so there is no entry to fetch", remedy, args.labels)
        if missing := fetch_entries(ids, args.data, args.mirror, args.timeout):
            note(f"Not found: {', '.join(missing)}. Correct or remove their rows in the label table.")
            return 1
    note(f"Done. Build with --data {args.data}")
    return 0
