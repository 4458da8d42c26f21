"""Predicted complexes: the predictors' layouts, their scores, and what goes wrong with side files."""

import csv
import gzip
import json
import math
import pickle
from pathlib import Path
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from peptides import chain, changed, cif, pdb, shifted
from predictors import (
    LAYOUTS,
    alphafold3,
    as_json,
    as_npy,
    as_npz,
    as_zip,
    boltz,
    chai,
    colabfold,
    made,
    multimer,
    server,
    three_models,
    write,
)

import reportgen
from reportgen.core.files import bundled
from reportgen.structure.predictions import scores, side_files, simulate
from reportgen.structure.predictions.confidence import Confidence, doubt
from reportgen.structure.simulate import Atom, docked, peptide

MODELS = BEST, ALIKE, FAILED = three_models()
A, B = chain(BEST.atoms, "A"), chain(BEST.atoms, "B")
IN_A, IN_B = range(24), range(24, 40)


def classify(folder, files, **options):
    return list(reportgen.classify(write(folder, files), **options).records())


def plain_ipsae(pae, first, second, cutoff=10):
    best = 0
    for rows, columns in ((first, second), (second, first)):
        for i in rows:
            if errors := [pae[i][j] for j in columns if pae[i][j] < cutoff]:
                d0 = max(1, 1.24 * max(len(errors) - 15, 0) ** (1 / 3) - 1.8)
                best = max(best, fmean(1 / (1 + (error / d0) ** 2) for error in errors))
    return best


def plain_lis(pae, first, second):
    ways = [
        [pae[i][j] for i in a for j in b if pae[i][j] <= 12] for a, b in ((first, second), (second, first))
    ]
    return fmean(fmean(1 - error / 12 for error in errors) if errors else 0 for errors in ways)


def plain_pdockq(atoms):
    beta = [atom for atom in atoms if atom.name == ("CA" if atom.residue == "GLY" else "CB")]
    pairs = [(a, b) for a in chain(beta, "A") for b in chain(beta, "B") if math.dist(a.xyz, b.xyz) <= 8]
    x = fmean(atom.b_factor for atom in {atom for pair in pairs for atom in pair}) * math.log10(len(pairs))
    return 0.724 / (1 + math.exp(-0.052 * (x - 152.611))) + 0.018


def scores_of(row):
    return [row["iptm"], row["ipsae"], row["lis"], row["pdockq"]]


def expected(model):
    local = plain_ipsae(model.pae, IN_A, IN_B), plain_lis(model.pae, IN_A, IN_B)
    return pytest.approx([model.iptm, *local, plain_pdockq(model.atoms)], abs=1e-4)


@given(arrays(float, (48, 48), elements=st.sampled_from([0.3, 4, 9.9, 10, 12, 12.1, 31])), st.integers(1, 47))
def test_ipsae_and_lis_are_their_definitions(pae, split):
    both_ways, sides = (pae[:split, split:], pae[split:, :split]), (range(split), range(split, 48))
    assert scores.ipsae(*both_ways, 10) == pytest.approx(plain_ipsae(pae, *sides))
    assert scores.lis(*both_ways) == pytest.approx(plain_lis(pae, *sides))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_job_gives_a_row_from_its_best_model_or_one_for_each(tmp_path, layout):
    [row] = classify(tmp_path, LAYOUTS[layout](MODELS))
    assert scores_of(row) == expected(BEST) and row["call"] in ("obligate", "transient")
    assert (row["job"], row["models"], row["models_in_job"], row["missing_files"]) == ("job", 2, 3, None)
    each = classify(tmp_path, {}, all_models=True)
    assert each[0] == row and [scores_of(row) for row in each] == list(map(expected, MODELS))
    assert [(row["rank"], row["models"]) for row in each] == [(1, 2), (2, 2), (3, 1)]
    assert each[2]["call"] is each[2]["probability"] is None and "no confidence" in each[2]["status"]


def test_a_model_named_alone_keeps_its_own_scores_even_gzipped(tmp_path, monkeypatch):
    files = {f"{name}.gz": gzip.compress(text.encode()) for name, text in multimer(MODELS).items()}
    monkeypatch.chdir(write(tmp_path, files) / "job")
    [row] = reportgen.classify("unrelaxed_model_8_multimer_v3_pred_0.pdb.gz").records()
    assert scores_of(row) == expected(ALIKE) and (row["job"], row["models"]) == ("job", 1)


