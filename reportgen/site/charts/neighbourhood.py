"""A set of proteins and its strongest outside partners."""

from collections.abc import Mapping
from typing import Any

from reportgen.site.plots import Axis, Mark, Plot

LONGEST_LABEL = 11
MOST_NAMED = 3  # members; the names of more would run into each other


def _shortened(label: str) -> str:
    return label if len(label) <= LONGEST_LABEL else f"{label[: LONGEST_LABEL - 1]}…"


def plot(picture: Mapping[str, Any], description: str) -> Plot:
    """`picture` has `nodes` and `edges`, placed on a square from −100 to 100 whose y runs downwards."""
    nodes = picture["nodes"]
    size = sum(node["member"] for node in nodes)
    widest = 4.5 * min(1, (3 / size) ** 1.3)
    marks = [
        Mark(
            "line",
            [[nodes[edge["start"]]["at"], nodes[edge["end"]]["at"]]],
            "c1" if edge["end"] < size else "c7 faint",
            width=round(0.3 + widest * edge["share"], 1),
        )
        for edge in sorted(picture["edges"], key=lambda edge: edge["end"] < size)
    ]
    for node in nodes:
        (x, y), label = node["at"], _shortened(node["label"])
        beside = y + (15 if y >= 0 else -15)
        if not node["member"]:
            marks += [Mark("dots", [[(x, y)]], "c7", width=8), Mark("dots", [[(x, y)]], "paper", width=6)]
            marks.append(Mark("text", [[(x, beside)]], "", label))
            continue
        marks.append(Mark("dots", [[(x, y)]], "c1", node["label"], width=12 if size <= 12 else 7))
        if size > MOST_NAMED:
            continue
        # A member's name runs outwards, clear of its neighbour's.
        shift, anchor = (-16, "start") if x > 0 else (16, "end") if x < 0 else (0, "")
        marks.append(Mark("text", [[(x + shift, beside)]], f"strong {anchor}", label))
    return Plot("picture", description, Axis(-108, 108), Axis(108, -108), marks)
