"""The published table formats, as the columns that each one keeps its facts in."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reportgen.errors import InputError
from reportgen.tables.reader import TextTable
from reportgen.tables.reader_shape import Row, find_header
from reportgen.tables.reader_sheet import Sheet, simple


class Layout(NamedTuple):
    """Where each role is found.

    `names` gives a role's possible headings, in the form of `simple`, best first; a role that ends in `?` may be
    missing. A format that has no header is known by the `patterns` of some columns, and its roles by `positions`.
    """

    title: str
    names: dict[str, str] = {}
    patterns: dict[int, str] = {}
    positions: dict[str, int] = {}


MITAB_ROLES = {
    "a": 0,
    "b": 1,
    "publication": 8,
    "organism_a": 9,
    "organism_b": 10,
    "type": 11,
    "confidence": 14,
}
NETWORKS = (
    Layout(
        "STRING download",
        {"a": "protein1", "b": "protein2", "weight": "combinedscore"},
    ),
    Layout(
        "STRING web export",
        {
            "a": "node1",
            "b": "node2",
            "weight": "combinedscore score",
            "string_id": "node1stringid node1externalid",
        },
    ),
    Layout(
        "STRING API",
        {"a": "preferrednamea", "b": "preferrednameb", "weight": "score", "organism_a?": "ncbitaxonid"},
    ),
    Layout(
        "BioGRID",
        {
            "a": "systematicnameinteractora",
            "b": "systematicnameinteractorb",
            "symbol_a": "officialsymbolinteractora",
            "symbol_b": "officialsymbolinteractorb",
            "type": "experimentalsystemtype",
            "publication": "publicationsource pubmedid",
            "organism_a?": "organismidinteractora organisminteractora",
            "organism_b?": "organismidinteractorb organisminteractorb",
        },
    ),
    Layout(
        "PSI-MITAB",
        patterns={0: r"[^:]+:.+|-", 9: r"(?i)taxid:.*|-", 10: r"(?i)taxid:.*|-", 14: r".*:.*|-"},
        positions={**MITAB_ROLES, "kind_a": 20, "kind_b": 21, "negative": 35},
    ),
)

PROTEIN = (
    "orf protein proteinid member subunit genesystematicname systematicname entry entrez entrezid uniprot "
    "uniprotid uniprotkb seqid geneid gene genename genesymbol symbol proteinname locus"
)
COMPLEX = "complexid complexac complex complexname clusterid cluster module group"
COMPLEXES = (
    Layout("CYC2008", {"member": "orf", "member_2": "name", "complex": "complex"}),
    Layout(
        "ComplexTab",
        {
            "members": "expandedparticipantlist identifiersandstoichiometryofmoleculesincomplex",
            "accession": "complexac",
            "organism?": "taxonomyidentifier",
        },
    ),
    Layout(
        "CORUM",
        {
            "members": "subunitsuniprotids subunitsuniprotid",
            "members_2?": "subunitsentrezids subunitsentrezid",
            "members_3?": "subunitsgenename",
            "organism?": "organism",
        },
    ),
    Layout(
        "complexes with lists of members",
        {
            "members": "members subunits proteins genes orfs uniprotaccs",
            "members_2?": "genenames",
            "organism?": "organism",
        },
    ),
    Layout(
        "member–complex pairs", {"member": f"{PROTEIN} name", "complex": COMPLEX, "organism?": "organism"}
    ),
)

INTEGER, PFAM = r"\d+", r"P[FB]\d{5,6}(\.\d+)?"
DOMAINS = (
    Layout(
        "SGD domains",
        {
            "protein": "genesystematicname",
            "protein_2?": "geneprimarydbid",
            "domain": "proteindomainname proteindomainsname",
            "database": "proteindomainsmethod",
        },
    ),
    Layout(
        "UniProt export",
        {
            "protein": "entry",
            "protein_2?": "genenamesorderedlocus",
            "protein_3?": "genenamesprimary",
            "protein_4?": "from",
            "domains": "pfam crossreferencepfam interpro crossreferenceinterpro",
            "organism?": "organismid",
        },
    ),
    Layout(
        "InterProScan",
        patterns={1: r"[0-9A-Fa-f]{16,32}", 2: INTEGER, 6: INTEGER},
        positions={"protein": 0, "database": 3, "domain": 4},
    ),
    Layout(
        "Pfam regions",  # Pfam's proteome files and the output of pfam_scan
        patterns={1: INTEGER, 4: INTEGER, 5: PFAM},
        positions={"protein": 0, "domain": 5},
    ),
    Layout(
        "hmmsearch domain table",
        patterns={2: INTEGER, 4: PFAM, 5: INTEGER, 20: INTEGER},
        positions={"protein": 0, "domain": 4},
    ),
    Layout(
        "hmmscan domain table",
        patterns={2: INTEGER, 5: INTEGER, 9: INTEGER, 20: INTEGER},
        positions={"protein": 3, "domain": 1, "domain_name": 0},
    ),
    Layout(
        "hmmscan table",
        patterns={1: PFAM, 11: r"[\d.]+", 17: INTEGER},
        positions={"protein": 2, "domain": 1},
    ),
    Layout(
        "protein–domain pairs",
        {
            "protein": f"{PROTEIN} proteinaccession genestableid accession id name",
            "protein_2?": "uniprot gene genename symbol",
            "domains": "pfam pfamid pfamacc pfamaccession hmmacc signatureaccession domain domainid domainacc "
            "domains family interpro domainname",
            "database?": "method analysis database",
        },
    ),
)

NAMES = (
    Layout(
        "SGD features",
        patterns={0: r"S\d{9}", 11: r"[WC]?", 13: r".*", 14: r"[\d|./-]*", 1: r"[A-Za-z_ -]+"},
        positions={"id": 3, "label": 4, "id_2": 0, "aliases": 5},
    ),
    Layout("STRING protein info", {"string_id": "stringproteinid", "label": "preferredname"}),
    Layout("STRING aliases", {"string_id": "stringproteinid", "aliases": "alias"}),
    Layout(
        "UniProt id mapping",
        patterns={
            0: r"[A-Z]\d[A-Z\d]{4,8}(-\d+)?",
            1: r"UniProtKB-ID|Gene_Name|GI|UniRef\d+|EMBL.*|[A-Z][\w-]{1,20}(?<!\d)",
            2: r".+",
        },
        positions={"id": 0, "type": 1, "aliases": 2},
    ),
)


class Found(NamedTuple):
    """A file with its layout."""

    table: TextTable
    title: str
    roles: dict[str, int]  # the column of each role
    header: list[str]
    start: int  # the first line of data

    def sample(self) -> Sheet:
        return self.table.sample(self.header, self.start)

    def sheets(self) -> Iterator[Sheet]:
        return self.table.sheets(self.header, self.start)


class Report(NamedTuple):
    """How a file was understood, and what was read, matched and dropped."""

    layout: str
    counts: dict[str, int]


def _by_names(table: TextTable, layout: Layout, row: Row, headings: set[str]) -> Found | None:
    chosen = {
        role: next((n for n in names.split() if n in headings), None) for role, names in layout.names.items()
    }
    if not chosen or any(name is None and not role.endswith("?") for role, name in chosen.items()):
        return None
    header = table.columns(row, row.line + 1)
    known = list(map(simple, header))
    roles = {role.rstrip("?"): known.index(name) for role, name in chosen.items() if name}
    return Found(table, layout.title, roles, header, row.line + 1)


def _by_patterns(table: TextTable, layout: Layout) -> Found | None:
    rows = [row for row in table.head if not row.comment]
    if not layout.patterns or max(len(row.cells) for row in rows) <= max(layout.positions.values()) // 3:
        return None
    fitting = [
        row
        for row in rows
        if all(
            re.fullmatch(p, row.cells[c] if c < len(row.cells) else "") for c, p in layout.patterns.items()
        )
    ]
    if 2 * len(fitting) < len(rows):
        return None
    return Found(table, layout.title, layout.positions, [], fitting[0].line)


def recognise(table: TextTable, layouts: Sequence[Layout]) -> Found:
    """The first of `layouts` that fits. If none does, a table with no title and no roles."""
    widths = [len(row.cells) for row in table.head if not row.comment]
    candidates = [row for row in table.head if row.comment and len(row.cells) == max(widths[-3:])][-1:]
    candidates += [row for row in table.head if row.comment and table.separator != " "][-1:]
    candidates += [row for row in table.head if not row.comment][:20]
    # A heading or two can also stand in a title, so the widest row is tried first.
    candidates.sort(key=lambda row: -len(row.cells) if table.separator != " " else 0)
    headings = [set(map(simple, row.cells)) for row in candidates]
    for layout in layouts:
        for row, names in zip(candidates, headings):
            if len(row.cells) >= min(widths[-3:]) - 1 and (found := _by_names(table, layout, row, names)):
                return found
        if found := _by_patterns(table, layout):
            return found
    header, start = find_header(table.head)
    return Found(table, "", {}, table.columns(header, start), start)


def chosen_columns(
    found: Found, roles: Sequence[str], columns: Sequence[str | int], option: str
) -> dict[str, int]:
    """The columns that the user gave for `roles`, by heading or by number from 1. The first two are required."""
    if not 2 <= len(columns) <= len(roles):
        raise InputError(f"`{option}` has {len(columns)} entries", f"Give the columns of: {', '.join(roles)}")
    sample = found.sample()
    chosen = [int(c) - 1 if str(c).isdecimal() else sample.need(str(c)) for c in columns]
    width = max(len(found.header), *sample.widths, 0)
    if len(set(chosen)) < len(chosen) or not all(0 <= c < width for c in chosen):
        raise InputError(
            f"has {width} columns", f"Give `{option}` different ones, counted from 1", found.table.path
        )
    return dict(zip(roles, chosen))


SPECIES = (
    ("9606", "human", "homo sapiens"),
    ("10090", "mouse", "mus musculus"),
    ("10116", "rat", "rattus norvegicus"),
    ("559292", "4932", "yeast", "saccharomyces cerevisiae"),
    ("284812", "4896", "fission yeast", "schizosaccharomyces pombe"),
    ("7227", "fly", "drosophila melanogaster"),
    ("6239", "worm", "caenorhabditis elegans"),
    ("3702", "arabidopsis", "arabidopsis thaliana"),
    ("83333", "511145", "316407", "e. coli", "escherichia coli"),
)


def of_organism(cells: Sequence[str], organism: str | int) -> list[bool]:
    """Which cells, such as `9606`, `Human` or `taxid:9606(human)`, name this taxon or common species."""
    wanted = str(organism).strip().casefold()
    same = next((names for names in SPECIES if wanted in names), (wanted,))
    verdicts = {
        cell: any(part.strip() in same for part in re.split(r'[:()|"]', cell.casefold()))
        for cell in set(cells)
    }
    return [verdicts[cell] for cell in cells]
