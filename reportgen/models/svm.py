"""The support vector machine: the widest margin between two classes, at a cost C for each row inside it."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from reportgen.models.checks import ClassWeight, as_matrix, as_number
from reportgen.models.kernels import LinearFeatures, stack
from reportgen.models.machine import KernelMachine, Problem, fit_all
from reportgen.models.qp import Certificate
from reportgen.models.qp_interior import solve_linear
from reportgen.models.qp_newton import solve_matrix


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
            beta, bias, _, certificate = solve_matrix(
                self.matrix(problem), problem.targets, self.C * problem.weights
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


def decisions_over_c(model, X, y, splits, costs, composition=None):
    X, y = as_matrix(X), np.asarray(y)
    g = np.zeros(len(y), int) if composition is None else np.asarray(composition)
    fits = [
        fit_all(SVM(**{**model.get_params(), "C": C}), [(X[a], y[a], g[a]) for a, _ in splits]) for C in costs
    ]
    return [np.array([f[i].decision_function(X[b], g[b]) for f in fits]) for i, (_, b) in enumerate(splits)]
