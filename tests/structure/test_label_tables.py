import numpy as np
import peptides
import pytest
from conftest import ROOT

from reportgen.core.cache import Cache
from reportgen.core.errors import InputError
from reportgen.core.workers import Workers
from reportgen.structure.classification import classifier, descriptors, labelled
from reportgen.structure.classification.label_table import LabelTable
from reportgen.structure.parameters import LETTERS
from reportgen.structure.simulate import peptide, pushed, ring_in_a_crystal


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Six pairs of helices. A chain of pair 1 is a relative of one of pair 0, with no five residues alike."""
    folder, rng = tmp_path_factory.mktemp("private") / "structures", np.random.default_rng(0)
    folder.mkdir()
    sequences = [["".join(rng.choice(list(LETTERS), 44)) for _ in "AB"] for _ in range(6)]
    sequences[1][0] = "".join(
        letter if k % 4 else "AS"[letter == "A"] for k, letter in enumerate(sequences[0][0])
    )
    for k, (a, b) in enumerate(sequences):
        first = peptide(a, "A")
        (folder / f"1x0{k}.pdb").write_text(peptides.pdb(first + pushed(first, peptide(b, "B"))))
    (folder / "1rng.pdb").write_text(ring_in_a_crystal())
    return folder


@pytest.fixture
def read(folder, tmp_path):
    def read(*lines, structures=folder):
        (tmp_path / "labels.csv").write_text("\n".join(lines))
        return labelled.from_structures(tmp_path / "labels.csv", structures, Workers(), Cache())

    return read


def families_of(read, names):
    rows = (f"1x0{k},A:B,obligate,{name}" for k, name in enumerate(names))
    return read("pdb_id,chains,label,family", *rows).about["family"]


def test_eppics_words_are_labels(tmp_path):
    (tmp_path / "labels.csv").write_text("pdb_id,chains,label\n1x00,A:B,xtal\n1x01,A:B,Bio\n")
    assert LabelTable(tmp_path / "labels.csv").labels() == ["crystal", "biological"]


BAD_ROWS = {
    "1x02,A:Z,obligate,": "1x02.pdb: has no protein chain 'Z'",
    "9zzz,A:B,obligate,": "no file .*9zzz.cif.gz.*reportgen fetch",
    "1.00E+96,A:B,obligate,": "not a PDB id",
    "1x00,B:A,transient,": "repeats the interface of line 2",
    "1x03,AB,obligate,": "two groups of chains",
    "1x04,A:B,strong,": "'strong' .* not understood",
    "1x05,A:B,,": "column 'label' is empty",
    ",A:B,obligate,": "names no structure",
    "1rng,A:A-2,obligate,first": "not the number of an assembly",
    "1rng,A:A-2,obligate,7": "no assembly 7",
    "1x01,A:B,obligate,#REF!": "spreadsheet's error",
}


@pytest.mark.parametrize("row", BAD_ROWS)
def test_a_bad_row_is_named(read, row):
    with pytest.raises(InputError, match=f"labels.csv, line 3: .*{BAD_ROWS[row]}"):
        read("pdb_id,chains,label,assembly", "1x00,A:B,obligate,", row)


def test_all_bad_rows_are_named_at_once_and_in_order(read):
    expected = "".join(f"\n  line {line}: .*{message}.*" for line, message in enumerate(BAD_ROWS.values(), 3))
    with pytest.raises(InputError, match=f"has {len(BAD_ROWS)} problems:{expected}$"):
        read("pdb_id,chains,label,assembly", "1x00,A:B,obligate,", *BAD_ROWS)


def test_fetching_names_all_bad_ids(tmp_path):
    (tmp_path / "ids.csv").write_text("pdb_id,chains\n1brs,A:D\n1.00E+96,A:B\nbarnase,A:B\n")
    with pytest.raises(InputError, match="line 3: .*\n  line 4: "):
        labelled.pdb_ids(tmp_path / "ids.csv")


def test_an_interface_can_lie_in_an_assembly(read):
    header = "pdb_id,chains,label"
    found = read(header, "1rng,A:A-2,Biological", "1rng,A:B,crystal contact")
    assert found.labels.tolist() == ["biological", "crystal"]
    assert found.homomer.tolist() == [True, False]
    assert found.descriptors[0]["open_ended"] == 0
    assert read(f"{header},assembly", "1rng,A:A-2,obligate,1").descriptors == found.descriptors[:1]


def test_families_are_found_by_alignment(read):
    assert families_of(read, [""] * 4) == ["f1", "f1", "f2", "f3"]


def test_names_that_differ_in_case_are_one_family_and_complete_names_are_trusted(read):
    assert families_of(read, ["Fab", "Antibody", "antibody ", "ANTIBODY"]) == ["Fab", *["Antibody"] * 3]


@pytest.mark.parametrize("missing", ["", "NA", "n/a", "#N/A", "-", "None"])
def test_a_missing_family_is_no_family_and_the_other_names_stay(read, missing):
    names = ["kinase", missing, missing, missing, "f1", "Ras"]
    assert families_of(read, names) == ["kinase", "kinase", "f2", "f3", "f1", "Ras"]


def test_no_folder_above_the_structures_is_published(read, folder, tmp_path):
    (tmp_path / "inner").mkdir()
    for copy in (tmp_path / "inner/1x00.pdb", tmp_path / "1x00.pdb"):
        copy.write_bytes((folder / "1x02.pdb").read_bytes())
    climbing = f"../{folder.parent.name}/structures/1x01.pdb"
    files = [folder / "1x00.pdb", climbing, "inner/1x00.pdb", "1x00.pdb"]
    found = read("file,chains,label", *(f"{file},A:B,obligate" for file in files), structures=tmp_path)
    assert found.about["file"] == ["1x00.pdb~2", "1x01.pdb", "inner/1x00.pdb", "1x00.pdb"]
    for local in ("/home/me/1x01.pdb", r"C:\me\1x01.pdb", r"..\me\1x01.pdb", "~/me/1x01.pdb"):
        (tmp_path / "features.tsv").write_text(found.table().to_tsv().replace("1x01.pdb", local))
        assert labelled.from_features(tmp_path / "features.tsv").about["file"] == found.about["file"]


def test_a_feature_table_of_the_first_release_still_gives_a_model(read, tmp_path):
    found = read(
        "pdb_id,chains,label", *(f"1x0{k},A:B,{['obligate', 'transient'][k % 2]}" for k in range(2, 6))
    )
    names = classifier.load(ROOT / "tests/stored/interface_model_1.json").obligate.descriptors
    columns = [column for name in names for column in descriptors.columns_of(name)]
    old = found._replace(
        descriptors=[{column: row[column] for column in columns} for row in found.descriptors]
    )
    (tmp_path / "features.tsv").write_text(old.table().to_tsv().replace("hydrophobic", "greasy"))
    again = labelled.from_features(tmp_path / "features.tsv")
    assert again.descriptors == old.descriptors
    assert set(classifier.fit(*again.training_set()).obligate.descriptors) == set(names)
