"""Whether two copies of one protein can be part of a closed assembly.

Any move that takes one copy to the other is a turn about an axis and a slide along it. In a dimer, a ring or
any other finite assembly the slide is zero. Where it is not, the same contact repeats without end, as it does
through a crystal (and along a filament). Neither exact symmetry nor the angle counts, so a slightly uneven
dimer and a ring of any size are as closed as a perfect dimer.
"""

from itertools import product

import numpy as np

from reportgen.structure.atoms import Structure
from reportgen.structure.interface import Interface, same_protein, words_of
from reportgen.structure.superposition import best_rotation

HALF_OPEN = 4.0  # Å of slide
LEAST_TURN = np.radians(10)  # a smaller one has no clear axis, and the whole shift counts as the slide


def describe(interface: Interface) -> dict[str, float]:
    return {"same_protein": float(interface.homomer), "open_ended": open_ended(interface)}


def open_ended(interface: Interface) -> float:
    """From 0, for a closed pair or two different proteins, to 1. The most closed pair of copies counts."""
    if not interface.homomer:
        return 0.0
    slides = []
    for a, b in product(*(range(len(side.chains)) for side in interface.sides)):
        first, second = interface.receptor.sequences[a], interface.ligand.sequences[b]
        if same_protein(first, second):
            in_first, in_second = matching_residues(first, second)
            x, y = positions(interface.receptor, a)[in_first], positions(interface.ligand, b)[in_second]
            slides.append(slide(x, y))
    return openness(min(slides))


def openness(slide: float) -> float:
    # eq: "open-ended" = frac{s^2}{s^2 + 4^2}
    return slide**2 / (slide**2 + HALF_OPEN**2)


def matching_residues(first: str, second: str) -> tuple[np.ndarray, np.ndarray]:
    """Positions in two copies of a protein, either of which may lack residues, that are the same residue."""
    if first == second:
        return np.arange(len(first)), np.arange(len(first))
    a, b = words_of(first), words_of(second)
    shared = sorted(a.keys() & b.keys())
    return np.array([a[word] for word in shared]), np.array([b[word] for word in shared])


def positions(side: Structure, chain: int) -> np.ndarray:
    """Of each residue's first atom."""
    return side.xyz[side.starts[side.chain_starts[chain] : side.chain_starts[chain + 1]]]


def slide(x: np.ndarray, y: np.ndarray) -> float:
    """How far, in Å, the move from x to y goes along its own axis, which is the direction that R leaves."""
    rotation, shift = best_rotation(x, y), y.mean(axis=0) - x.mean(axis=0)
    if np.trace(rotation) > 1 + 2 * np.cos(LEAST_TURN):
        return float(np.linalg.norm(shift))
    axis = np.linalg.svd(rotation - np.eye(3))[2][-1]
    # eq: s = |e ⋅ (mean(y) − mean(x))|, R e = e
    return float(abs(axis @ shift))
