"""Which atoms and residues of a file are which molecule."""

import numpy as np
import pytest
from peptides import chain, changed, cif, dimer, lines, models, pdb, read, rotation, shifted

from reportgen import InputError, read_structure
from reportgen.structure import pairs
from reportgen.structure.simulate import moved, peptide, turn

DIMER = dimer()
A, B = chain(DIMER, "A"), chain(DIMER, "B")
LOOPLESS = [atom for atom in A if not 8 <= atom.number <= 12]
HEAD, TAIL = ([atom for atom in LOOPLESS if (atom.number < 8) == first] for first in (True, False))
OXT = A[-1]._replace(name="OXT", xyz=(0, 0, 40))
FAR = shifted(peptide("GAG", "C"), [0, 60, 0])
X_RAY = "EXPDTA    X-RAY DIFFRACTION\n"


def as_a(atoms, offset=0):
    return [atom._replace(chain="A", number=atom.number + offset) for atom in atoms]


def with_ter(*parts):
    return "".join(f"{lines(part)}TER\n" for part in parts) + "END\n"


def segments(*parts):
    rows = (f"{line[:72]}SEG{k}\n" for k, part in enumerate(parts) for line in lines(part).splitlines())
    return "".join(rows) + "END\n"


def units(first, second):
    """mmCIF with one author's chain under two label chains."""
    return cif(first + changed(second, {}, chain="X")).replace(" X 1\n", " A 1\n")


TWO = {"A": 20, "A-2": 11}
LENGTHS = {
    "a letter reused after TER": (with_ter(A, as_a(B)), TWO),
    "and numbered on": (with_ter(A, as_a(B, 20)), TWO),
    "and numbered from 101": (with_ter(A, as_a(B, 100)), TWO),
    "too far for a loop": (with_ter(A, as_a(shifted(B, [30, 0, 0]), 22)), TWO),
    "after OXT and TER": (with_ter([*A, OXT], as_a(B, 40)), TWO),
    "after another chain": (pdb(A + FAR + as_a(B, 20)), {"A": 20, "C": 3, "A-2": 11}),
    "with no TER": (pdb(A + as_a(B)), TWO),
    "with no TER, in mmCIF": (cif(A + as_a(B)), TWO),
    "with no name and no TER": (pdb(changed(DIMER, {}, chain="")), {"_": 20, "_-2": 11}),
    "segments": (segments(A, as_a(B)), TWO),
    "label chains": (units(A, as_a(B)), TWO),
    "a predictor's gap": (pdb(A + as_a(B, 220)), TWO),
    "the same gap in an experiment": (pdb(A + as_a(B, 220), X_RAY), {"A": 31}),
    "chains merged on purpose": (pdb([*A, OXT, *as_a(B, 300), *FAR]), {"A": 31, "C": 3}),
    "a simulated system as one chain": (pdb([*A, OXT, *as_a(B, 20)]), TWO),
    "and with no chain name": (pdb(changed([*A, OXT, *as_a(B, 20)], {}, chain="")), {"_": 20, "_-2": 11}),
    "a missing loop with TER, numbered anew": (with_ter(HEAD, as_a(TAIL, -5)), {"A": 15}),
    "and wider, beside a named chain": (
        with_ter(HEAD, as_a(shifted(TAIL, [0, 0, 7]), -5), FAR),
        {"A": 15, "C": 3},
    ),
    "a loop listed last": (with_ter(LOOPLESS, B, [a for a in A if a not in LOOPLESS]), {"A": 20, "B": 11}),
    "a missing domain with TER": (with_ter(HEAD, as_a(TAIL, 120)), {"A": 15}),
    "too far for a domain": (with_ter(HEAD, as_a(shifted(TAIL, [40, 0, 0]), 120)), {"A": 7, "A-2": 8}),
    "a missing loop": (pdb(LOOPLESS), {"A": 15}),
    "a missing loop with TER": (with_ter(HEAD, TAIL), {"A": 15}),
    "and with no name": (with_ter(*(changed(part, {}, chain="") for part in (HEAD, TAIL))), {"_": 15}),
    "a segment each side of it": (segments(HEAD, TAIL), {"A": 15}),
    "TER between bonded residues": (with_ter(A[:8], A[8:]), {"A": 20}),
    "a fusion's numbers": (pdb(as_a(HEAD, 1000) + TAIL), {"A": 15}),
    "a bound dipeptide": (with_ter(A, changed(as_a(FAR, 300), {}, record="HETATM")), {"A": 23}),
    "Cα atoms with TER": (with_ter(*([a for a in part if a.name == "CA"] for part in (A, as_a(B)))), TWO),
}


