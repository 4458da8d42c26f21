"""`energy` and `classify`, as a user runs them."""

import csv
import gzip
import io
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT
from peptides import WATER, biomt, chain, changed, cif, dimer, interface, pdb, rotation, shifted
from predictors import colabfold, three_models

import reportgen
from reportgen.cli import main
from reportgen.core.cache import Cache
from reportgen.core.workers import Workers
from reportgen.structure import batch, features
from reportgen.structure.classification import classifier
from reportgen.structure.predictions import confidence
from reportgen.structure.screening import calls, details, measures, quality
from reportgen.structure.simulate import Atom, docked, moved, peptide, positions, pushed, turn

DIMER = dimer()
A, B = chain(DIMER, "A"), chain(DIMER, "B")


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """run(words, name=text…) writes the files, and gives the exit status, the rows and standard error."""
    monkeypatch.chdir(tmp_path)

    def run(words, files=()):
        for name, text in dict(files).items():
            Path(name).parent.mkdir(exist_ok=True, parents=True)
            Path(name).write_text(text)
        status = main([*words.split(), "--jobs", "1"])
        output = capsys.readouterr()
        return status, rows_of(output.out), output.err

    return run


def test_totals_features_and_residues_agree(run):
    pair = interface(pdb(DIMER), "B", "A")
    renumbered = changed(DIMER, {"chain": "A", "number": 2}, number=-1, insertion="C")
    _, [row], notes = run("energy x.pdb --chains B:A --features", {"x.pdb": pdb([*renumbered, WATER])})
    assert list(row)[-282:] == list(features.NAMES) and (row["file"], row["chains"]) == ("x.pdb", "B:A")
    assert [float(row[name]) for name in features.NAMES] == pytest.approx(pair.features, abs=1e-5)
    assert "waters left out 1" in notes
    _, residues, _ = run("energy x.pdb --residues")
    assert [residues[1][k] for k in ("chain", "number", "insertion", "residue")] == ["A", "-1", "C", "ASP"]
    for side in "AB":
        for energy in ("electrostatic", "desolvation"):
            total = sum(float(r[energy]) for r in residues if r["chain"] == side)
            assert total == pytest.approx(float(row[energy]), abs=1e-3)


@pytest.mark.parametrize(
    "command, keywords", [("classify", {}), ("energy", {}), ("energy --residues", {"residues": True})]
)
def test_python_gives_the_commands_table(run, command, keywords):
    _, printed, _ = run(
        f"{command} in --chains B:A", {"in/a.pdb": pdb(DIMER), "in/cut.pdb": pdb(DIMER)[:999]}
    )
    job = getattr(reportgen, command.split()[0])
    table = job(Path("in"), chains="B:A", **keywords)
    assert rows_of(table.to_tsv()) == printed and table.column("status")[-1].startswith("error")
    assert job(["in/a.pdb"], chains="B:A", cache=False, **keywords).rows == table.rows[:-1]
    with pytest.raises(reportgen.InputError, match="cut.pdb: .*truncated"):
        job("in/cut.pdb")
    assert job("in/a.pdb", assembly="1").rows == job("in/a.pdb", assembly=1).rows
    with pytest.raises(reportgen.InputError, match='chains="A,B:C"'):
        job("in/a.pdb", chains=(["A"], ["B"]))


@pytest.mark.parametrize("target", ["x.pdb", "labels.tsv", "empty"])
def test_a_model_is_saved_over_nothing_but_a_model(run, target):
    files = {"x.pdb": pdb(DIMER), "labels.tsv": "not even a table", "empty/notes.txt": ""}
    status, _, error = run(f"classify --labels labels.tsv --save-model {target}", files)
    assert status == 2 and "is not replaced" in error
    assert {name: Path(name).read_text() for name in files} == files


def test_each_touching_pair_gets_a_row(run):
    atoms = DIMER + docked(A, peptide("KDLE", "C"), 180) + shifted(peptide("KDLE", "D"), [0, 60, 0])
    _, rows, _ = run("energy x.cif", {"x.cif": cif(atoms)})
    assert [row["chains"] for row in rows] == ["A:B", "A:C"]


