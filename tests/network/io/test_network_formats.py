"""Networks as their publishers and users write them."""

import gzip
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from study_forms import FORMS, SAVED, delimited, save, table
from study_oracles import named_edges

from reportgen.core.errors import InputError
from reportgen.network.io.networks import parse_network
from reportgen.network.io.readers import read_complexes, read_domains, read_names, read_network


def edges(folder, content, name="input.txt", **options):
    return named_edges(read_network(save(folder, content, name), **options))


def mitab(a, b, papers="pubmed:1", score="-", kind="MI:0915", taxon=9606, negative="false", type_b="MI:0326"):
    row = ["-"] * 42
    row[:2], row[8:12] = (a, b), (papers, "taxid:9606(human)", f"taxid:{taxon}", f'psi-mi:"{kind}"(x)')
    row[14], row[20], row[21], row[35] = score, 'psi-mi:"MI:0326"(protein)', f'psi-mi:"{type_b}"(x)', negative
    return row


def biogrid(a, b, paper, kind="physical", taxon="559292"):
    systematic, symbols = zip(a.split(), b.split())
    return [
        "7",
        *"1234",
        *systematic,
        *symbols,
        "-",
        "-",
        "Two-hybrid",
        kind,
        "X (2001)",
        paper,
        "559292",
        taxon,
    ]


BIOGRID_HEADER = [
    "#BioGRID Interaction ID",
    *(
        f"{what} Interactor {end}"
        for what in ("Entrez Gene", "BioGRID ID", "Systematic Name", "Official Symbol", "Synonyms")
        for end in "AB"
    ),
    *("Experimental System", "Experimental System Type", "Author", "Pubmed ID"),
    *("Organism Interactor A", "Organism Interactor B"),
]
BIOGRID = [
    biogrid("YA1 ONE", "YB2 TWO", "11"),
    biogrid("YB2 TWO", "YA1 ONE", "11"),
    biogrid("YB2 TWO", "YA1 ONE", "12"),
    biogrid("YA1 ONE", "- THREE", "11", taxon="9606"),
    biogrid("YA1 ONE", "YD4 FOUR", "13", "genetic"),
]
MITAB = [
    mitab(
        "intact:EBI-1|uniprotkb:P1",
        "uniprotkb:P2-2",
        "pubmed:1|imex:IM-9",
        "author score:7|intact-miscore:0.4",
    ),
    mitab("uniprotkb:P2-2", "uniprotkb:P1", "pubmed:2|pubmed:1", "intact-miscore:0.6"),
    mitab("uniprotkb:P1", "entrez gene/locuslink:55", score="intact-miscore:0.3", taxon=10090),
    mitab("uniprotkb:P1", 'chebi:"CHEBI:15422"'),
    mitab("complex:abc", "uniprotkb:P1"),
    mitab("uniprotkb:P1", "intact:EBI-5", type_b="MI:0320"),
    mitab("uniprotkb:P1", "uniprotkb:P6", negative="true"),
    mitab("uniprotkb:P1", "uniprotkb:P7", kind="MI:0208"),
    mitab("uniprotkb:P1", "-"),
]
PAIRS = "YA1 | YB2 | 0.4\nYB2 | YA1 | 0.9\nYC3 | YB2 | 12.5\nYC3 | YC3 | 1\nYD4 | YA1 | 3"
EXPECTED = {("YA1", "YB2"): 0.9, ("YB2", "YC3"): 12.5, ("YA1", "YD4"): 3}
WITH_HEADER = {
    "edge list": (table(f"protein_a | protein_b | weight\n{PAIRS}"), EXPECTED),
    "unknown headings": (table(f"left | right | strength\n{PAIRS}"), EXPECTED),
    "no weights": ([row[:2] for row in table(f"Bait | Prey\n{PAIRS}")], dict.fromkeys(EXPECTED, 1)),
    "STRING download": (
        table("""protein1 | protein2 | textmining | combined_score
        4932.YA1 | 4932.YB2 | 80 | 292\n4932.YB2 | 4932.YA1 | 80 | 292\n4932.YB2 | 4932.YC3.1 | 0 | 999"""),
        {("YA1", "YB2"): 292, ("YB2", "YC3.1"): 999},
    ),
    "STRING web export": (
        table("""node1 | node2 | node1_string_id | node2_string_id | homology | combined_score
        ONE | TWO | 4932.YA1 | 4932.YB2 | 0.1 | 0.95\nTWO | SIX | 4932.YB2 | 4932.YC3 | 0 | 0.4"""),
        {("ONE", "TWO"): 0.95, ("SIX", "TWO"): 0.4},
    ),
    "STRING API": (
        table("""stringId_A | stringId_B | preferredName_A | preferredName_B | ncbiTaxonId | score | escore
        9606.E1 | 9606.E2 | ONE | TWO | 9606 | 0.76 | 0.1\n9606.E2 | 9606.E3 | TWO | SIX | 9606 | 0.5 | 0"""),
        {("ONE", "TWO"): 0.76, ("SIX", "TWO"): 0.5},
    ),
    "BioGRID": ([BIOGRID_HEADER, *BIOGRID], {("YA1", "YB2"): 2, ("THREE", "YA1"): 1}),
}
WITHOUT_HEADER = {
    "edge list": (table(PAIRS), EXPECTED),
    "no weights": ([row[:2] for row in table(PAIRS)], dict.fromkeys(EXPECTED, 1)),
    "numbers as ids": (
        table("1 | 2 | 5\n2 | 30 | 7\n3 | 1 | 2"),
        {("1", "2"): 5, ("2", "30"): 7, ("1", "3"): 2},
    ),
    "BioGRID": (BIOGRID, WITH_HEADER["BioGRID"][1]),
    "MITAB 2.7": (MITAB, {("P1", "P2-2"): 0.6, ("55", "P1"): 0.3}),
    "MITAB 2.5": ([[*row[:14], "-"] for row in MITAB[:5]], {("P1", "P2-2"): 2, ("55", "P1"): 1}),
    "SIF": (
        table("YA1 | pp | YB2 | YC3\nYE5\nYB2 | pp | YD4\nYB2 | xx | YA1"),
        dict.fromkeys([("YA1", "YB2"), ("YA1", "YC3"), ("YB2", "YD4")], 1),
    ),
}


