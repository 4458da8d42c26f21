"""`reportgen energy`: binding energies in total, by residue, or as the 282 features."""

from argparse import ArgumentParser, Namespace

from reportgen.cli import structure_options


def add_arguments(parser: ArgumentParser) -> None:
    structure_options.add(parser, predictions=False)
    detail = parser.add_mutually_exclusive_group()
    detail.add_argument("--features", action="store_true", help="add 282 columns of energy features")
    detail.add_argument("--residues", action="store_true", help="give a row for each residue")


def run(args: Namespace) -> int:
    from reportgen.api.structures import energy_job

    return structure_options.write_rows(args, *energy_job(args.features, args.residues))
