"""`reportgen rank` and `kind: complex-ranking`, as users call them."""

import csv
import io
import random
import re
from itertools import combinations

import numpy as np
import pytest
from ranking_inputs import edges_of, write_edges

import reportgen
from reportgen.cli import main
from reportgen.core.files import bundled
from reportgen.network.ranking.catalogue import statuses
from reportgen.network.ranking.paralogues import family_roots
from reportgen.network.sets import ProteinSets
from reportgen.network.simulate import simulate

NETWORK, KNOWN, DOMAINS = (bundled(f"simulated_{role}.tsv") for role in ("network", "complexes", "domains"))
MODEL = bundled("ranking_model.json")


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
    (tmp_path / "later").write_text("a b\nd e\n")
    options = ["--known", tmp_path / "known", "--names", tmp_path / "names", "--model", MODEL]
    rows, _ = rank(write_edges(tmp_path / "edges", edges), *options, "--size", 3)
    wanted = {"rank": "1", "proteins": "a b c", "genes": "AAA1 b c", "inner_weights": "9 8 7", "size": "3"}
    assert rows[0].items() >= {**wanted, "outside_partner": "DDD1", "outside_weight": "2.0"}.items()
    assert (rows[0]["rival"], rows[0]["rival_rank"]) == (rows[1]["genes"], "2")
    shown = ("status", "nearest", "overlap", "extra", "missing")
    assert {row["proteins"]: [row[key] for key in shown] for row in rows} == {
        "a b c": ["known", "AAA1 b c", "1.0", "", ""],
        "a c d": ["novel", "AAA1 b c", "0.444444", "DDD1", "b"],
        "b c d": ["part of a larger complex", "b c DDD1 e", "0.75", "", "e"],
        "c d e": ["part of a larger complex", "b c DDD1 e", "0.75", "", "b"],
    }
    rows, _ = rank(tmp_path / "edges", *options, "--size", 2, "--held-back", tmp_path / "later")
    assert {row["proteins"] for row in rows if row["status"] == "held_back"} == {"a b", "d e"}


def test_a_set_is_novel_only_if_nothing_known_is_near():
    known = ProteinSets.of([(0, 1), (2, 3, 4, 5)])
    sets = ProteinSets.of([(0, 1, 6, 7, 8), (2, 3, 4, 9), (2, 3, 9)])
    assert statuses(sets, known, known) == ["contains a known complex", "close to a known complex", "novel"]


@pytest.mark.parametrize(("size", "wanted"), [("any", {2, 3, 4, 5, 6, 9}), ("4-5", {4, 5}), ("6", {6})])
def test_any_sizes_with_no_near_duplicates(rank, size, wanted):
    rows, _ = rank(NETWORK, "--size", size)
    sets = [set(row["proteins"].split()) for row in rows]
    assert [int(row["size"]) for row in rows] == list(map(len, sets))
    assert set(map(len, sets)) >= wanted and (size == "any" or set(map(len, sets)) == wanted)
    assert max(len(a & b) ** 2 / len(a) / len(b) for a, b in combinations(sets, 2)) < 0.5
    assert sum(one in map(set, reportgen.read_complexes(KNOWN)) for one in sets[:10]) >= 3
    assert records(reportgen.rank(NETWORK, size=size).to_tsv()) == rows


@pytest.mark.parametrize("size", ["1", "101", "5-4", "three", "2-", "3.5"])
def test_a_wrong_size_is_refused(rank, size):
    assert "such as 4-10" in rank(NETWORK, "--size", size, status=2)[1]


def test_a_proteins_sets_keep_their_ranks(rank, tmp_path):
    rows, _ = rank(NETWORK, "--top", 2000)
    protein = rows[700]["proteins"].split()[0]
    assert rank(NETWORK, "--protein", protein.lower())[0] == [
        row for row in rows if protein in row["proteins"]
    ]
    assert "no protein is called" in rank(NETWORK, "--protein", "nonesuch", status=2)[1]
    path = write_edges(tmp_path / "edges", [("a", "b", 1), ("b", "c", 2), ("x", "y", 3)])
    rows, notes = rank(path, "--protein", "x")
    assert rows == [] and "x is in none of the listed trimers. Its strongest partners: y." in notes


@pytest.mark.parametrize(
    ("flagged", "others", "domains"),
    [
        (
            ["TUBB2A TUBB4B", "ALDOA ALDOC", "Rab3a Rab3b"],
            ["CDK4 CDKN2A", "ITGA3 ITGB1", "P12345 P12346"],
            "",
        ),
        ([], [f"GENE{k} GENE{k + 1}" for k in range(1, 20, 2)], ""),
        (["AA BB"], ["RPA1 RPA2"], "AA PF1\nBB PF1\nRPA1 PF2\nRPA2 PF3\n"),
    ],
)
def test_paralogues_are_flagged(tmp_path, flagged, others, domains):
    edges = [(*pair.split(), k + 1) for k, pair in enumerate(flagged + others)]
    (tmp_path / "domains").write_text(domains)
    table = reportgen.rank(
        write_edges(tmp_path / "edges", edges), size=2, domains=domains and tmp_path / "domains"
    )
    assert {row["proteins"] for row in table.records() if row["flags"]} == set(flagged)


def test_numbered_subunits_of_a_listed_complex_are_not_flagged(tmp_path):
    subunits = [(f"EXOSC{a}", f"EXOSC{b}", a + b + 50) for a, b in combinations(range(1, 7), 2)]
    table = reportgen.rank(write_edges(tmp_path / "edges", subunits), size="any")
    assert table.column("size")[0] == 6 and len(table.rows) > 5 and not any(table.column("flags"))
    assert all(reportgen.rank(tmp_path / "edges", size=2).column("flags"))


