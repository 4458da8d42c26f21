"""How often the 95% interval of a study's headline holds the truth: `python benchmarks/interval_coverage.py`.

Each simulated table goes through the nested validation of rSLDA. On noise the truth is chance; with a signal
it is the mean score over the tables. "Too high" is the share of intervals wholly above the truth, which on
noise is how often "above chance" is said falsely; it should be 2.5% at most. "Width" is the mean width, as a
multiple of the narrowest fixed width that would hold 95% of the scores. The last column is the coverage of
the interval for a difference: that of rSLDA on two halves of the features, which are equally good.
"""

import argparse
import os
from typing import NamedTuple

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from reportgen.core.workers import Workers
from reportgen.evaluation.accuracy import Accuracy
from reportgen.evaluation.nested import Validation
from reportgen.experiments.feature_study.dataset import Dataset, plan_folds
from reportgen.experiments.feature_study.settings import StudySettings
from reportgen.experiments.feature_study.study import tuned_rslda

LIGHT = StudySettings(repeats=3, inner_folds=3, l1=(0,))


class Shape(NamedTuple):
    name: str
    groups: tuple[int, ...]  # of each class
    features: int
    rows_in_group: tuple[int, ...] = (1,)  # repeated through the groups
    related: float = 0  # the share of a feature's variance that the rows of a group have in common
    signal: float = 0  # the distance between two classes, in standard deviations
    settings: StudySettings = LIGHT


SHAPES = [
    Shape("60 × 20, default settings", (30, 30), 20, settings=StudySettings()),
    Shape("60 × 20, one repeat", (30, 30), 20, settings=StudySettings(repeats=1, l1=(0,))),
    Shape("20 × 6", (10, 10), 6),
    Shape("300 × 10", (150, 150), 10),
    Shape("40 × 300", (20, 20), 300),
    Shape("90 against 10", (90, 10), 10),
    Shape("three classes of 20", (20, 20, 20), 10),
    Shape("five classes of 8 to 30", (30, 12, 10, 10, 8), 10),
    Shape("12 patients, 5 samples each", (6, 6), 20, (5,), 0.8),
    Shape("30 groups of uneven size", (15, 15), 10, (1, 7, 2, 15, 3, 4), 0.7),
    Shape("80 groups, one with a third of the rows", (40, 40), 10, (60, *(1, 2) * 40), 0.4),
    Shape("signal, 60 × 20", (30, 30), 20, signal=1.8),
    Shape("signal, 200 × 10", (100, 100), 10, signal=2.6),
    Shape("signal, 40 × 100", (20, 20), 100, signal=2.5),
    Shape("signal, 90 against 10", (90, 10), 10, signal=2.5),
    Shape("signal, 20 patients, 5 samples each", (10, 10), 10, (5,), 0.6, 2),
]


def simulate(shape: Shape, rng: np.random.Generator) -> Dataset:
    class_of = np.repeat(np.arange(len(shape.groups)), shape.groups)
    group = np.repeat(np.arange(len(class_of)), np.resize(shape.rows_in_group, len(class_of)))
    shared, own = (rng.normal(size=(count, shape.features)) for count in (len(class_of), len(group)))
    y, X = class_of[group], np.sqrt(shape.related) * shared[group] + np.sqrt(1 - shape.related) * own
    X += shape.signal / np.sqrt(shape.features) * y[:, None]
    return Dataset({}, [], X, list(map(str, range(len(shape.groups)))), y, None, group, y, True)


def validated(data: Dataset, settings: StudySettings, columns: dict[str, slice]) -> Accuracy:
    methods = {name: tuned_rslda(data, settings, part) for name, part in columns.items()}
    found = Validation.run(methods, plan_folds(data, settings, "", "groups"), Workers())
    correct = {name: (found.calls(name) == data.y).mean(axis=0) for name in methods}
    return Accuracy(correct, data.y, data.groups, cross_validated=True)


def row(number: int, shape: Shape, tables: int) -> str:
    headlines, differences = [], []
    for table in range(tables):
        data = simulate(shape, np.random.default_rng([number, table]))
        headlines.append(validated(data, shape.settings, {"all": slice(None)}).of("all"))
        if table % 4 == 0:
            halves = validated(data, LIGHT, {"even": slice(0, None, 2), "odd": slice(1, None, 2)})
            differences.append(halves.difference("even", "odd"))
    value, low, high = np.array(headlines).T
    truth = value.mean() if shape.signal else 1 / len(shape.groups)
    width = (high - low).mean() / (2 * np.quantile(np.abs(value - truth), 0.95))
    holds_zero = np.mean([one.low <= 0 <= one.high for one in differences])
    shares = np.mean((low <= truth) & (truth <= high)), np.mean(low > truth)
    return (
        f"| {shape.name} | {truth:.2f} | {shares[0]:.1%} | {shares[1]:.1%} | {width:.2f} | {holds_zero:.1%} |"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=600, help="of each shape (default 600)")
    count = parser.parse_args().tables
    print("| tables | truth | holds it | too high | width | a difference |\n|---|---|---|---|---|---|")
    for index, one in enumerate(SHAPES):
        print(row(index, one, count), flush=True)