def crystal_with_a_dimer():
    """The entry's dimer is A with its copy. B lies against A too, but is an assembly of its own."""
    helix = peptide("AAMAAVSAAAIAAVAASAAAVAAA", "A")
    turned = moved(helix, turn(180), [0, 0, 0])
    shift = (positions(pushed(helix, turned)) - positions(turned))[0]
    records = biomt([(turn(0), [0, 0, 0]), (turn(180), shift)]) + biomt([(turn(0), [0, 0, 0])], "B", 2)
    return pdb(helix + docked(helix, peptide("PKRHMIDSLECAL", "B"), 180), records)


def test_an_entrys_assemblies_decide_by_default(run):
    def pairs(words):
        rows = run(words, {"x.pdb": crystal_with_a_dimer()})[1]
        return [(row["chains"], row["assembly"], row["copies"]) for row in rows]

    for command in ("classify", "energy"):
        assert pairs(f"{command} x.pdb") == [("A:A-2", "1", "1"), ("A:B", "", "1")]
        assert pairs(f"{command} x.pdb --assembly 1") == [("A:A-2", "1", "1")]
        assert pairs(f"{command} x.pdb --assembly none") == [("A:B", "", "1")]
    real, packing = run("classify x.pdb")[1]
    assert real["call"] in ("obligate", "transient")
    assert (packing["call"], packing["status"]) == ("crystal", "ok") and packing["probability"]


def test_who_may_be_called_a_crystal_contact(run):
    """A cut above 1 makes a model that takes everything for a crystal contact; a cut of 0, nothing."""
    bundled = classifier.load()
    for name, cut in (("all.json", 1.1), ("none.json", 0)):
        classifier.save(bundled._replace(biological=bundled.biological or bundled.obligate, cut=cut), name)
    files = {
        "in/1_bare.pdb": pdb(DIMER),
        "in/2_crystal.pdb": pdb(DIMER, "EXPDTA    X-RAY DIFFRACTION\n"),
        "in/3_solution.pdb": pdb(DIMER, "EXPDTA    SOLUTION NMR\n"),
        "in/4_entry.pdb": crystal_with_a_dimer(),
        **{f"in/{name}": text for name, text in colabfold(three_models()).items()},
    }

    def seen(model):
        rows = run(f"classify in --model {model}", files)[1]
        assert all(0 <= float(row["biological"]) <= 1 for row in rows)
        return [(row["call"] == "crystal", "entry and model disagree" in row["flags"]) for row in rows]

    real, packing = (False, False), (True, False)
    assert seen("all.json") == [packing, packing, real, (False, True), packing, real]
    assert seen("none.json") == [real, real, real, real, (True, True), real]


@pytest.mark.parametrize("renamed", [{}, {"residue": "GLY"}], ids=["stripped", "poly-glycine"])
def test_a_bare_backbone_gets_no_call(run, renamed):
    backbone = changed([atom for atom in B if atom.name in ("N", "CA", "C", "O")], {}, **renamed)
    _, [row], _ = run("classify x.pdb", {"x.pdb": pdb(A + pushed(A, backbone))})
    assert (row["call"], row["status"]) == ("", "no call: its side chains are missing")


class ByArea:
    """A model that takes the interfaces of these areas for crystal contacts, and the rest for transient."""

    saw_transient_homomer = True

    def __init__(self, *areas):
        self.areas = areas

    def assess(self, rows):
        call = "crystal" if rows[0]["area"] in self.areas else "transient"
        return [classifier.Assessment(call, 0.1, 0.5, "transient", [], [], ["area"])]


