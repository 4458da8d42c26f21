"""Candidates in each tool's format."""

import io
import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from reportgen.core.tables.table import write_tsv
from reportgen.network.export.candidates import Candidate
from reportgen.network.export.jobs import job_name

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
# Neither predictor knows selenocysteine (U) or pyrrolysine (O), so each is folded as its parent.
AS_PARENT = str.maketrans("UO", "CK")
CYTOSCAPE_COLUMNS = "source interaction target weight rank candidate_score candidate source_gene target_gene"


def clusters(candidates: Sequence[Candidate]) -> str:
    """One candidate per line, as mcl and ClusterONE write theirs."""
    return "".join("\t".join(one.ids) + "\n" for one in candidates)


def gmt(candidates: Sequence[Candidate]) -> str:
    """A set per line: its name, a description, and its members."""
    return "".join("\t".join([job_name(one.ids), f"rank {one.rank}", *one.ids]) + "\n" for one in candidates)


def cytoscape(candidates: Sequence[Candidate]) -> str:
    """A row for each edge inside each candidate, with the attributes of the edge and of its two nodes."""
    stream = io.StringIO()
    write_tsv(stream, [CYTOSCAPE_COLUMNS.split(), *(row for one in candidates for row in _edges(one))])
    return stream.getvalue()


def _edges(one: Candidate) -> Iterator[list[object]]:
    """A pair that the network lacks has a row only if it holds a member that would otherwise have none."""
    pairs = list(combinations(range(len(one.ids)), 2))
    weights: Sequence[float | None] = one.weights or [None] * len(pairs)
    linked = {member for pair, weight in zip(pairs, weights) if weight for member in pair}
    name = job_name(one.ids)
    for (a, b), weight in zip(pairs, weights):
        if weight or not {a, b} <= linked:
            relation = "pp" if weight else "same candidate"
            yield [
                one.ids[a],
                relation,
                one.ids[b],
                weight,
                one.rank,
                one.score,
                name,
                one.genes[a],
                one.genes[b],
            ]


def colabfold(candidates: Sequence[Candidate], sequences: Mapping[str, str]) -> str:
    """FASTA for `colabfold_batch`: a record per complex, with `:` between its chains."""
    return "".join(f">{job_name(one.ids)}\n{':'.join(sequences[p] for p in one.ids)}\n" for one in candidates)


def alphafold3(candidates: Sequence[Candidate], sequences: Mapping[str, str]) -> str:
    """A list of jobs in AlphaFold Server's dialect, which `run_alphafold.py` takes too."""
    jobs = [
        {
            "name": job_name(one.ids),
            "modelSeeds": ["1"],
            "sequences": [{"proteinChain": {"sequence": sequences[p], "count": 1}} for p in one.ids],
            "dialect": "alphafoldserver",
            "version": 1,
        }
        for one in candidates
    ]
    return json.dumps(jobs, indent=2) + "\n"
