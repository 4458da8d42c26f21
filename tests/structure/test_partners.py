"""The whole partners behind a pair of chains, and the hot spots that depend on them."""

import numpy as np
import pytest
from peptides import biomt, changed, interface, pdb, read, shifted

import reportgen
from reportgen.structure import partners
from reportgen.structure.simulate import moved, peptide, turn

HELIX = peptide("AALAAALAAALAAALAAALAAALA", "H")
# H and L lie side by side along their length, and the short G lies in the groove between them.
LIGHT = changed(shifted(HELIX, [8.5, 0, 0]), {}, chain="L")
ANTIGEN = shifted(peptide("LLFLLWLL", "G"), [4.2, 9, 0])
TRIO = pdb(HELIX + LIGHT + ANTIGEN, "EXPDTA    SOLUTION NMR\n")


def wholes(text, chains=None):
    found = (pair.interface for pair in partners.find(read(text), chains, None))
    return {pair.chains: partners.whole_partners(pair) for pair in found}


def test_a_third_chain_goes_with_the_one_that_holds_it_more_firmly():
    found = wholes(TRIO)
    assert {pair: whole and whole.chains for pair, whole in found.items()} == {
        "H:L": None,
        "H:G": "G:H,L",
        "L:G": "G:H,L",
    }
    assert wholes(TRIO, "H:G") == {"H:G": None}


def test_the_areas_from_pairs_are_near_those_of_the_whole():
    joined, exact = wholes(TRIO)["H:G"], interface(TRIO, "G", "H,L")
    for side in (0, 1):
        assert joined.accessible[side] == pytest.approx(exact.accessible[side], abs=1e-6)
        assert joined.buried[side].sum() == pytest.approx(exact.buried[side].sum(), rel=0.1)


def test_the_chains_of_a_ring_take_no_sides():
    arm = changed(moved(HELIX, np.eye(3), [5, 0, 0]), {}, chain="A")
    ring = pdb(arm, biomt([(turn(angle), [0, 0, 0]) for angle in (0, 120, 240)]))
    assert list(wholes(ring).values()) == [None]


def test_default_rows_give_the_estimates_of_the_named_sides(tmp_path):
    (path := tmp_path / "x.pdb").write_text(TRIO)

    def estimates(**options):
        rows = reportgen.hotspots(path, **options).where(chain="G").records()
        return {row["number"]: row["ddg"] for row in rows}

    default, named, alone = estimates(), estimates(chains="H,L:G"), estimates(chains="H:G")
    assert default == pytest.approx({number: named[number] for number in default}, abs=0.05)
    assert max(abs(alone[number] - named[number]) for number in alone) > 0.2
    assert "H,L:G" in reportgen.hotspots(path).column("partners")


def test_a_real_antibodys_light_chain_keeps_its_call_in_both_commands(shared):
    path = shared / "cases/docked_antibody.pdb.gz"
    calls = {(row["chains"], row["call"]) for row in reportgen.classify(path).records()}
    assert calls == {("A:B", "obligate"), ("A:A-2", "transient"), ("B:A-2", "transient")}
    assert {(row["chains"], row["call"]) for row in reportgen.hotspots(path).records()} == calls
