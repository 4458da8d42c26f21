"""`reportgen rank`: the likely complexes of a network, best first."""

import sys
from argparse import ArgumentParser, Namespace

from reportgen.api.ranking import rank
from reportgen.cli import network_options, options
from reportgen.core.progress import note

KEYWORDS = (
    "known",
    "held_back",
    "size",
    "top",
    "protein",
    "seed",
    "model",
    "save_model",
    "jobs",
    "scheduler",
)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "network",
        nargs="+",
        metavar="NETWORK",
        help="a table of interacting pairs, or a database's export; several are combined",
    )
    add("--known", metavar="FILE", help="known complexes to learn from (default: use the bundled model)")
    add("--held-back", metavar="FILE", help="more known complexes, which label rows but train nothing")
    add("--size", metavar="N|A-B|any", help="proteins in a complex (default: 3, or the saved model's)")
    add("--top", type=options.positive, default=200, metavar="N", help="rows to print (default: 200)")
    add("--protein", metavar="ID", help="list this protein's best sets, wherever they rank")
    add(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="random seed for the cross-validation folds (default: 0)",
    )
    add("--model", metavar="FILE", help="score with this saved model; --known then only labels rows")
    add(
        "--save-model",
        metavar="FILE",
        help="with --known, also save a model fitted to all of those complexes",
    )
    network_options.add(parser)
    options.add_workers(parser)


def run(args: Namespace) -> int:
    keywords = {name: getattr(args, name) for name in KEYWORDS} | network_options.keywords(args)
    sys.stdout.write(rank(args.network, on_note=note, **keywords).to_tsv())
    return 0