def test_jobs_in_one_folder_stay_apart_and_a_relaxed_model_counts_once(tmp_path):
    files = colabfold(MODELS, "a_b") | colabfold([FAILED], "a")
    files |= {name.replace("unrelaxed", "relaxed"): files[name] for name in files if "a_b_unrelaxed" in name}
    rows = {row["job"]: row for row in classify(tmp_path, files)}
    assert rows.keys() == {"a", "a_b"} and rows["a_b"]["models_in_job"] == 3
    assert "_relaxed_rank_001" in rows["a_b"]["file"] and rows["a"]["call"] is None


def test_names_that_prove_nothing_are_plain_files(tmp_path):
    atoms = changed(BEST.atoms, {}, b_factor=0)
    rows = classify(
        tmp_path, dict.fromkeys(["x_model_0.pdb", "x_model_1.pdb", "x_model.pdb", "ranked_0.pdb"], pdb(atoms))
    )
    assert [(row["job"], row["status"]) for row in rows] == [(None, "ok")] * 4


def test_the_cutoff_is_the_users(tmp_path):
    for cutoff in (2, 15):
        [row] = classify(tmp_path, colabfold([BEST]), pae_cutoff=cutoff)
        assert row["ipsae"] == pytest.approx(plain_ipsae(BEST.pae, IN_A, IN_B, cutoff), abs=1e-4)
    with pytest.raises(reportgen.InputError, match="1 to 32"):
        reportgen.classify(tmp_path, pae_cutoff=float("nan"))


def test_models_agree_whatever_their_chains_are_called(tmp_path):
    swapped = made(changed(B, {}, chain="A") + changed(A, {}, chain="B"), 88, 2, 0.7)
    assert classify(tmp_path, colabfold([BEST, swapped, FAILED]))[0]["models"] == 2


@pytest.mark.parametrize("modified_by_atom", [True, False], ids=["AlphaFold 3", "Boltz-2"])
def test_ligands_and_modified_residues_take_rows_of_the_matrix(tmp_path, modified_by_atom):
    """Rows that stand for no protein residue hold a PAE of 0, which would raise every score."""
    others = [Atom(f"C{k}", "LIG", "L", 1, (40, 40, 2 * k), record="HETATM") for k in range(3)]
    others += [Atom(name, "DA", "N", 1, (50, 40, 2 * k)) for k, name in enumerate(["P", "C1'"])]
    atoms = others + changed(A, {"number": 1}, residue="SEP", record="HETATM") + B
    first = [None, 0, None, None, None, None] if modified_by_atom else [0]
    residue_of_row = [None] * 4 + first + list(range(1, 40))
    pae = [[0 if None in (i, j) else BEST.pae[i, j] for j in residue_of_row] for i in residue_of_row]
    iptm = np.full((4, 4), 0.1)
    iptm[2, 3] = BEST.iptm
    files = {"x_model.cif": cif(atoms), "x_confidences.json": as_json(pae=pae)}
    [row] = classify(tmp_path, files | {"x_summary_confidences.json": as_json(chain_pair_iptm=iptm)})
    assert scores_of(row) == expected(BEST)


def test_rows_follow_the_chains_that_the_side_file_declares(tmp_path):
    order, files = [*IN_B, *IN_A], server([BEST])
    chains = ["B"] * len(IN_B) + ["A"] * len(IN_A)
    files["job_full_data_0.json"] = as_json(pae=BEST.pae[np.ix_(order, order)], token_chain_ids=chains)
    assert scores_of(classify(tmp_path, files)[0]) == expected(BEST)


def test_a_good_pair_does_not_vouch_for_a_third_chain(tmp_path):
    trimer = made(BEST.atoms + docked(A, peptide("GKLRALQRELAKLRAG", "C"), 180), 90, 0.5, 0.85)
    trimer.pae[40:, :40] = trimer.pae[:40, 40:] = 25
    good, bad = classify(tmp_path, colabfold([trimer]))
    assert good["call"] and (bad["chains"], bad["call"], bad["iptm"], bad["ipsae"]) == ("A:C", None, None, 0)
    [joined] = classify(tmp_path, {}, chains="B,C:A")
    assert joined["ipsae"] == pytest.approx(plain_ipsae(trimer.pae, IN_A, range(24, 56)), abs=1e-4)


@pytest.mark.parametrize(
    "found, confident",
    [
        (Confidence(0.6, 0.1, 0.1), True),
        (Confidence(0.59, 0.29, 0.5, overall_iptm=0.9), False),
        (Confidence(0.2, 0.3, 0.1), True),
        (Confidence(None, 0.2, 0.203, overall_iptm=0.6), True),
        (Confidence(None, 0.2, 0.2, overall_iptm=0.9), False),
        (Confidence(0.9, 0, 0), False),
        (Confidence(0.59, overall_iptm=0.9), False),
        (Confidence(overall_iptm=0.6), True),
        (Confidence(ranking_confidence=0.3), False),
    ],
)
def test_the_thresholds_decide(found, confident):
    assert (doubt(found) == "") == confident


