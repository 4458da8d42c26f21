"""Recompute a site from its inputs, and name everything that differs."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import TYPE_CHECKING

from reportgen import __version__
from reportgen.core.cache import Cache
from reportgen.core.files import PathLike, decode
from reportgen.core.progress import note
from reportgen.core.workers import Workers
from reportgen.experiments import Context
from reportgen.pipeline import building
from reportgen.results import storage
from reportgen.results.comparison import ABSENT, differences
from reportgen.results.comparison import Difference as Difference
from reportgen.results.stored import StoredSite
from reportgen.site.pages import draw

if TYPE_CHECKING:
    from concurrent.futures import Executor


def _text(page: bytes) -> list[str]:
    """A page's text, piece by piece. Plots are left out: their ticks depend on matplotlib's version."""
    without_plots = re.sub(r'(?s)<svg class="plot".*?</svg>', "", decode(page))
    return [" ".join(piece.split()) for piece in re.split(r"<[^>]*>", without_plots) if piece.strip()]


def pages(site: StoredSite, folder: Path) -> Iterator[Difference]:
    """Text on the pages that the stored results do not give."""
    for name, content in draw(site):
        if not (folder / name).is_file():
            yield Difference(name, "file", ABSENT, "present")
        elif name.endswith(".html") and (shown := _text((folder / name).read_bytes())) != (
            due := _text(content)
        ):
            for change, a, b, c, d in SequenceMatcher(None, shown, due).get_opcodes():
                if change != "equal":
                    yield Difference(name, "text", " ".join(shown[a:b])[:200], " ".join(due[c:d])[:200])


def verify(
    site: PathLike,
    *,
    data: PathLike | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    executor: "Executor | None" = None,
) -> list[Difference]:
    """Run the site's stored spec again, without the cache. An empty list means that nothing differs.

    Inputs are looked for in `data`, then beside the site, then in the current folder.
    """
    folder = Path(site)
    old, index = storage.read(folder), folder / storage.INDEX
    spec = building.loader(data, folder.resolve().parent, Path.cwd()).parse(old.spec, index)
    with Workers(jobs, scheduler, executor) as workers:
        new = building.compute(spec, index, Context(workers, Cache()))
    found = list(differences(old, new))
    if (version := old.versions["reportgen"]) != __version__:
        note(f"The pages were not compared with the stored results: reportgen {version} drew them.")
        return found
    return [*found, *pages(old, folder)]
