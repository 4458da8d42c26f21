"""A named row for each record: a dot or a bar, with its uncertainty."""

from collections.abc import Mapping, Sequence
from typing import Any

from reportgen.core.tables.table import Table
from reportgen.site import numbers
from reportgen.site.plots import Axis, Mark, Plot, box

BAR = 0.28  # half of a bar's height, in rows


def plot(
    table: Table,
    label: str | Sequence[str],
    value: str,
    xlabel: str,
    error: str | None = None,
    low: str | None = None,
    high: str | None = None,
    reference: float | None = None,
    bars: bool = False,
    digits: int = 3,
    strong: tuple[str, Any] | None = None,
) -> Plot:
    """Whiskers are ± `error`, or run from `low` to `high`. `strong` is a column and the value to stress."""

    def whisker(row: Mapping[str, Any]) -> tuple[float, float]:
        if low and high and None not in (row[low], row[high]):
            return row[low], row[high]
        spread = (row[error] or 0) if error else 0
        return row[value] - spread, row[value] + spread

    rows = [row for row in table.records() if row[value] is not None]
    marks = []
    if reference is not None:
        marks.append(Mark("line", [[(reference, -0.5), (reference, len(rows) - 0.5)]], "guide"))
    for k, row in enumerate(rows):
        colour = "c7" if strong and row[strong[0]] != strong[1] else "c1"
        start, end = whisker(row)
        if bars:
            marks.append(
                Mark("area", [box(0, row[value], k - BAR, k + BAR)], "c2" if row[value] < 0 else colour)
            )
        if start < end:
            marks.append(Mark("line", [[(start, k), (end, k)]], "c8" if bars else colour))
        if not bars:
            marks.append(Mark("dots", [[(row[value], k)]], colour, width=9))
    across = Axis.around((point[0] for mark in marks for point in mark.strokes[0]), xlabel)
    down = Axis.of_names([numbers.label(row, label) for row in rows], down=True)
    return Plot(
        "rows", xlabel, across, down, marks, row_values=[numbers.number(row[value], digits) for row in rows]
    )
