import re
from itertools import product

import numpy as np
import peptides
import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from reportgen.structure.classification import symmetry
from reportgen.structure.classification.descriptors import ALL, COLUMNS, buried_area, describe
from reportgen.structure.parameters import ATOMS
from reportgen.structure.simulate import HELIX, STRAND, docked, moved, peptide, pushed, turn

HYDROPHOBIC = ("ALA", "CYS", "GLY", "ILE", "LEU", "MET", "PHE", "PRO", "TRP", "TYR", "VAL")
COIL = "SELAALKWEIYALEAEIRALFAEIGSLQA"


def described(atoms, receptor="A", ligand="B"):
    return describe(peptides.interface(peptides.pdb(atoms), receptor, ligand))


def test_descriptors_equal_their_definitions():
    atoms = peptides.dimer()
    pair, found = peptides.interface(peptides.pdb(atoms)), described(atoms)
    sides = [peptides.chain(atoms, name) for name in "AB"]
    for side, buried in zip(sides, pair.buried):
        prefix = "side1_" if abs(found["side1_size"] - np.log(len(side))) < 1e-3 else "side2_"
        expected = {
            "polar": [a.name[0] in "NO" for a in side],
            "backbone": [a.name in ("N", "CA", "C", "O") for a in side],
            "aromatic": [a.residue in ("PHE", "TRP", "TYR") for a in side],
            "net_charge": [(a.residue in ("LYS", "ARG")) - (a.residue in ("ASP", "GLU")) for a in side],
        }
        for name, values in expected.items():
            assert found[prefix + name] == pytest.approx(buried @ values / (buried.sum() + 1), abs=1e-4)
    distances = [(a, b, np.linalg.norm(np.subtract(a.xyz, b.xyz))) for a, b in product(*sides)]
    touching = [(a, b) for a, b, r in distances if r <= 5]
    apolar = [a.name[0] in "CS" and b.name[0] in "CS" for a, b in touching]
    assert found["apolar_contacts"] == pytest.approx(np.mean(apolar), abs=1e-4)
    assert found["packing"] == pytest.approx(len(touching) / (sum(map(np.sum, pair.buried)) + 2), abs=1e-4)


@pytest.mark.parametrize(("torsions", "loop"), [(HELIX, False), (STRAND, False), ((-90.0, 0.0), True)])
def test_helices_and_strands_are_not_loops(torsions, loop):
    first = peptide("A" * 30, "A", torsions)
    found = described(first + docked(first, peptide("A" * 30, "B", torsions)))
    assert (found["side1_loop"] > 0.5) == loop


def test_opposite_charges_attract_and_like_ones_repel():
    first = peptide("EEEEEEEEEEEE", "A")
    unlike, like = (described(first + docked(first, peptide(letter * 12, "B"))) for letter in "KE")
    assert unlike["charge_repulsion"] < 0 < like["charge_repulsion"]


def test_descriptors_ignore_the_order_of_the_sides_and_the_style_of_the_file():
    atoms = peptides.dimer()
    hydrogens = [a._replace(name="H", xyz=tuple(np.add(a.xyz, 0.55))) for a in atoms if a.name == "N"]
    waters = [
        peptides.WATER._replace(number=400 + k, xyz=tuple(np.add(a.xyz, 2))) for k, a in enumerate(atoms)
    ]
    dressed = sorted(atoms + hydrogens, key=lambda a: (a.chain, a.number)) + waters
    restyled = [a._replace(number=3 * a.number + 7, b_factor=a.number * 4.0, occupancy=0.5) for a in atoms]
    expected = described(atoms)
    assert list(expected) == list(COLUMNS)
    assert described(atoms, "B", "A") == described(dressed) == described(restyled) == expected
    assert describe(peptides.interface(peptides.cif(atoms))) == expected


@given(st.integers(0, 1000))
def test_moving_the_file_leaves_the_descriptors(seed):
    atoms = peptides.dimer()
    text = peptides.cif(moved(atoms, peptides.rotation(seed), [seed, -40, 7]), decimals=9)
    assert describe(peptides.interface(text)) == pytest.approx(described(atoms), rel=2e-3, abs=2e-4)


