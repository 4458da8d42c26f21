"""Complexes, domains and names as their publishers and users write them, and their match to a network."""

import re

import pytest
from study_forms import FORMS, SAVED, delimited, save, table

from reportgen.core.errors import InputError
from reportgen.network.io.matching import load
from reportgen.network.io.readers import read_complexes, read_domains, read_names

COMPLEXES = [{"YA1", "YB2", "YC3"}, {"YD4", "YE5"}, {"YA1", "YF6", "YG7", "YH8"}]
PAIRS = [
    [member, f"big {'abc'[n]} complex"] for n, members in enumerate(COMPLEXES) for member in sorted(members)
]
LISTED = [sorted(members) for members in COMPLEXES]
CORUM = table("""
ComplexID | ComplexName | Organism | subunits(UniProt IDs) | subunits(Entrez IDs) | subunits(Gene name)
1 | same, name | Human | YA1;YB2;YC3 | 1;None;3 | ONE;TWO;THREE
2 | same, name | Mouse | YD4;YE5 | 4;5 | One;Two
3 | other | Human | YA1;YF6;YG7;YH8 | 1;6;7;8 | ONE;SIX;SEVEN;EIGHT
""")
DOMAINS = {"YA1": ("PF00001", "PF00001", "PF00002"), "YB2": ("PF00003",)}
HITS = [(protein, hit) for protein, hits in DOMAINS.items() for hit in hits]
OTHER = [("YA1", "SM00001", "SMART")] * 5 + [(*hit, "Pfam") for hit in HITS]


def rows(header, lines):
    return [header.split(" | "), *lines]


WITH_HEADER = {
    "CYC2008": (
        read_complexes,
        rows("ORF | Name | Complex | PubMed_id", [[m, "X1", c, ""] for m, c in PAIRS]),
    ),
    "pairs": (read_complexes, rows("Gene | Complex name", PAIRS)),
    "lists": (
        read_complexes,
        rows("complex | members", [["same", ", ".join(members)] for members in LISTED]),
    ),
    "CORUM": (read_complexes, CORUM),
    "CORUM 5": (
        read_complexes,
        rows(
            "complex_id | organism | comment | subunits_uniprot_id",
            [["1", "Human", "two\nlines", ";".join(m)] for m in LISTED],
        ),
    ),
    "ComplexTab": (
        read_complexes,
        rows(
            "Complex | Identifiers (and stoichiometry) of molecules in complex | Expanded participant list",
            [
                [
                    "CPX-1",
                    "CPX-9(1)",
                    "CHEBI:29105(2)|URS000012D749_9606(0)|" + "|".join(f"{p}(1)" for p in m),
                ]
                for m in LISTED
            ],
        ),
    ),
    "domain pairs": (
        read_domains,
        rows("orf | pfam | evalue", [[p, f"{hit}.12", "0.001"] for p, hit in HITS]),
    ),
    "SGD": (read_domains, rows("Gene Systematic Name | Protein Domain Name | Protein Domains Method", OTHER)),
    "UniProt": (
        read_domains,
        rows(
            "Entry | Length | Pfam",
            [["YC3", "9", ""], *([p, "9", ";".join(hits) + ";"] for p, hits in DOMAINS.items())],
        ),
    ),
}
WITHOUT_HEADER = {
    "lines": (read_complexes, LISTED),
    "named lines": (read_complexes, [[f"Complex{n}", *members] for n, members in enumerate(LISTED)]),
    "scored lines": (read_complexes, [[*members, "0.25"] for members in LISTED]),
    "pairs": (read_complexes, PAIRS),
    "pairs, complex first": (read_complexes, [[c.split()[1], m] for m, c in PAIRS]),
    "GMT": (read_complexes, [[f"SET_{n}", "https://example.org/set", *m] for n, m in enumerate(LISTED)]),
    "domain pairs": (read_domains, HITS),
    "pairs of several databases": (read_domains, [hit[:2] for hit in OTHER]),
    "domains in a row": (read_domains, [[p, *hits] for p, hits in DOMAINS.items()]),
    "InterProScan": (
        read_domains,
        [[p, "0af3" * 8, "375", db, hit, "a fold", "13", "115", "1E-24"] for p, hit, db in OTHER],
    ),
    "Pfam proteome": (read_domains, [[p, *"1919", hit, "Name", "Domain", *"199", "12.5"] for p, hit in HITS]),
}


