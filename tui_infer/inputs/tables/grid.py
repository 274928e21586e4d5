"""Cells as places in one buffer of UTF-8, so that a column costs nothing until it is asked for."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tui_infer.core.arrays import Integers, Mask
from tui_infer.inputs.tables.limits import MOST_BYTES, MOST_CELLS, MOST_ROWS, check_size

Places = NDArray[np.int32]

UNIT = "\x1f"  # ASCII's own separator, for cells that may hold any other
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

    def windows(self, width: int) -> NDArray[np.uint8]:
        """A row of `width` bytes from the start of each cell, running on past its end."""
        buffer = self.buffer.ljust(width)
        last = len(buffer) - width
        every = np.ndarray(last + 1, f"V{width}", buffer, strides=1)
        chosen = every[np.minimum(self.starts, last)]
        for row in np.flatnonzero(self.starts > last):
            chosen[row] = buffer[self.starts[row] :].ljust(width)
        return chosen.view(np.uint8).reshape(-1, width)

    def packed(self) -> NDArray[np.bytes_] | None:
        """The cells as strings of one width, unless a long one would make that wasteful."""
        lengths = self.ends - self.starts
        width = int(lengths.max(initial=1))
        if width > _WIDEST_PACKED:
            return None
        letters = self.windows(width)
        letters *= np.arange(width, dtype=np.uint8) < lengths.astype(np.uint8)[:, None]
        return letters.view(f"S{width}").ravel()

    def distinct(self) -> tuple[list[str], Integers]:
        """The different texts, and which of them each cell holds."""
        packed = self.packed()
        if packed is None:
            seen: dict[str, int] = {}
            codes = np.array([seen.setdefault(text, len(seen)) for text in self.texts()])
            return list(seen), codes
        keys = packed.astype("S8").view(np.uint64) if packed.itemsize <= 8 else packed  # integers sort faster
        kinds = np.unique(keys[:1000])  # a factor usually shows all its levels early, which saves sorting it
        codes = np.searchsorted(kinds[:-1], keys)
        if not np.array_equal(kinds[codes], keys):
            kinds, codes = np.unique(keys, return_inverse=True)
        return [text.decode() for text in kinds.view(f"S{kinds.itemsize}").tolist()], codes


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
    def of_rows(cls, rows: Iterable[Iterable[str]]) -> Self:
        lines = (UNIT.join(row).replace("\n", " ") + "\n" for row in rows)
        buffer = io.BytesIO()
        while block := "".join(islice(lines, 1000)):
            buffer.write(block.encode())
            check_size(buffer.tell(), MOST_BYTES, "bytes")
        return cls.split(buffer.getvalue(), UNIT)

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, rows: slice | Mask) -> Self:
        return replace(self, firsts=self.firsts[rows], widths=self.widths[rows], lines=self.lines[rows])

    def row(self, index: int) -> list[str]:
        marks = self.marks[self.firsts[index] : self.firsts[index] + self.widths[index] + 1]
        return Cells(self.buffer, marks[:-1] + 1, marks[1:]).texts()

    def cells(self, column: int) -> Cells:
        """A column, empty in the rows that are too short to reach it."""
        if self._stride and column < self._stride:
            marks = self.marks[self.firsts[0] + column : self.firsts[-1] + column + 2]
            return Cells(self.buffer, marks[:: self._stride][: len(self)] + 1, marks[1 :: self._stride].copy())
        places = self.firsts + np.minimum(column, self.widths - 1)
        ends = self.marks[places + 1]
        return Cells(self.buffer, np.where(column < self.widths, self.marks[places] + 1, ends), ends)

    @cached_property
    def _stride(self) -> int:
        """The rows' width if they all have the same and follow one another, and otherwise 0."""
        width = int(self.widths.max(initial=0))
        return width if (self.widths == width).all() and (np.diff(self.firsts) == width).all() else 0

    def without_empty_rows(self) -> Self:
        starts, ends = self.marks[self.firsts] + 1, self.marks[self.firsts + self.widths]
        filled = ends - starts >= self.widths
        letters = np.frombuffer(self.buffer, np.uint8)
        blank = np.zeros(256, bool)
        blank[list(b" \t,;\n\x1f")] = True
        doubtful = np.flatnonzero(filled & blank.take(letters.take(starts)))
        for row in doubtful[blank[letters[ends[doubtful] - 1]]]:
            filled[row] = bool(self.buffer[starts[row] : ends[row]].strip(b" \t,;\x1f"))
        return self if filled.all() else self[filled]
