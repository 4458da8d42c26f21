"""Regularised sparse LDA (rSLDA), after Qiao, Zhou and Huang (2009).

Write H for the between-class factor of Fisher LDA, and S = RᵀR for the ridged scatter within classes. It
minimises ‖HR⁻¹ − HB Aᵀ‖² + λ ∑ βᵀSβ + ∑ λ₁‖β‖₁ over the p × q directions B and a p × q matrix A with AᵀA = I.
It alternates between a lasso for each column β of B and an SVD for A.

The published steps need R, which is p × p. But the lasso sees A only through the k × q targets Y = HR⁻¹A.
Let F = HV be the class means along Fisher's directions V. Then R⁻ᵀHᵀ = QFᵀ, where Q = RV has orthonormal
columns. So the SVD of R⁻ᵀHᵀHB is Q times that of the small matrix FᵀHB, and neither R nor A is ever
needed.

The search starts from Fisher's directions. Without a lasso penalty they are the solution, and no step is
taken.
"""

from collections.abc import Sequence
from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from reportgen.core.errors import InputError
from reportgen.models.checks import as_number
from reportgen.models.classifier import warn_unless_converged
from reportgen.models.discriminant.centroid import Classes, closeness
from reportgen.models.discriminant.lasso import Lasso, Lassos
from reportgen.models.discriminant.lda import Discriminant, Scatter

MAX_ROUNDS = 2000
BLOCK_VALUES = 1 << 21


class Alternation(NamedTuple):
    iterations: int
    residual: float  # the worst of the last round's lassos
    converged: bool
    objective: tuple[float, ...]  # after each round that lowered it, less its constant term
    weight_error: float = 0.0  # a bound on each direction's distance from the exact solution of its lasso


def lasso_penalties(H: np.ndarray, F: np.ndarray, l1: float) -> np.ndarray:
    """`l1` is a share of the least penalty that makes a direction zero, so it has no units."""
    # eq: λ_{1, j} = 2 l_1 ‖H_b^T y_j‖_∞
    return 2 * l1 * np.abs(H.T @ F).max(axis=0)


class Round(NamedTuple):
    directions: np.ndarray  # B
    objective: float  # less its constant term
    fits: Sequence[Lasso]


def lasso_step(lassos: Sequence[Lassos], C: np.ndarray, penalties: np.ndarray, lam: float) -> Round:
    """The best directions for C = HᵀY. Each lasso is solved divided by λ, as its G is."""
    # eq: β_j = argmin_β β^T W̃^T W̃ β − 2 y_j^T H_b β + λ_{1, j} ‖β‖_1
    fits = [lasso.solve(c / lam, mu / (2 * lam)) for lasso, c, mu in zip(lassos, C.T, penalties)]
    B = np.column_stack([fit.beta for fit in fits])
    # At a lasso's optimum its quadratic term equals cᵀβ − ½λ₁‖β‖₁, which leaves this of the objective.
    # eq: "objective" = ∑_j (frac{1}{2} λ_{1, j} ‖β_j‖_1 − c_j^T β_j)
    objective = penalties @ np.abs(B).sum(axis=0) / 2 - np.vdot(C, B)
    return Round(B, float(objective), fits)


def nearest_rotation(matrix: np.ndarray) -> np.ndarray:
    # eq: rotation(U D P^T) = U P^T
    U, _, Pt = np.linalg.svd(matrix)
    return U @ Pt


def with_momentum(turn: np.ndarray, last: np.ndarray, streak: int) -> np.ndarray:
    """The published rounds creep. While they keep gaining, T is carried on past itself.

    That leaves the fixed points as they are.
    """
    # eq: T′ = rotation(T + frac{s}{s + 2} (T − T_{"last"}))
    return nearest_rotation(turn + streak / (streak + 2) * (turn - last))


def alternate(
    scatter: Scatter, F: np.ndarray, penalties: np.ndarray, lam: float, tol: float
) -> tuple[np.ndarray, Alternation]:
    """The sparse directions B, from Fisher's class means F."""
    H, count = scatter.between, F.shape[1]
    # eq: frac{W̃^T W̃}{λ} = S + frac{H_b^T H_b}{λ}
    gram = scatter.gram.with_rows(H / np.sqrt(lam))
    lassos = [Lassos(gram) for _ in range(count)]
    best, objectives = Round(np.zeros((H.shape[1], count)), 0.0, ()), []
    Y, turn, streak = F, np.eye(count), 0
    for rounds in range(1, MAX_ROUNDS + 1):  # noqa: B007
        trial = lasso_step(lassos, H.T @ Y, penalties, lam)
        gained = best.objective - trial.objective > tol * abs(trial.objective)
        if trial.objective < best.objective:
            best = trial
            objectives.append(best.objective)
        # One direction has nothing to turn. Otherwise the search ends when a plain round gains nothing.
        settled = count == 1 or not (gained or streak)
        if settled:
            break
        streak = streak + 1 if gained else 0
        # eq: T = rotation(F^T H_b B),  Y = F T′
        last, turn = turn, nearest_rotation(F.T @ (H @ best.directions))
        Y = F @ with_momentum(turn, last, streak)
    converged = settled and all(fit.converged for fit in best.fits)
    residual = max((fit.residual for fit in best.fits), default=0.0)
    error = max((fit.error for fit in best.fits), default=0.0)
    return best.directions, Alternation(rounds, residual, converged, tuple(objectives), error)


