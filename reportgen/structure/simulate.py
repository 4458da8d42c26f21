"""Simulated complexes: ideal peptides pushed together until they touch. They model no real protein.

`python -m reportgen.structure.simulate data/simulated_structures` writes the bundled ones.
"""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from reportgen.core.files import write_atomic
from reportgen.structure.neighbours import pairs_within
from reportgen.structure.parameters import AMINO_ACIDS, LETTERS
from reportgen.structure.physics.hydrogens import by_torsion

HELIX, STRAND = (-60.0, -45.0), (-120.0, 130.0)
CLOSEST = 3.0  # Å between the partners' atoms
# Per side-chain atom: its name, the three atoms it is built from (nearest first), length, angle and torsion.
_GAMMA = "CG CB CA N 1.52 114 -65"
_CHAIN = f"{_GAMMA}, CD CG CB CA 1.52 112 180"
_RING = (
    "CG CB CA N 1.51 114 180, CD1 CG CB CA 1.39 120 80, CD2 CG CB CA 1.39 120 -100, "
    "CE1 CD1 CG CB 1.39 120 180, CE2 CD2 CG CB 1.39 120 180, CZ CE1 CD1 CG 1.39 120 0"
)
_SIDE_CHAINS = {
    "R": f"{_CHAIN}, NE CD CG CB 1.46 112 180, CZ NE CD CG 1.33 124 180, NH1 CZ NE CD 1.33 120 0, "
    "NH2 CZ NE CD 1.33 120 180",
    "N": f"{_GAMMA}, OD1 CG CB CA 1.23 121 -30, ND2 CG CB CA 1.33 116 150",
    "D": f"{_GAMMA}, OD1 CG CB CA 1.25 119 -15, OD2 CG CB CA 1.25 119 165",
    "C": "SG CB CA N 1.81 114 -65",
    "Q": f"{_CHAIN}, OE1 CD CG CB 1.23 121 -25, NE2 CD CG CB 1.33 116 155",
    "E": f"{_CHAIN}, OE1 CD CG CB 1.25 119 -10, OE2 CD CG CB 1.25 119 170",
    "H": "CG CB CA N 1.50 114 180, ND1 CG CB CA 1.38 123 60, CD2 CG CB CA 1.36 131 -120, "
    "CE1 ND1 CG CB 1.32 109 180, NE2 CD2 CG CB 1.37 107 180",
    "I": "CG1 CB CA N 1.53 110 -65, CG2 CB CA N 1.53 110 172, CD1 CG1 CB CA 1.52 114 170",
    "L": f"{_GAMMA}, CD1 CG CB CA 1.52 111 175, CD2 CG CB CA 1.52 111 -62",
    "K": f"{_CHAIN}, CE CD CG CB 1.52 112 180, NZ CE CD CG 1.49 112 180",
    "M": f"{_GAMMA}, SD CG CB CA 1.81 113 180, CE SD CG CB 1.79 101 75",
    "F": _RING,
    "P": "CG CB CA N 1.50 104 15, CD CG CB CA 1.51 104 -25",
    "S": "OG CB CA N 1.42 111 -65",
    "T": "OG1 CB CA N 1.43 109 -60, CG2 CB CA N 1.53 111 180",
    "W": "CG CB CA N 1.50 114 180, CD1 CG CB CA 1.37 127 85, CD2 CG CB CA 1.43 127 -95, "
    "NE1 CD1 CG CB 1.38 110 180, CE2 CD2 CG CB 1.41 107 180, CE3 CD2 CG CB 1.40 134 0, "
    "CZ2 CE2 CD2 CG 1.40 122 180, CZ3 CE3 CD2 CG 1.39 119 180, CH2 CZ2 CE2 CD2 1.37 118 0",
    "Y": f"{_RING}, OH CZ CE1 CD1 1.38 120 180",
    "V": "CG1 CB CA N 1.53 111 175, CG2 CB CA N 1.53 111 -63",
}


class Atom(NamedTuple):
    name: str
    residue: str
    chain: str
    number: int
    xyz: tuple[float, ...]
    insertion: str = ""
    alternate: str = ""
    occupancy: float = 1.0
    b_factor: float = 0.0
    record: str = "ATOM"


def _place(parent: np.ndarray, a: np.ndarray, b: np.ndarray, *geometry: float) -> np.ndarray:
    return by_torsion(parent[None], a[None], b[None], *geometry)[0]


def peptide(sequence: str, chain: str, torsions: tuple[float, float] = HELIX) -> list[Atom]:
    """A regular chain with one common rotamer per residue, centred, with its long axis along z."""
    phi, psi = torsions
    at = {"N": np.zeros(3), "CA": np.array([1.46, 0, 0]), "C": np.array([2.005, 1.42, 0])}
    atoms = []
    for number, letter in enumerate(sequence, 1):
        rules = [f"O C CA N 1.23 120.5 {psi + 180}"] + ["CB CA N C 1.53 110.5 -122.5"] * (letter != "G")
        for rule in rules + (_SIDE_CHAINS[letter].split(", ") if letter in _SIDE_CHAINS else []):
            name, parent, a, b, *geometry = rule.split()
            at[name] = _place(at[parent], at[a], at[b], *map(float, geometry))
        atoms += [
            Atom(name, AMINO_ACIDS[LETTERS.index(letter)], chain, number, tuple(at[name])) for name in at
        ]
        n = _place(at["C"], at["CA"], at["N"], 1.33, 116.2, psi)
        ca = _place(n, at["C"], at["CA"], 1.46, 121.7, 180)
        at = {"N": n, "CA": ca, "C": _place(ca, n, at["C"], 1.52, 111, phi)}
    backbone = positions(atom for atom in atoms if atom.name in ("N", "CA", "C"))
    along = np.linspace(-1, 1, len(backbone)) @ backbone
    along /= np.linalg.norm(along)
    across = np.cross(along, [0, 0, 1]) / np.linalg.norm(np.cross(along, [0, 0, 1]))
    axes = np.array([across, np.cross(along, across), along])
    return moved(atoms, axes, -axes @ backbone.mean(axis=0))


