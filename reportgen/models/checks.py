"""Checks on entry, shared by every model."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reportgen.core.errors import InputError

# Kernels square the features and solvers square the kernels, which must stay inside floating point.
MAX_MAGNITUDE = 1e50

ClassWeight = str | Mapping[Any, float] | None


def column_names(X: ArrayLike) -> tuple[str, ...]:
    """The headings of a data frame. A plain array has none."""
    return tuple(map(str, getattr(X, "columns", ())))


def as_matrix(
    X: ArrayLike, columns: int | None = None, names: Sequence[str] = (), model: str = "the model"
) -> np.ndarray:
    """`X` as finite floats, one row per example. `columns` and `names` are those of the `model`'s fit.

    The messages have the words that scikit-learn's have, which programs and its checks look for.
    """
    _require_names(column_names(X), names)
    try:
        if hasattr(X, "toarray"):
            raise TypeError("it is a sparse matrix")
        matrix = np.asarray(X)
        if matrix.dtype.kind == "c":
            raise TypeError("Complex data not supported")
        matrix = matrix.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"X is not a dense table of numbers ({error})", "Give one row per example"
        ) from error
    if matrix.ndim != 2:
        remedy = "Reshape your data to one row per example and one column per feature"
        raise InputError(f"X has shape {matrix.shape}", remedy)
    if (width := matrix.shape[1]) == 0:
        raise InputError(f"X has 0 feature(s) (shape={matrix.shape}) while a minimum of 1 is required")
    if columns not in (None, width):
        raise InputError(f"X has {width} features, but {model} is expecting {columns} features as input")
    if matrix.size and not -MAX_MAGNITUDE <= matrix.min() <= matrix.max() <= MAX_MAGNITUDE:
        row, column = np.argwhere(~(np.abs(matrix) <= MAX_MAGNITUDE))[0]
        raise InputError(
            f"X[{row}, {column}] is {matrix[row, column]}",
            f"Give values of at most {MAX_MAGNITUDE:g} in size, with no NaN or inf",
        )
    return matrix


def _require_names(given: Sequence[str], fitted: Sequence[str]) -> None:
    """Columns are read by position, so a heading that has moved would be scored as another feature."""
    for position, (found, expected) in enumerate(zip(given, fitted), 1):
        if found != expected:
            raise InputError(
                f"column {position} of X is '{found}', and the model was fitted with '{expected}' there",
                "Give the columns in the order of the training table, as in X[training.columns]",
            )


def as_classes(y: ArrayLike, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The distinct labels in sorted order, two or more, and each row's code: its number among them."""
    if y is None:
        raise InputError("fitting requires y to be passed, but the target y is None")
    labels = np.asarray(y)
    if labels.shape not in ((rows,), (rows, 1)):
        raise InputError(f"y has shape {labels.shape}, and X has {rows} rows", "Give one label per row")
    labels = labels.ravel()
    try:
        if (labels != labels).any() or (labels.dtype.kind == "f" and np.isinf(labels).any()):
            raise TypeError("a label is NaN or infinite")
        classes = np.unique(labels)
    except TypeError as error:
        raise InputError(f"y has missing labels or labels of mixed types ({error})") from error
    if len(classes) < 2:
        raise InputError(f"y needs two distinct labels, and has {'one class' if rows else 'none'}")
    if len(classes) > max(2, rows / 2) and classes.dtype.kind == "f" and (classes % 1).any():
        raise InputError("y is a continuous measurement", "Give each row the label of its class")
    return classes, classes.searchsorted(labels)


def as_two_classes(y: ArrayLike, rows: int) -> tuple[np.ndarray, np.ndarray]:
    classes, codes = as_classes(y, rows)
    if len(classes) > 2:
        raise InputError(f"y needs exactly two distinct labels, and has {len(classes)}")
    return classes, codes


def as_number(name: str, value: Any, zero: bool = False) -> float:
    """A setting that must be finite and positive, or may also be `zero`."""
    is_number = isinstance(value, int | float | np.integer | np.floating)
    if not (is_number and (1 / MAX_MAGNITUDE <= value <= MAX_MAGNITUDE or (zero and value == 0))):
        bounds = f"from {1 / MAX_MAGNITUDE:g} to {MAX_MAGNITUDE:g}"
        raise InputError(f"{name} is {value!r}", f"Give {'0 or ' * zero}a positive number ({bounds})")
    return float(value)


def class_weights(class_weight: ClassWeight, classes: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Each class's weight: 1, or that of its label, or under `"balanced"` what evens the classes' totals."""
    if class_weight is None:
        return np.ones(len(classes))
    if isinstance(class_weight, Mapping) and set(class_weight) <= set(classes.tolist()):
        return np.array([as_number("a class weight", class_weight.get(c, 1)) for c in classes.tolist()])
    if isinstance(class_weight, str) and class_weight == "balanced":
        return len(codes) / (len(classes) * np.bincount(codes))
    raise InputError(
        f"class_weight is {class_weight!r}",
        f"Give None, 'balanced', or a mapping from the labels {classes.tolist()} to weights",
    )


def require_semidefinite(K: np.ndarray) -> None:
    """A duality gap proves nothing for an indefinite matrix. A large one is tested on spaced rows."""
    stride = len(K) // 256 + 1
    part = K[::stride, ::stride]
    try:
        np.linalg.cholesky(part + (1e-5 * np.abs(part).max() + 1e-300) * np.eye(len(part)))
    except np.linalg.LinAlgError as error:
        raise InputError(
            "the precomputed matrix is not a kernel: it has a negative eigenvalue",
            "Give similarities such as inner products, not distances",
        ) from error


def stored_array(value: Any, shape: tuple[int | None, ...]) -> np.ndarray:
    """Finite floats from a saved model, in `shape`, where None stands for any length."""
    try:
        array = np.array(value, dtype=float)
    except OverflowError as error:
        raise ValueError(error) from error
    if array.size == 0 and len(shape) > 1:
        array = array.reshape([length or 0 for length in shape])
    fits = array.ndim == len(shape) and all(want in (None, got) for want, got in zip(shape, array.shape))
    if not (fits and np.isfinite(array).all()):
        raise ValueError(f"expected finite numbers in shape {shape}, found shape {array.shape}")
    return array


def stored_names(saved: Mapping[str, Any], columns: int) -> tuple[str, ...]:
    """The headings of a saved model's columns, which it has only if it was fitted to a data frame."""
    names = saved.get("names", [])
    if not (
        isinstance(names, list) and len(names) in (0, columns) and all(isinstance(n, str) for n in names)
    ):
        raise ValueError("the names do not fit the columns")
    return tuple(names)
