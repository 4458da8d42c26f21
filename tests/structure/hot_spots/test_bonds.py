"""The named bonds, against PyMOL's hydrogens and covalent bonds and biotite's geometry."""

import gzip
import shutil
import subprocess

import numpy as np
import peptides
import pytest

from reportgen.structure.hot_spots.scan import scan
from reportgen.structure.simulate import Atom

# Where the heavy atoms do not fix a hydrogen, PyMOL's choice is arbitrary, and so no evidence against a bond.
FREE_HYDROGENS = {"OG", "OG1", "OH", "NZ", "ND1", "NE2"}
COMPLEXES = {"1BRS": ("A", "D"), "1VFB": ("A,B", "C"), "1CHO": ("E,F,G", "I"), "1CBW": ("G", "H")}


def named(text, sides, kind):
    """The product's bonds of one kind: {(chain, number, atom) of each end: distance}."""
    found = scan(peptides.interface(text, *sides))

    def end(position, atom):
        return found.estimates[position].chain, found.estimates[position].number, atom

    return {
        (end(b.first, b.first_atom), end(b.second, b.second_atom)): b.distance
        for b in found.bonds
        if b.kind == kind
    }


@pytest.fixture(scope="module", params=COMPLEXES)
def real(request, shared, tmp_path_factory):
    """A complex's text and sides, and biotite's atoms after PyMOL has added hydrogens and found the bonds."""
    pdb = pytest.importorskip("biotite.structure.io.pdb")
    if not shutil.which("pymol"):
        pytest.skip("needs PyMOL")
    folder = tmp_path_factory.mktemp("bonds")
    text = gzip.decompress((shared / f"data/alanine/structures/{request.param}.pdb.gz").read_bytes()).decode()
    (folder / "in.pdb").write_text(text)
    script = "load in.pdb; h_add elem N+O; set pdb_conect_all, on; save out.pdb"
    subprocess.run(
        ["pymol", "-cq", "-d", script], cwd=folder, check=True, capture_output=True, env={"PATH": "/usr/bin"}
    )
    atoms = pdb.PDBFile.read(folder / "out.pdb").get_structure(model=1, include_bonds=True)
    return text, COMPLEXES[request.param], atoms


def across(atoms, sides, pairs):
    """Those pairs of biotite's atoms that join the sides, in the form of `named`."""
    first, second = (np.isin(atoms.chain_id, side.split(",")) for side in sides)
    turned = [(i, j) for pair in pairs for i, j in (pair, pair[::-1]) if first[i] and second[j]]
    return {
        tuple((atoms.chain_id[k], atoms.res_id[k], atoms.atom_name[k]) for k in pair): float(
            np.linalg.norm(atoms.coord[pair[0]] - atoms.coord[pair[1]])
        )
        for pair in turned
    }


def test_hydrogen_bonds_are_those_of_baker_and_hubbard(real):
    from biotite.structure import hbond

    text, sides, atoms = real
    ours = named(text, sides, "hydrogen bond")

    def theirs(**limits):
        triples = hbond(atoms, donor_elements=("N", "O"), acceptor_elements=("N", "O"), **limits)
        return across(atoms, sides, triples[:, [0, 2]].tolist())

    # biotite lets any nitrogen accept, though only histidine's can.
    usual = {ends: d for ends, d in theirs().items() if any(atom[0] == "O" for _, _, atom in ends)}
    assert len(usual) >= 5
    assert len(usual.keys() & ours.keys()) >= 0.85 * len(usual)  # it also takes partners behind an atom
    assert all(ours[ends] == pytest.approx(usual[ends], abs=0.006) for ends in usual.keys() & ours.keys())
    fixed = {ends for ends in ours if not {atom for _, _, atom in ends} & FREE_HYDROGENS}
    assert fixed <= theirs(cutoff_dist=3.0, cutoff_angle=100).keys()


