"""How files write proteins and organisms."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from reportgen.core.tables.shape import COLUMN_NAME
from reportgen.core.tables.sheet import is_number, simple
from reportgen.core.tables.table import FORMULA_STARTS

MISSING = ("", "-", "None", "null", "nan")
UNIPROT = r"[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2}"
ACCESSION = re.compile(rf"{UNIPROT}|Y[A-P][LR]\d{{3}}[CW](-[A-Z])?|Q0\d{{3}}|ENS[A-Z]*\d{{11}}(\.\d+)?")
# Names of columns that are also genes: human ID1 and PPIA, yeast VAR1, plant COL1, viral ORF1, P1 and V1.
GENE_OR_HEADING = re.compile(r"(?i)(id|orf|var|col|ppi|[vxp])[ab\d]")
ISOFORM = re.compile(rf"({UNIPROT})-(?:PRO_)?\d+")
VERSIONED = re.compile(r"(ENS[A-Z]*\d{11}|[ANWXY][MP]_\d{6,}|AT[1-5CM]G\d{5})\.\d+")
ONE_WORD = re.compile(r"[\w.-]*")
DECORATED = re.compile(r"[|.]|\d-[P\d]")  # may hold a prefix, a version or an isoform
SEQUENCE_ID = re.compile(r"(sp|tr|gi|ref)\|")
# A semicolon parts two ids, except in the names of plant genes such as `CYCB1;1`.
BETWEEN_SEMICOLONS = re.compile(r"[A-Z]{2}[A-Za-z\d]*;\d\d?(?=$|[;,|])|[^;]+")
# fmt: off
SPECIES = (
    ("9606", "human", "Homo sapiens"),
    ("10090", "mouse", "Mus musculus"),
    ("10116", "rat", "Rattus norvegicus"),
    ("9913", "cow", "bovine", "Bos taurus"),
    ("9823", "pig", "Sus scrofa"),
    ("7955", "zebrafish", "Danio rerio"),
    ("559292", "4932", "yeast", "Saccharomyces cerevisiae", "S. cerevisiae"),
    ("284812", "4896", "fission yeast", "Schizosaccharomyces pombe", "S. pombe"),
    ("7227", "fly", "Drosophila melanogaster"),
    ("6239", "worm", "Caenorhabditis elegans", "C. elegans"),
    ("3702", "arabidopsis", "Arabidopsis thaliana"),
    ("83333", "511145", "316407", "E. coli", "Escherichia coli"),
)
# fmt: on


class Protein(NamedTuple):
    ids: tuple[str, ...]  # the first is the table's own
    aliases: tuple[str, ...]  # ids that count only where no protein has them as its own
    label: str  # the gene name, if any


def parent(name: str) -> str:
    """The UniProt entry of an isoform (`P12345-2`) or processed chain (`P12345-PRO_0000012345`)."""
    isoform = ISOFORM.fullmatch(name)
    return isoform[1] if isoform else name


def spellings(name: str) -> list[str]:
    """The id, then the bare ones in `sp|P12345|NAME`, `4932.YAL001C`, `ENSG00000143933.16` or `604.0`."""
    if not DECORATED.search(name):
        return [name]
    bare = re.sub(r"^\d+\.(?=\D)|(?<=\d)\.0$", "", name)
    forms = [name, *filter(None, name.split("|")[1:]), bare]
    plain = [found[1] if (found := VERSIONED.fullmatch(form)) else parent(form) for form in forms]
    return list(dict.fromkeys(forms + plain))


def may_be_genes(headings: Sequence[str], ids: Sequence[str]) -> bool:
    """Whether seeming headings, such as `ID1 ID2`, could be genes among these `ids`.

    They could not among accessions or numbers, nor in a letter case that no id has.
    """
    names = [heading for heading in headings if COLUMN_NAME.fullmatch(simple(heading))]
    cases = {(i.isupper(), i.islower()) for i in ids if i and not ACCESSION.fullmatch(i) and not is_number(i)}
    return bool(names) and all(
        GENE_OR_HEADING.fullmatch(name) and (name.isupper(), name.islower()) in cases for name in names
    )


def unguarded(cell: str) -> str:
    """Without the apostrophe that our own tables put before text that a spreadsheet would run."""
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell


def split_group(cell: str) -> list[str]:
    """The ids of `HBA1;HBA2`."""
    return [name for part in BETWEEN_SEMICOLONS.findall(cell) if (name := part.strip())]


def aligned_ids(cell: str, count: int) -> list[str]:
    """One id for each of `count` subunits, empty where none is given; all empty if they cannot be lined up.

    For a subunit with several genes, CORUM writes `SMN1; SMN2` or `HIST1H4A;`, and the first is taken.
    """
    parts = cell.split(";")
    first_genes = [part for part in parts if not part.startswith(" ")]
    for names in (parts, first_genes, list(filter(None, first_genes))) if parts[1:] else [split_list(cell)]:
        if len(names) == count:
            return ["" if name.strip() in MISSING else name.strip() for name in names]
    return [""] * count


def split_list(cell: str) -> list[str]:
    """The items of `A;B`, `A, B`, `A B`, `A(1)|B(2)` or `['A', 'B']`.

    Gene names such as `ARG5,6`, `IMP2'` and `l(3)mbt` stay whole, and so does `sp|P12345|NAME`.
    """
    if cell and ONE_WORD.fullmatch(cell):
        return [cell]
    if re.fullmatch(r"[\[{].*[\]}]|\([^()]*\)", cell):
        cell = re.sub(r"(?<![\w')])'([^']*)'", r"\1", cell[1:-1])
    parts = re.split(r"\s|(?<![A-Z]\d),|,(?!\d\b)", cell.replace('"', ""))
    words = [word for part in parts for word in split_group(part)]
    items = [
        item for word in words for item in ([word] if SEQUENCE_ID.match(word) else word.split("|")) if item
    ]
    counted = [re.fullmatch(r"(.+)\(\d+\)", item) for item in items]
    stoichiometry = len(items) > 1 and all(counted)
    return [
        found[1] if found and (stoichiometry or re.match(UNIPROT, item)) else item
        for item, found in zip(items, counted)
    ]


def species(organism: str | int) -> set[str] | None:
    """All names of this taxon or common species, as `simple` writes them; None for any other word."""
    wanted = simple(str(organism))
    known = next((names for names in SPECIES if wanted in map(simple, names)), None)
    return set(map(simple, known)) if known else {wanted} if wanted.isdigit() else None


def of_organism(cells: Sequence[str], organism: str | int) -> list[bool]:
    """Which cells, such as `9606`, `Human` or `taxid:9606(human)`, name this organism."""
    names = species(organism) or {simple(str(organism))}
    parts = {cell: re.split(r'[:()|"]|(?<=\d)\.', cell) for cell in set(cells)}
    verdicts = {cell: not names.isdisjoint(map(simple, found)) for cell, found in parts.items()}
    return [verdicts[cell] for cell in cells]
