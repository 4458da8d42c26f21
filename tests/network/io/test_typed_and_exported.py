"""Lists as people type them, and what spreadsheets and mass spectrometry make of ids."""

import pytest
from study_forms import save
from study_oracles import named_edges

import reportgen
from reportgen.core.errors import InputError
from reportgen.network.io.matching import load
from reportgen.network.io.networks import parse_network
from reportgen.network.io.readers import read_complexes, read_names, read_network

PAIRS = {("CCNB1", "CDK1"): 0.9, ("CDK1", "CKS1B"): 0.8, ("CCNB1", "CKS1B"): 0.7, ("MAX", "MYC"): 0.5}


def written(line, header=""):
    return header + "".join(line.format(a=a, b=b, w=w) + "\n" for (a, b), w in PAIRS.items())


def edges(folder, content, **options):
    return named_edges(read_network(save(folder, content, "input.txt"), **options))


@pytest.mark.parametrize("verb", ["interacts with", "binds to", "->", "<->", "--", "↔", "-", "binds"])
def test_words_or_an_arrow_between_two_proteins_are_no_proteins(tmp_path, verb):
    assert edges(tmp_path, written(f"{{a}} {verb} {{b}}")) == dict.fromkeys(PAIRS, 1)
    assert edges(tmp_path, written(f"{{a}} {verb} {{b}} {{w}}")) == PAIRS


def test_percentages_are_weights(tmp_path):
    assert edges(tmp_path, written("{a},{b},{w:.0%}", "Gene A,Gene B,Confidence\n")) == pytest.approx(PAIRS)
    assert edges(tmp_path, written("{a}\t{b}\t{w:.1%}")) == pytest.approx(PAIRS)


@pytest.mark.parametrize("heading", ["Kd (nM)", "KD", "IC50 [µM]", "Ki_nM", "Replicate", "Batch", "MW (kDa)"])
def test_numbers_that_are_no_strengths_are_not_taken_for_weights(tmp_path, heading):
    content = written("{a},{b},{w}", f"Bait,Prey,{heading}\n")
    with pytest.raises(InputError, match="--columns"):
        edges(tmp_path, content)
    assert edges(tmp_path, content, columns=["Bait", "Prey"]) == dict.fromkeys(PAIRS, 1)


@pytest.mark.parametrize(
    "content",
    [
        "CDK1 CCNB1 CKS1B MYC\nCCNB1 CKS1B\nMAX MYC MXD1\n",
        "ORC1\tORC2\tORC3\nKU70\tKU80\nARP2\tARP3\tARPC1\tARPC2\n",
        "CDK1,CCNB1,CKS1B\nCKS1B,SKP2,SKP1\nMAX,MYC,MXD1\n",
    ],
)
def test_further_proteins_on_a_line_are_not_dropped(tmp_path, content):
    with pytest.raises(InputError, match="line 1.*further protein.*--columns"):
        edges(tmp_path, content)
    assert len(edges(tmp_path, content, columns=[1, 2])) == 3


