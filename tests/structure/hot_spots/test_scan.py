"""Unusual residues, homomers, and the table of `hotspots`."""

import csv
import io

import numpy as np
import peptides
import predictors
import pytest

import reportgen
from reportgen.core.files import bundled
from reportgen.structure.hot_spots import measured, model, residues
from reportgen.structure.hot_spots.scan import scan
from reportgen.structure.simulate import STRAND, docked, peptide

SIMULATED = bundled("simulated_structures")


def estimates(atoms, *sides):
    return {
        (one.chain, one.number): one
        for one in scan(peptides.interface(peptides.pdb(atoms), *sides)).estimates
    }


def test_a_side_chain_that_lacks_an_atom_gets_no_estimate():
    atoms = peptides.dimer()
    whole = max((one for one in estimates(atoms).values() if not one.note), key=lambda one: one.contacts)
    atoms.remove([a for a in atoms if (a.chain, a.number) == (whole.chain, whole.number)][-1])
    found = estimates(atoms)[whole.chain, whole.number]
    assert (found.note, found.ddg, found.low, found.hot_spot) == ("incomplete side chain", None, None, False)


@pytest.mark.parametrize(
    ("name", "other", "note"), [("MET", "MSE", ""), ("HIS", "HID", ""), ("MET", "FME", "modified residue")]
)
def test_another_name_is_the_same_residue_unless_it_is_modified(name, other, note):
    atoms = peptide("AMHAMHAMHA", "A")
    atoms += docked(atoms, peptide("LLLLLL", "B", STRAND))
    plain, renamed = estimates(atoms), estimates(peptides.changed(atoms, {"residue": name}, residue=other))
    sites = [site for site, one in plain.items() if one.residue == name]
    assert sites
    assert [(renamed[s].note, renamed[s].ddg) for s in sites] == [
        (note, None if note else plain[s].ddg) for s in sites
    ]


@pytest.fixture
def low_threshold(monkeypatch):
    """Simulated interfaces are too loosely packed to reach the bundled threshold."""
    monkeypatch.setattr(
        f"{scan.__module__}.bundled_model", lambda: model.bundled_model()._replace(threshold=0.5)
    )


def test_alanine_changes_nothing_and_glycine_is_never_hot(low_threshold):
    atoms = peptide("AGAGPGAGAG", "A", STRAND)
    pressed = peptides.shifted(
        peptides.changed(peptide("WWWWWWWW", "A", STRAND), {}, chain="B"), [0, 1.5, 1.5]
    )
    found = scan(peptides.interface(peptides.pdb(atoms + pressed)))
    by_note = {
        note: [one for one in found.estimates if one.note == note]
        for note in ("alanine", "glycine", "proline")
    }
    assert {(one.ddg, one.hot_spot) for one in by_note["alanine"]} == {(0, False)}
    assert max(one.ddg for one in by_note["glycine"]) > found.threshold
    assert not any(one.hot_spot for one in by_note["glycine"])
    assert by_note["proline"][0].ddg > 0


def test_a_homomers_copies_add_up_whatever_their_numbers_and_gaps():
    first = peptide("MDEKIRAHWLSYNQTFCVGP", "A")
    copy = [
        a._replace(chain="B", number=a.number + 100)
        for a in peptides.shifted(first, [0, 6, 6])
        if a.number > 2
    ]
    found = list(estimates(first + copy).values())
    in_gene = [[other.ddg for other in found if other.number % 100 == one.number % 100] for one in found]
    assert max(map(len, in_gene)) == 2
    assert [one.ddg_all_copies for one in found] == pytest.approx(list(map(sum, in_gene)))
    assert {one.ddg_all_copies for one in estimates(peptides.dimer()).values()} == {None}


