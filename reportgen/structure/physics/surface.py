"""The solvent-accessible surface of each atom, and how much of it binding buries.

A water molecule is a probe of radius 1.4 Å. Its centre can rest on a sphere around each atom, wherever no
other atom's sphere covers it. As in Shrake and Rupley's method, each sphere carries evenly spread dots, and
its accessible area is the share of dots left uncovered.

A neighbour covers a cap of the sphere, fixed by a direction and an opening. Following Le Grand and Merz, the
dots under every possible cap are tabulated once as strings of bits, so a neighbour costs one look-up and one
bitwise OR instead of a test per dot.

Atoms have the ProtOr radii of Tsai and colleagues, which include their hydrogens. Dots are laid out in a
frame that the chain itself defines, so moving a file in space moves them with it.
"""

from functools import cache, reduce
from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.structure.atoms import Structure
from reportgen.structure.neighbours import ROUNDING, Pairs, overlapping
from reportgen.structure.parameters import ATOMS
from reportgen.structure.physics.hydrogens import unit

PROBE = 1.4  # Å
DOTS = 256
GRID = 32  # cells along each side of the table of directions
LEVELS = 128  # of the cosine of a cap's opening, from −1 to 1
BLOCK = 16_384  # neighbours at a time, which fit in a processor's cache
WORDS = DOTS // 64
TINY = 1e-12  # keeps two atoms in one place from dividing by zero


class Cover(NamedTuple):
    """Per atom, a bit for each dot that is covered; and the pairs (i, j) of spheres that overlap."""

    bits: np.ndarray
    i: np.ndarray
    j: np.ndarray


def dots() -> np.ndarray:
    """Points on the unit sphere, each with the same area around it: a spiral at the golden angle."""
    k = np.arange(DOTS)
    # eq: z_k = 1 − frac{2 k + 1}{n}, φ_k = k π (3 − sqrt{5})
    z, phi = 1 - (2 * k + 1) / DOTS, k * np.pi * (3 - np.sqrt(5))
    return np.column_stack([np.sqrt(1 - z**2) * np.cos(phi), np.sqrt(1 - z**2) * np.sin(phi), z])


def cell_of(direction: np.ndarray) -> np.ndarray:
    """The cell of each direction (3 × n), out of two squares of GRID × GRID, one per hemisphere.

    A direction is scaled until |x| + |y| + |z| = 1. Then x + y and x − y each run from −1 to 1 and, with the
    sign of z, they name its cell.
    """
    x, y, z = direction
    scale = (GRID / 2 - 1e-3) / (np.abs(x) + np.abs(y) + np.abs(z) + TINY)  # the edge stays in the last cell
    row = ((x + y) * scale + GRID / 2).astype(np.int32)
    column = ((x - y) * scale + GRID / 2).astype(np.int32)
    return ((z < 0).astype(np.int32) * GRID + row) * GRID + column


def cell_directions() -> np.ndarray:
    """The unit vector through the middle of each cell, in the order of `cell_of`."""
    centres = (np.arange(GRID) + 0.5) * 2 / GRID - 1
    sign, plus, minus = (axis.ravel() for axis in np.meshgrid([1, -1], centres, centres, indexing="ij"))
    x, y = (plus + minus) / 2, (plus - minus) / 2
    return unit(np.column_stack([x, y, sign * (1 - np.abs(x) - np.abs(y))]))


def cap_cosine(offset: np.ndarray, radius: np.ndarray, neighbour_radius: np.ndarray) -> np.ndarray:
    """The cosine of the opening of the cap that a neighbour at `offset` (3 × n) covers."""
    x, y, z = offset
    squared = x * x + y * y + z * z + TINY
    # The law of cosines, in the triangle of the two centres and a point where the spheres meet:
    # eq: cos θ = frac{R_i^2 + r_{i j}^2 − R_j^2}{2 R_i r_{i j}}
    return (radius**2 + squared - neighbour_radius**2) / (2 * radius * np.sqrt(squared))


def level_of(cosine: np.ndarray) -> np.ndarray:
    """The nearest of the tabulated cosines, from 0 for −1 to LEVELS for 1."""
    return (np.clip(cosine, -1, 1) * (LEVELS / 2) + (LEVELS / 2 + 0.5)).astype(np.int32)


@cache
def caps() -> np.ndarray:
    """The dots under each cap, as bits, by cell and level: (cells × (LEVELS + 1) × WORDS)."""
    heights = cell_directions() @ dots().T
    # A dot p lies under the cap with axis e and opening θ when
    # eq: p · e ≥ cos θ
    under = [np.packbits(heights >= cosine, axis=1) for cosine in np.linspace(-1, 1, LEVELS + 1)]
    return np.stack(under, axis=1).view(np.uint64)