def called(model, pairs, shorter_side=100):
    """The rows of a file with these pairs of chains, whose areas are 1000, 1001 and so on."""
    measured = [batch.Measured(pair, [[pair[0]], [pair[1]]], None, 1, None, None, None) for pair in pairs]
    examined = [
        calls.Examined({"area": area}, area, 200, 0, None, None, 0, False, False, shorter_side, True)
        for area in range(1000, 1000 + len(pairs))
    ]
    outcome = batch.Outcome("x", "ok", interfaces=measured)
    return [call.row for call in calls.calls_of(outcome, examined, model)]


def test_a_weak_contact_inside_a_complex_is_no_crystal_contact():
    rows = called(ByArea(1000, 1004), ["AD", "AB", "CD", "BC", "DE"])
    assert [row.call for row in rows] == ["transient"] * 4 + ["crystal"]
    assert [row.flag_names for row in rows[:2]] == [
        ["unlike training data", "held by other contacts"],
        ["unlike training data"],
    ]
    assert [row.call for row in called(ByArea(1001, 1002), ["HL", "HG", "LG"])][1:] == ["crystal"] * 2


def test_a_very_short_peptide_is_never_called_a_crystal_contact():
    weak, strong = called(ByArea(1000), ["AB", "CD"], shorter_side=4)
    assert (weak.call, weak.biological, strong.call) == (None, None, "transient") and "peptide" in weak.status


@pytest.mark.parametrize("gap, cause", [(1.5, "only graze"), (-7, "run into each other")])
def test_a_graze_or_a_heap_of_clashes_gets_no_call(run, gap, cause):
    status, [row], _ = run("classify x.pdb", {"x.pdb": pdb(A + shifted(B, [gap, 0, 0]))})
    assert status == 0 and row["status"].startswith("no call") and cause in row["status"]
    assert row["call"] == row["probability"] == row["biological"] == "" and int(row["contacts"])
    [row] = reportgen.classify("x.pdb", model=ROOT / "tests/stored/interface_model_1.json").records()
    assert row["call"] is row["biological"] is None and 0 <= row["probability"] <= 1


def test_every_entry_gives_the_pairs_that_its_records_describe(shared):
    def unordered(pairs):
        return {tuple(sorted(re.sub(r"-\d+|'", "", pair).split(":"))) for pair in pairs if pair != "-"}

    folder = shared / "data/contacts"
    table = reportgen.classify(folder / "entries")
    for entry in rows_of((folder / "entries.tsv").read_text()):
        rows = list(table.where(file=str(folder / "entries" / entry["file"])).records())
        real = [*entry["assembly_pairs"].split(), *entry["asu_pairs_in_other_assemblies"].split()]
        crystal = unordered(row["chains"] for row in rows if row["call"] == "crystal")
        assert crystal == unordered(entry["asu_lattice_pairs"].split()), entry
        assert unordered(row["chains"] for row in rows if row["assembly"]) >= unordered(real), entry


def test_a_file_counts_once_and_one_that_is_not_read_is_named(run):
    status, rows, notes = run("classify in/x.pdb in ./in/", {"in/x.pdb": pdb(DIMER), "in/more.tar.gz": ""})
    assert (status, [row["file"] for row in rows]) == (0, ["in/x.pdb"]) and "(1): in/more.tar.gz" in notes


NO_CALL = {
    "only one protein chain": pdb(A),
    "do not touch": pdb(A + shifted(B, [40, 0, 0])),
    "only Cα (CA) atoms": pdb([atom for atom in DIMER if atom.name == "CA"]),
}


@pytest.mark.parametrize("cause", NO_CALL)
def test_no_interface_is_a_status_and_never_zeros(run, cause):
    status, [row], advice = run("classify in/x.pdb", {"in/x.pdb": NO_CALL[cause]})
    assert re.search(rf"x.pdb: .*{re.escape(cause)}.*\. \w", advice)
    assert status == 0 and cause in row["status"] and row["call"] == row["probability"] == ""
    status, rows, error = run("energy in/x.pdb")
    assert (status, rows) == (2, []) and "x.pdb" in error and cause in error
    status, [row], _ = run("energy in")
    assert status == 0 and cause in row["status"] and row["electrostatic"] == ""


