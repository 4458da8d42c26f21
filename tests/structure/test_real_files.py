"""Other people's files, against gemmi."""

from contextlib import suppress
from itertools import combinations, compress

import numpy as np
import pytest

from reportgen import read_structure
from reportgen.structure import pairs
from reportgen.structure.neighbours import pairs_within
from reportgen.structure.parameters import AMINO_ACIDS

gemmi = pytest.importorskip("gemmi")
CHUNKS = 8
CAPS = ["CAY", "CY", "OY", "NT", "CAT"]  # CHARMM writes its end caps inside the residue
OUR_NAMES = {
    ("ILE", "CD"): "CD1",
    ("MSE", "SE"): "SD",
    **dict.fromkeys([("", "OT1"), ("", "OC1"), ("", "O1")], "O"),
    **dict.fromkeys([("", "OT2"), ("", "OC2"), ("", "O2"), ("", "OT")], "OXT"),
}


def gemmi_structure(path):
    return (
        gemmi.read_structure(str(path))
        if ".cif" in path.name
        else gemmi.read_pdb(str(path), max_line_length=72)
    )


def gemmi_atoms(path, models):
    """Rows of chain, number, insertion, residue, atom, x, y and z; B-factors; and which rows we must keep."""
    flat = gemmi.FlatStructure(gemmi_structure(path))
    flat.strings_as_numbers = False
    chain, residue, name = (
        np.array(a).astype(str) for a in (flat.chain_ids, flat.residue_names, flat.atom_names)
    )
    insertion, het = (np.array(codes).view("S1").astype(str) for codes in (flat.icodes, flat.het_flags))
    place = (
        np.where(chain == "", "_", chain),
        np.array(flat.resnums),
        np.where(insertion == " ", "", insertion),
    )
    for (parent, written), usual in OUR_NAMES.items():
        name = np.where((name == written) & ((residue == parent) | (not parent)), usual, name)

    wanted = np.isin(flat.model_num, np.unique(flat.model_num)[:models])
    alternate, conformers = np.array(flat.altlocs).view("u1"), {}
    for atom in np.flatnonzero(wanted & (alternate > 0)):
        labels = conformers.setdefault(tuple(column[atom] for column in place), {})
        labels.setdefault(alternate[atom], []).append(atom)
    for labels in conformers.values():
        ranked = sorted(labels.values(), key=lambda atoms: -round(flat.occ[atoms].mean(dtype=float), 5))
        wanted[sum(ranked[1:], [])] = False

    heavy = ~np.isin(np.char.lstrip(name, "123").astype("U1"), ["H", "D"]) & ~np.isin(name, CAPS)
    required = heavy & ((np.isin(residue, AMINO_ACIDS) & (het == "A")) | (residue == "MSE"))
    rows = list(zip(*(column[wanted].tolist() for column in (*place, residue, name, *flat.pos.T))))
    return rows, flat.b_iso[wanted].tolist(), required[wanted].tolist()


def compare(path, models=1):
    """Every atom that we keep is gemmi's, and we keep every heavy atom of its standard amino acids."""
    ours, (rows, b_factors, required) = read_structure(path), gemmi_atoms(path, models)
    labels, found = ours.identify(), dict(zip(rows, b_factors))
    atoms = zip(ours.atom_name.tolist(), *ours.xyz.T.tolist())
    kept = [labels[residue] + atom for residue, atom in zip(ours.residue.tolist(), atoms)]
    distinct = set(kept)
    assert not set(compress(rows, required)) - distinct and not distinct - found.keys(), path.name
    assert len(distinct) == len(kept)
    np.testing.assert_allclose(ours.b_factor, [found[key] for key in kept], atol=1e-3)
    return ours


@pytest.mark.parametrize("chunk", range(CHUNKS))
def test_the_data_set_agrees_atom_for_atom(shared, chunk):
    for path in sorted((shared / "data/interfaces/structures").iterdir())[chunk::CHUNKS]:
        compare(path)


