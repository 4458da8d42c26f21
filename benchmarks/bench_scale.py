"""`classify` on 1,000 and 10,000 structures with an empty cache, on all cores. Writes about 1 GB."""

import gzip
import os
import tempfile

from bench_structures import called, dimers
from harness import REPORTGEN, Case, command

COMPLEXES = 250


def cases(scratch):
    """The files repeat 250 complexes, each copy under its own remark, so no two share a cache entry."""
    bodies = [gzip.compress(text.encode(), 1) for _, text in dimers(COMPLEXES)]
    written = 0
    for count in (1_000, 10_000):
        for k in range(written, count):
            remark = gzip.compress(f"REMARK 999 COPY {k}\n".encode())
            (scratch / f"{k:05}.pdb.gz").write_bytes(remark + bodies[k % COMPLEXES])
        written = count

        def classify():
            with tempfile.TemporaryDirectory() as empty:
                return called(
                    command(REPORTGEN, "classify", scratch, env=os.environ | {"REPORTGEN_CACHE": empty})
                )

        def all_called(ours, _, count=count):
            return ours == count, f"{ours:,} calls"

        yield Case("classify, all cores", f"{count:,} structures", "command", classify, agree=all_called)