@pytest.mark.parametrize("case", LENGTHS)
def test_molecules(case):
    text, lengths = LENGTHS[case]
    structure = read(text)
    assert dict(zip(structure.chains, map(len, structure.sequences))) == lengths


def test_the_advice_on_an_unusual_gap_works():
    with pytest.raises(
        pairs.NoInterface, match="residue 521 starts a second molecule, give that one a chain name"
    ):
        list(pairs.find(read(pdb(A + as_a(B, 520)))))
    assert [
        pair.interface.chains for pair in pairs.find(read(pdb(A + changed(as_a(B, 520), {}, chain="B"))))
    ] == ["A:B"]


@pytest.mark.parametrize("offset", [20, 45])
def test_a_break_in_a_lone_chain_is_named(offset):
    with pytest.raises(pairs.NoInterface, match=f"residue {offset + 1} starts a second molecule"):
        list(pairs.find(read(pdb(A + as_a(B, offset)))))
    with pytest.raises(pairs.NoInterface, match="holds its partner too"):
        list(pairs.find(read(pdb(LOOPLESS, X_RAY))))


@pytest.mark.parametrize("write", [pdb, cif])
@pytest.mark.parametrize("early", ["N CA C O", "N CA C O CB CG"])
def test_atoms_that_were_added_at_the_end_join_their_residues(write, early):
    appended, whole = read(write(sorted(DIMER, key=lambda a: a.name not in early.split()))), read(pdb(DIMER))
    assert appended.identify() == whole.identify()
    assert sorted(zip(appended.residue, appended.xyz.tolist())) == sorted(
        zip(whole.residue, whole.xyz.tolist())
    )


def test_the_archives_file_of_an_assembly_holds_no_crystal_contact():
    def verdicts(text, **options):
        return [pair.verdict for pair in pairs.find(read(text), **options)]

    header = f"{'HEADER    HYDROLASE':62}XXXX\n{X_RAY}"
    remapped = "_exptl.method 'X-RAY DIFFRACTION'\n_pdbx_chain_remapping.applied_operations 1\n"
    for text in (models(DIMER, header=header), cif(DIMER, header=remapped)):
        assert verdicts(text) == verdicts(text, chains="B:A") == verdicts(text, assembly=1) == ["biological"]
        assert verdicts(text, assembly="none") == [None]
    assert verdicts(pdb(DIMER, header)) == verdicts(models(DIMER, header=X_RAY)) == [None]


def test_a_partner_in_a_later_data_block_is_counted_and_advised_on():
    structure = read(cif(A) + cif(B))
    assert structure.counts["later data blocks left out"] == 1
    with pytest.raises(pairs.NoInterface, match="save the molecules as one object"):
        list(pairs.find(structure))


def wobbled(atoms):
    noise = np.random.default_rng(0).normal(0, 0.2, (len(atoms), 3))
    return [atom._replace(xyz=tuple(atom.xyz + step)) for atom, step in zip(atoms, noise)]


