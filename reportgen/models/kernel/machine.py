"""What the SVM and the RVM share: settings, training data, and the form of the fitted function."""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from reportgen.core.errors import InputError, suggest
from reportgen.models import checks
from reportgen.models.batches import Shape, batches, blocks
from reportgen.models.classifier import Classifier, warn_unless_converged
from reportgen.models.kernel.kernels import KernelRows, rbf_to, scale_gamma

KERNELS = ("linear", "rbf", "precomputed")
# A kernel matrix of this many rows takes 3 GiB. The linear kernel forms none and has no limit.
MAX_MATRIX_ROWS = 20_000

Machine = TypeVar("Machine", bound="KernelMachine")


class Problem(NamedTuple):
    """One training set, checked."""

    X: np.ndarray
    names: tuple[str, ...]
    classes: np.ndarray
    codes: np.ndarray  # each row's number among the classes
    weights: np.ndarray  # of each row
    compositions: np.ndarray  # the distinct composition classes, sorted
    member: np.ndarray  # each row's number among them
    gamma: float

    @property
    def targets(self) -> np.ndarray:
        """−1 for the first of two classes, and +1 for the second."""
        return 2.0 * self.codes - 1


class Function(NamedTuple):
    """y(x) = Σ β·(k(x, xᵢ) + α·Kc(x, xᵢ)) + b, with as much of the sum done as the kernel allows."""

    vectors: np.ndarray  # the training rows that an RBF kernel needs
    weights: np.ndarray  # of those rows, or else of the columns
    offsets: np.ndarray  # what each composition class adds
    bias: float


