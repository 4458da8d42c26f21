"""A table that links the ids of each protein: ORFs, gene names, accessions and aliases."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from reportgen.errors import InputError
from reportgen.files import MIB, UNDECODABLE, PathLike
from reportgen.network.catalogues import MISSING, split_list
from reportgen.network.layouts import NAMES, Found, Report, recognise
from reportgen.tables.reader import TextTable, is_index
from reportgen.tables.reader_sheet import simple

MAX_BYTES = 512 * MIB
MAX_IDS = 8_000_000  # STRING's aliases for human are under 4 million
LABELS = (
    "gene",
    "symbol",
    "genesymbol",
    "genename",
    "standardname",
    "genestandardname",
    "genenamesprimary",
    "name",
)
ALIASES = r"alias|synonym|prev|^genenames$"
NOT_IDS = (
    r"descr|annot|function|proteinname|length|mass|start|end$|stop|chrom|strand|organism|tax|status|review"
)


class Protein(NamedTuple):
    ids: tuple[str, ...]  # the first is the table's own
    aliases: tuple[str, ...]  # ids that count only where no protein has them as its own
    label: str  # the gene name, if any


def _unnamed(found: Found) -> Found:
    """A file in no published layout: every column of single words that tell its rows apart holds ids."""
    sample = found.sample()
    width = min(max(sample.widths, default=0), 100)
    headings = [*map(simple, found.header), *[""] * width]
    roles = {}
    for c in range(bool(found.header) and is_index(found.header[0]), width):
        cells = [cell for cell in sample.raw(c) if cell]
        phrases = 2 * sum(bool(re.search(r"[a-z] [a-z]", cell)) for cell in cells) > len(cells)
        if re.search(ALIASES, headings[c]):
            roles[f"aliases_{c}"] = c
        elif (
            not re.search(NOT_IDS, headings[c])
            and not phrases
            and (c < 2 or 2 * len(set(cells)) >= len(cells))
        ):
            roles[f"id_{c}"] = c
    ids = [c for role, c in roles.items() if role.startswith("id")]
    if not ids or len(roles) < 2:
        raise InputError(
            "has no two columns of ids", "Give one protein per row, with its ids", found.table.path
        )
    label = sample.find(*LABELS, "genenames") if found.header else None
    if label not in roles.values():
        label = ids[1] if len(ids) > 1 and not found.header else None
    return found._replace(title="table of ids", roles=roles if label is None else {**roles, "label": label})


def parse_names(path: PathLike) -> tuple[list[Protein], Report]:
    """The proteins, and how the file was understood. Rows with the same first id are one protein."""
    found = recognise(TextTable(path, MAX_BYTES), NAMES)
    found = found if found.title else _unnamed(found)
    alias_columns = {c for role, c in found.roles.items() if role.startswith("aliases")}
    id_columns = [c for role, c in found.roles.items() if role != "type" and c not in alias_columns]
    ids: dict[str, dict[str, None]] = defaultdict(dict)
    aliases: dict[str, set[str]] = defaultdict(set)
    labels: dict[str, str] = {}
    read = total = 0
    for sheet in found.sheets():
        own = zip(*(sheet.text(c, required=False) for c in id_columns))
        other = zip(*map(sheet.raw, alias_columns), [""] * len(sheet))
        shown = sheet.raw(found.roles["label"]) if "label" in found.roles else [""] * len(sheet)
        for cells, more, label in zip(own, other, shown):
            if found.title == "SGD features" and not cells[0]:
                continue  # a part of a gene, such as an exon
            names = [name for cell in cells for name in _ids(cell)]
            if "string_id" in found.roles and names:
                names.insert(0, names[0].partition(".")[2])
            if names:
                extra = [name for cell in more for name in _aliases(cell)]
                ids[names[0]].update(dict.fromkeys(names))
                aliases[names[0]].update(extra)
                labels[names[0]] = labels.get(names[0]) or next(iter(_ids(label)), "")
                total += len(names) + len(extra)
        read += len(sheet)
        if total > MAX_IDS:
            raise InputError(f"has more than the limit of {MAX_IDS:,} ids", "Filter it first", path)
    if not ids:
        raise InputError("holds no ids", "Give one protein per row, with its ids", path)
    proteins = [Protein(tuple(ids[key]), tuple(sorted(aliases[key])), labels[key]) for key in sorted(ids)]
    return proteins, Report(found.title, {"rows read": read, "proteins": len(proteins)})


def _ids(cell: str) -> list[str]:
    """Commas and primes belong to names such as `ARG5,6` and `IMP2'`; bars, semicolons and spaces separate them."""
    return [name for name in re.split(r",?[\s|;]+", cell) if name not in MISSING and UNDECODABLE not in name]


def _aliases(cell: str) -> list[str]:
    """Aliases without the phrases that some tables list among them."""
    parts = [part.strip() for part in re.split("[|;]", cell)]
    return [
        name
        for part in parts
        if not re.search(r"[a-z]{3}.* | .*[a-z]{3}", part)
        for name in _ids(part) + split_list(part)
    ]


def read_names(path: PathLike) -> list[Protein]:
    """Each protein of a table that links ids, with its `ids`, `aliases` and gene name (`label`)."""
    return parse_names(path)[0]


def owners(proteins: Iterable[Protein]) -> dict[str, Protein]:
    """The protein that each id stands for, in any letter case. An id that several share stands for none."""
    claims: dict[str, tuple[int, Protein | None]] = {}
    for protein in proteins:
        for rank, names in enumerate((protein.ids[:1], protein.ids[1:], protein.aliases)):
            for name in map(str.casefold, names):
                best, owner = claims.get(name, (3, None))
                if rank < best:
                    claims[name] = rank, protein
                elif rank == best and owner is not protein:
                    claims[name] = rank, None
    return {name: protein for name, (_, protein) in claims.items() if protein}
