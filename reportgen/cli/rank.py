"""`reportgen rank`: the likely trimers or dimers of a network, best first."""

import sys
from argparse import ArgumentParser, Namespace

from reportgen.api.ranking import rank
from reportgen.cli import network_options, options
from reportgen.core.progress import note


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "network", metavar="NETWORK", help="interactions: an edge list or a database's export"
    )
    parser.add_argument(
        "--known", metavar="FILE", help="known complexes to learn from (default: a bundled model)"
    )
    parser.add_argument(
        "--size", type=int, choices=(2, 3), help="proteins in a complex (default: 3, or the model's)"
    )
    parser.add_argument("--top", type=options.positive, default=200, metavar="N", help="rows (default: 200)")
    parser.add_argument(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="random seed for the cross-validation folds (default: 0)",
    )
    parser.add_argument(
        "--model", metavar="FILE", help="score with this saved model; --known then only labels rows"
    )
    parser.add_argument(
        "--save-model", metavar="FILE", help="with --known, also save a model fitted to all of it"
    )
    network_options.add(parser)
    options.add_workers(parser)


def run(args: Namespace) -> int:
    own = ("known", "size", "top", "seed", "model", "save_model", "jobs", "scheduler")
    reading = ("domains", "names", "columns", "min_weight", "organism", "complex_columns", "domain_columns")
    keywords = {name: getattr(args, name) for name in own + reading}
    table = rank(args.network, on_note=note, **keywords)
    sys.stdout.write(table.to_tsv())
    return 0
