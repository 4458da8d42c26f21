"""A plot as data: two axes, marks and a legend. `templates/plot.html` draws it, and `plots.css` colours it.

Marks are given in the units of the axes. The drawing stretches to the page's width while lines, dots and text
keep their size, so a plot is as readable on a phone as on a desk.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from reportgen.site.numbers import number

Point = tuple[float, float]
CANVAS = 1000  # both axes are drawn from 0 to this


class Tick(NamedTuple):
    value: float
    label: str
    style: str = ""


class Axis(NamedTuple):
    """From `low`, at the left or the bottom, to `high`. Either may be the larger."""

    low: float
    high: float
    title: str = ""
    ticks: Sequence[Tick] = ()
    log: bool = False

    @classmethod
    def around(
        cls, values: Iterable[float], title: str, limits: Sequence[float] | None = None, whole: bool = False
    ) -> "Axis":
        """A linear axis that holds the values and ends on round ticks, or that ends at the given limits."""
        from matplotlib.ticker import MaxNLocator

        extent = list(limits or values) or [0, 1]
        low, high = min(extent), max(extent)
        if low == high:
            low, high = low - (abs(low) or 1) / 2, high + (abs(high) or 1) / 2
        found = list(map(float, MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole).tick_values(low, high)))
        step = found[1] - found[0]
        if not limits:
            low, high = step * math.floor(low / step + 1e-9), step * math.ceil(high / step - 1e-9)
        digits = max(0, -math.floor(math.log10(step) + 1e-9))
        inside = (value for value in found if low - step / 100 <= value <= high + step / 100)
        return cls(low, high, title, [Tick(value, number(value, digits)) for value in inside])

    @classmethod
    def logarithmic(cls, values: Sequence[float], title: str) -> "Axis":
        low, high = min(values), max(*values, 10 * min(values))
        powers = range(math.ceil(math.log10(low)), math.floor(math.log10(high)) + 1)
        return cls(low, high, title, [Tick(10**power, number(10**power)) for power in powers], log=True)

    @classmethod
    def of_names(cls, names: Sequence[str], styles: Sequence[str] = (), down: bool = False) -> "Axis":
        """Name k stands at k, and owns the stretch from k − ½ to k + ½."""
        ticks = [Tick(k, name, styles[k] if styles else "") for k, name in enumerate(names)]
        first, last = -0.5, max(len(names), 1) - 0.5
        return cls(last, first, ticks=ticks) if down else cls(first, last, ticks=ticks)

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        low, high, at = (
            map(math.log, (self.low, self.high, value)) if self.log else (self.low, self.high, value)
        )
        return min(max((at - low) / (high - low), 0), 1)


class Mark(NamedTuple):
    """`strokes` are runs of points: a line or an outline each, or else places for dots or for `label`."""

    shape: Literal["line", "area", "dots", "text"]
    strokes: Sequence[Sequence[Point]]
    style: str = ""  # classes of the style sheet
    label: str = ""  # the text itself, or what a pointer over the mark shows
    width: float | None = None  # of a line or a dot, in pixels
    link: str = ""  # where a click on it leads


def box(left: float, right: float, bottom: float, top: float) -> list[Point]:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


class Plot(NamedTuple):
    """`layout` is `graph` for two numeric axes, `rows` for a named row each, `grid` for named rows and
    columns, and `picture` for a square with no axes shown. A `scene` is a picture whose two axes have one
    scale, and `tiles` is one whose every unit is a cell with room for a label."""

    layout: Literal["graph", "rows", "grid", "picture", "scene", "tiles"]
    description: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    legend: Sequence[Mark] = ()  # each shows its shape and style beside its label
    row_values: Sequence[str] = ()  # for `rows`, a figure to the right of each
    style: str = ""

    def place(self, point: Point) -> tuple[float, float]:
        """In per cent, from the top left."""
        return round(100 * self.x.share(point[0]), 2), round(100 - 100 * self.y.share(point[1]), 2)

    def path(self, mark: Mark) -> str:
        """The mark as SVG path data on the canvas. A dot is a line of no length with round ends."""
        pieces = []
        for stroke in mark.strokes:
            places = [" ".join(f"{part * CANVAS / 100:g}" for part in self.place(point)) for point in stroke]
            if mark.shape == "dots":
                pieces += [f"M{place}h0" for place in places]
            elif places:
                pieces.append(f"M{' '.join(places)}{'Z' if mark.shape == 'area' else ''}")
        return "".join(pieces)
