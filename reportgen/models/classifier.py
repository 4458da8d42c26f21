"""What every classifier shares, in the manner of scikit-learn."""

import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from reportgen.core.errors import InputError, suggest
from reportgen.models.checks import as_matrix

Self = TypeVar("Self", bound="Classifier")


class ConvergenceWarning(UserWarning):
    """A solver stopped before it could certify its answer."""


class Certified(Protocol):
    @property
    def converged(self) -> bool: ...


def warn_unless_converged(certificates: Sequence[Certified]) -> None:
    if failed := [certificate for certificate in certificates if not certificate.converged]:
        warnings.warn(
            f"{len(failed)} of {len(certificates)} fits did not converge; the first stopped at {failed[0]}. "
            "Standardising the columns usually helps.",
            ConvergenceWarning,
            stacklevel=3,
        )


class Classifier:
    """Settings are attributes named as in `__init__`; what is learned ends in an underscore.

    A subclass gives `fit`, which sets the attributes below, and `decision_function`. That gives a score per
    row and class or, with two classes, one score per row, which is positive for `classes_[1]`.
    """

    classes_: np.ndarray  # the labels, sorted
    n_features_in_: int
    _names: tuple[str, ...]  # of the columns, if they came from a data frame

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        raise NotImplementedError

    def predict(self, X: ArrayLike, *more: Any, **named: Any) -> np.ndarray:
        """The label that `decision_function`, given the same arguments, calls for."""
        scores = self.decision_function(X, *more, **named)
        return self.classes_[scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0).astype(int)]

    @property
    def feature_names_in_(self) -> np.ndarray:
        if not getattr(self, "_names", ()):
            raise AttributeError("only a model fitted to a data frame has feature_names_in_")
        return np.array(self._names, dtype=object)

    def rows_to_score(self, X: ArrayLike) -> np.ndarray:
        """`X` as a matrix, if it has the columns that the model was fitted to."""
        self.require_fitted()
        return as_matrix(X, self.n_features_in_, self._names, type(self).__name__)

    def score(self, X: ArrayLike, y: ArrayLike, *more: Any, **named: Any) -> float:
        """Accuracy."""
        return float(np.mean(self.predict(X, *more, **named) == np.ravel(y)))

    def require_fitted(self) -> None:
        if not hasattr(self, "classes_"):
            raise InputError(f"this {type(self).__name__} has not been fitted", "Call fit first")

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if "_" not in (name[0], name[-1])}

    def set_params(self: Self, **settings: Any) -> Self:
        if unknown := sorted(settings.keys() - self.get_params()):
            cause = f"{type(self).__name__} has no setting '{unknown[0]}'"
            raise InputError(cause, suggest(unknown[0], self.get_params()))
        vars(self).update(settings)
        return self

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in self.get_params().items())})"

    def __sklearn_tags__(self) -> Any:
        """Called only by scikit-learn, whose pipelines and searches can then hold these models."""
        utils = import_module("sklearn.utils")
        return utils.Tags(
            estimator_type="classifier",
            target_tags=utils.TargetTags(required=True),
            classifier_tags=utils.ClassifierTags(),
            input_tags=utils.InputTags(pairwise=self.get_params().get("kernel") == "precomputed"),
        )
