"""`reportgen render`."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("site", metavar="SITE", help="a folder that `reportgen build` wrote")


def run(args: Namespace) -> int:
    from reportgen.pipeline.building import render

    render(args.site)
    return 0