@pytest.mark.parametrize(
    ("read", "lines", "forms"),
    [(*case, FORMS) for case in WITH_HEADER.values()] + [(*case, SAVED) for case in WITHOUT_HEADER.values()],
    ids=[*WITH_HEADER, *(f"{name}, no header" for name in WITHOUT_HEADER)],
)
def test_every_format_in_every_form(tmp_path, read, lines, forms):
    lines, expected = list(map(list, lines)), COMPLEXES if read is read_complexes else DOMAINS
    assert {form: read(save(tmp_path, forms[form](lines))) for form in forms} == dict.fromkeys(
        forms, expected
    )


@pytest.mark.parametrize(
    "line",
    [
        "{p}   227   714   227   714 {hit}.19  ASC   Family   1   439   439   277.4  1.7e-82   1 No_clan  ",
        "Name   {hit}.17  110 {p}   -   154  1e-9  8  0 1 1 1e-9 1e-9 7 0 1 109 7 112 7 113 0.9 A, b",
        "{p}  -  154 Name  {hit}.17  110  1e-9  8  0 1 1 1e-9 1e-9 7 0 1 109 7 112 7 113 0.97 -",
        "Name  {hit}.17  {p}  -  1e-22  80.5  0.3  1e-22  79.8  0.3  1.1  1  0  0  1  1  1  1  A; b",
    ],
    ids=["pfam_scan", "hmmscan --domtblout", "hmmsearch --domtblout", "hmmscan --tblout"],
)
def test_aligned_output(tmp_path, line):
    lines = [
        "# target name  accession  tlen query name",
        *(line.format(p=p, hit=hit) for p, hit in HITS),
        "# [ok]",
    ]
    assert read_domains(save(tmp_path, "\n".join(lines))) == DOMAINS


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("A B\nC D\nA E\n", ["A B", "C D", "A E"]),
        ("1 2 3\n4 5\n2 6 7 8\n", ["1 2 3", "4 5", "2 6 7 8"]),
        ("P1 P2 P3\nP2 P4 P5\n", ["P1 P2 P3", "P2 P4 P5"]),
        ("TRAPP: A B\nSAGA: C D E\n", ["A B", "C D E"]),
        ("first\tA;B\nsecond\tC;D;E\n", ["A B", "C D E"]),
        ("TRAPP 11 12\nSAGA 13 14\neIF2 15 16 17\n", ["11 12", "13 14", "15 16 17"]),
        ("MYC MAX1 MAD1\nFOS JUN1 ATF2\nRB E2F1 DP1\n", ["MYC MAX1 MAD1", "FOS JUN1 ATF2", "RB E2F1 DP1"]),
        ("X\tdesc\tA\tB\nY\tdesc\tC\tD\n", ["A B", "C D"]),
        ("1\tA\tB\n2\tC\tD\tE\n", ["A B", "C D E"]),
        ("protein1,protein2,protein3\nA,B,C\nD,E,F\n", ["A B C", "D E F"]),
        ("SET1 SWD1 BRE2\nSET3 HOS2 SNT1\n", ["SET1 SWD1 BRE2", "SET3 HOS2 SNT1"]),
        ("Max Myc Mad\nRb Myc E2f\n", ["Max Myc Mad", "Rb Myc E2f"]),
        ("P10001 P10002\nP10001 P10003\n", ["P10001 P10002", "P10001 P10003"]),
        ("Cluster 1: A B C\nCluster 2: D E\n", ["A B C", "D E"]),
        ("big one: A, B, C\nother: D, E\n", ["A B C", "D E"]),
        ("['A', 'B']\n['C','D','E']\n", ["A B", "C D E"]),
        ("(A, B)\n(C, D, E)\n", ["A B", "C D E"]),
        ("A(2)|B(1)\nC(1)|D(1)\n", ["A B", "C D"]),
        ("Rank\tScore\tCluster\n1\t5\tA B\n2\t3\tC D E\n", ["A B", "C D E"]),
        ("ARG5,6\tIMP2'\tMF(ALPHA)1\n", ["ARG5,6 IMP2' MF(ALPHA)1"]),
        ("name\tmembers\nx\t['A', 'B']\n", ["A B"]),
    ],
)
def test_complexes_as_typed(tmp_path, content, expected):
    assert read_complexes(save(tmp_path, content)) == [set(members.split()) for members in expected]


