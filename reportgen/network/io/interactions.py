"""What a row says in each network format: its two proteins, whether they bind, and on what evidence."""

import re

import numpy as np
from numpy.typing import NDArray

from reportgen.core.tables.sheet import Sheet, is_number, shown
from reportgen.network.graph import Floats
from reportgen.network.io.edge_lists import ASK, EDGE_NAME
from reportgen.network.io.formats import OTHER_ORGANISM, Format
from reportgen.network.io.ids import MISSING, UNIPROT, Protein, of_organism, spellings

Mask = NDArray[np.bool_]
MITAB = "PSI-MITAB"
NOT_A_PAIR = "rows dropped: not a pair of proteins"
# Databases of MITAB ids that hold no proteins; and any PSI-MI type but protein, peptide and unknown.
OTHER_DATABASE = re.compile(r"(?i)complex|chebi|chembl|pubchem|rnacentral|mirbase")
OTHER_MOLECULE = r"^(?!.*MI:032[679])(psi-mi:)?\"?MI:\d{4}"
# Genetic interactions by word and by PSI-MI term; then the SIF relations of Cytoscape and Pathway Commons.
NOT_PHYSICAL = (
    r"(?i)genetic|suppress|synthetic|phenotyp|epistasis|dosage|co-?expression"
    r"|MI:(0208|079[4-9]|080[0-2]|093[1-5]|236[89]|237\d|2380|2402)"
    r"|^(pd|pr|rc|cr|gl|pm|mp|protein-[dr]na|controls-.*|catalysis-precedes|chemical-affects|reacts-with"
    r"|consumption-controlled-by|used-to-produce)$"
)
# BioGRID's two assays of a protein with an RNA, and PSI-MI's "genetic interference".
NOT_PHYSICAL_METHOD = r"(?i)^(affinity capture-rna|protein-rna)$|MI:0254"
GRADES = {
    letter + sign: 3 * i + j + 1.0
    for i, letter in enumerate("EDCBA")
    for j, sign in enumerate(("-", "", "+"))
}


def one_pair_per_row(found: Format, sheet: Sheet) -> tuple[Format, Sheet]:
    """SIF lists several targets in a row, and Cytoscape writes a whole edge in one cell."""
    if found.title == "SIF":
        rows = []
        for row, cells in enumerate(sheet.rows()):
            if len(cells) == 2:
                raise sheet.error(row, "has a relation but no target", "Write `protein relation protein`")
            rows += [(sheet.lines[row], [*cells[:2], target]) for target in cells[2:] or [""]]
        return found, Sheet(sheet.path, [], sheet.marks, [cells for _, cells in rows], [n for n, _ in rows])
    if "edge" in found.roles:
        width, split = max(sheet.width, len(sheet.header)), []
        for row, (name, cells) in enumerate(
            zip(sheet.text(found.roles["edge"], required=False), sheet.cells)
        ):
            edge = EDGE_NAME.fullmatch(name)
            if name and not edge:
                raise sheet.error(row, f"{shown(name)} names no edge", "Write `source (interaction) target`")
            split.append([*cells, *[""] * (width - len(cells)), *(edge.groups() if edge else ["", "", ""])])
        roles = found.roles | {"a": width, "type": width + 1, "b": width + 2}
        return found._replace(roles=roles), Sheet(sheet.path, sheet.header, sheet.marks, split, sheet.lines)
    return found, sheet


def proteins(found: Format, sheet: Sheet, end: str) -> list[str]:
    """The protein at end `a` or `b` of each row; empty or `-` where there is none."""
    names = sheet.text(found.roles[end], required=False)
    if found.title == MITAB:
        accessions = {cell: _accession(cell) for cell in set(names)}
        return [accessions[cell] for cell in names]
    if found.title == "BioGRID":
        symbols = sheet.text(found.roles[f"label_{end}"], required=False)
        return [symbol if name in ("", "-") else name for name, symbol in zip(names, symbols)]
    return names


def _references(cell: str) -> list[tuple[str, str]]:
    """The database and id of each `database:id(remark)` in a MITAB cell. DIP names no database."""
    found = (
        re.fullmatch(r'(?:([^:"]*):)?(?:"([^"]*)"|(.*?))(?:\(.*\))?', part.strip())
        for part in cell.split("|")
    )
    return [(part[1] or "", part[2] or part[3] or "") for part in found if part]


def _accession(cell: str) -> str:
    """UniProt's id among those of a MITAB interactor, else the first; nothing if it is no protein."""
    references = _references(cell) or [("", "")]
    database, name = next((r for r in references if r[0].casefold().startswith("uniprot")), references[0])
    return "" if OTHER_DATABASE.match(database) else name


