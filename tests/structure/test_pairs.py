"""A file's interfaces, with what its assemblies say of each."""

import csv
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from peptides import chain, changed, cif, cif_assembly, dimer, models, pdb, read, rotation, shifted

from reportgen import InputError, read_structure
from reportgen.structure import pairs, simulate
from reportgen.structure.interface import Interface
from reportgen.structure.simulate import biomt, moved, peptide, positions, pushed, turn

DIMER = dimer()
A, B = chain(DIMER, "A"), chain(DIMER, "B")
STAY = (np.eye(3), [0, 0, 0])
TURNED = moved(A, turn(180), [0, 0, 0])
HALF_TURN = (turn(180).round(), (positions(pushed(A, TURNED, 180)) - positions(TURNED))[0].round(3))
RING = simulate.ring_in_a_crystal()
MONOMERS = biomt([STAY], "A", 1) + biomt([STAY], "B", 2)
BACK = "REMARK 350 APPLY" + biomt([(np.eye(3), [-60, 0, 0])], "B").partition("APPLY")[2]
MOVED_BACK = pdb(A + shifted(B, [60, 0, 0]), biomt([STAY]) + BACK)
BUILT = A + changed(moved(A, *HALF_TURN), {}, chain="C")


def rows(text, chains=None, assembly=None):
    return [(pair.interface.chains, *pair[1:]) for pair in pairs.find(read(text), chains, assembly)]


