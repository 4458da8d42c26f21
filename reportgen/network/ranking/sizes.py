"""The sizes of complex that a user asks for: `3`, `4-10` or `any`."""

import re
from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError

SMALLEST, LARGEST = 2, 100


class Sizes(NamedTuple):
    low: int
    high: int

    @classmethod
    def parse(cls, given: int | str) -> "Sizes":
        text = str(given).strip().lower()
        if text == "any":
            return ANY
        if found := re.fullmatch(r"([0-9]{1,9})(?:\s*[-–]\s*([0-9]{1,9}))?", text):
            low, high = int(found[1]), int(found[2] or found[1])
            if SMALLEST <= low <= high <= LARGEST:
                return cls(low, high)
        remedy = f"Give a number from {SMALLEST} to {LARGEST}, a range such as 4-10, or any"
        raise InputError(f"the size is '{str(given)[:20]}'", remedy)

    def __str__(self) -> str:
        return "any" if self == ANY else str(self.single or f"{self.low}-{self.high}")

    @property
    def single(self) -> int | None:
        return self.low if self.low == self.high else None

    @property
    def noun(self) -> str:
        names = {"2": "dimers", "3": "trimers", "any": "complexes"}
        return names.get(str(self), f"complexes of {self} proteins")

    def allow(self, sizes: np.ndarray) -> np.ndarray:
        return (sizes >= self.low) & (sizes <= self.high)


ANY = Sizes(SMALLEST, LARGEST)
TRIMERS = Sizes(3, 3)
