"""Other tools' clusters: which cells are members, and whether their order counts."""

import shutil
import subprocess

import pytest
from study_forms import SAVED, delimited, save

from reportgen.core.errors import InputError
from reportgen.network.io.matching import load

ENTREZ = [["9759", "604", "7157"], ["1017", "898"], ["5111", "672", "580", "4609"], ["2099", "367"]]
GENES = [["YC3", "YA1", "YH8"], ["YB2", "YE5"], ["YD4", "YF6", "YG7", "YI9"], ["YK1", "YJ1"]]
SCORES = ["9.5", "7", "3.25", "0.5"]


def read(folder, content, sets=GENES, role="clusters", **options):
    """The sets in their order, and whether it is a ranking."""
    proteins = [name for members in sets for name in members]
    network = save(folder, delimited(zip(proteins, proteins[1:])), "network.tsv")
    path = save(folder, content)
    if role == "complexes":
        found = load(network, path, **options)
        return sorted(sorted(found.ids[i] for i in members) for members in found.complexes)
    found = load(network, clusters=[path], **options)
    return [{found.ids[i] for i in members} for members in found.clusters[0].sets], found.clusters[0].ranked


LINES = {
    "members alone": (lambda n, m, s: m, False),
    "running number": (lambda n, m, s: [n + 1, *m], True),
    "number from 0, members in one cell": (lambda n, m, s: [n, " ".join(m)], True),
    "name": (lambda n, m, s: [f"C{n + 1}", *m], False),
    "size first": (lambda n, m, s: [len(m), *m], False),
    "size last": (lambda n, m, s: [*m, len(m)], False),
    "score first": (lambda n, m, s: [s, *m], True),
    "score last": (lambda n, m, s: [*m, s], True),
    "number, size and score": (lambda n, m, s: [n + 1, len(m), *m, s], True),
    "name, list and score": (lambda n, m, s: [f"cluster_{n}", " ".join(m), s], True),
    "list and score": (lambda n, m, s: [" ".join(m), s], True),
}


@pytest.mark.parametrize("sets", [GENES, ENTREZ], ids=["genes", "entrez"])
@pytest.mark.parametrize("layout", LINES)
def test_numbers_sizes_and_scores_are_no_members(tmp_path, layout, sets):
    line, ranked = LINES[layout]
    content = delimited(line(n, members, SCORES[n]) for n, members in enumerate(sets))
    assert read(tmp_path, content, sets) == (list(map(set, sets)), ranked)


def test_a_whole_score_beside_numbered_proteins_is_refused_and_then_stated(tmp_path):
    def scored(sets):
        return delimited([*members, score] for members, score in zip(sets, (87, 45, 44, 12)))

    assert read(tmp_path, scored(GENES)) == (list(map(set, GENES)), True)
    with pytest.raises(InputError, match="line 1: '87' may be a protein.*`cluster_layout`.*`scored`"):
        read(tmp_path, scored(ENTREZ), ENTREZ)
    assert read(tmp_path, scored(ENTREZ), ENTREZ, cluster_layout="scored") == (list(map(set, ENTREZ)), True)


def test_a_first_word_that_the_network_lacks(tmp_path):
    content = delimited([name, *members] for name, members in zip(("RSC", "SAGA", "Paf1", "TRAPP"), GENES))
    with pytest.raises(InputError, match="'RSC' may be a protein.*--complex-layout"):
        read(tmp_path, content, role="complexes")
    assert read(tmp_path, content, role="complexes", complex_layout="named") == sorted(map(sorted, GENES))
    assert ["SAGA", "YB2", "YE5"] in read(tmp_path, content, role="complexes", complex_layout="members")
    many = [[f"A{i}x", f"B{i}x"] for i in range(12)]
    named = delimited([f"N{chr(65 + i)}", *members] for i, members in enumerate(many))
    assert read(tmp_path, named, many)[0] == list(map(set, many))


def test_two_columns_of_proteins_that_repeat(tmp_path):
    content = "YA1 YB2\nYA1 YC3\nYD4 YE5\nYD4 YF6\n"
    with pytest.raises(InputError, match="may be a complex, or one protein of a dimer"):
        read(tmp_path, content, role="complexes")
    assert len(read(tmp_path, content, role="complexes", complex_layout="members")) == 4
    assert len(read(tmp_path, content, role="complexes", complex_columns=[2, 1])) == 2
    assert len(read(tmp_path, f"complex protein\n{content}")[0]) == 2


@pytest.mark.parametrize(
    ("heading", "values", "order"),
    [
        ("rank", [1, 2, 3, 4], [0, 1, 2, 3]),
        ("rank", [3, 1, 4, 2], [1, 3, 0, 2]),
        ("score", [1, 9, "", 5], [1, 3, 0, 2]),
        ("P-value", [0.5, 1e-9, 0.7, 0.01], [1, 3, 0, 2]),
    ],
)
def test_a_column_gives_the_order(tmp_path, heading, values, order):
    rows = [[heading, "proteins"], *([str(value), " ".join(m)] for value, m in zip(values, GENES))]
    for form in SAVED:
        assert read(tmp_path, SAVED[form](rows)) == ([set(GENES[i]) for i in order], True), form


MCODE = """MCODE App Results
Date: Jan 5, 2024, 9:41:07 AM

Parameters:
   Network Scoring:
      Include Loops: false  Degree Cutoff: 2
   Cluster Finding:
      Node Score Cutoff: 0.2  Haircut: true  Fluff: false  K-Core: 2  Max. Depth from Seed: 100

Cluster\tScore (Density*#Nodes)\tNodes\tEdges\tNode IDs
"""


@pytest.mark.parametrize("sets", [GENES, ENTREZ], ids=["genes", "entrez"])
@pytest.mark.parametrize("count", [1, 4])
def test_mcode_and_clusterone(tmp_path, sets, count):
    listed, expected = list(enumerate(sets[:count], 1)), list(map(set, sets[:count]))
    mcode = MCODE + delimited([n, SCORES[n - 1], len(m), 3, ", ".join(m)] for n, m in listed)
    assert read(tmp_path, mcode, sets) == (expected, True)
    table = "Cluster,Size,Density,Internal weight,External weight,Quality,P-value,Members\n"
    table += "".join(f'{n},{len(m)},0.{n},2.5,1.0,0.7,{n}e-4,"{" ".join(m)}"\n' for n, m in listed)
    assert read(tmp_path, table, sets) == (expected, True)
    genepro = "Cluster ID\tProtein ID\n" + delimited([n, name] for n, m in listed for name in m)
    assert read(tmp_path, genepro, sets) == (expected, False)


@pytest.mark.skipif(not shutil.which("mcl"), reason="needs mcl")
def test_mcls_own_matrix_is_refused_with_advice_that_works(tmp_path):
    def run(command):
        return subprocess.run(command.split(), cwd=tmp_path, capture_output=True, check=True).stdout

    save(tmp_path, delimited([a, b, 1] for m in GENES for a in m for b in m if a < b), "abc")
    run("mcxload -abc abc --stream-mirror -write-tab TAB -o matrix")
    run("mcl matrix -o FILE")
    with pytest.raises(InputError, match="mcl's own format") as refusal:
        read(tmp_path, (tmp_path / "FILE").read_bytes())
    for output in (run(refusal.value.remedy.split("`")[1]), run("mcl abc --abc -o -")):
        sets, ranked = read(tmp_path, output)
        assert (sorted(map(sorted, sets)), ranked) == (sorted(map(sorted, GENES)), False)
