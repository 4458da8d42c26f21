"""The SVM beside libsvm and liblinear, and the RVM beside fastrvm. Jobs fit, then score held-out rows."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from fastrvm import RVC
from harness import REPORTGEN, SHARED, Case, command
from sklearn.datasets import make_classification, make_moons
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC, LinearSVC

from reportgen.models import RVM, SVM, Scaler, decisions_over_c, fit_all
from reportgen.network.io import matching
from reportgen.network.paper import candidates, two_phase

YEAST = SHARED / "data" / "yeast"
COSTS = (0.1, 1, 10, 100)
# liblinear stops at its default limit on iterations, and is timed as it stops.
warnings.filterwarnings("ignore", module="sklearn")


class Fold(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    composition: np.ndarray
    train: np.ndarray
    test: np.ndarray

    def standardised(self) -> "Fold":
        return self._replace(X=Scaler.fit(self.X[self.train]).transform(self.X))

    def kernel(self, rows: np.ndarray, columns: np.ndarray, alpha: float) -> np.ndarray:
        return self.X[rows] @ self.X[columns].T + alpha * (
            self.composition[rows, None] == self.composition[columns]
        )


Jobs = list[tuple[float, list[Fold]]]  # α, and the folds to fit with it


def folded(X: np.ndarray, y: np.ndarray, composition: np.ndarray, count: int) -> list[Fold]:
    splits = StratifiedKFold(count, shuffle=True, random_state=0).split(X, y)
    return [Fold(X, y, composition, train, test) for train, test in splits]


def simulated(rows: int, columns: int, count: int) -> list[Fold]:
    if columns == 2:
        X, y = make_moons(rows, noise=0.25, random_state=41)
    else:
        X, y = make_classification(rows, columns, n_informative=columns // 2, flip_y=0.04, random_state=41)
    return folded(Scaler.fit(X).transform(X), y, np.random.default_rng(41).integers(0, rows, rows), count)


def trimers() -> tuple[Jobs, Jobs, Fold]:
    """The folds of the paper's two phases, and one fold that trains on every example."""
    study = matching.load(YEAST / "wiphi.tsv.gz", YEAST / "CYC2008_complex.tab", YEAST / "pfam.tsv.gz")
    positives, negatives, *_ = candidates.examples(study.network, study.complexes, 3)
    examples, everything = two_phase.describe(
        study.network, study.domains, 3, np.vstack([positives, negatives])
    )
    labels, rng = (np.arange(len(examples.sets)) < len(positives)).astype(int), np.random.default_rng(0)
    first: Jobs = [(0, []), (0.5, [])]
    second: Jobs = [(0, []), (0.5, [])]
    for _ in range(10):
        rows = np.r_[: len(positives), len(positives) + rng.choice(len(negatives), 100, replace=False)]
        sample = two_phase.Candidates(*(column[rows] for column in examples))
        folds = folded(sample.features, labels[rows], sample.composition, 10)
        for (alpha, ones), (_, twos) in zip(first, second):
            model, training = SVM("linear", alpha=alpha), [fold.train for fold in folds]
            fits, _ = two_phase.fit(
                model, [sample.features] * 10, sample.composition, labels[rows], training, False
            )
            ones += folds
            twos += [
                f._replace(X=X) for f, X in zip(folds, two_phase.second_features(fits, everything, sample))
            ]
    every = np.arange(len(labels))
    return first, second, Fold(examples.features, labels, examples.composition, every, every)


def together(model: Callable, jobs: Jobs) -> np.ndarray:
    scores = []
    for alpha, folds in jobs:
        fits = fit_all(
            model(alpha=alpha), [(f.X[f.train], f.y[f.train], f.composition[f.train]) for f in folds]
        )
        scores += [fit.decision_function(f.X[f.test], f.composition[f.test]) for fit, f in zip(fits, folds)]
    return np.concatenate(scores)


def in_turn(model: Callable, jobs: Jobs) -> np.ndarray:
    """One fit after another. A peer has no α·Kc, and is given it as a precomputed kernel."""
    scores = []
    for alpha, f in ((alpha, fold) for alpha, folds in jobs for fold in folds):
        if alpha:
            fit = model(kernel="precomputed").fit(f.kernel(f.train, f.train, alpha), f.y[f.train])
            if isinstance(fit, RVC):  # whose decision_function refuses every precomputed kernel
                scores.append(
                    f.kernel(f.test, f.train[fit.relevance_], alpha) @ fit.dual_coef_[0] + fit.intercept_
                )
            else:
                scores.append(fit.decision_function(f.kernel(f.test, f.train, alpha)))
        else:
            scores.append(model().fit(f.X[f.train], f.y[f.train]).decision_function(f.X[f.test]))
    return np.concatenate(scores, axis=None)


def our_grid(folds: list[Fold]) -> np.ndarray:
    splits = [(fold.train, fold.test) for fold in folds]
    return np.hstack(decisions_over_c(SVM(gamma="auto"), folds[0].X, folds[0].y, splits, COSTS)).ravel()


