"""Options for reading networks and the tables that go with them."""

from argparse import ArgumentParser, Namespace
from typing import Any, get_args

from reportgen.network.io import options
from reportgen.network.io.complex_lines import LineLayout


def add(parser: ArgumentParser) -> None:
    """All but the networks themselves (`network`) and their known complexes (`--known`)."""
    parser.add_argument("--domains", metavar="FILE", help="each protein's domains")
    parser.add_argument(
        "--names",
        action="append",
        metavar="FILE",
        help="a table that links ids and gives gene names; may be repeated",
    )
    group = parser.add_argument_group(
        "how to read the files, where that is not clear from them",
        "Name a column by its heading, or by its number from 1. The first three options may be repeated "
        "for single networks, as in --min-weight string.txt=700.",
    )
    for option, form, meaning in (
        ("--columns", "A,B[,WEIGHT]", "the network's two protein columns and its weight"),
        ("--header", "yes|no", "whether the network's first row is a header"),
        ("--min-weight", "W", "drop pairs that weigh less than this"),
    ):
        group.add_argument(option, action="append", default=[], metavar=form, help=meaning)
    for option, form, meaning in (
        ("--complex-columns", "MEMBER,COMPLEX", "the columns of the known complexes"),
        ("--domain-columns", "PROTEIN,DOMAIN", "the columns of the domains"),
    ):
        group.add_argument(option, type=options.split_columns, default=(), metavar=form, help=meaning)
    group.add_argument(
        "--complex-layout", choices=get_args(LineLayout), help="what each line of the known complexes holds"
    )
    group.add_argument(
        "--organism", metavar="TAXON", help="keep only this taxon or species, as in 9606 or human"
    )


def keywords(args: Namespace) -> dict[str, Any]:
    """The options of `add`, as `matching.load` takes them."""
    return {
        "domains": args.domains,
        "names": args.names,
        "columns": options.columns(args.columns),
        "header": options.header(args.header),
        "min_weight": options.min_weight(args.min_weight),
        "organism": args.organism,
        "complex_columns": args.complex_columns,
        "complex_layout": args.complex_layout,
        "domain_columns": args.domain_columns,
    }
