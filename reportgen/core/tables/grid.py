"""A block that is a full grid of plain words, as most of a large file is.

Making a string of every cell would take most of the time of reading it. Ids and scores repeat, so cells are
compared where they lie, eight bytes at a time, and a string is made of about one of each kind.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from reportgen.core.files import PathLike
from reportgen.core.tables.sheet import Sheet

# Spaces, quotes and comments have rules of their own, and other characters may need cleaning.
PLAIN = bytes(c for c in range(33, 127) if chr(c) not in '"#`')
LONGEST = 64  # bytes in a cell
MASKS = np.array([(1 << 8 * kept) - 1 for kept in range(9)], dtype="<u8")
MIXER = np.uint64(0x9E3779B97F4A7C15)


class Grid(Sheet):
    def __init__(
        self, path: PathLike, header: list[str], marks: list[str], data: bytes, mark: str, line: int
    ) -> None:
        """`data` holds whole lines. If they are no such grid, or repeat the header, there are no rows."""
        self.path, self.header, self.marks, self.data, self.mark = path, header, marks, data, mark
        self.lines = range(0)
        separator = mark.encode()
        width = data.count(separator, 0, data.find(b"\n")) + 1
        # With the plain characters gone, every line is the same run of separators.
        frame = data.translate(None, PLAIN.replace(separator, b""))
        count = len(frame) // width
        if not count or frame != (separator * (width - 1) + b"\n") * count or 0 < len(header) < width:
            return
        characters = np.frombuffer(data, np.uint8)
        ends = np.flatnonzero((characters == ord(mark)) | (characters == ord("\n")))
        lengths = np.diff(ends, prepend=-1) - 1
        self.offsets, self.lengths = (ends - lengths).reshape(count, width), lengths.reshape(count, width)
        filled = self.lengths if mark == " " else self.lengths[:, 0]
        repeated = header and mark.join(header[:width]).encode() in data
        if filled.all() and lengths.max() <= LONGEST and not repeated:
            self.starts, self.widths = range(0, count * width, width), [width] * count
            self.lines = range(line, line + count)

    @cached_property
    def cells(self) -> list[str]:  # type: ignore[override]
        return self.data.decode().replace("\n", self.mark).split(self.mark)

    def distinct(self, column: int) -> tuple[list[str], NDArray[np.intp]]:
        if column >= self.widths[0]:
            return super().distinct(column)
        offsets, lengths, rows = self.offsets[:, column], self.lengths[:, column], np.arange(len(self))
        # The eight bytes from each position, as one number.
        eights = np.ndarray(len(self.data) + LONGEST, "<u8", self.data + bytes(LONGEST + 7), strides=(1,))
        steps = range(0, max(lengths.max(), 1), 8)
        words = [eights[offsets + step] & MASKS.take(lengths - step, mode="clip") for step in steps]

        # Each row points to the last one with its hash, unless that one differs; then it stands for itself.
        hashes, bits = np.zeros(len(rows), np.uint64), len(rows).bit_length() + 1
        for word in words:
            hashes = (hashes ^ (hashes >> np.uint64(32)) ^ word) * MIXER
        slots = (hashes >> np.uint64(64 - bits)).astype(np.intp)
        last = np.empty(1 << bits, np.intp)
        last[slots] = rows
        like = last[slots]
        like = np.where(np.logical_and.reduce([word == word[like] for word in words]), like, rows)

        chosen = np.flatnonzero(like == rows)
        place = np.empty_like(rows)
        place[chosen] = rows[: len(chosen)]
        packed = np.stack([word[chosen] for word in words], axis=1).view(f"S{8 * len(words)}")
        return b"\n".join(packed.ravel().tolist()).decode().split("\n"), place[like]
