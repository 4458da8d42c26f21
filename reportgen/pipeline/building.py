"""From a spec to a site: read every input, run, store, and draw the pages from what was stored."""

import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from reportgen import __version__, audit
from reportgen.core.cache import Cache
from reportgen.core.errors import InputError
from reportgen.core.files import PathLike, bundled
from reportgen.core.progress import note
from reportgen.core.workers import Workers
from reportgen.experiments import KINDS, Context, Job, module_of
from reportgen.pipeline import publish
from reportgen.results import storage
from reportgen.results.stored import StoredExperiment, StoredSite
from reportgen.site import pages
from reportgen.spec.inputs import Folders
from reportgen.spec.loader import Loader, as_text, written_out
from reportgen.spec.schema import Experiment, Spec

if TYPE_CHECKING:
    from concurrent.futures import Executor


def loader(data: PathLike | None, *fallbacks: Path, search_all: bool = False) -> Loader:
    """A spec loader that looks for inputs in `data` first, and searches below it for a bare name."""
    if data is not None and not Path(data).is_dir():
        raise InputError("is not a folder", "Give --data the folder that the spec's paths start from", data)
    given = [] if data is None else [Path(data)]
    folders = Folders([*given, *fallbacks], [*given, *fallbacks] if search_all else given)
    return Loader(KINDS, lambda kind: module_of(kind).Settings, folders)


def load_spec(path: PathLike, data: PathLike | None) -> Spec:
    return loader(data, Path(path).parent).load(path)


@contextmanager
def _blaming(experiment: Experiment, path: PathLike) -> Iterator[None]:
    """Give an error that names no file the experiment's place in the spec."""
    try:
        yield
    except InputError as error:
        if error.path is not None:
            raise
        cause = f"experiment '{experiment.name}': {error.cause}"
        raise InputError(cause, error.remedy, path, experiment.line) from error


def prepare(spec: Spec, path: PathLike, context: Context) -> list[Job]:
    """Read and check every experiment's inputs, so that a bad one stops the build before any long work."""
    jobs = []
    for experiment in spec.experiments:
        with _blaming(experiment, path):
            jobs.append(module_of(experiment.kind).prepare(experiment.settings, context))
    return jobs


def _is_simulated(experiment: Experiment, job: Job) -> bool:
    names = (item.name.removeprefix("bundled:") for item in job.inputs)
    return experiment.settings.simulated or any(name.startswith("simulated") for name in names)


def compute(spec: Spec, path: PathLike, context: Context) -> StoredSite:
    """Run every experiment."""
    jobs = prepare(spec, path, context)
    experiments = {}
    for experiment in spec.experiments:
        job, start = jobs.pop(0), time.monotonic()  # a finished job's inputs are let go
        note(f"{experiment.name}: {job.work}")
        with _blaming(experiment, path):
            result = job.run()
        note(f"{experiment.name}: done in {time.monotonic() - start:.1f} s")
        experiments[experiment.name] = StoredExperiment.of(
            result,
            kind=experiment.kind,
            title=experiment.settings.title or experiment.name,
            simulated=_is_simulated(experiment, job),
            settings=written_out(experiment.settings),
            inputs=job.inputs,
        )
    versions = {"reportgen": __version__, "Python": platform.python_version(), "numpy": np.__version__}
    used = {slug for experiment in experiments.values() for slug in experiment.methods}
    return StoredSite(spec.title, spec.description, versions, as_text(spec), experiments, audit.methods(used))


def _draw_pages(draft: Path, stored: StoredSite) -> None:
    for name, content in pages.draw(stored):
        publish.write_files(draft, {name: content})


def build(
    spec: PathLike | None = None,
    out: PathLike | None = None,
    *,
    data: PathLike | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    executor: "Executor | None" = None,
    cache: bool = True,
) -> int:
    """Run `spec` and write its site to `out` (default `site`); with no spec, the demo (default `demo-site`).

    Returns how many inputs of a batch failed. Unusable input raises `InputError` and leaves `out` as it was.
    """
    path = bundled("demo.yaml", "specs") if spec is None else spec
    folder = Path(out if out is not None else "demo-site" if spec is None else "site")
    loaded = load_spec(path, data)
    publish.refuse_collisions(folder, pages.foreseen(experiment.name for experiment in loaded.experiments))
    with Workers(jobs, scheduler, executor) as workers:
        site = compute(loaded, path, Context(workers, Cache.default() if cache else Cache()))
    with publish.drafting(folder) as draft:
        publish.write_files(draft, storage.files(site))
        _draw_pages(draft, storage.read(draft))
    note(f"Wrote {folder / 'index.html'}")
    return sum(experiment.failures for experiment in site.experiments.values())


def render(site: PathLike) -> None:
    """Redraw the pages of `site` from its stored results, which stay as they are."""
    folder = Path(site)
    storage.require_site(folder)
    with publish.drafting(folder) as draft:
        stored = storage.read(folder)
        names = storage.file_names(stored)
        publish.write_files(draft, {name: (folder / name).read_bytes() for name in names})
        _draw_pages(draft, stored)
    note(f"Wrote {folder / 'index.html'}")
