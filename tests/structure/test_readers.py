"""Files as users bring them give the same structure as clean ones, or an error that names the cause."""

import gzip
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from peptides import (
    WATER,
    chain,
    changed,
    cif,
    cif_assembly,
    dimer,
    interface,
    lines,
    models,
    pdb,
    read,
    shifted,
)

from reportgen import InputError, read_structure
from reportgen.core.files import bundled
from reportgen.structure import simulate
from reportgen.structure.io import names
from reportgen.structure.io.readers import parse_structure
from reportgen.structure.physics.hydrogens import build_sites
from reportgen.structure.simulate import Atom, biomt, moved, peptide, positions, pushed, turn

DIMER = dimer()
A, B = chain(DIMER, "A"), chain(DIMER, "B")
STAY = (np.eye(3), [0, 0, 0])
TURNED = moved(A, turn(180), [0, 0, 0])
HALF_TURN = (turn(180).round(), (positions(pushed(A, TURNED)) - positions(TURNED))[0].round(3))


def assert_same(structure, atoms=DIMER):
    assert list(structure.atom_name) == [atom.name for atom in atoms]
    np.testing.assert_allclose(structure.xyz, positions(atoms), atol=6e-4)
    clean = read(pdb(atoms))
    for field in ("kind", "residue", "chain"):
        np.testing.assert_array_equal(getattr(structure, field), getattr(clean, field))


def each_line(text, edit):
    return "".join(f"{edit(line) if line.startswith('ATOM') else line}\n" for line in text.splitlines())


def with_hydrogens(name):
    return [b for a in DIMER for b in ([a, a._replace(name=name, xyz=(1, 2, 3))] if a.name == "CB" else [a])]


def selenium(record):
    atoms = changed(DIMER, {"name": "SD"}, name="SE")
    return changed(atoms, {"residue": "MET"}, residue="MSE", record=record)


def in_residue(atoms, number, name="A"):
    return [atom for atom in atoms if (atom.chain, atom.number) == (name, number)]


def alternate(atoms, label, occupancy, shift=0):
    return changed(shifted(atoms, [shift, 0, 0]), {}, alternate=label, occupancy=occupancy)


def replacing(first, last, atoms):
    return [a for a in A if a.number < first] + atoms + [a for a in A if a.number > last] + B


