"""Proteins' domains from files."""

import re
from collections import Counter, defaultdict

from reportgen.core.errors import InputError
from reportgen.core.files import MIB, PathLike
from reportgen.core.tables.lines import read_lines
from reportgen.core.tables.reader import TextTable
from reportgen.core.tables.shape import is_index
from reportgen.core.tables.sheet import Sheet, simple
from reportgen.network.io.formats import (
    DOMAIN_PAIRS,
    DOMAINS,
    MAX_ENTRIES,
    PFAM,
    Columns,
    Format,
    Report,
    check_limit,
    nothing_left,
    recognise,
)
from reportgen.network.io.ids import MISSING, split_list

MAX_BYTES = 1024 * MIB
IS_PFAM = re.compile(PFAM)
OTHER_DATABASE = re.compile(r"(IPR|SM|PS|PR|PTHR|SSF|TIGR|PIRSF|NF|cd|MF_)(?=\d{5})|G3DSA(?=:)")
MAX_E_VALUE = 0.01  # HMMER's own threshold for a hit that it deems true; it lists hits up to 10
ASK = "Name the columns of a protein and its domain with `domain_columns` (--domain-columns)"
Domains = dict[str, tuple[str, ...]]


def _unnamed(found: Format) -> Format:
    """A file with no known headings: the domains are the column of Pfam ids, else the only one of text."""
    sample = found.body.sample()
    first = int(bool(sample.header) and is_index(sample.header[0]))
    cells = {c: [cell for cell in sample.raw(c) if cell] for c in range(first, min(sample.width, 100))}
    pfam = [c for c, column in cells.items() if 2 * sum(bool(IS_PFAM.match(x)) for x in column) > len(column)]
    texts = [c for c in cells if c > first and cells[c] and not sample.is_numeric(c)]
    if len(cells) < 2 or not (pfam or len(texts) == 1):
        raise InputError("has no clear column of domains", ASK, found.path)
    domain = (pfam or texts)[0]
    role = "domains_from" if len(pfam) > 1 and pfam == texts else "domains"
    return found._replace(title=DOMAIN_PAIRS, roles={"protein": min(set(cells) - {domain}), role: domain})


def _hmmer(found: Format) -> Format:
    """hmmscan's targets are domains and its queries proteins; hmmsearch has them the other way round.

    Each is a name and an accession. A domain's model has an accession where a sequence has `-`; failing that,
    the comments at the file's end name the program.
    """
    target, query = found.roles["target"], found.roles["query"]
    scan, search = (any(cell != "-" for cell in found.body.sample().raw(c + 1)) for c in (target, query))
    if scan == search:
        lines = (line for block in read_lines(found.path, MAX_BYTES) for line in block)
        program = next((line for line in lines if line.startswith("# Program:")), "")
        scan, search = "hmmscan" in program, "hmmsearch" in program
    if scan == search:
        remedy = f"{ASK}: {query + 1},1 for hmmscan, and 1,{query + 1} for hmmsearch"
        raise InputError("does not say whether hmmscan or hmmsearch wrote it", remedy, found.path)
    protein, domain = (query, target) if scan else (target, query)
    roles = {
        "protein": protein,
        "domain_name": domain,
        "domains": domain + 1,
        "e_value": found.roles["e_value"],
    }
    return Format(found.body, found.title.replace("HMMER", "hmmscan" if scan else "hmmsearch"), roles)


def _listed(cell: str) -> list[str]:
    """The domains in a cell, without Pfam's version numbers."""
    if IS_PFAM.match(cell):
        return re.findall(r"P[FB]\d{5,6}", cell)
    return [hit for hit in map(str.strip, re.split("[;|]", cell)) if hit not in (*MISSING, "NA")]


def _database(hit: str) -> str:
    """For a table that mixes member databases without saying so: the prefix of another one's accession."""
    other = OTHER_DATABASE.match(hit)
    return other[0] if other else ""


def _hits(found: Format, sheet: Sheet) -> list[list[str]]:
    if "domains_from" in found.roles:
        return [_listed(";".join(cells)) for cells in sheet.rows(found.roles["domains_from"])]
    cells = sheet.text(found.roles["domains"], required=False)
    if "domain_name" in found.roles:  # a model without an accession
        cells = [name if c == "-" else c for c, name in zip(cells, sheet.text(found.roles["domain_name"]))]
    parsed = {cell: _listed(cell) for cell in set(cells)}
    return [parsed[cell] for cell in cells]


def parse_domains(
    path: PathLike, columns: Columns = (), organism: str | int | None = None
) -> tuple[list[Domains], Report]:
    """Each reading of the domains, and how the file was understood."""
    found = recognise(TextTable(path, MAX_BYTES), DOMAINS)
    if columns:
        found = found.with_columns(DOMAIN_PAIRS, ("protein", "domains"), columns, "domain_columns")
    elif "query" in found.roles:
        found = _hmmer(found)
    elif not found.title:
        found = _unnamed(found)

    counts: Counter[str] = Counter()
    by_database: dict[str, dict[tuple[str, ...], list[str]]] = defaultdict(lambda: defaultdict(list))
    totals: Counter[str] = Counter()
    for sheet in found.body.sheets():
        proteins, hits = list(zip(*found.ids(sheet, "protein"))), _hits(found, sheet)
        databases = sheet.text(found.roles["database"], False) if "database" in found.roles else None
        e_values = sheet.numbers(found.roles["e_value"]).tolist() if "e_value" in found.roles else None
        for row in found.wanted_rows(sheet, organism, counts):
            if e_values and e_values[row] > MAX_E_VALUE:
                counts[f"hits dropped: E-value above {MAX_E_VALUE}"] += 1
            elif proteins[row][0] and hits[row]:
                database = databases[row] if databases else _database(hits[row][0])
                by_database[database][proteins[row]] += hits[row]
                totals[database] += len(hits[row])
            else:
                counts["rows dropped: no protein or no domain"] += 1
        check_limit(totals.total(), MAX_ENTRIES, "entries", path)
    if not totals:
        raise nothing_left("domain", counts, path, organism)

    # Member databases describe the same domains again, so one is used: Pfam, else the one with most hits.
    database = max(sorted(totals), key=lambda name: (simple(name) in ("pfam", "hmmpfam", ""), totals[name]))
    counts["hits dropped: another member database"] = totals.total() - totals[database]
    entries = by_database[database]
    readings = [_reading(entries, way) for way in range(len(next(iter(entries))))]
    title = f"{found.title}; database: {database}" if database else found.title
    return readings, Report(title, {**+counts, "domain hits": totals[database], "proteins": len(readings[0])})


def _reading(entries: dict[tuple[str, ...], list[str]], way: int) -> Domains:
    """The hits by the ids of one column. Of several entries with the same id there, the fullest is used."""
    merged: dict[tuple[str, str], list[str]] = defaultdict(list)
    for ids, hits in entries.items():
        for protein in (split_list(ids[way]) if way else []) or ids[:1]:
            merged[protein, ids[0]] += hits
    ordered = sorted((protein, len(hits), sorted(hits)) for (protein, _), hits in merged.items())
    return {protein: tuple(hits) for protein, _, hits in ordered}
