"""Options that mean the same in every command that has them."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING

from reportgen.core.workers import Workers, available_cores

if TYPE_CHECKING:
    from reportgen.core.cache import Cache


def positive(text: str) -> int:
    """An argparse type."""
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a whole number of 1 or more")
    return int(text)


def add_workers(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jobs",
        type=positive,
        default=available_cores(),
        metavar="N",
        help="how many processes to use (default: all cores)",
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on the Dask cluster at this address")


def workers(args: Namespace) -> Workers:
    return Workers(args.jobs, args.scheduler)


def add_cache(parser: ArgumentParser) -> None:
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")


def cache(args: Namespace) -> "Cache":
    from reportgen.core.cache import Cache

    return Cache() if args.no_cache else Cache.default()


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument("--data", metavar="DIR", help="the folder that the spec's input paths start from")
