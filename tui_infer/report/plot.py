"""Plots as data. Every mark comes down to line segments, which `draw` turns into characters.

Values may be missing, infinite or far off. Marks of one kind with the same label share a look and a legend entry.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array, total_of

_FILL_STROKES = 600  # more than the dots across any plot

Limits = tuple[float, float]


def _segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> Array:
    """Four rows, with a column for each segment."""
    return np.array(np.broadcast_arrays(x0, y0, x1, y1), dtype=float).reshape(4, -1)


def _stretches(first: float, last: float, outside: Limits | None) -> list[Limits]:
    """The whole of an area's base, or its tails."""
    if outside is None:
        return [(first, last)]
    low, high = outside
    return [ends for ends in ((first, min(low, last)), (max(high, first), last)) if ends[0] < ends[1]]


def _strokes(first: float, last: float, outside: Limits | None) -> Array:
    """Where to draw the upright strokes that fill an area."""
    return np.hstack([[], *(np.linspace(*ends, _FILL_STROKES) for ends in _stretches(first, last, outside))])


@dataclass(frozen=True)
class Curve:
    """A line through the points, broken at each NaN."""

    x: ArrayLike
    y: ArrayLike
    label: str = ""

    def segments(self) -> Array:
        x, y, _, _ = _segments(self.x, self.y, 0, 0)
        return _segments(x[:-1], y[:-1], x[1:], y[1:])


def steps(x: Array, y: Array, label: str = "", before: float = 1.0, start: float = 0.0) -> Curve:
    """A survivor function, which is `before` from `start` to the first x, and jumps to each y at its x."""
    return Curve(np.repeat(np.append(start, x), 2)[1:], np.repeat(np.append(before, y), 2)[:-1], label)


@dataclass(frozen=True)
class Points:
    """`small` ones are single dots, which are placed more finely. A crowd is always small."""

    x: ArrayLike
    y: ArrayLike
    label: str = ""
    _: KW_ONLY
    small: bool = False

    def segments(self) -> Array:
        return _segments(self.x, self.y, self.x, self.y)


@dataclass(frozen=True)
class Spikes:
    """A line up from zero at each x, as for a discrete law."""

    x: ArrayLike
    y: ArrayLike
    label: str = ""

    def segments(self) -> Array:
        return _segments(self.x, 0, self.x, self.y)


@dataclass(frozen=True)
class Shade:
    """The area between zero and a curve, or only its tails `outside` a pair of limits. `x` increases."""

    x: ArrayLike
    y: ArrayLike
    label: str = ""
    _: KW_ONLY
    outside: Limits | None = None

    def segments(self) -> Array:
        known = _segments(self.x, self.y, 0, 0)
        x, y, _, _ = known[:, np.isfinite(known[0])]
        if not x.size:
            return np.empty((4, 0))
        across = _strokes(x[0], x[-1], self.outside)
        return _segments(across, 0, across, np.interp(across, x, y))

    def outlines(self) -> list[tuple[Array, Array]]:
        """The top of each piece of the area."""
        x, _, _, y = self.segments()
        return list(zip(x.reshape(-1, _FILL_STROKES), y.reshape(-1, _FILL_STROKES), strict=True))


@dataclass(frozen=True)
class Histogram:
    """The density of `values`, so that a density curve can be laid over it. `bins` is a count or the edges.

    Values beyond the edges still count in the total. To shade tails, add the same histogram again with `outside`.
    """

    values: ArrayLike
    label: str = ""
    bins: int | ArrayLike | None = None
    _: KW_ONLY
    outside: Limits | None = None
    frequency: Array | None = None  # how many times each value counts

    def segments(self) -> Array:
        edges, heights = self._bars()
        if not heights.size:
            return np.empty((4, 0))
        across = _strokes(edges[0], edges[-1], self.outside)
        height = heights[np.searchsorted(edges[1:-1], across, side="right")]
        return _segments(across, 0, across, height)[:, height > 0]

    def outlines(self) -> list[tuple[Array, Array]]:
        """The top of each bar, or of as much of it as is in a tail."""
        edges, heights = self._bars()
        return [
            (np.array(ends), np.full(2, height))
            for left, right, height in zip(edges[:-1], edges[1:], heights, strict=True)
            for ends in _stretches(left, right, self.outside)
            if height > 0
        ]

    def _bars(self) -> tuple[Array, Array]:
        values = np.asarray(self.values, dtype=float).ravel()
        finite = values[np.isfinite(values)]
        if not finite.size:
            return np.empty(0), np.empty(0)
        weights = None if self.frequency is None else self.frequency[np.isfinite(values)]
        counts, edges = np.histogram(finite, self._edges(finite), weights=weights)
        return edges, counts / (total_of(~np.isnan(values), self.frequency) * np.diff(edges))

    def _edges(self, values: Array) -> Array:
        if self.bins is not None and not isinstance(self.bins, int):
            return np.asarray(self.bins, dtype=float)
        low, high = values.min(), values.max()
        margin = 0.0 if high > low else abs(low) / 100 or 0.5
        count = self.bins or int(np.clip(2 * values.size ** (1 / 3), 5, 36))
        return np.unique(np.linspace(low - margin, high + margin, count + 1))