def described(found: Format, name: str, label: str, aliases: str) -> Protein:
    """A protein with the gene name and other ids that its row gives."""
    if found.title == MITAB:
        gene = re.search(r':"?([^:|"\s]+?)"?\(gene name\)', f"{label}|{aliases}")
        others = [
            i for source, i in _references(aliases) if "locuslink" in source or re.fullmatch(UNIPROT, i)
        ]
        label = gene[1] if gene else ""
    else:
        others = [form for alias in aliases.split("|") for form in spellings(alias.strip())]
    label = "" if label.strip() in MISSING else label.strip()
    return Protein((name, label) if label else (name,), tuple(i for i in others if i not in MISSING), label)


def exclusions(found: Format, sheet: Sheet, organism: str | int | None) -> list[tuple[str, Mask]]:
    """Each reason to drop a row, with the rows that it applies to."""
    rules = (
        (NOT_A_PAIR, "kind_a", OTHER_MOLECULE),
        (NOT_A_PAIR, "kind_b", OTHER_MOLECULE),
        ("rows dropped: not physical", "type", NOT_PHYSICAL),
        ("rows dropped: not physical", "method", NOT_PHYSICAL_METHOD),
        ("rows dropped: said not to interact", "negative", "(?i)^true$"),
    )
    excluded = [
        (why, _matches(found.cells(sheet, role), rule)) for why, role, rule in rules if role in found.roles
    ]
    for role in ("organism_a", "organism_b", "string_id"):
        if organism is not None and role in found.roles:
            cells = found.cells(sheet, role)
            cells = [cell.partition(".")[0] for cell in cells] if role == "string_id" else cells
            excluded.append((OTHER_ORGANISM, ~np.array(of_organism(cells, organism))))
    return excluded


def _matches(cells: list[str], pattern: str) -> Mask:
    verdicts = {cell: bool(re.search(pattern, cell.strip())) for cell in set(cells)}
    return np.array([verdicts[cell] for cell in cells])


def publications(found: Format, sheet: Sheet) -> list[list[str]]:
    """Each row's papers: its PubMed ids if it has any, since other databases list the same paper again."""
    cells = [cell.strip().casefold() for cell in found.cells(sheet, "publication")]
    return [re.findall(r"pubmed:[^|(]+", cell) or cell.split("|")[:1] for cell in cells]


def with_grades(found: Format) -> Format:
    """A column of weights that holds letter grades gets the role `grade`. Other words are refused."""
    sample = found.body.sample()
    cells = [cell for cell in found.cells(sample, "weight") if cell]
    if not cells or any(map(is_number, cells)):
        return found
    for row, cell in enumerate(found.cells(sample, "weight")):
        if cell and cell not in GRADES:
            raise sample.error(
                row, f"{shown(cell)} in {sample.title(found.roles['weight'])} is no number", ASK
            )
    return found._replace(roles={"grade" if role == "weight" else role: c for role, c in found.roles.items()})


def weighting(found: Format) -> str:
    """What `weights` gives for this file."""
    if "grade" in found.roles:
        return f"the grades in {found.body.sample().title(found.roles['grade'])}"
    if "weight" in found.roles:
        return found.body.sample().title(found.roles["weight"])
    if "publication" in found.roles:
        return "MI score"
    return "the number of screens" if "screen_1" in found.roles else "1"


def weights(found: Format, sheet: Sheet, needed: Mask) -> Floats:
    """The weight of each row that is `needed`. In BioGRID and MITAB, NaN where a row has no score."""
    if "grade" in found.roles:
        grades = np.array([GRADES.get(cell.strip(), np.nan) for cell in found.cells(sheet, "grade")])
        for row in np.flatnonzero(np.isnan(grades) & needed)[:1]:
            raise sheet.error(row, "has no grade from A+ to E-, as the other rows do", "Mend or remove it")
        return grades
    if "weight" in found.roles:
        return sheet.numbers(found.roles["weight"], needed)
    if "publication" in found.roles:
        scores = (
            re.search(r"(?i)mi-?score:\"?(\d*\.?\d+)", cell) for cell in found.cells(sheet, "confidence")
        )
        return np.array([float(score[1]) if score else np.nan for score in scores])
    screens = [column for role, column in found.roles.items() if role.startswith("screen_")]
    return sheet.matrix(screens).sum(axis=1) if screens else np.ones(len(sheet))
