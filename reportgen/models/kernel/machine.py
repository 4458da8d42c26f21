"""What the SVM and the RVM share: settings, training data, and the form of the fitted function."""

import operator
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from reportgen.core.errors import InputError, suggest
from reportgen.models.batches import batches, blocks, keep_freed_memory
from reportgen.models.checks import ClassWeight, as_labels, as_matrix, as_number, row_weights, stored_array
from reportgen.models.classifier import Classifier
from reportgen.models.kernel.kernels import KernelRows, rbf_to, scale_gamma

KERNELS = ("linear", "rbf", "precomputed")
# A kernel matrix of this many rows takes 3 GiB. The linear kernel forms none and has no limit.
MAX_MATRIX_ROWS = 20_000

Machine = TypeVar("Machine", bound="KernelMachine")


class ConvergenceWarning(UserWarning):
    """A solver stopped before it could certify its answer."""


class Problem(NamedTuple):
    """One training set, checked."""

    X: np.ndarray
    classes: np.ndarray
    targets: np.ndarray
    weights: np.ndarray
    compositions: np.ndarray  # the distinct composition classes, sorted
    member: np.ndarray  # each row's place among them
    gamma: float


class KernelMachine(Classifier):
    """A function y(x) = Σ β·k(x, xᵢ) + b, kept as the offset of x's composition class plus the rest."""

    certificate_: Any
    certificate_type: Any
    n_features_in_: int
    gamma_: float
    intercept_: float
    composition_classes_: np.ndarray
    composition_weights_: np.ndarray
    _vectors: np.ndarray  # the training rows that an RBF kernel needs
    _weights: np.ndarray  # of those rows, or else of the columns

    def __init__(self, kernel: str, gamma: float | str, class_weight: ClassWeight, alpha: float) -> None:
        self.kernel, self.gamma, self.class_weight, self.alpha = kernel, gamma, class_weight, alpha

    def fit(self: Machine, X: ArrayLike, y: ArrayLike, composition: ArrayLike | None = None) -> Machine:
        """`composition` holds an integer class for each row, and is needed if `alpha` is above 0."""
        vars(self).update(vars(fit_all(self, [(X, y, composition)])[0]))
        return self

    def decision_function(self, X: ArrayLike, composition: ArrayLike | None = None) -> np.ndarray:
        """y(x) for each row. A precomputed kernel has one column per training row."""
        self.require_fitted()
        rows = as_matrix(X, self.n_features_in_)
        if self.kernel == "rbf":
            kernel, scores = rbf_to(self._vectors, self.gamma_), np.empty(len(rows))
            for block in blocks(len(rows), len(self._vectors)):
                scores[block] = kernel(rows[block]) @ self._weights
        else:
            scores = rows @ self._weights
        if self.alpha:
            given, known = _as_composition(composition, len(rows)), self.composition_classes_
            place = np.searchsorted(known, given).clip(max=len(known) - 1)
            scores += np.where(known[place] == given, self.composition_weights_[place], 0)
        return scores + self.intercept_

    @property
    def coef_(self) -> np.ndarray:
        if self.kernel != "linear":
            raise AttributeError("only a linear kernel has coef_")
        return self._weights

    def check_settings(self) -> None:
        if self.kernel not in KERNELS:
            raise InputError(f"there is no kernel {self.kernel!r}", suggest(str(self.kernel), KERNELS))
        if self.gamma not in ("scale", "auto"):
            as_number("gamma", self.gamma)
        as_number("alpha", self.alpha, zero=True)

    def problem(self, X: ArrayLike, y: ArrayLike, composition: ArrayLike | None = None) -> Problem:
        rows = as_matrix(X)
        classes, targets = as_labels(y, len(rows))
        if self.kernel == "precomputed":
            _check_kernel_matrix(rows)
        compositions, member = np.zeros(0, int), np.zeros(len(rows), int)
        if self.alpha:
            compositions, member = np.unique(_as_composition(composition, len(rows)), return_inverse=True)
        weights = row_weights(self.class_weight, classes, targets)
        return Problem(rows, classes, targets, weights, compositions, member, self.gamma_for(rows))

    def gamma_for(self, X: np.ndarray) -> float:
        if self.kernel != "rbf":
            return 0.0
        if self.gamma == "scale":
            return scale_gamma(X)
        return 1 / X.shape[1] if self.gamma == "auto" else float(self.gamma)

    def uses_features(self, problem: Problem) -> bool:
        """Whether the kernel is linear, and its features are smaller than its matrix."""
        rows, columns = problem.X.shape
        return self.kernel == "linear" and columns < max(rows, 32)

    def kernel_rows(self, problem: Problem) -> KernelRows:
        X = problem.X
        if len(X) > MAX_MATRIX_ROWS:
            raise InputError(
                f"{len(X):,} rows are too many for the {self.kernel} kernel (limit {MAX_MATRIX_ROWS:,})",
                "Use the linear kernel, or a sample of the rows",
            )
        return KernelRows(self.kernel, X, problem.gamma, problem.member, self.alpha)

    def solve(self: Machine, problems: Sequence[Problem]) -> Iterator[Machine]:
        """A fitted copy of this model for each problem. They are of one width and of similar length."""
        raise NotImplementedError

    def fitted(
        self: Machine,
        problem: Problem,
        beta: np.ndarray,
        bias: float,
        primal: tuple[np.ndarray, np.ndarray] | None = None,
        **learned: Any,
    ) -> Machine:
        """A copy with the coefficients `beta`. `primal` is the columns' and classes' weights, if known."""
        model = object.__new__(type(self))
        vars(model).update(vars(self), **learned)
        model.classes_, model.n_features_in_ = problem.classes, problem.X.shape[1]
        model.intercept_, model.gamma_ = float(bias), problem.gamma
        model.composition_classes_ = problem.compositions
        model._vectors = problem.X[beta != 0] if self.kernel == "rbf" else np.zeros((0, model.n_features_in_))
        if primal is None:
            weights = beta @ problem.X if self.kernel == "linear" else beta
            offsets = self.alpha * np.bincount(problem.member, beta)[: len(problem.compositions)]
            primal = weights[beta != 0] if self.kernel == "rbf" else weights, offsets
        model._weights, model.composition_weights_ = primal
        return model

    def to_dict(self) -> dict[str, Any]:
        """The settings, the fitted function and its certificate, as plain JSON values."""
        self.require_fitted()
        settings = {name: np.asarray(value).tolist() for name, value in self.get_params().items()}
        if not isinstance(self.class_weight, str | None):
            settings["class_weight"] = [float(self.class_weight.get(c, 1)) for c in self.classes_.tolist()]
        return {
            "model": type(self).__name__,
            "settings": settings,
            "classes": self.classes_.tolist(),
            "columns": self.n_features_in_,
            "gamma": self.gamma_,
            "vectors": self._vectors.tolist(),
            "weights": self._weights.tolist(),
            "intercept": self.intercept_,
            "composition_classes": self.composition_classes_.tolist(),
            "composition_weights": self.composition_weights_.tolist(),
            "certificate": self.certificate_._asdict(),
        }

    @classmethod
    def from_dict(cls: type[Machine], saved: dict[str, Any]) -> Machine:
        """The model that `to_dict` described. Anything else raises ValueError, LookupError or TypeError."""
        if saved["model"] != cls.__name__:
            raise ValueError(f"expected an {cls.__name__}, found {saved['model']!r}")
        model = cls(**saved["settings"])
        try:
            model.check_settings()
            model.classes_ = as_labels(saved["classes"], 2)[0]
            known = saved["composition_classes"]
            model.composition_classes_ = _as_composition(known, len(known))
        except InputError as error:
            raise ValueError(error.cause) from error
        if model.classes_.tolist() != saved["classes"]:
            raise ValueError("the labels are out of order")
        if (np.diff(model.composition_classes_) <= 0).any() or bool(known) != bool(model.alpha):
            raise ValueError("the composition classes are out of order, or do not fit alpha")
        if isinstance(model.class_weight, list):
            model.class_weight = dict(zip(saved["classes"], model.class_weight, strict=True))
        model.n_features_in_ = columns = operator.index(saved["columns"])
        model._vectors = stored_array(saved["vectors"], (None, columns))
        model._weights = stored_array(
            saved["weights"], (len(model._vectors) if model.kernel == "rbf" else columns,)
        )
        model.intercept_, model.gamma_ = stored_array([saved["intercept"], saved["gamma"]], (2,)).tolist()
        if model.kernel == "rbf" and model.gamma_ <= 0:
            raise ValueError("gamma is not positive")
        model.composition_weights_ = stored_array(saved["composition_weights"], (len(known),))
        model.certificate_ = cls.certificate_type(**saved["certificate"])
        stored_array(model.certificate_, (None,))
        return model