@dataclass(frozen=True)
class Intervals:
    """Stacked intervals, at the positions `at` (by default 0, 1, …), with an arrow where one leaves the plot.

    At successive whole numbers, each gets a row or column to itself, and the plot says so if only the first few fit.
    """

    lower: ArrayLike
    upper: ArrayLike
    label: str = ""
    _: KW_ONLY
    at: ArrayLike | None = None
    vertical: bool = False  # upright, and side by side

    def segments(self) -> Array:
        at = np.arange(np.size(self.lower)) if self.at is None else self.at
        if self.vertical:
            return _segments(at, self.lower, at, self.upper)
        return _segments(self.lower, at, self.upper, at)


@dataclass(frozen=True)
class Contours:
    """Where a surface takes each of `levels`. `z[i, j]` is its height at `x[j]`, `y[i]`."""

    x: ArrayLike
    y: ArrayLike
    z: ArrayLike
    levels: Sequence[float]
    label: str = ""

    def segments(self) -> Array:
        x, y = np.meshgrid(np.asarray(self.x, dtype=float), np.asarray(self.y, dtype=float))
        grid = np.array([x, y, np.clip(np.asarray(self.z, dtype=float), -1e300, 1e300)])
        a, b, c, d = (part.reshape(3, -1) for part in _corners(grid))
        triangles = np.array([np.hstack([a, a]), np.hstack([b, d]), np.hstack([c, c])])
        triangles = triangles[..., ~np.isnan(triangles[:, 2]).any(axis=0)]
        return np.hstack([np.empty((4, 0)), *(_crossings(triangles, level) for level in self.levels)])


def _corners(grid: Array) -> tuple[Array, ...]:
    return grid[:, :-1, :-1], grid[:, :-1, 1:], grid[:, 1:, 1:], grid[:, 1:, :-1]


def _crossings(triangles: Array, level: float) -> Array:
    """A level that passes through a triangle crosses exactly two of its sides."""
    start, end = np.moveaxis(triangles, 2, 0), np.moveaxis(np.roll(triangles, 1, axis=0), 2, 0)
    crossed = (start[..., 2] > level) != (end[..., 2] > level)
    start, end = start[crossed], end[crossed]
    share = (level - start[:, 2:]) / (end[:, 2:] - start[:, 2:])
    return (start[:, :2] + share * (end[:, :2] - start[:, :2])).reshape(-1, 4).T


@dataclass(frozen=True)
class HLine:
    y: float
    label: str = ""

    def segments(self) -> Array:
        return _segments(-np.inf, self.y, np.inf, self.y)


@dataclass(frozen=True)
class VLine:
    x: float
    label: str = ""

    def segments(self) -> Array:
        return _segments(self.x, -np.inf, self.x, np.inf)


Mark = Curve | Points | Spikes | Shade | Histogram | Intervals | Contours | HLine | VLine


@dataclass(frozen=True)
class Plot:
    """`x` and `y` name the axes. `caption` gives the plot's point in words and numbers, for those who cannot see it.

    A range that is not given takes in every finite value. `rows` names the positions 0, 1, … from the top down, in
    place of numbers on the y axis.
    """

    marks: Sequence[Mark]
    _: KW_ONLY
    x: str
    y: str = ""
    caption: str
    x_range: Limits | None = None
    y_range: Limits | None = None
    x_log: bool = False
    y_log: bool = False
    rows: Sequence[str] = ()
