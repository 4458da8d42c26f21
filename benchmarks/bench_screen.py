"""A screen of many prediction jobs, beside the cost of only parsing the files that it needs."""

import csv
import gzip
import io
import os
import sys
from functools import partial

from harness import REPORTGEN, SHARED, Case, command

JOB = SHARED / "data/predictions/alphafold3/pdl1_binder"
MODELS = 5
# Every model's coordinates, to count those that agree, and the best model's two side files.
PARSE = """
import json, pathlib, sys
from reportgen import read_structure
for job in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    for path in job.glob("*/model.cif"):
        read_structure(path)
    for path in job.glob("*.json"):
        json.loads(path.read_bytes())
"""


def write_job(folder):
    """A real AlphaFold 3 job, unpacked, with its three samples repeated to make five."""
    for source in (path for path in JOB.rglob("*") if path.is_file()):
        content = gzip.decompress(source.read_bytes()) if source.suffix == ".gz" else source.read_bytes()
        name = str(source.relative_to(JOB)).removesuffix(".gz")
        for target in {name, name.replace("sample-1", "sample-3").replace("sample-2", "sample-4")}:
            (folder / target).parent.mkdir(parents=True, exist_ok=True)
            (folder / target).write_bytes(content)


def screen(folder):
    table = command(REPORTGEN, "classify", folder, "--jobs", 1, "--no-cache")
    return [row["models_in_job"] for row in csv.DictReader(io.StringIO(table), delimiter="\t")]


def all_scored(count, models, _):
    return models == [str(MODELS)] * count, f"{len(models):,} rows"


def cases(scratch):
    write_job(template := scratch / "job")
    files = [path.relative_to(template) for path in template.rglob("*") if path.is_file()]
    for count in (100, 1_000):
        folder = scratch / str(count)
        for number in range(count):
            for name in files:
                (folder / f"{number:04}" / name).parent.mkdir(parents=True, exist_ok=True)
                os.link(template / name, folder / f"{number:04}" / name)
        parse = partial(command, sys.executable, "-c", PARSE, folder)
        size, agree = f"{count:,} jobs of {MODELS} models", partial(all_scored, count)
        yield Case(
            "classify", size, "command", partial(screen, folder), "parsing alone", parse, 1 / 1.5, agree
        )
