"""The support vector machine: the widest margin between two classes, at a cost C for each row inside it."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy

import numpy as np
from numpy.typing import ArrayLike

from reportgen.models.batches import keep_freed_memory, stack
from reportgen.models.checks import ClassWeight, as_labels, as_number, require_semidefinite, row_weights
from reportgen.models.kernel.linear import LinearFeatures
from reportgen.models.kernel.machine import KernelMachine, Problem, fit_all, warn_unless_converged
from reportgen.models.svm.active_set import Solution, solve_kernel
from reportgen.models.svm.interior_point import solve_linear
from reportgen.models.svm.programme import Certificate

# The interior-point method factorises a square matrix of this many columns in under a second.
MAX_FEATURES = 2000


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
        alpha: float = 0.0,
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
            fit.intercept_ -= float(fit.coef_ @ centre)
            yield fit

    def _from_kernel(self, problem: Problem) -> "SVM":
        if self.kernel == "precomputed":
            require_semidefinite(problem.X)
        # eq: C_i = C · "class weight"_i
        cost = self.C * problem.weights
        beta, bias, _, certificate = solve_kernel(self.kernel_rows(problem), problem.targets, cost)
        # eq: y(x) = b + ∑_i a_i t_i (K(x, x_i) + α Kc(x, x_i))
        return self.fitted(problem, beta, bias, multipliers_=np.abs(beta), certificate_=certificate)

    def _from_features(self, problems: Sequence[Problem]) -> Iterator["SVM"]:
        X = stack([problem.X for problem in problems])
        dense = np.concatenate([X, np.ones_like(X[:, :1])], axis=1)
        Z = LinearFeatures(dense, stack([problem.member for problem in problems]), self.alpha)
        cost = self.C * stack([problem.weights for problem in problems], fill=0)
        solutions = solve_linear(Z, stack([problem.targets for problem in problems]), cost)
        for problem, (w, padded, certificate) in zip(problems, solutions):
            a, bias = padded[: len(problem.X)], Z.width - 1
            primal = w[:bias], Z.root * w[Z.width :][: len(problem.compositions)]
            beta = a * problem.targets
            yield self.fitted(problem, beta, w[bias], primal, multipliers_=a, certificate_=certificate)


def decisions_over_c(
    model: SVM,
    X: ArrayLike,
    y: ArrayLike,
    splits: Iterable[tuple[ArrayLike, ArrayLike]],
    costs: Sequence[float],
    composition: ArrayLike | None = None,
) -> list[np.ndarray]:
    """For each `(train, test)`, the test rows' scores under `model` with each C, as costs × test rows.

    Unless the kernel is linear, a row is held out by giving it the cost 0, so the splits share the matrix for
    as long as their γ is the same. Each C starts from the solution for the next smaller one.
    """
    model.check_settings()
    grid = [as_number("C", C) for C in costs]
    whole, every = model.problem(X, y, composition), np.arange(len(np.asarray(y)))
    parts = [(every[np.asarray(train)], every[np.asarray(test)]) for train, test in splits]
    decisions = [np.empty((len(grid), len(test))) for _, test in parts]
    if model.kernel == "linear":
        sets = [(whole.X[train], np.asarray(y)[train], whole.member[train]) for train, _ in parts]
        for place, C in enumerate(grid):
            for fit, (_, test), found in zip(fit_all(copy(model).set_params(C=C), sets), parts, decisions):
                found[place] = fit.decision_function(whole.X[test], whole.member[test])
        return decisions
    if model.kernel == "precomputed":
        require_semidefinite(whole.X)
    keep_freed_memory()
    K, certificates = model.kernel_rows(whole), []
    for (train, test), found in zip(parts, decisions):
        if (gamma := model.gamma_for(whole.X[train])) != whole.gamma:
            whole = whole._replace(gamma=gamma)
            K = model.kernel_rows(whole)
        targets = as_labels(whole.targets[train], len(train))[1]
        weights = np.bincount(train, row_weights(model.class_weight, whole.classes, targets), len(every))
        solution: Solution | None = None
        last = 1.0
        for place in np.argsort(grid).tolist():
            cost = grid[place] * weights
            start = solution.start_for(cost, grid[place] / last) if solution else None
            solution, last = solve_kernel(K, whole.targets, cost, start), grid[place]
            found[place] = solution.scores[test]
            certificates.append(solution.certificate)
    warn_unless_converged(certificates)
    return decisions
