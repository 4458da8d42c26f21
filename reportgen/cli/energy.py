"""`reportgen energy`: binding energies in total, by residue, or as the 282 features."""

from argparse import ArgumentParser, Namespace
from typing import Any

from reportgen.cli import structure_options


def add_arguments(parser: ArgumentParser) -> None:
    structure_options.add(parser)
    detail = parser.add_mutually_exclusive_group()
    detail.add_argument("--features", action="store_true", help="end each row with the 282 features")
    detail.add_argument("--residues", action="store_true", help="a row per residue of each side")


def run(args: Namespace) -> int:
    from reportgen.structure import features
    from reportgen.structure.batch import Outcome
    from reportgen.structure.screening import measures

    measure = measures.feature_rows if args.features else measures.total_rows
    columns = [*measures.TOTALS, *(features.NAMES if args.features else ())]
    if args.residues:
        measure, columns = measures.all_residue_rows, list(measures.RESIDUE_COLUMNS)

    def rows_of(file: str, outcome: Outcome) -> list[list[Any]]:
        if not structure_options.is_batch(args):
            outcome.require(file)
        rows = [
            [file, value["chains"], outcome.status, *row] for value in outcome.values for row in value["rows"]
        ]
        return rows or [[file, args.chains, outcome.reason, *[None] * len(columns)]]

    return structure_options.write_rows(args, measure, ["file", "chains", "status", *columns], rows_of)
