"""The terms, against sums over all atoms, and what must not change them."""

import math

import numpy as np
import peptides
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reportgen.core.files import bundled
from reportgen.structure.hot_spots import residues, terms
from reportgen.structure.hot_spots.scan import scan

ALANINE = {"N", "CA", "C", "O", "OXT", "CB"}
CHARGES = {"LYS NZ": 1} | dict.fromkeys(["ARG NE", "ARG NH1", "ARG NH2"], 1 / 3)
CHARGES |= dict.fromkeys(["ASP OD1", "ASP OD2", "GLU OE1", "GLU OE2"], -1 / 2)


def step(distance, full, none):
    t = min(1, max(0, (distance - full) / (none - full)))
    return 1 - 3 * t**2 + 2 * t**3


def brute_force(interface, found):
    """Every term but crowding, by loops over all atoms, for each residue with atoms to lose."""
    atoms = [
        {"side": k, "residue": side.identify([r])[0], "name": name, "xyz": xyz, "area": alone - buried}
        for k, side in enumerate(interface.sides)
        for r, name, xyz, alone, buried in zip(
            side.residue, side.atom_name, side.xyz, interface.accessible[k], interface.buried[k]
        )
    ]
    ends = {a["residue"] for a in atoms if a["name"] == "OXT"}
    for a in atoms:
        terminal = a["residue"] in ends and a["name"] in ("O", "OXT")
        a["q"] = -0.5 if terminal else CHARGES.get(f"{a['residue'][3]} {a['name']}", 0)
    area = {(a["residue"], a["name"]): a["area"] for a in atoms}
    names = [(one.chain, one.number, one.insertion, one.residue) for one in found.estimates]
    expected = {}
    for position, name in enumerate(names):
        lost = [a for a in atoms if a["residue"] == name and a["name"] not in ALANINE]
        if not lost:
            continue
        pairs = [(a, b, math.dist(a["xyz"], b["xyz"])) for a in lost for b in atoms]
        other = [(a, b, r) for a, b, r in pairs if a["side"] != b["side"]]
        own = [r for a, b, r in pairs if a["side"] == b["side"] and abs(b["residue"][1] - name[1]) > 1]
        centre = np.mean([a["xyz"] for a in lost], axis=0)
        surface = sum(
            b["area"] / 20 * math.exp(-r / 2) for b in atoms if (r := math.dist(centre, b["xyz"])) <= 14
        )
        bonds = [b for b in found.reasons(position) if b.kind == "hydrogen bond"]
        wet = [area[names[b.first], b.first_atom] + area[names[b.second], b.second_atom] for b in bonds]
        expected[position] = {
            "packing": sum(step(r, 3.8, 5.5) for a, _, r in other if a["name"][0] in "CS"),
            "hydrogen_bonds": sum(step(b.distance, 3, 3.8) * math.exp(-w / 10) for b, w in zip(bonds, wet)),
            "electrostatics": -10 * sum(a["q"] * b["q"] / max(r, 3) ** 2 for a, b, r in other),
            "charge": int(name[3] in ("ARG", "LYS", "ASP", "GLU")),
            "burial": -2 * math.log(surface + math.exp(-4)),
            "anchoring": sum(step(r, 3.8, 5.5) for r in own),
            "smallness": -math.log(1 + sum(map(sum, interface.buried))),
        }
    return expected


@pytest.mark.parametrize("name", ["charged_helices", "oily_homodimer"])
def test_terms_equal_sums_over_all_atoms(name):
    interface = peptides.interface(bundled(f"simulated_structures/{name}.pdb").read_text())
    described, expected = residues.describe(interface), brute_force(interface, scan(interface))
    assert len(expected) > 5
    for position, values in expected.items():
        found = dict(zip(terms.NAMES, described[position].terms))
        assert {name: found[name] for name in values} == pytest.approx(values, abs=0.005)
    assert sum(one.contacts for one in described) == 2 * interface.contact_count


def test_neighbours_are_the_others_packing_by_distance():
    centres = np.array([[0.0, 0, 0], [4, 0, 0], [0, 7.5, 0], [0, 0, 11]])
    assert terms.neighbours(centres, np.array([100.0, 9, 16, 25]))[[0, 3]] == pytest.approx([3 + 4 / 2, 0])


def test_the_built_beta_carbon_lies_on_the_real_one():
    side = peptides.read(peptides.pdb(peptides.dimer()))
    real = np.flatnonzero(side.atom_name == "CB")
    assert np.linalg.norm(terms.beta_carbons(side, side.residue[real]) - side.xyz[real], axis=1).max() < 0.35


@pytest.mark.parametrize(("distance", "overlap"), [(2.7, 1.0), (3.3, 0.4)])
def test_a_glycine_is_crowded_by_what_its_methyl_would_touch(distance, overlap):
    glycine = [a for a in peptides.chain(peptides.dimer(), "A") if a.residue == "GLY"]
    [beta], alpha = terms.beta_carbons(peptides.read(peptides.pdb(glycine)), np.array([0])), glycine[1].xyz
    outward = (beta - alpha) / np.linalg.norm(beta - alpha)
    line = [
        a._replace(chain="B", xyz=tuple(beta + outward * (distance - 1e-4 + 1.4 * k)))
        for k, a in enumerate(glycine)
    ]
    interface = peptides.interface(peptides.pdb(glycine + line))
    assert residues.describe(interface)[0].terms[terms.NAMES.index("crowding")] == pytest.approx(
        overlap, abs=0.01
    )


@settings(max_examples=5)
@given(st.integers(0, 1000), st.integers(-50, 500))
def test_estimates_ignore_position_numbering_and_the_order_of_the_sides(seed, offset):
    atoms = peptides.dimer()
    other = [
        a._replace(number=a.number + offset)
        for a in peptides.moved(atoms, peptides.rotation(seed), [30, -8, 5])
    ]
    plain = {
        (e.chain, e.number + offset): e.ddg for e in scan(peptides.interface(peptides.pdb(atoms))).estimates
    }
    turned = {
        (e.chain, e.number): e.ddg for e in scan(peptides.interface(peptides.pdb(other), "B", "A")).estimates
    }
    assert turned == pytest.approx(plain, abs=0.021)
