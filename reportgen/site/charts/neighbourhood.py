"""A set of proteins and its strongest outside partners."""

from collections.abc import Mapping
from typing import Any

from reportgen.site.plots import Axis, Mark, Plot

LONGEST_LABEL = 11


def _shortened(label: str) -> str:
    return label if len(label) <= LONGEST_LABEL else f"{label[: LONGEST_LABEL - 1]}…"


def plot(picture: Mapping[str, Any], description: str) -> Plot:
    """`picture` has `nodes` and `edges`, placed on a square from −100 to 100 whose y runs downwards."""
    marks = [
        Mark(
            "line",
            [[edge["from"], edge["to"]]],
            "c1" if edge["inner"] else "c7 faint",
            width=round(0.3 + 4.5 * edge["share"], 1),
        )
        for edge in sorted(picture["edges"], key=lambda edge: edge["inner"])
    ]
    for node in picture["nodes"]:
        (x, y), label = node["at"], _shortened(node["label"])
        beside = y + (15 if y >= 0 else -15)
        if not node["member"]:
            marks += [Mark("dots", [[(x, y)]], "c7", width=8), Mark("dots", [[(x, y)]], "paper", width=6)]
            marks.append(Mark("text", [[(x, beside)]], "", label))
            continue
        marks.append(Mark("dots", [[(x, y)]], "c1", width=12))
        # A member's name runs outwards, clear of its neighbour's.
        shift, anchor = (-16, "start") if x > 0 else (16, "end") if x < 0 else (0, "")
        marks.append(Mark("text", [[(x + shift, beside)]], f"strong {anchor}", label))
    return Plot("picture", description, Axis(-108, 108), Axis(108, -108), marks)