@pytest.mark.parametrize(
    "content",
    [
        "CDK1 CCNB1 Y2H\nCCNB1 CKS1B\nMAX MYC Y2H\n",
        "CDK1 CCNB1 # seen by Ann with MYC\nCCNB1 CKS1B\nMAX MYC\n",
        "CDK1\tCCNB1\tfrom the blot\nCCNB1\tCKS1B\nMAX\tMYC\n",
        "YA1 YB2 ONE YB2\nYB2 YC3 YB2 SIX\nYC3 YD4 SIX TEN\n",
    ],
)
def test_notes_and_other_names_beside_a_pair_are_no_proteins(tmp_path, content):
    assert len(edges(tmp_path, content)) == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("bait\tpreys\nCDK1\tCCNB1, CKS1B, MYC\nMAX\tMYC\n", "line 2.*lists several proteins"),
        ("Bait,Prey,Score\nCDK1,CCNB1,0.9\n,CKS1B,0.8\nMAX,MYC,0.9\n,MXD1,0.6\n", "line 3.*Fill"),
        (",CDK1,CCNB1,MYC\nCDK1,0,0.9,0.8\nCCNB1,0.9,0,0.7\nMYC,0.8,0.7,0\n", "is a matrix"),
        ("gene\tA1\tB2\tC3\nA1\t0\t1\t1\nB2\t1\t0\t0\nC3\t1\t0\t0\n", "is a matrix"),
        ("Protein IDs\tMajority protein IDs\tScore\nP06493;Q5\tP06493\t323.3\n", "MaxQuant"),
        ("ORF\tName\tComplex\tPubMed_id\nYA1\tONE\tx complex\t12\nYB2\tTWO\tx complex\t12\n", "--known"),
    ],
)
def test_a_table_that_is_no_list_of_pairs_is_named(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        edges(tmp_path, content)


def test_contaminants_and_decoys_are_dropped_and_dates_are_counted(tmp_path):
    more = "CDK1\tCON__P02768\t1\nREV__Q9Y6K9\tMYC\t1\nMAX\tP04264;CON__P04264\t1\n2-Sep\tSep-07\t1\n"
    read = parse_network(save(tmp_path, written("{a}\t{b}\t{w}") + more, "input.txt"))
    assert named_edges(read.network) == PAIRS | {("2-Sep", "Sep-07"): 1}
    assert read.report.counts["rows dropped: a contaminant or decoy"] == 3
    assert read.report.counts["ids that a spreadsheet seems to have turned into dates"] == 2


def test_groups_that_only_share_a_minor_member_stay_apart(tmp_path):
    content = "HUB\tEXOSC1;RP11\nHUB\tGPAM;RP11\nHUB\tRP11;GPAM\nHUB\tX9;EXOSC1;RP11\nHUB\tGPAM;Y8\n"
    assert edges(tmp_path, content) == {("EXOSC1", "HUB"): 1, ("GPAM", "HUB"): 1}


def test_plant_genes_keep_their_semicolons(tmp_path):
    genes = ["CDKA;1", "CYCB1;1", "CYCB1;2"]
    network = save(tmp_path, "CDKA;1\tCYCB1;1\t2\nCDKA;1\tCYCB1;2\t3\n", "network.txt")
    known = save(tmp_path, "complex\tmembers\nx\tCDKA;1;CYCB1;1\ny\tCDKA;1 CYCB1;2\n", "known.txt")
    names = save(tmp_path, "locus\tsymbol\nAT3G48750\tCDKA;1\nAT4G37490\tCYCB1;1\n", "names.txt")
    assert list(read_network(network).proteins) == genes
    assert read_complexes(known) == [{genes[0], genes[1]}, {genes[0], genes[2]}]
    assert [protein.label for protein in read_names(names)] == genes[:2]
    assert edges(tmp_path, "604;12\t7\t2\n") == {("604", "7"): 2}


CORUM = (
    "ComplexID\tComplexName\tOrganism\tsubunits(UniProt IDs)\tsubunits(Gene name)\n"
    "1\tfirst\tHuman\tP10001;P10002;P10003;P10004\tCALM1; CAL;H4;;SSRP1;EIF3L\n"
    "2\tsecond\tHuman\tP10003;P10004\tSSRP1;EIF3L\n"
    "3\tthird\tHuman\tP10001;P10005;P10004\tCALM1;EIF3L\n"
)


def test_a_stray_semicolon_in_corum_shifts_no_gene_name(tmp_path):
    known = save(tmp_path, CORUM, "corum.txt")
    accessions = "P10001 P10002\nP10002 P10003\nP10003 P10004\nP10004 P10005\n"
    labels = load(save(tmp_path, accessions, "a.txt"), known).labels
    assert labels == ["CALM1", "H4", "SSRP1", "EIF3L", "P10005"]
    by_gene = load(save(tmp_path, "CALM1 H4\nH4 SSRP1\nSSRP1 EIF3L\n", "b.txt"), known)
    assert {frozenset(by_gene.ids[i] for i in one) for one in by_gene.complexes} == {
        frozenset(members.split())
        for members in ("CALM1 H4 SSRP1 EIF3L", "SSRP1 EIF3L", "P10001 P10005 P10004")
    }


def test_accessions_in_a_table_of_names_do_not_hide_the_catalogues_gene_names(tmp_path):
    names = save(tmp_path, "entrez\tuniprot\n13\tP10003\n14\tP10004\n", "names.txt")
    network = save(tmp_path, "P10003 P10004\n", "network.txt")
    assert load(network, save(tmp_path, CORUM, "corum.txt"), names=names).labels[:2] == ["SSRP1", "EIF3L"]


@pytest.mark.parametrize(
    "content",
    [
        "Complex,Subunit 1,Subunit 2,Subunit 3\nKu,KU70,KU80,\nMRN,MRE11,RAD50,NBN\n",
        "sep=,\nComplex,Subunit 1,Subunit 2,Subunit 3\nKu,KU70,KU80,\nMRN,MRE11,RAD50,NBN\n",
        "KU70 + KU80\nMRE11 + RAD50 + NBN\n",
        "Ku = KU70 KU80\nMRN = MRE11 RAD50 NBN\n",
        "1. KU70, KU80\n2. MRE11, RAD50, NBN\n",
        "1) KU70 KU80\n2) MRE11 RAD50 NBN\n",
        "1. Ku: KU70, KU80\n2. MRN: MRE11, RAD50, NBN\n",
        "- KU70, KU80\n- MRE11, RAD50, NBN\n",
        "• KU70; KU80\n• MRE11; RAD50; NBN\n",
        "Gene,Cluster\nKU70,0\nKU80,0\nA1,-1\nB1,-1\nMRE11,1\nRAD50,1\nNBN,1\nC1,NA\nD1,NA\n",
        "SUID,__mclCluster,name\n7,1,KU70\n8,1,KU80\n9,,A1\n10,2,MRE11\n11,2,RAD50\n12,2,NBN\n",
    ],
)
def test_typed_catalogues_lose_no_member_and_gain_none(tmp_path, content):
    assert read_complexes(save(tmp_path, content, "known.txt")) == [
        {"KU70", "KU80"},
        {"MRE11", "RAD50", "NBN"},
    ]


@pytest.mark.parametrize(
    "content",
    ['complex,members\nM,"Cyclin B; Cdk1; Cks1"\n', "complex,protein\nM,Cyclin B\nM,Cdk1\nM,Cks1\n"],
)
def test_an_id_with_a_space_stays_whole_from_the_catalogue_to_the_export(tmp_path, content):
    network = save(tmp_path, "Cyclin B,Cdk1,3\nCdk1,Cks1,2\nCyclin B,Cks1,2\nCdk1,p27,1\n", "network.csv")
    assert load(network, save(tmp_path, content, "known.csv")).complexes == [(0, 1, 2)]
    assert reportgen.export(reportgen.rank(network, top=1), "clusters").text == "Cdk1\tCks1\tCyclin B\n"


def test_other_organisms_in_corum_neither_split_nor_rename_a_protein(tmp_path):
    others = "4\tcow\tBovine\tQ10003;Q10009\tSSRP1;X9\n5\trat\tRat\tQ20001;Q20002\tScfd1;Stx5\n"
    networks = [
        save(tmp_path, "SSRP1 EIF3L\nEIF3L SCFD1\n", "genes.txt"),
        save(tmp_path, "P10003 P10004\n", "accessions.txt"),
    ]
    assert load(networks, names=save(tmp_path, CORUM + others, "corum.txt")).labels == [
        "EIF3L",
        "SCFD1",
        "SSRP1",
    ]


@pytest.mark.parametrize(
    "header", ["Complex,Subunit 1,Subunit 2,Checked", "Subunit 1,Subunit 2,Subunit 3,Name"]
)
def test_other_columns_beside_numbered_subunits_are_no_members(tmp_path, header):
    with pytest.raises(InputError, match="line 1.*Keep only"):
        read_complexes(save(tmp_path, f"{header}\nA1,B2,C3,D4\nE5,F6,G7,H8\n", "known.csv"))
