"""A site's stored results: versioned JSON and TSV, from which alone its pages are drawn.

site.json                   title, the spec as it ran, versions, and the names below
EXPERIMENT/results.json     settings, inputs, finding, certificates, and the types of its tables
EXPERIMENT/TABLE.tsv
methods/METHOD.json         the source that ran, and the worked example
"""

import csv
import re
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from reportgen.core import versioned
from reportgen.core.errors import InputError
from reportgen.core.files import decode, read_bytes
from reportgen.core.tables.table import Table, plain
from reportgen.results.sentences import Result

Record = dict[str, Any]
INDEX = "site.json"


@dataclass
class Stored:
    """Everything is JSON data, but that an experiment's `tables` are `Table`s."""

    about: Record
    experiments: dict[str, Record]
    methods: dict[str, Record]


def record(result: Result) -> Record:
    """A result as it is stored."""
    values = {field.name: getattr(result, field.name) for field in fields(result)}
    return plain(values | {"tables": {}}) | {"tables": result.tables}


def safe_name(name: str) -> str:
    """A name that is about to become part of a path."""
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_.+-]{0,150}", name):
        raise InputError(f"'{name[:80]}' cannot name a file of the site", "Build the site again")
    return name


def files(site: Stored) -> dict[str, bytes]:
    """The content of each stored file, by its path in the site."""
    index = site.about | {"experiments": list(site.experiments), "methods": list(site.methods)}
    found = {INDEX: versioned.encode("a site", index)}
    for name, experiment in site.experiments.items():
        tables: dict[str, Table] = experiment["tables"]
        types = {title: dict(zip(table.columns, table.types())) for title, table in tables.items()}
        found[f"{name}/results.json"] = versioned.encode("results", experiment | {"tables": types})
        found |= {
            f"{name}/{safe_name(title)}.tsv": table.to_tsv().encode() for title, table in tables.items()
        }
    return found | {
        f"methods/{slug}.json": versioned.encode("a method", m) for slug, m in site.methods.items()
    }


def _table(path: Path, types: dict[str, str]) -> Table:
    text = decode(read_bytes(path, versioned.MAX_BYTES))
    try:
        table = Table.from_tsv(text, list(types.values()))
        if table.columns != list(types):
            raise ValueError("its header has changed")
    except (ValueError, KeyError, csv.Error) as error:
        raise InputError(f"is damaged ({error})", "Restore it, or build the site again", path) from error
    return table


def _experiment(folder: Path) -> Record:
    def restore(result: Record) -> Record:
        types = result["tables"]
        return result | {
            "tables": {name: _table(folder / f"{safe_name(name)}.tsv", types[name]) for name in types}
        }

    return versioned.load(folder / "results.json", "results", restore)


def require_site(folder: Path) -> None:
    if not (folder / INDEX).is_file():
        raise InputError(f"has no {INDEX}", "Give a folder that `reportgen build` wrote", folder)


def read(folder: Path) -> Stored:
    def restore(about: Record) -> Stored:
        names, slugs = map(safe_name, about.pop("experiments")), map(safe_name, about.pop("methods"))
        methods = {
            slug: versioned.load(folder / "methods" / f"{slug}.json", "a method", dict) for slug in slugs
        }
        return Stored(about, {name: _experiment(folder / name) for name in names}, methods)

    require_site(folder)
    return versioned.load(folder / INDEX, "a site", restore)
