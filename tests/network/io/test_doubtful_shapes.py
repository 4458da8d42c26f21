"""Catalogues by columns or blocks, headers of two rows, and first rows that only look like headers."""

from itertools import permutations, zip_longest

import pytest
from study_forms import save
from study_oracles import named_edges

from reportgen.core.errors import InputError
from reportgen.network.io.matched_sets import MAYBE_RENAMED
from reportgen.network.io.matching import load
from reportgen.network.io.readers import read_complexes, read_network

MEMBERS = [["YKU70", "YKU80"], ["BET3", "BET5", "TRS20", "TRS23"], ["RFA1", "RFA2", "RFA3"]]
EXPECTED = set(map(frozenset, MEMBERS))
NETWORK = "".join(f"{a}\t{b}\n" for members in MEMBERS for a, b in zip(members, members[1:]))


def complexes(folder, content, **options):
    return set(read_complexes(save(folder, content, "input.txt"), **options))


def matched(folder, content, **options):
    found = load(save(folder, NETWORK, "network.tsv"), save(folder, content, "input.txt"), **options)
    return {frozenset(found.ids[p] for p in one) for one in found.complexes}


def by_columns(names, members=MEMBERS, separator=","):
    return "".join(separator.join(row) + "\n" for row in [names, *zip_longest(*members, fillvalue="")])


@pytest.mark.parametrize("separator", [",", "\t", ";"])
@pytest.mark.parametrize("members", [MEMBERS, sorted(MEMBERS, key=len, reverse=True)])
@pytest.mark.parametrize("name", ["Complex {}", "cluster_{}", "K{} complex"])
def test_one_complex_per_column(tmp_path, name, members, separator):
    content = by_columns([name.format(n) for n in (1, 2, 3)], members, separator)
    assert complexes(tmp_path, content) == matched(tmp_path, content) == EXPECTED


def test_columns_under_bare_names_are_told_by_the_network_or_the_layout(tmp_path):
    content = by_columns(["Ku", "TRAPP", "RPA"])
    assert matched(tmp_path, content) == complexes(tmp_path, content, layout="columns") == EXPECTED
    with pytest.raises(InputError, match="one per column.*`columns`"):
        complexes(tmp_path, content)
    longest_first = by_columns(["TRAPP", "RPA", "Ku"], sorted(MEMBERS, key=len, reverse=True))
    with pytest.raises(InputError, match="one per column"):
        matched(tmp_path, longest_first)
    assert matched(tmp_path, longest_first, complex_layout="columns") == EXPECTED


def test_columns_with_a_hole_are_not_read_as_lines(tmp_path):
    content = by_columns(["Complex 1", "Complex 2", "Complex 3"], [["YKU70", "", "YKU80"], *MEMBERS[1:]])
    with pytest.raises(InputError, match="one per column"):
        complexes(tmp_path, content)
    assert complexes(tmp_path, content, layout="columns") == EXPECTED


@pytest.mark.parametrize("between", ["\n", "\n- ", "\n\t", " ", ", ", "\t"])
@pytest.mark.parametrize(
    "name", ["Complex {}", "Cluster {} (core)", ">K{}", "K{}:", "[K{}]", "K{} complex", "Complex {}: Ku"]
)
def test_blocks_under_names(tmp_path, name, between):
    blocks = [f"{name.format(n)}\n{between.join(members)}\n" for n, members in enumerate(MEMBERS, 1)]
    assert complexes(tmp_path, "".join(blocks)) == matched(tmp_path, "\n".join(blocks)) == EXPECTED


def test_sections_of_several_complexes_are_no_blocks(tmp_path):
    lines = ["Nuclear:", "YKU70 YKU80", "RFA1 RFA2 RFA3", "Golgi:", "BET3 BET5 TRS20 TRS23"]
    with pytest.raises(InputError, match="line 3.*delete the names"):
        complexes(tmp_path, "\n".join(lines))
    assert complexes(tmp_path, "\n".join(line for line in lines if ":" not in line)) == EXPECTED


