"""`reportgen classify`: whether each interface of some structures is real, and of which kind."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from reportgen.cli import structure_options
from reportgen.core.progress import note


def add_arguments(parser: ArgumentParser) -> None:
    structure_options.add(parser, paths="*")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--model", metavar="FILE", help="a saved model (default: the bundled one)")
    source.add_argument(
        "--labels", metavar="FILE", help="fit a model to this table of file, chains and label"
    )
    parser.add_argument("--labelled", metavar="DIR", help="where the table's files are (default: beside it)")
    parser.add_argument("--save-model", metavar="FILE", help="with --labels, save the fitted model")


def run(args: Namespace) -> int:
    from reportgen.api.structures import Batch, ModelSource, classify_rows
    from reportgen.structure.screening.calls import Row

    raised: set[str] = set()

    def rows_of(batch: Batch) -> Iterator[Row]:
        for row in classify_rows(batch, ModelSource(args.model, args.labels, args.labelled, args.save_model)):
            raised.update(row.flag_names)
            yield row

    status = structure_options.write_rows(args, Row._fields, rows_of)
    for flag, meaning in _flag_meanings().items():
        if flag in raised:
            note(f"Flag '{flag}': {meaning}.")
    return status


def _flag_meanings() -> dict[str, str]:
    from reportgen.structure.predictions.confidence import SURE_IPSAE, SURE_IPTM
    from reportgen.structure.screening.calls import LOW_PLDDT, MANY_CLASHES, MANY_MISSING
    from reportgen.structure.screening.quality import CLASH

    return {
        "clashes": f"at least {MANY_CLASHES} pairs of atoms across the interface are within {CLASH} Å",
        "low pLDDT": f"the residues in contact have a mean pLDDT under {LOW_PLDDT}",
        "missing atoms": f"the residues in contact lack over {MANY_MISSING:.0%} of their heavy atoms",
        "homomer": "the same protein is on both sides, and the model was fitted to no transient homomer",
        "unlike training data": "the interface lies outside the range that the model was fitted to",
        "entry and model disagree": "the call follows the entry's assemblies; 'biological' says otherwise",
        "held by other contacts": "it looks like a crystal contact, but real interfaces join its chains",
        "uncertain prediction": f"ipTM is under {SURE_IPTM} and ipSAE under {SURE_IPSAE}",
        "no PAE": "the prediction's PAE was not found, so there is no ipSAE or LIS",
    }
