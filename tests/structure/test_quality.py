"""Where an interface's pLDDT comes from."""

import numpy as np
import pytest
from peptides import changed, cif, dimer, interface, pdb

from reportgen import read_structure
from reportgen.structure import pairs
from reportgen.structure.screening.quality import interface_plddt

DIMER = dimer()
CLEAN = interface(pdb(DIMER))
RESIDUE = np.concatenate([CLEAN.receptor.residue, CLEAN.ligand.residue + 20])
EXPOSURE = (np.bincount(RESIDUE, np.concatenate(CLEAN.accessible)) / np.bincount(RESIDUE))[RESIDUE]
SIDE_CHAIN = np.array([atom.name not in ("N", "CA", "C", "O") for atom in DIMER])
TOUCHING = np.concatenate([CLEAN.touching_residues[0], CLEAN.touching_residues[1] + 20])


def holding(values):
    return [atom._replace(b_factor=round(float(value), 2)) for atom, value in zip(DIMER, values)]


def metric(kind):
    return f"loop_\n_ma_qa_metric.id\n_ma_qa_metric.mode\n_ma_qa_metric.type\n1 global pTM\n2 local {kind}\n"


def scores(value):
    items = "".join(
        f"_ma_qa_metric_local.{item}\n"
        for item in ("label_asym_id", "label_seq_id", "metric_id", "metric_value")
    )
    return f"loop_\n{items}" + "".join(
        f"L{a.chain} {a.number + 500} 2 {value}\n" for a in DIMER if a.name == "CA"
    )


@pytest.mark.parametrize(
    "text",
    [
        cif(holding(90 - EXPOSURE), header=metric("pLDDT") + scores(42)),
        cif(DIMER, header=metric("'pLDDT in [0,1]'") + scores(0.42)),
        cif(changed(DIMER, {}, b_factor=42), header=metric("pLDDT")),
        pdb(changed(DIMER, {}, b_factor=0.42), "TITLE     ESMFOLD V1 PREDICTION FOR INPUT\n"),
        pdb(changed(DIMER, {}, b_factor=42), "REMARK   1 The B-factor column holds pLDDT\n"),
    ],
    ids=range(5),
)
def test_what_a_file_declares_comes_before_any_guess(text):
    assert interface_plddt(interface(text)) == pytest.approx(42)


@pytest.mark.parametrize(
    "values", [90 - EXPOSURE, 90 - EXPOSURE - 5 * SIDE_CHAIN, 0.9 - EXPOSURE / 100], ids=range(3)
)
def test_undeclared_confidence_is_recognised(values):
    expected = (np.bincount(RESIDUE, values.round(2)) / np.bincount(RESIDUE))[TOUCHING].mean()
    assert interface_plddt(interface(pdb(holding(values)))) == pytest.approx(
        expected * (100 if expected < 1 else 1)
    )


NO_PLDDT = {
    "a constant": pdb(changed(DIMER, {}, b_factor=35)),
    "a constant per chain": pdb(holding(np.where(RESIDUE < 20, 20, 50))),
    "a mask": pdb(holding(RESIDUE % 2)),
    "B-factors": pdb(holding(20 + EXPOSURE + 5 * SIDE_CHAIN)),
    "B-factors by residue": pdb(holding(20 + EXPOSURE)),
    "unseen side chains at zero": pdb(holding((40 - EXPOSURE / 10) * ~SIDE_CHAIN)),
    "an experiment": pdb(holding(90 - EXPOSURE), "EXPDTA    X-RAY DIFFRACTION\n"),
    "another measure": cif(holding(90 - EXPOSURE), header=metric("'normalized score'")),
}


@pytest.mark.parametrize("case", NO_PLDDT)
def test_no_plddt(case):
    assert interface_plddt(interface(NO_PLDDT[case])) is None


@pytest.mark.parametrize(
    "pattern, low, high",
    [
        ("cases/modelcif_plddt.cif.gz", 40, 45),
        ("data/predictions/colabfold/**/*rank_037*.pdb", 34.5, 35.5),
        ("cases/design_mask.pdb.gz", None, None),
        *(
            (f"data/interfaces/structures/{entry}_*", None, None)
            for entry in ("1cc0", "1fc2", "baad", "1n2c")
        ),
    ],
)
def test_real_files(shared, pattern, low, high):
    plddt = interface_plddt(next(pairs.find(read_structure(next(shared.glob(pattern))))).interface)
    assert plddt is None if low is None else low <= plddt <= high
