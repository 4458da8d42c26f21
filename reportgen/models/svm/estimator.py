"""The support vector machine: the widest margin between two classes, at a cost C for each row inside it."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy

import numpy as np
from numpy.typing import ArrayLike

from reportgen.models.batches import stack
from reportgen.models.checks import (
    ClassWeight,
    as_number,
    as_two_classes,
    class_weights,
    require_semidefinite,
)
from reportgen.models.classifier import warn_unless_converged
from reportgen.models.kernel.kernels import KernelRows
from reportgen.models.kernel.linear import LinearFeatures
from reportgen.models.kernel.machine import Function, KernelMachine, Problem, fit_all
from reportgen.models.svm.active_set import Solution, solve_kernel
from reportgen.models.svm.interior_point import solve_linear
from reportgen.models.svm.programme import Certificate

# The interior-point method factorises a square matrix of this many columns in under a second.
MAX_FEATURES = 2000
# The bound on scores that serve only to choose C, and are not kept. Their true error is far below it.
TUNING_ERROR = 1e-2

Split = tuple[np.ndarray, np.ndarray]  # the rows to train on, and those to score


class SVM(KernelMachine):
    """A soft-margin SVM with the kernel k + α·Kc, solved to a certified duality gap."""

    certificate_: Certificate
    certificate_type = Certificate
    multipliers_: np.ndarray

    def __init__(
        self,
        kernel: str = "rbf",
        C: float = 1.0,
        gamma: float | str = "scale",
        class_weight: ClassWeight = None,
        alpha: float | None = None,
    ) -> None:
        super().__init__(kernel, gamma, class_weight, alpha)
        self.C = C

    @property
    def support_(self) -> np.ndarray:
        """The training rows that carry the solution."""
        return np.flatnonzero(self.multipliers_ > 1e-5 * self.multipliers_.max())

    def check_settings(self) -> None:
        super().check_settings()
        as_number("C", self.C)

    def solve(self, problems: Sequence[Problem]) -> Iterator["SVM"]:
        """A linear kernel's columns are centred first. That moves only the bias, as the β sum to 0."""
        if self.kernel != "linear":
            yield from map(self._from_kernel, problems)
            return
        centres = [problem.X.sum(axis=0) / len(problem.X) for problem in problems]
        centred = [problem._replace(X=problem.X - centre) for problem, centre in zip(problems, centres)]
        wide = not self.uses_features(problems[0])
        fits = map(self._from_kernel, centred) if wide else self._from_features(centred)
        for fit, centre, problem in zip(fits, centres, centred):
            # One huge column can drown the others in a kernel matrix, but not in the features.
            if wide and not fit.certificate_.converged and len(centre) <= MAX_FEATURES:
                (fit,) = self._from_features([problem])
            # eq: ⟨w, x − m⟩ + b = ⟨w, x⟩ + (b − ⟨w, m⟩)
            fit._function = fit._function._replace(bias=float(fit.intercept_ - fit.coef_ @ centre))
            yield fit

    def _from_kernel(self, problem: Problem) -> "SVM":
        if self.kernel == "precomputed":
            require_semidefinite(problem.X)
        # eq: C_i = C · "class weight"_i
        cost = self.C * problem.weights
        beta, bias, _, certificate = solve_kernel(self.kernel_rows(problem), problem.targets, cost)
        # eq: y(x) = b + ∑_i a_i t_i (K(x, x_i) + α Kc(x, x_i))
        function = self.function_of(problem, beta, bias)
        return self.fitted(problem, _function=function, multipliers_=np.abs(beta), certificate_=certificate)

    def _from_features(self, problems: Sequence[Problem]) -> Iterator["SVM"]:
        X = stack([problem.X for problem in problems])
        with_ones = np.concatenate([X, np.ones_like(X[:, :1])], axis=1)
        Z = LinearFeatures(with_ones, stack([problem.member for problem in problems]), self.alpha or 0.0)
        cost = self.C * stack([problem.weights for problem in problems], fill=0)
        solutions = solve_linear(Z, stack([problem.targets for problem in problems]), cost)
        for problem, (w, a, certificate) in zip(problems, solutions):
            rows, columns = problem.X.shape
            offsets = Z.root * w[Z.width :][: len(problem.compositions)]
            function = Function(np.zeros((0, columns)), w[:columns], offsets, float(w[columns]))
            yield self.fitted(problem, _function=function, multipliers_=a[:rows], certificate_=certificate)


def decisions_over_c(
    model: SVM,
    X: ArrayLike,
    y: ArrayLike,
    splits: Iterable[tuple[ArrayLike, ArrayLike]],
    costs: Sequence[float],
    composition: ArrayLike | None = None,
) -> list[np.ndarray]:
    """For each `(train, test)`, the test rows' scores under `model` with each C, as costs × test rows."""
    model.check_settings()
    grid, whole = [as_number("C", C) for C in costs], model.problem(X, y, composition)
    every = np.arange(len(whole.X))
    parts = [(every[np.asarray(train)], every[np.asarray(test)]) for train, test in splits]
    for rows in (every, *(train for train, _ in parts)):
        as_two_classes(whole.codes[rows], len(rows))
    return (_grid_in_batches if model.kernel == "linear" else _grid_on_one_matrix)(model, whole, parts, grid)


def _grid_in_batches(model: SVM, whole: Problem, splits: list[Split], grid: list[float]) -> list[np.ndarray]:
    labels = whole.classes[whole.codes]
    sets = [(whole.X[train], labels[train], whole.member[train]) for train, _ in splits]
    decisions = [np.empty((len(grid), len(test))) for _, test in splits]
    for number, C in enumerate(grid):
        fits = fit_all(copy(model).set_params(C=C, alpha=model.alpha or 0.0), sets)
        for fit, (_, test), found in zip(fits, splits, decisions):
            found[number] = fit.decision_function(whole.X[test], whole.member[test])
    return decisions


def _grid_on_one_matrix(
    model: SVM, whole: Problem, splits: list[Split], grid: list[float]
) -> list[np.ndarray]:
    """A row is held out by giving it the cost 0, so splits share the matrix for as long as they share γ."""
    if model.kernel == "precomputed":
        require_semidefinite(whole.X)
    K, decisions = model.kernel_rows(whole), []
    for train, test in splits:
        if (gamma := model.gamma_for(whole.X[train])) != whole.gamma:
            whole = whole._replace(gamma=gamma)
            K = model.kernel_rows(whole)
        codes = whole.codes[train]
        weights = np.bincount(
            train, class_weights(model.class_weight, whole.classes, codes)[codes], len(whole.X)
        )
        solutions = _path_of_costs(K, whole.targets, weights, grid)
        warn_unless_converged([solution.certificate for solution in solutions.values()])
        decisions.append(np.reshape([solutions[C].scores[test] for C in grid], (len(grid), len(test))))
    return decisions


def _path_of_costs(
    K: KernelRows, t: np.ndarray, weights: np.ndarray, grid: list[float]
) -> dict[float, Solution]:
    """Each C starts from the solution for the next smaller one."""
    solutions: dict[float, Solution] = {}
    for C in sorted(grid):
        last = max(solutions, default=None)
        start = solutions[last].start_for(C * weights, C / last) if last else None
        solutions[C] = solve_kernel(K, t, C * weights, start, TUNING_ERROR)
    return solutions
