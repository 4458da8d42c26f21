"""A simulated prediction job in ColabFold's layout. No predictor made it, and its scores are made up.

`python -m reportgen.structure.predictions.simulate data/simulated_prediction` writes the bundled one.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from reportgen.core.files import write_atomic
from reportgen.structure.simulate import Atom, docked, moved, pdb_line, peptide, positions, turn


def made_up_pae(atoms: Sequence[Atom], between_chains: float) -> np.ndarray:
    """A row per residue. The error grows with distance, and by `between_chains` Å across the interface."""
    alpha = [atom for atom in atoms if atom.name == "CA"]
    xyz, chain = positions(alpha), np.array([atom.chain for atom in alpha])
    distance = np.linalg.norm(xyz[:, None] - xyz, axis=2)
    return np.minimum(0.5 + distance**2 / 120 + between_chains * (chain[:, None] != chain), 31.75).round(1)


def write(folder: Path) -> None:
    """Two models that agree, and a third with the peptide on the far side."""
    helix = peptide("SEDLAEIKEELAKIEAELKELEEK", "A")
    bound = docked(helix, peptide("GKLRALQRELAKLRAG", "B"))
    poses = [bound, moved(bound, turn(2), [0.2, 0, 0.3]), docked(helix, bound, 180)]
    for rank, (partner, plddt, error, iptm) in enumerate(
        zip(poses, (91, 88, 55), (0.5, 1, 18), (0.85, 0.8, 0.2)), 1
    ):
        atoms = [atom._replace(b_factor=plddt - abs(atom.number - 10) / 2) for atom in helix + partner]
        lines = [pdb_line(atom, serial) for serial, atom in enumerate(atoms, 1)]
        scores = {
            "plddt": [atom.b_factor for atom in atoms if atom.name == "CA"],
            "pae": made_up_pae(atoms, error).tolist(),
            "iptm": iptm,
        }
        key = f"rank_{rank:03}_simulated_model_{rank}"
        text = "".join(["TITLE     SIMULATED: NOT A REAL PROTEIN\n", *lines, "END\n"])
        write_atomic(folder / f"two_helices_unrelaxed_{key}.pdb", text.encode())
        write_atomic(folder / f"two_helices_scores_{key}.json", json.dumps(scores).encode())


if __name__ == "__main__":
    write(Path(sys.argv[1]))
