"""Which copies of chains can touch, and which pairs of them are repeats of one another.

A copy is a chain of the file under an operator G: a rotation and a shift. How two copies lie against each
other depends only on their two chains and on the operator that leads from one to the other. Pairs that agree
in those are one interface, whose atoms need to be looked at once. So a virus shell of 60 copies costs what
the neighbours of one copy cost, and nothing here assumes that the operators form a group.
"""

from typing import NamedTuple

import numpy as np

from reportgen.core.errors import InputError
from reportgen.structure.atoms import Structure
from reportgen.structure.neighbours import overlapping

SAME_POSE = 1.0  # Å; entries round their operators, and distinct interfaces differ by far more
MAX_NEAR_PAIRS = 2_000_000
BLOCK = 500  # copies at a time
_PROBES = np.vstack([np.zeros(3), np.eye(3)])


class Spheres(NamedTuple):
    """Per chain of a file, a sphere that holds its atoms."""

    centre: np.ndarray
    radius: np.ndarray


def moved(xyz: np.ndarray, operator: np.ndarray) -> np.ndarray:
    """Points (… × n × 3) under operators (… × 4 × 4), each a rotation Q and a shift t."""
    # eq: G x = Q x + t
    return xyz @ operator[..., :3, :3].swapaxes(-1, -2) + operator[..., None, :3, 3]


def bounding_spheres(structure: Structure) -> Spheres:
    starts = structure.first_atoms
    sizes = np.diff(starts)
    # eq: c_a = frac{1}{n_a} ∑_{i ∈ a} x_i
    centre = np.add.reduceat(structure.xyz, starts[:-1]) / sizes[:, None]
    offset = structure.xyz - np.repeat(centre, sizes, axis=0)
    # eq: ρ_a = max_{i ∈ a} ‖x_i − c_a‖
    radius = np.sqrt(np.maximum.reduceat(np.einsum("ij,ij->i", offset, offset), starts[:-1]))
    return Spheres(centre, radius)


def near_pairs(spheres: Spheres, chain: np.ndarray, operator: np.ndarray, reach: float) -> np.ndarray:
    """The pairs of copies (k × 2, in order) whose spheres come within reach. No others can touch."""
    centre = moved(spheres.centre[chain, None], operator)[:, 0]
    radius = spheres.radius[chain] + reach / 2
    found, count = [np.zeros((0, 2), int)], 0
    for start in range(0, len(chain), BLOCK):
        # eq: ‖G_i c_a − G_j c_b‖ ≤ ρ_a + ρ_b + 5
        i, j = overlapping(centre[start : start + BLOCK], radius[start : start + BLOCK], centre, radius)
        found.append(np.column_stack([start + i, j])[start + i < j])
        count += len(found[-1])
        if count > MAX_NEAR_PAIRS:
            cause = f"has more than the limit of {MAX_NEAR_PAIRS:,} pairs of nearby chains"
            raise InputError(cause, "Check its assemblies, or name the chains to measure")
    return np.concatenate(found)


def relative_pose(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The operator that places the second copy when the first is put back where the file has it."""
    # eq: H_{i j} = G_i^{−1} G_j
    return np.linalg.inv(first) @ second


def pose_distance(poses: np.ndarray, other: np.ndarray, spheres: Spheres, chain: int) -> np.ndarray:
    """How far apart two poses put a chain, in Å, judged at its centre and three points p of its sphere."""
    points = spheres.centre[chain] + max(spheres.radius[chain], 10) * _PROBES
    # eq: δ(H, K) = max_p ‖H p − K p‖
    return np.linalg.norm(moved(points, poses) - moved(points, other), axis=-1).max(axis=-1)


def are_repeats(
    poses: np.ndarray, other: np.ndarray, spheres: Spheres, chains: tuple[int, int]
) -> np.ndarray:
    """Which poses of a pair of chains are the same as another."""
    # eq: δ(H, K) < 1
    same = pose_distance(poses, other, spheres, chains[1]) < SAME_POSE
    if chains[0] == chains[1]:
        # Between two copies of one chain, it does not matter which is taken first.
        # eq: δ(H, K^{−1}) < 1
        same |= pose_distance(poses, np.linalg.inv(other), spheres, chains[1]) < SAME_POSE
    return same


def repeat_classes(poses: np.ndarray, spheres: Spheres, chains: tuple[int, int]) -> list[np.ndarray]:
    """The poses of a pair of chains, by index, in groups of repeats."""
    classes, left = [], np.arange(len(poses))
    while len(left) > 1:
        same = are_repeats(poses[left], poses[left[0]], spheres, chains)
        classes.append(left[same])
        left = left[~same]
    return [*classes, left] if len(left) else classes
