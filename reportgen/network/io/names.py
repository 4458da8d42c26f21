"""A table that links the ids of each protein: ORFs, gene names, accessions and aliases."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from reportgen.core.errors import InputError
from reportgen.core.files import MIB, UNDECODABLE, PathLike
from reportgen.core.tables.reader import TextTable
from reportgen.core.tables.shape import is_index, most
from reportgen.core.tables.sheet import Sheet, simple
from reportgen.network.io.formats import NAMES, PROTEIN, Format, Report, check_limit, nothing_left, recognise
from reportgen.network.io.ids import (
    MISSING,
    ONE_WORD,
    UNIPROT,
    Protein,
    aligned_ids,
    spellings,
    split_group,
    split_list,
)

MAX_BYTES = 512 * MIB
MAX_IDS = 8_000_000
KEYS = f"hgncid ensemblgeneid genestableid {PROTEIN}"
LABELS = (
    "genesymbol symbol approvedsymbol hgncsymbol standardname genestandardname genenamesprimary genename "
    "externalgenename preferredname gene name genenames"
)
ALIASES = r"^(?!.*(aliasname|prev.*name)).*(alias|synonym|prev)|^genenames$"
NOT_IDS = (
    r"descr|annot|function|proteinname|length|mass|start|end$|stop|chrom|strand|organism|tax|status|review|"
    r"note|comment|crossref|pfam|date|location|locus(type|group)|genegroup|pubmed|approvedname|aliasname|prev"
)
NUMBERED_IDS = r"entrez|ncbi|geneid|^gene$|^id$|^$"  # other columns of numbers would pass for Entrez ids
# In files with one alias per row, the sources that give the gene name, best first.
LABEL_SOURCES = (
    "Gene_Name", "Ensembl_HGNC_symbol", "Ensembl_HGNC", "SGD_PRIMARY", "UniProt_GN_Name",
    "BLAST_UniProt_GN_Name", "Ensembl_UniProt_GN", "RefSeq_gene", "Ensembl_EntrezGene",
    "BLAST_UniProt_GN", "KEGG_NAME",
)  # fmt: skip
NO_GENE_NAME = re.compile(rf"{UNIPROT}|ENS[A-Z]*\d{{11}}(\.\d+)?|\d+")
PHRASE = re.compile(r"[a-z]{3}[^ ]{0,30} | [a-z]{3}")


class Entry(NamedTuple):
    """What one row says of a protein."""

    protein: Protein
    rank: int = 0  # how far down `LABEL_SOURCES` its gene name is
    organism: str = ""


def _digit_share(cells: list[str]) -> float:
    text = "".join(cells)
    return sum(map(str.isdigit, text)) / len(text) if text else 1


def _unnamed(found: Format) -> Format:
    """A file in no published layout: every column of single words that tell its rows apart holds ids."""
    sample = found.body.sample()
    headings = [*map(simple, sample.header)][:100] or [""] * min(sample.width, 100)
    ids, aliases = [], []
    for c in range(bool(sample.header) and is_index(sample.header[0]), len(headings)):
        cells = [cell for cell in sample.raw(c) if cell not in MISSING]
        words = not most([PHRASE.search(cell) for cell in cells])
        distinct = c < 2 or 2 * len(set(cells)) >= len(cells) or headings[c] in f"{KEYS} {LABELS}".split()
        stray_numbers = (
            len(headings) > 2 and sample.is_numeric(c) and not re.search(NUMBERED_IDS, headings[c])
        )
        if re.search(ALIASES, headings[c]):
            aliases.append(c)
        elif words and distinct and not stray_numbers and not re.search(NOT_IDS, headings[c]):
            ids.append(c)
    if not ids or len(ids + aliases) < 2:
        raise InputError("has no two columns of ids", "Give one protein per row, with its ids", found.path)
    label = next((c for c in map(sample.find, LABELS.split()) if c in ids + aliases), None)
    if label is None:  # gene names have fewer digits than accessions
        label = min(ids[1:] + ids[:1], key=lambda c: _digit_share(sample.raw(c)))
    key = next((c for c in [*map(sample.find, KEYS.split()), *ids] if c in ids and c != label), ids[0])
    roles = {
        "key": key,
        **{f"id_{c}": c for c in ids},
        **{f"aliases_{c}": c for c in aliases},
    }
    if not most([NO_GENE_NAME.fullmatch(cell) for cell in sample.raw(label) if cell]):
        roles["label"] = label
    return Format(found.body, "table of ids", roles)


def _ids(cell: str) -> list[str]:
    """The ids in a cell, without the phrases that some tables list among aliases."""
    if ONE_WORD.fullmatch(cell):
        return [] if cell in MISSING else [cell]
    parts = (part for group in cell.split("|") for part in split_group(group))
    names = (name for part in parts if not PHRASE.search(part) for name in split_list(part))
    return [name for name in names if name not in MISSING and UNDECODABLE not in name]


def _rows(found: Format, sheet: Sheet) -> Iterator[Entry]:
    alias_columns = [c for role, c in found.roles.items() if role.startswith("aliases")]
    roles = [role for role in found.roles if role != "source" and found.roles[role] not in alias_columns]
    own = zip(*(sheet.text(c, required=False) for c in dict.fromkeys(map(found.roles.__getitem__, roles))))
    labels, sources = found.cells(sheet, "label"), found.cells(sheet, "source")
    for cells, label, source, *more in zip(own, labels, sources, *map(sheet.raw, alias_columns)):
        if found.title == "SGD features" and not cells[0]:
            continue  # a part of a gene, such as an exon
        ids = [name for cell in cells for name in _ids(cell)]
        if ids and "string_id" in found.roles:
            ids.insert(0, ids[0].partition(".")[2])
        rank = min((LABEL_SOURCES.index(s) for s in source.split() if s in LABEL_SOURCES), default=None)
        genes = _ids(label if rank is None else more[0])
        aliases = tuple(name for cell in more for name in _ids(cell))
        yield Entry(Protein(tuple(ids), aliases, genes[0] if genes else ""), rank or 0)


def _subunits(found: Format, sheet: Sheet) -> Iterator[Entry]:
    """CORUM lists a complex's subunits once for each kind of id, in the same order."""
    columns = (
        found.cells(sheet, "organism"),
        *found.ids(sheet, "members"),
        found.cells(sheet, "members_genes"),
    )
    for organism, *cells in zip(*columns):
        count = cells[0].count(";") + 1
        for *ids, label in zip(*(aligned_ids(cell, count) for cell in cells)):
            yield Entry(Protein(tuple(filter(None, ids)), (), label), organism=organism)


