"""From segments in the unit square to the dots of a grid of cells, each two dots across and four up.

The square runs between the centres of the corner cells, so that dots, whole characters and ticks all agree.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_infer.core.arrays import Array, blocks, ragged

Mask = NDArray[np.bool_]  # by column, and then by row from the bottom
Indices = NDArray[np.int64]
Size = tuple[int, int]  # columns and rows of cells

DOTS = 2, 4
_SLACK = 1e-9  # a value on an edge or a tick stays there, however its arithmetic was rounded


class Trace(NamedTuple):
    """The places that a line passes through, in dots or in cells, and its slope at each."""

    x: Array
    y: Array
    slope: Array


def trace(segments: Array, size: Size, fineness: Size) -> Trace:
    """The thinnest line: one place for each column that a shallow segment crosses, and each row that a steep one does.

    A place is taken only where the middle of the column or row is crossed, so many short segments make no thicker a
    line than one long one.
    """
    x0, y0, x1, y1 = _on_grid(segments, size, fineness)
    slope = np.nan_to_num((y1 - y0) / (x1 - x0))
    steep = abs(slope) > 1
    start, end = np.where(steep, [y0, y1], [x0, x1])
    first = np.ceil(np.minimum(start, end) - 0.5 - 2 * _SLACK)
    counts = (np.floor(np.maximum(start, end) + 0.5) - first).astype(int)
    if not counts.any():  # it is smaller than a dot
        return Trace(x0, y0, slope)
    owner, step = ragged(counts)
    middles = first[owner] + 0.5 + step
    share = np.nan_to_num((middles - start[owner]) / (end - start)[owner]).clip(0, 1)
    return Trace(x0[owner] + share * (x1 - x0)[owner], y0[owner] + share * (y1 - y0)[owner], slope[owner])


def bars(segments: Array, size: Size, upright: bool) -> Mask:
    """The dots of segments that are all upright, or all level."""
    x0, y0, x1, y1 = _on_grid(segments, size, DOTS).astype(int)
    across, up = np.multiply(size, DOTS)
    lane, ends, shape = (x0, (y0, y1), (across, up + 1)) if upright else (y0, (x0, x1), (up, across + 1))
    changes = np.zeros(shape, dtype=int)
    np.add.at(changes, (lane, np.minimum(*ends)), 1)
    np.add.at(changes, (lane, np.maximum(*ends) + 1), -1)
    dots = changes.cumsum(axis=1)[:, :-1] > 0
    return dots if upright else dots.T


def counts_at(points: Array, size: Size, fineness: Size = (1, 1)) -> Indices:
    """How many of the points, which are segments of no length, fall in each cell or dot."""
    across, up = np.multiply(size, fineness)
    counts = np.zeros(across * up, dtype=np.int64)
    for block in blocks(points.shape[1]):
        places = points[:2, block]
        inside = ((places >= -_SLACK) & (places <= 1 + _SLACK)).all(axis=0)
        x, y = _scaled(places, size, fineness).astype(int)
        counts += np.bincount((x * up + y)[inside], minlength=counts.size)
    return counts.reshape(across, up)


def specks(points: Array, size: Size) -> Mask:
    """A dot for each point. One whose dot is taken has the nearest free one in its cell, while any is left."""
    counts = by_cell(counts_at(points, size, DOTS)).reshape(*size, -1)
    places = np.indices(DOTS).reshape(2, -1)
    distances = counts @ abs(places[:, None] - places[..., None]).sum(axis=0)
    order = np.where(counts > 0, -1, distances).argsort(kind="stable").argsort()
    lit = order < counts.sum(axis=2, keepdims=True)
    return lit.reshape(*size, *DOTS).swapaxes(1, 2).reshape(np.multiply(size, DOTS))


def by_cell(dots: Mask | Indices) -> NDArray[Any]:
    """By column, row, dot across and dot up."""
    return dots.reshape(-1, DOTS[0], dots.shape[1] // DOTS[1], DOTS[1]).swapaxes(1, 2)


def touched(dots: Mask) -> Mask:
    """The cells that have any of the dots."""
    return np.asarray(by_cell(dots).any(axis=(2, 3)))


def _on_grid(segments: Array, size: Size, fineness: Size) -> Array:
    return _scaled(_clipped(segments), size, fineness)


def _scaled(places: Array, size: Size, fineness: Size) -> Array:
    """The rows of `places` are x and y by turns."""
    cells, dots = (np.resize(each, len(places))[:, None] for each in (size, fineness))
    return (places.clip(0, 1) * (cells - 1) + 0.5) * dots + _SLACK


def _clipped(segments: Array) -> Array:
    """The parts of the segments that lie in the unit square, by Liang and Barsky's method."""
    start, change = segments[:2], segments[2:] - segments[:2]
    to_low, to_high = (-_SLACK - start) / change, (1 + _SLACK - start) / change
    enter = np.fmax(np.fmin(to_low, to_high).max(axis=0), 0)
    leave = np.fmin(np.fmax(to_low, to_high).min(axis=0), 1)
    return np.vstack([start + enter * change, start + leave * change])[:, enter <= leave]