class KernelMachine(Classifier):
    """A machine tells two classes apart. With more, each class gets a machine against all the rest."""

    certificate_: Any
    certificate_type: Any
    gamma_: float
    composition_classes_: np.ndarray
    _function: Function
    _against_rest: Sequence[Any] = ()

    def __init__(
        self, kernel: str, gamma: float | str, class_weight: checks.ClassWeight, alpha: float | None
    ) -> None:
        self.kernel, self.gamma, self.class_weight, self.alpha = kernel, gamma, class_weight, alpha

    def fit(self: Machine, X: ArrayLike, y: ArrayLike, composition: ArrayLike | None = None) -> Machine:
        """`composition` holds an integer class for each row, and goes with the setting `alpha`."""
        (fitted,) = fit_all(self, [(X, y, composition)])
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)  # what an earlier fit learned
        vars(self).update(vars(fitted), _against_rest=fitted._against_rest)
        return self

    def decision_function(self, X: ArrayLike, composition: ArrayLike | None = None) -> np.ndarray:
        """y(x) for each row. A precomputed kernel has one column per training row."""
        rows = self.rows_to_score(X)
        if self._against_rest:
            return np.column_stack([one.decision_function(rows, composition) for one in self._against_rest])
        return self._kernel_sum(rows) + self._composition_offset(composition, len(rows)) + self._function.bias

    def _kernel_sum(self, rows: np.ndarray) -> np.ndarray:
        vectors, weights = self._function.vectors, self._function.weights
        if self.kernel != "rbf":
            return rows @ weights
        kernel, sums = rbf_to(vectors, self.gamma_), np.empty(len(rows))
        for block in blocks(len(rows), len(vectors)):
            sums[block] = kernel(rows[block]) @ weights
        return sums

    def _composition_offset(self, composition: ArrayLike | None, rows: int) -> np.ndarray | float:
        """A class that no training row has adds nothing."""
        given, known = self._composition(composition, rows), self.composition_classes_
        if given is None:
            return 0.0
        nearest = np.searchsorted(known, given).clip(max=len(known) - 1)
        return np.where(known[nearest] == given, self._function.offsets[nearest], 0)

    def _composition(self, composition: ArrayLike | None, rows: int) -> np.ndarray | None:
        """The rows' composition classes, checked; None if they have no weight.

        In scikit-learn this argument is the rows' weights, which must not be taken and then ignored.
        """
        if composition is None and not self.alpha:
            return None
        if self.alpha is None:
            raise InputError(
                "the last argument is each row's composition class, not its weight, and alpha is not set",
                "Set class_weight to weigh the classes, or alpha to use the composition kernel",
            )
        given = _as_composition(composition, rows)
        return given if self.alpha else None

    @property
    def machines_(self: Machine) -> list[Machine]:
        """The two-class machines: this one, or one for each class."""
        return list(self._against_rest) or [self]

    @property
    def certificates_(self) -> list[Any]:
        return [machine.certificate_ for machine in self.machines_]

    def _of_each_machine(self, part: str) -> Any:
        values = [getattr(machine._function, part) for machine in self.machines_]
        return np.array(values) if self._against_rest else values[0]

    @property
    def intercept_(self) -> Any:
        return self._of_each_machine("bias")

    @property
    def composition_weights_(self) -> np.ndarray:
        return self._of_each_machine("offsets")

    @property
    def coef_(self) -> np.ndarray:
        if self.kernel != "linear":
            raise AttributeError("only a linear kernel has coef_")
        return self._of_each_machine("weights")

    def check_settings(self) -> None:
        if self.kernel not in KERNELS:
            raise InputError(f"there is no kernel {self.kernel!r}", suggest(str(self.kernel), KERNELS))
        if self.gamma not in ("scale", "auto"):
            checks.as_number("gamma", self.gamma)
        if self.alpha is not None:
            checks.as_number("alpha", self.alpha, zero=True)

    def problem(self, X: ArrayLike, y: ArrayLike, composition: ArrayLike | None = None) -> Problem:
        rows = checks.as_matrix(X)
        classes, codes = checks.as_classes(y, len(rows))
        if self.kernel == "precomputed":
            _check_kernel_matrix(rows)
        compositions, member = np.zeros(0, int), np.zeros(len(rows), int)
        if (given := self._composition(composition, len(rows))) is not None:
            compositions, member = np.unique(given, return_inverse=True)
        weights = checks.class_weights(self.class_weight, classes, codes)[codes]
        names = checks.column_names(X)
        return Problem(rows, names, classes, codes, weights, compositions, member, self.gamma_for(rows))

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
        return KernelRows(self.kernel, X, problem.gamma, problem.member, self.alpha or 0.0)

    def solve(self: Machine, problems: Sequence[Problem]) -> Iterator[Machine]:
        """A fitted copy of this model for each problem. They are of one width and of similar length."""
        raise NotImplementedError

    def function_of(self, problem: Problem, beta: np.ndarray, bias: float) -> Function:
        """From the coefficient β of each training row."""
        # eq: u_g = α ∑_{g_i = g} β_i
        offsets = self.alpha * np.bincount(problem.member, beta) if self.alpha else np.zeros(0)
        if self.kernel == "rbf":
            return Function(problem.X[beta != 0], beta[beta != 0], offsets, float(bias))
        # eq: w = ∑_i β_i x_i
        weights = beta @ problem.X if self.kernel == "linear" else beta
        return Function(problem.X[:0].copy(), weights, offsets, float(bias))

    def fitted(self: Machine, problem: Problem, **learned: Any) -> Machine:
        """A copy of the settings, with what was learned from `problem`."""
        model = type(self)(**self.get_params())
        model.classes_, model.n_features_in_, model._names = (
            problem.classes,
            problem.X.shape[1],
            problem.names,
        )
        model.gamma_, model.composition_classes_ = problem.gamma, problem.compositions
        vars(model).update(learned)
        return model

    def to_dict(self) -> dict[str, Any]:
        """The settings, the fitted function and its certificate, as plain JSON values."""
        self.require_fitted()
        settings = {name: np.asarray(value).tolist() for name, value in self.get_params().items()}
        if isinstance(self.class_weight, Mapping):
            settings["class_weight"] = [float(self.class_weight.get(c, 1)) for c in self.classes_.tolist()]
        saved = {
            "model": type(self).__name__,
            "settings": settings,
            "classes": self.classes_.tolist(),
            "columns": self.n_features_in_,
            "gamma": self.gamma_,
            "composition_classes": self.composition_classes_.tolist(),
        }
        if self._names:
            saved["names"] = list(self._names)
        if self._against_rest:
            return saved | {"machines": [machine.to_dict() for machine in self._against_rest]}
        return saved | {
            "vectors": self._function.vectors.tolist(),
            "weights": self._function.weights.tolist(),
            "intercept": self._function.bias,
            "composition_weights": self._function.offsets.tolist(),
            "certificate": self.certificate_._asdict(),
        }

    @classmethod
    def from_dict(cls: type[Machine], saved: dict[str, Any]) -> Machine:
        """The model that `to_dict` described. Anything else raises ValueError, LookupError or TypeError."""
        if saved["model"] != cls.__name__:
            raise ValueError(f"expected an {cls.__name__}, found {saved['model']!r}")
        model = cls(**saved["settings"])
        try:
            model._restore_problem(saved)
        except InputError as error:
            raise ValueError(error.cause) from error
        if len(model.classes_) > 2:
            model._against_rest = [cls.from_dict(machine) for machine in saved["machines"]]
            if [len(machine.classes_) for machine in model._against_rest] != [2] * len(model.classes_):
                raise ValueError("the machines do not fit the labels")
        else:
            model._restore_function(saved)
        return model

    def _restore_problem(self, saved: dict[str, Any]) -> None:
        self.check_settings()
        labels, known = saved["classes"], saved["composition_classes"]
        self.classes_ = checks.as_classes(2 * labels, 2 * len(labels))[0]
        if self.classes_.tolist() != labels:
            raise ValueError("the labels are out of order")
        self.composition_classes_ = _as_composition(known, len(known))
        if (np.diff(self.composition_classes_) <= 0).any() or bool(known) != bool(self.alpha):
            raise ValueError("the composition classes are out of order, or do not fit alpha")
        if isinstance(self.class_weight, list):
            self.class_weight = dict(zip(labels, self.class_weight, strict=True))
        self.n_features_in_ = operator.index(saved["columns"])
        self._names = checks.stored_names(saved, self.n_features_in_)
        self.gamma_ = checks.stored_array(saved["gamma"], ()).item()
        if self.kernel == "rbf" and self.gamma_ <= 0:
            raise ValueError("gamma is not positive")

    def _restore_function(self, saved: dict[str, Any]) -> None:
        vectors = checks.stored_array(saved["vectors"], (None, self.n_features_in_))
        terms = len(vectors) if self.kernel == "rbf" else self.n_features_in_
        self._function = Function(
            vectors,
            checks.stored_array(saved["weights"], (terms,)),
            checks.stored_array(saved["composition_weights"], self.composition_classes_.shape),
            checks.stored_array(saved["intercept"], ()).item(),
        )
        self.certificate_ = self.certificate_type(**saved["certificate"])
        checks.stored_array([value for value in self.certificate_ if value is not None], (None,))