def test_a_dimer_that_does_not_touch_still_has_its_scores(tmp_path):
    [row] = classify(tmp_path, colabfold([made(A + shifted(B, [60, 0, 0]), 80, 20, 0.1)]))
    assert (row["chains"], row["iptm"], row["ipsae"], row["call"]) == ("A:B", 0.1, 0, None)
    assert "do not touch" in row["status"]


def test_the_side_files_plddt_is_used_where_the_b_factors_were_replaced(tmp_path):
    replaced = BEST._replace(atoms=[atom._replace(b_factor=100 - atom.b_factor) for atom in BEST.atoms])
    files = colabfold([BEST]) | without(colabfold([replaced]), "scores")
    assert scores_of(classify(tmp_path, files)[0]) == expected(BEST)


def without(files, word):
    return {name: content for name, content in files.items() if word not in name}


def test_a_missing_side_file_is_named_and_the_other_scores_decide(tmp_path, capsys):
    [row] = classify(tmp_path / "a", without(boltz(MODELS), "pae_"))
    assert row["call"] and row["ipsae"] is None and "no PAE" in row["flags"]
    assert row["missing_files"] == "pae_job_model_0.npz" and row["missing_files"] in capsys.readouterr().err
    [row] = classify(tmp_path / "b", without(colabfold(MODELS), "scores"))
    assert row["call"] is None and "job_scores_rank_001" in row["status"]
    assert classify(tmp_path / "b", colabfold(MODELS))[0]["call"]


def test_where_the_best_cannot_be_known_each_candidate_has_a_row(tmp_path):
    rows = classify(tmp_path, without(chai(MODELS), "scores.model_idx_9"))
    assert [row["missing_files"] for row in rows] == [None, "scores.model_idx_9.npz"]


def test_another_models_summary_is_named_and_not_used(tmp_path):
    def summary(model):
        least = [[model.pae[np.ix_(a, b)].min() for b in (IN_A, IN_B)] for a in (IN_A, IN_B)]
        return {SUMMARY: as_json(iptm=0.9, chain_pair_pae_min=np.array(least))}

    assert classify(tmp_path, server([FAILED]) | summary(FAILED))[0]["iptm"] == 0.9
    [row] = classify(tmp_path, summary(BEST))
    assert (row["iptm"], row["call"], row["missing_files"]) == (None, None, SUMMARY)


def test_a_links_side_files_may_lie_beside_its_target(tmp_path):
    write(tmp_path / "all", boltz(MODELS))
    (tmp_path / "best").mkdir()
    (tmp_path / "best/hit.cif").symlink_to("../all/job_model_0.cif")
    [row] = classify(tmp_path / "best", {})
    assert scores_of(row) == expected(BEST) and row["file"].endswith("hit.cif")


def test_alphafold_3s_folder_shows_that_its_scores_are_missing(tmp_path):
    [row] = classify(tmp_path, {"x_model.cif": cif(BEST.atoms), "ranking_scores.csv": ""})
    assert row["call"] is None and row["missing_files"] == "x_summary_confidences.json; x_confidences.json"


class Planted:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