def positions(atoms: Iterable[Atom]) -> np.ndarray:
    return np.array([atom.xyz for atom in atoms])


def moved(atoms: Sequence[Atom], rotation: np.ndarray, shift: np.ndarray | Sequence[float]) -> list[Atom]:
    xyz = positions(atoms) @ rotation.T + shift
    return [atom._replace(xyz=tuple(place)) for atom, place in zip(atoms, xyz.tolist())]


def turn(degrees: float) -> np.ndarray:
    """A rotation about z."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def pushed(fixed: Sequence[Atom], partner: Sequence[Atom], bearing: float = 0) -> list[Atom]:
    """The partner, brought in from afar along a bearing in the xy plane until it touches."""
    direction = turn(bearing)[:, 0]
    offsets = positions(fixed)[:, None] - positions(partner)
    ahead = offsets @ direction
    room = CLOSEST**2 - ((offsets**2).sum(axis=2) - ahead**2)
    return moved(partner, np.eye(3), direction * (ahead[room > 0] + np.sqrt(room[room > 0])).max())


def docked(fixed: Sequence[Atom], partner: Sequence[Atom], bearing: float = 0) -> list[Atom]:
    """Of a few turns and shifts of the partner along its axis, the one with the most contacts once pushed."""
    poses = [
        pushed(fixed, moved(partner, turn(degrees), [0, 0, height]), bearing)
        for degrees in range(0, 360, 30)
        for height in (-3, -1.5, 0, 1.5, 3)
    ]
    return max(poses, key=lambda pose: len(pairs_within(positions(fixed), positions(pose), 5).i))


def pdb_line(atom: Atom, serial: int = 1) -> str:
    name = atom.name if len(atom.name) == 4 or atom.name[0].isdigit() else f" {atom.name}"
    xyz = "".join(f"{round(x, 3) + 0.0:8.3f}" for x in atom.xyz)
    return (
        f"{atom.record:6}{serial % 100_000:5} {name:4}{atom.alternate:1}{atom.residue.rjust(3):4}"
        f"{atom.chain:1}{atom.number:4}{atom.insertion:1}   {xyz}"
        f"{atom.occupancy:6.2f}{atom.b_factor:6.2f}{atom.name.lstrip('123')[0]:>12}\n"
    )


def pdb_text(atoms: Sequence[Atom]) -> str:
    return "".join(pdb_line(atom, serial) for serial, atom in enumerate(atoms, 1)) + "END\n"


def biomt(operators: Sequence[tuple[np.ndarray, Sequence[float]]], chains: str = "A", number: int = 1) -> str:
    """The REMARK 350 records of an assembly, from its rotations and shifts."""
    text = f"REMARK 350 BIOMOLECULE: {number}\nREMARK 350 APPLY THE FOLLOWING TO CHAINS: {chains}\n"
    for serial, (matrix, shift) in enumerate(operators, 1):
        for k in range(3):
            row = "".join(f"{x:10.6f}" for x in matrix[k])
            text += f"REMARK 350   BIOMT{k + 1}{serial:4}{row}{shift[k]:15.5f}\n"
    return text


def ring_in_a_crystal() -> str:
    """A PDB file whose chain A makes a ring of four around z. Chain B, a monomer, packs against it."""
    first = moved(peptide("AAMAAVSAAAIAAVAASAAAVAAA", "A"), turn(60), [6.5, 0, 0])
    atoms = first + docked(first, peptide("SEKASEKASEKAS", "B"))
    quarter_turns = [(turn(90 * k), [0.0, 0.0, 0.0]) for k in range(4)]
    header = biomt(quarter_turns, "A", 1) + biomt(quarter_turns[:1], "B", 2)
    return header + pdb_text(atoms)


def complexes() -> dict[str, list[Atom]]:
    """The bundled examples, by file name."""
    acid = peptide("SELAALEAEIAALEAEIAALEAEIAALEA", "A")
    base = peptide("SKLAALKAKIAALKAKIAALKAKIAALKA", "B")
    oily = peptide("GAVLAAMGLIAAFVAGLLAAVGAILAAS", "A")
    twin = [atom._replace(chain="B") for atom in oily]
    host = peptide("SPEDAWNELYESFQDLATE", "A")
    guest = docked(host, peptide("GRKHTRVS", "B", STRAND))
    return {
        "charged_helices.pdb": acid + docked(acid, base),
        "helix_with_two_peptides.pdb": host + guest + docked(host, peptide("ANLQAMCK", "C"), 180),
        "oily_homodimer.pdb": oily + docked(oily, twin),
    }


def write(folder: Path) -> None:
    texts = {name: pdb_text(atoms) for name, atoms in complexes().items()}
    for name, text in (texts | {"ring_in_a_crystal.pdb": ring_in_a_crystal()}).items():
        write_atomic(folder / name, f"TITLE     SIMULATED: NOT A REAL PROTEIN\n{text}".encode())


if __name__ == "__main__":
    write(Path(sys.argv[1]))
