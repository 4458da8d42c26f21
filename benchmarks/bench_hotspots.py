"""`hotspots` beside `classify`, whose work it includes: the scan may add at most half."""

import csv
import io
import os
import tempfile
from functools import partial

from harness import REPORTGEN, SHARED, Case, command

STRUCTURES = SHARED / "data/interfaces/structures"


def run(job, paths):
    with tempfile.TemporaryDirectory() as empty:
        return command(REPORTGEN, job, *paths, "--jobs", 1, env=os.environ | {"REPORTGEN_CACHE": empty})


def same_interfaces(*tables):
    ours, theirs = (
        {(row["file"], row["chains"]) for row in csv.DictReader(io.StringIO(text), delimiter="\t")}
        for text in tables
    )
    return ours == theirs, f"the same {len(ours):,} interfaces"


def cases(scratch):
    files = sorted(STRUCTURES.iterdir())
    sizes = {
        "one complex": files[:1],
        "the largest complex": [max(files, key=os.path.getsize)],
        "100 complexes": files[::8][:100],
    }
    for size, paths in sizes.items():
        ours, theirs = (partial(run, job, paths) for job in ("hotspots", "classify"))
        yield Case(
            "hotspots", f"{size}, empty cache", "command", ours, "classify", theirs, 1 / 1.5, same_interfaces
        )
