"""`reportgen build`."""

from argparse import ArgumentParser, Namespace

from reportgen.cli import options
from reportgen.core.progress import note


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("spec", nargs="?", metavar="SPEC", help="a YAML spec (default: the offline demo)")
    options.add_data(parser)
    parser.add_argument(
        "--out", metavar="DIR", help="where to write (default: site, or demo-site for the demo)"
    )
    options.add_workers(parser)
    options.add_cache(parser)


def run(args: Namespace) -> int:
    from reportgen.pipeline.building import build

    failures = build(
        args.spec, args.out, data=args.data, jobs=args.jobs, scheduler=args.scheduler, cache=not args.no_cache
    )
    if failures:
        note(f"Inputs that failed: {failures:,}. The site gives the cause of each.")
    return 1 if failures else 0
