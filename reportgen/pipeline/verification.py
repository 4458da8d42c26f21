"""Recompute a site from its inputs, draw it again, and account for every file in its folder."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reportgen import __version__
from reportgen.core.cache import Cache
from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.progress import note
from reportgen.core.workers import Workers
from reportgen.experiments import Context
from reportgen.pipeline import building, publish
from reportgen.results import comparison, storage
from reportgen.results.comparison import ABSENT, NOT_CHECKED, Difference
from reportgen.results.stored import StoredSite
from reportgen.site import pages
from reportgen.spec.loader import as_text
from reportgen.spec.schema import Spec

if TYPE_CHECKING:
    from concurrent.futures import Executor

# A reader would take a further file with one of these endings for a part of the site.
SITE_SUFFIXES = (".html", ".htm", ".xhtml", ".svg", ".js", ".css", ".json", ".tsv")


class Findings(NamedTuple):
    differences: list[Difference]
    foreign: list[str]  # the user's own files in the folder, such as CNAME, which nothing can check
    other_versions: dict[str, tuple[str, str]]  # of reportgen, Python or numpy: the site's, and this run's


def _spec_that_ran(site: StoredSite, folder: Path, data: PathLike | None, own: PathLike | None) -> Spec:
    """The stored spec lacks the folders of its inputs, so the user's own is preferred where it is near."""
    if own is not None:
        return building.load_spec(own, data)
    near = [folder.resolve().parent, Path.cwd()]
    for path in sorted({path for home in near for path in home.glob("*.y*ml")}):
        with suppress(InputError):
            if as_text(spec := building.load_spec(path, data)) == site.spec:
                return spec
    try:
        return building.loader(data, *near, search_all=True).parse(site.spec, folder / "spec.yaml")
    except InputError as error:
        remedy = "Give --data a folder that holds the inputs, or --spec the spec that built the site"
        raise InputError(error.cause, remedy, error.path, error.line) from error


def _compare_file(folder: Path, name: str, due: bytes) -> Iterator[Difference]:
    if not (folder / name).is_file():
        yield Difference(name, "file", ABSENT, "present")
    elif (found := (folder / name).read_bytes()) != due:
        lines = (content.decode("utf-8", "backslashreplace").split("\n") for content in (found, due))
        place, *texts = next(comparison.first_difference(*lines), ("bytes", "not UTF-8", "UTF-8"))
        yield Difference(name, place, *texts)


def _present(folder: Path) -> list[str]:
    """Files and links, but for git's own."""
    found = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    names = (path.relative_to(folder) for path in found)
    return sorted(name.as_posix() for name in names if name.parts[0] != ".git")


def _check_files(site: StoredSite, folder: Path) -> tuple[list[Difference], list[str]]:
    """Each file against the bytes that the stored results give; and the user's own files."""
    differences: list[Difference] = []
    written = set()
    for name, content in chain(storage.files(site).items(), pages.draw(site)):
        written.add(name)
        differences += _compare_file(folder, name, content)
    differences += _compare_file(folder, publish.MANIFEST, publish.manifest(written))
    further = [name for name in _present(folder) if name not in written and name != publish.MANIFEST]
    added = [name for name in further if name.lower().endswith(SITE_SUFFIXES)]
    differences += [Difference(name, "file", "present", ABSENT) for name in added]
    return differences, sorted(set(further) - set(added))


def _not_checked(differences: list[Difference], release: str) -> list[Difference]:
    """Another release has other templates and other code, so nothing follows from a difference in those."""
    names = dict.fromkeys(difference.file for difference in differences)
    return [
        Difference(name, NOT_CHECKED, f"reportgen {release}", f"reportgen {__version__}") for name in names
    ]


def examine(site: PathLike, data: PathLike | None, spec: PathLike | None, workers: Workers) -> Findings:
    folder = Path(site)
    stored = storage.read(folder)
    files, foreign = _check_files(stored, folder)
    loaded = _spec_that_ran(stored, folder, data, spec)
    recomputed = building.compute(loaded, spec or folder / "spec.yaml", Context(workers, Cache()))
    results = list(comparison.differences(stored, recomputed))
    versions = {
        name: (stored.versions.get(name, ABSENT), now)
        for name, now in recomputed.versions.items()
        if stored.versions.get(name) != now
    }
    if (release := stored.versions["reportgen"]) == __version__:
        return Findings(results + files, foreign, versions)
    listings = [one for one in results if one.file.startswith("methods/")]
    numbers = [one for one in results if one not in listings and one.place != NOT_CHECKED]
    return Findings(numbers + _not_checked(listings + files, release), foreign, versions)


def verify(
    site: PathLike,
    *,
    data: PathLike | None = None,
    spec: PathLike | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    executor: "Executor | None" = None,
) -> list[Difference]:
    """Run the site's spec again, without the cache. An empty list means that no file of the site differs.

    Inputs are looked for in `data`, then beside the site, then in the current folder; or where `spec` says.
    """
    with Workers(jobs, scheduler, executor) as workers:
        findings = examine(site, data, spec, workers)
    note_unchecked(findings)
    return findings.differences


def note_unchecked(findings: Findings) -> None:
    for name, (then, now) in findings.other_versions.items():
        note(f"The site says that it was built with {name} {then}; this run has {now}.")
    for name in findings.foreign:
        note(f"Not checked, since reportgen did not write it: {name}")
