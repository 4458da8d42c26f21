import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from peptides import chain, changed, cif, dimer, interface, pdb, read, rotation, shifted

from reportgen import read_structure
from reportgen.structure import features
from reportgen.structure.interface import Interface, same_protein
from reportgen.structure.neighbours import pairs_within
from reportgen.structure.parameters import CONTACT_ENERGY, HEAVY_SLOTS, OXT, SLOT_OF, C
from reportgen.structure.physics import energy
from reportgen.structure.physics.hydrogens import build_sites
from reportgen.structure.simulate import Atom, docked, moved, peptide

seeds = st.integers(0, 2**32 - 1)


def brute_force(pair):
    a, b = pair.sites
    r = np.linalg.norm(a.xyz[:, None] - b.xyz, axis=2)
    coulomb = 332 * np.outer(a.charge, b.charge) / (4 * np.maximum(r, a.radius[:, None] + b.radius) ** 2)
    t = (r - 5) / 2
    switch = np.select([r <= 5, r < 7], [1, 1 - 3 * t**2 + 2 * t**3])
    heavy = np.outer(a.slot < HEAVY_SLOTS, b.slot < HEAVY_SLOTS)
    contact = heavy * CONTACT_ENERGY[np.ix_(a.contact_type, b.contact_type)] * switch / 21
    rows, columns = np.eye(a.residues)[a.residue].T, np.eye(b.residues)[b.residue]
    return rows @ coulomb @ columns, rows @ contact @ columns


@given(seeds)
def test_every_residue_pair_equals_brute_force_in_clashing_and_incomplete_poses(seed):
    rng = np.random.default_rng(seed)
    atoms = chain(dimer(), "A") + moved(chain(dimer(), "B"), rotation(seed), rng.normal(0, 4, 3))
    pair = interface(pdb([atom for atom in atoms if rng.random() > 0.1]))
    expected = brute_force(pair)
    np.testing.assert_allclose(pair.electrostatic, expected[0], atol=1e-9)
    np.testing.assert_allclose(pair.desolvation, expected[1], atol=1e-9)


def test_chains_on_top_of_each_other_stay_finite():
    first = chain(dimer(), "A")
    pair = interface(pdb(first + changed(first, {}, chain="B")))
    np.testing.assert_allclose(pair.electrostatic, brute_force(pair)[0], atol=1e-9)


def test_a_side_without_charges_has_no_electrostatic_energy():
    pair = interface(pdb([*chain(dimer(), "A"), Atom("CB", "ALA", "B", 1, (8, 0, 0))]))
    assert not pair.electrostatic.any() and pair.desolvation.any()


def test_totals_equal_openmm():
    pytest.importorskip("openmm")
    from openmm_energy import evaluators

    pair = interface(pdb(dimer()))
    expected = [evaluate() for evaluate in evaluators(pair.sites, "Reference")]
    assert pair.features[:2] == pytest.approx(expected, abs=1e-8)


def test_all_features_equal_the_reference(shared):
    rows = (shared / "reference/energy/expected.tsv").read_text().splitlines()[1:]
    assert len(rows) == 8
    for name, chains, *expected in map(str.split, rows):
        structure = read_structure(shared / "reference/energy" / name)
        pair = Interface(*(structure.select(side.split(",")) for side in chains.split(":")))
        np.testing.assert_allclose(pair.features, np.array(expected, float), atol=1e-4, err_msg=name)


def test_built_hydrogens_equal_the_reference(shared):
    folder = shared / "reference/energy"
    text = gzip.decompress((folder / "1BRS_hydrogens.pdb.gz").read_bytes()).decode()
    rows = [line for line in text.splitlines() if line.startswith("ATOM")]
    expected = np.array([[float(line[k : k + 8]) for k in (30, 38, 46)] for line in rows])
    built = build_sites(read_structure(folder / "1BRS.pdb.gz").select(["A", "D"])).xyz
    assert len(built) == len(expected) == len(pairs_within(built, expected, 0.002).i)


@pytest.mark.parametrize("sequence, charge", [("AGSTNQYWHCMFILVP", 0), ("PKRA", 2), ("DEA", -2), ("GG", 0)])
def test_a_complete_chain_has_its_formal_charge(sequence, charge):
    assert build_sites(read(pdb(peptide(sequence, "A")))).charge.sum() == pytest.approx(charge)


