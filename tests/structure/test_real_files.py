"""Other people's files, against gemmi."""

import numpy as np
import pytest

from reportgen import read_structure
from reportgen.structure.parameters import AMINO_ACIDS

gemmi = pytest.importorskip("gemmi")
CHUNKS = 8
REQUIRED = {*AMINO_ACIDS, "MSE"}
CAPS = {"CAY", "CY", "OY", "NT", "CAT"}  # CHARMM writes its end caps inside the residue
OUR_NAMES = {("ILE", "CD"): "CD1", ("MSE", "SE"): "SD"}
TERMINAL_NAMES = {"OT1": "O", "OC1": "O", "O1": "O", "OT2": "OXT", "OC2": "OXT", "O2": "OXT", "OT": "OXT"}


def gemmi_structure(path):
    return (
        gemmi.read_structure(str(path))
        if ".cif" in path.name
        else gemmi.read_pdb(str(path), max_line_length=72)
    )


def conformer(residues):
    """The atoms, with their residues, under the alternate label of highest mean occupancy."""
    atoms, labels = [(residue, atom) for residue in residues for atom in residue], {}
    for _, atom in atoms:
        if atom.has_altloc():
            labels.setdefault(atom.altloc, []).append(atom.occ)
    best = max(labels, key=lambda label: round(np.mean(labels[label]), 5), default=None)
    return [(residue, atom) for residue, atom in atoms if not labels or atom.altloc in ("\0", best)]


def compare(path, models=1):
    """Every atom that we keep is gemmi's, and we keep every heavy atom of its standard amino acids."""
    ours, theirs, groups = read_structure(path), gemmi_structure(path), {}
    for model in list(theirs)[:models]:
        for chain in model:
            for residue in chain:
                groups.setdefault(
                    (chain.name or "_", residue.seqid.num, residue.seqid.icode.strip()), []
                ).append(residue)
    found, required = {}, set()
    for place, residues in groups.items():
        for residue, atom in conformer(residues):
            name = OUR_NAMES.get((residue.name, atom.name)) or TERMINAL_NAMES.get(atom.name, atom.name)
            key = (*place, residue.name, name, *atom.pos.tolist())
            found[key] = atom.b_iso
            if residue.name in REQUIRED and (residue.het_flag == "A" or residue.name == "MSE"):
                required.update([key] * (name.lstrip("123")[0] not in "HD" and name not in CAPS))
    labels = ours.identify()
    kept = [
        (*labels[r], name, *xyz)
        for r, name, xyz in zip(ours.residue, ours.atom_name.tolist(), ours.xyz.tolist())
    ]
    assert required <= set(kept) <= set(found), path.name
    assert len(set(kept)) == len(kept)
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
