"""Small tables of features and of interfaces, and the jobs that study them."""

import re

import numpy as np

from reportgen.core.cache import Cache
from reportgen.core.tables.table import Table
from reportgen.core.workers import Workers
from reportgen.experiments import Context, interface_classification, table_classification
from reportgen.spec.schema import Source
from reportgen.structure import features
from reportgen.structure.classification import descriptors

HERE = Context(Workers(), Cache())
QUICK = {"folds": 3, "inner_folds": 2, "repeats": 1, "l1": (0, 0.3)}


def saved(folder, columns):
    """From text, or from a dict of columns."""
    path = folder / "table.tsv"
    path.write_text(columns if isinstance(columns, str) else Table.from_columns(columns).to_tsv(), "utf-8")
    return Source(path.name, path)


def table_settings(folder, columns, **settings):
    return table_classification.Settings(table=saved(folder, columns), **QUICK | settings)


def table_job(folder, columns, **settings):
    return table_classification.prepare(table_settings(folder, columns, **settings), HERE)


def interface_job(folder, columns, **settings):
    settings = interface_classification.Settings(features=saved(folder, columns), **QUICK | settings)
    return interface_classification.prepare(settings, HERE)


def example(n=90, p=8, k=2, shift=3.0, seed=0):
    rng = np.random.default_rng(seed)
    y, X = np.arange(n) % k, rng.normal(size=(n, p))
    X[:, :k] += shift * np.eye(k)[y]
    return {f"x{j}": X[:, j] for j in range(p)} | {"label": np.array(["a", "<b>", "=c"])[y]}


def interfaces(labels, energies=True, shift=3.0, seed=0):
    """A feature table, with a family per row. Real interfaces are larger; obligate ones are less polar."""
    rng, labels = np.random.default_rng(seed), np.array(labels)
    columns = {name: rng.normal(size=len(labels)) for name in descriptors.COLUMNS}
    for side in (1, 2):
        columns[f"side{side}_area"] += shift * (labels != "crystal")
        columns[f"side{side}_polar"] -= shift * (labels == "obligate")
    if energies:
        columns |= {name: rng.normal(size=len(labels)) for name in features.NAMES}
    about = {"label": labels, "family": [f"f{row}" for row in range(len(labels))]}
    return about | {"homomer": np.zeros(len(labels), bool)} | columns


def page_text(folder):
    """An experiment's page without its tags."""
    return re.sub("<[^>]+>", "", (folder / "index.html").read_text("utf-8"))


def score(result, method, column="accuracy", protocol="nested"):
    (value,) = result.tables["scores"].where(method=method, protocol=protocol).column(column)
    return value
