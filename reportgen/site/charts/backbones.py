"""The two backbones of an interface, seen from the side."""

from reportgen.core.tables.table import Table
from reportgen.site.plots import Axis, Mark, Plot, Point

COLOURS = {"receptor": "c1", "ligand": "c4"}
MARGIN = 3  # Å


def plot(strokes: Table, chains: str) -> Plot:
    """A row has its `side`, whether it is `in_contact`, and its `points` as `x,y x,y …`."""
    runs: dict[tuple[bool, str], list[list[Point]]] = {}
    for row in strokes.records():
        pairs = (point.split(",") for point in row["points"].split())
        runs.setdefault((row["in_contact"], row["side"]), []).append([(int(x), int(y)) for x, y in pairs])
    marks = [
        Mark("line", found, COLOURS[side] + ("" if bold else " faint"), width=3.5 if bold else 1.5)
        for (bold, side), found in sorted(runs.items())
    ]
    points = [point for found in runs.values() for run in found for point in run]
    x, y = (Axis(min(values) - MARGIN, max(values) + MARGIN) for values in zip(*points))
    legend = [Mark("line", [], style, name) for style, name in zip(COLOURS.values(), chains.split(":"))]
    return Plot("scene", f"The backbones of chains {chains.replace(':', ' and ')}", x, y, marks, legend)
