"""The syntax of CIF: one category of a file, cut into values for all rows at once."""

import re

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.files import MIB
from reportgen.structure.io.records import MAX_ATOMS, TRUNCATED, characters, check_atom_count, windows

MAX_WIDTH = 32  # of a value that is read as a column
MAX_PHRASES = 500_000  # in one category
_BLOCK = 4 * MIB
_MAX_VALUES = 30 * MAX_ATOMS
# What white space does not end: a comment, a quoted value, and a text field between semicolons.
_LONG_TOKEN = re.compile(rb"""#.*|'(.*?)'(?=\s)|"(.*?)"(?=\s)|(?<=\n);((?s:.*?))\n;|(;\S*)""")
_BEFORE_TAG = re.compile(rb"(?:\n|loop_[ \t])[ \t]*\Z")
_OPENS = np.zeros(256, bool)
_OPENS[list(b"#'\";")] = True


class Category:
    """The items of one category, as a loop or as single values. One that the file lacks has no rows."""

    def __init__(self, content: bytes, name: str) -> None:
        """`content` starts with a line end, and ends with one and `MAX_WIDTH` blanks."""
        self.content, self.name = content, name
        self.items: dict[str, int] = {}
        self.starts = self.ends = np.zeros((0, 0), np.int32)
        prefix = f"_{name}.".encode()
        # The first tag follows a line end or `loop_`. Elsewhere it is only mentioned, in some text.
        tags = (found.start() for found in re.finditer(re.escape(prefix), content))
        self.start = self.end = next(
            (at for at in tags if _BEFORE_TAG.search(content, max(at - 40, 0), at)), 0
        )
        if self.start:
            following = re.compile(rb"\n[ \t]*(?:_(?!%b)|loop_|data_)" % re.escape(prefix[1:]))
            found = following.search(content, self.start)
            self.end = found.start() + 1 if found else len(content) - MAX_WIDTH
            self._read(prefix)

    def __len__(self) -> int:
        return len(self.starts)

    def line_at(self, offset: int) -> int:
        return self.content.count(b"\n", 0, offset)

    def _read(self, prefix: bytes) -> None:
        starts, ends = self._tokens()
        width = 1
        while width < len(starts) and self.content.startswith(prefix, starts[width]):
            width += 1
        if width == 1:  # single values: each follows its tag
            tags, values, width = slice(0, None, 2), slice(1, None, 2), (len(starts) + 1) // 2
        else:
            tags, values = slice(width), slice(width, None)
        for index, (start, end) in enumerate(zip(starts[tags].tolist(), ends[tags].tolist())):
            self.items[self.content[start + len(prefix) : end].decode("latin-1").lower()] = index
        if len(starts[values]) % width:
            cause = f"the _{self.name} table is truncated or damaged: its values do not fill whole rows"
            raise InputError(cause, TRUNCATED, line=self._first_uneven_line(starts[values][::width]))
        self.starts, self.ends = starts[values].reshape(-1, width), ends[values].reshape(-1, width)

    def _first_uneven_line(self, rows: np.ndarray) -> int:
        """The line of the first row that does not end where a line does."""
        displaced = np.append(np.frombuffer(self.content, np.uint8)[rows[1:] - 1] != 10, True)
        return self.line_at(int(rows[np.argmax(displaced)]))

    def _tokens(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each value starts and ends, without its quotes."""
        letters = np.frombuffer(self.content, np.uint8)
        blocks, count = [], 0
        for start in range(self.start - 1, self.end - 1, _BLOCK):
            solid = letters[start : min(start + _BLOCK + 1, self.end)] > 32
            blocks.append(np.flatnonzero(solid[1:] != solid[:-1]).astype(np.int32) + np.int32(start + 1))
            count += len(blocks[-1]) // 2
            check_atom_count(count * MAX_ATOMS // _MAX_VALUES)
        edges = np.concatenate(blocks)
        starts, ends = edges[::2], edges[1::2]
        special = np.flatnonzero(_OPENS.take(letters.take(starts)))
        first, last = letters[starts[special]], letters[ends[special] - 1]
        closed = (first == last) & ((first == 34) | (first == 39)) & (ends[special] - starts[special] > 1)
        if len(special) - np.count_nonzero(closed) > MAX_PHRASES:
            raise InputError(
                f"_{self.name} has more than the limit of {MAX_PHRASES:,} comments and quoted phrases"
            )
        kept, reached = np.ones(len(starts), bool), 0
        for token in special[~closed].tolist():
            if token < reached:
                continue
            match = _LONG_TOKEN.match(self.content, starts[token], self.end)
            if not match:
                cause = f"a quoted value in _{self.name} is truncated or never closed"
                raise InputError(cause, TRUNCATED, line=self.line_at(int(starts[token])))
            reached = token + int(np.searchsorted(starts[token : token + len(match[0])], match.end()))
            kept[token + bool(match.lastindex) : reached] = False
            starts[token], ends[token] = match.span(match.lastindex or 0)
        starts[special[closed]] += 1
        ends[special[closed]] -= 1
        last_kept = len(kept) - int(np.argmax(kept[::-1]))
        return (
            (starts[:last_kept], ends[:last_kept]) if kept[:last_kept].all() else (starts[kept], ends[kept])
        )

    def column(self, *items: str) -> np.ndarray:
        """The first of these items that has any value, as short strings; `.` and `?` are empty."""
        for item in items:
            if item in self.items and len(self):
                starts = self.starts[:, self.items[item]].astype(np.intp)
                lengths = self.ends[:, self.items[item]] - starts
                if (longest := int(lengths.max())) > MAX_WIDTH:
                    cause = (
                        f"a value of _{self.name}.{item} is longer than the limit of {MAX_WIDTH} characters"
                    )
                    raise InputError(cause, "Shorten it", line=self.line_at(int(starts[np.argmax(lengths)])))
                values = windows(self.content, starts, 8 * (max(longest - 1, 0) // 8 + 1))
                first = characters(values)[:, 0]
                lengths -= (lengths == 1) & ((first == 46) | (first == 63))
                if lengths.any():
                    characters(values)[:] &= _KEEP[:, : values.itemsize].take(lengths, axis=0)
                    return values
        return np.zeros(len(self), "S8")

    def values(self, item: str) -> list[bytes]:
        """An item's values, of any length."""
        if item not in self.items:
            return [b""] * len(self)
        index = self.items[item]
        return [self.content[a:b].strip() for a, b in zip(self.starts[:, index], self.ends[:, index])]


_KEEP = np.tri(MAX_WIDTH + 1, MAX_WIDTH, -1, np.uint8) * np.uint8(255)
