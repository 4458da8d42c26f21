"""Worked examples: one function per method page, small enough to follow on paper.

Each calls the code that the page shows and returns its steps. No result is typed in.
"""

from typing import NamedTuple

from reportgen.core.tables.table import Table


class Step(NamedTuple):
    """A sentence or two on what is done, and the numbers that come out."""

    text: str
    table: Table
