"""The relevance vector machine: a kernel classifier that keeps few training rows and gives probabilities."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from reportgen.models.batches import stack
from reportgen.models.checks import ClassWeight
from reportgen.models.kernel.kernels import KernelMatrices
from reportgen.models.kernel.linear import LinearFeatures
from reportgen.models.kernel.machine import KernelMachine, Problem
from reportgen.models.logistic import sigmoid, softplus
from reportgen.models.rvm.sparse_bayes import Certificate, KernelColumns, maximise_evidence


def effective_weights(weights: np.ndarray) -> np.ndarray:
    """The rows' weights, scaled to sum to the effective number of rows, (Σ c)² / Σ c².

    They multiply the rows' log likelihoods, and only their ratio should count. A rare class that is weighted
    up brings no new evidence, and a model that believed so would keep every one of its rows.
    """
    # eq: c_i ← c_i frac{∑ c}{∑ c^2}
    return weights * (weights.sum() / (weights @ weights))


class RVM(KernelMachine):
    """Sparse Bayesian logistic regression on a bias and the training rows' columns of the kernel k + α·Kc."""

    certificate_: Certificate
    certificate_type = Certificate
    relevance_: np.ndarray
    variances_: np.ndarray
    trace_: np.ndarray

    def __init__(
        self,
        kernel: str = "rbf",
        gamma: float | str = "scale",
        class_weight: ClassWeight = None,
        alpha: float | None = None,
    ) -> None:
        super().__init__(kernel, gamma, class_weight, alpha)

    def predict_proba(self, X: ArrayLike, composition: ArrayLike | None = None) -> np.ndarray:
        """A column per class. The score is the log odds, so label, rank and probability always agree."""
        scores = self.decision_function(X, composition)
        if scores.ndim == 2:
            # Each class's probability against the rest, as a share of their sum. Logarithms keep it above 0.
            logarithms = -softplus(-scores)
            shares = np.exp(logarithms - logarithms.max(axis=1, keepdims=True))
            return shares / shares.sum(axis=1, keepdims=True)
        # eq: P(t = ±1 | x) = σ(±y(x))
        return sigmoid(np.column_stack([-scores, scores]))

    def _kernel_columns(self, problems: Sequence[Problem]) -> KernelColumns:
        if self.uses_features(problems[0]):
            member = stack([problem.member for problem in problems])
            return LinearFeatures(stack([problem.X for problem in problems]), member, self.alpha or 0.0)
        return KernelMatrices([self.kernel_rows(each).compute(np.arange(len(each.X))) for each in problems])

    def solve(self, problems: Sequence[Problem]) -> Iterator["RVM"]:
        positive = stack([problem.codes.astype(float) for problem in problems])
        weights = stack([effective_weights(problem.weights) for problem in problems], fill=0)
        for problem, found in zip(
            problems, maximise_evidence(self._kernel_columns(problems), positive, weights)
        ):
            beta, order = np.zeros(len(problem.X)), np.argsort(found.rows)
            # eq: y(x) = b + ∑_m μ_m K(x, x_m)
            beta[found.rows] = found.weights
            yield self.fitted(
                problem,
                _function=self.function_of(problem, beta, found.bias),
                relevance_=found.rows[order],
                variances_=found.variances[order],
                trace_=found.trace,
                certificate_=found.certificate,
            )