def test_the_command_lists_each_residue_of_classifys_interfaces_best_first(cli):
    done = cli("hotspots", SIMULATED, "--jobs", 1)
    table = reportgen.hotspots(SIMULATED)
    assert (done.returncode, done.stdout) == (0, table.to_tsv())
    assert table.columns[:8] == [
        "file",
        "chains",
        "chain",
        "number",
        "insertion",
        "residue",
        "ddg",
        "hot_spot",
    ]
    assert table == reportgen.hotspots(SIMULATED, cache=False)
    for called in reportgen.classify(SIMULATED).records():
        rows = table.where(file=called["file"], chains=called["chains"])
        assert set(rows.column("call")) == {called["call"]}
        if called["call"]:
            assert rows.column("ddg") == sorted(rows.column("ddg"), reverse=True)
            assert sum(rows.column("contacts")) == 2 * called["contacts"]


def test_a_file_without_an_interface_gets_a_row_that_says_why(tmp_path, cli):
    (tmp_path / "lone.pdb").write_text(peptides.pdb(peptides.chain(peptides.dimer(), "A")))
    (tmp_path / "broken.pdb").write_text("not a structure\n")
    done = cli("hotspots", tmp_path, "--jobs", 1)
    rows = list(csv.DictReader(io.StringIO(done.stdout), delimiter="\t"))
    assert done.returncode == 1
    assert [(row["status"].split(":")[0], row["ddg"], row["hot_spot"]) for row in rows] == [
        ("error", "", ""),
        ("no interface", "", ""),
    ]


def test_a_crystal_contact_keeps_its_estimates_but_has_no_hot_spots(low_threshold):
    table = reportgen.hotspots(SIMULATED, cache=False)
    real, crystal = table.where(status="ok"), table.where(call="crystal")
    assert any(real.column("hot_spot"))
    assert max(crystal.column("ddg")) > 0.5 and not any(crystal.column("hot_spot"))
    assert set(crystal.column("status")) == {"no hot spots: a crystal contact"}


def test_a_prediction_without_confidence_has_no_hot_spots(tmp_path, low_threshold):
    predictors.write(tmp_path, predictors.colabfold(predictors.three_models()))
    table = reportgen.hotspots(tmp_path, all_models=True, cache=False)
    [failed] = table.where(call=None).records()
    assert failed["status"].startswith("no call: the predictor has no confidence")
    assert (failed["ddg"], failed["hot_spot"], failed["job"]) == (None, None, "job")
    assert any(table.column("hot_spot"))


def test_barnase_and_barstar(shared):
    rows = list(reportgen.hotspots(shared / "data/alanine/structures/1BRS.pdb.gz").records())
    hot = {(row["chain"], row["residue"], row["number"]): row for row in rows if row["hot_spot"]}
    assert {("A", "HIS", 102), ("A", "ARG", 87), ("D", "ASP", 39), ("D", "TYR", 29)} <= hot.keys()
    assert "hydrogen bond NE2 to D:ASP39 OD2 2.81" in hot["A", "HIS", 102]["bonds"]


def test_a_cysteine_bonded_within_its_side_gets_no_estimate(shared):
    table = reportgen.hotspots(shared / "data/alanine/structures/1CBW.pdb.gz", chains="F,G,H:I")
    [row] = table.where(chain="I", number=14).records()
    assert (row["residue"], row["note"], row["ddg"]) == ("CYS", "disulfide", None)


def test_the_shipped_terms_are_those_of_todays_code(shared):
    shipped = measured.shipped_training_set()
    for file in ("1BRS.pdb.gz", "1AO7.pdb.gz", "3SE9.pdb.gz"):
        rows = shipped.where(np.array([one.file == file for one in shipped.mutations]))
        structure = reportgen.read_structure(shared / "data/alanine/structures" / file)
        sides = (structure.select(side.split(",")) for side in rows.mutations[0].chains.split(":"))
        now = {
            (r.chain, r.number, r.insertion): r.terms for r in residues.describe(peptides.Interface(*sides))
        }
        assert np.array([now[one.site[:3]] for one in rows.mutations]) == pytest.approx(rows.terms, abs=0.02)