def test_built_atoms_have_the_stated_geometry():
    structure = read(pdb(peptide("AKA", "A")))
    sites = build_sites(structure)
    slots = SLOT_OF[structure.residue_type[1]]

    def at(residue, slot):
        return sites.xyz[(sites.residue == residue) & (sites.slot == slots.get(slot, slot))][0]

    def angle(a, b, c):
        return np.degrees(np.arccos((a - b) @ (c - b) / np.linalg.norm(a - b) / np.linalg.norm(c - b)))

    assert np.linalg.norm(at(1, "HZ2") - at(1, "NZ")) == pytest.approx(1.04)
    assert angle(at(1, "CE"), at(1, "NZ"), at(1, "HZ2")) == pytest.approx(109.5)
    assert angle(at(0, C), at(1, "N"), at(1, "H")) == pytest.approx(
        angle(at(1, "CA"), at(1, "N"), at(1, "H"))
    )
    assert np.linalg.norm(at(2, OXT) - at(2, C)) == pytest.approx(1.25)
    assert angle(at(2, "CA"), at(2, C), at(2, OXT)) == pytest.approx(117)


def test_a_gap_is_not_a_terminus():
    sites = build_sites(read(pdb([atom for atom in peptide("AAAAAA", "A") if atom.number != 3])))
    assert np.bincount(sites.residue, sites.charge) == pytest.approx([1, 0, 0, 0, -1])


@given(seeds)
def test_moving_the_file_changes_nothing(seed):
    elsewhere = moved(dimer(), rotation(seed), np.random.default_rng(seed).uniform(-900, 900, 3))
    here, there = interface(pdb(dimer())), interface(cif(elsewhere, decimals=10))
    np.testing.assert_allclose(there.features, here.features, atol=1e-7)
    assert there.contact_count == here.contact_count


def test_a_group_of_chains_is_the_sum_of_its_chains():
    text = pdb(dimer() + docked(chain(dimer(), "A"), peptide("KDLE", "C"), 180))
    apart = np.hstack([interface(text, "A", ligand).electrostatic for ligand in "CB"])
    np.testing.assert_allclose(interface(text, "A", "C,B").electrostatic, apart, atol=1e-10)


def test_feature_names_say_what_they_hold():
    pair = interface(pdb(dimer()))
    named = dict(zip(features.NAMES, pair.features, strict=True))
    assert len(named) == 282
    assert named["pair_electrostatic_low_1"] == pair.electrostatic.min()
    assert named["pair_desolvation_high_1"] == pair.desolvation.max()
    assert named["receptor_desolvation_low_2"] == np.sort(pair.desolvation.sum(axis=1))[1]
    ligand = sorted(pair.electrostatic.sum(axis=0))
    assert list(pair.features[features.BLOCKS["ligand_electrostatic"]]) == [*ligand, *[0] * 18, *ligand]


@pytest.mark.parametrize("partner", ["KDLE", "MDEKIRAHWLSYNQTFCVGP"])
def test_the_orientation_does_not_depend_on_the_order(partner):
    text = pdb(chain(dimer(), "A") + docked(chain(dimer(), "A"), peptide(partner, "B")))
    one, other = interface(text, "A", "B").oriented(), interface(text, "B", "A").oriented()
    assert one.chains == other.chains and len(one.receptor.chain) == 20
    np.testing.assert_allclose(one.features, other.features, atol=1e-9)
    assert one.homomer == (len(partner) == 20)


def test_the_same_protein_may_lack_its_ends():
    whole = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQ"
    assert same_protein(whole, whole[4:-3])
    assert not same_protein(whole, whole[::-1]) and not same_protein(whole, whole[:12])


@given(seeds, st.integers(0, 3000), st.integers(0, 200), st.floats(0.5, 12))
def test_the_neighbour_search_equals_brute_force(seed, rows, columns, cutoff):
    rng = np.random.default_rng(seed)
    a, b = (np.cumsum(rng.normal(0, 1.5, (count, 3)), axis=0) + 5000 for count in (rows, columns))
    distance = np.linalg.norm(a[:, None] - b, axis=2)
    found = pairs_within(a, b, cutoff)
    np.testing.assert_array_equal([found.i, found.j], np.nonzero(distance <= cutoff))
    np.testing.assert_allclose(found.distance, distance[distance <= cutoff])


def test_far_apart_there_is_no_contact():
    pair = interface(pdb(chain(dimer(), "A") + shifted(chain(dimer(), "B"), [40, 0, 0])))
    assert pair.contact_count == 0 and not energy.desolvation(*pair.sites).any()
