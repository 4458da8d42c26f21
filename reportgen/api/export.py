"""`reportgen.export`: a ranking as another tool's input."""

from typing import NamedTuple

from reportgen.core.errors import InputError, suggest
from reportgen.core.files import PathLike
from reportgen.core.tables.frames import frames_as_files
from reportgen.core.tables.sheet import shown
from reportgen.core.tables.table import Table
from reportgen.network.export import writers
from reportgen.network.export.candidates import Candidate, read_candidates
from reportgen.network.export.sequences import Sequences, read_sequences
from reportgen.network.io.ids import spellings
from reportgen.network.io.matcher import LINK
from reportgen.network.io.names import Names, parse_names

LISTS = {"clusters": writers.clusters, "gmt": writers.gmt, "cytoscape": writers.cytoscape}
# Each predictor's writer, and the residues that it takes.
PREDICTORS = {
    "colabfold": (writers.colabfold, writers.AMINO_ACIDS + "X"),
    "alphafold3": (writers.alphafold3, writers.AMINO_ACIDS),
}
FORMATS = (*LISTS, *PREDICTORS)


class Export(NamedTuple):
    text: str
    written: int  # candidates
    left_out: list[tuple[int, str]]  # the rank of each candidate that cannot be folded, and the cause


def export(
    ranking: Table | PathLike,
    to: str,
    *,
    sequences: PathLike | None = None,
    names: PathLike | None = None,
    top: int | None = None,
) -> Export:
    """The first `top` rows of a table from `rank`, or of its file or data frame, in one of `FORMATS`.

    The predictors need `sequences`, a FASTA file. `names` links its ids to the ranking's where they differ.
    """
    if to not in FORMATS:
        raise InputError(f"there is no format {shown(to)}", suggest(to, FORMATS))
    if top is not None and top < 1:
        raise InputError(f"`top` is {top}", "Give 1 or more")
    if to in PREDICTORS and not sequences:
        raise InputError(f"{to} needs the proteins' sequences", "Give a FASTA file with --sequences")
    with frames_as_files({"ranking": ranking}) as given:
        candidates = _distinct(read_candidates(given["ranking"]))[:top]
    if to in LISTS or not sequences:
        return Export(LISTS[to](candidates), len(candidates), [])

    write, residues = PREDICTORS[to]
    read = _foldable(read_sequences(sequences, _names_of(candidates, names)), residues)
    causes = ["; ".join(f"{p} {read.missing[p]}" for p in one.ids if p in read.missing) for one in candidates]
    complete = [one for one, cause in zip(candidates, causes) if not cause]
    if not complete:
        examples = ", ".join(map(shown, read.examples))
        problem = (
            f"completes no candidate: {next(iter(causes), 'there is none')}. It has ids such as {examples}"
        )
        raise InputError(problem, f"{LINK}, or other sequences", sequences)
    left_out = [(one.rank, cause) for one, cause in zip(candidates, causes) if cause]
    return Export(write(complete, read.found), len(complete), left_out)


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    """Joined rankings may list a set twice, and the tools want each name once."""
    first: dict[frozenset[str], Candidate] = {}
    for one in candidates:
        first.setdefault(frozenset(one.ids), one)
    return list(first.values())


def _names_of(candidates: list[Candidate], names: PathLike | None) -> dict[str, list[str]]:
    """What each protein may be called in a FASTA file: its id, its ids in `names`, then its gene name."""
    table = Names(parse_names(names)[0] if names else [])
    called = {}
    for one in candidates:
        for protein, gene in zip(one.ids, one.genes):
            owner = next(filter(None, map(table.owner, spellings(protein))), None)
            linked = (*owner.ids, *owner.aliases) if owner else ()
            ordered = [protein, *(name for name in linked if table.owner(name) is owner), gene]
            called[protein] = [form for name in ordered for form in spellings(name)]
    return called


def _foldable(read: Sequences, residues: str) -> Sequences:
    """With only the sequences that a predictor takes."""
    found, missing = {}, dict(read.missing)
    for protein, written in read.found.items():
        sequence = written.translate(writers.AS_PARENT)
        if unknown := set(sequence).difference(residues):
            missing[protein] = f"has the residue {min(unknown)}, which the predictor does not take"
        else:
            found[protein] = sequence
    return Sequences(found, missing, read.examples)
