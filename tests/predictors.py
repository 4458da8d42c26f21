"""Small prediction jobs of the tests' own making, in the layout of each predictor: file names and bytes."""

import io
import json
import zipfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from peptides import cif, pdb, shifted

from reportgen.structure.predictions.simulate import made_up_pae
from reportgen.structure.simulate import docked, peptide


class Made(NamedTuple):
    atoms: list
    pae: np.ndarray
    iptm: float

    @property
    def plddt(self):
        return [atom.b_factor for atom in self.atoms if atom.name == "CA"]


def made(atoms, plddt, error, iptm):
    """The PAE differs between the two directions, as a real one does."""
    pae = made_up_pae(atoms, error)
    atoms = [atom._replace(b_factor=plddt - atom.number / 4) for atom in atoms]
    return Made(atoms, (pae + np.triu(np.ones_like(pae))).round(1), iptm)


@cache
def three_models():
    """The best, one that agrees with it, and a failed one with B on the far side."""
    helix = peptide("SEDLAEIKEELAKIEAELKELEEK", "A")
    bound = docked(helix, peptide("GKLRALQRELAKLRAG", "B"))
    return (
        made(helix + bound, 93, 0.5, 0.85),
        made(helix + shifted(bound, [0.1, 0, 0]), 88, 2, 0.7),
        made(helix + docked(helix, bound, 180), 75, 22, 0.2),
    )


def as_json(**values):
    return json.dumps(values, default=np.ndarray.tolist)


def as_npz(**arrays):
    stream = io.BytesIO()
    np.savez_compressed(stream, **arrays)
    return stream.getvalue()


def as_npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def as_zip(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def pair_matrix(model):
    return [[0.99, model.iptm], [model.iptm - 0.05, 0.99]]


def colabfold(models, job="job"):
    files = {}
    for rank, model in enumerate(models, 1):
        key = f"rank_{rank:03}_alphafold2_multimer_v3_model_{9 - rank}_seed_000"
        files[f"{job}_unrelaxed_{key}.pdb"] = pdb(model.atoms)
        files[f"{job}_scores_{key}.json"] = as_json(plddt=model.plddt, pae=model.pae, iptm=model.iptm)
    return files


def multimer(models):
    """The best model has the last name, and is stored twice."""
    keys = [f"model_{9 - rank}_multimer_v3_pred_0" for rank in range(len(models))]
    iptm = {key: model.iptm for key, model in zip(keys, models)}
    files = {
        "job/ranking_debug.json": as_json(order=keys, iptm=iptm),
        "job/ranked_0.pdb": pdb(models[0].atoms),
    }
    for key, model in zip(keys, models):
        files[f"job/unrelaxed_{key}.pdb"] = pdb(model.atoms)
        files[f"job/pae_{key}.json"] = f"[{as_json(predicted_aligned_error=model.pae)}]"
        files[f"job/result_{key}.pkl"] = "never opened"
    return files


def _alphafold3_model(model, structure, summary, full):
    chains = [atom.chain for atom in model.atoms if atom.name == "CA"]
    plddt = [atom.b_factor for atom in model.atoms]
    return {
        structure: cif(model.atoms),
        summary: as_json(chain_pair_iptm=pair_matrix(model), iptm=model.iptm, ranking_score=model.iptm),
        full: as_json(contact_probs=model.pae < 5, pae=model.pae, token_chain_ids=chains, atom_plddts=plddt),
    }


def alphafold3(models, sample_prefix="job_{sample}_"):
    prefixes = {"out/job_": models[0]}
    for rank, model in enumerate(models):
        sample = f"seed-1_sample-{9 - rank}"
        prefixes[f"out/{sample}/{sample_prefix.format(sample=sample)}"] = model
    files = {}
    for prefix, model in prefixes.items():
        names = (prefix + name for name in ("model.cif", "summary_confidences.json", "confidences.json"))
        files |= _alphafold3_model(model, *names)
    return files


def server(models):
    files = {"templates/job_template_hit_0_chains_a.cif": cif(models[0].atoms)}
    for k, model in enumerate(models):
        names = f"job_model_{k}.cif", f"job_summary_confidences_{k}.json", f"job_full_data_{k}.json"
        files |= _alphafold3_model(model, *names)
    return files


def boltz(models):
    files = {}
    for k, model in enumerate(models):
        pairs = {i: dict(enumerate(row)) for i, row in enumerate(pair_matrix(model))}
        files[f"job_model_{k}.cif"] = cif(model.atoms)
        files[f"confidence_job_model_{k}.json"] = as_json(iptm=model.iptm, pair_chains_iptm=pairs)
        files[f"pae_job_model_{k}.npz"] = as_npz(pae=model.pae)
        files[f"plddt_job_model_{k}.npz"] = as_npz(plddt=np.array(model.plddt) / 100)
    return files


def chai(models):
    files = {}
    for rank, model in enumerate(models):
        key = f"model_idx_{9 - rank}"
        files[f"job/pred.{key}.cif"] = cif(model.atoms)
        files[f"job/pae.{key}.npy"] = as_npy(model.pae)
        files[f"job/scores.{key}.npz"] = as_npz(
            aggregate_score=[model.iptm], iptm=[model.iptm], per_chain_pair_iptm=[pair_matrix(model)]
        )
    return files


LAYOUTS = {
    "ColabFold": colabfold,
    "AlphaFold-Multimer": multimer,
    "AlphaFold 3": alphafold3,
    "early AlphaFold 3": lambda models: alphafold3(models, ""),
    "AlphaFold Server": server,
    "the Server's zip": lambda models: {"download.zip": as_zip(server(models))},
    "Boltz": boltz,
    "Chai": chai,
}


def write(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder
