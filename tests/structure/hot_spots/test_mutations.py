"""Tables of measured mutations as people write them."""

import math

import pytest

from reportgen.core.errors import InputError
from reportgen.core.tables.reader import read_table
from reportgen.structure.hot_spots.mutations import Columns, Site, read_mutations


@pytest.fixture
def read(tmp_path):
    def read(text, **columns):
        (tmp_path / "scan.csv").write_text(text, encoding="utf-8")
        return read_mutations(read_table(tmp_path / "scan.csv"), Columns(**columns))

    return read


@pytest.mark.parametrize(
    ("written", "site"),
    [
        *[
            (text, ("", 38, "", "L"))
            for text in ("L38A", "l38a", "Leu38Ala", "p.Leu38Ala", "LEU 38 ALA", "Leu38→Ala")
        ],
        *[(text, ("I", 38, "", "L")) for text in ("LI38A", "I:L38A", "I_Leu38Ala", "I L38A")],
        *[(text, ("H", 100, "A", "Y")) for text in ("YH100aA", "H:Y100AA", "H:Tyr100aAla")],
        ("Lb38A", ("b", 38, "", "L")),
        ("P:L38A", ("P", 38, "", "L")),
        ("P.L38A", ("P", 38, "", "L")),
        ("DA-2A", ("A", -2, "", "D")),
    ],
)
def test_each_way_to_write_a_mutation(read, written, site):
    mutations, _ = read(f"mutation,ddg\n{written},1.5\nK7A,0.5\n")
    assert mutations[0].site == Site(*site)


@pytest.mark.parametrize(
    "text",
    [
        "chain,number,insertion,residue,ddg\nH,100,A,TYR,2.5\nH,7,,LYS,1\n",
        "Chain,Position,WT,Mutant,ΔΔG (kcal/mol)\nH,100a,Y,A,2.5\nH,7,K,A,1\nH,7,K,E,3\n",
        "Chain;Residue;∆∆G (kJ/mol)\nH;Tyr100A;10,46\nH;K7;4,184\n",
        "chain,mutant,ddG_exp,unit\nH,Y100AA,10.46,kJ/mol\nH,K7A,1,kcal/mol\nH,WT,0,kcal/mol\n",
    ],
)
def test_each_layout_and_unit(read, text):
    assert [(one.site, round(one.ddg, 3)) for one in read(text)[0]] == [
        (("H", 100, "A", "Y"), 2.5),
        (("H", 7, "", "K"), 1),
    ]


def test_values_as_a_paper_prints_them(read):
    cells = ["2.5 ± 0.2", "–0.5", "−0.25 (±0.1)", "1 +/- 0.3", "–", "> 4", "ND"]
    mutations, left_out = read(
        "mutation,ddG (kcal/mol),ddG error\n" + "".join(f"L{k}A,{cell},1\n" for k, cell in enumerate(cells))
    )
    assert ([one.ddg for one in mutations], left_out.total()) == ([2.5, -0.5, -0.25, 1], 3)


def test_skempis_own_layout(read):
    mutations, left_out = read(
        "#Pdb;Mutation(s)_PDB;Mutation(s)_cleaned;Affinity_mut (M);Affinity_wt (M);Temperature\n"
        "1ABC_HL_Y;LY45A;LY38A;1E-08;1E-09;310\n"
        "1ABC_HL_Y;KY46A;KY39A;1E-07;1E-09;298(assumed)\n"
        "1ABC_HL_Y;LY45G;LY38G;1E-08;1E-09;298\n"
        "1ABC_HL_Y;LY45A,KY46A;LY38A,KY39A;1E-06;1E-09;298\n"
        "1ABC_HL_Y;WY47A;WY40A;>1E-04;1E-09;298\n"
        "1ABC_HL_Y;FY48A;FY41A;n.b;1E-09;298\n"
    )
    assert [(one.file, one.chains, one.site.number) for one in mutations] == [
        ("1ABC", "H,L:Y", 45),
        ("1ABC", "H,L:Y", 46),
    ]
    assert [one.ddg for one in mutations] == pytest.approx([1.418, 2.727], abs=0.001)
    assert left_out == {"rows that are no single mutation to alanine": 2, "rows with a bound or no value": 2}


def test_a_rivals_column_is_no_measurement_and_may_have_gaps(read):
    mutations, _ = read("mutation,ddG (kcal/mol),ddG tool\nL1A,1,0.5\nK2A,2,\n", compare=["ddG tool"])
    assert mutations[0].rivals == [0.5] and math.isnan(mutations[1].rivals[0])


@pytest.mark.parametrize(
    ("text", "message", "remedy", "first"),
    [
        ("mutation,ddg\nL1A,-2\nK2A,-1\nD3A,-3\n", "positive: strengthens", {"positive": "strengthens"}, 2),
        ("mutation,ddg\nL1A,-2\nK2A,-1\nD3A,-3\n", "positive: weakens", {"positive": "weakens"}, -2),
        ("mutation,ddg\nL1A,41.84\nK2A,1\n", "line 2.*unit: kJ/mol", {"unit": "kJ/mol"}, 10),
        ("mutation,ddg ITC,ddg SPR\nL1A,1,2\nK2A,1,2\n", "key `ddg`", {"ddg": "ddg SPR"}, 2),
        ("mutation,loss\nL1A,1\nK2A,2\n", "key `ddg`", {"ddg": "loss"}, 1),
        ("clone,ddg\nL1A,1\nK2A,2\n", "key `mutation`", {"mutation": "clone"}, 1),
    ],
)
def test_what_is_unclear_is_refused_with_a_remedy_that_works(read, text, message, remedy, first):
    with pytest.raises(InputError, match=message):
        read(text)
    assert read(text, **remedy)[0][0].ddg == pytest.approx(first)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mutation,ddg\nL1A,1\n38,2\nK2A,1\n", "line 3: '38' is not understood as a mutation"),
        ("mutation,ddg\nL1A,1\nK2A,high\nD3A,1\n", "line 3: 'high'"),
        ("number,residue,ddg\n1,LEU,1\n2,XYZ,2\n", "line 3: 'XYZ' is not an amino acid"),
        ("mutation,kd_mut,kd_wt\nL1A,5,1\nK2A,0,1\n", "line 3: a dissociation constant"),
        ("mutation,ddg,split\nL1A,1,test\nK2A,1,other\n", "line 3: 'other' names no split"),
    ],
)
def test_a_bad_cell_is_named_with_its_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