def _main_organism(
    members: dict[str, set[str]], ids: dict[str, dict[str, None]], wanted: Collection[str]
) -> set[str]:
    """Of each organism's proteins, those with most `wanted` ids. A cow's `PCNA` would hide the human one."""
    found = {o: sum(name in wanted for key in keys for name in ids[key]) for o, keys in members.items()}
    return members[max(sorted(found), key=found.__getitem__)]


def parse_names(path: PathLike, wanted: Collection[str] = ()) -> tuple[list[Protein], Report]:
    """The proteins, and how the file was understood. Rows with the same first id are one protein.

    Of a table with several organisms, only the one with most of the `wanted` ids is kept.
    """
    found = recognise(TextTable(path, MAX_BYTES), NAMES)
    found = found if found.title else _unnamed(found)
    ids: dict[str, dict[str, None]] = defaultdict(dict)
    aliases: dict[str, set[str]] = defaultdict(set)
    labels: dict[str, tuple[int, str]] = {}
    members: dict[str, set[str]] = defaultdict(set)  # each organism's proteins
    read = total = 0
    for sheet in found.body.sheets():
        for protein, rank, organism in (_subunits if found.title == "CORUM" else _rows)(found, sheet):
            if not protein.ids:
                continue
            key = protein.ids[0]
            members[organism].add(key)
            ids[key].update(dict.fromkeys(protein.ids))
            aliases[key].update(protein.aliases)
            if protein.label and (key not in labels or rank < labels[key][0]):
                labels[key] = rank, protein.label
            total += len(protein.ids) + len(protein.aliases)
        read += len(sheet)
        check_limit(total, MAX_IDS, "ids", path)
    if not ids:
        raise nothing_left("ids", {"rows read": read}, path)
    kept = _main_organism(members, ids, wanted) if wanted and len(members) > 1 else ids
    proteins = [
        Protein(tuple(ids[k]), tuple(sorted(aliases[k])), labels.get(k, (0, ""))[1]) for k in sorted(kept)
    ]
    return proteins, Report(found.title, {"rows read": read, "proteins": len(proteins)})


class Names:
    """Finds the protein that an id stands for: by its first id, then its other ids, then its aliases."""

    def __init__(self, proteins: Iterable[Protein]) -> None:
        self._claims: dict[str, list[tuple[int, str, Protein]]] = defaultdict(list)
        for protein in proteins:
            for rank, names in enumerate((protein.ids[:1], protein.ids[1:], protein.aliases)):
                for name in names:
                    for form in spellings(name):
                        self._claims[form.casefold()].append((rank + 3 * (form != name), form, protein))

    def owner(self, name: str, any_case: bool = True) -> Protein | None:
        """An id that several proteins share stands for none. Letter case counts where it tells them apart."""
        claims = self._claims.get(name.casefold())
        if claims:
            claims = [claim for claim in claims if claim[1] == name] or (claims if any_case else [])
        if not claims or len(claims) == 1:
            return claims[0][2] if claims else None
        best, _, owner = min(claims, key=lambda claim: claim[0])
        return None if any(rank == best and other is not owner for rank, _, other in claims) else owner
