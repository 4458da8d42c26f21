"""`reportgen classify`: obligate or transient, for each interface of some structures."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen.cli import options, structure_options
from reportgen.core.errors import InputError
from reportgen.core.progress import note

if TYPE_CHECKING:
    from reportgen.structure.classification.classifier import Model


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
    from reportgen.structure.batch import Outcome
    from reportgen.structure.classification import classifier
    from reportgen.structure.screening import calls

    if (args.save_model or args.labelled) and not args.labels:
        raise InputError("--save-model and --labelled need a table to fit a model to", "Give --labels")
    if not args.paths and not args.save_model:
        raise InputError("nothing to classify", "Give PDB or mmCIF files, or folders of them")
    model = _fit(args) if args.labels else classifier.load(args.model)
    flags: dict[str, None] = {}

    def rows_of(file: str, outcome: Outcome) -> Iterator[Iterable[Any]]:
        for call in calls.calls_of(file, args.chains, outcome, model):
            flags.update(dict.fromkeys((call.row["flags"] or "").split("; ")))
            yield call.row.values()

    status = structure_options.write_rows(args, calls.examine, calls.COLUMNS, rows_of) if args.paths else 0
    for flag, meaning in calls.FLAGS.items():
        if flag in flags:
            note(f"Flag '{flag}': {meaning}")
    return status


def _fit(args: Namespace) -> "Model":
    from reportgen.structure.classification import classifier
    from reportgen.structure.classification.labelled import from_structures

    labels = Path(args.labels)
    with options.workers(args) as workers:
        labelled = from_structures(labels, args.labelled or labels.parent, workers, options.cache(args))
    examples = labelled.training_set()
    model = classifier.fit(*examples)
    note(f"Fitted a model to {len(examples[0]):,} labelled interfaces. Its calls on those are no test of it.")
    if args.save_model:
        classifier.save(model, args.save_model)
    return model
