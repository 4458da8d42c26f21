"""The best sets of a network as islands: each is a dot, joined to the set that it is closest to.

Dots stand on a grid and are placed by whole numbers alone, so every machine draws the same map.
"""

from collections import defaultdict
from itertools import product
from math import isqrt

import numpy as np

from reportgen.core.tables.table import Table
from reportgen.site.plots import Axis, Mark, Plot

Cell = tuple[int, int]
LABELS = 30
PIXELS = 688  # the width at which the map is usually shown
COLOURS = {"known": "c1", "related to a known one": "c6", "novel": "c2", "": "c1"}


def islands(neighbour: dict[int, int | None]) -> list[list[tuple[int, int]]]:
    """The joined groups, largest first. Each lists its sets depth first, each with its parent."""
    joined = defaultdict(set)
    for rank, other in neighbour.items():
        if other:
            joined[rank].add(other)
            joined[other].add(rank)
    found, seen = [], set()
    for best in neighbour:
        island, stack = [], [(best, best)]
        while stack:
            rank, parent = stack.pop()
            if rank not in seen:
                seen.add(rank)
                island.append((rank, parent))
                stack += [(other, rank) for other in sorted(joined[rank], reverse=True)]
        found.append(island)
    return sorted(filter(None, found), key=len, reverse=True)


def place(groups: list[list[tuple[int, int]]]) -> dict[int, Cell]:
    """An island starts at the free cell nearest the centre, and each further set beside its parent.

    The cells around a finished island stay empty.
    """
    reach = 2 * isqrt(sum(map(len, groups))) + 3
    x, y = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    free, cells = np.ones(x.shape, dtype=bool), dict[int, Cell]()
    for island in groups:
        for rank, parent in island:
            near_x, near_y = cells.get(parent, (0, 0))
            distance = 1000 * ((x - near_x) ** 2 + (y - near_y) ** 2) - (x**2 + y**2) // 10
            chosen = np.flatnonzero(free)[distance[free].argmin()]
            cells[rank], free.flat[chosen] = (int(x.flat[chosen]), int(y.flat[chosen])), False
        for (rank, _), across, down in product(island, (-1, 0, 1), (-1, 0, 1)):
            free &= (x != cells[rank][0] + across) | (y != cells[rank][1] + down)
    return cells


def _group(status: str) -> str:
    return {"held_back": "known"}.get(status, status if status in COLOURS else "related to a known one")


def plot(links: Table, listed: Table, proteins: Table, description: str) -> Plot:
    neighbour = dict(zip(links.column("rank"), links.column("neighbour")))
    gene = dict(zip(proteins.column("protein"), proteins.column("gene")))
    cells = place(islands(neighbour))
    edge = max(max(map(abs, cell)) for cell in cells.values()) + 2
    cell_width = min(PIXELS / (2 * edge), 30)
    marks = [Mark("line", [[cells[a], cells[b]] for a, b in neighbour.items() if b], "c7", width=1)]
    labels: list[Mark] = []
    groups, occupied = set(), set(cells.values())
    for rank, row in zip(neighbour, listed.records()):
        names = [gene.get(name, name) for name in row["proteins"].split()]
        group, (x, y) = _group(row.get("status", "")), cells[rank]
        groups.add(group)
        width = round(cell_width * min(0.27 * len(names) ** 0.5, 1), 1)
        marks.append(Mark("dots", [[(x, y)]], COLOURS[group], f"{rank}. {' '.join(names)}", width))
        taken = (label.strokes[0][0] for label in labels)
        apart = all(abs(x - at_x) > 4 or abs(y - at_y) > 2 for at_x, at_y in taken)
        if len(labels) < LABELS and apart and occupied.isdisjoint((x + k, y + 1) for k in (-1, 0, 1)):
            labels.append(Mark("text", [[(x, y + 0.7)]], "strong", names[0][:10]))
    legend = [
        Mark("dots", [], colour, group) for group, colour in COLOURS.items() if group and group in groups
    ]
    return Plot(
        "picture", description, Axis(-edge, edge), Axis(edge, -edge), marks + labels, legend, style="wide"
    )