def sparse_directions(
    scatter: Scatter, lam: float, l1: float, tol: float
) -> tuple[np.ndarray, np.ndarray, Alternation]:
    """The directions B, their lasso penalties, and the evidence that they are a solution."""
    values, V = scatter.discriminants()
    F = scatter.between @ V
    penalties = lasso_penalties(scatter.between, F, l1)
    if not penalties.any():
        # eq: β_j = frac{Λ_j}{Λ_j + λ} v_j "when" λ_1 = 0
        return V * values / (values + lam), penalties, Alternation(0, 0.0, True, ())
    B, certificate = alternate(scatter, F, penalties, lam, tol)
    return B, penalties, certificate


class SparseLDA(Discriminant):
    """`gamma` is the ridge γ, `lam` is λ, `l1` sets the lasso penalty from 0 to below 1, and `m` keeps only
    the m features of largest weight. With three or more classes, the rounds end when one lowers the objective
    by less than the share `tol` of it.

    Learned: `beta_` is B and `lambda1_` its penalties. `weights_` is each feature's size in the whitened
    directions (for two classes, |β| up to a factor), and `ranking_` lists the features from the largest
    weight down.
    """

    def __init__(
        self, gamma: float = 0.05, l1: float = 0.0, m: int | None = None, lam: float = 1.0, tol: float = 1e-7
    ) -> None:
        self.gamma, self.l1, self.m, self.lam, self.tol = gamma, l1, m, lam, tol

    def _learn(self, parts: Classes) -> None:
        gamma, l1 = as_number("gamma", self.gamma, zero=True), as_number("l1", self.l1, zero=True)
        if l1 >= 1:
            raise InputError(f"l1 is {l1}, which leaves no feature", "Give a share of at least 0 and below 1")
        if self.m is not None and not (isinstance(self.m, Integral) and self.m >= 1):
            raise InputError(f"m is {self.m!r}", "Give a whole number of at least 1, or None to keep all")
        scatter = Scatter.of(parts, gamma)
        self.beta_, self.lambda1_, self.certificate_ = sparse_directions(
            scatter, as_number("lam", self.lam), l1, as_number("tol", self.tol)
        )
        warn_unless_converged([self.certificate_._replace(objective=())])
        self.directions_ = scatter.whiten(self.beta_)
        self.weights_ = np.linalg.norm(self.directions_, axis=1)
        self.ranking_ = np.argsort(-(self.weights_ / (self.weights_.max() or 1)).round(9), kind="stable")
        if self.m is not None:
            # eq: β_j = 0 "unless" |β_j| "is among the" m "largest"
            self.directions_[self.ranking_[self.m :]] = 0

    def error_curve(self, X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> np.ndarray:
        """The error on these rows for every m from 1 to p, or the total of the misclassified rows' `weights`.

        Keeping one more feature adds one term to each projection, so running sums give the whole curve at
        once.
        """
        rows, labels = self._centred(X), np.ravel(y)
        if len(labels) != len(rows):
            raise InputError(
                f"y has {len(labels)} labels, and X has {len(rows)} rows", "Give one label per row"
            )
        share = np.full(len(rows), 1 / len(rows)) if weights is None else np.asarray(weights, dtype=float)
        ranked = self.directions_[self.ranking_]

        def running(block: np.ndarray) -> np.ndarray:
            # eq: z(m) = z(m − 1) + x_{j(m)} β_{j(m)}
            return np.cumsum(block[:, self.ranking_, None] * ranked, axis=1)

        centroids = running(self.offsets_).swapaxes(0, 1)
        errors, step = np.zeros(len(ranked)), max(1, BLOCK_VALUES // (len(ranked) * len(self.classes_)))
        for start in range(0, len(rows), step):
            part = slice(start, start + step)
            calls = closeness(running(rows[part]), centroids).argmax(axis=-1)
            is_wrong = self.classes_ != labels[part, None]
            errors += share[part] @ np.take_along_axis(is_wrong, calls, axis=1)
        return errors