FULL, SUMMARY, NPZ = "job_full_data_0.json", "job_summary_confidences_0.json", "pae_job_model_0.npz"
BROKEN = {
    "cut short": (server, FULL, server(MODELS)[FULL][:900], "damaged"),
    "empty": (server, SUMMARY, "", "damaged"),
    "no PAE in it": (server, FULL, "{}", "holds no 'pae'"),
    "ragged": (server, FULL, as_json(pae=[[1, 2], [3]]), "damaged"),
    "not square": (server, FULL, as_json(pae=BEST.pae[1:]), "not a square"),
    "not numbers": (server, FULL, as_json(pae=BEST.pae * np.nan), "not all numbers"),
    "another job's": (server, FULL, as_json(pae=BEST.pae[1:, 1:]), "39 rows"),
    "another model's": (server, FULL, server(MODELS)["job_full_data_1.json"], "another model"),
    "other chains": (server, FULL, as_json(pae=BEST.pae, token_chain_ids=list("AB" * 20)), "other names"),
    "three chains": (server, SUMMARY, as_json(chain_pair_iptm=np.eye(3)), "not for 2 chains"),
    "ipTM in per cent": (server, SUMMARY, as_json(iptm=85), "from 0 to 1"),
    "nested deeply": (server, FULL, "[" * 100_000, "damaged"),
    "cut array": (boltz, NPZ, boltz(MODELS)[NPZ][:300], "damaged"),
    "pickle": (boltz, NPZ, pickle.dumps(Planted()), "damaged"),
    "object array": (boltz, NPZ, as_npz(pae=np.array([Planted()])), "damaged"),
    "false shape": (boltz, NPZ, as_npy(BEST.pae).replace(b"(40, 40), }    ", b"(99999, 99999)}"), "damaged"),
    "other ranking": (multimer, "job/ranking_debug.json", as_json(order=[], iptm={}), "another job"),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_side_file_is_named_and_the_batch_finishes(tmp_path, monkeypatch, fault):
    layout, name, content, cause = BROKEN[fault]
    monkeypatch.chdir(write(tmp_path, {"z.pdb": pdb(changed(BEST.atoms, {}, b_factor=0))}))
    *broken, other = classify(".", layout([BEST]) | {name: content})
    assert broken and other["status"] == "ok" and not Path("unpickled").exists()
    for row in broken:
        assert row["status"].startswith(f"error: side file {Path(name).name}: ") and cause in row["status"]
    Path(name).unlink()  # the remedy
    assert not any(row["status"].startswith("error") for row in classify(".", {}))


def test_side_files_have_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(side_files, "MAX_BYTES", 1 << 20)
    files = {f"a/{name}": content for name, content in boltz([BEST]).items()}
    files[f"a/{NPZ}"] = as_npz(pae=np.zeros((600, 600)))
    files["b.zip"] = as_zip(server([BEST]) | {FULL: " " * (2 << 20)})
    rows = classify(tmp_path, files)
    assert len(rows) == 2 and all("limit of 1 MiB" in row["status"] for row in rows)


def test_a_broken_model_is_named_and_does_not_count(tmp_path):
    best, broken = classify(tmp_path, boltz(MODELS) | {"job_model_1.cif": "data_x\n"})
    assert (best["models"], best["models_in_job"]) == (1, 2) and broken["status"].startswith("error")


def test_only_the_best_models_side_files_are_parsed(tmp_path, monkeypatch):
    parsed, parse = [], side_files.parse
    monkeypatch.setattr(
        side_files, "parse", lambda name, content: parsed.append(name) or parse(name, content)
    )
    classify(tmp_path, server(MODELS), cache=False)
    assert sorted(parsed) == [FULL, SUMMARY]


def test_a_changed_side_file_or_model_is_never_served_from_the_cache(tmp_path):
    files = alphafold3(MODELS)
    [before] = classify(tmp_path, files)
    worse = json.loads(files["out/job_confidences.json"]) | {"pae": BEST.pae + 20}
    [after] = classify(tmp_path, {"out/job_confidences.json": as_json(**worse)})
    assert before["call"] and (after["ipsae"], after["call"]) == (0, None)
    moved = {name: cif(FAILED.atoms) for name in files if name.endswith("sample-8_model.cif")}
    assert (before["models"], classify(tmp_path, moved)[0]["models"]) == (2, 1)


def test_energy_measures_every_model_and_reads_no_side_file(tmp_path):
    table = reportgen.energy(write(tmp_path, boltz(MODELS) | {NPZ: "damaged"}))
    assert table.column("status") == ["ok"] * 3


def test_the_bundled_job_is_what_its_code_writes(tmp_path):
    simulate.write(tmp_path)
    made_now, shipped = (reportgen.classify(folder) for folder in (tmp_path, bundled("simulated_prediction")))
    assert [row[1:] for row in made_now.rows] == [row[1:] for row in shipped.rows]
    assert shipped.column("models") == [2]


def test_real_outputs_give_the_published_scores(shared):
    with (shared / "reference/confidence.tsv").open() as stream:
        published = list(csv.DictReader(stream, delimiter="\t"))
    assert len(published) == 14
    for one in published:
        table = reportgen.classify(shared / "data/predictions" / one["file"])
        [row] = table.where(chains=f"{one['chain1']}:{one['chain2']}").records()
        for name in ("ipSAE", "pDockQ", "LIS"):
            assert not one[name] or row[name.lower()] == pytest.approx(float(one[name]), abs=2.5e-4), one


def test_real_jobs_are_all_read_and_failed_ones_get_no_call(shared):
    rows = list(reportgen.classify(shared / "data/predictions").records())
    assert not [row for row in rows if row["status"].startswith("error") or not row["job"]]
    assert len({(row["file"], row["job"]) for row in rows}) == 14
    assert not any(row["call"] for row in rows if "af2_multimer" in row["file"])
    assert all(row["call"] in ("obligate", "transient") for row in rows if row["job"] == "pdl1_binder")
