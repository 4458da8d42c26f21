"""The forms in which people, Windows, spreadsheets, R and pandas save one table."""

import csv
import gzip
import io
import re


def delimited(rows, separator="\t", **options):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, lineterminator="\n", **options).writerows(rows)
    return stream.getvalue()


def _commas(rows):
    return [
        [cell.replace(".", ",") if re.fullmatch(r"\d+\.\d+", cell) else cell for cell in row] for row in rows
    ]


def _numbered(rows, heading, first):
    return [heading + rows[0], *([str(n), *row] for n, row in enumerate(rows[1:], first))]


# These change no cell and no column, so they suit any table.
SAVED = {
    "plain": delimited,
    "gzip": lambda rows: gzip.compress(delimited(rows).encode()),
    "crlf": lambda rows: delimited(rows).replace("\n", "\r\n"),
    "cr": lambda rows: delimited(rows).replace("\n", "\r"),
    "no last line end": lambda rows: delimited(rows).rstrip("\n"),
    "bom": lambda rows: delimited(rows, ",").encode("utf-8-sig"),
    "utf-16": lambda rows: delimited(rows).encode("utf-16"),
    "utf-16 big-endian, no bom": lambda rows: delimited(rows).encode("utf-16-be"),
    "commas": lambda rows: delimited(rows, ","),
    "semicolons, decimal commas": lambda rows: delimited(_commas(rows), ";"),
    "tabs, decimal commas": lambda rows: delimited(_commas(rows)),
    "commas, quoted decimal commas": lambda rows: delimited(_commas(rows), ","),
    "excel's separator line": lambda rows: "sep=;\n" + delimited(rows, ";"),
    "all quoted": lambda rows: delimited(rows, ",", quoting=csv.QUOTE_ALL),
    "padded cells": lambda rows: delimited([[f" {cell}\xa0" for cell in row] for row in rows]),
    "empty last column": lambda rows: delimited([[*row, ""] for row in rows], ","),
    "empty rows": lambda rows: delimited([*rows[:2], [], ["  "], *rows[2:], [""] * 4, []]),
    "title": lambda rows: delimited([["Screen of March, second pass"], [], *rows]),
    "title filled to the width": lambda rows: delimited([["Table S2 (all of it)", "", ""], *rows], ","),
    "export details": lambda rows: delimited([["Exported by:", "me"], ["On:", "2024-05-01"], [], *rows]),
    "comments": lambda rows: "# one, two; three\n" + delimited(rows) + "# the end\n",
    "latin-1 title": lambda rows: "Donn\xe9es du labo\n\n".encode("latin-1") + delimited(rows).encode(),
    "code fence": lambda rows: f"```tsv\n{delimited(rows)}```\n",
}
# These need a header.
REARRANGED = {
    "header in capitals": lambda rows: delimited([[name.upper() for name in rows[0]], *rows[1:]]),
    "header after a hash": lambda rows: "#" + delimited(rows).lstrip("#"),
    "title above a hashed header": lambda rows: "My export\n\n#" + delimited(rows).lstrip("#"),
    "header repeated": lambda rows: delimited([*rows[:3], rows[0], *rows[3:]]),
    "columns reversed": lambda rows: delimited([row[::-1] for row in rows]),
    "extra column": lambda rows: delimited(
        [[*rows[0], "Remarks"], *([*row, "seen twice"] for row in rows[1:])]
    ),
    "pandas index": lambda rows: delimited(_numbered(rows, [""], 0), ","),
    "pandas index, read and written again": lambda rows: delimited(_numbered(rows, ["Unnamed: 0"], 0), ","),
    "R write.csv": lambda rows: delimited(_numbered(rows, [""], 1), ",", quoting=csv.QUOTE_ALL),
    "R write.table": lambda rows: delimited(_numbered(rows, [], 1), " ", quoting=csv.QUOTE_ALL),
}
FORMS = SAVED | REARRANGED


def table(text):
    """Rows from lines of cells separated by ` | `."""
    return [[cell.strip() for cell in f" {line} ".split(" | ")] for line in text.strip().splitlines()]


def save(folder, content, name="input.txt"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
