"""Where a spec's inputs are, and the names under which a site may show them.

A site is public, so it shows the last part of an input's path and no folder above it. Inputs with one last
part become `NAME~1`, `NAME~2` and so on, in the order of their paths. A spec with such names finds its inputs
again by a search below the folders that it is given.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from reportgen.core.errors import InputError, suggest
from reportgen.core.files import bundled
from reportgen.spec.schema import Experiment, Source

SEARCH_DEPTH = 4  # folders


class Folders(NamedTuple):
    starts: Sequence[Path]  # a path is tried from each in turn
    searched: Sequence[Path] = ()  # a bare name is then looked for anywhere below each

    def locate(self, written: str) -> Source:
        """The input at this path, or `bundled:NAME` in the package."""
        written = written.replace("\\", "/")
        if written.startswith("bundled:"):
            return _bundled(written)
        name = PurePosixPath(written).name or "."
        given = Path.home() / written[2:] if written.startswith("~/") else Path(written)
        tried = list(dict.fromkeys(folder / given for folder in self.starts))
        for path in tried:
            if path.exists():
                return Source(name, path)
        for folder in self.searched if written == name else ():
            if found := _search(folder, name):
                return Source(name, found)
        raise InputError(
            f"no such file: {' or '.join(map(str, tried))}",
            "Paths are relative to --data, else to the spec; `reportgen fetch` downloads the public data",
        )


def _bundled(written: str) -> Source:
    name = written.removeprefix("bundled:")
    shipped = sorted(path.name for path in bundled("").iterdir() if not path.name.startswith("_"))
    if name.split("/")[0] not in shipped or ".." in name or not bundled(name).exists():
        raise InputError(f"no bundled file is called '{name}'", suggest(name, shipped))
    return Source(written, bundled(name))


def _named(folder: Path, name: str) -> Iterator[Path]:
    """Whatever has this name below `folder`, but for hidden folders and built sites."""
    for parent, subfolders, files in os.walk(folder):
        if "site.json" in files:
            subfolders.clear()
            continue
        if name in files or name in subfolders:
            yield Path(parent, name)
        deepest = len(Path(parent).relative_to(folder).parts) == SEARCH_DEPTH
        subfolders[:] = [] if deepest else [one for one in subfolders if not one.startswith(".")]


def _search(folder: Path, name: str) -> Path | None:
    if numbered := re.fullmatch(r"(.+)~([1-9][0-9]*)", name):
        found, number = sorted(_named(folder, numbered[1])), int(numbered[2])
        return found[number - 1] if number <= len(found) else None
    found = sorted(_named(folder, name))
    if len(found) > 1:
        cause = f"'{name}' could be {found[0]} or {found[1]}"
        raise InputError(cause, "Write its path in the spec, or give --data a folder that holds only one")
    return found[0] if found else None


def _sources(value: Any) -> list[Source]:
    return [one for one in (value if isinstance(value, tuple) else [value]) if isinstance(one, Source)]


def with_distinct_names(experiments: Sequence[Experiment]) -> tuple[Experiment, ...]:
    """The experiments, with a number after each name that stands for several paths."""
    paths = defaultdict(set)
    for experiment in experiments:
        for field in fields(experiment.settings):
            for source in _sources(getattr(experiment.settings, field.name)):
                paths[source.name].add(source.path.resolve())

    def renamed(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(renamed, value))
        if not isinstance(value, Source) or len(paths[value.name]) == 1:
            return value
        number = sorted(paths[value.name]).index(value.path.resolve()) + 1
        return replace(value, name=f"{value.name}~{number}")

    def settings_of(experiment: Experiment) -> dict[str, Any]:
        values = {
            field.name: getattr(experiment.settings, field.name) for field in fields(experiment.settings)
        }
        return {key: renamed(value) for key, value in values.items() if _sources(value)}

    return tuple(replace(one, settings=replace(one.settings, **settings_of(one))) for one in experiments)
