"""`kind: complex-ranking`: tables are recounted from its lists, and verdicts follow their rules."""

import csv
import json
import re

import predictors
import pytest
from ranking_inputs import edges_of, write_edges

import reportgen
from reportgen.core.errors import InputError
from reportgen.core.files import bundled
from reportgen.network.export.jobs import job_name

NETWORK, KNOWN = (bundled(f"simulated_{role}.tsv") for role in ("network", "complexes"))
CATALOGUE = sorted(sorted(members) for members in reportgen.read_complexes(KNOWN))
LEARNING = {"complexes": "bundled:simulated_complexes.tsv", "repeats": 1}


def build(folder, **keys):
    """The tables, the page, and the stored result."""
    keys = {"kind": "complex-ranking", "network": "bundled:simulated_network.tsv"} | keys
    (folder / "spec.yaml").write_text(json.dumps({"title": "T", "experiments": {"r": keys}}))
    reportgen.build(folder / "spec.yaml", folder / "site")
    page = folder / "site" / "r"
    tables = {
        path.stem: list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))
        for path in page.glob("*.tsv")
    }
    return tables, (page / "index.html").read_text(), json.loads((page / "results.json").read_text())


def test_the_report_compares_every_method(tmp_path):
    for name, listed in (("known", CATALOGUE[::2]), ("all", CATALOGUE), ("tool", CATALOGUE[::4])):
        (tmp_path / name).write_text("".join("\t".join(members) + "\n" for members in listed))
    tables, page, result = build(tmp_path, complexes="known", held_back="all", clusters="tool", repeats=2)
    scores = {row["method"].split(",")[0]: row for row in tables["scores"]}
    assert list(scores) == [
        "reportgen",
        "margin",
        "weight gap",
        "NWE",
        "RRW",
        "MCL",
        "SVM",
        "SVM+SVM",
        "SVM+RVM",
        "tool",
    ]
    assert float(scores["tool"]["right"]) == sum(len(members) == 3 for members in CATALOGUE[::4])
    command = reportgen.rank(NETWORK, known=tmp_path / "known", held_back=tmp_path / "all")
    assert (tmp_path / "site/r/ranking.tsv").read_text() == command.to_tsv()

    def found(column, catalogue):
        best = sorted(tables["predictions"], key=lambda row: -float(row[column]))
        return sum(row["proteins"].split() in catalogue for row in best[: int(scores["reportgen"]["listed"])])

    right, confirmed = ([found(f"score_{seed}", CATALOGUE[k::2]) for seed in (0, 1)] for k in (0, 1))
    assert float(scores["reportgen"]["right"]) == sum(right) / 2
    assert result["facts"]["compared"]["right_shown"] == right[0]
    assert float(tables["held_back"][0]["confirmed"]) == sum(confirmed) / 2 > 0
    assert float(scores["margin"]["right"]) == found("margin", CATALOGUE[::2])
    for row in tables["scores"][1:]:
        low, high = float(row["lead_low"]), float(row["lead_high"])
        assert row["ours_better"] == ("holds" if low > 0 else "does not hold" if high < 0 else "not settled")
        lead = float(scores["reportgen"]["f_measure"]) - float(row["f_measure"])
        assert low < float(row["lead"]) == pytest.approx(lead, abs=1e-5)
    assert scores["margin"]["ours_better"] == "not settled"
    assert not re.findall(r"[a-z]\.[A-Z][a-z ]", page), "sentences that run together"
    assert page.count('strongest outside partners">') == 20


def test_a_ranked_file_keeps_its_order_and_can_be_the_only_rival(tmp_path):
    (tmp_path / "own.tsv").write_text(reportgen.rank(NETWORK, known=KNOWN, size="any", top=900).to_tsv())
    tables, page, result = build(tmp_path, **LEARNING, size="any", clusters="own.tsv", compare=[])
    ours, theirs = tables["scores"]
    assert (theirs["listed"], theirs["right"], theirs["lead"]) == (ours["listed"], ours["right"], "0.0")
    assert "Maximum matching ratio" in page and result["claims"] == []


def test_a_claim_without_its_rival_is_not_tested(tmp_path):
    assert [claim["verdict"] for claim in build(tmp_path, **LEARNING, compare=["paper"])[2]["claims"]] == [
        "not tested"
    ]


def test_several_networks_show_their_evidence(tmp_path):
    edges = edges_of(reportgen.read_network(NETWORK))
    second = {(a, b): w * 100 for a, b, w in edges[::2] if a > "SIM0300"}
    write_edges(tmp_path / "second", [(*pair, w) for pair, w in second.items()])
    networks = ["bundled:simulated_network.tsv", "second"]
    tables, page, _ = build(tmp_path, **LEARNING, network=networks, size="2-4", compare=["alone"])
    assert [row["method"] for row in tables["scores"]] == ["reportgen", "network 1 alone", "network 2 alone"]
    covered = {protein for pair in second for protein in pair}
    for row in tables["edges"]:
        pair = row["first"], row["second"]
        if covered.issuperset(pair):
            assert float(row["weight_2"]) == pytest.approx(second.get(pair, 0))
        else:
            assert row["weight_2"] == ""
    assert len(tables["edges"]) > 200 and "how far to trust it" in page


def test_a_folded_candidate_has_its_call_beside_its_rank(tmp_path):
    third = reportgen.rank(NETWORK, size=2).column("proteins")[2]
    for job in (job_name(third.split()), "stranger"):
        predictors.write(tmp_path / "folded", predictors.colabfold(predictors.three_models()[:1], job))
    tables, page, result = build(tmp_path, size=2, predictions="folded")
    found, stray = tables["folded"]
    assert (found["rank"], found["proteins"], found["iptm"]) == ("3", third, "0.85")
    assert (stray["rank"], stray["job"]) == ("", "stranger")
    assert found["call"] == reportgen.classify([tmp_path / "folded"]).column("call")[0]
    assert page.count(f'href="{found["page"]}.html"') == 2 and "1 of the rows match no candidate" in page
    assert (tmp_path / "site/r" / f"{found['page']}.html").exists()
    assert result["inputs"][-1]["role"] == "predictions" and len(result["inputs"][-1]["sha256"]) == 64


@pytest.mark.parametrize("keys", [{}, LEARNING | {"model": "bundled:ranking_model.json"}])
def test_a_model_fitted_elsewhere_is_given_no_accuracy(tmp_path, keys):
    tables, page, _ = build(tmp_path, **keys)
    assert (
        set(tables) == {"ranking", "listed", "proteins", "map", "weights"} and "This run measures no" in page
    )
    assert {row["probability"] for row in tables["ranking"]} == {""}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"clusters": "bundled:simulated_complexes.tsv"}, "Give `complexes`"),
        (LEARNING | {"size": 12}, "no complexes of 12 proteins"),
        ({"size": "large"}, "such as 4-10"),
    ],
)
def test_refusals(tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        build(tmp_path, **keys)
