"""Recompute a site from its inputs, and name everything that differs."""

import math
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from reportgen import __version__
from reportgen.core.cache import Cache
from reportgen.core.files import PathLike, decode
from reportgen.core.progress import note
from reportgen.core.tables.table import Table
from reportgen.core.workers import Workers
from reportgen.experiments import Context
from reportgen.pipeline import building
from reportgen.results import storage
from reportgen.site.pages import draw

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Stored numbers have six digits. Another processor may round the last one, or a solver's residual,
# differently.
RELATIVE, ABSOLUTE = 1.1e-5, 1e-7
ABSENT = "(absent)"


class Difference(NamedTuple):
    file: str
    place: str
    stored: Any
    recomputed: Any


def _same(first: Any, second: Any) -> bool:
    if type(first) in (int, float) and type(second) in (int, float) and float in (type(first), type(second)):
        return math.isclose(first, second, rel_tol=RELATIVE, abs_tol=ABSOLUTE)
    return bool(first == second) or (first in ("", None) and second in ("", None))


def _values(file: str, place: str, old: Any, new: Any) -> Iterator[Difference]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _values(file, f"{place}.{key}".lstrip("."), old.get(key, ABSENT), new.get(key, ABSENT))
    elif isinstance(old, list) and isinstance(new, list):
        for index, (a, b) in enumerate(zip_longest(old, new, fillvalue=ABSENT)):
            label = a.get("name", index) if isinstance(a, dict) else index
            yield from _values(file, f"{place}[{label}]", a, b)
    elif not _same(old, new):
        yield Difference(
            file, place, *(str(v)[:200] if isinstance(v, dict | list) else v for v in (old, new))
        )


def _cells(file: str, old: Table | None, new: Table | None) -> Iterator[Difference]:
    if old is None or new is None or old.columns != new.columns:
        yield Difference(file, "columns", *(" ".join(t.columns) if t else ABSENT for t in (old, new)))
        return
    if len(old.rows) != len(new.rows):
        yield Difference(file, "rows", len(old.rows), len(new.rows))
    for line, (before, after) in enumerate(zip(old.rows, new.rows), 2):
        for column, a, b in zip(old.columns, before, after):
            if not _same(a, b):
                yield Difference(file, f"line {line} ({before[0]}), {column}", a, b)


def results(old: storage.Stored, new: storage.Stored) -> Iterator[Difference]:
    """Inputs, tables, findings and worked examples."""
    yield from _values(storage.INDEX, "experiments", list(old.experiments), list(new.experiments))
    for name in (name for name in old.experiments if name in new.experiments):
        before, after = old.experiments[name], new.experiments[name]
        yield from _values(f"{name}/results.json", "", before | {"tables": {}}, after | {"tables": {}})
        for table in before["tables"] | after["tables"]:
            yield from _cells(f"{name}/{table}.tsv", before["tables"].get(table), after["tables"].get(table))
    for slug in (slug for slug in old.methods if slug in new.methods):
        examples = (site.methods[slug]["example"] for site in (old, new))
        yield from _values(f"methods/{slug}.json", "example", *examples)


def _text(page: bytes) -> list[str]:
    """A page's text, piece by piece. Plots are left out: their ticks depend on matplotlib's version."""
    without_plots = re.sub(r'(?s)<svg class="plot".*?</svg>', "", decode(page))
    return [" ".join(piece.split()) for piece in re.split(r"<[^>]*>", without_plots) if piece.strip()]


def pages(site: storage.Stored, folder: Path) -> Iterator[Difference]:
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
    spec = building.loader(data, folder.resolve().parent, Path.cwd()).parse(old.about["spec"], index)
    with Workers(jobs, scheduler, executor) as workers:
        new = building.compute(spec, index, Context(workers, Cache()))
    if changed := [
        s for s in old.methods if old.methods[s]["source"] != new.methods.get(s, {}).get("source")
    ]:
        note(f"The installed source is not the one that the site shows for: {', '.join(changed)}.")
    found = list(results(old, new))
    if (version := old.about["versions"]["reportgen"]) != __version__:
        note(f"The pages were not compared with the stored results: reportgen {version} drew them.")
        return found
    return [*found, *pages(old, folder)]