def test_options_and_refusals(tmp_path):
    assert read_complexes(save(tmp_path, delimited(CORUM)), organism="10090") == [COMPLEXES[1]]
    wide = save(tmp_path, delimited([[m, m.lower(), c] for m, c in PAIRS]))
    with pytest.raises(InputError, match="line 1: 'big a complex' .*complex_columns"):
        read_complexes(wide)
    assert read_complexes(wide, columns=[1, 3]) == COMPLEXES
    with pytest.raises(InputError, match="no complex of two or more"):
        read_complexes(save(tmp_path, "protein,complex\nA,x\nB,\nC,y\nD,\n"))
    unclear = save(tmp_path, "A\tkinase\tring\nB\tring\tring\n")
    with pytest.raises(InputError, match="domain_columns"):
        read_domains(unclear)
    assert read_domains(unclear, columns=[1, 2]) == {"A": ("kinase",), "B": ("ring",)}


NETWORK = "YA1 YB2 1\nYB2 YC3 1\nYC3 YD4 1\n"
NAMES = table("""
orf | gene | aliases | uniprot | description
YA1 | ONE | SAME|TWO | P1 | the first one
YB2 | TWO | SAME | P2 | the second one
YC3 |  | OLD3|some long phrase | P3|P33 | the third one
YZ9 | NINE |  | P9 | not in the network
""")


@pytest.fixture
def study(tmp_path):
    def loaded(**files):
        return load(
            **{role: save(tmp_path, text, role) for role, text in {"network": NETWORK, **files}.items()}
        )

    return loaded


def members(found):
    return [[found.ids[i] for i in complex_] for complex_ in found.complexes]


@pytest.mark.parametrize("form", FORMS)
def test_three_kinds_of_id_are_matched_through_names(study, form):
    found = study(
        complexes="one TWO OLD3\nONE NINE P9\nSAME YD4\n",
        domains="sp|P33|X PF00001\nP9 PF00002\n",
        names=FORMS[form](NAMES),
    )
    assert members(found) == [["YA1", "YB2", "YC3"], ["YA1", "YZ9"], ["YD4", "SAME"]]
    assert found.domains == [(), (), ("PF00001",), ()]
    assert found.labels == ["ONE", "TWO", "YC3", "YD4", "SAME", "NINE"]
    assert [one for one in found.complexes if len(one) == 3] == [(0, 1, 2)]
    counts = found.reports["complexes"].counts
    assert (counts["members in the network"], counts["members not in the network"]) == (4, 2)


@pytest.mark.parametrize(
    "names",
    [
        "YA1\tONE\nYB2\tTWO\n",
        "#string_protein_id\tpreferred_name\tprotein_size\n4932.YA1\tONE\t9\n4932.YB2\tTWO\t9\n",
        "#string_protein_id\talias\tsource\n4932.YA1\tONE\tSGD\n4932.YB2\tb\tSGD\n4932.YB2\tTWO\tSGD\n",
        "P1\tGene_Name\tONE\nP1\tGene_OrderedLocusName\tYA1\n"
        "P2\tGene_Name\tTWO\nP2\tGene_OrderedLocusName\tYB2\n",
        "Entry\tGene Names\tLength\nP1\tONE YA1\t9\nP2\tTWO YB2 b\t9\n",
        "S000000001\tORF\tVerified\tYA1\tONE\t\tchromosome 1\nS000000002\tORF\t\tYB2\tB\tTWO\tchromosome 1\n",
    ],
    ids=["pairs", "STRING info", "STRING aliases", "UniProt mapping", "UniProt export", "SGD"],
)
def test_tables_of_names(study, names):
    assert members(study(complexes="ONE TWO\n", names=names)) == [["YA1", "YB2"]]


