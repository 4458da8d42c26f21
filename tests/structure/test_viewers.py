"""Pasted into PyMOL, a selection holds exactly the listed residues, where they were measured."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from peptides import chain, changed, cif, cif_assembly, dimer, lines, models, pdb, read, shifted

from reportgen.structure import pairs, simulate
from reportgen.structure.screening import viewers
from reportgen.structure.screening.viewers import Address
from reportgen.structure.simulate import Atom, biomt, moved, positions, pushed, turn

DIMER = dimer()
A, B = chain(DIMER, "A"), chain(DIMER, "B")
TURNED = moved(A, turn(180), [0, 0, 0])
HALF_TURN = (turn(180).round(), (positions(pushed(A, TURNED)) - positions(TURNED))[0].round(3))
STAY = (np.eye(3), [0, 0, 0])
WATERS = [Atom("O", "HOH", "A", k, (40 + 3 * k, 0, 0), record="HETATM") for k in range(1, 21)]


def each_atom(edit):
    return "".join(f"{edit(line)}\n" for line in lines(DIMER).splitlines()) + "END\n"


FILES = {
    "plain.pdb": pdb(DIMER),
    "plain.cif": cif(DIMER),
    "negative.pdb": pdb([atom._replace(number=atom.number - 9) for atom in DIMER]),
    "insertions.pdb": pdb(
        [a._replace(number=(a.number + 2) // 3, insertion="B A"[a.number % 3].strip()) for a in DIMER]
    ),
    "letter_case.pdb": pdb(A + changed(B, {}, chain="a")),
    "segments.pdb": each_atom(lambda s: f"{s[:21]} {s[22:72]}PRO{s[21]}{s[76:]}"),
    "segments_under_one_letter.pdb": each_atom(lambda s: f"{s[:21]}A{s[22:72]}PRO{s[21]}{s[76:]}"),
    "two_letters.pdb": each_atom(lambda s: f"{s[:20]}{s[21]}A{s[22:]}"),
    "five_digits.pdb": each_atom(lambda s: f"{s[:22]}{int(s[22:26]) + 9990:<5}{s[27:]}"),
    "blank.pdb": "TER\n".join(lines(changed(part, {}, chain="")) for part in (A, B)),
    "one_letter.pdb": "TER\n".join(map(lines, (A, changed(B, {}, chain="A")))),
    "waters_with_the_same_numbers.pdb": pdb(DIMER + WATERS),
    "long_names.cif": cif(changed(A, {}, chain="PRT01") + changed(B, {}, chain="C-2")),
    "hostile.cif": cif(changed(DIMER, {"chain": "B"}, chain="x);quit")),
    "moved.pdb": pdb(
        A + shifted(B, [60, 0, 0]), biomt([STAY]) + biomt([(np.eye(3), [-60, 0, 0])], "B").split("\n", 1)[1]
    ),
    "ring.pdb": simulate.ring_in_a_crystal(),
    "half.cif": cif(A, header=cif_assembly([STAY, HALF_TURN], "1,2")),
    "models.pdb": models(A, moved(A, *HALF_TURN)),
    "models_of_two_chains.pdb": models(A, B),
    "joined.pdb": pdb(A) + pdb(B),
    "joined_under_one_letter.pdb": pdb(A) + pdb(changed(B, {}, chain="A")),
    "joined_frames.pdb": pdb(DIMER) * 2,
    "frames.pdb": models(DIMER, shifted(DIMER, [30, 0, 0])),
}
SCRIPT = """
import json, sys
from pymol import cmd
found = {}
for path, commands in json.load(sys.stdin).items():
    cmd.reinitialize()
    cmd.load(path, "structure")
    for command in commands:
        cmd.do(command, echo=0)
    coordinates = [cmd.get_coords(f"s{k}", 1) for k in range(len(commands))]
    found[path] = [[] if xyz is None else xyz.tolist() for xyz in coordinates]
open(sys.argv[1], "w").write(json.dumps(found))
"""


def chosen(text):
    """For the first interface: the addresses and atoms of its residues in contact, and of some of them."""
    interface = next(pairs.find(read(text))).interface
    in_receptor, in_ligand = interface.touching_residues
    for groups in ((in_receptor, in_ligand), (in_receptor[::2], []), ([], in_ligand[::2])):
        sides = list(zip(interface.sides, groups))
        addresses = [address for side, residues in sides for address in viewers.locate(side, residues)]
        yield addresses, np.vstack([side.xyz[np.isin(side.residue, residues)] for side, residues in sides])


@pytest.fixture(scope="module")
def selected(tmp_path_factory):
    if not shutil.which("pymol"):
        pytest.skip("needs PyMOL")
    folder, commands = tmp_path_factory.mktemp("pymol"), {}
    for name, text in FILES.items():
        (folder / name).write_text(text)
        commands[name] = [viewers.pymol(f"s{k}", addresses) for k, (addresses, _) in enumerate(chosen(text))]
    # Debian's package belongs to the Python beside its command.
    python = Path(shutil.which("pymol")).with_name("python3")
    subprocess.run(
        [python, "-c", SCRIPT, "found.json"], input=json.dumps(commands), text=True, cwd=folder, check=True
    )
    return json.loads((folder / "found.json").read_text())


@pytest.mark.parametrize("name", FILES)
def test_pymol_selects_exactly_the_listed_residues(selected, name):
    for found, (_, expected) in zip(selected[name], chosen(FILES[name]), strict=True):
        assert len(found) == len(expected)
        assert np.linalg.norm(expected[:, None] - found, axis=2).min(axis=1).max() < 0.01


def test_ordinary_residues_go_by_their_names():
    residues = [Address("A", "-3"), Address("A", "52B"), Address("C-2", "7")]
    assert (
        viewers.pymol("s", residues) == 'select s, (chain "A" and resi \\-3+52B) or (chain "C-2" and resi 7)'
    )
    assert viewers.chimerax("s", residues) == 'name frozen s /A:-3,52B | //chain_id="C-2":7; select s'
    assert viewers.pymol("s", []) == viewers.chimerax("s", []) == ""


@pytest.mark.parametrize("name", ["hostile.cif", "segments.pdb", "blank.pdb", "moved.pdb", "models.pdb"])
def test_chimerax_gets_no_partial_selection_and_names_stay_out_of_commands(name):
    addresses, _ = next(chosen(FILES[name]))
    assert viewers.chimerax("s", addresses) == "" and "quit" not in viewers.pymol("s", addresses)
