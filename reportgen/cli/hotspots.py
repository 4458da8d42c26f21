"""`reportgen hotspots`: what each residue in contact would cost binding as alanine, best first."""

from argparse import ArgumentParser, Namespace
from functools import partial

from reportgen.cli import structure_options


def add_arguments(parser: ArgumentParser) -> None:
    structure_options.add(parser)
    parser.add_argument(
        "--model",
        metavar="FILE",
        help="a saved interface model, which makes the calls (default: the bundled one)",
    )


def run(args: Namespace) -> int:
    from reportgen.api.hot_spots import Row, hot_spot_rows

    return structure_options.write_rows(args, Row._fields, partial(hot_spot_rows, model=args.model))