@pytest.mark.parametrize("layout", WITH_HEADER)
def test_formats_with_a_header_in_every_form(tmp_path, layout):
    rows, expected = WITH_HEADER[layout]
    assert {form: edges(tmp_path, FORMS[form](rows)) for form in FORMS} == dict.fromkeys(FORMS, expected)


@pytest.mark.parametrize("layout", WITHOUT_HEADER)
def test_formats_without_one_in_every_form(tmp_path, layout):
    rows, expected = WITHOUT_HEADER[layout]
    assert {form: edges(tmp_path, SAVED[form](rows)) for form in SAVED} == dict.fromkeys(SAVED, expected)


@pytest.mark.parametrize(
    "content",
    [
        "A B 0.5\nB C 2\n",
        "  A   B  0.5\n  B   C    2 \n",
        "A\tB 0.5\nB C\t\t2\nB\tC\t2\n",
        "A B 0,5\nB C 2,0\n",
        "A;X B 0.5\nB C;Y 2\n",
        "A|B|0.5\nB|C|2\n",
        "A, B, 0.5\nB, C, 2\n",
        "My small network\n\nsource target score\nA B 0.5\nB C 2\n",
        "# a b weight\nA B 0.5\nB C 2\n",
        "0,1,2\nA,B,0.5\nB,C,2\n",
        "0,A,B,0.5\n1,B,C,2\n2,C,B,2\n",
        '"V1" "V2" "V3"\n"1" "A" "B" 0.5\n"2" "B" "C" 2\n',
        "source,interaction,target,weight\nA,pp,B,0.5\nB,pp,C,2\n",
        "id,year,Gene A,Gene B,Score\n7,2001,A,B,0.5\n9,2002,B,C,2\n",
        "A\tpp\tB\t0.5\nB\tpp\tC\t2\n",
        "A\tB\t0.5\nB\tC\t2\nC\tD\t0\nE\n\tF\t\nTotal\t\t2.5\n",
    ],
)
def test_edge_lists_as_typed(tmp_path, content):
    assert edges(tmp_path, content) == {("A", "B"): 0.5, ("B", "C"): 2}