def test_without_names_the_error_has_examples_from_both(study):
    with pytest.raises(InputError, match="only 0 of its 2 .*'ONE', 'TWO', and the network 'YA1'.*--names"):
        study(complexes="ONE TWO\n")
    with pytest.raises(InputError, match="domains: only 0 of its 1"):
        study(domains="ONE PF00001\n")


def test_the_catalogues_own_other_ids_are_tried(study):
    assert members(study(network="1 3 1\n3 6 1\n", complexes=delimited(CORUM[:2]))) == [["1", "3", "YB2"]]
    by_gene = study(network="ONE TWO 1\nSIX THREE 1\n", complexes=delimited(CORUM[:3]))
    assert members(by_gene) == [["ONE", "THREE", "TWO"]]
    parts = study(network="P12345 Q67890 1\n", complexes="P12345-2 Q67890-PRO_0000012345\n")
    assert members(parts) == [["P12345", "Q67890"]]
    assert members(study(complexes="ya1 yb2\n")) == [["YA1", "YB2"]]


@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        ("samples/tables/clusterone.txt", 132, 19),
        ("samples/tables/complextab.tsv", 29, 3),
        ("samples/tables/complextab_nohash.tsv", 29, 3),
        ("samples/tables/corum.txt", 59, 2),
        ("samples/tables/genesets.gmt", 10, 200),
        ("data/yeast/CYC2008_complex.tab", 408, 10),
        ("data/yeast/complexportal_559292.tsv.gz", 620, 3),
        ("data/human/corum_allComplexes.txt.gz", 4263, 2),
    ],
)
def test_real_complexes(shared, name, count, first):
    found = read_complexes(shared / name)
    assert (len(found), len(found[0])) == (count, first)
    assert all(
        member.replace("-", "").replace("_", "").replace(".", "").isalnum() for c in found for member in c
    )


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("hmmscan.domtblout", 3),
        ("interproscan.tsv", 0),
        ("pfam_proteome.tsv", 0),
        ("pfam_scan.txt", 0),
        ("sgd_domains_export.tsv", 1),
        ("uniprot_pfam_legacy.tsv", 0),
    ],
)
def test_real_domains(shared, name, column):
    path, expected = shared / "samples/tables" / name, {}
    for line in path.read_text().splitlines():
        chance = name == "hmmscan.domtblout" and line[0] != "#" and float(line.split()[12]) > 0.01
        for hit in [] if line.startswith("#") or chance else re.findall(r"\bPF\d{5}\b", line):
            expected.setdefault(line.split()[column], []).append(hit)
    assert read_domains(path) == {protein: tuple(sorted(hits)) for protein, hits in expected.items()}


def test_real_files_are_matched(shared):
    yeast, human = shared / "data/yeast", shared / "data/human"
    for name in ("names.tsv.gz", "SGD_features.tab"):
        assert next(p.label for p in read_names(yeast / name) if p.ids[0] == "YKR068C") == "BET3"
    portal = load(
        yeast / "collins2007.txt.gz", yeast / "complexportal_559292.tsv.gz", None, yeast / "names.tsv.gz"
    )
    assert {"RFA1", "RFA2", "RFA3"} in [{portal.labels[i] for i in one} for one in portal.complexes]
    names = ("humap_entrez.txt.gz", "corum_allComplexes.txt.gz", "human_pfam_entrez.tsv.gz")
    corum = load(*(human / name for name in names))
    assert {"604", "9759"} in list(map(set, members(corum)))
    assert (sum(map(bool, corum.domains)), sum(map(len, corum.domains))) == (7_122, 18_191)


