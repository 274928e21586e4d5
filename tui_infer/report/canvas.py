"""From a mark's segments, in the unit square, to the characters that show them.

The square runs between the centres of the corner cells, so that dots, whole characters and ticks all agree.
"""

import numpy as np
from numpy.typing import NDArray

from tui_infer.core.arrays import Array
from tui_infer.report.pens import BEADS, FINE, HEAVY, RULE, SERIES, SOLID, THICK, Pen
from tui_infer.report.plot import Contours, Curve, Histogram, HLine, Intervals, Mark, Spikes

Codes = NDArray[np.int64]  # a code point for each cell, by column and then by row from the bottom; 0 if it is empty

_BRAILLE = 0x2800
_BITS = np.array([[0x40, 0x04, 0x02, 0x01], [0x80, 0x20, 0x10, 0x08]])  # of a cell's dots, by column and row
_BEAD_BITS = np.array([_BITS[:, row : row + 2].sum() for row in range(3)])


class Canvas:
    def __init__(self, columns: int, rows: int) -> None:
        self._size = columns, rows
        self._beneath = np.zeros(self._size, dtype=np.int64)  # the braille that later lines join, and do not erase

    def stroke(self, mark: Mark, segments: Array, pen: Pen) -> Codes:
        dots = _dots(_clipped(segments), self._size)
        if pen.marker == RULE:
            dots[:, 1] = False
        cells = np.asarray(dots.any(axis=(1, 3)))
        if isinstance(mark, Curve | Contours) and pen.marker not in SOLID:
            cells = _dotted(cells, SERIES.index(pen.style))
        codes = np.where(cells, _BRAILLE + self._braille(mark, dots, pen) if pen.marker in FINE else ord(pen.marker), 0)
        _refine(codes, dots, mark, pen)
        if isinstance(mark, Intervals):
            self._add_arrows(codes, segments, int(mark.vertical))
        return codes

    def _braille(self, mark: Mark, dots: NDArray[np.bool_], pen: Pen) -> Codes:
        if pen.marker == BEADS:
            return _BEAD_BITS[_bead_rows(dots)]
        if pen.marker == THICK and isinstance(mark, Spikes):
            dots = dots | dots[:, ::-1]
        bits: Codes = (dots * _BITS[:, None]).sum(axis=(1, 3)) | self._beneath
        if not isinstance(mark, Histogram | Intervals):  # a curve must cut through these to be seen
            self._beneath = bits
        return bits

    def _add_arrows(self, codes: Codes, segments: Array, along: int) -> None:
        for beyond, edge, arrow in ((segments[along] < 0, 0, "<v"), (segments[along + 2] > 1, 1, ">^")):
            ends = segments[:, beyond]
            ends[along::2] = edge
            codes[_dots(_clipped(ends), self._size).any(axis=(1, 3))] = ord(arrow[along])


def _refine(codes: Codes, dots: NDArray[np.bool_], mark: Mark, pen: Pen) -> None:
    """Use a smaller character where a whole one would mislead."""
    cells = codes > 0
    if isinstance(mark, Spikes) and pen.marker not in FINE:  # next to nothing would look like something
        codes[cells & (cells.sum(axis=1, keepdims=True) == 1)] = ord(".")
    if isinstance(mark, HLine) and pen.marker == "-":  # a line at 0.95 would seem to run from the tick at 1
        codes[dots[..., 0].any(axis=1)] = ord("_")
    if pen.marker == HEAVY:  # an interval that just misses a line would seem to cross it
        codes[cells & ~dots[..., 2:].any(axis=(1, 3))] = ord("╻")
        codes[cells & ~dots[..., :2].any(axis=(1, 3))] = ord("╹")


def _dotted(cells: NDArray[np.bool_], phase: int) -> NDArray[np.bool_]:
    """Every other cell along each row, so that a curve beneath shows through, but some cell of every crossing."""
    beside = np.pad(cells, [(1, 1), (0, 0)])
    kept: NDArray[np.bool_] = ~(beside[:-2] | beside[2:])
    kept[phase % 2 :: 2] = True
    return cells & kept


def _bead_rows(dots: NDArray[np.bool_]) -> Codes:
    """In each cell, the lower of the two rows of dots that are nearest to the middle of the curve."""
    counts = dots.sum(axis=1)
    middle: Array = counts @ np.linspace(0, 2, 4) / np.maximum(counts.sum(axis=2), 1)
    return np.rint(middle).astype(np.int64)


def _clipped(segments: Array) -> Array:
    """The parts of the segments that lie in the unit square, by Liang and Barsky's method."""
    start, change = segments[:2], segments[2:] - segments[:2]
    to_low, to_high = (-1e-9 - start) / change, (1 + 1e-9 - start) / change
    enter = np.fmax(np.fmin(to_low, to_high).max(axis=0), 0)
    leave = np.fmin(np.fmax(to_low, to_high).min(axis=0), 1)
    return np.vstack([start + enter * change, start + leave * change])[:, enter <= leave]


def _dots(segments: Array, size: tuple[int, int]) -> NDArray[np.bool_]:
    """Whether the segments pass through each dot: by column, dot across, row and dot up."""
    cells, fineness = np.array([*size, *size])[:, None], np.array([*_BITS.shape] * 2)[:, None]
    shape = tuple((cells * fineness).ravel())
    ends = ((np.clip(segments, 0, 1) * (cells - 1) + 0.5) * fineness + 1e-9).astype(int)
    ends = np.array(np.unravel_index(np.unique(np.ravel_multi_index(ends, shape)), shape))
    start, change = ends[:2], ends[2:] - ends[:2]
    steps = np.abs(change).max(axis=0)
    owner = np.repeat(np.arange(steps.size), steps + 1)
    share = (np.arange(owner.size) - (np.cumsum(steps + 1) - steps - 1)[owner]) / np.maximum(steps, 1)[owner]
    dots = np.zeros(shape[:2], dtype=bool)
    dots[*np.rint(start[:, owner] + share * change[:, owner]).astype(int)] = True
    return dots.reshape(size[0], 2, size[1], 4)