@pytest.mark.parametrize(
    ("content", "count"),
    [
        ("P1 P2\nP3 P4\n", 2),
        ("gene1 gene2\ngene3 gene4\ngene5 gene6\n", 3),
        ("Id1 Id2\nId1 Tcf3\nMyog Tcf4\nMax Myc\n", 4),
        ("Id2 Tcf3\nMyog Tcf4\n", 2),
        ("bait prey\nID1 ID2\nMYC MAX\n", 2),
        ("A B\n", 1),
        ("1 2\n2 3\n3 4\n", 3),
        ("0 1\n2 3\n", 2),
        ("ABL EGFR\n" + "".join(f"TP{i} CDK{i}\n" for i in range(9)), 10),
        ("left right\n" + "".join(f"TP{i} CDK{i}\n" for i in range(9)), 9),
        ("Rb Myc\n" + "".join(f"AB{c} CD{c}\n" for c in "EFGHIJ"), 7),
        ("source target\nA B\n", 1),
    ],
)
def test_a_first_row_is_told_from_a_header(tmp_path, content, count):
    assert len(edges(tmp_path, content)) == count


@given(
    st.permutations(["7_1", "71", "071", "NA", "1e96", "=SUM(A1)", "<b>", "$x$", "None", "1-Mar"]),
    st.booleans(),
)
def test_odd_names_stay_distinct_text(tmp_path_factory, names, header):
    rows = [[a, b, "0.5"] for a, b in zip(names, names[1:])]
    content = delimited([["a", "b", "weight"]] * header + rows, ",")
    assert edges(tmp_path_factory.mktemp("names"), content) == {tuple(sorted(row[:2])): 0.5 for row in rows}


def test_what_was_dropped_is_counted(tmp_path):
    assert parse_network(save(tmp_path, delimited(table(f"{PAIRS}\nYE5 | YA1 | 0.1\nYF6"))), min_weight=0.2)[
        1
    ].counts == {
        "rows read": 7,
        "rows dropped: not a pair of proteins": 1,
        "rows dropped: a protein with itself": 1,
        "dropped: weight below 0.2": 1,
        "repeats of a pair": 1,
        "pairs with conflicting weights": 1,
        "proteins": 4,
        "edges": 3,
    }


def test_options(tmp_path):
    several = "x,y,first,second\nA,B,1,-5\nB,C,2,6\n"
    assert edges(tmp_path, several, columns=["X", "y", "second"], min_weight=0) == {("B", "C"): 6}
    assert edges(tmp_path, several, columns=[2, 1]) == {("A", "B"): 1, ("B", "C"): 1}
    assert edges(tmp_path, several, columns=["1", "2", "3"], min_weight=2) == {("B", "C"): 2}
    grid = delimited([BIOGRID_HEADER, *BIOGRID])
    assert (
        edges(tmp_path, grid, organism="yeast") == edges(tmp_path, grid, min_weight=2) == {("YA1", "YB2"): 2}
    )
    assert edges(tmp_path, grid, columns=[8, 9]) == {("ONE", "TWO"): 2, ("ONE", "THREE"): 1}
    assert edges(tmp_path, delimited(MITAB), organism=9606) == {("P1", "P2-2"): 0.6}
    both = "protein1 protein2 combined_score\n4932.a 4932.b 1\n9606.a 9606.b 2\n"
    assert edges(tmp_path, both, organism="Homo sapiens") == {("a", "b"): 2}
    assert len(edges(tmp_path, both)) == 2


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("A B high\nB C 2\nC D 3\nD E 3\n", {}, "line 1: 'high' in column 3 is not a finite number"),
        ("a,b,weight\nA,B,high\n", {}, "line 2: 'high' in column 'weight'"),
        ("A\tB\nB\tC\t2\nC\tD\t3\n", {}, "line 1: '' in column 3"),
        ("A B 1\nB C -2\n", {}, "line 2: the weight is negative"),
        ("A B 1e300\n", {}, "line 1: the weight is above the limit"),
        ("A,B,1\nB,C,1\nC D 1\n", {}, "line 3: 'C D 1' is not split"),
        ("A,B,1\n#N/A,C,1\n", {}, "line 2: '#N/A' in column 1 is a spreadsheet's error"),
        ("A,B,0,5\nB,C,0,7\n", {}, "several columns that could be the weight"),
        ("A,B,1\nB,C,0,7\nC,D,1\n", {}, "line 2: has more cells"),
        ("gene1,gene2,p-value\nA,B,0.01\n", {}, "do not look like weights"),
        ("A B {'weight': 0.5}\nB C {'weight': 2}\n", {}, "may be weights, such as '0.5}'"),
        ("A\t0.5\nB\t0.7\n", {}, "no two columns of proteins"),
        ("protein_a\tprotein_b\tweight\n", {}, "header but no rows"),
        (delimited(MITAB[3:]), {}, "no pair of proteins .*6 rows read; 4 rows dropped: not a pair"),
        (delimited(BIOGRID), {"organism": "fly"}, "4 rows dropped: another organism"),
        ("a,b,weight\nA,B,1\n", {"columns": ["a", "b", "wieght"]}, "Did you mean 'weight'"),
        ("A,B,1\n", {"columns": [1, 4]}, "has 3 columns"),
        ("A,B,1\n", {"columns": [1]}, "two or three columns"),
    ],
    ids=range(18),
)
def test_what_is_unclear_is_refused_with_its_cause(tmp_path, content, options, message):
    with pytest.raises(InputError, match=message):
        edges(tmp_path, content, **options)


