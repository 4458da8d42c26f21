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

from functools import cache
from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import run_starts
from reportgen.structure.atoms import Structure
from reportgen.structure.neighbours import overlapping
from reportgen.structure.parameters import ATOMS
from reportgen.structure.physics.hydrogens import cross

PROBE = 1.4  # Å
DOTS = 256
GRID = 32  # directions are tabulated on two squares of GRID × GRID cells, one per hemisphere
LEVELS = 128  # of the cosine of a cap's opening, from −1 to 1
BLOCK = 16_384  # neighbours at a time, which fit in a processor's cache
WORDS = DOTS // 64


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


@cache
def caps() -> np.ndarray:
    """The dots under each cap: row `direction * (LEVELS + 1) + level`.

    A direction is scaled until |x| + |y| + |z| = 1. Then x + y and x − y each run from −1 to 1 and, with the
    sign of z, they name its cell.
    """
    centres = (np.arange(GRID) + 0.5) * 2 / GRID - 1
    sign, plus, minus = (axis.ravel() for axis in np.meshgrid([1, -1], centres, centres, indexing="ij"))
    x, y = (plus + minus) / 2, (plus - minus) / 2
    directions = np.column_stack([x, y, sign * (1 - np.abs(x) - np.abs(y))])
    directions /= np.linalg.norm(directions, axis=1)[:, None]
    # A dot p lies under the cap with axis e and opening θ when
    # eq: p · e ≥ cos θ
    highest = ((directions @ dots().T + 1) * (LEVELS / 2)).astype(np.uint8)
    table = np.zeros((len(directions), LEVELS + 1, WORDS), np.uint64)
    for level in range(LEVELS):
        table[:, level] = np.packbits(highest >= level).view(np.uint64).reshape(-1, WORDS)
    return table.reshape(-1, WORDS)


def frame(xyz: np.ndarray) -> np.ndarray:
    """Three axes (rows) that turn with the atoms, from how their positions vary along the chain."""
    along = np.arange(len(xyz)) / len(xyz) - 0.5
    # eq: a = ∑_i t_i (x_i − x_1), b = ∑_i t_i^2 (x_i − x_1)
    a, b = np.array([along, along**2]) @ (xyz - xyz[0])
    normal = cross(a, b)
    axes = np.array([a, normal, cross(a, normal)])
    lengths = np.sqrt((axes**2).sum(axis=1, keepdims=True))
    return axes / lengths if lengths.all() else np.eye(3)


def radii(structure: Structure) -> np.ndarray:
    # eq: R_i = r_i + 1.4
    return ATOMS.surface_radius[structure.kind] + PROBE


def cover(structure: Structure, other: Structure) -> Cover:
    """The dots of `structure` that lie inside the spheres of `other`, which may be the same structure."""
    own_radii, other_radii = radii(structure), radii(other)
    i, j = overlapping(structure.xyz, own_radii, other.xyz, other_radii)
    if other is structure:
        distinct = i != j
        i, j = i[distinct], j[distinct]
    bits = np.zeros((len(structure), WORDS), np.uint64)
    for atoms in structure.chain_atoms:
        axes, origin = frame(structure.xyz[atoms]), structure.xyz[atoms.start]
        own, others = (
            np.vstack([axes @ (xyz - origin).T, radius]).astype(np.float32)
            for xyz, radius in ((structure.xyz, own_radii), (other.xyz, other_radii))
        )
        first, last = np.searchsorted(i, [atoms.start, atoms.stop])
        for start in range(first, last, BLOCK):
            block = slice(start, min(start + BLOCK, last))
            rows = _cap_rows(own.take(i[block], axis=1), others.take(j[block], axis=1))
            starts = run_starts(i[block])
            # eq: covered_i = ⋃_j cap_{i j}
            bits[i[block][starts]] |= np.bitwise_or.reduceat(caps().take(rows, axis=0), starts)
    return Cover(bits, i, j)


def _cap_rows(atom: np.ndarray, neighbour: np.ndarray) -> np.ndarray:
    """The row of `caps` for each pair of spheres, given as rows x, y, z and R."""
    x, y, z = neighbour[:3] - atom[:3]
    squared = x * x + y * y + z * z + np.float32(1e-12)
    # The law of cosines, in the triangle of the two centres and a point where the spheres meet:
    # eq: cos θ = frac{R_i^2 + r_{i j}^2 − R_j^2}{2 R_i r_{i j}}
    cosine = (atom[3] ** 2 + squared - neighbour[3] ** 2) / (2 * atom[3] * np.sqrt(squared))
    level = (np.clip(cosine, -1, 1) * (LEVELS / 2) + (LEVELS / 2 + 0.5)).astype(np.int32)
    scale = np.float32(GRID / 2 - 1e-3) / (np.abs(x) + np.abs(y) + np.abs(z) + np.float32(1e-12))
    plus, minus = ((x + y) * scale + GRID / 2).astype(np.int32), ((x - y) * scale + GRID / 2).astype(np.int32)
    return (((z < 0) * np.int32(GRID) + plus) * GRID + minus) * (LEVELS + 1) + level


_ONES = np.array([byte.bit_count() for byte in range(256)], np.float32)


def area(structure: Structure, bits: np.ndarray) -> np.ndarray:
    """The area, in Å², of the dots whose bits are set."""
    count = _ONES.take(bits.view(np.uint8)) @ np.ones(DOTS // 8, np.float32)
    # eq: A_i = 4 π R_i^2 frac{"dots of atom i"}{n}
    return 4 * np.pi * radii(structure) ** 2 * count / DOTS


def own_cover(structure: Structure) -> Cover:
    return cover(structure, structure)


def accessible(structure: Structure) -> np.ndarray:
    """Each atom's area with no partner: the dots that its own side leaves uncovered."""
    return area(structure, ~structure.derived(own_cover).bits)


def buried(structure: Structure, partner: Structure) -> np.ndarray:
    """Each atom's area that is accessible alone and that the partner covers."""
    # eq: ΔA_i = A_i("alone") − A_i("bound")
    return area(structure, cover(structure, partner).bits & ~structure.derived(own_cover).bits)
