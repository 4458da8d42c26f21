"""One face of an interface that is opened like a book: a tile per residue, coloured by its estimate."""

from collections.abc import Mapping, Sequence
from typing import Any

from reportgen.site.numbers import number
from reportgen.site.plots import Axis, Mark, Plot, box
from reportgen.structure.parameters import AMINO_ACIDS, LETTERS

HALF_TILE = 0.46
WEAK, FAIR = 0.5, 1.0  # kcal/mol
LEGEND = {
    "heat3": "hot spot",
    "heat2": f"ΔΔG from {FAIR:g}",
    "heat1": f"from {WEAK:g}",
    "heat0": "less",
    "c7 hollow": "no estimate",
}
LETTER_OF = dict(zip(AMINO_ACIDS, LETTERS))
Residue = Mapping[str, Any]


def _style(residue: Residue) -> str:
    if residue["ddg"] is None:
        return "c7 hollow"
    return "heat3" if residue["hot_spot"] else f"heat{(residue['ddg'] >= WEAK) + (residue['ddg'] >= FAIR)}"


def plot(residues: Sequence[Residue], side: str) -> Plot:
    """`residues` are both sides' rows of the table `residues`. A tile links to `#residue-K`, by its row."""
    marks = []
    for index, residue in enumerate(residues):
        if residue["side"] == side:
            column, row = residue["face_column"], residue["face_row"]
            tile = box(column - HALF_TILE, column + HALF_TILE, row - HALF_TILE, row + HALF_TILE)
            estimate = "" if residue["ddg"] is None else f": ΔΔG {number(residue['ddg'], 1)} kcal/mol"
            short = LETTER_OF.get(residue["residue"], "X") + residue["number"] + residue["insertion"]
            marks.append(
                Mark("area", [tile], _style(residue), residue["label"] + estimate, link=f"#residue-{index}")
            )
            marks.append(Mark("text", [[(column, row)]], "strong" if residue["hot_spot"] else "", short))
    # Both faces span the same cells, and the ligand's is turned over, as the right-hand page of a book is.
    columns, rows = ([residue[name] for residue in residues] for name in ("face_column", "face_row"))
    left, right = min(columns) - 0.5, max(columns) + 0.5
    x = Axis(left, right) if side == "receptor" else Axis(right, left)
    used = set(map(_style, residues))
    legend = [Mark("area", [], style, text) for style, text in LEGEND.items() if style in used]
    shown = legend if side == "receptor" and used != {"c7 hollow"} else []
    return Plot("tiles", f"The {side}'s face", x, Axis(min(rows) - 0.5, max(rows) + 0.5), marks, shown)