STRETCH = [atom for atom in A if 4 <= atom.number <= 6]
LYSINE = in_residue(A, 4)
SERINE = changed(LYSINE[:5], {}, residue="SER")
FREE_GLYCINE = changed(shifted(peptide("G", "A"), [0, 25, 0]), {}, number=200, record="HETATM")
DNA = [Atom(name, "DA", "D", 1, (k, 20, 0)) for k, name in enumerate(["P", "O5'", "C1'", "N9", "O2"])]
CALCIUM = Atom("CA", "CA", "A", 300, (0, 0, 25), record="HETATM")
SAME = {
    "clean": pdb(DIMER),
    "mmCIF": cif(DIMER),
    "isoleucine CD": pdb(changed(DIMER, {"residue": "ILE", "name": "CD1"}, name="CD")),
    "HID": pdb(changed(DIMER, {"residue": "HIS"}, residue="HID")),
    "HSD": pdb(changed(DIMER, {"residue": "HIS"}, residue="HSD")),
    "CYX": pdb(changed(DIMER, {"residue": "CYS"}, residue="CYX")),
    "ASH": pdb(changed(DIMER, {"residue": "ASP"}, residue="ASH")),
    "four-letter name": pdb(changed(DIMER, {"residue": "LYS"}, residue="LYSH")),
    "MSE as HETATM": pdb(selenium("HETATM")),
    "MSE as ATOM, mmCIF": cif(selenium("ATOM")),
    "MSE listed after the chains": pdb(sorted(selenium("HETATM"), key=lambda atom: atom.record)),
    "all HETATM": pdb(changed(DIMER, {}, record="HETATM")),
    "hydrogens": pdb(with_hydrogens("HB2")),
    "hydrogen 1HB": pdb(with_hydrogens("1HB")),
    "hydrogens at the end": pdb(DIMER + [a for a in with_hydrogens("HB2") if a.name == "HB2"]),
    "water, ligands and DNA": pdb([*A, *FREE_GLYCINE, CALCIUM, WATER, *DNA, *B]),
    "the same in mmCIF": cif([*A, *FREE_GLYCINE, CALCIUM, WATER, *DNA, *B]),
    "water after END": pdb(DIMER, "HEADER\n") + lines([WATER]),
    "lines end after the coordinates": each_line(pdb(DIMER), lambda line: line[:54]),
    "old text in columns 73-80": each_line(pdb(DIMER), lambda line: f"{line[:72]}1ABC 123"),
    "names flush left": each_line(pdb(DIMER), lambda line: f"{line[:12]}{line[13:16]} {line[16:]}"),
    "four decimals": each_line(pdb(DIMER), lambda s: f"{s[:30]}{float(s[30:38]):8.4f}"[:38] + s[38:]),
    "segments for chains": each_line(pdb(DIMER), lambda s: f"{s[:21]} {s[22:72]}PRO{s[21]}"),
    "TER between unnamed chains": "TER\n".join(lines(changed(c, {}, chain="")) for c in (A, B)),
    "two files joined": pdb(A) + pdb(changed(B, {}, chain="A")),
    "a chain in two parts": pdb(A[:8] + B + A[8:]),
    "MASTER but no END": f"HEADER\n{lines(DIMER)}MASTER",
    "a header, waters and no END": f"HEADER\n{lines(DIMER)}TER\n{lines([WATER])}",
    "no END": lines(DIMER).rstrip(),
    "Windows line ends": pdb(DIMER).replace("\n", "\r\n"),
    "old Mac line ends": cif(DIMER).replace("\n", "\r"),
    "no-break spaces": cif(DIMER).replace(" ", "\xa0"),
    "byte-order mark": "\ufeff" + pdb(DIMER),
    "accents in a remark": pdb(DIMER, "REMARK   2 RESOLUTION 1.8 Å\n"),
    "insertion codes": pdb(
        [a._replace(number=52, insertion=" ABCDEFGHIJKLMNOPQRST"[a.number - 1]) for a in DIMER]
    ),
    "negative, falling numbers": pdb([a._replace(number=5 - a.number) for a in DIMER]),
    "only alternates": pdb(replacing(4, 4, alternate(LYSINE, "B", 0.5))),
    "the likelier alternate": pdb(
        replacing(4, 4, alternate(LYSINE, "A", 0.3, 1) + alternate(LYSINE, "B", 0.7))
    ),
    "tied alternates": cif(replacing(4, 4, alternate(LYSINE, "B", 0.5) + alternate(LYSINE, "A", 0.5, 1))),
    "alternates of two types": pdb(
        replacing(4, 4, alternate(SERINE, "A", 0.4, 1) + alternate(LYSINE, "B", 0.6))
    ),
    "two types on one backbone": cif(
        replacing(4, 4, SERINE[:4] + alternate(SERINE[4:], "A", 0.4, 1) + alternate(LYSINE[4:], "B", 0.6))
    ),
    "a stretch per label": pdb(
        replacing(4, 6, alternate(STRETCH, "A", 0.2, 1) + alternate(STRETCH, "B", 0.8))
    ),
    "a repeated atom": pdb(replacing(4, 4, LYSINE + shifted(LYSINE[-1:], [1, 0, 0]))),
    "an ensemble": models(DIMER, shifted(DIMER, [0.5, 0, 0])),
    "an ensemble in mmCIF": cif(DIMER, shifted(DIMER, [0.5, 0, 0])),
    "an NMR ensemble, not superposed": models(
        DIMER, shifted(DIMER, [90, 0, 0]), header="EXPDTA    SOLUTION NMR\n"
    ),
    "frames between END lines": pdb(DIMER) * 3,
    "mmCIF with comments and wrapped rows": cif(DIMER).replace(" CA ", " # it's a note\n  'CA'\n"),
    "mmCIF after a text field": cif(DIMER, header="_struct.title\n;See _atom_site.id\n;\n"),
    "mmCIF with exponents": re.sub(r"(\.\d{3}) ", r"\1e0 ", cif(DIMER)),
    "mmCIF without author's columns": cif(DIMER).replace("auth_", "other_"),
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_structure_in_another_form(form):
    assert_same(read(SAME[form]))


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
def test_encodings_and_gzip_whatever_the_name(tmp_path, encoding):
    (tmp_path / "model.txt").write_bytes(gzip.compress(SAME["accents in a remark"].encode(encoding)))
    assert_same(read_structure(tmp_path / "model.txt"))


@pytest.mark.parametrize("first, second", [("OT1", "OT2"), ("OC1", "OC2")])
def test_terminal_oxygens_under_other_names(first, second):
    usual = [*DIMER, DIMER[-1]._replace(name="OXT", xyz=(9, 1, 17))]
    renamed = changed(usual, {"chain": "B", "number": 11, "name": "O"}, name=first)
    assert_same(read(pdb(changed(renamed, {"name": "OXT"}, name=second))), usual)


@pytest.mark.parametrize(
    "name, charge, stated",
    [
        ("HIE", 0, "proton on NE2"),
        ("HSE", 0, "proton on NE2"),
        ("HIP", 1, "charge +1"),
        ("HSP", 1, "charge +1"),
    ],
)
def test_histidine_names_choose_the_charges(name, charge, stated):
    structure = read(pdb(changed(peptide("AHA", "A"), {"residue": "HIS"}, residue=name)))
    assert build_sites(structure).charge.sum() == pytest.approx(charge)
    assert structure.sequences == ["AHA"] and structure.identify()[1] == ("A", 2, "", name)
    assert any(what.startswith(name) and stated in what for what in structure.counts)


def test_a_bare_file_may_lack_its_last_side_chain():
    assert_same(read(lines(DIMER[:-1])), DIMER[:-1])


def test_neighbours_with_one_name_and_number_are_still_two_residues():
    atoms = [atom for atom in peptide("AGGGGKK", "A") if atom.number != 3]
    assert_same(read(pdb(changed(atoms, {}, number=7))), atoms)


def test_a_modified_residue_stays_when_it_is_bonded_only_to_an_alternate_that_goes():
    atoms = changed(peptide("SG", "A"), {"number": 1}, residue="SEP", record="HETATM")
    glycine = in_residue(atoms, 2)
    text = pdb(in_residue(atoms, 1) + alternate(glycine, "A", 0.4) + alternate(glycine, "B", 0.6, 9))
    assert read(text).sequences == ["SG"]


def test_what_is_left_out_is_counted():
    atoms = [*selenium("HETATM")[1:], *FREE_GLYCINE, WATER, *DNA]
    assert read(pdb([atoms[0]._replace(name="1HB"), atoms[0]._replace(name="XX"), *atoms])).counts == {
        "chains": 2,
        "residues": 31,
        "atoms": len(DIMER) - 1,
        "missing heavy atoms": 1,
        "hydrogens left out": 1,
        "unknown or repeated atoms left out": 1,
        "GLY left out": 1,
        "waters left out": 1,
        "nucleotides left out": 1,
        "MSE read as MET": 2,
    }


def test_a_parent_comes_from_the_file_then_the_table_then_alanine():
    def renamed(name):
        return changed(peptide("GSG", "A"), {"residue": "SER"}, residue=name, record="HETATM")

    modified = "".join(
        f"_pdbx_struct_mod_residue.{x}\n" for x in ("label_comp_id A1XYZ", "parent_comp_id SER")
    )
    assert read(pdb(renamed("SEP"), "MODRES 1ABC SEP A    2  THR\n")).sequences == ["GTG"]
    assert read(cif(renamed("A1XYZ"), header=modified)).sequences == ["GSG"]
    assert read(pdb(renamed("SEP"))).sequences == ["GSG"]
    assert read(pdb(renamed("XYZ"))).sequences == ["GAG"]


def test_insertion_codes_and_long_chain_names_are_reported_whole():
    assert [label[1:3] for label in read(SAME["insertion codes"]).identify()[:3]] == [
        (52, ""),
        (52, "A"),
        (52, "B"),
    ]
    long_names = changed(A, {}, chain="PRT01") + changed(B, {}, chain="PRT02")
    assert read(cif(long_names)).chains == ("PRT01", "PRT02")
    assert read(each_line(pdb(DIMER), lambda line: f"{line[:20]}x{line[21:]}")).chains == ("xA", "xB")


COPY = changed(moved(A, *HALF_TURN), {}, chain="B")
ASSEMBLIES = {
    "BIOMT": (pdb(A + B, biomt([STAY, HALF_TURN])), 1),
    "the second BIOMT": (pdb(A, biomt([STAY]) + biomt([STAY, HALF_TURN], number=2)), 2),
    "operators": (cif(A + B, header=cif_assembly([STAY, HALF_TURN], "1,2")), 1),
    "a product of operators": (
        cif(
            A,
            header=cif_assembly(
                [STAY, HALF_TURN, (turn(90), [1, 0, 0]), (turn(-90), [0, 1, 0])], "(1-2)(3)(4)"
            ),
        ),
        1,
    ),
    "models": (models(A, changed(COPY, {}, chain="A")), None),
    "models, when asked for": (models(A, changed(COPY, {}, chain="A")), 1),
    "mmCIF models": (cif(A, changed(COPY, {}, chain="A")), None),
}


@pytest.mark.parametrize("form", ASSEMBLIES)
def test_the_copies_of_an_assembly_are_partners(form):
    text, number = ASSEMBLIES[form]
    assert_same(read(text, number), A + COPY)
    pair = interface(text, "A", "A-2", number)
    assert pair.contact_count and pair.homomer


BROKEN = {
    "empty": ("", "no ATOM records"),
    "a web page": ("<html>Not found</html>\n", "no ATOM records"),
    "only water": (pdb([WATER]), "no protein chain"),
    "cut inside the coordinates": (pdb(DIMER)[: 79 * 100 + 50], "line 101: .*truncated"),
    "cut after the coordinates": (pdb(DIMER)[: 79 * 100 + 58], "truncated"),
    "cut in the record name": (pdb(DIMER)[: 79 * 100 + 2], "truncated"),
    "cut between lines": ("HEADER\n" + lines(DIMER[:200]), "truncated"),
    "cut inside a residue": (lines(DIMER[:-3]), "truncated"),
    "shifted columns": (pdb(DIMER).replace("ATOM      3", "ATOM         3"), "line 3: .*coordinates"),
    "an indented record": (pdb(DIMER).replace("ATOM      3", " ATOM      3"), "line 3: .*column 1"),
    "mmCIF with a value too many": (cif(DIMER).replace("ATOM 3 ", "ATOM 3 x "), "line 23: .*whole rows"),
    "not a number": (pdb(changed(DIMER, {"name": "SG"}, xyz=(np.nan, 0, 0))), "coordinates"),
    "mmCIF cut in a row": (cif(DIMER)[:-30], "truncated"),
    "mmCIF cut between rows": (cif(DIMER, header="_entity_poly_seq.num 1\n#\n")[:-2], "truncated"),
    "mmCIF cut before the atoms": (cif(DIMER)[:100], "no atoms"),
    "mmCIF with a tag run into loop_": (cif(DIMER).replace("loop_\n", "loop_"), "truncated or damaged"),
    "mmCIF with an open quote": (cif(DIMER).replace(" SG ", " 'SG "), "line .*never closed"),
    "mmCIF without coordinates": (cif(DIMER).replace("Cartn_y", "fract_y"), "lacks the column"),
    "mmCIF with an unknown coordinate": (
        cif(DIMER).replace(f" {A[2].xyz[0]:.3f} ", " ? "),
        "line 23: .*coord",
    ),
}


@pytest.mark.parametrize("form", BROKEN)
def test_a_broken_file_gets_an_error_with_file_and_cause(tmp_path, form):
    text, cause = BROKEN[form]
    (tmp_path / "model.pdb").write_text(text)
    with pytest.raises(InputError, match=f"model.pdb.*{cause}"):
        read_structure(tmp_path / "model.pdb")


@pytest.mark.parametrize(
    "text, number, cause",
    [
        (ASSEMBLIES["BIOMT"][0], 2, "no assembly 2. It describes 1"),
        (pdb(DIMER), 2, "no assembly 2"),
        (ASSEMBLIES["BIOMT"][0].replace("BIOMT3   2", "x"), 1, "incomplete"),
        (pdb(A, biomt([STAY], "Z")), 1, "none of its chains"),
        (pdb(A, biomt([(np.zeros((3, 3)), [0, 0, 0])])), 1, "not a rotation"),
        (cif(A, header=cif_assembly([STAY], "1,7")), 1, "does not list"),
    ],
    ids=range(6),
)
def test_an_assembly_that_cannot_be_built(text, number, cause):
    with pytest.raises(InputError, match=cause):
        read(text, number)


@settings(max_examples=200)
@given(
    st.sampled_from([text for text, _ in ASSEMBLIES.values()] + [SAME["two types on one backbone"]]),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 90), st.binary(max_size=4)), max_size=4),
)
def test_damage_gives_a_structure_or_an_input_error(text, edits):
    content = text.encode()
    for place, length, inserted in edits:
        at = int(place**3 * len(content))
        content = content[:at] + inserted + content[at + length :]
    try:
        structure = parse_structure(content, 1)
    except InputError as error:
        assert error.cause
    else:
        assert np.isfinite(structure.xyz).all() and len(structure.identify()) == structure.residue[-1] + 1


