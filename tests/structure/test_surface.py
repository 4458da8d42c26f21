import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from peptides import cif, dimer, interface, pdb, rotation

from reportgen import read_structure
from reportgen.structure.interface import Interface
from reportgen.structure.parameters import ATOMS
from reportgen.structure.simulate import Atom, moved


def counted_areas(*sides):
    """Shrake and Rupley's method as written, with random dots."""
    xyz = np.vstack([side.xyz for side in sides])
    radii = np.concatenate([ATOMS.surface_radius[side.kind] for side in sides]) + 1.4
    dots = np.random.default_rng(0).normal(size=(3000, 3))
    dots /= np.linalg.norm(dots, axis=1)[:, None]
    areas = []
    for k, (centre, radius) in enumerate(zip(xyz, radii)):
        near = (np.linalg.norm(xyz - centre, axis=1) < radii + radius) & (np.arange(len(xyz)) != k)
        offsets = xyz[near] - centre
        covered = radius**2 - 2 * radius * dots @ offsets.T + (offsets**2).sum(axis=1) < radii[near] ** 2
        areas.append(4 * np.pi * radius**2 * (1 - covered.any(axis=1).mean()))
    return np.array(areas)


def test_each_atom_agrees_with_testing_every_dot():
    pair = interface(pdb(dimer()))
    alone = np.concatenate([counted_areas(side) for side in pair.sides])
    np.testing.assert_allclose(np.concatenate(pair.accessible), alone, atol=4)
    np.testing.assert_allclose(np.concatenate(pair.buried), alone - counted_areas(*pair.sides), atol=4)


@given(st.floats(0, 8))
def test_two_spheres_bury_their_caps(distance):
    pair = interface(
        pdb([Atom("CB", "ALA", "A", 1, (0, 0, 0)), Atom("O", "ALA", "B", 1, (distance + 1, 0, 0))])
    )
    r, big, small = distance + 1, 1.88 + 1.4, 1.42 + 1.4
    height = np.clip(big - (r**2 + big**2 - small**2) / (2 * r), 0, None)
    assert pair.accessible[0][0] == pytest.approx(4 * np.pi * big**2)
    assert pair.buried[0][0] == pytest.approx(2 * np.pi * big * height, abs=3)


@given(st.integers(0, 10**6))
def test_moving_the_file_or_swapping_the_sides_changes_nothing(seed):
    elsewhere = moved(dimer(), rotation(seed), [300, -200, seed % 100])
    here, there = interface(pdb(dimer())), interface(cif(elsewhere, decimals=10), "B", "A")
    for before, after in zip(here.buried + here.accessible, there.buried[::-1] + there.accessible[::-1]):
        np.testing.assert_allclose(after, before, atol=1e-9)


@pytest.mark.parametrize("name", ["1BRS", "2PTC", "2SNI", "1AVX", "1AY7", "1DFJ", "2OOB"])
def test_totals_are_within_two_percent_of_freesasa(shared, name):
    """FreeSASA assigns its own radii here."""
    freesasa = pytest.importorskip("freesasa")

    def total(*sides):
        model = freesasa.Structure()
        for side in sides:
            for kind, residue, xyz in zip(side.kind, side.residue, side.xyz):
                model.addAtom(f" {ATOMS.name[kind]:3}", str(ATOMS.residue[kind]), str(residue), "A", *xyz)
        return freesasa.calc(model).totalArea()

    structure = read_structure(shared / f"reference/energy/{name}.pdb.gz")
    pair = Interface(*(structure.select([chain]) for chain in structure.chains))
    alone = sum(map(total, pair.sides))
    assert sum(map(np.sum, pair.accessible)) == pytest.approx(alone, rel=0.01)
    assert sum(map(np.sum, pair.buried)) == pytest.approx(alone - total(*pair.sides), rel=0.02)
