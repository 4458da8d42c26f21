"""rSLDA beside scikit-learn's shrinkage LDA, which has the same direction when there is no lasso penalty."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from harness import REPORTGEN, Case, command
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import ElasticNet

from reportgen.evaluation.holdout import HOLDOUTS, TEST_SHARE, holdout_curves
from reportgen.evaluation.splits import stratified_holdout
from reportgen.models import Scaler, SparseLDA
from reportgen.models.discriminant.centroid import Classes

GAMMA, L1 = 0.05, 0.1
PEER = "scikit-learn shrinkage LDA"
# The peer forms and solves a p × p system: at 20,000 features that is 3.2 GB a copy and far beyond this
# group's time. So it gets the first 3,000 of them only, and that ratio is a lower bound.
PEER_FEATURES = 3000


def simulated(rows: int, columns: int, classes: int = 2) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    y = np.arange(rows) % classes
    X = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 5)) @ rng.normal(size=(5, columns))
    X[:, :30] += rng.normal(size=(classes, 30))[y] / 2
    return X, y


def shrinkage(X: np.ndarray, y: np.ndarray) -> LinearDiscriminantAnalysis:
    return LinearDiscriminantAnalysis(solver="lsqr", shrinkage=GAMMA / (1 + GAMMA)).fit(X, y)


def same_direction(ours: np.ndarray, peer: np.ndarray) -> tuple[bool, str]:
    gap = np.abs(ours / np.linalg.norm(ours) - peer / np.linalg.norm(peer)).max()
    return gap < 1e-5, f"unit directions within {gap:.0e}"


def curves(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return holdout_curves(X, y, GAMMA, False, np.random.default_rng(0))[1][:, -1]


def one_fit_per_split(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    rng = np.random.default_rng(0)
    tests = [stratified_holdout(y, TEST_SHARE, rng) for _ in range(HOLDOUTS)]
    return np.array([1 - shrinkage(X[~test], y[~test]).score(X[test], y[test]) for test in tests])


def lasso_by_peer(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """With two classes the lasso's target is fixed up to its scale, so the direction is one elastic net."""
    parts = Classes.of(X, y)
    W = np.vstack([np.sqrt(parts.shares * len(X))[:, None] * parts.offsets, parts.deviations])
    target = np.r_[np.array([-1, 1]) / np.sqrt(np.bincount(y)), np.zeros(len(X))]
    penalty = L1 * np.abs(W.T @ target).max()
    total = penalty + GAMMA * np.vdot(parts.deviations, parts.deviations) / X.shape[1]
    net = ElasticNet(total / len(W), l1_ratio=penalty / total, fit_intercept=False, tol=1e-8, max_iter=10**5)
    return net.set_params(precompute=len(W) > W.shape[1]).fit(W, target).coef_


def fit_case(X: np.ndarray, y: np.ndarray, size: str, target: float) -> Case:
    def ours() -> np.ndarray:
        return SparseLDA().fit(X, y).coef_

    if X.shape[1] <= PEER_FEATURES:
        return Case(
            "rSLDA fit", size, "Python", ours, PEER, lambda: shrinkage(X, y).coef_, target, same_direction
        )
    part, name = X[:, :PEER_FEATURES], f"{PEER}, on only {PEER_FEATURES:,} of the features"

    def agree(_: np.ndarray, peer: np.ndarray) -> tuple[bool, str]:
        agreed, evidence = same_direction(SparseLDA().fit(part, y).coef_, peer)
        return agreed, f"on those, {evidence}"

    return Case("rSLDA fit", size, "Python", ours, name, lambda: shrinkage(part, y).coef_, target, agree)


def many_classes_case(classes: int, tol: float) -> Case:
    """No peer has a lasso penalty for many classes, so the rival is one fit without it."""
    X, y = simulated(1300, 2000, classes)
    X = Scaler.fit(X[:300]).transform(X)
    return Case(
        f"rSLDA fit with a lasso penalty, tol {tol:g}",
        f"300 × 2,000, {classes} classes, simulated",
        "Python",
        lambda: SparseLDA(l1=0.03, tol=tol).fit(X[:300], y[:300]).score(X[300:], y[300:]),
        PEER,
        lambda: shrinkage(X[:300], y[:300]).score(X[300:], y[300:]),
        2,
        lambda ours, peer: (ours >= peer, f"accuracy {ours:.3f} against {peer:.3f}"),
    )


def study_case(scratch: Path) -> Case:
    """One of the five repeats of the default study, which may take three times as long as without a lasso."""
    X, y = simulated(300, 2000, 10)
    header = ",".join([*(f"x{j}" for j in range(X.shape[1])), "label"])
    np.savetxt(scratch / "table.csv", np.column_stack([X, y]), "%g", ",", header=header, comments="")

    def build(name: str, keys: str) -> str:
        study = f"{{kind: table-classification, table: table.csv, label: label, repeats: 1{keys}}}"
        (scratch / f"{name}.yaml").write_text(f"title: T\nexperiments:\n  study: {study}\n")
        return command(REPORTGEN, "build", f"{name}.yaml", "--out", name, "--jobs", 1, cwd=scratch)

    ours, plain = partial(build, "default", ""), partial(build, "plain", ", l1: 0")
    size = "300 × 2,000, 10 classes, simulated"
    return Case("table study, one repeat", size, "command", ours, "the same with `l1: 0`", plain, 1 / 3)


def cases(scratch: Path) -> Iterator[Case]:
    yield fit_case(*simulated(8320, 282), "8,320 × 282, simulated", 2)
    yield fit_case(*simulated(110, 20_000), "110 × 20,000, simulated", 20)

    X, y = simulated(140, 2000)
    yield Case(
        "error for every m, five splits",
        "140 × 2,000, simulated",
        "Python",
        partial(curves, X, y),
        f"{PEER}, one fit per split",
        partial(one_fit_per_split, X, y),
        2,
        lambda ours, peer: (
            np.allclose(ours, peer),
            f"errors at m = p within {np.abs(ours - peer).max():.0e}",
        ),
    )
    wide = simulated(110, 20_000)
    yield Case(
        "rSLDA fit with a lasso penalty",
        "110 × 20,000, simulated",
        "Python",
        lambda: SparseLDA(l1=L1).fit(*wide).beta_[:, 0],
        "scikit-learn ElasticNet",
        partial(lasso_by_peer, *wide),
        2,
        same_direction,
    )
    for classes, tol in ((10, 1e-3), (20, 1e-3), (10, 1e-7), (20, 1e-7)):
        yield many_classes_case(classes, tol)
    yield study_case(scratch)
