"""Cells as places in one buffer of UTF-8, so that a column costs nothing until it is asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from tui_infer.core.arrays import Integers, Mask
from tui_infer.inputs.tables.limits import MOST_CELLS, MOST_ROWS, check_size

Places = NDArray[np.int32]

_UNIT = "\x1f"  # ASCII's own separator, for cells that may hold any other
_BLOCK = 1 << 18  # bytes scanned at a time, to stay in the processor's cache
_WIDEST_PACKED = 40


@dataclass(frozen=True)
class Cells:
    """One column's cells, as spans of the buffer."""

    buffer: bytes
    starts: Places
    ends: Places

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: slice | Integers | Mask) -> "Cells":
        return Cells(self.buffer, self.starts[rows], self.ends[rows])

    def texts(self) -> list[str]:
        spans = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [self.buffer[start:end].decode() for start, end in spans]

    def packed(self) -> NDArray[np.bytes_] | None:
        """The cells as strings of one width, unless a long one would make that wasteful."""
        lengths = self.ends - self.starts
        width = int(lengths.max(initial=1))
        if width > _WIDEST_PACKED:
            return None
        windows = sliding_window_view(np.frombuffer(self.buffer, np.uint8), width)
        last = len(windows) - 1
        letters = windows[np.minimum(self.starts, last)]
        letters *= np.arange(width, dtype=np.uint8) < lengths.astype(np.uint8)[:, None]
        packed = letters.view(f"S{width}").ravel()
        for row in np.flatnonzero(self.starts > last):
            packed[row] = self.buffer[self.starts[row] : self.ends[row]]
        return packed

    def distinct(self) -> tuple[list[str], Integers]:
        """The different texts, and which of them each cell holds."""
        packed = self.packed()
        if packed is None:
            seen: dict[str, int] = {}
            codes = np.array([seen.setdefault(text, len(seen)) for text in self.texts()])
            return list(seen), codes
        if packed.itemsize <= 8:  # whole numbers sort much faster than strings
            keys, codes = np.unique(packed.astype("S8").view(np.uint64), return_inverse=True)
            return [text.decode() for text in keys.view("S8").tolist()], codes
        texts, codes = np.unique(packed, return_inverse=True)
        return [text.decode() for text in texts.tolist()], codes


@dataclass(frozen=True)
class Grid:
    """Rows of cells, not all of one length. Cell k lies between `marks[k]` and `marks[k + 1]`."""

    buffer: bytes
    marks: Places
    firsts: Places  # each row's first cell
    widths: Places
    lines: Places  # each row's line in the file, from 1

    @classmethod
    def split(cls, buffer: bytes, separator: str) -> Self:
        """The grid of text that ends in a new line, in which every separator counts."""
        letters = np.frombuffer(buffer, np.uint8)
        marks, lasts, cells, rows = [np.array([-1], np.int32)], [np.zeros(1, np.int32)], 0, 0
        for start in range(0, len(letters), _BLOCK):
            block = letters[start : start + _BLOCK]
            found = np.flatnonzero((block == ord(separator)) | (block == ord("\n")))
            marks.append((found + start).astype(np.int32))
            lasts.append((np.flatnonzero(block[found] == ord("\n")) + cells + 1).astype(np.int32))
            cells, rows = cells + len(found), rows + len(lasts[-1])
            check_size(rows - 1, MOST_ROWS, "rows")
            check_size(cells, MOST_CELLS, "cells")
        bounds = np.concatenate(lasts)
        return cls(buffer, np.concatenate(marks), bounds[:-1], np.diff(bounds), np.arange(1, rows + 1, dtype=np.int32))

    @classmethod
    def of_rows(cls, rows: Iterable[Sequence[str]]) -> Self:
        lines = (_UNIT.join(row).replace("\n", " ") + "\n" for row in rows)
        blocks = iter(lambda: "".join(islice(lines, 10_000)).encode(errors="replace"), b"")
        return cls.split(b"".join(islice(blocks, MOST_ROWS // 10_000 + 2)), _UNIT)

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, rows: slice | Mask) -> Self:
        return replace(self, firsts=self.firsts[rows], widths=self.widths[rows], lines=self.lines[rows])

    def row(self, index: int) -> list[str]:
        marks = self.marks[self.firsts[index] : self.firsts[index] + self.widths[index] + 1]
        return Cells(self.buffer, marks[:-1] + 1, marks[1:]).texts()

    def cells(self, column: int) -> Cells:
        """A column, empty in the rows that are too short to reach it."""
        places = self.firsts + np.minimum(column, self.widths - 1)
        ends = self.marks[places + 1]
        return Cells(self.buffer, np.where(column < self.widths, self.marks[places] + 1, ends), ends)

    def without_empty_rows(self) -> Self:
        starts, ends = self.marks[self.firsts] + 1, self.marks[self.firsts + self.widths]
        filled = ends - starts >= self.widths
        letters = np.frombuffer(self.buffer, np.uint8)
        blank = np.zeros(256, bool)
        blank[list(b" \t,;\n\x1f")] = True
        for row in np.flatnonzero(filled & blank[letters[starts]] & blank[letters[ends - 1]]):
            filled[row] = bool(self.buffer[starts[row] : ends[row]].strip(b" \t,;\x1f"))
        return self if filled.all() else self[filled]