def test_a_header_of_two_rows(tmp_path):
    header = "Complex,Subunit 1,Subunit 2,Subunit 3,Subunit 4\n"
    rows = "".join(f"K{n},{','.join(members)}\n" for n, members in enumerate(MEMBERS))
    assert complexes(tmp_path, "Details,,Values\n" + header + rows) == EXPECTED
    for second in ("name,gene,gene,gene,gene\n", ",(bait),(prey),(prey),(prey)\n"):
        with pytest.raises(InputError, match="line 2.*second row of headings"):
            complexes(tmp_path, header + second + rows)
    plain = "".join(",".join(members) + "\n" for members in MEMBERS)
    assert complexes(tmp_path, "Core,,Others\nprotein_1,protein_2,protein_3,protein_4\n" + plain) == EXPECTED
    with pytest.raises(InputError, match="merged headings"):
        complexes(tmp_path, "Core,,Others\n" + plain)
    with pytest.raises(InputError, match="line 2.*second row of headings"):
        read_network(save(tmp_path, "bait\tprey\n(symbol)\t(locus)\n" + NETWORK, "network.tsv"))


@pytest.mark.parametrize("pair", ["ID1 ID2", "P1 P2", "ORF1 ORF2", "PPIA PPIB", "COL1 COL2"])
def test_genes_that_look_like_headings(tmp_path, pair):
    a, b = pair.split()
    path = save(tmp_path, f"{a}\t{b}\n{NETWORK}", "network.tsv")
    with pytest.raises(InputError, match="line 1.*may be a header or the first pair"):
        read_network(path)
    assert (a, b) in named_edges(read_network(path, header=False))
    assert len(read_network(path, header=True).edges) == len(read_network(path, [a, b]).edges) == 6
    for certain in (f"{a} {b}\nYAL001C YBR123C\n", f"{a} {b} w\nMAX MYC 1\n", f"{pair.lower()}\nMAX MYC\n"):
        assert len(read_network(save(tmp_path, certain, "certain.tsv")).edges) == 1
    catalogue = f"{pair} TCF3\nMAX MYC\n"
    with pytest.raises(InputError, match="may be a header or the first complex"):
        complexes(tmp_path, catalogue)
    assert {a, b, "TCF3"} in complexes(tmp_path, catalogue, layout="members")


def test_symbols_above_entrez_ids(tmp_path):
    with pytest.raises(InputError, match="may be a header or the first pair"):
        read_network(save(tmp_path, "TP53 MDM2\n604 9759\n604 10014\n", "network.tsv"))


def test_a_synonym_is_counted_and_a_table_of_names_matches_it(tmp_path):
    network = save(tmp_path, "EIF2C2 DICER1\nRAC3 DICER1\n", "network.tsv")
    corum = save(
        tmp_path,
        "ComplexID\tsubunits(UniProt IDs)\tsubunits(Gene name)\tsubunits(Gene name syn)\n"
        "1\tQ9UKV8;Q9UPY3;Q9Y6Q9\tAGO2;DICER1;NCOA3\tEIF2C2;DICER HERNA;AIB1 RAC3\n",
        "corum.txt",
    )
    assert load(network, corum).reports["complexes"].counts[MAYBE_RENAMED] == 2
    table = (
        "hgnc_id\tsymbol\tprev_symbol\talias_symbol\nH:1\tAGO2\tEIF2C2\t\nH:2\tNCOA3\t\tRAC3\nH:3\tRAC3\t\t\n"
    )
    found = load(network, corum, names=save(tmp_path, table, "hgnc.txt"))
    assert found.reports["names"].counts["proteins"] == 3  # the header is none
    assert MAYBE_RENAMED not in found.reports["complexes"].counts
    assert {found.labels[p] for p in found.complexes[0]} == {"AGO2", "DICER1", "NCOA3"}


def test_the_order_of_networks_changes_no_match(tmp_path):
    """The group holds two proteins that another network keeps apart."""
    contents = ["HUB ONE;TWO\nHUB SIX\n", "HUB ONE\nHUB TWO\nTWO SIX\n", "HUB TWO\n"]
    paths = [save(tmp_path, content.replace(" ", "\t"), f"{n}.tsv") for n, content in enumerate(contents)]
    unions = [named_edges(load(order).network) for order in permutations(paths)]
    assert all(union == pytest.approx(unions[0]) for union in unions)
