"""Proteins' sequences from a FASTA file, found by the ids and gene names in its headers."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from reportgen.core.errors import InputError
from reportgen.core.files import MIB, PathLike
from reportgen.core.tables.lines import read_lines
from reportgen.core.tables.sheet import shown
from reportgen.network.io.ids import parent, spellings

MAX_BYTES = 2048 * MIB
# A gene in the headers of UniProt, Ensembl, NCBI and SGD.
GENE = re.compile(
    r"\bGN=(\S+)|\bgene(?:_symbol)?:(\S+)|\[(?:gene|locus_tag|GeneID)=([^\]]+)\]|^\S+ (\S+) SGDID:"
)
ORGANISM = re.compile(r"\bOX=(\d+)")


class Record(NamedTuple):
    line: int
    header: str
    sequence: str

    @property
    def id(self) -> str:
        return (self.header.split() or [""])[0]


class Sequences(NamedTuple):
    found: dict[str, str]
    missing: dict[str, str]  # each protein without a sequence, with the cause
    examples: list[str]  # the file's first ids


def _records(path: PathLike) -> Iterator[Record]:
    lines = (line.strip() for block in read_lines(path, MAX_BYTES) for line in block)
    start, header = 0, ""
    parts: list[str] = []
    for number, line in enumerate(lines, 1):
        if line.startswith(">"):
            if start:
                yield Record(start, header, "".join(parts))
            start, header, parts = number, line[1:].strip(), []
        elif line and not line.startswith((";", "#")):
            if not start:
                raise InputError(
                    "is not FASTA", "Start each sequence with a line of `>` and its id", path, number
                )
            parts.append(line)
    if not start:
        raise InputError("has no sequences", "Check the download", path)
    yield Record(start, header, "".join(parts))


def _residues(record: Record, path: PathLike) -> str:
    """In capitals, without spaces, position numbers or a closing stop."""
    residues = re.sub(r"[\s\d]", "", record.sequence).upper().removesuffix("*")
    if len(residues) >= 30 and not residues.strip("ACGTUN"):
        raise InputError(f"{shown(record.id)} is DNA or RNA", "Give protein sequences", path, record.line)
    return residues


def _choose(records: list[Record], by_gene: bool) -> Record | None:
    """Of an entry's or a gene's records: the reviewed one, then the canonical isoform, then the longest.

    None if one id has two sequences, or if the gene is there for several organisms.
    """
    if len({(record.id, record.sequence) for record in records}) > len({record.id for record in records}):
        return None
    if by_gene and len({taxon for record in records for taxon in ORGANISM.findall(record.header)}) > 1:
        return None

    def preference(record: Record) -> tuple[bool, bool, int, str]:
        isoform = any(parent(form) != form for form in spellings(record.id))
        return record.id.startswith("tr|"), isoform, -len(record.sequence), record.id

    return min(records, key=preference)


def _index(path: PathLike, wanted: Collection[str]) -> tuple[dict[tuple[str, bool], list[Record]], list[str]]:
    """The records under each wanted name, and whether it is their gene's; and the file's first ids."""
    records: dict[tuple[str, bool], list[Record]] = defaultdict(list)
    examples: list[str] = []
    for record in _records(path):
        if len(examples) < 3:
            examples.append(record.id)
        genes = ["".join(groups) for groups in GENE.findall(record.header)]
        for by_gene, written in ((False, [record.id]), (True, genes)):
            for name in {form for one in written for form in spellings(one) if form in wanted}:
                records[name, by_gene].append(record)
    return records, examples


def read_sequences(path: PathLike, proteins: Mapping[str, Sequence[str]]) -> Sequences:
    """The sequence of each protein, by the first of its names that a header has as its id or its gene."""
    records, examples = _index(path, {name for names in proteins.values() for name in names})
    found, missing = {}, {}
    for protein, names in proteins.items():
        key = next(
            ((name, gene) for name in names for gene in (False, True) if (name, gene) in records), None
        )
        record = _choose(records[key], by_gene=key[1]) if key else None
        residues = _residues(record, path) if record else ""
        if re.fullmatch("[A-Z]+", residues):
            found[protein] = residues
        elif residues:
            missing[protein] = "has a gap, a stop or another sign within its sequence"
        else:
            missing[protein] = "has several sequences" if key and not record else "has no sequence"
    return Sequences(found, missing, examples)
