"""Time every feature beside its fastest peer: `python benchmarks/run.py [GROUP…] [--only TEXT]`.

A group is a module `bench_GROUP.py` whose `cases(scratch)` yields `Case`s. Prints a Markdown table, and exits
1 if two answers disagree.
"""

import argparse
import compileall
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENMM_CPU_THREADS"):
    os.environ[variable] = "1"

from harness import Case, measure  # noqa: E402

COLUMNS = (
    "job",
    "input",
    "through",
    "ours, s",
    "MiB",
    "peer",
    "peer, s",
    "MiB",
    "ratio",
    "target",
    "answers",
)


def row(case: Case) -> tuple[list[str], bool]:
    ours = measure(case.ours)
    peer = measure(case.peer) if case.peer else None
    cells = [case.job, case.size, case.interface, f"{ours.seconds:.3g}", f"{ours.mib:.0f}"]
    if peer:
        ratio = peer.seconds / ours.seconds
        target = (
            "" if case.target is None else f"{case.target:.3g}{'' if ratio >= case.target else ' **missed**'}"
        )
        cells += [case.peer_name, f"{peer.seconds:.3g}", f"{peer.mib:.0f}", f"{ratio:.3g}", target]
    else:
        cells += [""] * 5
    agreed, evidence = case.agree(ours.answer, peer and peer.answer) if case.agree else (True, "")
    return [*cells, evidence if agreed else f"**differ**: {evidence}"], agreed


def main() -> int:
    groups = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(groups))
    parser.add_argument("--only", default="", metavar="TEXT", help="cases whose job or input holds this text")
    args = parser.parse_args()
    compileall.compile_dir(Path(__file__).parents[1] / "reportgen", quiet=1)  # as in an installed wheel
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    verdicts = []
    for group in args.groups or groups:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["REPORTGEN_CACHE"] = f"{scratch}/cache"
            for case in import_module(f"bench_{group}").cases(Path(scratch)):
                if args.only in f"{case.job} {case.size}":
                    cells, agreed = row(case)
                    verdicts.append(agreed)
                    print(f"| {' | '.join(cells)} |", flush=True)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
