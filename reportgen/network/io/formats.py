"""The published table formats as layouts of columns, and how a file is matched to one."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.core.tables.reader import HEADER_ROWS, Body, TextTable
from reportgen.core.tables.shape import Row, commonest
from reportgen.core.tables.sheet import Sheet, shown, simple
from reportgen.network.io.ids import SPECIES, of_organism, species

Columns = Sequence[str | int]  # by heading, or by number from 1
MAX_ENTRIES = 3_000_000  # members of complexes, or domain hits
OTHER_ORGANISM = "rows dropped: another organism"
FILTERS = ("organism", "string_id", "database", "type", "method", "kind", "negative", "e_value")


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
E_VALUE = r"[\d.]+(e[-+]\d+)?"
PROTEIN = (
    "orf protein proteinid member subunit genesystematicname systematicname entry entrez entrezid uniprot "
    "uniprotid uniprotkb seqid geneid gene genename genesymbol symbol proteinname locus"
)
OTHER_ID = "uniprot uniprotid gene genename genesymbol symbol"
COMPLEX = (
    "complexid complexac complex complexname clusterid clusternumber cluster mclcluster glaycluster module "
    "group"
)
ABOUT_COMPLEX = {
    "name?": "complexname recommendedname name complex",
    "organism?": "organism taxonomyidentifier",
    "rank?": "rank",
    "p_value?": "pvalue pval fdr qvalue",
    "score?": "score scoredensitynodes clusterscore probability quality confidence density",
}
MITAB = {
    "a": 0, "b": 1, "alias_a": 2, "alias_b": 3, "label_a": 4, "label_b": 5, "method": 6, "publication": 8,
    "organism_a": 9, "organism_b": 10, "type": 11, "confidence": 14,
}  # fmt: skip

# fmt: off
NETWORKS = (
    Layout("STRING download", {"a": "protein1", "b": "protein2", "weight": "combinedscore"}),
    Layout("STRING web export", {
        "a": "node1", "b": "node2", "weight": "combinedscore score",
        "string_id": "node1stringid node1externalid",
        "alias_a": "node1stringid node1externalid", "alias_b?": "node2stringid node2externalid"}),
    Layout("STRING API", {
        "a": "preferrednamea", "b": "preferrednameb", "weight": "score", "organism_a?": "ncbitaxonid",
        "alias_a?": "stringida", "alias_b?": "stringidb"}),
    Layout("BioGRID", {
        "a": "systematicnameinteractora", "label_a": "officialsymbolinteractora",
        "b": "systematicnameinteractorb", "label_b": "officialsymbolinteractorb",
        "type": "experimentalsystemtype", "method?": "experimentalsystem",
        "publication": "publicationsource pubmedid",
        "alias_a?": "swissprotaccessionsinteractora", "alias_b?": "swissprotaccessionsinteractorb",
        "organism_a?": "organismidinteractora organisminteractora",
        "organism_b?": "organismidinteractorb organisminteractorb"}),
    Layout("BioGRID", patterns={0: INTEGER, 12: "physical|genetic", 15: INTEGER}, positions={
        "a": 5, "b": 6, "label_a": 7, "label_b": 8, "method": 11, "type": 12, "publication": 14,
        "organism_a": 15, "organism_b": 16}),
    # IntAct's former 31 columns, then versions 2.5 to 2.8, then files whose taxa are written otherwise.
    Layout("PSI-MITAB", patterns={9: TAXON, 10: TAXON, 21: ".*MI:0[23].*", 22: ".*MI:0[23].*"},
           positions={**MITAB, "kind_a": 21, "kind_b": 22}),
    Layout("PSI-MITAB", patterns={0: r"[^:]+:.+|\S+", 9: TAXON, 10: TAXON},
           positions={**MITAB, "kind_a": 20, "kind_b": 21, "negative": 35}),
    Layout("PSI-MITAB", patterns={0: "[^:]+:.+", 8: "(?i)pubmed:.+", 11: ".*MI:.+"}, positions=MITAB),
    Layout("PSI-MITAB", {  # with its columns rearranged
        "a": "idsinteractora", "b": "idsinteractorb", "publication": "publicationidentifiers",
        "confidence": "confidencevalues", "type?": "interactiontypes", "negative?": "negative",
        "organism_a?": "taxidinteractora", "organism_b?": "taxidinteractorb",
        "kind_a?": "typesinteractora", "kind_b?": "typesinteractorb"}),
    Layout("SAINTexpress", {"a": "bait", "b": "prey", "label_b?": "preygene", "weight": "saintscore"}),
    Layout("HuRI", {
        "a": "ensemblgeneida", "b": "ensemblgeneidb",
        **{f"screen_{n}": f"inscreen{n}" for n in range(1, 10)}}),
)
CORUM = {
    "members": "subunitsuniprotids subunitsuniprotid", "members_2?": "subunitsentrezids subunitsentrezid",
    "members_genes?": "subunitsgenename"}
COMPLEXES = (
    Layout("CYC2008", {"members": "orf", "members_genes": "name", "complex": "complex"}),
    Layout("ComplexTab", {
        "members": "expandedparticipantlist identifiersandstoichiometryofmoleculesincomplex",
        **ABOUT_COMPLEX}),
    Layout("CORUM", {**CORUM, "synonyms?": "subunitsgenenamesyn subunitsgenenamesynonyms", **ABOUT_COMPLEX}),
    Layout("MCODE", {"members": "nodeids", **ABOUT_COMPLEX, "rank": "cluster complex"}),
    Layout(LISTS, {
        "members": "members subunits proteins genes orfs uniprotaccs proteinnames", "members_2?": "genenames",
        "complex?": COMPLEX, **ABOUT_COMPLEX}),
    Layout(PAIRS, {
        "members": f"{PROTEIN} name node", "members_2?": OTHER_ID, "complex": COMPLEX, **ABOUT_COMPLEX,
        "name?": "complexname"}),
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
    Layout("HMMER domains", patterns={2: INTEGER, 5: INTEGER, 9: INTEGER, 12: E_VALUE, 20: INTEGER},
           positions={"target": 0, "query": 3, "e_value": 12}),
    Layout("HMMER targets", patterns={4: E_VALUE, 11: INTEGER, 17: INTEGER}, positions={
        "target": 0, "query": 2, "e_value": 4}),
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
    Layout("STRING aliases", {"string_id": "stringproteinid", "aliases": "alias", "source?": "source"}),
    Layout("CORUM", {**CORUM, "organism?": "organism"}),
    Layout("UniProt id mapping", positions={"key": 0, "source": 1, "aliases": 2}, patterns={
        1: "UniProtKB-ID|Gene.*|GI|Uni[A-Z].*|EMBL.*|RefSeq.*|Ensembl.*|NCBI_TaxID|CRC64|PDB|KEGG|STRING"}),
)
# fmt: on


class Report(NamedTuple):
    """How a file was understood, and what was read, matched and dropped."""

    layout: str
    counts: dict[str, int]


def listed(counts: Mapping[str, int]) -> str:
    return "; ".join(f"{n:,} {what}" for what, n in counts.items())


def nothing_left(
    what: str, counts: Mapping[str, int], path: PathLike, organism: str | int | None = None
) -> InputError:
    if organism is not None and not species(organism) and counts.get(OTHER_ORGANISM):
        common = ", ".join(next(name for name in names if not name.isdigit()) for names in SPECIES)
        remedy = f"Give `organism` (--organism) an NCBI taxon number, such as 9606, or one of: {common}"
        return InputError(f"has no organism called {shown(str(organism))}", remedy, path)
    found = listed({reason: n for reason, n in counts.items() if n})
    return InputError(f"holds no {what} ({found})", "Check the file and the options", path)


def check_limit(found: int, limit: int, what: str, path: PathLike) -> None:
    if found > limit:
        raise InputError(f"has more than the limit of {limit:,} {what}", "Filter it first", path)


class Format(NamedTuple):
    """A file's data, with the name of its format and the column of each role."""

    body: Body
    title: str
    roles: dict[str, int]

    @property
    def path(self) -> PathLike:
        return self.body.table.path

    def cells(self, sheet: Sheet, role: str) -> list[str]:
        """The cells of a role as written; all empty if the file has no such column."""
        return sheet.raw(self.roles[role]) if role in self.roles else [""] * len(sheet)

    def ids(self, sheet: Sheet, role: str) -> list[list[str]]:
        """The column of `role`, then those that name the same proteins in other ways."""
        others = ([cell.strip() for cell in self.cells(sheet, other)] for other in self.other_ids(role))
        return [sheet.text(self.roles[role], required=False), *others]

    def other_ids(self, role: str) -> list[str]:
        return [
            r for r, column in self.roles.items() if r.startswith(f"{role}_") and column != self.roles[role]
        ]

    def wanted_rows(self, sheet: Sheet, organism: str | int | None, counts: Counter[str]) -> list[int]:
        """The rows of `organism`, where the file states one."""
        counts["rows read"] += len(sheet)
        if organism is None or "organism" not in self.roles:
            return list(range(len(sheet)))
        rows = [row for row, ok in enumerate(of_organism(self.cells(sheet, "organism"), organism)) if ok]
        counts[OTHER_ORGANISM] += len(sheet) - len(rows)
        return rows

    def with_columns(self, title: str, roles: Sequence[str], columns: Columns, key: str) -> "Format":
        """With the columns that the user gave for the first two or more `roles`. Filters of rows stay."""
        if isinstance(columns, str) or not 2 <= len(columns) <= len(roles):
            wanted = "two columns" if len(roles) == 2 else "two or three columns"
            raise InputError(f"`{key}` must list {wanted}", "Give headings, or numbers counted from 1")
        chosen = [self.column(name, key) for name in columns]
        if len(set(chosen)) < len(chosen):
            raise InputError(f"`{key}` names a column twice", "Give different ones", self.path)
        filters = {role: column for role, column in self.roles.items() if role.startswith(FILTERS)}
        return Format(self.body, title, filters | dict(zip(roles, chosen)))

    def column(self, name: str | int, key: str) -> int:
        sample = self.body.sample()
        column = int(name) - 1 if re.fullmatch(r"\d{1,9}", str(name)) else sample.need(str(name))
        width = max(len(sample.header), sample.width)
        if not 0 <= column < width:
            raise InputError(f"has {width} columns", f"Give `{key}` some of them, counted from 1", self.path)
        return column


