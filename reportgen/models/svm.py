"""The support vector machine: the widest margin between two classes, at a cost C for each row inside it."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy

import numpy as np
from numpy.typing import ArrayLike

from reportgen.models.batches import stack
from reportgen.models.checks import ClassWeight, as_labels, as_number, row_weights
from reportgen.models.linear_kernel import LinearFeatures
from reportgen.models.machine import KernelMachine, Problem, fit_all, warn_unless_converged
from reportgen.models.qp import Certificate
from reportgen.models.qp_active_set import solve_kernel
from reportgen.models.qp_interior import solve_linear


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
        if self.uses_features(problems[0]):
            yield from self._solve_linear(problems)
            return
        for problem in problems:
            beta, bias, _, certificate = solve_kernel(
                self.kernel_rows(problem), problem.targets, self.C * problem.weights
            )
            yield self.fitted(problem, beta, bias, multipliers_=np.abs(beta), certificate_=certificate)

    def _solve_linear(self, problems: Sequence[Problem]) -> Iterator["SVM"]:
        """The columns are centred for the solver. That moves only the bias, because the β sum to 0."""
        X = stack([problem.X for problem in problems])
        weights = stack([problem.weights for problem in problems], fill=0)
        centres = X @ (weights / weights.sum(axis=1, keepdims=True))[..., None]
        dense = np.concatenate([X - centres, np.ones_like(X[:, :1])], axis=1)
        Z = LinearFeatures(dense, stack([problem.member for problem in problems]), self.alpha)
        # eq: C_i = C · "weight of the label of row" i
        solutions = solve_linear(Z, stack([problem.targets for problem in problems]), self.C * weights)
        for problem, centre, (w, a, certificate) in zip(problems, centres[..., 0], solutions):
            rows, columns = problem.X.shape
            offsets = Z.root * w[columns + 1 :][: len(problem.compositions)]
            bias = w[columns] - w[:columns] @ centre
            beta = a[:rows] * problem.targets
            yield self.fitted(
                problem, beta, bias, (w[:columns], offsets), multipliers_=a[:rows], certificate_=certificate
            )


def decisions_over_c(
    model: SVM,
    X: ArrayLike,
    y: ArrayLike,
    splits: Iterable[tuple[ArrayLike, ArrayLike]],
    costs: Sequence[float],
    composition: ArrayLike | None = None,
) -> list[np.ndarray]:
    """For each `(train, test)`, the test rows' scores under `model` with each C, as costs × test rows.

    With a kernel matrix, a row is held out by giving it the cost 0, so the splits share the matrix for as long
    as their γ is the same. Each C starts from the solution for the next smaller one.
    """
    model.check_settings()
    grid = [as_number("C", C) for C in costs]
    whole, every = model.problem(X, y, composition), np.arange(len(np.asarray(y)))
    parts = [(every[np.asarray(train)], every[np.asarray(test)]) for train, test in splits]
    decisions = [np.empty((len(grid), len(test))) for _, test in parts]
    if model.uses_features(whole):
        sets = [(whole.X[train], np.asarray(y)[train], whole.member[train]) for train, _ in parts]
        for place, C in enumerate(grid):
            for fit, (_, test), found in zip(fit_all(copy(model).set_params(C=C), sets), parts, decisions):
                found[place] = fit.decision_function(whole.X[test], whole.member[test])
        return decisions
    K, certificates = model.kernel_rows(whole), []
    for (train, test), found in zip(parts, decisions):
        if (gamma := model.gamma_for(whole.X[train])) != whole.gamma:
            whole = whole._replace(gamma=gamma)
            K = model.kernel_rows(whole)
        targets = as_labels(whole.targets[train], len(train))[1]
        weights = np.bincount(train, row_weights(model.class_weight, whole.classes, targets), len(every))
        solution, last = None, 1.0
        for place in np.argsort(grid).tolist():
            cost = grid[place] * weights
            start = solution.start_for(cost, grid[place] / last) if solution else None
            solution, last = solve_kernel(K, whole.targets, cost, start), grid[place]
            found[place] = solution.scores[test]
            certificates.append(solution.certificate)
    warn_unless_converged(certificates)
    return decisions