def their_grid(folds: list[Fold]) -> np.ndarray:
    return np.concatenate([in_turn(partial(SVC, gamma="auto", C=C), [(0, folds)]) for C in COSTS])


def same_calls(ours: np.ndarray, theirs: np.ndarray) -> tuple[bool, str]:
    same = np.mean((ours > 0) == (theirs > 0))
    return (
        same > 0.95,
        f"{same:.1%} same calls, median score difference {np.median(np.abs(ours - theirs)):.0e}",
    )


def as_accurate(jobs: Jobs, ours: np.ndarray, theirs: np.ndarray) -> tuple[bool, str]:
    truth = np.concatenate([fold.y[fold.test] for _, folds in jobs for fold in folds]) > 0
    mine, rival = np.mean((ours > 0) == truth), np.mean((theirs > 0) == truth)
    return mine > rival - 0.01, f"accuracy {mine:.3f} against {rival:.3f}"


def string_case(scratch: Path) -> Case:
    """No other tool runs this study. It shows the time and memory of 38 million candidates."""
    (scratch / "string.yaml").write_text(
        "title: T\nexperiments:\n  study: {kind: complex-classification, domains: pfam.tsv.gz,\n"
        "    network: 4932.protein.physical.links.v12.0.txt.gz, complexes: CYC2008_complex.tab}\n"
    )
    build = partial(command, REPORTGEN, "build", "string.yaml", "--data", YEAST, "--jobs", 1, cwd=scratch)
    return Case("complex-classification, pages included", "STRING yeast, CYC2008", "command", build)


def cases(scratch: Path) -> Iterator[Case]:
    def case(
        job: str, size: str, jobs: Jobs, ours: Callable, name: str, peer: Callable, target: float
    ) -> Case:
        agree = partial(as_accurate, jobs) if name == "fastrvm" else same_calls
        run = partial(together, ours, jobs), name, partial(in_turn, peer, jobs)
        return Case(job, size, "Python", *run, target, agree)

    linear, libsvm = partial(SVM, "linear"), partial(SVC, kernel="linear")
    liblinear = partial(LinearSVC, loss="hinge", random_state=0)
    # Left to its default of 10,000 iterations, fastrvm can cycle for minutes. The cap is in its favour.
    fastrvm = partial(RVC, fit_intercept=True, max_iter=300)
    first, second, whole = trimers()
    scaled = [(alpha, [fold.standardised() for fold in folds]) for alpha, folds in first + second]
    yield case("SVM, trimer protocol", "400 fits, raw", first + second, linear, "libsvm", libsvm, 50)
    yield case("SVM, trimer protocol", "400 fits, standardised", scaled, linear, "libsvm", libsvm, 3)
    weighted = {"C": 0.1, "class_weight": {1: np.sum(whole.y == 0) / whole.y.sum()}}
    for name, peer, target in (("libsvm", libsvm, 50), ("liblinear", liblinear, 5)):
        jobs, ours = [(0, [whole.standardised()])], partial(linear, **weighted)
        yield case(
            "SVM, all examples", f"{len(whole.y):,} rows", jobs, ours, name, partial(peer, **weighted), target
        )

    for rows, columns in ((2000, 8), (20_000, 8), (300, 280), (2000, 200)):
        folds, size = simulated(rows, columns, 10), f"{rows:,} × {columns}"
        if rows * columns < 100_000:
            yield case("linear SVM, 10 folds", size, [(0, folds)], linear, "libsvm", libsvm, 2)
            yield case("domain-kernel SVM, 10 folds", size, [(0.5, folds)], linear, "libsvm", libsvm, 2)
        if rows * columns > 50_000:
            yield case("linear SVM, 10 folds", size, [(0, folds)], linear, "liblinear", liblinear, 2)

    for rows, columns in ((500, 12), (2000, 2), (2000, 12), (2000, 40), (5000, 12)):
        folds = simulated(rows, columns, 5)
        run = partial(our_grid, folds), "libsvm", partial(their_grid, folds)
        yield Case("RBF SVM, 5 folds × 4 C", f"{rows:,} × {columns}", "Python", *run, 2, same_calls)

    for kernel in ("linear", "rbf"):
        jobs = [(0, simulated(10_000, 12, 5)[:1])]
        ours, peer = partial(SVM, kernel), partial(SVC, kernel=kernel)
        yield case(f"{kernel} SVM, one fit", "8,000 × 12", jobs, ours, "libsvm", peer, 2)

    peer = partial(fastrvm, kernel="linear")
    yield case("RVM, trimer protocol", "200 fits", second, partial(RVM, "linear"), "fastrvm", peer, 2)
    for rows, columns in ((3600, 2), (3600, 4)):
        jobs = [(0, simulated(rows, columns, 2)[:1])]
        yield case("RBF RVM, one fit", f"{rows // 2:,} × {columns}", jobs, RVM, "fastrvm", fastrvm, 2)
    jobs, ours = [(0.5, [whole.standardised()])], partial(RVM, "linear", class_weight="balanced")
    yield Case(
        "domain-kernel RVM, all examples", f"{len(whole.y):,} rows", "Python", partial(together, ours, jobs)
    )
    yield string_case(scratch)
