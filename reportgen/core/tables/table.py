"""A table of results, and its form as TSV."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, TextIO

DIGITS = 6
# A spreadsheet runs a cell that starts with one of these. Such text gets a leading apostrophe, and so does
# text that starts with an apostrophe, which makes the guard reversible.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\n", "'")


def plain(value: Any) -> Any:
    """`value` as JSON types. Floats keep six significant digits; those that are not finite become None."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float):
        return float(f"{value:.{DIGITS}g}") + 0.0 if math.isfinite(value) else None
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value


def _cell(value: Any) -> str:
    if isinstance(value, str):
        text = value.replace("\r", "\n")  # only some versions of csv would quote a carriage return
        return f"'{text}" if text.lstrip(" ").startswith(FORMULA_STARTS) else text
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else repr(value)


def write_tsv(stream: TextIO, rows: Iterable[Iterable[Any]]) -> None:
    """Write rows of text, numbers, booleans and None as they come. Numbers are written in full."""
    writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
    writer.writerows([_cell(v.item() if hasattr(v, "item") else v) for v in row] for row in rows)


@dataclass(frozen=True)
class Table:
    """Named columns of text, numbers, booleans or None. As a collection it holds a record for each row."""

    columns: list[str]
    rows: list[list[Any]]

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self.records()

    @classmethod
    def from_columns(cls, columns: Mapping[str, Any]) -> "Table":
        """From lists or arrays of one length."""
        return cls(list(columns), [list(row) for row in zip(*map(plain, columns.values()), strict=True)])

    @classmethod
    def from_records(cls, records: Iterable[Mapping[str, Any]]) -> "Table":
        """From one mapping per row; a key that a row lacks is None there."""
        listed = list(records)
        columns = list(dict.fromkeys(key for record in listed for key in record))
        return cls(columns, [[plain(record.get(key)) for key in columns] for record in listed])

    def records(self) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.columns, row)) for row in self.rows)

    def column(self, name: str) -> list[Any]:
        index = self.columns.index(name)
        return [row[index] for row in self.rows]

    def where(self, **wanted: Any) -> "Table":
        """The rows whose named columns have these values."""
        tests = [(self.columns.index(name), value) for name, value in wanted.items()]
        return Table(self.columns, [row for row in self.rows if all(row[i] == value for i, value in tests)])

    def types(self) -> list[str]:
        """Per column `text`, `flag` or `number`: what `from_tsv` needs to restore the values."""
        found = [{type(row[i]) for row in self.rows} for i in range(len(self.columns))]
        return ["text" if str in kinds else "flag" if bool in kinds else "number" for kinds in found]

    def to_tsv(self) -> str:
        stream = io.StringIO()
        write_tsv(stream, [self.columns, *self.rows])
        return stream.getvalue()

    @classmethod
    def from_tsv(cls, text: str, types: Sequence[str]) -> "Table":
        """The inverse of `to_tsv`, but that empty text is never None, and a line break is always LF."""
        header, *rows = csv.reader(io.StringIO(text, newline=""), delimiter="\t")
        parsers = [_PARSERS[kind] for kind in types]
        for number, row in enumerate(rows, 1):
            if len(row) != len(parsers):
                raise ValueError(f"row {number} does not have {len(parsers)} cells")
        parsed = [[parse(cell) for parse, cell in zip(parsers, row)] for row in rows]
        return cls([name.removeprefix("'") for name in header], parsed)


_PARSERS: dict[str, Any] = {
    "text": lambda cell: cell.removeprefix("'"),
    "flag": {"yes": True, "no": False, "": None}.__getitem__,
    "number": lambda cell: None if not cell else int(cell) if cell.lstrip("-").isdigit() else float(cell),
}
