"""`reportgen rank`: the likely trimers or dimers of a network, best first."""

import sys
from argparse import ArgumentParser, Namespace

from reportgen.cli import network_options, options
from reportgen.core.errors import InputError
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
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="deals the folds (default: 0)")
    parser.add_argument(
        "--model", metavar="FILE", help="score with this saved model; --known then only labels rows"
    )
    parser.add_argument(
        "--save-model", metavar="FILE", help="with --known, also save a model fitted to all of it"
    )
    network_options.add(parser)
    options.add_workers(parser)


def run(args: Namespace) -> int:
    from reportgen.network.ranking import scoring
    from reportgen.network.ranking.saved import BUNDLED_TRAINING, load_model, save_model
    from reportgen.network.ranking.table import cautions, ranking_table

    learning = args.known and not args.model
    if args.save_model and not learning:
        raise InputError("--save-model has no new model to save", "Give --known, and leave out --model")
    if args.seed < 0:
        raise InputError(f"--seed is {args.seed}", "Give 0 or more")
    model = None if learning else load_model(args.model, args.size)
    study = network_options.load(args)
    for line in study.notes():
        note(line)
    with options.workers(args) as workers:
        candidates = scoring.find_candidates(study, model.size if model else args.size or 3, workers, model)
    if model:
        ranking = scoring.apply_model(study, candidates, model)
        origin = "the saved model" if args.model else f"the bundled model, fitted to {BUNDLED_TRAINING}"
        note(f"Scored {len(ranking.score):,} candidates with {origin}.")
        note("Its probabilities were calibrated on the network that trained it, and may be off for this one.")
        note("Finding the complexes that trained it is no test of it.")
        if args.domains and not model.domains:
            note("This model does not use domains; they are only listed.")
    else:
        ranking = scoring.cross_fit(study, candidates, args.seed)
        note(f"Scored {len(ranking.score):,} candidates, each out of fold.")
        if args.save_model:
            save_model(scoring.fit_model(study, candidates), args.save_model)
    table = ranking_table(study, ranking, args.top)
    for caution in cautions(study, ranking, table):
        note(caution)
    sys.stdout.write(table.to_tsv())
    return 0
