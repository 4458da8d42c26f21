"""`reportgen export`: a ranking as another tool's input."""

import sys
from argparse import ArgumentParser, Namespace

from reportgen.api.export import FORMATS, export
from reportgen.cli import options
from reportgen.core.progress import note


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "ranking", metavar="RANKING", help="the table of `reportgen rank`, or a site's ranking.tsv"
    )
    parser.add_argument("--to", required=True, choices=FORMATS, help="the format to write")
    parser.add_argument(
        "--sequences", metavar="FASTA", help="the proteins' sequences, for the two predictors"
    )
    parser.add_argument("--names", metavar="FILE", help="a table that links the ranking's ids to the FASTA's")
    parser.add_argument(
        "--top", type=options.positive, metavar="N", help="only the first N rows (default: all)"
    )


def run(args: Namespace) -> int:
    done = export(args.ranking, args.to, sequences=args.sequences, names=args.names, top=args.top)
    for rank, cause in done.left_out:
        note(f"Left out rank {rank}: {cause}.")
    note(f"Wrote {done.written:,} of {done.written + len(done.left_out):,} candidates.")
    sys.stdout.write(done.text)
    return 1 if done.left_out else 0