SAMPLES = {
    "af2_multimer_RAF1_KSR1_MEK1.pdb.gz": "A B C",
    "altloc_dimer_1k6p.pdb": "A B",
    "altloc_icode_1orc.pdb": "A",
    "amber_blank_chain_4lzt.les.pdb": "_",
    "assembly_models_6O1T.pdb1.gz": "A B",
    "biomt_dimer_1az5.pdb": "A",
    "boltzgen_ubiquitin.cif": "A B",
    "ca_only_1lzh.pdb.gz": "A B",
    "charmm_parv.pdb": "A",
    "gromacs_1l2y_md_start.pdb.gz": "_",
    "icode_dna_1HAO.pdb1": "L H",
    "mse_biomt_1A8O.pdb": "A",
    "multiletter_chains_7cma-assembly1.cif": "A C-2",
    "nmr_dna_1LCD.pdb": "A",
    "old_format_pdb1gdr.ent": "_",
    "quoted_names_1pfe.cif.gz": "B",
}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_agrees_atom_for_atom(shared, name):
    structure = compare(shared / "samples/structures" / name, models=2 if "assembly_models" in name else 1)
    assert list(structure.chains) == SAMPLES[name].split()


@pytest.mark.parametrize("name", ["biomt_dimer_1az5.pdb", "mse_biomt_1A8O.pdb", "quoted_names_1pfe.cif.gz"])
def test_assemblies_are_where_gemmi_puts_them(shared, name):
    path = shared / "samples/structures" / name
    theirs = gemmi_structure(path)
    theirs.setup_entities()
    theirs.transform_to_assembly("1", gemmi.HowToNameCopiedChain.AddNumber)
    expected = np.array([site.atom.pos.tolist() for site in theirs[0].all()])
    ours = read_structure(path, 1)
    assert len(ours) == 2 * len(read_structure(path))
    assert np.linalg.norm(ours.xyz[:, None] - expected, axis=2).min(axis=1).max() < 1e-3


def gemmi_contacts(structure, name, kept):
    """For each two chains of the file: the contact counts of their touching copies in a built assembly."""
    model = gemmi.make_assembly(
        structure.assemblies[name], structure[0], gemmi.HowToNameCopiedChain.AddNumber
    )
    copies = {}
    for chain in model:
        original = max((known for known in kept if chain.name.startswith(known)), key=len, default=None)
        for residue in chain if original else ():
            for atom in residue:
                if atom.serial in kept[original]:
                    copies.setdefault((original, chain.name), []).append(atom.pos.tolist())
    return [
        (*sorted([first[0], second[0]]), count)
        for first, second in combinations(copies, 2)
        if (count := len(pairs_within(np.array(copies[first]), np.array(copies[second]), 5).i))
    ]


def compare_assemblies(path, scratch):
    """Each assembly's interfaces, times their copies, are those of the whole that gemmi builds."""
    theirs, ours = gemmi_structure(path), read_structure(path)
    theirs.setup_entities()
    where = {
        tuple(xyz): ours.chains[chain] for xyz, chain in zip(ours.xyz.tolist(), ours.chain[ours.residue])
    }
    kept = {name: set() for name in ours.chains}
    for serial, site in enumerate(theirs[0].all()):
        site.atom.serial = serial
        if name := where.pop(tuple(site.atom.pos.tolist()), None):
            kept[name].add(serial)
    theirs.make_mmcif_document().write_file(str(scratch / "entry.cif"))
    for structure in (ours, read_structure(scratch / "entry.cif")):
        for index, assembly in enumerate(theirs.assemblies):
            expected, found = sorted(gemmi_contacts(theirs, index, kept)), []
            with suppress(pairs.NoInterface):
                for interface, _, copies, _ in pairs.find(structure, None, int(assembly.name)):
                    names = sorted(side.chains[0].partition("-")[0] for side in interface.sides)
                    found += [(*names, interface.contact_count)] * copies
            assert [row[:2] for row in sorted(found)] == [row[:2] for row in expected], path.name
            # Entries round their operators, so repeats differ by a contact or two.
            assert [row[2] for row in sorted(found)] == pytest.approx([row[2] for row in expected], abs=2)


def test_the_interfaces_of_each_assembly_are_gemmis_in_both_formats(shared, tmp_path):
    samples = [
        shared / "samples/structures" / name for name in ("biomt_dimer_1az5.pdb", "mse_biomt_1A8O.pdb")
    ]
    for path in [*samples, *sorted((shared / "data/contacts/entries").iterdir())[::3]]:
        compare_assemblies(path, tmp_path)
