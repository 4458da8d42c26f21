"""Line plots as inline SVG, byte-stable, with colours that follow the page's light or dark theme."""

import hashlib
import io
import re
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from reportgen.core.tables.table import Table
from reportgen.site.numbers import label

COLOURS = 8  # --c1 to --c8 in the style sheet
DASHES = ((), (5, 2), (1.5, 1.5), (6, 1.5, 1.5, 1.5))
# matplotlib draws in these stand-ins, which are then replaced by the style sheet's variables.
_INK, _RULE = "#010100", "#010200"
_VARIABLES = {_INK: "muted", _RULE: "rule"} | {f"#01030{i}": f"c{i + 1}" for i in range(COLOURS)}
_STYLE: dict[str, Any] = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.linewidth": 0.6,
    "axes.formatter.useoffset": False,
    "grid.color": _RULE,
    "grid.linewidth": 0.5,
    **dict.fromkeys(("axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color"), _INK),
}


class Plot(NamedTuple):
    svg: Markup
    legend: list[tuple[str, int, str]]  # name, colour number, dash pattern


def lines(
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
    """`y` against `x`, a line per value of `series`, with a band of ± `error`."""
    from matplotlib import style, ticker
    from matplotlib.figure import Figure

    groups: dict[str, list[dict[str, Any]]] = {}
    for row in table.records():
        if row[x] is not None and row[y] is not None:
            groups.setdefault(label(row, series), []).append(row)
    legend, stream = [], io.StringIO()
    salt = hashlib.sha256(repr((groups, x, y, ylabel)).encode()).hexdigest()
    with style.context(["default", _STYLE | {"svg.hashsalt": salt}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser sets the text, in its own fonts
        figure = Figure(figsize=(5.0, 3.3))
        axes = figure.add_axes((0.135, 0.145, 0.835, 0.825))
        if diagonal:
            axes.axline((0, 0), slope=1, color=_INK, linewidth=0.6, dashes=(3, 3))
        if mark_x is not None:
            axes.axvline(mark_x, color=_INK, linewidth=0.6, dashes=(3, 3))
        for index, (name, rows) in enumerate(groups.items()):
            colour, dashes = f"#01030{index % COLOURS}", DASHES[index % len(DASHES)]
            xs, ys = [row[x] for row in rows], [row[y] for row in rows]
            if error:
                low, high = ([row[y] + sign * (row[error] or 0) for row in rows] for sign in (-1, 1))
                axes.fill_between(xs, low, high, color=colour, alpha=0.13, linewidth=0)
            marker = "o" if points or len(rows) == 1 else ""
            line: dict[str, Any] = {"linewidth": 1.5, "dashes": dashes, "marker": marker, "markersize": 3.5}
            axes.plot(xs, ys, color=colour, zorder=3 + len(groups) - index, **line)
            legend.append((name, index % COLOURS + 1, " ".join(f"{2 * dash:g}" for dash in dashes) or "none"))
        if xlog:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:,g}")
            axes.xaxis.set_minor_formatter(ticker.NullFormatter())
        elif all(isinstance(row[x], int) for rows in groups.values() for row in rows):
            axes.xaxis.set_major_locator(ticker.MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.set(xlabel=xlabel, ylabel=ylabel, xlim=xlim, ylim=ylim)
        figure.savefig(stream, format="svg", transparent=True, metadata={"Date": None})
    return Plot(_inline(stream.getvalue(), f"{ylabel} against {xlabel}"), legend if series else [])


def _inline(document: str, description: str) -> Markup:
    """Keep the drawing alone: no prolog, metadata, global style, or ids that two plots would share."""
    body = document[document.index("</metadata>") + len("</metadata>") :]
    body = re.sub(r'(?s)<style.*?</style>| id="[a-zA-Z0-9_.]+_[0-9]+"|font-family: [^;"]*;? ?', "", body)
    body = re.sub(r"font: ([0-9.]+px)[^;\"]*", r"font-size: \1", body)
    body = re.sub(r"#010[123]0[0-9]", lambda match: f"var(--{_VARIABLES[match[0]]})", body)
    body = re.sub(r' d="[^"]*"', lambda match: re.sub(r"(\.[0-9]{2})[0-9]+", r"\1", match[0]), body)
    head = f'<svg class="plot" viewBox="0 0 360 237.6" role="img" aria-label="{escape(description)}">'
    return Markup(head + " ".join(body.split()))