def test_gene_names_with_brackets_stay_whole(tmp_path):
    genes = ["l(3)mbt", "Su(var)3-9", "E(z)", "fs(1)h", "tra(2)", "sp|P12345|A_B"]
    for content in (
        "\t".join(genes),
        delimited(rows("protein | complex", [[gene, "X"] for gene in genes])),
        delimited(rows("name | members", [["X", "; ".join(genes)]])),
    ):
        assert read_complexes(save(tmp_path, content)) == [set(genes)]


def test_complextab_has_a_complex_for_each_paralogue(tmp_path):
    many = "|".join(f"[A{i},B{i}](1)" for i in range(30))
    lines = rows(
        "#Complex ac | Expanded participant list", [["1", "P1(1)|[P2,P3](1)|[P4,P5](2)"], ["2", many]]
    )
    *variants, ribosome = read_complexes(save(tmp_path, delimited(lines)))
    assert variants == [{"P1", a, b} for a in ("P2", "P3") for b in ("P4", "P5")]
    assert len(ribosome) == 60


def test_a_name_is_one_however_it_is_spaced(tmp_path):
    content = "protein\tcomplex\nA\tbig one\nB\tbig\xa0one\nC\tbig  one \n"
    assert read_complexes(save(tmp_path, content)) == [set("ABC")]


HMMER = {
    "hmmscan --domtblout": "fam {acc} 60 {p} - 160 1e-9 8 0 1 1 1e-9 {e} 7 0 1 60 7 112 7 113 0.9 -",
    "hmmsearch --domtblout": "{p} - 160 fam {acc} 60 1e-9 8 0 1 1 1e-9 {e} 7 0 1 60 7 112 7 113 0.9 a b",
    "hmmscan --tblout": "fam {acc} {p} - {e} 80.5 0.3 {e} 79.8 0.3 1.1 1 0 0 1 1 1 1 -",
    "hmmsearch --tblout": "{p} - fam {acc} {e} 80.5 0.3 {e} 79.8 0.3 1.1 1 0 0 1 1 1 1 -",
}


@pytest.mark.parametrize("program", HMMER)
def test_hmmer_with_any_models(tmp_path, program):
    def output(acc, end=""):
        lines = (HMMER[program].format(p=p, acc=acc, e=e) + "\n" for p, e in (("A", "2e-30"), ("B", "4.1")))
        return save(tmp_path, "".join(lines) + end)

    assert read_domains(output("TIGR00001")) == {"A": ("TIGR00001",)}
    assert read_domains(output("-", f"#\n# Program:         {program.split()[0]}\n")) == {"A": ("fam",)}
    with pytest.raises(InputError, match="domain_columns") as refusal:
        read_domains(output("-"))
    advised = re.search(rf"(\d),(\d) for {program.split()[0]}", str(refusal.value)).groups()
    assert read_domains(output("-"), columns=advised) == {"A": ("fam",)}


GENES = {
    "STRING aliases": "#string_protein_id\talias\tsource\n1.YA1\tOne\tKEGG_NAME\n"
    "1.YA1\tONE\tUniProt_GN_Name\n1.YA1\tA0\tRefSeq_synonym\n1.YB2\tTWO\tRefSeq_gene\n",
    "UniProt mapping": "P1\tGene_OrderedLocusName\tYA1\nP1\tGene_Name\tONE\n"
    "P2\tGene_Name\tTWO\nP2\tKEGG\tYB2\n",
    "CORUM": delimited(CORUM[:2]),
    "HGNC": "hgnc_id\tsymbol\tname\tlocus_group\talias_symbol\tuniprot_ids\n"
    'HGNC:1\tONE\tthe first\tprotein-coding gene\t"U1|U2"\tYA1\n'
    "HGNC:2\tTWO\tactin\tprotein-coding gene\t\tYB2\n",
    "HGNC download": "HGNC ID\tApproved symbol\tApproved name\tPrevious symbols\tUniProt ID\n"
    "HGNC:1\tONE\tthe first\tU1, U2\tYA1\nHGNC:2\tTWO\tthe second\t\tYB2\n",
    "id and gene": "YA1 ONE\nYB2 TWO\n",
    "gene and id": "ONE YA1\nTWO YB2\n",
}


