"""What `energy` and `classify` share: their inputs, the run over them, and the exit status."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen.cli import options
from reportgen.core.progress import note

if TYPE_CHECKING:
    from reportgen.structure.batch import Measure, Outcome

NOTES_SHOWN = 20


def add(parser: ArgumentParser, paths: str = "+") -> None:
    parser.add_argument("paths", nargs=paths, metavar="PATH", help="PDB or mmCIF files, or folders of them")
    parser.add_argument(
        "--chains", metavar="A,B:C", help="the two sides (default: each pair of touching chains)"
    )
    parser.add_argument(
        "--assembly", type=options.positive, metavar="N", help="build this biological assembly"
    )
    options.add_workers(parser)
    options.add_cache(parser)


def is_batch(args: Namespace) -> bool:
    return len(args.paths) > 1 or Path(args.paths[0]).is_dir()


def write_rows(
    args: Namespace,
    measure: "Measure",
    columns: Sequence[str],
    rows_of: Callable[[str, "Outcome"], Iterable[Iterable[Any]]],
) -> int:
    """Measure every file and write its rows as they come. Returns the exit status."""
    from reportgen.core.tables.table import write_tsv
    from reportgen.structure import batch
    from reportgen.structure.io.folders import structure_files

    if args.chains is not None:
        batch.sides_of(args.chains)
    paths = [path for path in args.paths if not (is_batch(args) and Path(path).name.startswith("._"))]
    tasks = [batch.Task(file, args.chains, args.assembly) for path in paths for file in structure_files(path)]
    counts, failures = Counter[str](), 0
    with options.workers(args) as workers:
        outcomes = batch.measure_files(tasks, measure, workers, options.cache(args))
        for index, (task, outcome) in enumerate(zip(tasks, outcomes)):
            if outcome.status == batch.ERROR:
                if not is_batch(args):
                    outcome.require(task.path)
                failures += 1
                note(str(outcome.error(task.path)))
            write_tsv(sys.stdout, [*[columns] * (index == 0), *rows_of(str(task.path), outcome)])
            sys.stdout.flush()
            counts.update(outcome.counts)
    if counts:
        shown = [f"{what} {count:,}" for what, count in list(counts.items())[:NOTES_SHOWN]]
        more = f"; and {len(counts) - NOTES_SHOWN} more kinds" if len(counts) > NOTES_SHOWN else ""
        note(f"Read {'; '.join(shown)}{more}.")
    if failures:
        note(f"{failures:,} of {len(tasks):,} files failed.")
    return 1 if failures else 0