@pytest.mark.parametrize(
    "words, message",
    [
        ("energy x.pdb --chains A:Z", "x.pdb: has no protein chain 'Z'. Its protein chains are A, B."),
        ("classify x.pdb --chains A,B", "two groups"),
        ("classify x.pdb --chains A:A", "twice"),
        ("classify missing.pdb", "missing.pdb: cannot be read"),
        ("classify empty", "holds no .pdb"),
        ("classify x.pdb --model x.pdb", "does not hold an interface model"),
        ("classify x.pdb --save-model m.json", "--labels"),
        ("classify", "nothing to classify"),
    ],
)
def test_a_wrong_call_ends_with_status_two(run, words, message):
    status, rows, error = run(words, {"x.pdb": pdb(DIMER), "empty/notes.txt": ""})
    assert (status, rows) == (2, []) and message in error


def test_equal_names_in_two_folders_and_a_companion_file(run):
    files = {"in/a/ranked_0.pdb": pdb(DIMER), "in/b/ranked_0.pdb": pdb(DIMER), "in/a/._ranked_0.pdb": "\0\5"}
    for words in ("classify in", f"classify {' '.join(files)}"):
        status, rows, _ = run(words, files)
        assert status == 0 and [row["file"] for row in rows] == ["in/a/ranked_0.pdb", "in/b/ranked_0.pdb"]


def test_one_broken_file_among_500(cli, tmp_path):
    for k in range(500):
        (tmp_path / f"{k:03}.pdb.gz").write_bytes(
            gzip.compress(pdb(DIMER).encode(), 1)[: 900 if k == 7 else None]
        )
    done = cli("classify", tmp_path, "--jobs", 2)
    rows = rows_of(done.stdout)
    assert done.returncode == 1 and "007.pdb.gz: the gzip data is truncated" in done.stderr
    assert [k for k, row in enumerate(rows) if not row["call"]] == [7] and len(rows) == 500
    assert rows[7]["status"].startswith("error: the gzip data is truncated")


