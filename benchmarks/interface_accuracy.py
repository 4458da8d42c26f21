"""The interface model beside simple rules: `python benchmarks/interface_accuracy.py develop|test [MODEL…]`.

`develop` cross-validates the fit by family on the shipped table's develop rows. `test` scores the bundled
model, and any other saved models, on its test rows. Intervals hold 95% and come from resampling families.
"""

import argparse
from functools import partial
from typing import NamedTuple

import numpy as np

from reportgen.core.files import bundled
from reportgen.evaluation.intervals import bootstrap
from reportgen.evaluation.metrics import auc, reliability
from reportgen.evaluation.splits import grouped_folds, train_test
from reportgen.structure.classification import classifier, crystal_contacts, labelled
from reportgen.structure.classification.descriptors import buried_area
from reportgen.structure.classification.labels import CRYSTAL, OBLIGATE, TRANSIENT

FOLDS = 10


class Answers(NamedTuple):
    """A method's answers for each row; NaN where it has none."""

    biological: np.ndarray  # any score that is higher for real interfaces
    crystal: np.ndarray  # 1 where that is the call
    obligate: np.ndarray  # likewise


def of_model(model, rows):
    found = model.assess(rows.descriptors)
    biological = np.array([one.biological for one in found], float)
    crystal = np.where(np.isnan(biological), np.nan, [one.call == CRYSTAL for one in found])
    return Answers(biological, crystal, np.array([one.kind == OBLIGATE for one in found], float))


def of_area(train, rows):
    """The cut loses as many real interfaces as the model's may. The threshold for obligate is the best."""
    known, area = (np.array(list(map(buried_area, part.descriptors))) for part in (train, rows))
    cut = np.quantile(known[train.labels != CRYSTAL], crystal_contacts.LOSS)
    obligate, transient = (known[(train.labels == label) & ~train.homomer] for label in (OBLIGATE, TRANSIENT))
    threshold = max(obligate, key=lambda t: np.mean(obligate >= t) + np.mean(transient < t))
    return Answers(area, (area < cut) * 1.0, (area >= threshold) * 1.0)


def methods(train, rows, model):
    nothing = np.full(len(rows.labels), np.nan)
    return {
        "model": of_model(model, rows),
        "buried area": of_area(train, rows),
        "homomer rule": Answers(nothing, nothing, rows.homomer * 1.0),
    }


def cross_validated(rows):
    kinds = np.char.add(rows.labels, rows.homomer.astype(str))
    found = {}
    for train, test in train_test(
        grouped_folds(kinds, rows.about["family"], FOLDS, np.random.default_rng(0))
    ):
        known = rows.take(train)
        for name, answers in methods(known, rows.take(test), classifier.fit(*known.training_set())).items():
            found.setdefault(name, np.zeros((3, len(kinds))))[:, test] = answers
    return {name: Answers(*answers) for name, answers in found.items()}


def measures(labels, homomer, hard, biological, crystal, obligate):
    real, transient, known = labels != CRYSTAL, labels == TRANSIENT, np.isin(labels, [OBLIGATE, TRANSIENT])
    right = np.where(labels == OBLIGATE, obligate, 1 - obligate)
    heteromers, scored = (labels == OBLIGATE) & ~homomer, not np.isnan(biological).any()

    def mean(values):
        return values.mean() if len(values) else np.nan

    return {
        "AUC, ordinary contacts": auc(real[~hard], biological[~hard]) if scored else np.nan,
        "AUC, ELIXIR": auc(real[hard], biological[hard]) if scored else np.nan,
        "ordinary contacts caught": mean(crystal[~real & ~hard]),
        "ELIXIR contacts caught": mean(crystal[~real & hard]),
        "real interfaces lost": mean(crystal[real]),
        "transient interfaces lost": mean(crystal[transient]),
        "obligate heteromers lost": mean(crystal[heteromers]),
        "real homomers lost": mean(crystal[real & homomer]),
        "obligate or transient: accuracy": mean(right[known]),
        "balanced on heteromers": (mean(right[heteromers]) + mean(right[transient & ~homomer])) / 2,
        "transient called transient": mean(right[transient]),
        "obligate homomers called obligate": mean(right[known & homomer]),
    }


def report(rows, answers, refitted):
    truth = rows.labels, rows.homomer, np.array(rows.about["basis"]) == "elixir"

    def statistics(chosen):
        return {
            (measure, method): value
            for method, columns in answers.items()
            for measure, value in measures(*(column[chosen] for column in (*truth, *columns))).items()
        }

    draws = bootstrap(statistics, rows.about["family"])
    draws = draws.cross_validated() if refitted else draws

    def cell(measure, method):
        if np.isnan(draws.values[measure, method]):
            return ""
        return "{:.3f} ({:.2f}–{:.2f})".format(*np.clip(draws.of((measure, method)), 0, 1))

    print(f"| | {' | '.join(answers)} |\n{'|---' * (len(answers) + 1)}|")
    for measure in dict.fromkeys(measure for measure, _ in draws.values):
        print(f"| {measure} | {' | '.join(map(partial(cell, measure), answers))} |")
    for measure, method in draws.values:
        if (
            method != "model"
            and measure.startswith(("AUC", "obligate or", "balanced"))
            and cell(measure, method)
        ):
            gain = draws.difference((measure, "model"), (measure, method))
            print(f"{measure}, model less {method}: {gain.value:+.3f} ({gain.low:+.2f} to {gain.high:+.2f})")
    real, hard = rows.labels != CRYSTAL, truth[2]
    for name, chosen in {"all rows": slice(None), "without ELIXIR": ~hard}.items():
        found = reliability(real[chosen], answers["model"].biological[chosen])
        print(f"biological, {name}: calibration error {found.calibration_error:.3f}, Brier {found.brier:.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=["develop", "test"])
    parser.add_argument("models", nargs="*", metavar="MODEL")
    args = parser.parse_args()
    table = labelled.from_features(bundled("interface_contacts.tsv.gz"))
    develop, test = (table.take(np.array(table.about["split"]) == split) for split in ("develop", "test"))
    if args.split == "develop":
        report(develop, cross_validated(develop), refitted=True)
    else:
        others = {path: of_model(classifier.load(path), test) for path in args.models}
        report(test, methods(develop, test, classifier.load()) | others, refitted=False)


if __name__ == "__main__":
    main()
