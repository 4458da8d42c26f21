"""`reportgen verify`."""

import sys
from argparse import ArgumentParser, Namespace

from reportgen.cli import options
from reportgen.core.progress import note
from reportgen.core.tables.table import write_tsv


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("site", metavar="SITE", help="a folder that `reportgen build` wrote")
    options.add_data(parser)
    parser.add_argument(
        "--spec", metavar="SPEC", help="the spec that built it, which says where the inputs are"
    )
    options.add_workers(parser)


def run(args: Namespace) -> int:
    from reportgen.pipeline.verification import examine, note_foreign
    from reportgen.results.comparison import NOT_CHECKED, Difference

    with options.workers(args) as workers:
        findings = examine(args.site, args.data, args.spec, workers)
    write_tsv(sys.stdout, [Difference._fields, *findings.differences])
    note_foreign(findings)
    unchecked = sum(one.place == NOT_CHECKED for one in findings.differences)
    if findings.differences:
        note(f"Differences: {len(findings.differences) - unchecked:,}.")
    elif findings.foreign:
        note("Partly checked: nothing that reportgen wrote differs, but the folder holds other files too.")
    else:
        note("Verified: no input, number or file differs.")
    if unchecked:
        note(f"Files that another release wrote, and that this one cannot check: {unchecked:,}.")
        note("Verify with that release, or build the site again.")
    return 1 if findings.differences else 0
