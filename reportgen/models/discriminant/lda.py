"""Fisher's linear discriminant analysis: the directions along which the classes lie furthest apart, measured
against their spread within.

The scatter matrices are kept as their factors, S_w = H_wᵀH_w and S_b = H_bᵀH_b, both divided by the number of
rows. The directions are the eigenvectors of S⁻¹S_b, where S is S_w plus a ridge. That p × p problem has the
same non-zero eigenvalues as the k × k matrix H_b S⁻¹ H_bᵀ: if e is an eigenvector of the small one, S⁻¹H_bᵀe
is one of the large.
"""

from typing import NamedTuple

import numpy as np

from reportgen.models.discriminant.centroid import Classes, NearestCentroid
from reportgen.models.discriminant.gram import Gram

# The least ridge, as a share of the mean variance. It keeps S invertible when no class varies at all.
LEAST_RIDGE = 1e-9
# An eigenvalue this small beside the largest is rounding error.
NEGLIGIBLE = 1e-12


class Scatter(NamedTuple):
    within: np.ndarray  # H_w, (n, p)
    between: np.ndarray  # H_b, (k, p)
    gram: Gram  # S

    @classmethod
    def of(cls, parts: Classes, gamma: float) -> "Scatter":
        """`parts.deviations` become H_w in place."""
        within, (n, p) = parts.deviations, parts.deviations.shape
        # eq: H_{w, i} = frac{x_i − m_{c(i)}}{sqrt{n}}
        within *= 1 / np.sqrt(n)
        # eq: H_{b, c} = sqrt{frac{n_c}{n}} (m_c − m)
        between = np.sqrt(parts.shares)[:, None] * parts.offsets
        trace = np.vdot(within, within)
        floor = LEAST_RIDGE * (trace + np.vdot(between, between)) or 1.0
        # eq: S = S_w + γ frac{tr(S_w)}{p} I
        return cls(within, between, Gram.of(within, float(max(gamma * trace, floor) / p)))

    def discriminants(self) -> tuple[np.ndarray, np.ndarray]:
        """The eigenvalues Λ, largest first, and the (p, q) directions V, scaled so that VᵀSV = I."""
        solved = self.gram.solve(self.between.T)
        # eq: H_b S^{−1} H_b^T = E Λ E^T
        values, vectors = leading_eigenpairs(self.between @ solved, min(len(self.between) - 1, len(solved)))
        # eq: V = S^{−1} H_b^T E Λ^{−1/2}
        directions = solved @ vectors / np.sqrt(values)
        # An eigenvector's sign is arbitrary; the last class is put on the positive side.
        return values, np.where(vectors[-1] < 0, -directions, directions)

    def whiten(self, B: np.ndarray) -> np.ndarray:
        """Directions that span those of B, and along which every class has unit spread."""
        # eq: B^T S B = U D U^T
        values, vectors = leading_eigenpairs(B.T @ (self.gram.times(B) + self.gram.ridge * B), B.shape[1])
        return B @ (vectors / np.sqrt(values)) @ vectors.T


def leading_eigenpairs(symmetric: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """At most `most` eigenvalues that are not negligible, largest first, and their vectors as columns."""
    values, vectors = np.linalg.eigh(symmetric)
    keep = np.flatnonzero(values > NEGLIGIBLE * values.max(initial=0))[::-1][:most]
    return values[keep], vectors[:, keep]


class Discriminant(NearestCentroid):
    """Nearest centroid after projecting on `directions_`, (p, q)."""

    directions_: np.ndarray

    def _project(self, centred: np.ndarray) -> np.ndarray:
        # eq: z = V^T (x − m)
        return centred @ self.directions_

    @property
    def coef_(self) -> np.ndarray:
        """The weight of each feature in `decision_function`: (1, p) for two classes, else (k, p)."""
        weights = self._project(self.offsets_) @ self.directions_.T
        return np.diff(weights, axis=0) if len(weights) == 2 else weights


class FisherLDA(Discriminant):
    """Fisher's analysis has no ridge, and does not depend on the features' units.

    It is solved for standardised features with the least ridge, which matters only where S_w is singular.
    """

    def _learn(self, parts: Classes) -> None:
        deviations = parts.deviations
        variance = (
            np.einsum("ij,ij->j", deviations, deviations) / len(deviations) + parts.shares @ parts.offsets**2
        )
        scale = np.sqrt(np.where(variance > 0, variance, 1))
        deviations *= 1 / scale
        scatter = Scatter.of(parts._replace(offsets=parts.offsets / scale), gamma=0)
        self.eigenvalues_, directions = scatter.discriminants()
        self.directions_ = directions / scale[:, None]
