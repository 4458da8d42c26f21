"""From the spec's files to a row for each interface."""

import hashlib
import os
from dataclasses import replace

from reportgen.api.structures import Batch, Selection
from reportgen.core.files import bundled, read_bytes
from reportgen.core.versioned import MAX_BYTES
from reportgen.experiments import Context, Job
from reportgen.experiments.interface_screen.report import Report
from reportgen.experiments.interface_screen.settings import Settings
from reportgen.results.records import Input, Result
from reportgen.spec.schema import Source
from reportgen.structure.classification import classifier
from reportgen.structure.screening.details import details


def prepare(settings: Settings, context: Context) -> Job:
    """No structure is read here. A broken one gets a status row in the run, and the others finish."""
    selection = Selection(settings.chains, settings.assembly)
    batches = [Batch(source.path, selection, *context) for source in settings.structures]
    origin = settings.model or Source(f"bundled:{classifier.BUNDLED}", bundled(classifier.BUNDLED))
    model = classifier.load(origin.path)
    inputs = [
        Input("structures", source.name, "PDB or mmCIF", "", {"files": len(batch.tasks)})
        for source, batch in zip(settings.structures, batches)
    ]
    model_checksum = hashlib.sha256(read_bytes(origin.path, MAX_BYTES)).hexdigest()
    inputs.append(Input("model", origin.name, "saved model", model_checksum, {}))

    def run() -> Result:
        """Each file is read once, so an input's checksum is filled in as its files are measured."""
        report = Report(model, settings)
        for index, (source, batch) in enumerate(zip(settings.structures, batches)):
            digest = hashlib.sha256()
            for outcome in batch.outcomes(details):
                below = _printable(outcome.file.removeprefix(str(source.path)))
                digest.update(f"{below}\0{outcome.sha256 or outcome.cause}\n".encode())
                report.add(replace(outcome, file=source.name.rstrip("/") + below))
            inputs[index] = inputs[index]._replace(sha256=digest.hexdigest())
        return report.result()

    files = sum(len(batch.tasks) for batch in batches)
    work = f"Call the interfaces in {files:,} file{'s' * (files != 1)}; up to {settings.pages:,} get a page."
    return Job(inputs, work, run)


def _printable(path: str) -> str:
    return os.fsencode(path).decode("utf-8", "backslashreplace").replace(os.sep, "/")
