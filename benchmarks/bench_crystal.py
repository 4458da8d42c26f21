"""Real interface or crystal contact, beside PRODIGY-CRYSTAL, which does the same job.

That program needs Python 3.8. Make it an environment, and put the path of its `python` in PRODIGY_CRYSTAL:

    micromamba create -p ENV -c conda-forge python=3.8 pip && ENV/bin/pip install prodigy-cryst
"""

import csv
import io
import os
from functools import partial
from pathlib import Path

from harness import REPORTGEN, SHARED, Case, command

from reportgen.core.files import read_bytes
from reportgen.evaluation.metrics import auc
from reportgen.structure.io.readers import MAX_BYTES
from reportgen.structure.parameters import AMINO_ACIDS

CONTACTS = SHARED / "data/contacts"
# Its command takes one file. A loop in one process spares it the start-up, and so is its fastest form.
PEER = """
import logging, pathlib, sys, warnings
from prodigy_cryst.interface_classifier import ProdigyCrystal, parse_structure
logging.disable()
warnings.simplefilter("ignore")
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    job = ProdigyCrystal(parse_structure(str(path))[0], None)
    job.predict()
    print(path.name, job.predicted_class[1])
"""


def write_dimers(folder, count):
    """Pairs of single chains that the bundled model never saw. Returns whether each is real."""
    with (CONTACTS / "labels.tsv").open() as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    rows = [row for row in rows if row["split"] == "test" and len(row["chains"]) == 3]
    rows = [row for row in rows if row["file"].endswith(".pdb.gz")]
    folder.mkdir()
    real = {}
    for k in range(count):
        row = rows[k * len(rows) // count]
        lines = read_bytes(CONTACTS / row["file"], MAX_BYTES).decode().splitlines()
        atoms = (line for line in lines if line.startswith("ATOM") and line[21] in row["chains"])
        kept = [line for line in atoms if line[17:20] in AMINO_ACIDS]  # the peer refuses any other residue
        (folder / f"{k:03}.pdb").write_text("\n".join([*kept, "END\n"]))
        real[f"{k:03}.pdb"] = row["label"] != "crystal"
    return real


def ours(folder):
    table = command(REPORTGEN, "classify", folder, "--jobs", 1, "--no-cache")
    rows = csv.DictReader(io.StringIO(table), delimiter="\t")
    return {Path(row["file"]).name: float(row["biological"] or 0) for row in rows}


def peer(folder):
    lines = command(os.environ["PRODIGY_CRYSTAL"], "-c", PEER, folder).splitlines()
    return {name: float(probability) for name, probability in map(str.split, lines)}


def at_least_as_right(real, *answers):
    if len(set(real.values())) < 2:
        return all(answer.keys() == real.keys() for answer in answers), "both answer"
    our_auc, their_auc = (auc(list(real.values()), [answer[name] for name in real]) for answer in answers)
    return our_auc >= their_auc, f"AUC {our_auc:.2f} against {their_auc:.2f}"


def cases(scratch):
    if "PRODIGY_CRYSTAL" not in os.environ:
        raise SystemExit(__doc__)
    for count in (1, 100):
        folder = scratch / str(count)
        agree = partial(at_least_as_right, write_dimers(folder, count))
        size, run = f"{count} held-out pairs of chains", (partial(ours, folder), partial(peer, folder))
        yield Case("classify", size, "command", run[0], "PRODIGY-CRYSTAL, one process", run[1], 10, agree)
