"""Options for reading a network and the tables that go with it."""

from argparse import ArgumentParser, Namespace

from reportgen.network.io import matching


def _columns(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def add(parser: ArgumentParser) -> None:
    """All but the network itself (`network`) and its known complexes (`--known`)."""
    parser.add_argument("--domains", metavar="FILE", help="each protein's domains")
    parser.add_argument("--names", metavar="FILE", help="a table that links ids and gives gene names")
    group = parser.add_argument_group(
        "for what a file leaves open; columns go by heading, or by number from 1"
    )
    for option, form, meaning in (
        ("--columns", "A,B[,WEIGHT]", "the network's columns"),
        ("--complex-columns", "MEMBER,COMPLEX", "the columns of the known complexes"),
        ("--domain-columns", "PROTEIN,DOMAIN", "the columns of the domains"),
    ):
        group.add_argument(option, type=_columns, default=(), metavar=form, help=meaning)
    group.add_argument("--min-weight", type=float, metavar="W", help="drop pairs that weigh less than this")
    group.add_argument(
        "--organism", metavar="TAXON", help="keep only this taxon or species, as in 9606 or human"
    )


def load(args: Namespace) -> matching.MatchedNetwork:
    return matching.load(
        args.network,
        args.known,
        args.domains,
        args.names,
        columns=args.columns,
        min_weight=args.min_weight,
        organism=args.organism,
        complex_columns=args.complex_columns,
        domain_columns=args.domain_columns,
    )