def test_yeast_names_mark_a_copy_by_a_last_letter_alone():
    roots = family_roots(["YBR031W", "YDR012W", "YLR378C", "YPL094C"], ["RPL4A", "RPL4B", "SEC61", "SEC62"])
    assert roots == ["RPL4", "RPL4", "SEC61", "SEC62"]


@pytest.fixture
def layers(tmp_path):
    """Two networks with half of the edges each, in units far apart, and one of noise."""
    edges, draw = edges_of(reportgen.read_network(NETWORK)), random.Random(0)
    halves = [draw.sample(edges, len(edges) // 2) for _ in range(2)]
    noise = [(draw.choice(edges)[0], draw.choice(edges)[1], draw.random()) for _ in range(2000)]
    files = {"first": halves[0], "second": [(a, b, w**3 * 1e4) for a, b, w in halves[1]], "noise": noise}
    return [write_edges(tmp_path / name, rows) for name, rows in files.items()]


def test_several_networks_beat_each_alone_and_noise_is_distrusted(rank, layers, tmp_path):
    model = tmp_path / "model.json"
    rows, notes = rank(*layers, "--known", KNOWN, "--size", "any", "--save-model", model)
    alone = [rank(path, "--known", KNOWN, "--size", "any")[0] for path in layers[:2]]
    together, *apart = ([row["status"] for row in table].count("known") for table in (rows, *alone))
    assert together > 1.2 * max(apart)
    first, second, noise = np.array(re.findall(r"vote (\S+), trust (\S+)\.\n", notes), float)
    assert first[0] == second[0] == 1 > 3 * noise[0] and noise[1] < min(first[1], second[1])
    weights = {frozenset((a, b)): w for a, b, w in edges_of(reportgen.read_network(layers[1]))}
    for row in rows:
        wanted = [weights.get(frozenset(pair), 0) for pair in combinations(row["proteins"].split(), 2)]
        assert list(map(float, row["weights_2"].split())) == pytest.approx(wanted, rel=1e-5)
    assert "fitted to 3 networks" in rank(*layers[:2], "--model", model, status=2)[1]
    assert rank(*layers, "--model", model)[0]


def test_the_units_of_several_networks_change_nothing(layers, tmp_path):
    edges = [(a, b, w**0.5 / 1e9) for a, b, w in edges_of(reportgen.read_network(layers[0]))]
    before = reportgen.rank(layers, size="any")
    after = reportgen.rank([write_edges(tmp_path / "rescaled", edges), *layers[1:]], size="any")
    assert [row[:3] for row in before.rows] == [row[:3] for row in after.rows]


def test_a_large_clique_does_not_change_the_list(rank, tmp_path):
    edges, draw = edges_of(simulate(1, 300).network), random.Random(0)
    clique = [(f"x{a}", f"x{b}", 50 + 50 * draw.random()) for a, b in combinations(range(220), 2)]
    before, _ = rank(write_edges(tmp_path / "edges", edges), "--size", "any", "--top", 50)
    after, notes = rank(write_edges(tmp_path / "more", edges + clique), "--size", "any", "--top", 50)
    assert [row["proteins"] for row in before] == [row["proteins"] for row in after]
    assert f"Set aside {len(clique):,} edges" in notes


@pytest.mark.parametrize("options", [(), ("--known", KNOWN, "--size", 2)])
def test_order_direction_and_unit_give_the_same_ranking(rank, tmp_path, options):
    edges = [(b, a, w * 1000) for a, b, w in edges_of(reportgen.read_network(NETWORK))]
    random.Random(0).shuffle(edges)
    first, second = (
        [(row["proteins"], float(row["score"])) for row in rank(path, *options)[0]]
        for path in (NETWORK, write_edges(tmp_path / "edges", edges))
    )
    assert first == second and len(first) == 200
    assert [score for _, score in first] == sorted((score for _, score in first), reverse=True)


def test_a_model_is_saved_and_applied(rank, tmp_path):
    model = tmp_path / "model.json"
    fitted, _ = rank(NETWORK, "--known", KNOWN, "--domains", DOMAINS, "--size", 2, "--save-model", model)
    applied, _ = rank(NETWORK, "--model", model, "--domains", DOMAINS)
    assert len({row["proteins"] for row in fitted} & {row["proteins"] for row in applied}) > 150
    assert "--domains" in rank(NETWORK, "--model", model, status=2)[1]
    assert "--known" in rank(NETWORK, "--save-model", model, status=2)[1]
    assert all(row["probability"] for row in fitted) and not any(row["probability"] for row in applied)
    rank(NETWORK, "--known", KNOWN, "--save-model", model)
    assert {row["size"] for row in rank(NETWORK, "--model", model)[0]} == {"3"}


@pytest.mark.parametrize("target", ["known", "nowhere/model.json/..", "."])
def test_save_model_replaces_nothing_else_and_refuses_before_reading(rank, tmp_path, target):
    (tmp_path / "known").write_bytes(KNOWN.read_bytes())
    (tmp_path / "nowhere/model.json").mkdir(parents=True)
    _, notes = rank(
        "no such network", "--known", tmp_path / "known", "--save-model", tmp_path / target, status=2
    )
    assert "is not replaced" in notes and (tmp_path / "known").read_bytes() == KNOWN.read_bytes()


def test_a_borrowed_model_gives_no_probabilities(rank, tmp_path):
    path = write_edges(tmp_path / "edges", [edge[:2] for edge in edges_of(reportgen.read_network(NETWORK))])
    unweighted, notes = rank(path)
    for rows in (rank(NETWORK)[0], unweighted):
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
