"""The probability that an interface is biological, and no mere contact in a crystal.

Crystal contacts are of two sorts. Most are small, or join two copies in a way that never closes. The others
are false dimers: closed, and as large as real dimers or larger, but loosely packed. More area speaks against
the first sort and says little against the second, so no single curve per descriptor serves both. Each sort
has its own curves, which tell it from real interfaces, and Bayes' rule joins the two.
"""

from typing import NamedTuple

import numpy as np

from reportgen.core.versioned import Payload
from reportgen.models.calibration import sigmoid
from reportgen.models.checks import stored_array
from reportgen.structure.classification import curves, descriptors
from reportgen.structure.classification.curves import Curves, Examples, Training
from reportgen.structure.classification.descriptors import Rows
from reportgen.structure.classification.labels import CRYSTAL

DESCRIPTORS = (
    *("area", "hydrophobic_area", "polar", "aromatic", "net_charge", "loop"),
    *("sealed_hydrophobic", "core_residues", "burial", "stickiness", "sticky_share"),
    *("thickness", "elongation", "flatness", "crowding"),
    *("size", "exposure", "surface_aromatic", "small_content"),
    *("aliphatic_packing", "apolar_contacts", "backbone_contacts"),
    *("short_hydrogen_bonds", "polar_mismatches", "same_protein", "open_ended"),
)
FALSE_DIMER_AREA = 1300  # Å² buried, at least
FALSE_DIMER_SHARE = 0.25  # of crystal contacts, before anything is known of them
LOSS = 1 / 30  # the share of real interfaces that the cut may call crystal contacts


class Mixture(NamedTuple):
    sorts: tuple[Curves, ...]  # real interfaces against each sort of crystal contact
    shares: np.ndarray  # of each sort among crystal contacts
    training: Training

    @property
    def descriptors(self) -> tuple[str, ...]:
        return self.sorts[0].descriptors

    def by_sort(self, rows: Rows) -> np.ndarray:
        return np.column_stack([sort.log_odds(rows) for sort in self.sorts])

    def log_odds(self, rows: Rows) -> np.ndarray:
        return joined(self.by_sort(rows), self.shares)

    def probability(self, rows: Rows) -> np.ndarray:
        return sigmoid(self.log_odds(rows))

    def contributions(self, rows: Rows) -> np.ndarray:
        """What each descriptor adds against the sort of contact that the row would most likely be."""
        # eq: k^* = argmax_k π_k e^{−f_k}
        likeliest = (np.log(self.shares) - self.by_sort(rows)).argmax(axis=1)
        return np.array([sort.contributions(rows) for sort in self.sorts])[likeliest, np.arange(len(rows))]

    def unusual(self, rows: Rows) -> np.ndarray:
        return np.logical_and.reduce([sort.unusual(rows) for sort in self.sorts])

    @classmethod
    def from_dict(cls, saved: Payload) -> "Mixture":
        sorts = tuple(map(Curves.from_dict, saved["sorts"]))
        shares = stored_array(saved["shares"], (len(sorts),))
        if len({sort.descriptors for sort in sorts}) != 1 or shares.min() <= 0:
            raise ValueError("its sorts of crystal contact do not fit together")
        return cls(sorts, shares, Training(**saved["training"]))


def joined(log_odds: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """From the log odds of real against each sort (rows, sorts) to those against any crystal contact."""
    # eq: f = −log ∑_k π_k e^{−f_k}
    return -np.logaddexp.reduce(np.log(shares) - log_odds, axis=1)


def like_a_dimer(rows: Rows) -> np.ndarray:
    """Two copies of a protein, closed, and with as much buried area as a real dimer."""
    closed = np.array([row.get("same_protein", 0) > 0 and row.get("open_ended", 1) < 0.5 for row in rows])
    return closed & (np.array(list(map(descriptors.buried_area, rows))) >= FALSE_DIMER_AREA)


def cut(real: np.ndarray) -> float:
    """From the held-out log odds of the real interfaces, the probability under which to call a contact."""
    # eq: cut = min(frac{1}{2}, quantile_{1/30} σ(f))
    return min(0.5, float(np.quantile(sigmoid(real), LOSS)))


def fit(examples: Examples, seed: int) -> tuple[Mixture | None, float]:
    """The scorer, if the labels allow one, and its cut. Too few of either sort make one sort."""
    crystal = examples.labels == CRYSTAL
    if not examples.enough(crystal, ~crystal):
        return None, 0.0
    false_dimer = crystal & like_a_dimer(examples.rows)
    sorts, shares = (
        [crystal & ~false_dimer, false_dimer],
        np.array([1 - FALSE_DIMER_SHARE, FALSE_DIMER_SHARE]),
    )
    if not examples.enough(*sorts):
        sorts, shares = [crystal], np.ones(1)

    names, fitted, held_out = descriptors.measured(examples.rows, DESCRIPTORS), [], []
    for sort in sorts:
        chosen = sort | ~crystal
        real = ~crystal[chosen]
        scorer, log_odds = curves.fit(examples.take(chosen), real, names, seed)
        fitted.append(scorer)
        held_out.append(log_odds[real])
    residual = max(scorer.training.residual for scorer in fitted)
    training = Training(len(crystal), len(set(examples.families)), fitted[0].training.penalty, residual)
    return Mixture(tuple(fitted), shares, training), cut(joined(np.column_stack(held_out), shares))
