"""The published table formats as layouts of columns, and how a file is matched to one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.tables.reader import TextTable
from reportgen.core.tables.shape import Row, commonest, find_header
from reportgen.core.tables.sheet import Sheet, simple


class Layout(NamedTuple):
    """Where each role is found.

    `names` gives a role's possible headings, in the form of `simple`, best first; a role that ends in `?` may
    be missing. A format with no header is known by the `patterns` of some columns, and has fixed `positions`.
    """

    title: str
    names: dict[str, str] = {}
    patterns: dict[int, str] = {}
    positions: dict[str, int] = {}


PAIRS, LISTS, DOMAIN_PAIRS = "member–complex pairs", "lists of members", "protein–domain pairs"
INTEGER = r"\d+(\.0+)?|\d(\.\d+)?[eE]\+\d+"  # also as pandas and spreadsheets rewrite one
PFAM, TAXON = r"P[FB]\d{5,6}(\.\d+)?", r"(?i)taxid:.*|-"
PROTEIN = (
    "orf protein proteinid member subunit genesystematicname systematicname entry entrez entrezid uniprot "
    "uniprotid uniprotkb seqid geneid gene genename genesymbol symbol proteinname locus"
)
OTHER_ID = "uniprot uniprotid gene genename genesymbol symbol"
COMPLEX = "complexid complexac complex complexname clusterid cluster module group"

# fmt: off
NETWORKS = (
    Layout("STRING download", {"a": "protein1", "b": "protein2", "weight": "combinedscore"}),
    Layout("STRING web export", {
        "a": "node1", "b": "node2", "weight": "combinedscore score",
        "string_id": "node1stringid node1externalid"}),
    Layout("STRING API", {
        "a": "preferrednamea", "b": "preferrednameb", "weight": "score", "organism_a?": "ncbitaxonid"}),
    Layout("BioGRID", {
        "a": "systematicnameinteractora", "symbol_a": "officialsymbolinteractora",
        "b": "systematicnameinteractorb", "symbol_b": "officialsymbolinteractorb",
        "type": "experimentalsystemtype", "publication": "publicationsource pubmedid",
        "organism_a?": "organismidinteractora organisminteractora",
        "organism_b?": "organismidinteractorb organisminteractorb"}),
    Layout("BioGRID", patterns={0: INTEGER, 12: "physical|genetic", 15: INTEGER}, positions={
        "a": 5, "b": 6, "symbol_a": 7, "symbol_b": 8, "type": 12, "publication": 14,
        "organism_a": 15, "organism_b": 16}),
    Layout("PSI-MITAB", patterns={0: "[^:]+:.+|-", 9: TAXON, 10: TAXON}, positions={
        "a": 0, "b": 1, "publication": 8, "organism_a": 9, "organism_b": 10, "type": 11, "confidence": 14,
        "kind_a": 20, "kind_b": 21, "negative": 35}),
    Layout("PSI-MITAB", {  # with its columns rearranged
        "a": "idsinteractora", "b": "idsinteractorb", "publication": "publicationidentifiers",
        "confidence": "confidencevalues", "type?": "interactiontypes", "negative?": "negative",
        "organism_a?": "taxidinteractora", "organism_b?": "taxidinteractorb",
        "kind_a?": "typesinteractora", "kind_b?": "typesinteractorb"}),
)
COMPLEXES = (
    Layout("CYC2008", {"members": "orf", "members_2": "name", "complex": "complex"}),
    Layout("ComplexTab", {
        "members": "expandedparticipantlist identifiersandstoichiometryofmoleculesincomplex",
        "organism?": "taxonomyidentifier"}),
    Layout("CORUM", {
        "members": "subunitsuniprotids subunitsuniprotid", "members_2?": "subunitsentrezids subunitsentrezid",
        "members_3?": "subunitsgenename", "organism?": "organism"}),
    Layout(LISTS, {
        "members": "members subunits proteins genes orfs uniprotaccs", "members_2?": "genenames",
        "complex?": COMPLEX, "organism?": "organism"}),
    Layout(PAIRS, {
        "members": f"{PROTEIN} name", "members_2?": OTHER_ID, "complex": COMPLEX, "organism?": "organism"}),
)
DOMAINS = (
    Layout("SGD domains", {
        "protein": "genesystematicname", "protein_2?": "geneprimarydbid",
        "domains": "proteindomainname proteindomainsname", "database": "proteindomainsmethod"}),
    Layout("UniProt export", {
        "protein": "entry", "protein_2?": "genenamesorderedlocus", "protein_3?": "genenamesprimary",
        "protein_4?": "from", "domains": "pfam crossreferencepfam interpro crossreferenceinterpro",
        "organism?": "organismid"}),
    Layout("InterProScan", patterns={1: "[0-9A-Fa-f]{16,32}", 2: INTEGER, 6: INTEGER}, positions={
        "protein": 0, "database": 3, "domains": 4}),
    Layout("Pfam proteome or pfam_scan", patterns={1: INTEGER, 4: INTEGER, 5: PFAM}, positions={
        "protein": 0, "domains": 5}),
    Layout("hmmsearch domains", patterns={2: INTEGER, 4: PFAM, 5: INTEGER, 20: INTEGER}, positions={
        "protein": 0, "domains": 4}),
    Layout("hmmscan domains", patterns={2: INTEGER, 5: INTEGER, 9: INTEGER, 20: INTEGER}, positions={
        "protein": 3, "domains": 1, "domain_name": 0}),
    Layout("hmmscan targets", patterns={1: PFAM, 11: INTEGER, 17: INTEGER}, positions={
        "protein": 2, "domains": 1}),
    Layout(DOMAIN_PAIRS, {
        "protein": f"{PROTEIN} proteinaccession genestableid accession id name", "protein_2?": OTHER_ID,
        "domains": "pfam pfamid pfamacc pfamaccession pfamdomainid hmmacc signatureaccession domainid "
                   "domainacc domainaccession domain domains family interpro domainname",
        "database?": "method analysis database"}),
)
NAMES = (
    Layout("SGD features", patterns={0: r"S\d{9}", 1: "[A-Za-z_' -]+", 6: ".+"}, positions={
        "key": 3, "label": 4, "id": 0, "aliases": 5}),
    Layout("STRING protein info", {"string_id": "stringproteinid", "label": "preferredname"}),
    Layout("STRING aliases", {"string_id": "stringproteinid", "aliases": "alias"}),
    Layout("UniProt id mapping", positions={"key": 0, "aliases": 2}, patterns={
        1: "UniProtKB-ID|Gene.*|GI|Uni[A-Z].*|EMBL.*|RefSeq.*|Ensembl.*|NCBI_TaxID|CRC64|PDB|KEGG|STRING"}),
)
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
# fmt: on


class Report(NamedTuple):
    """How a file was understood, and what was read, matched and dropped."""

    layout: str
    counts: dict[str, int]


def listed(counts: Mapping[str, int]) -> str:
    return "; ".join(f"{n:,} {what}" for what, n in counts.items())


def nothing_left(what: str, counts: Mapping[str, int], path: PathLike) -> InputError:
    found = listed({reason: n for reason, n in counts.items() if n})
    return InputError(f"holds no {what} ({found})", "Check the file and the options", path)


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

    def with_columns(
        self, title: str, roles: Sequence[str], columns: Sequence[str | int], key: str
    ) -> "Found":
        """With the columns that the user gave for the first two or more `roles`, by heading or number."""
        if isinstance(columns, str) or not 2 <= len(columns) <= len(roles):
            wanted = "two columns" if len(roles) == 2 else "two or three columns"
            raise InputError(f"`{key}` must list {wanted}", "Give headings, or numbers counted from 1")
        sample = self.sample()
        chosen = [int(c) - 1 if re.fullmatch(r"\d{1,9}", str(c)) else sample.need(str(c)) for c in columns]
        width = max(len(self.header), *sample.widths)
        if len(set(chosen)) < len(chosen) or not all(0 <= c < width for c in chosen):
            remedy = f"Give `{key}` different ones of them, counted from 1"
            raise InputError(f"has {width} columns", remedy, self.table.path)
        filters = {
            r: c for r, c in self.roles.items() if r.startswith(("organism", "string", "database", "type"))
        }
        return self._replace(title=title, roles=filters | dict(zip(roles, chosen)))


def _by_names(table: TextTable, layout: Layout, row: Row, headings: set[str]) -> Found | None:
    chosen = {}
    for role, names in layout.names.items():
        if name := next((name for name in names.split() if name in headings), None):
            chosen[role.rstrip("?")] = name
        elif not role.endswith("?"):
            return None
    header = table.columns(row, row.line + 1)
    known = list(map(simple, header))
    return Found(
        table, layout.title, {r: known.index(name) for r, name in chosen.items()}, header, row.line + 1
    )


def _by_patterns(table: TextTable, layout: Layout, rows: list[Row]) -> Found | None:
    def fits(cells: list[str]) -> bool:
        patterns = layout.patterns
        return len(cells) > max(patterns) and all(re.fullmatch(patterns[c], cells[c]) for c in patterns)

    fitting = [row for row in rows if fits(row.cells)]
    if 2 * len(fitting) < len(rows):
        return None
    # Headings may stand above the first row that fits, and they hold no numbers of their own.
    above = [r for r in rows if r.line < fitting[0].line and len(r.cells) > max(layout.patterns)]
    start = next((r for r in above if any(re.search(r"^\d+$|:\d", cell) for cell in r.cells)), fitting[0])
    return Found(table, layout.title, layout.positions, [], start.line)


def _matches(table: TextTable, layouts: Sequence[Layout]) -> Iterator[Found | None]:
    rows = [row for row in table.head if not row.comment]
    width = commonest([len(row.cells) for row in rows[len(rows) // 2 :]])[0]
    # A heading can also be a word of a title or a comment, which have other widths than the data.
    comments = [
        row for row in table.head if row.comment and (table.separator != " " or len(row.cells) == width)
    ]
    headers = [
        row for row in sorted(comments[-5:] + rows[:20]) if len(row.cells) >= max(width - 1, min(width, 2))
    ]
    headings = [set(map(simple, row.cells)) for row in reversed(headers)]
    for layout in layouts:
        if layout.patterns:
            yield _by_patterns(table, layout, rows)
        else:
            found = [_by_names(table, layout, row, names) for row, names in zip(reversed(headers), headings)]
            yield max(filter(None, found[::-1]), key=lambda one: len(one.header) == width, default=None)


def recognise(table: TextTable, layouts: Sequence[Layout]) -> Found:
    """The first of `layouts` that fits. If none does, a table with no title and no roles."""
    found = next(filter(None, _matches(table, layouts)), None)
    if found is None:
        header, start = find_header(table.head)
        found = Found(table, "", {}, table.columns(header, start), start)
    if not len(found.sample()):
        raise InputError("has a header but no rows", "Check the export", table.path)
    return found


def of_organism(cells: Sequence[str], organism: str | int) -> list[bool]:
    """Which cells, such as `9606`, `Human` or `taxid:9606(human)`, name this taxon or common species."""
    wanted = str(organism).strip().casefold()
    same = next((names for names in SPECIES if wanted in names), (wanted,))
    parts = {cell: re.split(r'[:()|"]|(?<=\d)\.', cell.casefold()) for cell in set(cells)}
    verdicts = {cell: any(part.strip() in same for part in found) for cell, found in parts.items()}
    return [verdicts[cell] for cell in cells]
