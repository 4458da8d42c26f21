"""`reportgen verify`."""

import sys
from argparse import ArgumentParser, Namespace

from reportgen.cli import options
from reportgen.core.progress import note
from reportgen.core.tables.table import write_tsv


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("site", metavar="SITE", help="a folder that `reportgen build` wrote")
    options.add_data(parser)
    options.add_workers(parser)


def run(args: Namespace) -> int:
    from reportgen.pipeline.verification import Difference, verify

    found = verify(args.site, data=args.data, jobs=args.jobs, scheduler=args.scheduler)
    write_tsv(sys.stdout, [Difference._fields, *found])
    note(f"Differences: {len(found):,}." if found else "Verified: no input or number differs.")
    return 1 if found else 0
