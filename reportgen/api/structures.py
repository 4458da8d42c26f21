"""`classify` and `energy`: from files and folders of structures to tables.

A command is its columns and a function from a `Batch` to rows. Python collects the rows with `table_of`; the
commands write them as they come.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from reportgen.core import versioned
from reportgen.core.cache import Cache
from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.progress import note
from reportgen.core.tables.table import Table
from reportgen.core.workers import Workers
from reportgen.structure.batch import ERROR, OK, Measure, Outcome, Task, V, measure_files
from reportgen.structure.classification import classifier
from reportgen.structure.features import NAMES as FEATURES
from reportgen.structure.io.archives import is_zip
from reportgen.structure.io.folders import list_structures
from reportgen.structure.pairs import Choice, sides_of
from reportgen.structure.predictions.layouts import Job, jobs_among
from reportgen.structure.predictions.scores import PAE_CUTOFF
from reportgen.structure.screening import calls, measures

if TYPE_CHECKING:
    from concurrent.futures import Executor

Paths = PathLike | Iterable[PathLike]
ITEMS_SHOWN = 20
LEAST_PAE_CUTOFF, MOST_PAE_CUTOFF = 1, 32  # Å; predictors give no PAE above 31.75


class Selection(NamedTuple):
    """Which interfaces are measured, and how. The fields are those of a `Task` after its path."""

    chains: str | None = None
    assembly: Choice = None
    pae_cutoff: float = PAE_CUTOFF
    all_models: bool = False

    def checked(self) -> "Selection":
        """With an assembly that was given as text, such as "1", as its number."""
        if isinstance(self.assembly, str) and self.assembly.isdecimal():
            return self._replace(assembly=int(self.assembly)).checked()
        if self.chains is not None:
            if not isinstance(self.chains, str):
                raise InputError(f"{self.chains!r} is not text", 'Write the two sides as chains="A,B:C"')
            sides_of(self.chains)
        if self.assembly not in (None, "none") and not (
            isinstance(self.assembly, int) and self.assembly >= 1
        ):
            raise InputError(f"'{self.assembly}' names no assembly", "Give a whole number from 1, or none")
        if not LEAST_PAE_CUTOFF <= self.pae_cutoff <= MOST_PAE_CUTOFF:
            remedy = f"Give {LEAST_PAE_CUTOFF} to {MOST_PAE_CUTOFF} Å; 10 and 15 are usual"
            raise InputError(f"a PAE cutoff of {self.pae_cutoff:g} is outside the range of a PAE", remedy)
        return self


class Batch:
    """The structures that some files, folders and zips hold, and a tally of what became of them."""

    def __init__(self, paths: Paths, selection: Selection, workers: Workers, cache: Cache) -> None:
        named = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        self.selection, self.workers, self.cache = selection.checked(), workers, cache
        self.is_one_file = len(named) == 1 and not (Path(named[0]).is_dir() or is_zip(named[0]))
        wanted = [path for path in named if self.is_one_file or not Path(path).name.startswith("._")]
        self.files, self.unread = list_structures(wanted)
        self.counts, self.failures = Counter[str](), 0

    def outcomes(self, measure: Measure[V], units: Sequence[Job | str]) -> Iterator[Outcome[V]]:
        """The outcomes of these files and jobs, in order, whatever goes wrong with one."""
        tasks = [Task(unit, *self.selection) for unit in units]
        for outcome in measure_files(tasks, measure, self.workers, self.cache):
            self.counts.update(outcome.counts)
            self.failures += outcome.status == ERROR
            yield outcome

    def measure(self, measure: Measure[V], by_job: bool = True) -> Iterator[Outcome[V]]:
        """`outcomes` for a command: a lone file's error is raised, and the rest is told on standard error."""
        for outcome in self.outcomes(measure, jobs_among(self.files) if by_job else self.files):
            if outcome.status == ERROR:
                if self.is_one_file:
                    raise outcome.error
                note(str(outcome.error))
            elif outcome.prediction and outcome.prediction.missing:
                note(f"{outcome.file}: missing, or another model's: {', '.join(outcome.prediction.missing)}.")
            yield outcome
            if self.is_one_file and outcome.remedy:  # `energy` has raised it by now
                note(str(outcome.error))
        if self.counts:
            note(f"Read {_some([f'{what} {count:,}' for what, count in self.counts.items()])}.")
        if self.unread:
            note(f"Not read, as they are no PDB or mmCIF files ({len(self.unread):,}): {_some(self.unread)}.")
        if self.failures:
            note(f"{self.failures:,} of {len(self.files):,} files failed.")


def _some(items: list[str]) -> str:
    more = [f"and {len(items) - ITEMS_SHOWN:,} more"] if len(items) > ITEMS_SHOWN else []
    return "; ".join(items[:ITEMS_SHOWN] + more)


RowsOf = Callable[[Batch], Iterable[Sequence[Any]]]


