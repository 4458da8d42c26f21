"""What the commands that read structures share: their inputs, the run over them, and the exit status."""

import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from reportgen.cli import options

if TYPE_CHECKING:
    from reportgen.api.structures import RowsOf


def _assembly(text: str) -> int | str:
    """An argparse type."""
    if text.lower() == "none":
        return "none"
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is neither a whole number of 1 or more, nor none")
    return int(text)


def add(parser: ArgumentParser, paths: str = "+", predictions: bool = True) -> None:
    parser.add_argument(
        "paths", nargs=paths, metavar="PATH", help="PDB or mmCIF files, or folders or zips of them"
    )
    parser.add_argument(
        "--chains", metavar="A,B:C", help="the two sides (default: each pair of touching chains)"
    )
    parser.add_argument(
        "--assembly",
        type=_assembly,
        metavar="N|none",
        help="only this biological assembly, or only the file's own coordinates (default: every assembly)",
    )
    if predictions:
        parser.add_argument(
            "--pae-cutoff",
            type=float,
            default=SUPPRESS,
            metavar="ANGSTROMS",
            help="the score ipSAE counts pairs of residues with a predicted aligned error under this "
            "(default: 10)",
        )
        parser.add_argument(
            "--all-models",
            action="store_true",
            help="list every model of a prediction job (default: only the predictor's best)",
        )
    options.add_workers(parser)
    options.add_cache(parser)


def write_rows(args: Namespace, columns: Sequence[str], rows_of: "RowsOf") -> int:
    """Write the rows as they come, and the header only with the first of them. Returns the exit status."""
    from reportgen.api.structures import Batch, Selection
    from reportgen.core.tables.table import write_tsv

    selection = Selection(**{name: value for name, value in vars(args).items() if name in Selection._fields})
    with options.workers(args) as workers:
        batch = Batch(args.paths, selection, workers, options.cache(args))
        for index, row in enumerate(rows_of(batch)):
            write_tsv(sys.stdout, [row] if index else [columns, row])
            sys.stdout.flush()
    return 1 if batch.failures else 0
