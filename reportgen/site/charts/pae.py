"""A predictor's expected error between every two stretches of an interface's residues."""

from bisect import bisect
from itertools import groupby

from reportgen.core.tables.table import Table
from reportgen.site.plots import Axis, Mark, Plot, Point, box

BOUNDS = (5, 10, 20)  # Å; a block past the last is left blank
BANDS = {"c1": "under 5 Å", "c1 faint": "5 to 10", "c1 band": "10 to 20"}


def plot(blocks: Table, receptor_residues: int, chains: str) -> Plot:
    """A row of `blocks` has its `first_residue`, its `last_residue`, and the `mean_pae` against each row."""
    edges = [first - 1 for first in blocks.column("first_residue")] + blocks.column("last_residue")[-1:]
    boxes: list[list[list[Point]]] = [[] for _ in range(len(BOUNDS) + 1)]
    for row, means in enumerate(blocks.column("mean_pae")):
        column = 0
        for band, run in groupby(bisect(BOUNDS, int(mean)) for mean in means.split()):
            start, column = column, column + len(list(run))
            boxes[band].append(box(edges[start], edges[column], edges[row], edges[row + 1]))
    marks = [Mark("area", found, style) for style, found in zip(BANDS, boxes)]
    end, divide = edges[-1], receptor_residues
    marks.append(Mark("line", [[(divide, 0), (divide, end)], [(0, divide), (end, divide)]], "c8", width=1))
    order = " then ".join(chains.split(":"))
    across = Axis.around([], f"Residue placed ({order})", (0, end), whole=True)
    down = across._replace(low=end, high=0, title=f"Residue aligned on ({order})")
    legend = [Mark("area", [], style, text) for style, text in BANDS.items()]
    legend.append(Mark("area", [], "c7 hollow", "20 or more"))
    return Plot(
        "graph", f"Predicted aligned error of chains {order}", across, down, marks, legend, style="square"
    )
