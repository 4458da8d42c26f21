"""What every two-class model shares, in the manner of scikit-learn."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from reportgen.core.errors import InputError, suggest

Self = TypeVar("Self", bound="Classifier")


class Classifier:
    """Settings are attributes named as in `__init__`; what is learned ends in an underscore.

    A subclass gives `fit`, which sets `classes_`, and `decision_function`, which is positive for
    `classes_[1]`.
    """

    classes_: np.ndarray

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        raise NotImplementedError

    def predict(self, X: ArrayLike, *more: Any, **named: Any) -> np.ndarray:
        """The label that the sign of `decision_function`, given the same arguments, calls for."""
        positive = self.decision_function(X, *more, **named) > 0
        return self.classes_[positive.astype(int)]

    def score(self, X: ArrayLike, y: ArrayLike, *more: Any, **named: Any) -> float:
        """Accuracy."""
        return float(np.mean(self.predict(X, *more, **named) == np.ravel(y)))

    def require_fitted(self) -> None:
        if not hasattr(self, "classes_"):
            raise InputError(f"this {type(self).__name__} has not been fitted", "Call fit first")

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if "_" not in (name[0], name[-1])}

    def set_params(self: Self, **settings: Any) -> Self:
        for name in sorted(settings.keys() - self.get_params()):
            raise InputError(
                f"{type(self).__name__} has no setting '{name}'", suggest(name, self.get_params())
            )
        vars(self).update(settings)
        return self

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in self.get_params().items())})"

    def __sklearn_tags__(self) -> Any:
        """Called only by scikit-learn, whose pipelines and searches can then hold these models."""
        from importlib import import_module

        utils = import_module("sklearn.utils")
        return utils.Tags(
            estimator_type="classifier",
            target_tags=utils.TargetTags(required=True),
            classifier_tags=utils.ClassifierTags(multi_class=False),
            input_tags=utils.InputTags(pairwise=self.get_params().get("kernel") == "precomputed"),
        )
