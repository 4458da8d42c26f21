"""The domain composition kernel: do two candidates consist of the same kinds of protein?

A protein's composition is its set of domain families, so order and repeats do not count, and two proteins
with no domain are alike. Two candidates are equivalent if their members can be paired off with equal
compositions. Kc is 1 for equivalent candidates and 0 otherwise.

Equivalence divides the candidates into classes, so one number per candidate, its class, stands for the whole
kernel matrix: Kc(x, x′) = 1 exactly where the numbers are equal. The SVM and the RVM take those numbers and
add α·Kc to their kernel.
"""

from collections.abc import Sequence

import numpy as np

from reportgen.network.graph import Indices


def protein_classes(domains: Sequence[Sequence[str]]) -> Indices:
    """One number per protein, equal for proteins with the same set of families."""
    number: dict[frozenset[str], int] = {}
    # eq: c_i = c_j ⇔ families(i) = families(j)
    return np.array([number.setdefault(frozenset(hits), len(number)) for hits in domains], dtype=np.intp)


def composition_classes(classes: Indices, sets: Indices) -> Indices:
    """One number per row of `sets`, equal for equivalent candidates.

    A pairing of the members exists exactly when the sorted lists of their classes are equal. That list is
    read as the digits of one number, in a base K above every class.
    """
    base = int(classes.max()) + 1
    members = classes[sets.T]
    lowest, highest = members.min(axis=0), members.max(axis=0)
    digits = (
        (lowest, highest) if len(members) == 2 else (lowest, members.sum(axis=0) - lowest - highest, highest)
    )
    # eq: g(x) = ∑_m c_{(m)} K^{|x| − m}
    # eq: K_c(x, x′) = 1 "if" g(x) = g(x′), "else" 0
    return np.asarray(np.ravel_multi_index(digits, (base,) * len(digits)))
