"""The index behind a site's protein search, drawn from its stored tables.

It is a script and not JSON, because a page that is opened from a folder may load scripts and nothing else.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from reportgen.core.tables.table import Table
from reportgen.results.stored import StoredExperiment, StoredSite

PAGE, INDEX = "search.html", "search-index.js"


class Database(NamedTuple):
    name: str
    address: str  # before the id
    pattern: str  # of its ids, the same in Python and JavaScript
    by_alias: bool = False  # whether a protein's id there is among its aliases


DATABASES = [
    Database("SGD", "https://www.yeastgenome.org/locus/", r"^Y[A-P][LR]\d{3}[CW](-[A-Z])?$"),
    Database(
        "UniProt",
        "https://www.uniprot.org/uniprotkb/",
        r"^([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2})$",
    ),
    Database("Ensembl", "https://www.ensembl.org/id/", r"^ENS[A-Z]*[GPT]\d{11}$"),
    Database("FlyBase", "https://flybase.org/reports/", r"^FB(gn|pp)\d{7}$"),
]
NCBI_GENE = Database("NCBI Gene", "https://www.ncbi.nlm.nih.gov/gene/", r"^[1-9]\d*$")


def rankings(site: StoredSite) -> dict[str, StoredExperiment]:
    """The experiments that can be searched. Rankings of format 1 stored only their first rows."""
    return {
        name: one for name, one in site.experiments.items() if {"proteins", "listed"} <= one.tables.keys()
    }


def databases(result: StoredExperiment) -> Iterator[Database]:
    """Those whose ids most proteins have. One id proves nothing: the gene P2RY12 looks like an accession.

    Plain numbers could be anyone's, so they are NCBI's only if they matched the catalogue CORUM.
    """
    proteins = result.tables["proteins"]
    ids, aliases = proteins.column("protein"), [cell.split("|") for cell in proteins.column("aliases")]
    matched_corum = any(one.layout.startswith("CORUM") for one in result.inputs)
    for database in [*DATABASES, NCBI_GENE] if matched_corum else DATABASES:
        fits = re.compile(database.pattern).match
        if 2 * sum(map(bool, map(fits, ids))) > len(ids):
            yield database
        elif database != NCBI_GENE and 2 * sum(any(map(fits, names)) for names in aliases) > len(ids):
            yield database._replace(by_alias=True)


def _ranking(name: str, result: StoredExperiment, proteins: int) -> dict[str, Any]:
    networks = result.tables["networks"].column("network") if "networks" in result.tables else []
    return {
        "name": name,
        "title": result.title,
        "simulated": result.simulated,
        "networks": networks,
        "databases": [database._asdict() for database in databases(result)],
        "proteins": proteins,
        "listed": vars(result.tables["listed"]),
    }


def _interfaces(site: StoredSite) -> Iterator[dict[str, Any]]:
    """The screened and folded interfaces, each with its page or else its experiment's."""
    for name, result in site.experiments.items():
        table = result.tables.get("interfaces" if result.kind == "interface-screen" else "folded")
        for row in table.records() if table else ():
            yield {
                "names": " ".join(filter(None, [row.get("job"), row["file"]])),
                "chains": row["chains"],
                "call": row["call"] or row["status"],
                "experiment": result.title,
                "page": f"{name}/{row['page'] or 'index'}.html",
            }


def _without_ranks(proteins: Table) -> Table:
    kept = [k for k, name in enumerate(proteins.columns) if name != "best_ranks"]
    return Table([proteins.columns[k] for k in kept], [[row[k] for k in kept] for row in proteins.rows])


def index_script(site: StoredSite) -> bytes:
    """Rankings of one network share its table of proteins, which is most of the index."""
    found = rankings(site)
    tables = [_without_ranks(result.tables["proteins"]) for result in found.values()]
    distinct = [table for k, table in enumerate(tables) if table not in tables[:k]]
    index = {
        "proteins": [vars(table) for table in distinct],
        "rankings": [_ranking(*one, distinct.index(table)) for one, table in zip(found.items(), tables)],
        "databases": [database._asdict() for database in DATABASES],
        "interfaces": list(_interfaces(site)),
    }
    return f"const searchIndex = {json.dumps(index, separators=(',', ':'))};\n".encode()
