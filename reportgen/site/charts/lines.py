"""One quantity against another, with a line for each series."""

from collections import defaultdict
from collections.abc import Sequence

from reportgen.core.tables.table import Table
from reportgen.site.numbers import label
from reportgen.site.plots import Axis, Mark, Plot, Point

COLOURS, DASHES = 8, 5  # of the style sheet; with no common factor, so that 40 series all differ


def plot(
    table: Table,
    x: str,
    y: str,
    xlabel: str,
    ylabel: str,
    series: str | Sequence[str] | None = None,
    error: str | None = None,
    xlog: bool = False,
    xlim: Sequence[float] | None = None,
    ylim: Sequence[float] | None = None,
    mark_x: float | None = None,
    diagonal: bool = False,
    points: bool = False,
) -> Plot:
    """`y` against `x`, a line per value of `series`, with a band of ± `error`. `points` adds dots."""
    curves: dict[str, list[Point]] = defaultdict(list)
    spreads: dict[str, list[float]] = defaultdict(list)
    for row in table.records():
        if row[x] is not None and row[y] is not None:
            curves[label(row, series)].append((row[x], row[y]))
            spreads[label(row, series)].append((row[error] or 0) if error else 0)

    bands, lines, legend = [], [], []
    for index, (name, curve) in enumerate(curves.items()):
        colour = f"c{index % COLOURS + 1}"
        legend.append(Mark("line", [curve], f"{colour} d{index % DASHES}", name))
        lines.append(legend[-1])
        if points or len(curve) == 1:
            lines.append(Mark("dots", [curve], colour))
        if any(spreads[name]):
            below = [(at, value - spread) for (at, value), spread in zip(curve, spreads[name])]
            above = [(at, value + spread) for (at, value), spread in zip(curve, spreads[name])]
            bands.append(Mark("area", [below + above[::-1]], f"{colour} band"))

    drawn = [point for mark in bands + lines for point in mark.strokes[0]]
    xs, ys = [point[0] for point in drawn], [point[1] for point in drawn]
    whole = all(isinstance(value, int) for value in xs)
    across = Axis.logarithmic(xs, xlabel) if xlog else Axis.around(xs, xlabel, xlim, whole)
    up = Axis.around(ys, ylabel, ylim)
    guides = []
    if diagonal:
        start, end = max(across.low, up.low), min(across.high, up.high)
        guides.append(Mark("line", [[(start, start), (end, end)]], "guide"))
    if mark_x is not None:
        guides.append(Mark("line", [[(mark_x, up.low), (mark_x, up.high)]], "guide"))
    marks = guides + bands + lines[::-1]  # the first series lies on top
    return Plot("graph", f"{ylabel} against {xlabel}", across, up, marks, legend if series else [])
