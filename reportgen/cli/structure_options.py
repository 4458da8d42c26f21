"""What the commands that read structures share: their inputs, the run over them, and the exit status."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from reportgen.cli import options

if TYPE_CHECKING:
    from reportgen.api.structures import RowsOf


def add(parser: ArgumentParser, paths: str = "+") -> None:
    parser.add_argument("paths", nargs=paths, metavar="PATH", help="PDB or mmCIF files, or folders of them")
    parser.add_argument(
        "--chains", metavar="A,B:C", help="the two sides (default: each pair of touching chains)"
    )
    parser.add_argument(
        "--assembly", type=options.positive, metavar="N", help="build this biological assembly"
    )
    options.add_workers(parser)
    options.add_cache(parser)


def write_rows(args: Namespace, columns: Sequence[str], rows_of: "RowsOf") -> int:
    """Write the rows as they come, and the header only with the first of them. Returns the exit status."""
    from reportgen.api.structures import Batch, Selection
    from reportgen.core.tables.table import write_tsv

    with options.workers(args) as workers:
        batch = Batch(args.paths, Selection(args.chains, args.assembly), workers, options.cache(args))
        for index, row in enumerate(rows_of(batch)):
            write_tsv(sys.stdout, [row] if index else [columns, row])
            sys.stdout.flush()
    return 1 if batch.failures else 0