CASES = {
    "no records": (pdb(DIMER), None, None, [("A:B", None, 1, None)]),
    "no records, asked for": (pdb(DIMER), None, 1, [("A:B", None, 1, None)]),
    "the file is the assembly": (
        pdb(DIMER, biomt([STAY], "A, B")),
        None,
        None,
        [("A:B", 1, 1, "biological")],
    ),
    "monomers": (pdb(DIMER, MONOMERS), None, None, [("A:B", None, 1, "crystal")]),
    "monomers, no crystal": (
        pdb(DIMER, "EXPDTA    ELECTRON MICROSCOPY\n" + MONOMERS),
        None,
        None,
        [("A:B", None, 1, None)],
    ),
    "a docked partner": (pdb(DIMER, biomt([STAY])), None, None, [("A:B", None, 1, None)]),
    "half a dimer": (pdb(A, biomt([STAY, HALF_TURN])), None, None, [("A:A-2", 1, 1, "biological")]),
    "the same in mmCIF": (
        cif(A, header=cif_assembly([STAY, HALF_TURN], "1,2")),
        None,
        None,
        [("A:A-2", 1, 1, "biological")],
    ),
    "an operator listed twice": (
        pdb(A, biomt([STAY, HALF_TURN, HALF_TURN])),
        None,
        None,
        [("A:A-2", 1, 1, "biological")],
    ),
    "two assemblies hold it": (
        pdb(A, biomt([STAY]) + biomt([STAY, HALF_TURN], number=2) + biomt([HALF_TURN, STAY], number=3)),
        None,
        None,
        [("A:A-2", 2, 1, "biological")],
    ),
    "all moved together": (pdb(DIMER, biomt([HALF_TURN], "A, B")), None, None, [("A:B", 1, 1, "biological")]),
    "a ring": (RING, None, None, [("A:A-2", 1, 4, "biological"), ("A:B", None, 1, "crystal")]),
    "its assembly": (RING, None, 1, [("A:A-2", 1, 4, "biological")]),
    "as it lies": (RING, None, "none", [("A:B", None, 1, None)]),
    "named copies": (RING, "A-4:A-3", None, [("A-4:A-3", 1, 4, "biological")]),
    "a named crystal contact": (RING, "B:A", None, [("B:A", None, 1, "crystal")]),
    "named groups": (RING, "A:B,A-2", None, [("A:B,A-2", 1, 1, "biological")]),
    "a moved chain": (MOVED_BACK, None, None, [("A:B-2", 1, 1, "biological")]),
    "a moved chain in its assembly": (MOVED_BACK, None, 1, [("A:B", 1, 1, "biological")]),
    "a moved chain, named plainly": (MOVED_BACK, "A:B", None, [("A:B", 1, 1, "biological")]),
    "already built": (pdb(BUILT, biomt([STAY, HALF_TURN])), None, None, [("A:C", None, 1, None)]),
    "built as models": (
        models(A, moved(A, *HALF_TURN), header=biomt([STAY, HALF_TURN])),
        None,
        None,
        [("A:A-2", None, 1, None)],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_rows(case):
    text, chains, assembly, expected = CASES[case]
    assert rows(text, chains, assembly) == expected


def test_damaged_records_are_named_and_stop_only_a_request_for_them():
    structure = read(pdb(DIMER, biomt([STAY], "A, B").replace("BIOMT3", "")))
    assert [pair.verdict for pair in pairs.find(structure)] == [None]
    assert any("BIOMT records of assembly 1 are incomplete" in what for what in structure.counts)
    with pytest.raises(InputError, match="incomplete"):
        pairs.find(structure, None, 1)


TRACE = [atom for atom in B if atom.name == "CA"]


@pytest.mark.parametrize(
    "text, chains, assembly, kind, message",
    [
        (pdb(A), None, None, pairs.NoInterface, "only one protein chain"),
        (pdb(A, biomt([STAY, HALF_TURN])), None, "none", pairs.NoInterface, "leave the assembly out"),
        (RING, None, 2, pairs.NoInterface, "leave the assembly out"),
        (RING, "A-2:B", None, pairs.NoInterface, "chains A-2:B do not touch"),
        (MOVED_BACK, None, "none", pairs.NoInterface, "do not touch"),
        (pdb(A + TRACE), None, None, pairs.OnlyTraces, "in chain B"),
        (pdb(A + TRACE), "A:B", None, pairs.OnlyTraces, "in chain B"),
        (RING, "A:A-5", None, InputError, "no protein chain 'A-5'.*A, B, A-2, A-3, A-4"),
        (RING, "A:A-2", "none", InputError, "no protein chain 'A-2'"),
        (RING, None, 7, InputError, "has no assembly 7. It describes 1, 2"),
        (models(A, moved(A, *HALF_TURN)), None, 7, InputError, "has no assembly 7"),
    ],
    ids=range(11),
)
def test_why_there_is_no_pair(text, chains, assembly, kind, message):
    with pytest.raises(kind, match=message):
        rows(text, chains, assembly)


def by_chains(found):
    """How many pairs of each two chains of the file have each number of contacts."""
    counts = Counter()
    for interface, copies in found:
        if interface.contact_count:
            counts[
                "".join(sorted(side.chains[0][0] for side in interface.sides)), interface.contact_count
            ] += copies
    return counts


@settings(max_examples=15)
@given(st.integers(0, 10**6), st.integers(2, 6), st.sampled_from([0, 3.0]), st.booleans())
def test_rings_and_helices_equal_brute_force(seed, order, rise, dihedral):
    unit = moved(peptide("ALSA", "A") + shifted(peptide("GKG", "B"), [0, 7, 0]), rotation(seed), [6, 0, 3])
    flips = [np.eye(3), np.diag([1, -1, -1])][: 1 + dihedral]
    operators = [(turn(360 * k / order) @ flip, [0, 0, rise * k]) for k in range(order) for flip in flips]
    text = cif(unit, header=cif_assembly(operators, f"1-{len(operators)}", "LA,LB"))
    whole = read(text, 1)
    every = [(Interface(whole.select([a]), whole.select([b])), 1) for a, b in combinations(whole.chains, 2)]
    assert by_chains((pair.interface, pair.copies) for pair in pairs.find(read(text))) == by_chains(every)


def test_a_shell_past_the_limit_on_atoms_costs_the_neighbours_of_one_copy(monkeypatch):
    count, looked_at = 9500, []
    radius = 13 * count / (2 * np.pi)
    header = cif_assembly([(turn(360 * k / count), [0, 0, 0]) for k in range(count)], f"1-{count}")
    text = cif(shifted(A, [radius, 0, 0]), header=header)
    monkeypatch.setattr(pairs, "Interface", lambda *sides: looked_at.append(sides) or Interface(*sides))
    assert rows(text) == [("A:A-2", 1, count, "biological")] and len(looked_at) <= 3
    with pytest.raises(InputError, match="limit of 1,500,000 atoms"):
        read(text, 1)


def test_the_entries_whose_asymmetric_unit_misleads(shared):
    def plain(found):
        """Each pair's two chains, and whether either is a copy."""
        return {
            (*sorted(name[0] for name in pair.split(":")), len(pair) > 3) for pair in found if pair != "-"
        }

    with (shared / "data/contacts/entries.tsv").open(encoding="utf-8") as stream:
        entries = list(csv.DictReader(stream, delimiter="\t"))
    assert len(entries) == 58
    for entry in entries:
        found = list(pairs.find(read_structure(shared / "data/contacts/entries" / entry["file"])))
        real, crystal = (
            [p.interface.chains for p in found if p.verdict == v] for v in ("biological", "crystal")
        )
        expected = f"{entry['assembly_pairs']} {entry['asu_pairs_in_other_assemblies']}".split()
        assert len(real) + len(crystal) == len(found), entry["file"]
        assert plain(crystal) == plain(entry["asu_lattice_pairs"].split()), entry["file"]
        # The table lists the copies of one assembly only. Others have theirs too.
        first = min((pair.assembly for pair in found if pair.assembly), default=None)
        later = [
            pair.interface.chains for pair in found if pair.assembly != first and "-" in pair.interface.chains
        ]
        assert plain(real) - plain(later) <= plain(expected) <= plain(real), entry["file"]
