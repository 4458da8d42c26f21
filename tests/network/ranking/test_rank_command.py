"""`reportgen rank` and `kind: complex-ranking`, as users call them."""

import csv
import io
import random
from itertools import combinations

import pytest
from ranking_inputs import edges_of, write_edges

import reportgen
from reportgen.cli import main
from reportgen.core.errors import InputError
from reportgen.core.files import bundled

NETWORK, KNOWN, DOMAINS = (bundled(f"simulated_{role}.tsv") for role in ("network", "complexes", "domains"))


def records(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))


@pytest.fixture
def rank(capsys):
    """The rows and the notes, once the exit status is as expected."""

    def run(*words, status=0):
        assert main(["rank", *map(str, words), "--jobs", "1"]) == status
        out, err = capsys.readouterr()
        return records(out), err

    return run


def test_a_row_carries_its_evidence(rank, tmp_path):
    edges = [("b", "a", 9), ("a", "c", 8), ("b", "c", 7), ("c", "d", 2), ("d", "e", 1)]
    (tmp_path / "known").write_text("a b c\nb c d e\n")
    (tmp_path / "names").write_text("orf\tgene\na\tAAA1\nd\tDDD1\n")
    options = ["--known", tmp_path / "known", "--names", tmp_path / "names"]
    rows, _ = rank(write_edges(tmp_path / "edges", edges), *options, "--model", bundled("ranking_3.json"))
    wanted = {
        "rank": "1",
        "proteins": "a b c",
        "genes": "AAA1 b c",
        "inner_weights": "9 8 7",
        "rival_rank": "2",
    }
    assert rows[0].items() >= {**wanted, "outside_partner": "DDD1", "outside_weight": "2.0"}.items()
    assert {row["proteins"]: row["status"] for row in rows} == {
        "a b c": "known",
        "a c d": "novel",
        "b c d": "part of a larger complex",
        "c d e": "part of a larger complex",
    }


@pytest.mark.parametrize("options", [(), ("--known", KNOWN, "--size", 2)])
def test_order_direction_and_unit_give_the_same_ranking(rank, tmp_path, options):
    edges = [(b, a, w * 1000) for a, b, w in edges_of(reportgen.read_network(NETWORK))]
    random.Random(0).shuffle(edges)
    first, second = (
        [(row["proteins"], float(row["score"]), float(row["probability"])) for row in rank(path, *options)[0]]
        for path in (NETWORK, write_edges(tmp_path / "edges", edges))
    )
    assert first == second and len(first) == 200
    for column in (1, 2):
        assert [row[column] for row in first] == sorted((row[column] for row in first), reverse=True)


def test_a_model_is_saved_and_applied(rank, tmp_path):
    model = tmp_path / "model.json"
    fitted, _ = rank(NETWORK, "--known", KNOWN, "--domains", DOMAINS, "--size", 2, "--save-model", model)
    applied, _ = rank(NETWORK, "--model", model, "--domains", DOMAINS)
    assert len({row["proteins"] for row in fitted} & {row["proteins"] for row in applied}) > 150
    assert "--domains" in rank(NETWORK, "--model", model, status=2)[1]
    assert "--known" in rank(NETWORK, "--save-model", model, status=2)[1]


def test_no_weights_give_no_borrowed_probabilities(rank, tmp_path):
    path = write_edges(tmp_path / "edges", [edge[:2] for edge in edges_of(reportgen.read_network(NETWORK))])
    rows, notes = rank(path)
    assert {row["probability"] for row in rows} == {""} and len({row["score"] for row in rows}) > 100
    assert "same weight" in notes and "No probabilities" in notes


def test_ties_are_owned_up_to(rank, tmp_path):
    edges = [(f"{a}{k}", f"{b}{k}") for k in range(6) for a, b in combinations("abc", 2)]
    assert "tells its 6 candidate trimers apart" in rank(write_edges(tmp_path / "edges", edges), status=2)[1]
    rows, notes = rank(write_edges(tmp_path / "edges", [*edges, ("x", "y"), ("y", "z")]))
    assert [row["ties"] for row in rows] == ["5"] * 6 + ["0"] and "means nothing" in notes


@pytest.mark.parametrize(
    "edges", [[("a", "b", 1), ("c", "d", 2)], list(combinations([f"p{k}" for k in range(120)], 2))]
)
def test_a_network_with_nothing_to_rank(rank, tmp_path, edges):
    assert "no trimers to rank" in rank(write_edges(tmp_path / "edges", edges), status=2)[1]


@pytest.mark.parametrize(
    ("lines", "message"),
    [(["SIM0001 SIM0002 SIM0003", "SIM0004 SIM0005"], "bundled model"), (["a b c", "d e f g"], "--names")],
)
def test_a_catalogue_that_cannot_teach(rank, tmp_path, lines, message):
    (tmp_path / "known").write_text("\n".join(lines))
    assert message in rank(NETWORK, "--known", tmp_path / "known", status=2)[1]


def build(folder, *keys):
    lines = ["kind: complex-ranking", "network: bundled:simulated_network.tsv", *keys]
    (folder / "spec.yaml").write_text("title: T\nexperiments:\n  r:\n" + "".join(f"    {k}\n" for k in lines))
    reportgen.build(folder / "spec.yaml", folder / "site")
    page = folder / "site" / "r"
    return {path.stem: records(path.read_text()) for path in page.glob("*.tsv")}, (
        page / "index.html"
    ).read_text()


def test_the_report_compares_every_method(rank, tmp_path):
    catalogue = sorted(sorted(members) for members in reportgen.read_complexes(KNOWN))
    for name, listed in (("known", catalogue[::2]), ("all", catalogue), ("tool", catalogue[::4])):
        (tmp_path / name).write_text("".join("\t".join(members) + "\n" for members in listed))
    tables, page = build(tmp_path, "complexes: known", "held_back: all", "clusters: tool", "repeats: 2")
    scores = {row["method"].split(",")[0]: row for row in tables["scores"]}
    assert list(scores) == [
        "reportgen",
        "weight gap",
        "NWE",
        "RRW",
        "MCL",
        "SVM",
        "SVM+SVM",
        "SVM+RVM",
        "tool",
    ]
    assert float(scores["tool"]["right"]) == sum(len(members) == 3 for members in catalogue[::4])
    assert tables["ranking"] == rank(NETWORK, "--known", tmp_path / "known")[0]

    top, right, confirmed = int(scores["reportgen"]["listed"]), 0, 0
    for seed in (0, 1):
        best = sorted(tables["predictions"], key=lambda row: -float(row[f"score_{seed}"]))[:top]
        right += sum(row["proteins"].split() in catalogue[::2] for row in best) / 2
        confirmed += sum(row["proteins"].split() in catalogue[1::2] for row in best) / 2
    assert float(scores["reportgen"]["right"]) == right
    assert float(tables["held_back"][0]["confirmed"]) == confirmed > 0
    assert "flatters" in page and page.count('strongest outside partners">') == 20


@pytest.mark.parametrize(
    "keys", [(), ("model: bundled:ranking_3.json", "complexes: bundled:simulated_complexes.tsv")]
)
def test_a_model_fitted_elsewhere_is_given_no_accuracy(tmp_path, keys):
    tables, page = build(tmp_path, *keys)
    assert set(tables) == {"ranking", "weights"} and "measures no accuracy" in page


def test_a_comparison_needs_a_catalogue(tmp_path):
    with pytest.raises(InputError, match="Give `complexes`"):
        build(tmp_path, "clusters: bundled:simulated_complexes.tsv")
