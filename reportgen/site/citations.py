"""A headline links to the very cell that holds its number. Here the two find each other."""

import re
from collections.abc import Mapping
from typing import Any

from reportgen.core.tables.table import Table

Record = Mapping[str, Any]


def cell_anchor(name: str, table: Table, column: str, wanted: Record) -> str:
    """The id of the cell in this column of the first row that has the `wanted` values."""
    for number, record in enumerate(table.records(), 1):
        if wanted.items() <= record.items():
            return f"cell-{name}-{number}-{table.columns.index(column) + 1}"
    raise LookupError(f"the table '{name}' has no row with {dict(wanted)}")


class CitedCells:
    """The cells of an experiment's tables that this markup links to."""

    def __init__(self, markup: str, tables: Mapping[str, Table]) -> None:
        self.cells: dict[tuple[str, str], list[tuple[str, Record]]] = {}
        for anchor, name, row, column in re.findall(r'#(cell-([^"]+)-(\d+)-(\d+))"', markup):
            table = tables[name]
            record = dict(zip(table.columns, table.rows[int(row) - 1]))
            self.cells.setdefault((name, table.columns[int(column) - 1]), []).append((anchor, record))

    def anchor(self, name: str, column: str, shown: Record) -> str | None:
        """The id for a cell that is being drawn. A page may show only some rows, or further columns."""
        for anchor, record in self.cells.get((name, column), ()):
            if all(shown[key] == record[key] for key in shown.keys() & record.keys()):
                return anchor
        return None