HALF_TURNED = moved(DIMER, turn(180), [60, 0, 0])
FRAMES = {
    "a drift": (models(DIMER, shifted(DIMER, [30, 0, 0])), 2),
    "a drift between END lines": (pdb(DIMER) + pdb(shifted(DIMER, [30, 0, 0])), 2),
    "a drift in mmCIF": (cif(DIMER, shifted(DIMER, [30, 0, 0])), 2),
    "a tumble": (models(DIMER, moved(DIMER, rotation(1), [50, 30, 20])), 2),
    "motion": (models(DIMER, wobbled(HALF_TURNED), header=X_RAY), 2),
    "one drifting chain": (models(A, shifted(A, [30, 0, 0])), 1),
    "a receptor and poses of a ligand": (models(A, B, shifted(B, [1, 0, 0]), shifted(B, [60, 0, 0])), 2),
    "poses far apart": (models(A, B, shifted(B, [60, 0, 0])), 2),
    "three molecules": (models(A, B, FAR), 3),
    "an assembly": (models(DIMER, HALF_TURNED), 4),
    "a fibre": (models(DIMER, shifted(DIMER, [30, 0, 0]), header=X_RAY), 4),
    "a docked homodimer in two files": (pdb(A) + pdb(wobbled(shifted(A, [15, 0, 0]))), 2),
}


@pytest.mark.parametrize("case", FRAMES)
def test_frames_are_not_copies(case):
    text, chains = FRAMES[case]
    assert len(read(text).chains) == chains


@pytest.mark.parametrize("write", [pdb, cif])
@pytest.mark.parametrize(
    "names, xyz, occupancy",
    [("NZ", (0, 0, 0), 0), ("CE NZ", (0, 0, 0), 1), ("NZ", (9999, 9999, 9999), -1), ("CE NZ", (4, -7, 2), 0)],
)
def test_placeholders_are_missing_atoms(write, names, xyz, occupancy):
    unknown = [atom for atom in DIMER if atom.residue == "LYS" and atom.name in names.split()]
    structure = read(write([a._replace(xyz=xyz, occupancy=occupancy) if a in unknown else a for a in DIMER]))
    np.testing.assert_array_equal(structure.xyz, read(pdb([a for a in DIMER if a not in unknown])).xyz)
    assert (
        structure.counts["missing heavy atoms"]
        == structure.counts["placeholder atoms left out"]
        == len(unknown)
    )


def test_unoccupied_atoms_in_their_places_stay_and_so_does_one_at_the_origin():
    assert len(read(pdb(changed(DIMER, {}, occupancy=0)))) == len(DIMER)
    assert len(read(pdb(shifted(DIMER, np.negative(DIMER[0].xyz))))) == len(DIMER)
    with pytest.raises(InputError, match="only placeholders"):
        read(pdb(changed(DIMER, {}, xyz=(0, 0, 0))))


@pytest.mark.parametrize(
    "spell",
    [
        lambda n: f"{n:<5}",
        lambda n: f"{n if n < 10_000 else np.base_repr(n - 10_000 + 10 * 36**3, 36)} ",
        lambda n: f"{n if n < 10_000 else np.base_repr(n - 10_000 + 10 * 16**3, 16)} ",
    ],
    ids=["five digits", "hybrid-36", "base 16"],
)
def test_numbers_past_9999(spell):
    text = "".join(
        f"{line[:22]}{spell(int(line[22:26]) + 9997)}{line[27:]}\n" for line in lines(A).splitlines()
    )
    assert [label[1:3] for label in read(text).identify()] == [(n, "") for n in range(9998, 10_018)]


@pytest.mark.parametrize("write", [lines, lambda atoms: cif(atoms).removesuffix("#\n")])
def test_a_last_residue_that_is_a_lone_n_is_read_and_noted(write):
    structure = read(write(DIMER[:-5]))
    assert (
        structure.atom_name[-1] == "N" and structure.counts["files that end on a lone N, read as whole"] == 1
    )


@pytest.mark.parametrize(
    "name",
    [
        *("1ppe", "assembly_moves_chain", "blank_chains", "drifting_frames", "five_digit_residues"),
        *("one_letter_gap", "one_letter_ter", "segments", "two_letter_chains"),
    ],
)
def test_trypsin_and_its_inhibitor_however_they_are_written(shared, name):
    [pair] = pairs.find(read_structure(shared / f"cases/{name}.pdb.gz"))
    assert pair.interface.features[:2].sum() == pytest.approx(-25.12, abs=0.005)


def test_a_docked_antigen_is_not_fused_with_its_antibody(shared):
    found = pairs.find(read_structure(shared / "cases/docked_antibody.pdb.gz"))
    assert [pair.interface.chains for pair in found] == ["A:B", "A:A-2", "B:A-2"]