def dots_under(cell: np.ndarray, level: np.ndarray) -> np.ndarray:
    return caps().reshape(-1, WORDS).take(cell * (LEVELS + 1) + level, axis=0)


def frame(xyz: np.ndarray) -> np.ndarray:
    """Three axes (rows) that turn with the atoms, from how their positions vary along the chain."""
    along = np.arange(len(xyz)) / len(xyz) - 0.5
    # eq: a = ∑_i t_i (x_i − x_1), b = ∑_i t_i^2 (x_i − x_1)
    a, b = np.array([along, along**2]) @ (xyz - xyz[0])
    normal = np.cross(a, b)
    axes = np.array([a, normal, np.cross(a, normal)])
    lengths = np.sqrt((axes**2).sum(axis=1, keepdims=True))
    return axes / lengths if lengths.all() else np.eye(3)


def frames(structure: Structure) -> list[np.ndarray]:
    return [frame(structure.xyz[atoms]) for atoms in structure.chain_atoms]


def radii(structure: Structure) -> np.ndarray:
    # eq: R_i = r_i + 1.4
    return ATOMS.surface_radius[structure.kind] + PROBE


def cover(structure: Structure, other: Structure, i: np.ndarray, j: np.ndarray) -> Cover:
    """The dots of atoms i of `structure` that lie in the spheres of atoms j of `other`, in order of i."""
    bits = np.zeros((len(structure), WORDS), np.uint64)
    for atoms, axes in zip(structure.chain_atoms, structure.derived(frames)):
        origin = structure.xyz[atoms.start]
        own = _spheres(structure, axes, origin)
        others = own if other is structure else _spheres(other, axes, origin)
        first, last = np.searchsorted(i, [atoms.start, atoms.stop])
        for start in range(first, last, BLOCK):
            block = slice(start, min(start + BLOCK, last))
            starts = run_starts(i[block])
            covered = covered_dots(own.take(i[block], axis=1), others.take(j[block], axis=1), starts)
            bits[i[block][starts]] |= covered
    return Cover(bits, i, j)


def covered_dots(atom: np.ndarray, neighbour: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Per atom, the dots under any cap, from pairs of spheres. Each atom's pairs begin at one of `starts`."""
    offset = neighbour[:3] - atom[:3]
    cap = dots_under(cell_of(offset), level_of(cap_cosine(offset, atom[3], neighbour[3])))
    # eq: covered_i = ⋃_j cap_{i j}
    return np.bitwise_or.reduceat(cap, starts)


def _spheres(structure: Structure, axes: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """Rows x, y, z and R, in the frame of a chain. Single precision is ample for a table look-up."""
    return np.vstack([axes @ (structure.xyz - origin).T, structure.derived(radii)]).astype(np.float32)


def area(structure: Structure, bits: np.ndarray) -> np.ndarray:
    """The area, in Å², of the dots whose bits are set."""
    count, atoms = np.zeros(len(bits)), np.flatnonzero(reduce(np.bitwise_or, bits.T))  # most have none
    count[atoms] = np.unpackbits(bits[atoms].view(np.uint8), axis=1).sum(axis=1, dtype=np.uint16)
    # eq: A_i = 4 π R_i^2 frac{"dots of atom i"}{n}
    return 4 * np.pi * structure.derived(radii) ** 2 * count / DOTS


def own_cover(structure: Structure) -> Cover:
    spheres = structure.xyz, structure.derived(radii)
    i, j = overlapping(*spheres, *spheres)
    distinct = i != j
    return cover(structure, structure, i[distinct], j[distinct])


def accessible(structure: Structure) -> np.ndarray:
    """Each atom's area with no partner: the dots that its own side leaves uncovered."""
    return area(structure, ~structure.derived(own_cover).bits)


def buried(structure: Structure, partner: Structure, near: Pairs) -> np.ndarray:
    """Each atom's area that is accessible alone and that the partner covers. `near` holds every overlap."""
    overlap = near.distance <= structure.derived(radii)[near.i] + partner.derived(radii)[near.j] + ROUNDING
    covered = cover(structure, partner, near.i[overlap], near.j[overlap])
    # eq: ΔA_i = A_i("alone") − A_i("bound")
    return area(structure, covered.bits & ~structure.derived(own_cover).bits)
