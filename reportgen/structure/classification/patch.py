"""The descriptors of one side: of its patch, which is the area that binding buries, and of the side alone.

One Å² is added to each total area, so that a graze that buries nothing still has finite descriptors.
"""

import numpy as np

from reportgen.core.arrays import spans
from reportgen.structure.atoms import Structure
from reportgen.structure.classification import chemistry
from reportgen.structure.classification.chemistry import HYDROPHOBIC, POLAR
from reportgen.structure.interface import Interface
from reportgen.structure.parameters import ATOMS, CA, HEAVY_SLOTS

SEALED = 1.0  # Å²; an atom with less left for water is sealed
CORE = 0.9  # a residue that loses more of its area is in the core
CAVITY = 1.2  # Å between the surfaces of two atoms
DISTANT = 8  # residues apart in the chain


class Patch:
    """Side 0 or 1 of an interface. Arrays have an entry per atom of that side, and areas are in Å²."""

    def __init__(self, interface: Interface, which: int) -> None:
        self.side, self.partner = interface.sides[which], interface.sides[1 - which]
        self.kind = self.side.kind
        self.alone, self.buried = interface.accessible[which], interface.buried[which]
        self.left = self.alone - self.buried
        self.sealed = self.left < SEALED
        self.area = self.buried.sum() + 1
        # eq: w_i = frac{ΔA_i}{∑_j ΔA_j}
        self.weight = self.buried / self.area
        i, self._neighbour = interface.neighbours[which]
        self._first_neighbour = np.searchsorted(i, np.arange(len(self.side) + 1))
        self.neighbours = self.neighbours_of(self.buried > 0)
        self.contacts = interface.contacts.turned() if which else interface.contacts  # i is of this side

    def neighbours_of(self, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pairs of a wanted atom i and an atom j beside it, within their own side."""
        atoms = np.flatnonzero(wanted)
        counts = np.diff(self._first_neighbour)[atoms]
        return atoms.repeat(counts), self._neighbour[spans(self._first_neighbour[atoms], counts)]

    def share(self, kinds: np.ndarray) -> float:
        """The share of the patch on these kinds of atom."""
        return self.weight @ kinds[self.kind]

    def per_residue(self, areas: np.ndarray) -> np.ndarray:
        return np.bincount(self.side.residue, areas)

    def per_atom(self, atoms: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Sums of `values`, each of which belongs to one of `atoms`."""
        return np.bincount(atoms, values, len(self.side))


def describe(patch: Patch) -> dict[str, float]:
    return (
        extent(patch)
        | composition(patch)
        | core(patch)
        | shape(patch)
        | partner_alone(patch)
        | stickiness(patch)
    )


def extent(patch: Patch) -> dict[str, float]:
    residues = np.count_nonzero(patch.per_residue(patch.buried) > 1)
    return {
        "area": np.log(patch.area),
        "hydrophobic_area": np.log(patch.area * patch.share(HYDROPHOBIC) + 20),
        "area_per_residue": patch.area / max(residues, 1),
    }


def composition(patch: Patch) -> dict[str, float]:
    return {
        "polar": patch.share(POLAR),
        "ionic": patch.share(chemistry.CHARGE != 0),
        "backbone": patch.share(chemistry.BACKBONE),
        "aromatic": patch.share(chemistry.AROMATIC),
        "small": patch.share(chemistry.SMALL),
        "net_charge": patch.share(chemistry.BASIC) - patch.share(chemistry.ACIDIC),
        "loop": patch.per_residue(patch.buried) @ patch.side.derived(loops) / patch.area,
    }


def loops(side: Structure) -> np.ndarray:
    """Per residue, whether the five Cα atoms around it are neither a coiled helix nor a stretched strand."""
    alpha = np.full((len(side.chain) + 4, 3), np.nan)
    found = np.flatnonzero(side.kind % HEAVY_SLOTS == CA)
    alpha[side.residue[found] + 2] = side.xyz[found]
    three, four = (np.linalg.norm(alpha[4:] - alpha[start : start - 4], axis=1) for start in (1, 0))
    helix, strand = (three < 6) & (four < 6.8), (four > 11.8) & (four < 15)
    chain = np.concatenate([[0, 0], side.chain, [0, 0]])
    return ~((helix | strand) & (chain[4:] == chain[:-4]))


def core(patch: Patch) -> dict[str, float]:
    """A real interface has a dry, hydrophobic, well-packed middle. A crystal contact is nearly all rim."""
    buried, alone = patch.per_residue(patch.buried), patch.per_residue(patch.alone)
    in_patch = buried > 1
    return {
        "sealed": patch.weight @ patch.sealed,
        "sealed_hydrophobic": patch.weight @ (patch.sealed & HYDROPHOBIC[patch.kind]),
        "core_residues": np.count_nonzero(in_patch & (buried > CORE * alone)) / max(in_patch.sum(), 1),
        "burial": patch.weight @ (patch.buried / np.maximum(patch.alone, 1e-9)),
        "cavities": patch.weight @ (gaps(patch) > CAVITY),
    }


def gaps(patch: Patch) -> np.ndarray:
    """From each atom's surface to the partner's, in Å. Area can be shut off from water and touch nothing."""
    i, j, distance = patch.contacts
    radius, gap = ATOMS.surface_radius, np.full(len(patch.side), np.inf)
    # eq: gap_i = min_j (r_{i j} − r_i − r_j)
    np.minimum.at(gap, i, distance - radius[patch.kind[i]] - radius[patch.partner.kind[j]])
    return gap


def stickiness(patch: Patch) -> dict[str, float]:
    """Unbroken hydrophobic surface is sticky, and a real interface tends to use the stickiest part."""
    hydrophobic = patch.alone * HYDROPHOBIC[patch.kind]
    j, i = patch.neighbours_of(hydrophobic > 0)  # no other atom adds to a sum
    # eq: H_i = h_i + ∑_{j "beside" i} h_j
    around = hydrophobic + patch.per_atom(i, hydrophobic[j])
    # eq: "sticky share" = frac{∑_{i ∈ "patch"} h_i H_i}{∑_i h_i H_i}
    share = (hydrophobic * (patch.buried > 0)) @ around / (hydrophobic @ around + 1)
    return {"stickiness": patch.weight @ around, "sticky_share": share}


def shape(patch: Patch) -> dict[str, float]:
    least, middle, greatest = variances = principal_variances(patch)
    return {
        # Low for a flat patch, high for one that wraps around its partner.
        "thickness": np.log(least / variances.sum()),
        "elongation": np.log(greatest / middle),
        "flatness": flatness(patch),
        "support": support(patch),
        # High for a patch of grooves and hollows, low for one of knobs.
        "crowding": patch.weight[patch.neighbours[0]].sum(),
    }


def principal_variances(patch: Patch) -> np.ndarray:
    """The variances of the buried area along its principal axes, least first. An atom adds 0.1 Å² to each."""
    atoms = np.flatnonzero(patch.weight)
    if not len(atoms):
        return np.full(3, 0.1)
    weight = patch.weight[atoms] / patch.weight.sum()
    offset = patch.side.xyz[atoms] - weight @ patch.side.xyz[atoms]
    # eq: v = eigenvalues(cov_w(x)) + 0.1
    return np.linalg.eigvalsh(weight * offset.T @ offset) + 0.1


def flatness(patch: Patch) -> float:
    """1 if the partner lies the same way from every atom; less if the two interlock."""
    i, j, distance = patch.contacts
    steps = patch.partner.xyz.take(j, axis=0) - patch.side.xyz.take(i, axis=0)
    # eq: n_i = unit(∑_j frac{x_j − x_i}{r_{i j}^4})
    towards = np.array([patch.per_atom(i, pull) for pull in steps.T / np.maximum(distance, 1) ** 4])
    towards /= np.maximum(np.linalg.norm(towards, axis=0), 1e-12)
    # eq: flatness = ‖∑_i w_i n_i‖
    return float(np.linalg.norm(towards @ patch.weight))


def support(patch: Patch) -> float:
    """Low for an arm that lies on its partner and has little hold on its own side."""
    (i, j), side = patch.neighbours, patch.side
    position = (np.arange(len(side.chain)) + (DISTANT + 1) * side.chain)[side.residue]
    # eq: support = ∑_i w_i |"neighbours of" i "over 8 residues away"|
    return patch.weight[i] @ (np.abs(position[i] - position[j]) > DISTANT)


def partner_alone(patch: Patch) -> dict[str, float]:
    side, residue_kind = patch.side, patch.kind[patch.side.starts[:-1]]
    remaining = np.bincount(patch.kind, patch.left, len(POLAR)) / (patch.left.sum() + 1)
    # The surface of a compact globule grows as its mass to the power 0.76 (Marsh and Teichmann 2011). A chain
    # that needs its partner to fold has more.
    # eq: exposure = log frac{A("alone")}{N^{0.76}}
    exposure = np.log((patch.alone.sum() + 1) / len(side) ** 0.76)
    return {
        "size": np.log(len(side)),
        "exposure": exposure,
        "surface_aliphatic": remaining @ chemistry.ALIPHATIC,
        "surface_aromatic": remaining @ chemistry.AROMATIC,
        "surface_acidic": remaining @ chemistry.ACIDIC,
        "small_content": chemistry.SMALL[residue_kind].mean(),
        "cysteine_content": np.sqrt(chemistry.CYSTEINE[residue_kind].mean()),
    }
