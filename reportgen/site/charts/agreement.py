"""Measured against estimated values, a dot each, with the cuts that make a call of either."""

from reportgen.core.tables.table import Table
from reportgen.site.plots import Axis, Mark, Plot


def plot(table: Table, x: str, y: str, xlabel: str, ylabel: str, x_cut: float, y_cut: float) -> Plot:
    points = list(zip(table.column(x), table.column(y)))
    across, up = (
        Axis.around([x_cut, *table.column(x)], xlabel),
        Axis.around([y_cut, *table.column(y)], ylabel),
    )
    start, end = max(across.low, up.low), min(across.high, up.high)
    equal = Mark("line", [[(start, start), (end, end)]], "c7", "estimate equals measurement")
    cuts = Mark(
        "line",
        [[(x_cut, up.low), (x_cut, up.high)], [(across.low, y_cut), (across.high, y_cut)]],
        "guide",
        "cuts for a hot spot",
    )
    dots = Mark("dots", [points], "c1", width=5 if len(points) > 100 else 8)
    return Plot("graph", f"{ylabel} against {xlabel}", across, up, [cuts, equal, dots], [equal, cuts])