def test_the_core_and_the_shape_equal_their_definitions():
    first = peptide(COIL, "A")
    pair = peptides.interface(peptides.pdb(first + docked(first, peptide(COIL[::-1] + "W", "B"))))
    found, (side, partner), buried, alone = describe(pair), pair.sides, pair.buried[0], pair.accessible[0]
    prefix = "side1_" if abs(found["side1_size"] - np.log(len(side))) < 1e-3 else "side2_"
    weight, radius = buried / (buried.sum() + 1), ATOMS.surface_radius[side.kind]
    oily = np.array(
        [a.residue in HYDROPHOBIC and a.name[0] in "CS" and a.name not in ("CA", "C") for a in first]
    )
    steps = partner.xyz - side.xyz[:, None]
    across, within = np.linalg.norm(steps, axis=2), np.linalg.norm(side.xyz - side.xyz[:, None], axis=2)
    beside = within < radius + radius[:, None] + 2.8  # each atom is beside itself
    towards = (steps * ((across <= 7) / across**4)[:, :, None]).sum(axis=1)[buried > 0]
    around, residues = beside @ (alone * oily), [side.residue == r for r in range(len(COIL))]
    spread = (
        np.linalg.svd(
            np.sqrt(buried / buried.sum())[:, None] * (side.xyz - buried @ side.xyz / buried.sum())
        )[1]
        ** 2
        + 0.1
    )
    expected = {
        "sealed_hydrophobic": weight @ (oily & (alone - buried < 1)),
        "core_residues": np.mean(
            [buried[r].sum() > 0.9 * alone[r].sum() for r in residues if buried[r].sum() > 1]
        ),
        "burial": sum(w * b / a for w, b, a in zip(weight, buried, alone) if b),
        "cavities": weight @ ((across - ATOMS.surface_radius[partner.kind]).min(axis=1) - radius > 1.2),
        "stickiness": weight @ around,
        "sticky_share": (alone * oily * around)[buried > 0].sum() / ((alone * oily) @ around + 1),
        "crowding": weight @ (beside.sum(axis=1) - 1),
        "flatness": np.linalg.norm(weight[buried > 0] @ (towards / np.linalg.norm(towards, axis=1)[:, None])),
        "elongation": np.log(spread[0] / spread[1]),
    }
    assert {name: found[prefix + name] for name in expected} == pytest.approx(expected, abs=2e-4)
    assert buried_area(found) == pytest.approx(sum(map(np.sum, pair.buried)), rel=1e-4)


@given(st.integers(0, 1000), st.floats(11, 180), st.floats(-30, 30))
def test_the_slide_of_a_screw_is_recovered(seed, degrees, slide):
    x, frame = np.random.default_rng(seed).normal(20, 9, (40, 3)), peptides.rotation(seed)
    y = x @ turn(degrees).T + [7, -3, slide]
    assert symmetry.slide(x @ frame, y @ frame) == pytest.approx(abs(slide), abs=1e-6)


@pytest.mark.parametrize(
    ("degrees", "slide", "open_ended"), [(180, 0, 0), (120, 0, 0), (72, 0, 0), (180, 12, 0.9), (0, 0, 0.85)]
)
def test_dimers_and_rings_are_closed_and_screws_and_rows_are_open(degrees, slide, open_ended):
    first = peptide(COIL, "A")
    copy = peptides.changed(moved(first, turn(degrees), [0, 0, slide]), {}, chain="B")
    found = described(first + [atom for atom in pushed(first, copy) if atom.number > 3])
    assert found["same_protein"] == 1
    assert found["open_ended"] == pytest.approx(open_ended, abs=0.1 if open_ended else 1e-3)


def test_two_different_proteins_are_not_open_ended():
    found = described(peptides.dimer())
    assert found["same_protein"] == found["open_ended"] == 0


def test_every_descriptor_has_a_meaning():
    assert set(re.findall(r'"(\w+)":', (ROOT / "templates/descriptors.html").read_text("utf-8"))) == set(ALL)
