"""From the spec's files to a row for each interface, under names that are safe to publish."""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reportgen.api.structures import Batch, Selection
from reportgen.core.files import bundled, read_bytes
from reportgen.core.versioned import MAX_BYTES
from reportgen.experiments import Context, Job
from reportgen.experiments.interface_screen.report import Report
from reportgen.experiments.interface_screen.settings import Settings
from reportgen.results.records import Input, Result
from reportgen.spec.schema import Source
from reportgen.structure.batch import checksum
from reportgen.structure.classification import classifier
from reportgen.structure.io.folders import stem
from reportgen.structure.predictions import layouts
from reportgen.structure.screening.details import details


def screening(source: Source, context: Context) -> Job:
    """A screen of one folder with the default settings, for another kind to include."""
    return prepare(Settings(structures=(source,)), context)


def prepare(settings: Settings, context: Context) -> Job:
    """No structure is read here. A broken one gets a status row in the run, and the others finish.

    Each file is read once, so the checksums of the structures enter `Job.inputs` during the run.
    """
    sources = _Sources(settings.structures)
    selection = Selection(settings.chains, settings.assembly, settings.pae_cutoff, settings.all_models)
    batch = Batch([source.path for source in settings.structures], selection, *context)
    units = [sources.with_public_name(unit) for unit in layouts.jobs_among(batch.files)]
    origin = settings.model or Source(f"bundled:{classifier.BUNDLED}", bundled(classifier.BUNDLED))
    model = classifier.load(origin.path)
    model_checksum = checksum(read_bytes(origin.path, MAX_BYTES))
    inputs = [*sources.inputs(batch), Input("model", origin.name, "saved model", model_checksum, {})]

    def run() -> Result:
        report = Report(model, settings)
        digests = [hashlib.sha256() for _ in settings.structures]
        for outcome in batch.outcomes(details, units):
            index, below = sources.locate(outcome.file)
            digests[index].update(f"{below}\0{outcome.sha256 or outcome.cause}\n".encode(errors="replace"))
            report.add(replace(outcome, file=sources.public_name(outcome.file)))
        for index, digest in enumerate(digests):
            inputs[index] = inputs[index]._replace(sha256=digest.hexdigest())
        jobs = sum(isinstance(unit, layouts.Job) for unit in units)
        return report.result(len(units) - jobs, jobs, list(map(sources.public_name, batch.unread)))

    files = f"{len(batch.files):,} file{'' if len(batch.files) == 1 else 's'}"
    return Job(inputs, f"Call the interfaces in {files}; up to {settings.pages:,} get a page.", run)


class _Sources:
    """The spec's files and folders. No folder above one of them is ever named."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self.index_of = {source.path: index for index, source in reversed(list(enumerate(sources)))}

    def _holding(self, path: str) -> list[int]:
        return [self.index_of[place] for place in (Path(path), *Path(path).parents) if place in self.index_of]

    def locate(self, file: str) -> tuple[int, str]:
        """The first source that holds a file, and the rest of its path."""
        index = min(self._holding(file))
        parts = Path(file).relative_to(self.sources[index].path).parts
        return index, _printable("".join(f"/{part}" for part in parts))

    def public_name(self, file: str) -> str:
        index, below = self.locate(file)
        return self.sources[index].name.rstrip("/") + below

    def with_public_name(self, unit: layouts.Job | str) -> layouts.Job | str:
        """A job that is named after a folder above the sources takes the name of its first file."""
        if isinstance(unit, str):
            return unit
        name = unit.name if unit.own_name or self._holding(unit.folder) else stem(unit.models[0].path)
        return unit._replace(own_name=_printable(name))

    def inputs(self, batch: Batch) -> list[Input]:
        read, unread = (
            Counter(self.locate(file)[0] for file in files) for files in (batch.files, batch.unread)
        )
        return [
            Input(
                "structures",
                source.name,
                "PDB or mmCIF",
                "",
                {"files": read[index]} | ({"files not read": unread[index]} if unread[index] else {}),
            )
            for index, source in enumerate(self.sources)
        ]


def _printable(path: str) -> str:
    return os.fsencode(path).decode("utf-8", "backslashreplace")
