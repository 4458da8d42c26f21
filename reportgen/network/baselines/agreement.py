"""How well a list of protein sets agrees with a catalogue.

The last three measures are those of Nepusz, Yu and Paccanaro (2012). They reward long lists, so they are
shown and never tuned to.
"""

from collections import defaultdict
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from reportgen.core.arrays import largest
from reportgen.network.sets import Overlaps, ProteinSets, overlaps


class Agreement(NamedTuple):
    f_measure: float  # of exact matches
    f_half: float
    matching_ratio: float
    fraction_matched: float
    accuracy: float


def f_measure(listed_best: np.ndarray, known_best: np.ndarray, least: float) -> float:
    """From each listed and each known set's best overlap with the other side, which must reach `least`."""
    precision, recall = (listed_best >= least).mean(), (known_best >= least).mean()
    # eq: F = frac{2 P R}{P + R}
    return 2 * precision * recall / (precision + recall) if recall else 0.0


def geometric_accuracy(pairs: Overlaps, listed: ProteinSets, known: ProteinSets) -> float:
    # eq: Sn = frac{∑_K max_C |C ∩ K|}{∑_K |K|}
    sensitivity = largest(pairs.second, pairs.shared, len(known)).sum() / known.sizes.sum()
    # eq: PPV = frac{∑_C max_K |C ∩ K|}{∑_C ∑_K |C ∩ K|}
    predictive_value = largest(pairs.first, pairs.shared, len(listed)).sum() / pairs.shared.sum()
    # eq: "accuracy" = sqrt{Sn PPV}
    return np.sqrt(sensitivity * predictive_value)


def heaviest_matching(rows: list[int], columns: list[int], weights: list[float]) -> float:
    """The largest total weight of pairs that use no row and no column twice, by the Hungarian method.

    Rows join one at a time, each along the cheapest path that ends at a free column. The prices keep every
    step's cost from being negative, so Dijkstra's method finds that path. Every row has a column of its own,
    of weight 0, that stands for having no partner.
    """
    options: dict[int, dict[int, float]] = defaultdict(dict)
    for row, column, weight in zip(rows, columns, weights):
        options[row] |= {column: weight, -1 - row: 0.0}
    price: dict[int, float] = defaultdict(float)
    holder: dict[int, int] = {}
    held: dict[int, int] = {}
    for joining in options:
        reached: dict[int, tuple[float, int]] = {}  # for a column, the cost and the row that would take it
        queue = sorted(
            (price[column] - weight, column, joining) for column, weight in options[joining].items()
        )
        while True:
            cost, column, row = heappop(queue)
            if column in reached:
                continue
            reached[column] = cost, row
            if column not in holder:
                break
            displaced = holder[column]
            profit = options[displaced][column] - price[column]
            for other, weight in options[displaced].items():
                heappush(queue, (cost + profit - (weight - price[other]), other, displaced))
        for passed, (cost_there, _) in reached.items():
            price[passed] += cost - cost_there
        while (row := reached[column][1]) != joining:
            holder[column], held[row], column = row, column, held[row]
        holder[column], held[joining] = joining, column
    return sum(options[row][column] for row, column in held.items())


def agreement(listed: ProteinSets, known: ProteinSets) -> Agreement:
    pairs = overlaps(listed, known)
    if not len(pairs.score):
        return Agreement(0.0, 0.0, 0.0, 0.0, 0.0)
    listed_best = largest(pairs.first, pairs.score, len(listed))
    known_best = largest(pairs.second, pairs.score, len(known))
    close = pairs.score > 0.2
    matched = heaviest_matching(
        *(column[close].tolist() for column in (pairs.second, pairs.first, pairs.score))
    )
    return Agreement(
        f_measure(listed_best, known_best, 1),
        f_measure(listed_best, known_best, 0.5),
        matched / len(known),
        (known_best >= 0.25).mean(),
        geometric_accuracy(pairs, listed, known),
    )