def table_of(
    columns: Sequence[str],
    rows_of: RowsOf,
    paths: Paths,
    selection: Selection,
    jobs: int,
    scheduler: str | None,
    executor: "Executor | None",
    cache: bool,
) -> Table:
    with Workers(jobs, scheduler, executor) as workers:
        batch = Batch(paths, selection, workers, Cache.default() if cache else Cache())
        return Table(list(columns), list(map(list, rows_of(batch))))


class ModelSource(NamedTuple):
    """Where the interface model comes from: a saved file, a table to fit it to, or else the package."""

    model: PathLike | None = None
    labels: PathLike | None = None
    labelled: PathLike | None = None  # the folder of the table's files
    save_model: PathLike | None = None

    def obtain(self, workers: Workers, cache: Cache) -> classifier.Model:
        if self.labels is None:
            if self.save_model or self.labelled:
                cause = "--save-model and --labelled need a table to fit a model to"
                raise InputError(cause, "Give --labels")
            return classifier.load(self.model)
        if self.model is not None:
            raise InputError("a model is either loaded or fitted", "Give --model or --labels, not both")
        if self.save_model:
            versioned.check_replaceable(self.save_model, classifier.HOLDS)
        from reportgen.structure.classification.labelled import from_structures

        folder = self.labelled or Path(self.labels).parent
        examples = from_structures(self.labels, folder, workers, cache).training_set()
        model = classifier.fit(*examples)
        count = len(examples[0])
        note(f"Fitted a model to {count:,} labelled interfaces. Its calls on those are no test of it.")
        if model.obligate is None:
            note("Too few are labelled obligate or transient, so the bundled model tells those apart.")
            model = classifier.completed(model)
        if self.save_model:
            classifier.save(model, self.save_model)
        return model


def classify_rows(batch: Batch, source: ModelSource) -> Iterator[calls.Row]:
    if not batch.files and not source.save_model:
        raise InputError("nothing to classify", "Give PDB or mmCIF files, or folders of them")
    model = source.obtain(batch.workers, batch.cache)
    for outcome in batch.measure(calls.examine):
        if not outcome.interfaces:
            yield calls.row_without_interface(outcome, batch.selection.chains)
        for call in calls.calls_of(outcome, [one.value for one in outcome.interfaces], model):
            yield call.row


def classify(
    paths: Paths = (),
    *,
    chains: str | None = None,
    assembly: Choice = None,
    pae_cutoff: float = PAE_CUTOFF,
    all_models: bool = False,
    model: PathLike | None = None,
    labels: PathLike | None = None,
    labelled: PathLike | None = None,
    save_model: PathLike | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    executor: "Executor | None" = None,
    cache: bool = True,
) -> Table:
    """The table of `reportgen classify`, for a file or folder or several. Keywords are its options.

    In a batch, a file that cannot be used gets a row whose `status` starts with "error". A lone one raises
    `InputError`.
    """
    rows_of = partial(classify_rows, source=ModelSource(model, labels, labelled, save_model))
    selection = Selection(chains, assembly, pae_cutoff, all_models)
    return table_of(calls.Row._fields, rows_of, paths, selection, jobs, scheduler, executor, cache)


def energy_job(features: bool, residues: bool) -> tuple[list[str], RowsOf]:
    """The columns of `energy`, and the function that gives its rows."""
    if features and residues:
        raise InputError("features and residues make different tables", "Ask for one of them")
    if residues:
        return _energy_job(measures.residue_rows, measures.ResidueEnergy._fields)
    if features:
        return _energy_job(measures.feature_rows, measures.Totals._fields, FEATURES)
    return _energy_job(measures.total_rows, measures.Totals._fields)


def _energy_job(
    measure: Measure[list[Any]], first: Sequence[str], last: Sequence[str] = ()
) -> tuple[list[str], RowsOf]:
    """A row of the measure holds the columns `first` and `last`. Every model of a prediction is measured."""
    columns = ["file", "chains", "status", *first, "assembly", "copies", *last]

    def rows_of(batch: Batch) -> Iterator[list[Any]]:
        for outcome in batch.measure(measure, by_job=False):
            if not outcome.interfaces:
                if batch.is_one_file:
                    raise outcome.error
                yield [outcome.file, batch.selection.chains, outcome.reason, *[None] * len(columns[3:])]
            for one in outcome.interfaces:
                for row in one.value:
                    cells = *row[: len(first)], one.assembly, one.copies, *row[len(first) :]
                    yield [outcome.file, one.chains, OK, *cells]

    return columns, rows_of


def energy(
    paths: Paths,
    *,
    chains: str | None = None,
    assembly: Choice = None,
    features: bool = False,
    residues: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    executor: "Executor | None" = None,
    cache: bool = True,
) -> Table:
    """The table of `reportgen energy`, in kcal/mol. A lone file with no interface raises `InputError`."""
    columns, rows_of = energy_job(features, residues)
    return table_of(columns, rows_of, paths, Selection(chains, assembly), jobs, scheduler, executor, cache)