def fit_all(model: Machine, training_sets: Iterable[Sequence[Any]]) -> list[Machine]:
    """A fitted copy of `model` for each `(X, y)` or `(X, y, composition)`. Like shapes share a batch."""
    model.check_settings()
    problems = [model.problem(*training_set) for training_set in training_sets]
    two_class = [i for i, problem in enumerate(problems) if len(problem.classes) == 2]
    shapes = [Shape(model.uses_features(problems[i]), *problems[i].X.shape[::-1]) for i in two_class]
    fitted: dict[int, Machine] = {}
    for batch in batches(shapes):
        numbers = [two_class[i] for i in batch]
        fitted.update(zip(numbers, model.solve([problems[i] for i in numbers])))
    warn_unless_converged([machine.certificate_ for machine in fitted.values()])
    return [fitted.get(i) or _one_against_rest(model, problem) for i, problem in enumerate(problems)]


def _one_against_rest(model: Machine, problem: Problem) -> Machine:
    """A class's own weight counts in its own machine. `"balanced"` balances each machine."""
    composition = problem.compositions[problem.member] if model.alpha else None
    machines = []
    for code, label in enumerate(problem.classes.tolist()):
        machine = copy(model)
        if isinstance(model.class_weight, Mapping):
            machine.class_weight = {True: model.class_weight.get(label, 1)}
        machines.append(machine.fit(problem.X, problem.codes == code, composition))
    return model.fitted(problem, _against_rest=machines)


def _as_composition(composition: ArrayLike | None, rows: int) -> np.ndarray:
    given = np.asarray(composition)
    if given.shape != (rows,) or (rows and given.dtype.kind not in "iu"):
        raise InputError(
            "with alpha, each row needs a composition class",
            "Give one integer per row. To weigh the classes, set class_weight",
        )
    return given.astype(np.int64, copy=False)


def _check_kernel_matrix(K: np.ndarray) -> None:
    remedy = "Give the kernel between all pairs of training rows"
    if K.shape[0] != K.shape[1]:
        raise InputError(f"the precomputed kernel has shape {K.shape}", remedy)
    probe = np.cos(np.arange(len(K)))
    if np.abs((image := K @ probe) - probe @ K).max() > 1e-4 * np.abs(image).max():
        raise InputError("the precomputed kernel is not symmetric", remedy)