def test_a_fault_while_measuring_does_not_stop_the_batch(run, monkeypatch):
    monkeypatch.setattr(quality, "clashes", lambda pair: 1 // (len(pair.receptor) - len(B)))
    status, rows, _ = run("classify in --no-cache", {"in/a.pdb": pdb(B + A), "in/b.pdb": pdb(DIMER)})
    assert status == 1 and "ZeroDivisionError" in rows[0]["status"] and rows[1]["status"] == "ok"


def test_the_call_ignores_order_position_waters_and_hydrogens(run):
    wet = [b for a in DIMER for b in [a, *[a._replace(name="H", xyz=(0, 0, 0))] * (a.name == "O")]] + [WATER]
    files = {
        "in/clean.pdb": pdb(DIMER),
        "in/swapped.pdb": pdb(B + A),
        "in/moved.cif": cif(moved(DIMER, rotation(1), [50, -70, 9]), decimals=9),
        "in/wet.pdb": pdb(wet),
    }
    _, rows, _ = run("classify in", files)
    assert len(rows) == 4 and len({tuple(row[k] for k in calls.Row._fields[2:]) for row in rows}) == 1


@pytest.mark.parametrize("plddt, least_pdockq, called", [(65, 0, False), (95, 0.5, False), (95, 0, True)])
def test_a_model_without_side_files_needs_plddt_and_pdockq(run, monkeypatch, plddt, least_pdockq, called):
    monkeypatch.setattr(confidence, "SURE_PDOCKQ", least_pdockq)  # no interface this small reaches 0.5
    exposure = np.concatenate(interface(pdb(DIMER)).accessible)
    residues = [(atom.chain, atom.number) for atom in DIMER]
    lower = {one: exposure[[other == one for other in residues]].mean() / 10 for one in set(residues)}
    atoms = [atom._replace(b_factor=plddt - lower[one]) for atom, one in zip(DIMER, residues)]
    _, [row], _ = run("classify x.pdb", {"x.pdb": pdb(atoms)})
    assert plddt - 4 < float(row["plddt"]) < plddt and float(row["pdockq"]) and not row["job"]
    assert bool(row["call"]) == called and "no PAE" in row["flags"]
    assert ("low pLDDT" in row["flags"]) == (plddt < 70)


def test_clashes_and_missing_side_chains_are_flagged(run):
    bare = [atom for atom in DIMER if atom.chain == "B" or atom.name in ("N", "CA", "C", "O", "CB", "CG")]
    files = {"in/a.pdb": pdb(DIMER), "in/b.pdb": pdb(A + shifted(B, [-4, 0, 0])), "in/c.pdb": pdb(bare)}
    _, rows, notes = run("classify in", files)
    assert ["clashes" in row["flags"] for row in rows] == [False, True, False]
    assert ["missing atoms" in row["flags"] for row in rows] == [False, False, True]
    assert "Flag 'clashes': at least 3" in notes
    bridge = [Atom("SG", "CYS", "A", 1, (0, 0, 0)), Atom("SG", "CYS", "B", 1, (2.05, 0, 0))]
    assert quality.clashes(interface(pdb(bridge))) == 0


def test_a_user_fits_saves_and_applies_a_model(run):
    """The labels are the reverse of the bundled model's view, so only the user's model can give them back."""
    files, labels = {}, ["file\tchains\tlabel\tfamily"]
    for k in range(12):
        sequence = (("LVIFAM", "KEDRSN")[k % 2] * 5)[k // 2 :]
        first = peptide(sequence, "A")
        files[f"in/{k:02}.pdb"] = pdb(first + docked(first, peptide(sequence[::-1], "B")))
        labels.append(f"{k:02}.pdb\tA:B\t{('transient', 'obligate')[k % 2]}\tf{k}")
    files["labels.tsv"] = "\n".join(labels)
    for _ in ("a new file", "a model is replaced"):
        assert run("classify --labels labels.tsv --labelled in --save-model m.json", files)[:2] == (0, [])
    _, rows, _ = run("classify in --model m.json")
    assert [row["call"] for row in rows] == ["transient", "obligate"] * 6
    assert rows != run("classify in")[1]


def test_only_changed_files_are_measured_again(tmp_path, monkeypatch):
    measured, original = [], measures.totals
    monkeypatch.setattr(measures, "totals", lambda pair: measured.append(pair.chains) or original(pair))

    def outcomes(text, chains=None):
        (tmp_path / "x.pdb").write_text(text)
        tasks = [batch.Task(tmp_path / "x.pdb", chains)]
        return list(batch.measure_files(tasks, details.details, Workers(), Cache(tmp_path / "cache")))

    assert outcomes(pdb(DIMER)) == outcomes(pdb(DIMER)) and measured == ["A:B"]
    outcomes(pdb(DIMER), "B:A")
    outcomes(pdb(changed(DIMER, {"chain": "B"}, chain="C")))
    assert measured == ["A:B", "B:A", "A:C"]


def test_a_killed_run_resumes_to_the_same_bytes(cli, tmp_path):
    folder, cache = tmp_path / "in", tmp_path / "cache"
    folder.mkdir()
    for k in range(40):
        (folder / f"{k}.pdb").write_text(pdb(A + shifted(B, [0, 0, k / 50])))
    environment = {"REPORTGEN_CACHE": str(cache)}
    command = [sys.executable, "-m", "reportgen", "classify", str(folder), "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | environment) as first:
        while len(list(cache.glob("*/[0-9a-f]*"))) < 3 and first.poll() is None:
            time.sleep(0.005)
        first.kill()
    done = {entry: entry.stat().st_ino for entry in cache.glob("*/[0-9a-f]*")}
    resumed = cli("classify", folder, "--jobs", 2, env=environment)
    assert resumed.stdout == cli("classify", folder, "--jobs", 1, "--no-cache").stdout
    assert len(done) >= 3 and all(entry.stat().st_ino == written for entry, written in done.items())
