"""Related chains by alignment, beside MMseqs2 at its most sensitive."""

import csv
from functools import partial

import numpy as np
from harness import SHARED, Case, command

from reportgen.structure import alignment
from reportgen.structure.families import long_chains
from reportgen.structure.io.readers import read_structure
from reportgen.structure.pairs import sides_of

FOLDER = SHARED / "data/contacts"


def sequences_of(row):
    receptor, ligand = sides_of(row["chains"])
    return read_structure(FOLDER / row["file"]).select(receptor + ligand).sequences


def mmseqs(chains, scratch):
    """Each pair that it finds, and whether it is 30% identical over half the shorter chain."""
    (scratch / "chains.fa").write_text("".join(f">{k}\n{chain}\n" for k, chain in enumerate(chains)))
    search = "mmseqs easy-search chains.fa chains.fa hits tmp -s 7.5 -a --max-seqs 1000 --threads 1"
    command(*search.split(), "--format-output", "query,target,fident,qcov,tcov", cwd=scratch)
    close = {}
    for a, b, identity, *covered in np.loadtxt(scratch / "hits").tolist():
        if a != b:
            pair = int(min(a, b)), int(max(a, b))
            close[pair] = close.get(pair, False) or (identity >= 0.3 and max(covered) >= 0.5)
    return close


def agree(chains, ours, theirs):
    """Chains read backwards keep their composition and lose their relatives, so a link to one is false."""
    found, expected = set(ours), {pair for pair, close in theirs.items() if close}
    recall, some = len(found & expected) / len(expected), chains[:: max(1, len(chains) // 500)]
    false = sum(a < len(some) <= b for a, b in alignment.related(some + [chain[::-1] for chain in some]))
    weaker, no_hit = len(found & theirs.keys() - expected), len(found - theirs.keys())
    return recall >= 0.95, (
        f"{recall:.1%} of {len(expected):,} pairs found; of our {len(found):,} links, {weaker:,} are weaker "
        f"hits and {no_hit:,} no hit; {false} links among {len(some) ** 2:,} pairs with a reversed chain"
    )


def cases(scratch):
    rows = list(csv.DictReader((FOLDER / "labels.tsv").read_text("utf-8").splitlines(), delimiter="\t"))
    for chosen in ([row for row in rows if row["split"] == "test"], rows):
        chains = long_chains(map(sequences_of, chosen))
        yield Case(
            "related chains",
            f"{len(chosen):,} interfaces, {len(chains):,} chains",
            "Python",
            partial(alignment.related, chains),
            "MMseqs2 -s 7.5",
            partial(mmseqs, chains, scratch),
            agree=partial(agree, chains),
        )