def fit_all(model: Machine, training_sets: Iterable[Sequence[Any]]) -> list[Machine]:
    """A fitted copy of `model` for each `(X, y)` or `(X, y, composition)`. Like shapes share a batch."""
    model.check_settings()
    problems = [model.problem(*training_set) for training_set in training_sets]
    fitted: dict[int, Machine] = {}
    keep_freed_memory()
    for batch in batches([(model.uses_features(each), *each.X.shape[::-1]) for each in problems]):
        fitted.update(zip(batch, model.solve([problems[i] for i in batch])))
    warn_unless_converged([copy.certificate_ for copy in fitted.values()])
    return [fitted[i] for i in range(len(problems))]


def warn_unless_converged(certificates: Sequence[Any]) -> None:
    if failed := [certificate for certificate in certificates if not certificate.converged]:
        warnings.warn(
            f"{len(failed)} of {len(certificates)} fits did not converge; the first stopped at {failed[0]}. "
            "Standardising the columns usually helps.",
            ConvergenceWarning,
            stacklevel=3,
        )


def _as_composition(composition: ArrayLike | None, rows: int) -> np.ndarray:
    given = np.asarray(composition)
    if given.shape != (rows,) or (rows and given.dtype.kind not in "iu"):
        raise InputError(
            "alpha is above 0, so each row needs a composition class", "Give one integer per row"
        )
    return given.astype(np.int64, copy=False)


def _check_kernel_matrix(K: np.ndarray) -> None:
    remedy = "Give the kernel between all pairs of training rows"
    if K.shape[0] != K.shape[1]:
        raise InputError(f"the precomputed kernel has shape {K.shape}", remedy)
    probe = np.cos(np.arange(len(K)))
    if np.abs((image := K @ probe) - probe @ K).max() > 1e-4 * np.abs(image).max():
        raise InputError("the precomputed kernel is not symmetric", remedy)
