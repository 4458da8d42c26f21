"""Checks on entry, shared by every model."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reportgen.core.errors import InputError

# Kernels square the features and solvers square the kernels, which must stay inside floating point.
MAX_MAGNITUDE = 1e50

ClassWeight = str | Mapping[Any, float] | None


def as_matrix(X: ArrayLike, columns: int | None = None) -> np.ndarray:
    """`X` as finite floats, one row per example, with `columns` columns if that is given."""
    try:
        matrix = np.asarray(X)
        if matrix.dtype.kind == "c":
            raise TypeError("it holds complex numbers")
        matrix = matrix.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"X is not a dense table of numbers ({error})", "Give one row per example"
        ) from error
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise InputError(f"X has shape {matrix.shape}", "Give one row per example and one column per feature")
    if columns is not None and matrix.shape[1] != columns:
        raise InputError(f"X has {matrix.shape[1]} columns, and the model takes {columns}")
    if matrix.size and not -MAX_MAGNITUDE <= matrix.min() <= matrix.max() <= MAX_MAGNITUDE:
        row, column = np.argwhere(~(np.abs(matrix) <= MAX_MAGNITUDE))[0]
        raise InputError(
            f"X[{row}, {column}] is {matrix[row, column]}",
            f"Give finite values, at most {MAX_MAGNITUDE:g} in size",
        )
    return matrix


def as_classes(y: ArrayLike, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The distinct labels in sorted order, two or more, and each row's place among them."""
    labels = np.asarray(y)
    if labels.shape not in ((rows,), (rows, 1)):
        raise InputError(f"y has shape {labels.shape}, and X has {rows} rows", "Give one label per row")
    labels = labels.ravel()
    try:
        if (labels != labels).any():
            raise TypeError("a label is NaN")
        classes = np.unique(labels)
    except TypeError as error:
        raise InputError(f"y has missing labels or labels of mixed types ({error})") from error
    if len(classes) < 2:
        raise InputError(f"y needs two distinct labels, and has {len(classes)}")
    return classes, classes.searchsorted(labels)


def as_labels(y: ArrayLike, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The two labels in sorted order, and a target per row: −1 for the first label, +1 for the second."""
    classes, codes = as_classes(y, rows)
    if len(classes) > 2:
        raise InputError(f"y needs exactly two distinct labels, and has {len(classes)}")
    return classes, 2.0 * codes - 1


def as_number(name: str, value: Any, zero: bool = False) -> float:
    """A setting that must be finite and positive, or may also be `zero`."""
    is_number = isinstance(value, int | float | np.integer | np.floating)
    if not (is_number and (1 / MAX_MAGNITUDE <= value <= MAX_MAGNITUDE or (zero and value == 0))):
        bounds = f"from {1 / MAX_MAGNITUDE:g} to {MAX_MAGNITUDE:g}"
        raise InputError(f"{name} is {value!r}", f"Give {'0 or ' * zero}a positive number ({bounds})")
    return float(value)


def row_weights(class_weight: ClassWeight, classes: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Each row's weight: 1, or that of its label, or under `"balanced"` what gives both classes one total."""
    if class_weight is None:
        return np.ones(len(targets))
    if isinstance(class_weight, Mapping) and set(class_weight) <= set(classes.tolist()):
        negative, positive = (as_number("a class weight", class_weight.get(c, 1)) for c in classes.tolist())
    elif isinstance(class_weight, str) and class_weight == "balanced":
        negative, positive = len(targets) / (2 * np.bincount(targets > 0))
    else:
        raise InputError(
            f"class_weight is {class_weight!r}",
            f"Give None, 'balanced', or a mapping from the labels {classes.tolist()} to weights",
        )
    return np.where(targets > 0, positive, negative)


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
