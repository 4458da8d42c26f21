"""Sets of mixed sizes against Python's own sets."""

from itertools import combinations

import numpy as np
from hypothesis import given
from ranking_inputs import lists_of_sets

from reportgen.network.ranking.selection import best_first
from reportgen.network.sets import ProteinSets, nearest, overlaps


def overlap(a, b):
    return len(a & b) ** 2 / (len(a) * len(b))


@given(lists_of_sets, lists_of_sets)
def test_comparisons(first, second):
    a, b = ProteinSets.of(first), ProteinSets.of(second)
    assert list(zip(*overlaps(a, b))) == [
        (i, j, len(x & y), overlap(x, y)) for i, x in enumerate(first) for j, y in enumerate(second) if x & y
    ]
    assert a.among(b).tolist() == [x in second for x in first]
    assert a.apart_from(b).tolist() == [not any(x & y for y in second) for x in first]
    for x, other, score in zip(first, *nearest(a, b)):
        scores = [0, *(overlap(x, y) for y in second)]
        assert (other + 1, score) == (scores.index(max(scores)), max(scores))


@given(lists_of_sets)
def test_bookkeeping(listed):
    sets, rows = ProteinSets.of(listed), [tuple(sorted(x)) for x in listed]
    assert list(sets) == rows == list(ProteinSets.of_pairs(sets.owner[::-1], sets.members[::-1]))
    assert list(sets[::-2]) == rows[::-2] and list(sets.distinct()) == list(dict.fromkeys(rows))
    assert list(zip(*(sets.members[end] for end in sets.pairs()))) == [
        p for x in rows for p in combinations(x, 2)
    ]
    assert sets.earlier_holders().tolist() == [
        sum(p in y for y in rows[:k]) for k, x in enumerate(rows) for p in x
    ]


@given(lists_of_sets)
def test_a_list_keeps_the_best_of_near_duplicates(listed):
    score, kept = np.arange(len(listed)) // 2, []
    for k in sorted(range(len(listed)), key=lambda k: -score[k]):
        if all(overlap(listed[k], listed[better]) < 0.5 for better in kept):
            kept.append(k)
    assert best_first(ProteinSets.of(listed), score).tolist() == kept
