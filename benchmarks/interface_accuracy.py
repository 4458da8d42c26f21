"""The interface model, class by class: `python benchmarks/interface_accuracy.py develop|test [MODEL…]`.

`develop` cross-validates the fit by family on the shipped table's develop rows. `test` scores the bundled
model, and any other saved models, on its test rows. Intervals hold 95% and come from resampling families.
The comparison with simple rules is the kind `interface-classification`.
"""

import argparse
from functools import partial
from typing import NamedTuple

import numpy as np

from reportgen.core.files import bundled
from reportgen.evaluation.intervals import bootstrap
from reportgen.evaluation.metrics import auc
from reportgen.evaluation.splits import grouped_folds, train_test
from reportgen.structure.classification import classifier, labelled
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


def cross_validated(rows):
    kinds = np.char.add(rows.labels, rows.homomer.astype(str))
    found = np.zeros((len(Answers._fields), len(kinds)))
    folds = grouped_folds(kinds, rows.about["family"], FOLDS, np.random.default_rng(0))
    for train, test in train_test(folds):
        found[:, test] = of_model(classifier.fit(*rows.take(train).training_set()), rows.take(test))
    return Answers(*found)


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", choices=["develop", "test"])
    parser.add_argument("models", nargs="*", metavar="MODEL")
    args = parser.parse_args()
    table = labelled.from_features(bundled("interface_contacts.tsv.gz"))
    develop, test = (table.take(np.array(table.about["split"]) == split) for split in ("develop", "test"))
    if args.split == "develop":
        report(develop, {"model": cross_validated(develop)}, refitted=True)
    else:
        others = {path: of_model(classifier.load(path), test) for path in args.models}
        report(test, {"model": of_model(classifier.load(), test)} | others, refitted=False)


if __name__ == "__main__":
    main()
