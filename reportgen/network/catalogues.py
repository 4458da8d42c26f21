"""Complexes and domains from files.

A file may name its proteins in several ways, as CORUM does by accession, Entrez id and gene. Each way is kept as
one reading, the file's main one first, so that the one that fits the network can be chosen later.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from reportgen.errors import InputError
from reportgen.files import MIB, PathLike
from reportgen.network.layouts import (
    COMPLEXES,
    DOMAINS,
    PFAM,
    Found,
    Report,
    chosen_columns,
    of_organism,
    recognise,
)
from reportgen.tables.reader import TextTable, is_index
from reportgen.tables.reader_sheet import Sheet, simple

MAX_COMPLEX_BYTES = 128 * MIB
MAX_DOMAIN_BYTES = 1024 * MIB
MAX_ENTRIES = 3_000_000  # members of complexes, or domain hits; human InterProScan output has under 2 million
MISSING = ("", "-", "None", "null", "nan")
NOT_A_PROTEIN = r"CHEBI:|URS[0-9A-F]{10}|CPX-|EBI-"
Complexes = list[frozenset[str]]
Domains = dict[str, tuple[str, ...]]


def split_list(cell: str) -> list[str]:
    """The items of `A;B`, `A, B`, `A B`, `A(1)|B(2)` or `['A', 'B']`."""
    return re.findall(r"[^\s,;|\[\]{}()'\"]+(?:'(?<!['\"].)(?=;|$))?", re.sub(r"\(\d+\)", "", cell))


def check_entries(entries: int, path: PathLike) -> None:
    if entries > MAX_ENTRIES:
        raise InputError(f"has more than the limit of {MAX_ENTRIES:,} entries", "Filter it first", path)


def _wanted_rows(found: Found, sheet: Sheet, organism: str | int | None, counts: Counter[str]) -> list[int]:
    counts["rows read"] += len(sheet)
    if organism is None or "organism" not in found.roles:
        return list(range(len(sheet)))
    rows = [row for row, ok in enumerate(of_organism(sheet.raw(found.roles["organism"]), organism)) if ok]
    counts["rows dropped: another organism"] += len(sheet) - len(rows)
    return rows


def _id_columns(found: Found, sheet: Sheet, role: str) -> list[list[str]]:
    """The column of `role`, then those that name the same proteins in other ways."""
    main = found.roles[role]
    others = [c for name, c in found.roles.items() if name.startswith(f"{role}_") and c != main]
    return [sheet.text(main, required=False), *([cell.strip() for cell in sheet.raw(c)] for c in others)]


def _unnamed_complexes(found: Found) -> Found:
    """A file with no known headings: GMT, pairs, or one complex per line, with or without its name first."""
    sample = found.table.sample([], found.start)
    lines = [sample.cells[start : start + width] for start, width in zip(sample.starts, sample.widths)]
    first, second = sample.raw(0), sample.raw(1)
    described = all(not cell or "://" in cell or " " in cell or cell.casefold() == "na" for cell in second)
    if ".gmt" in Path(str(found.table.path).lower()).suffixes or (described and min(sample.widths) > 2):
        return found._replace(title="GMT", roles={"first": 2}, header=[])
    if max(sample.widths) == 2 and not set(first) & set(second):
        if 2 * sum(len(split_list(cell)) > 1 for cell in second) > len(second) > len(
            set(second)
        ) * 0.9 - 1 and len(set(second)) > 0.9 * len(second):
            return found._replace(title="complexes with lists of members", roles={"members": 1})
        repeats = [sum(n for n in Counter(column).values() if n > 1) for column in (first, second)]
        if 2 * max(repeats) > len(lines):
            group = int(len(set(second)) <= len(set(first)))
            return found._replace(title="member–complex pairs", roles={"member": 1 - group, "complex": group})
    members = {cell for cells in lines for cell in cells[1:]}
    titled = sum(bool(re.search(r"(?i)\s|:$|^(complex|cluster|cpx|module)", cell)) for cell in first)
    serial = first in (
        [f"{prefix}{i + n}" for i in range(len(first))] for prefix in ("", "C", "c") for n in (0, 1)
    )
    serial &= len(first) > 1 and not any(re.fullmatch(rf"{first[0][:-1]}\d+", cell) for cell in members)
    named = (2 * titled > len(first) or serial) and not members & set(first) and min(sample.widths) > 1
    return found._replace(title="one complex per line", roles={"first": int(named)}, header=[])


def _listed_members(
    found: Found, sheet: Sheet, rows: list[int], counts: Counter[str]
) -> Iterator[list[list[str]]]:
    """Per complex, its members in each reading. A member that a reading does not name keeps its main id."""
    main, *others = _id_columns(found, sheet, "members")
    for row in rows:
        listed = split_list(main[row])
        members = [name for name in listed if not re.match(NOT_A_PROTEIN, name)]
        counts["members dropped: not a protein"] += len(listed) - len(members)
        readings = [members]
        for column in others:
            names = (
                [name.strip() for name in column[row].split(";")]
                if ";" in column[row]
                else split_list(column[row])
            )
            pairs = zip_longest(names[: len(members)], members, fillvalue="")
            readings.append([member if name in MISSING else name for name, member in pairs])
        yield readings


def parse_complexes(
    path: PathLike, columns: Sequence[str | int] = (), organism: str | int | None = None
) -> tuple[list[Complexes], Report]:
    """Each reading of the complexes, and how the file was understood."""
    found = recognise(TextTable(path, MAX_COMPLEX_BYTES), COMPLEXES)
    if columns:
        roles = chosen_columns(found, ("member", "complex"), columns, "complex_columns")
        found = found._replace(
            title="member–complex pairs",
            roles=roles | {r: c for r, c in found.roles.items() if r == "organism"},
        )
    elif not found.title and len(found.table.sample([], found.start)):
        found = _unnamed_complexes(found)

    counts: Counter[str] = Counter()
    groups: dict[object, list[list[str]]] = {}
    entries = 0
    for sheet in found.sheets():
        rows = _wanted_rows(found, sheet, organism, counts)
        keys: Sequence[object] = sheet.lines
        if "first" in found.roles:
            members = [
                [[name for cell in cells for name in _line_members(cell)]]
                for cells in sheet.rows(found.roles["first"])
            ]
        elif "members" in found.roles:
            members = list(_listed_members(found, sheet, rows, counts))
        else:
            main, *others = _id_columns(found, sheet, "member")
            keys = [cell.strip() for cell in sheet.raw(found.roles["complex"])]
            counts["rows dropped: no member or no complex"] += sum(not (keys[r] and main[r]) for r in rows)
            rows = [row for row in rows if keys[row] and main[row]]
            members = [[_line_members(main[r]), *([column[r] or main[r]] for column in others)] for r in rows]
        for row, readings in zip(rows, members):
            for known, names in zip(groups.setdefault(keys[row], [[] for _ in readings]), readings):
                known += names
            entries += len(readings[0])
        check_entries(entries, path)

    listed = [readings for readings in groups.values() if readings[0]]
    if not listed:
        raise InputError(f"holds no complex ({_summary(counts)})", "Check the file and the options", path)
    report = Report(found.title, {**+counts, "complexes": len(listed)})
    return [[frozenset(members) for members in reading] for reading in zip(*listed)], report


def _line_members(cell: str) -> list[str]:
    return [name for part in re.split("[;,]", cell) if (name := part.strip())]


def _summary(counts: Counter[str]) -> str:
    return "; ".join(f"{n:,} {reason}" for reason, n in (+counts).items()) or "no rows"


def _unnamed_domains(found: Found) -> Found:
    """A file with no known headings: the domain is the column of Pfam ids, else the second."""
    sample = found.sample()
    columns = list(range(bool(found.header) and is_index(found.header[0]), min(max(sample.widths), 100)))
    pfam = [
        c
        for c in columns
        if 2 * sum(bool(re.match(PFAM, cell)) for cell in sample.raw(c)) > sum(map(bool, sample.raw(c)))
    ]
    texts = [c for c in columns[1:] if not sample.is_numeric(c)]
    if not pfam and len(texts) != 1 or len(columns) < 2:
        remedy = "Name the protein's and the domain's columns with `domain_columns` (--domain-columns)"
        raise InputError("has no clear column of domains", remedy, found.table.path)
    domain = (pfam or texts)[0]
    roles = {"protein": next(c for c in columns if c != domain), "domains": domain}
    if (
        not found.header
        and pfam[1:2] == [domain + 1]
        or (
            pfam
            and sample.widths.count(2)
            and max(sample.widths) > 2
            and all(re.match(PFAM, cell) for cell in sample.raw(domain + 1) if cell)
            and not found.header
        )
    ):
        roles["more"] = domain + 1
    return found._replace(title="protein–domain pairs", roles=roles)


def _hits(found: Found, sheet: Sheet) -> list[list[str]]:
    """The domains of each row, without Pfam's version numbers."""
    if "more" in found.roles:
        listed = list(sheet.rows(found.roles["domains"]))
    elif "domains" in found.roles:
        cells = sheet.text(found.roles["domains"], required=False)
        listed = [split_list(cell) if re.match(PFAM, cell) else cell.split(";") for cell in cells]
    else:
        names = sheet.raw(found.roles.get("domain_name", found.roles["domain"]))
        listed = [
            [name if cell == "-" else cell]
            for cell, name in zip(sheet.text(found.roles["domain"], False), names)
        ]
    stripped = ([hit.strip() for hit in hits] for hits in listed)
    return [
        [h.partition(".")[0] if re.fullmatch(PFAM, h) else h for h in hits if h not in (*MISSING, "NA")]
        for hits in stripped
    ]


