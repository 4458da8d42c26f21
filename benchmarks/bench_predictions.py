"""Confidence scores of predictions, beside foldmetrics. Ours also measures and calls each interface."""

import csv
import gzip
import io
import json
import sys
from pathlib import Path

import numpy as np
from harness import REPORTGEN, SHARED, Case, command

from reportgen.structure.simulate import moved, pdb_line, peptide

FOLDMETRICS = str(Path(sys.executable).with_name("foldmetrics"))
SCORES = ("ipsae", "pdockq", "lis")


def copies_of_a_real_job(folder, count):
    """ColabFold's three models of a binder on PD-L1, under `count` names."""
    folder.mkdir()
    for source in (SHARED / "data/predictions/colabfold/ptm_output").iterdir():
        content = gzip.decompress(source.read_bytes()) if source.suffix == ".gz" else source.read_bytes()
        for k in range(count):
            (folder / f"{k:04}_{source.name.removesuffix('.gz')}").write_bytes(content)
    return folder


def large_simulated_job(folder, helices=20):
    """Five models of two sheets of 50-residue helices, with random scores."""
    folder.mkdir()
    helix, random = peptide("AELKA" * 10, "A"), np.random.default_rng(0)
    atoms = [
        atom._replace(chain=chain, number=atom.number + 50 * k, b_factor=80)
        for chain, x in (("A", 0), ("B", 12))
        for k in range(helices)
        for atom in moved(helix, np.eye(3), [x, 12 * k, 0])
    ]
    text, size = "".join(map(pdb_line, atoms)) + "END\n", 100 * helices
    for rank in range(1, 6):
        key = f"rank_00{rank}_alphafold2_multimer_v3_model_{rank}_seed_000"
        pae = (random.integers(4, 126, (size, size)) / 4 + 0.12).round(2).tolist()
        (folder / f"big_unrelaxed_{key}.pdb").write_text(text)
        scores = {"plddt": [80] * size, "pae": pae, "ptm": 0.7, "iptm": 0.7}
        (folder / f"big_scores_{key}.json").write_text(json.dumps(scores))
    return folder


def scores_in(text):
    return sorted(
        [float(row[name]) for name in SCORES] for row in csv.DictReader(io.StringIO(text), delimiter="\t")
    )


def agree(ours, theirs):
    """Each of our rows against the nearest of theirs, since they give every model."""
    worst = np.abs(np.array(ours)[:, None] - theirs).max(axis=2).min(axis=1).max()
    return worst < 1e-3, f"ipSAE, pDockQ and LIS within {worst:.1g}"


def cases(scratch):
    def peer(folder):
        table = scratch / "interfaces.tsv"
        command(FOLDMETRICS, "score", folder, "--metrics", ",".join(SCORES), "--interfaces", table)
        return scores_in(table.read_text())

    inputs = {
        "1 job of 3 models, 209 residues": copies_of_a_real_job(scratch / "one", 1),
        "100 such jobs": copies_of_a_real_job(scratch / "hundred", 100),
        "1 simulated job of 5 models, 2,000 residues": large_simulated_job(scratch / "large"),
    }
    for size, folder in inputs.items():
        for job, options in (
            ("score the best model of each job", []),
            ("score every model", ["--all-models"]),
        ):
            words = REPORTGEN, "classify", folder, "--jobs", 1, "--no-cache", *options
            yield Case(
                job,
                size,
                "command",
                lambda words=words: scores_in(command(*words)),
                "foldmetrics, every model",
                lambda folder=folder: peer(folder),
                target=2,
                agree=agree,
            )