pieces = st.sampled_from(
    [*'\t\t\n\n\n,; "#|-:(', "A", "B", "1", "0.5", "PF00001", "protein", "complex", "pp", "\0", "\xff"]
)


@given(st.lists(st.lists(pieces, max_size=40).map("".join), min_size=5, max_size=5))
def test_any_text_is_read_or_refused(tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("any")
    for text in texts:
        for read in (read_network, read_complexes, read_domains, read_names):
            with suppress(InputError):
                assert read(save(folder, text.encode("latin-1")))


@pytest.mark.parametrize(
    ("name", "skip", "a", "b", "weight"),
    [
        ("samples/tables/string_links.txt", 1, 0, 1, 2),
        ("samples/tables/string_links_detailed.txt", 1, 0, 1, -1),
        ("samples/tables/string_web_export.tsv", 1, 0, 1, -1),
        ("samples/tables/string_api.tsv", 1, 2, 3, 5),
        ("samples/tables/cytoscape.sif", 0, 0, 2, None),
        ("data/yeast/wiphi.tsv.gz", 1, 0, 1, 2),
        ("data/yeast/4932.protein.physical.links.v12.0.txt.gz", 1, 0, 1, 2),
        ("data/yeast/collins2007.txt.gz", 0, 0, 1, 2),
        ("data/yeast/krogan2006_core.txt", 0, 0, 1, 2),
        ("data/human/humap_entrez.txt.gz", 0, 0, 1, 2),
    ],
)
def test_real_edge_lists(shared, name, skip, a, b, weight):
    content, expected = (shared / name).read_bytes(), {}
    for line in (gzip.decompress(content) if name.endswith("gz") else content).decode().splitlines()[skip:]:
        cells = line.replace("4932.", "").split()
        if cells[1] == "pd":
            continue
        pair = tuple(sorted([cells[a], cells[b]]))
        expected[pair] = max(1 if weight is None else float(cells[weight]), expected.get(pair, 0))
    assert named_edges(read_network(shared / name)) == expected


def test_real_biogrid_and_mitab(shared):
    folder, papers = shared / "samples/tables", {}
    for cells in (line.split("\t") for line in (folder / "biogrid.tab3.txt").read_text().splitlines()):
        if cells[12] == "physical" and "RNA" not in cells[11]:
            pair = sorted(cells[c + 2] if cells[c] == "-" else cells[c] for c in (5, 6))
            papers.setdefault(tuple(pair), set()).add(cells[14])
    assert named_edges(read_network(folder / "biogrid.tab3.txt")) == {
        pair: len(p) for pair, p in papers.items()
    }
    found = named_edges(read_network(folder / "mitab25.txt"))
    assert (len(found), found["P51587", "Q06609"], found["P51587", "Q9BXW9"]) == (11, 4, 2)
    with pytest.raises(InputError, match="no pair of proteins"):
        read_network(folder / "mitab26_irefindex.txt")


def test_ids_that_differ_only_in_case_stay_apart_and_are_counted(tmp_path):
    network, report, _ = parse_network(save(tmp_path, "dl\tcact\t1\nDl\tN\t2\n", "input.txt"))
    assert len(network.proteins) == 4
    assert report.counts["ids kept apart from another that differs only in letter case"] == 1


def counts(folder, content, **options):
    return parse_network(save(folder, content), **options).report.counts


@pytest.mark.parametrize("first", ["hub spoke", "Bait Hit"])
def test_a_doubtful_first_row_is_refused_and_then_stated(tmp_path, first):
    content = f"{first}\nAB1 CD1\nAB2 CD2\n"
    with pytest.raises(InputError, match="line 1: .* may be a header.*--header yes"):
        edges(tmp_path, content)
    assert [len(edges(tmp_path, content, header=stated)) for stated in (True, False)] == [2, 3]


def test_a_stated_header_overrules_the_guess(tmp_path):
    assert ("source", "target") in edges(tmp_path, "source target\nA B\n", header=False)
    assert edges(tmp_path, "1 2 3\n4 5 6\n", header=True) == {("4", "5"): 6}


@pytest.mark.parametrize("form", FORMS)
def test_cytoscapes_edge_table(tmp_path, form):
    rows = table("""SUID | interaction | name | selected | shared name | weight
    71 | pp | l(3)mbt (pp) E(z) | false | x | 0.5
    85 | interacts with | E(z) (interacts with) esc | true | y | 2
    93 | pd | esc (pd) Ubx | false | z | 3""")
    assert edges(tmp_path, FORMS[form](rows)) == {("E(z)", "l(3)mbt"): 0.5, ("E(z)", "esc"): 2}


def test_cytoscapes_columns_can_be_named(tmp_path):
    content = "name,x,y\nA (pp) B,1,5\nB (pp) C,2,6\n"
    with pytest.raises(InputError, match="several columns that could be the weight"):
        edges(tmp_path, content)
    assert edges(tmp_path, content, columns=["name", "y"]) == {("A", "B"): 5, ("B", "C"): 6}
    assert edges(tmp_path, content, columns=["name"]) == {("A", "B"): 1, ("B", "C"): 1}


@pytest.mark.parametrize(
    "content",
    [
        "A pp B\nA pd C\nA gl D\nA pm E\n",
        "A\tin-complex-with\tB\nA\tcontrols-expression-of\tC\nA\tcatalysis-precedes\tD\nA\tpd\tE\n",
        "source,interaction,target\nA,pp,B\nA,pd,C\nA,genetic,D\nA,Co-expression,E\n",
        delimited(
            [mitab("uniprotkb:A", "uniprotkb:B")]
            + [mitab("uniprotkb:A", "uniprotkb:C", kind=f"MI:{term}") for term in ("2368", "2378", "0933")]
        ),
        delimited(
            [*biogrid("A a", f"{b} b", "1")[:11], assay, *biogrid("A a", "B b", "1")[12:]]
            for b, assay in zip("BCDE", ("Two-hybrid", "Protein-RNA", *["Affinity Capture-RNA"] * 2))
        ),
    ],
    ids=["SIF", "Pathway Commons", "edge list", "MITAB", "BioGRID"],
)
def test_only_physical_interactions_count(tmp_path, content):
    assert list(edges(tmp_path, content)) == [("A", "B")]
    assert counts(tmp_path, content)["rows dropped: not physical"] == 3


def test_a_second_column_that_may_be_a_relation(tmp_path):
    content = "".join(f"A{i} HUB B{i}\n" for i in range(4))
    with pytest.raises(InputError, match="'HUB' in column 2 .*--columns"):
        edges(tmp_path, content)
    assert ("A0", "HUB") in edges(tmp_path, content, columns=[1, 2])


@pytest.mark.parametrize(
    "written",
    [
        "DIP-1N|refseq:NP_1|uniprotkb:P10001",
        "uniprot/swiss-prot:P10001",
        'uniprotkb:"P10001"',
        "UniProtKB:P10001-3",
        "uniprotkb:P10001-PRO_0000000001(chain)",
        "P10001",
    ],
)
@pytest.mark.parametrize("width", [12, 15, 31, 36, 42, 46])
def test_mitab_dialects(tmp_path, written, width):
    row = (mitab(written, "DIP-2N") + ["-"] * 4)[:width]
    if width == 31:  # IntAct's former layout has cross-references where the standard has the first type
        row[20:23] = 'go:"GO:0000001"', row[20], row[21]
    assert edges(tmp_path, delimited([row])) == {("DIP-2N", "P10001"): 1}


def test_isoforms_are_their_protein(tmp_path):
    content = "P10001-2 Q20002 0.5\nP10001 Q20002-PRO_0000000001 0.7\nP10001 P10001-2 1\nNKX2-1 NKX2-5 1\n"
    assert edges(tmp_path, content) == {("P10001", "Q20002"): 0.7, ("NKX2-1", "NKX2-5"): 1}
    found = counts(tmp_path, content)
    assert found["isoforms and processed chains read as their protein"] == 2
    assert found["rows dropped: a protein with itself"] == 1
    cited = [
        mitab(f"uniprotkb:P10001{end}", "uniprotkb:Q20002", f"pubmed:{n}")
        for end, n in zip(("", "-2", "-3"), "112")
    ]
    assert edges(tmp_path, delimited(cited)) == {("P10001", "Q20002"): 2}


@given(
    st.permutations(
        ["OLD;K1\tK1\t9", "OLD;K1\tC\t1", "H1;H2\tC\t2", "H2;H1\tK1\t3", "X;Z\tY;Z\t9", "Y;Z\tC\t4"]
    )
)
def test_a_protein_group_is_one_protein_in_any_order_of_rows(tmp_path_factory, rows):
    folder, content = tmp_path_factory.mktemp("groups"), "\n".join(rows)
    assert edges(folder, content) == {("C", "K1"): 1, ("C", "H1"): 2, ("H1", "K1"): 3, ("C", "Y"): 4}
    found = counts(folder, content)
    assert (
        found["protein groups read as one of their members"],
        found["rows dropped: a protein with itself"],
    ) == (5, 2)


SAINT = delimited(
    table("""Bait | Prey | PreyGene | AvgP | SaintScore | BFDR | -log10 FDR
    ONE | P1 | ONE | 1 | 1 | 0 | 9
    ONE | P2 | TWO | 0.8 | 0.9 | 0.01 | 2\nONE | P3 | KRT1 | 0 | 0 | 0.7 | 0""")
)


def test_saintexpress(tmp_path):
    assert edges(tmp_path, SAINT) == {("P1", "P2"): 0.9}
    with pytest.raises(InputError, match="'BFDR' smaller is better"):
        edges(tmp_path, SAINT, columns=["Bait", "PreyGene", "BFDR"])
    assert edges(tmp_path, SAINT, columns=["Bait", "PreyGene", "-log10 FDR"]) == {("ONE", "TWO"): 2}
    assert len(edges(tmp_path, SAINT, columns=["Bait", "PreyGene"])) == 2


def test_grades_and_screens_are_weights(tmp_path):
    graded = edges(tmp_path, ",bait,prey,confidence\n0,A,B,B-\n1,A,C,A+\n2,A,D,B\n3,A,E,A-\n")
    assert [b for _, b in sorted(graded, key=graded.get)] == ["B", "D", "E", "C"]
    header = [
        "Ensembl_gene_id_a",
        "Ensembl_gene_id_b",
        *(f"in_screen_{n}" for n in range(1, 10)),
        "in_assay_v1",
    ]
    rows = [header, ["A", "B", *"1010000001"], ["A", "C", *"0000000011"]]
    assert edges(tmp_path, delimited(rows)) == {("A", "B"): 2, ("A", "C"): 1}


@pytest.mark.parametrize(
    ("content", "remedy", "options"),
    [
        ("a,b,weight\nA,B,high\n", "only the two", {"columns": ["a", "b"]}),
        ("a,b,x,y\nA,B,0,1\n", "only the two", {"columns": ["a", "b"]}),
        ("a,b,q-value\nA,B,0.01\n", "only the two", {"columns": ["a", "b"]}),
        ("A B {'weight': 0.5}\nB A {'weight': 2}\n", "two `columns`", {"columns": [1, 2]}),
        ("A B 1\nB C -2\n", "--min-weight 0", {"min_weight": 0}),
    ],
)
def test_remedies_work(tmp_path, content, remedy, options):
    with pytest.raises(InputError, match=remedy):
        edges(tmp_path, content)
    assert edges(tmp_path, content, **options) == {("A", "B"): 1}


def test_an_unknown_organism_and_an_idle_threshold_are_named(tmp_path):
    content = "protein1 protein2 combined_score\n511145.b1 511145.b2 150\n511145.b1 511145.b3 999\n"
    with pytest.raises(InputError, match="no organism called 'colli'.*taxon number.*E. coli"):
        edges(tmp_path, content, organism="colli")
    assert [len(edges(tmp_path, content, organism=word)) for word in ("E. coli", "ecoli", 511145)] == [
        2,
        2,
        2,
    ]
    assert (
        counts(tmp_path, content, min_weight=0.7)["dropped: weight below 0.7, as weights are 150 to 999"] == 0
    )


@pytest.mark.parametrize(
    ("name", "proteins", "pairs"),
    [
        ("cases/cytoscape_edges.csv", 5, 5),
        ("cases/genetic_mitab.txt", 3, 2),
        ("cases/intact_31_columns.txt", 2, 1),
        ("cases/isoforms_mitab.txt", 6, 6),
        ("cases/protein_groups.tsv", 5, 5),
    ],
)
def test_reported_cases(shared, name, proteins, pairs):
    network = read_network(shared / name)
    assert (len(network.proteins), len(network.edges)) == (proteins, pairs)
