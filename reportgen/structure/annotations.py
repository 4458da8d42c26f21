"""Named arrays of one length, such as the properties of a structure's atoms."""

from collections.abc import Sequence

import numpy as np


class Annotations:
    """Each array is an attribute and has a row per item."""

    def __init__(self, **arrays: np.ndarray) -> None:
        lengths = {name: len(array) for name, array in arrays.items()}
        if len(set(lengths.values())) != 1:
            raise ValueError(f"annotations must have one length, not {lengths}")
        vars(self).update(arrays)

    def __getattr__(self, name: str) -> np.ndarray:
        raise AttributeError(f"there is no annotation '{name}', only {', '.join(vars(self))}")

    def __contains__(self, name: str) -> bool:
        return name in vars(self)

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def take(self, rows: np.ndarray) -> "Annotations":
        return Annotations(**{name: array.take(rows, axis=0) for name, array in vars(self).items()})

    def set(self, **arrays: np.ndarray) -> "Annotations":
        """A copy with these arrays added or replaced."""
        return Annotations(**(vars(self) | arrays))

    @staticmethod
    def joined(parts: Sequence["Annotations"]) -> "Annotations":
        return Annotations(
            **{name: np.concatenate([vars(part)[name] for part in parts]) for name in vars(parts[0])}
        )