def test_salt_bridges_are_the_nearest_opposite_charges(real):
    text, sides, atoms = real
    side_chain = ~np.isin(atoms.atom_name, ["N", "O"])
    basic = np.isin(atoms.res_name, ["LYS", "ARG"]) & (atoms.element == "N") & side_chain
    acidic = np.isin(atoms.res_name, ["ASP", "GLU"]) & (atoms.element == "O") & side_chain
    for end in atoms[atoms.atom_name == "OXT"]:
        acidic |= (
            (atoms.chain_id == end.chain_id)
            & (atoms.res_id == end.res_id)
            & np.isin(atoms.atom_name, ["O", "OXT"])
        )
    pairs = across(atoms, sides, [(i, j) for i in np.flatnonzero(basic) for j in np.flatnonzero(acidic)])
    nearest = {(a[:2], b[:2]): (a, b) for a, b in sorted(pairs, key=pairs.get, reverse=True)}
    expected = {ends: pairs[ends] for ends in nearest.values() if pairs[ends] <= 4}
    assert named(text, sides, "salt bridge") == pytest.approx(expected, abs=0.006)


def test_disulfides_are_the_sulfur_bonds_that_pymol_draws(real):
    text, sides, atoms = real
    bonded = [pair for pair in atoms.bonds.as_array()[:, :2].tolist() if set(atoms.element[pair]) == {"S"}]
    expected = across(atoms, sides, bonded)
    assert len(expected) == (1 if sides == ("G", "H") else 0)  # two pieces of chymotrypsin
    assert named(text, sides, "disulfide") == pytest.approx(expected, abs=0.006)


def facing(first, second, distance, turn=0):
    """Two residues of `peptides.dimer`, each given as (number, tip, atom behind it). The tips face each other
    at this distance, until the second residue is turned about its tip."""

    def aimed(number, tip, behind, name):
        atoms = [a for a in peptides.chain(peptides.dimer(), "A") if a.number == number]
        at = {a.name: np.array(a.xyz) for a in atoms}
        ahead = at[tip] - np.mean([at[one] for one in behind.split()], axis=0)
        axes = np.linalg.svd(ahead[None])[2]
        axes[0] = ahead / np.linalg.norm(ahead)
        axes[2] *= np.linalg.det(axes)
        return [Atom(a.name, a.residue, name, number, tuple(axes @ (at[a.name] - at[tip]))) for a in atoms]

    cos, sin = np.cos(np.radians(180 + turn)), np.sin(np.radians(180 + turn))
    turned = peptides.moved(
        aimed(*second, "B"), np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]), [distance, 0, 0]
    )
    return peptides.pdb(aimed(*first, "A") + turned)


ASP, LYS, TRP, SER, CYS = (
    (2, "OD1", "CG"),
    (4, "NZ", "CE"),
    (9, "NE1", "CD1 CE2"),
    (11, "OG", "CB"),
    (17, "SG", "CB"),
)


@pytest.mark.parametrize(
    ("first", "second", "distance", "turn", "kinds"),
    [
        (ASP, SER, 2.8, 0, ["hydrogen bond"]),
        (ASP, SER, 2.8, 70, ["hydrogen bond"]),
        (ASP, SER, 2.8, 100, []),
        (ASP, SER, 3.6, 0, []),
        (ASP, TRP, 2.9, 40, ["hydrogen bond"]),
        (ASP, TRP, 2.9, 70, []),
        (ASP, ASP, 2.8, 0, []),
        (LYS, TRP, 2.8, 0, []),
        (ASP, LYS, 2.8, 0, ["hydrogen bond", "salt bridge"]),
        (ASP, LYS, 3.9, 0, ["salt bridge"]),
        (ASP, LYS, 4.1, 0, []),
        (CYS, CYS, 2.05, 70, ["disulfide"]),
        (CYS, CYS, 3.6, 70, []),
    ],
)
def test_a_bond_needs_the_right_atoms_distance_and_direction(first, second, distance, turn, kinds):
    found = scan(peptides.interface(facing(first, second, distance, turn)))
    between_tips = [b for b in found.bonds if (b.first_atom, b.second_atom) == (first[1], second[1])]
    assert [(b.kind, b.distance, b.lost_by) for b in between_tips] == [
        (kind, distance, [0, 1]) for kind in kinds
    ]


def test_the_cysteines_of_a_disulfide_across_the_interface_get_no_estimate():
    found = scan(peptides.interface(facing(CYS, CYS, 2.05, 70)))
    assert [(one.note, one.ddg, one.hot_spot) for one in found.estimates] == [("disulfide", None, False)] * 2
