"""`reportgen verify`."""

import sys
from argparse import ArgumentParser, Namespace

from reportgen.cli import options
from reportgen.core.progress import note
from reportgen.core.tables.table import write_tsv

VERIFIED = "Verified: no input, number or file differs."
PARTLY_CHECKED = "Partly checked: nothing that reportgen wrote differs, but the folder holds other files too."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("site", metavar="SITE", help="a folder that `reportgen build` wrote")
    options.add_data(parser)
    parser.add_argument(
        "--spec", metavar="SPEC", help="the spec that built it, which says where the inputs are"
    )
    options.add_workers(parser)


def run(args: Namespace) -> int:
    from reportgen.pipeline.verification import examine, note_unchecked
    from reportgen.results.comparison import NOT_CHECKED, Difference

    with options.workers(args) as workers:
        findings = examine(args.site, args.data, args.spec, workers)
    write_tsv(sys.stdout, [Difference._fields, *findings.differences])
    note_unchecked(findings)
    unchecked = sum(one.place == NOT_CHECKED for one in findings.differences)
    differing = len(findings.differences) - unchecked
    if differing:
        note(f"Differences: {differing:,}.")
    if unchecked:
        if differing:
            note("Methods change between releases, so these need not mean that the site was altered.")
        note(f"Files that another release wrote, and that this one cannot check: {unchecked:,}.")
        note("Verify with that release, or build the site again.")
    if not findings.differences:
        note(PARTLY_CHECKED if findings.foreign else VERIFIED)
    return 1 if findings.differences else 0