def parse_domains(
    path: PathLike, columns: Sequence[str | int] = (), organism: str | int | None = None
) -> tuple[list[Domains], Report]:
    """Each reading of the domains, and how the file was understood."""
    found = recognise(TextTable(path, MAX_DOMAIN_BYTES), DOMAINS)
    if columns:
        roles = chosen_columns(found, ("protein", "domains"), columns, "domain_columns")
        kept = {role: c for role, c in found.roles.items() if role in ("organism", "database")}
        found = found._replace(title="protein–domain pairs", roles=roles | kept)
    elif not found.title and len(found.sample()):
        found = _unnamed_domains(found)

    counts: Counter[str] = Counter()
    by_database: dict[str, dict[tuple[str, ...], list[str]]] = defaultdict(lambda: defaultdict(list))
    totals: Counter[str] = Counter()
    for sheet in found.sheets():
        proteins, hits = list(zip(*_id_columns(found, sheet, "protein"))), _hits(found, sheet)
        databases = (
            sheet.text(found.roles["database"], False) if "database" in found.roles else [""] * len(sheet)
        )
        for row in _wanted_rows(found, sheet, organism, counts):
            if proteins[row][0] and hits[row]:
                by_database[databases[row]][proteins[row]] += hits[row]
                totals[databases[row]] += len(hits[row])
            else:
                counts["rows dropped: no protein or no domain"] += 1
        check_entries(totals.total(), path)
    if not totals:
        raise InputError(f"holds no domain ({_summary(counts)})", "Check the file and the options", path)

    # Member databases describe the same domains again, so only one is used: Pfam, else the one with most hits.
    database = max(
        sorted(totals), key=lambda name: (simple(name) in ("pfam", "hmmpfam", "pfama"), totals[name])
    )
    counts["hits dropped: another member database"] = totals.total() - totals[database]
    readings = []
    for way in range(len(next(iter(by_database[database])))):
        domains = defaultdict(list)
        for ids, found_hits in by_database[database].items():
            for protein in (split_list(ids[way]) if way else []) or ids[:1]:
                domains[protein] += found_hits
        readings.append({protein: tuple(sorted(domains[protein])) for protein in sorted(domains)})
    title = f"{found.title}; database: {database}" if database else found.title
    return readings, Report(title, {**+counts, "domain hits": totals[database], "proteins": len(readings[0])})


def read_complexes(
    path: PathLike, columns: Sequence[str | int] = (), organism: str | int | None = None
) -> Complexes:
    """Each complex of a catalogue as the set of its proteins. `columns` names a member's and its complex's."""
    return parse_complexes(path, columns, organism)[0][0]


def read_domains(
    path: PathLike, columns: Sequence[str | int] = (), organism: str | int | None = None
) -> Domains:
    """Each protein's domain hits, sorted, with repeats. `columns` names the protein's and the domain's."""
    return parse_domains(path, columns, organism)[0][0]