@pytest.mark.parametrize("source", GENES)
def test_gene_names_are_shown(study, source):
    found = study(names=GENES[source])
    assert found.labels[:2] == ["ONE", "TWO"]
    named = sum(label != name for label, name in zip(found.labels, found.ids))
    assert found.reports["names"].counts["network proteins with a gene name"] == named


def test_files_give_their_own_gene_names(study):
    assert study(complexes=delimited(CORUM[:2])).labels == ["ONE", "TWO", "THREE", "YD4"]
    export = "node1\tnode2\tnode1_string_id\tnode2_string_id\tscore\nONE\tTWO\t4932.YA1\t4932.YB2\t0.9\n"
    assert members(study(network=export, complexes="YA1 YB2\n")) == [["ONE", "TWO"]]


def test_versions_and_row_numbers_of_a_names_table(study):
    one, two = "ENSG00000000001", "ENSG00000000002"
    names = f"orf_id\tensembl_gene_id\tsymbol\n7\t{one}.16\tONE\n7\t{two}.2\tTWO\n"
    found = study(network=f"{one} {two}\n", complexes="ONE 7 TWO\n", names=names)
    assert (members(found), found.labels) == ([[one, two, "7"]], ["ONE", "TWO", "7"])


def test_any_member_of_a_group_matches_the_catalogue(study):
    found = study(network="H1;H2\tB\nB\tC\n", complexes="H2 B\n")
    assert members(found) == [["B", "H1"]]


def test_only_the_networks_organisms_count(study):
    lines = [
        [f"{kind}{i}a;{kind}{i}b", kind]
        for kind, n in (("Host", 30), ("Virus", 9), ("Mouse", 40))
        for i in range(n)
    ]
    network = "".join(f"{pair.replace(';', ' ')}\n" for pair, _ in lines[:40])
    found = study(network=network, complexes=delimited(rows("members | organism", lines)))
    assert len(found.complexes) == 39
    assert (
        found.reports["complexes"].counts["complexes dropped: an organism that the network is not of"] == 40
    )


def test_a_protein_is_found_by_any_name(study):
    found = study(complexes="first: ONE TWO\n", names=delimited(NAMES))
    assert [found.find(name) for name in ("YA1", "one", "TWO", "P33", "OLD3")] == [0, 0, 1, 2, 2]
    assert (found.aliases[2], found.complex_names) == (("OLD3", "P3", "P33"), ["first"])
    for name, message in (
        ("SAME", "several proteins. Give one of: YA1, YB2"),
        ("TWOO", "Did you mean 'TWO'"),
    ):
        with pytest.raises(InputError, match=message):
            found.find(name)


def test_reported_cases(shared):
    cases, human = shared / "cases", shared / "data/human"
    assert len(read_complexes(cases / "corum5_quoted_lines.txt")) == 200
    fly = load(cases / "fly_network.tsv", cases / "fly_complexes.tsv")
    assert ["Caf1-55", "Mi-2", "l(3)mbt"] in members(fly)
    assert fly.ids == fly.network.proteins
    scanned, searched = (
        read_domains(cases / name) for name in ("hmmscan_tigr.tblout", "hmmsearch_tigr.domtblout")
    )
    assert scanned["P10001"] == searched["P10001"] == ("TIGR90001", "TIGR90002")
    aliases = read_names(shared / "samples/tables/string_aliases_ecoli.txt")
    assert next(protein.label for protein in aliases if protein.ids[0] == "b2819") == "recD"
    files = human / "humap_entrez.txt.gz", human / "corum_allComplexes.txt.gz"
    assert load(*files).complexes == load(*files, organism="human").complexes