def test_every_spelling_of_an_atom_finds_its_slot():
    for kind, spellings in enumerate(names.SPELLINGS):
        for form in ("{}", "{:4}", " {:3}", "{:>4}"):
            written = np.array([form.format(name) for name in [*spellings, "H", "XX"]], "S4")
            assert list(names.slots_of(written, np.full(len(written), kind))) == [*spellings.values(), -1, -1]


def test_the_bundled_complexes_are_what_the_generator_writes():
    for name, atoms in simulate.complexes().items():
        assert_same(read_structure(bundled(f"simulated_structures/{name}")), atoms)


def test_annotations_follow_their_atoms_and_residues_through_a_selection():
    structure = read(pdb([WATER, *DIMER])).annotate_atoms(height=positions(DIMER)[:, 2])
    second = structure.annotate_residues(serial=np.arange(31)).select(["B"])
    np.testing.assert_array_equal(second.atoms.height, positions(B)[:, 2])
    assert list(second.residues.serial) == list(range(20, 31)) and "serial" not in structure.residues
    assert second.atoms.record[0] == 1 + len(A) and second.source.residues.name[0] == "HOH"
    assert list(second.source.residues.name[second.residues.position]) == list(second.residues.name)
    with pytest.raises(ValueError, match="one length"):
        structure.annotate_atoms(height=np.zeros(3))
