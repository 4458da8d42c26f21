"""`reportgen check`."""

import sys
from argparse import ArgumentParser, Namespace

from reportgen.cli import options
from reportgen.core.progress import note
from reportgen.core.tables.table import write_tsv


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("spec", metavar="SPEC", help="a YAML spec")
    options.add_data(parser)
    options.add_workers(parser)
    options.add_cache(parser)


def run(args: Namespace) -> int:
    from reportgen.experiments import Context
    from reportgen.pipeline.building import load_spec, prepare

    spec = load_spec(args.spec, args.data)
    with options.workers(args) as workers:
        jobs = prepare(spec, args.spec, Context(workers, options.cache(args)))
    rows: list[tuple[object, ...]] = [("experiment", "input", "what", "value")]
    for experiment, job in zip(spec.experiments, jobs):
        for item in job.inputs:
            facts = [("file", item.name), ("format", item.layout), *item.counts.items()]
            rows += [(experiment.name, item.role, *fact) for fact in facts]
        rows.append((experiment.name, "", "work ahead", job.work))
    write_tsv(sys.stdout, rows)
    note(f"{args.spec} is ready to build.")
    return 0
