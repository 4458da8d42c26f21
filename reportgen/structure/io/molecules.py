"""Which residues make one chain."""

import numpy as np

from reportgen.core.errors import InputError
from reportgen.structure.annotations import Annotations
from reportgen.structure.atoms import UNNAMED_CHAIN, distinct_names

MAX_CHAINS = 10_000  # the largest virus shells have a few thousand


def chains_of(runs: Annotations, residues: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The residues chain after chain, the chain of each, and the chains' names."""
    name = np.where(runs.chain == "", runs.segment, runs.chain)
    columns = name[residues], runs.model[residues], (runs.piece * (name == ""))[residues]
    index: dict[tuple[str, int, int], int] = {}
    chain = np.array([index.setdefault(key, len(index)) for key in zip(*(c.tolist() for c in columns))])
    if len(index) > MAX_CHAINS:
        raise InputError(f"has more than the limit of {MAX_CHAINS:,} chains", "Keep only the chains you need")
    order = np.argsort(chain, kind="stable")
    return residues[order], chain[order], distinct_names([name or UNNAMED_CHAIN for name, _, _ in index])
