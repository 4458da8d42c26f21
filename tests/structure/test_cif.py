"""All of the CIF 1.1 syntax, against gemmi."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from peptides import changed, cif, dimer, pdb, read

from reportgen.structure.io.cif import Table, read_blocks

DIMER = dimer()
CLEAN = cif(DIMER)
TAGS = re.findall(r"_atom_site\.\S+", CLEAN)
DECOY = "loop_\n_atom_site.id\n_atom_site.Cartn_x\n1 2\n"
FORMS = {
    "capitals": re.sub(r"(?m)^(data_|loop_|_\S+)", lambda found: found[0].upper(), CLEAN),
    "one line": " ".join(CLEAN.replace("#\n", "").split()),
    "a value to a line": "\n".join(CLEAN.split()),
    "tabs and indentation": CLEAN.replace(" ", "\t").replace("\n", "\n  "),
    "comments among the tags": CLEAN.replace("\n_atom", " # loop_ _x.y 'z\n\n_atom"),
    "every value quoted": re.sub(
        r"(?m)^ATOM.*", lambda row: re.sub(r"[^\s?.]\S*", r"'\g<0>'", row[0]), CLEAN
    ),
    "a text field as a value": CLEAN.replace(" SG ", "\n;SG\n; "),
    "a table inside a text field": cif(DIMER, header=f"_struct.title\n;\ndata_x\n{DECOY};\n"),
    "a table inside quotes": cif(DIMER, header="_struct.title 'loop_ _atom_site.id it's'\n"),
    "a table inside a save frame": cif(DIMER, header=f"save_x\n{DECOY}save_\n"),
    "an item on the last row's line": CLEAN.removesuffix("\n#\n") + " _struct.title x\n",
    "a block before": f"data_first\n_struct.title x\n{CLEAN}",
    "a block after": f"{CLEAN}data_second\n{DECOY}",
    "a global block": f"global_\n_struct.title x\n{CLEAN}",
    "a version line": f"#\\#CIF_1.1\n\n{CLEAN}",
    "stop_ after a loop": f"{CLEAN}stop_\n",
    "standard uncertainties": re.sub(r"(\.\d{3}) ", r"\1(12) ", CLEAN),
    "signs and exponents": re.sub(r" (\d+\.\d{3})(?= )", r" +\1E+00", CLEAN),
    "marks inside bare values": cif(DIMER, header="_struct.title a#b'c;d_e\n_struct.x ;y\n"),
    "no last line end": CLEAN.removesuffix("\n#\n"),
}


@pytest.mark.parametrize("form", FORMS)
def test_any_syntax_gives_the_same_structure(form):
    structure, clean = read(FORMS[form]), read(pdb(DIMER))
    np.testing.assert_array_equal(structure.xyz, clean.xyz)
    assert structure.identify() == clean.identify() and list(structure.kind) == list(clean.kind)


@pytest.mark.parametrize("form", FORMS)
def test_gemmi_accepts_each_form_and_finds_the_same_atoms(form):
    gemmi = pytest.importorskip("gemmi")
    document = gemmi.cif.read_string(FORMS[form])
    column = next(filter(len, (block.find_values("_atom_site.Cartn_y") for block in document)))
    assert [gemmi.cif.as_number(gemmi.cif.as_string(value)) for value in column] == pytest.approx(
        read(FORMS[form]).xyz[:, 1].tolist()
    )


def test_one_atom_may_be_written_without_a_loop():
    row = re.search(r"ATOM.*", CLEAN)[0].split()
    structure = read("data_x\n" + "".join(f"{tag} {value}\n" for tag, value in zip(TAGS, row)) + "#\n")
    assert structure.identify() == [("A", 1, "", "MET")]


def test_a_fault_in_a_table_that_is_not_used_does_no_harm():
    assert len(read(cif(DIMER, header="_struct.title 'never closed\nloop_\n_a.x\n_a.y\n1 2 3\n"))) == len(
        DIMER
    )


def test_a_name_may_hold_a_blank():
    assert read(cif(changed(DIMER, {"chain": "B"}, chain="b 2"))).chains == ("A", "b 2")


PIECES = st.sampled_from([*"ab1_#;'\" \t\n", "loop_", "data_", "save_", "_t.a"])
VALUES = st.lists(PIECES, min_size=1, max_size=5).map("".join).filter(str.strip)


@settings(max_examples=200)
@given(st.lists(st.tuples(VALUES, VALUES), min_size=1, max_size=4), st.randoms())
def test_values_equal_gemmis_however_they_are_quoted(rows, random):
    gemmi = pytest.importorskip("gemmi")

    def written(value):
        forms = [f"{q}{value}{q}" for q in "'\"" if not re.search(rf"{q}[\s#]|\n", value)]
        if re.fullmatch(r"[ab1]\S*", value):
            forms.append(value)
        text_field = "\n;" + value.replace("\n;", "\n ;") + "\n;"
        return random.choice([*forms, text_field]) + random.choice([" ", "\t", "\n", " # it's _a.b\n"])

    text = "data_x\nloop_ _t.a\n_T.B " + "".join(written(value) for row in rows for value in row)
    text += f"_u.c {written(rows[0][0])}"
    [ours], theirs = read_blocks(text.encode()), gemmi.cif.read_string(text)[0]
    for category, item in ("ta", "tb", "uc"):
        expected = [gemmi.cif.as_string(value) for value in theirs.find_values(f"_{category}.{item}")]
        assert Table(ours, category).values(item) == [re.sub(r"\s", " ", value.strip()) for value in expected]
