"""Each whole job that has no peer, on a small, a usual and a ten-times input, by command and from Python."""

import contextlib
import io
from functools import partial

import numpy as np
from harness import REPORTGEN, SHARED, Case, command

import reportgen
from reportgen.network.simulate import simulate

STRUCTURES = sorted((SHARED / "data/contacts/structures").iterdir())


def quietly(function, *arguments, **options):
    with contextlib.redirect_stderr(io.StringIO()):
        function(*arguments, **options)


def both_ways(job, size, words, call):
    yield Case(job, size, "command", partial(command, REPORTGEN, *words))
    yield Case(job, size, "Python", partial(quietly, call))


def structure_jobs():
    for job in ("classify", "energy", "hotspots"):
        for count in (1, 30, 300):
            paths = STRUCTURES[:: len(STRUCTURES) // count][:count]
            call = partial(getattr(reportgen, job), paths, cache=False)
            yield from both_ways(job, f"{count} files", [job, *paths, "--jobs", 1, "--no-cache"], call)


def network_jobs(scratch):
    for proteins in (600, 6_000, 60_000):
        simulation = simulate(11, proteins, 7)
        names, network, known = simulation.network.proteins, scratch / "network.tsv", scratch / "known.tsv"
        edges = zip(simulation.network.edges.tolist(), simulation.network.weights.tolist())
        network.write_text("".join(f"{names[i]}\t{names[j]}\t{weight}\n" for (i, j), weight in edges))
        known.write_text("".join("\t".join(members) + "\n" for members in simulation.complexes))
        size = f"simulated, {proteins:,} proteins, {len(simulation.network.edges):,} edges"
        words = ["rank", network, "--known", known, "--size", "any", "--top", proteins, "--jobs", 1]
        call = partial(reportgen.rank, network, known=known, size="any", top=proteins)
        yield from both_ways("rank --size any --known", size, words, call)
        (ranking := scratch / "ranking.tsv").write_text(command(REPORTGEN, *words))
        call = partial(reportgen.export, ranking, "cytoscape")
        yield from both_ways("export", size, ["export", ranking, "--to", "cytoscape"], call)


def table_studies(scratch):
    (spec := scratch / "spec.yaml").write_text("experiments: {t: {kind: table-classification, table: t.csv}}")
    for rows, columns in ((40, 10), (200, 50), (2_000, 50)):
        labels = np.arange(rows) % 2
        values = np.random.default_rng(11).normal(size=(rows, columns)) + 0.2 * labels[:, None]
        header = ",".join([*(f"x{k}" for k in range(columns)), "label"])
        np.savetxt(
            scratch / "t.csv", np.column_stack([values, labels]), "%.6g", ",", header=header, comments=""
        )
        words, call = (
            ["build", spec, "--out", scratch / "site", "--jobs", 1],
            partial(reportgen.build, spec, scratch / "site"),
        )
        yield from both_ways("table-classification", f"simulated, {rows:,} × {columns}", words, call)


def cases(scratch):
    yield from structure_jobs()
    yield from network_jobs(scratch)
    yield from table_studies(scratch)
