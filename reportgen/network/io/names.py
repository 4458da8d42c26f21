"""A table that links the ids of each protein: ORFs, gene names, accessions and aliases."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from reportgen.core.errors import InputError
from reportgen.core.files import MIB, UNDECODABLE, PathLike
from reportgen.core.tables.reader import TextTable
from reportgen.core.tables.shape import is_index
from reportgen.core.tables.sheet import simple
from reportgen.network.io.catalogues import MISSING, split_list
from reportgen.network.io.layouts import NAMES, PROTEIN, Found, Report, nothing_left, recognise

MAX_BYTES = 512 * MIB
MAX_IDS = 8_000_000
LABELS = "genesymbol symbol standardname genestandardname genenamesprimary genename gene name genenames"
ALIASES = r"alias|synonym|prev|^genenames$"
NOT_IDS = (
    r"descr|annot|function|proteinname|length|mass|start|end$|stop|chrom|strand|organism|tax|status|review|"
    r"note|comment|crossref|pfam"
)
PHRASE = re.compile(r"[a-z]{3}[^ ]{0,30} | [a-z]{3}")


class Protein(NamedTuple):
    ids: tuple[str, ...]  # the first is the table's own
    aliases: tuple[str, ...]  # ids that count only where no protein has them as its own
    label: str  # the gene name, if any


def _unnamed(found: Found) -> Found:
    """A file in no published layout: every column of single words that tell its rows apart holds ids."""
    sample = found.sample()
    headings = [*map(simple, found.header)][:100] or [""] * min(max(sample.widths), 100)
    ids, aliases = [], []
    for c in range(bool(found.header) and is_index(found.header[0]), len(headings)):
        cells = [cell for cell in sample.raw(c) if cell not in MISSING]
        words = 2 * sum(bool(PHRASE.search(cell)) for cell in cells) <= len(cells)
        distinct = c < 2 or 2 * len(set(cells)) >= len(cells)
        if re.search(ALIASES, headings[c]):
            aliases.append(c)
        elif words and distinct and not re.search(NOT_IDS, headings[c]):
            ids.append(c)
    if not ids or len(ids + aliases) < 2:
        raise InputError(
            "has no two columns of ids", "Give one protein per row, with its ids", found.table.path
        )
    label = sample.find(*LABELS.split()) if found.header else (ids + aliases)[1]
    key = sample.find(*PROTEIN.split())
    key = key if key in ids and key != label else next((c for c in ids if c != label), ids[0])
    roles = {"key": key, **{f"id_{c}": c for c in ids}, **{f"aliases_{c}": c for c in aliases}}
    return found._replace(
        title="table of ids", roles=roles | ({"label": label} if label in ids + aliases else {})
    )


def _ids(cell: str) -> list[str]:
    """The ids in a cell, without the phrases that some tables list among aliases."""
    if cell.isalnum():
        return [] if cell in MISSING else [cell]
    names = (name for part in re.split("[|;]", cell) if not PHRASE.search(part) for name in split_list(part))
    return [name for name in names if name not in MISSING and UNDECODABLE not in name]


def parse_names(path: PathLike) -> tuple[list[Protein], Report]:
    """The proteins, and how the file was understood. Rows with the same first id are one protein."""
    found = recognise(TextTable(path, MAX_BYTES), NAMES)
    found = found if found.title else _unnamed(found)
    alias_columns = [c for role, c in found.roles.items() if role.startswith("aliases")]
    id_columns = [c for c in dict.fromkeys(found.roles.values()) if c not in alias_columns]
    ids: dict[str, dict[str, None]] = defaultdict(dict)
    aliases: dict[str, set[str]] = defaultdict(set)
    labels: dict[str, str] = {}
    read = total = 0
    for sheet in found.sheets():
        blank = [""] * len(sheet)
        own = zip(*(sheet.text(c, required=False) for c in id_columns))
        shown = sheet.raw(found.roles["label"]) if "label" in found.roles else blank
        for cells, label, *more in zip(own, shown, *map(sheet.raw, alias_columns)):
            if found.title == "SGD features" and not cells[0]:
                continue  # a part of a gene, such as an exon
            if names := [name for cell in cells if cell for name in _ids(cell)]:
                if "string_id" in found.roles:
                    names.insert(0, names[0].partition(".")[2])
                others = [name for cell in more if cell for name in _ids(cell)]
                ids[names[0]].update(dict.fromkeys(names))
                aliases[names[0]].update(others)
                labels[names[0]] = labels.get(names[0]) or next(iter(_ids(label)), "")
                total += len(names) + len(others)
        read += len(sheet)
        if total > MAX_IDS:
            raise InputError(f"has more than the limit of {MAX_IDS:,} ids", "Filter it first", path)
    if not ids:
        raise nothing_left("ids", {"rows read": read}, path)
    proteins = [Protein(tuple(ids[key]), tuple(sorted(aliases[key])), labels[key]) for key in sorted(ids)]
    return proteins, Report(found.title, {"rows read": read, "proteins": len(proteins)})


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
