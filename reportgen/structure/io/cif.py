"""The syntax of CIF 1.1: data blocks of tags and values, alone or in loops.

Nearly all of a file is bare values between white space. The rest (tags, keywords, comments, quoted values and
text fields) each hold one of the characters `_ # ' " ;`, so `read_blocks` visits only the words that do. It
notes where each loop lies, and rewrites the text in place so that every value is one bare word. A loop is
split into its words only if it is asked for.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from reportgen.core.errors import InputError
from reportgen.core.files import MIB
from reportgen.structure.io.records import TRUNCATED
from reportgen.structure.limits import MAX_ATOMS, check_atom_count

MAX_WIDTH = 64  # of a value that is read as a column
MAX_MARKS = 5_000_000
VALUES_PER_ATOM = 30  # at most
CHUNK = 4 * MIB
_TOKEN = re.compile(
    rb"""
      (?P<tag> _\S+ )
    | (?P<comment> \#.* )
    | (?P<quoted> '.*?'(?=\s) | ".*?"(?=\s) )    # a quote closes only before white space
    | (?P<text> ^;(?s:.*?)\n; )
    | (?P<unclosed> ['"].* | ^;.* )
    | (?P<loop> loop_(?=\s) )
    | (?P<stop> stop_(?=\s) )
    | (?P<block> data_\S* | global_(?=\s) )
    | (?P<frame> save_\S* )
    | (?P<bare> \S+ )
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_MARKS = bytes.maketrans(b"#'\";\t\n\r\f\v", b"____     ")
_FILLER = b"\x7f"  # stands for white space inside a value
_FILL = bytes.maketrans(b" \t\n", _FILLER * 3)


@dataclass
class Loop:
    """Tags, and the span of the text that holds their values. A lone tag and its value make one too."""

    original: bytes = field(repr=False)
    text: bytearray = field(repr=False)
    tags: list[str]
    start: int
    end: int = 0
    unclosed: int | None = None  # where a quote opens that nothing closes

    def line_at(self, offset: int) -> int:
        return self.original.count(b"\n", 0, offset)

    @cached_property
    def spans(self) -> np.ndarray:
        """Where each value starts and ends: (rows × tags × 2)."""
        category = self.tags[0].partition(".")[0]
        if self.unclosed is not None:
            cause = f"a quoted value in {category} is truncated or never closed"
            raise InputError(cause, TRUNCATED, line=self.line_at(self.unclosed))
        spans = self._words()
        if len(spans) % len(self.tags):
            cause = f"the {category} table is truncated or damaged: its values do not fill whole rows"
            raise InputError(cause, TRUNCATED, line=self._first_uneven_line(spans[:: len(self.tags), 0]))
        return spans.reshape(-1, len(self.tags), 2)

    def _words(self) -> np.ndarray:
        """A word starts or ends wherever white space meets another character."""
        letters, edges, count = np.frombuffer(self.text, np.uint8), [np.zeros(0, np.int32)], 0
        for start in range(self.start, self.end - 1, CHUNK):
            solid = letters[start : min(start + CHUNK + 1, self.end)] > ord(" ")
            edges.append(np.flatnonzero(solid[1:] != solid[:-1]).astype(np.int32) + (start + 1))
            count += len(edges[-1]) // 2
            check_atom_count(count // VALUES_PER_ATOM)
        return np.concatenate(edges).reshape(-1, 2)

    def _first_uneven_line(self, row_starts: np.ndarray) -> int:
        """The line of the first row that does not end where a line does."""
        next_is_displaced = np.frombuffer(self.original, np.uint8)[row_starts[1:] - 1] != ord("\n")
        return self.line_at(int(row_starts[np.argmax(np.append(next_is_displaced, True))]))

    def column(self, tag: str) -> np.ndarray:
        """A tag's values as short byte strings. `.` and `?` are empty."""
        starts, ends = self.spans[:, self.tags.index(tag)].T.astype(np.intp, order="C")
        lengths = ends - starts
        width = int(lengths.max(initial=1))
        if width > MAX_WIDTH:
            cause = f"a value of {tag} is longer than the limit of {MAX_WIDTH} characters"
            raise InputError(cause, "Shorten it", line=self.line_at(int(starts[np.argmax(lengths)])))
        text = np.frombuffer(self.text, np.uint8)
        first = text[starts]
        lengths[(lengths == 1) & ((first == ord(".")) | (first == ord("?")))] = 0
        letters = np.column_stack([text[k:].take(starts) * (k < lengths) for k in range(width)])
        letters[letters == ord(_FILLER)] = ord(" ")
        return letters.view(f"S{width}")[:, 0]

    def values(self, tag: str) -> list[str]:
        """A tag's values as text of any length, on one line each."""
        spans = self.spans[:, self.tags.index(tag)].tolist()
        return [self.text[start:end].replace(_FILLER, b" ").strip().decode() for start, end in spans]


Block = dict[str, Loop]  # by tag, in lower case


class Table:
    """The items of one category of a block. One that the block lacks has no rows."""

    def __init__(self, block: Block, category: str) -> None:
        self.prefix = f"_{category}."
        self.loops = {tag: loop for tag, loop in block.items() if tag.startswith(self.prefix)}
        sizes = {len(loop.spans) for loop in self.loops.values()}
        if len(sizes) > 1:
            cause = f"the _{category} table is truncated or damaged: its items differ in length"
            raise InputError(cause, TRUNCATED)
        self.size = max(sizes, default=0)
        self._columns: dict[str, np.ndarray] = {}

    def __len__(self) -> int:
        return self.size

    def __contains__(self, item: str) -> bool:
        return self.prefix + item in self.loops

    def column(self, *items: str) -> np.ndarray:
        """The first of these items that has any value; else empty strings."""
        for tag in (self.prefix + item for item in items if item in self):
            if tag not in self._columns:
                self._columns[tag] = self.loops[tag].column(tag)
            if self._columns[tag].view(np.uint8).any():
                return self._columns[tag]
        return np.zeros(len(self), "S1")

    def values(self, item: str) -> list[str]:
        tag = self.prefix + item
        return self.loops[tag].values(tag) if item in self else [""] * len(self)


def read_blocks(content: bytes) -> list[Block]:
    """The data blocks of ASCII text, without their save frames."""
    original = b"".join([b"\n", content, b"\n", b" " * MAX_WIDTH])
    text = bytearray(original)
    blocks: list[Block] = [{}]
    items = blocks[0]
    loop, takes_tags = Loop(original, text, [], 0), False
    for token in _tokens(original):
        kind, (start, end) = token.lastgroup, token.span()
        if kind == "comment":
            text[start:end] = b" " * (end - start)
        elif kind in ("quoted", "text"):
            text[start:end] = _bare(token[0][1 : -2 if kind == "text" else -1], end - start)
        elif kind == "unclosed":
            loop.unclosed = loop.unclosed or start
        elif kind == "tag":
            if not takes_tags or text[loop.start : start].strip():  # the first value ends a loop's tags
                loop.end = start
                loop, takes_tags = Loop(original, text, [], end), False
            loop.tags.append(token[0].decode().lower())
            loop.start, items[loop.tags[-1]] = end, loop
        elif kind != "bare":
            loop.end = start
            loop, takes_tags = Loop(original, text, [], end), kind == "loop"
            if kind == "block":
                blocks.append({})
            if kind in ("block", "frame"):
                items = {} if kind == "frame" and token[0].lower() != b"save_" else blocks[-1]
    loop.end = len(text)
    return [block for block in blocks if block]


def _tokens(text: bytes) -> Iterator[re.Match[bytes]]:
    """The tokens that hold a mark."""
    marks = text.translate(_MARKS)
    if len(marks) > MAX_MARKS and marks.count(b"_") > MAX_MARKS:
        cause = f"has more than the limit of {MAX_MARKS:,} tags, comments and quotes"
        raise InputError(cause, f"Keep only the _atom_site table, of at most {MAX_ATOMS:,} atoms")
    done = 0
    while (mark := marks.find(b"_", done)) >= 0:
        token = _TOKEN.match(text, max(marks.rfind(b" ", done, mark) + 1, done))
        assert token, "the last alternative matches any word"
        yield token
        done = token.end()


def _bare(value: bytes, width: int) -> bytes:
    """A value as one word, with blanks in the place of its delimiters."""
    return (value.strip().translate(_FILL) or b".").ljust(width)
