"""A stored site as files: versioned JSON and TSV.

site.json                   title, the spec as it ran, versions, and the names below
EXPERIMENT/results.json     settings, inputs, facts, verdicts, certificates, and the types of its tables
EXPERIMENT/TABLE.tsv
methods/METHOD.json         the source that ran, and the worked example
"""

import csv
import re
from pathlib import Path

from reportgen.core import versioned
from reportgen.core.errors import InputError
from reportgen.core.files import decode, read_bytes
from reportgen.core.tables.table import Table, plain
from reportgen.core.versioned import Payload
from reportgen.results import format_1
from reportgen.results.stored import StoredExperiment, StoredMethod, StoredSite

INDEX = "site.json"
RESTORE = "Restore it, or build the site again"


def safe_name(name: str) -> str:
    """A name that is about to become part of a path."""
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_.+-]{0,150}", name):
        raise InputError(f"'{name[:80]}' cannot name a file of the site", "Build the site again")
    return name


def results_file(experiment: str) -> str:
    return f"{safe_name(experiment)}/results.json"


def table_file(experiment: str, table: str) -> str:
    return f"{safe_name(experiment)}/{safe_name(table)}.tsv"


def method_file(slug: str) -> str:
    return f"methods/{safe_name(slug)}.json"


def file_names(site: StoredSite) -> list[str]:
    tables = [table_file(name, table) for name, one in site.experiments.items() for table in one.tables]
    return [INDEX, *map(results_file, site.experiments), *tables, *map(method_file, site.methods)]


def files(site: StoredSite) -> dict[str, bytes]:
    """The content of each stored file, by its path in the site."""
    index = site._asdict() | {"experiments": list(site.experiments), "methods": list(site.methods)}
    found = {INDEX: versioned.encode("a site", index)}
    for name, experiment in site.experiments.items():
        types = {title: dict(zip(table.columns, table.types())) for title, table in experiment.tables.items()}
        payload = plain(experiment._asdict() | {"tables": types})
        found[results_file(name)] = versioned.encode("results", payload)
        for title, table in experiment.tables.items():
            found[table_file(name, title)] = table.to_tsv().encode()
    for slug, method in site.methods.items():
        found[method_file(slug)] = versioned.encode("a method", plain(method))
    return found


def _present(path: Path) -> Path:
    if not path.exists():
        raise InputError("is missing from the site", RESTORE, path)
    return path


def _table(path: Path, types: dict[str, str]) -> Table:
    text = decode(read_bytes(_present(path), versioned.MAX_BYTES))
    try:
        table = Table.from_tsv(text, list(types.values()))
        if table.columns != list(types):
            raise ValueError("its header has changed")
    except (ValueError, KeyError, csv.Error) as error:
        raise InputError(f"is damaged ({error})", RESTORE, path) from error
    return table


def _experiment(folder: Path, name: str) -> StoredExperiment:
    def restore(payload: Payload) -> StoredExperiment:
        types = payload["tables"]
        tables = {title: _table(folder / table_file(name, title), types[title]) for title in types}
        return StoredExperiment.restore(payload, tables)

    return versioned.load(_present(folder / results_file(name)), "results", restore, format_1.experiment)


def _method(folder: Path, slug: str) -> StoredMethod:
    path = _present(folder / method_file(slug))
    return versioned.load(path, "a method", StoredMethod.restore, format_1.method)


def require_site(folder: Path) -> None:
    if not (folder / INDEX).is_file():
        raise InputError(f"has no {INDEX}", "Give a folder that `reportgen build` wrote", folder)


def read(folder: Path) -> StoredSite:
    def restore(index: Payload) -> StoredSite:
        return StoredSite(**index)._replace(
            experiments={name: _experiment(folder, name) for name in index["experiments"]},
            methods={slug: _method(folder, slug) for slug in index["methods"]},
        )

    require_site(folder)
    return versioned.load(folder / INDEX, "a site", restore)