def _by_headings(table: TextTable, layout: Layout, row: Row, headings: set[str]) -> Format | None:
    chosen = {}
    for role, names in layout.names.items():
        if name := next((name for name in names.split() if name in headings), None):
            chosen[role.rstrip("?")] = name
        elif not role.endswith("?"):
            return None
    body = table.below(row)
    header = list(map(simple, body.header))
    return Format(body, layout.title, {role: header.index(name) for role, name in chosen.items()})


def _by_patterns(table: TextTable, layout: Layout) -> Format | None:
    patterns = layout.patterns
    wide = [row for row in table.rows if len(row.cells) > max(patterns)]
    fitting = [row for row in wide if all(re.fullmatch(patterns[c], row.cells[c]) for c in patterns)]
    if 2 * len(fitting) < len(table.rows):
        return None
    # Headings may stand above the first row that fits, and they hold no numbers of their own.
    above = [row for row in wide if row.line < fitting[0].line]
    start = next(
        (row for row in above if any(re.search(r"^\d+$|:\d", cell) for cell in row.cells)), fitting[0]
    )
    return Format(table.below(None, start.line), layout.title, layout.positions)


def _fitting(table: TextTable, layouts: Sequence[Layout]) -> Iterator[Format | None]:
    width = commonest([len(row.cells) for row in table.rows[len(table.rows) // 2 :]])[0]
    # A heading can also be a word of a title or a comment, which have other widths than the data.
    comments = [
        row for row in table.head if row.comment and (table.separator != " " or len(row.cells) == width)
    ]
    rows = sorted(
        comments[-5:] + table.rows[:HEADER_ROWS], key=lambda row: (len(row.cells) != width, row.line)
    )
    headers = [
        (row, set(map(simple, row.cells))) for row in rows if len(row.cells) >= max(width - 1, min(width, 2))
    ]
    for layout in layouts:
        if layout.patterns:
            yield _by_patterns(table, layout)
        else:
            yield from (_by_headings(table, layout, *header) for header in headers)


def recognise(table: TextTable, layouts: Sequence[Layout], header: bool | None = None) -> Format:
    """The first of `layouts` that fits. If none does, the format has no title and no roles."""
    possible = [layout for layout in layouts if layout.patterns or header is not False]
    found = next(filter(None, _fitting(table, possible)), None) or Format(table.body(header), "", {})
    found.body.sample()  # refuses a header with no rows
    return found
