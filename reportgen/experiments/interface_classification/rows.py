"""The rows of a labelled table that each question and each score rests on."""

from typing import NamedTuple

import numpy as np

from reportgen.experiments.feature_study.dataset import HEADLINE_GROUPS
from reportgen.structure.classification.labelled import Labelled
from reportgen.structure.classification.labels import CRYSTAL, OBLIGATE, TRANSIENT

BALANCED, ON_HETEROMERS = "balanced_accuracy", "heteromer_balanced_accuracy"


class Contrast(NamedTuple):
    """Masks of the rows on either side of a question."""

    yes: np.ndarray
    no: np.ndarray

    @property
    def rows(self) -> np.ndarray:
        return self.yes | self.no

    def among(self, rows: np.ndarray) -> "Contrast":
        return Contrast(self.yes & rows, self.no & rows)

    def least_families(self, family: np.ndarray) -> int:
        """On the side that has fewer."""
        return min(len(np.unique(family[side])) for side in self)


def real_or_crystal(found: Labelled) -> Contrast:
    return Contrast(found.labels != CRYSTAL, found.labels == CRYSTAL)


def obligate_or_transient(found: Labelled) -> Contrast:
    return Contrast(found.labels == OBLIGATE, found.labels == TRANSIENT)


def families(found: Labelled) -> np.ndarray:
    """Each row's family, numbered from 0."""
    return np.unique(found.about["family"], return_inverse=True)[1]


def homomers(found: Labelled) -> np.ndarray:
    return np.zeros(len(found.labels), dtype=bool) if found.homomer is None else found.homomer


def of_elixir(found: Labelled) -> np.ndarray:
    """The rows of the ELIXIR benchmark, whose crystal contacts were chosen to look real."""
    return np.array(found.about["basis"]) == "elixir"


def identities(found: Labelled) -> dict[str, list[str]]:
    """The columns that identify a row in the downloads."""
    hidden = {"basis", "split", "pdb_id"} if any(found.about["file"]) else {"basis", "split"}
    return {name: cells for name, cells in found.about.items() if any(cells) and name not in hidden}


def headline_measure(found: Labelled) -> str | None:
    """The score of obligate against transient that may be a headline; None if families are too few.

    Nearly every homomer is labelled obligate, so a score over all rows rewards seeing symmetry. It serves
    only where both classes have their homomers.
    """
    question, family, homomer = obligate_or_transient(found), families(found), homomers(found)
    if question.among(~homomer).least_families(family) >= HEADLINE_GROUPS:
        return BALANCED if found.homomer is None else ON_HETEROMERS
    return BALANCED if question.among(homomer).least_families(family) >= HEADLINE_GROUPS else None
