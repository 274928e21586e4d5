"""A plot laid out for print: its axes, each mark's look and its shape in the unit square, and the legend's entries.

Marks are told apart by dashes, markers, hatching and lightness, so that colour is never needed.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.errors import printable
from tui_infer.report.axis import Axis
from tui_infer.report.pens import is_line, legend_label
from tui_infer.report.plot import Curve, Histogram, HLine, Intervals, Mark, Plot, Points, Shade, Spikes, VLine

_MARGIN = 0.04  # of an axis, so that no point lies on the frame
_ROW_OF_TICKS = 60  # characters, in a panel as wide as the page
_LONGEST_ROW_NAME = 40
_MOST_ROW_NAMES = 50
_CELLS = (240, 390)  # up and across, in which a multitude of points is counted
_PATCH = 6  # cells each way
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Layer(NamedTuple):
    mark: Mark
    segments: Array  # placed in the unit square
    label: str
    turn: int  # which series of its kind it is
    colour: int


@dataclass(frozen=True)
class Panel:
    plot: Plot
    x: Axis
    y: Axis
    layers: Sequence[Layer]

    def x_ticks(self, share: float) -> dict[float, str]:
        """As many as have room in this share of the page's width."""
        for most in range(9, 2, -1):
            ticks = _ticks(self.x, most)
            if len(ticks) * (max(map(len, ticks.values()), default=0) + 2) <= share * _ROW_OF_TICKS:
                break
        return ticks

    def y_ticks(self) -> dict[float, str]:
        if not self.plot.rows:
            return _ticks(self.y, 7) if self.plot.y else {}
        named = [(row, printable(name)) for row, name in enumerate(self.plot.rows) if name]
        shown = named[:: (len(named) - 1) // _MOST_ROW_NAMES + 1 or 1]
        return {float(self.y.place(np.array(row))): _cut(name) for row, name in shown}


def panel(plot: Plot) -> Panel:
    strokes = [mark.segments() for mark in plot.marks]
    ends = np.hstack([np.empty((4, 0)), *strokes])
    open_ended = any(isinstance(mark, Intervals | Spikes | VLine | Points | Histogram) for mark in plot.marks)
    x = Axis.fitted(ends[::2], plot.x_range, plot.x_log, _MARGIN * open_ended)
    places = x.place(ends[::2])
    y = _y_axis(plot, ends[1::2, (places.max(axis=0) >= 0) & (places.min(axis=0) <= 1)])
    layers = []
    for mark, (x0, y0, x1, y1), look in zip(plot.marks, strokes, _looks(plot), strict=True):
        placed = np.array([x.place(x0), y.place(y0), x.place(x1), y.place(y1)])
        layers.append(Layer(mark, placed, printable(legend_label(mark, plot)), *look))
    return Panel(plot, x, y, layers)


def tally(x: Array, y: Array) -> tuple[Integers, Integers]:
    """For each cell of the unit square, how many of the points are in it, and the index of one of them."""
    rows, columns = (np.minimum((at * count).astype(int), count - 1) for at, count in zip((y, x), _CELLS, strict=True))
    one = np.zeros(_CELLS, dtype=np.int64)
    one[rows, columns] = np.arange(x.size)
    return np.bincount(rows * _CELLS[1] + columns, minlength=one.size).reshape(_CELLS), one


def strays(counts: Integers) -> Mask:
    """The occupied cells with no other near them, which shading alone would all but hide."""
    near = (counts > 0).reshape(-1, _PATCH, _CELLS[1] // _PATCH, _PATCH).sum(axis=(1, 3))
    return (counts > 0) & (near == 1).repeat(_PATCH, axis=0).repeat(_PATCH, axis=1)


def _y_axis(plot: Plot, heights: Array) -> Axis:
    if plot.rows:
        return Axis(len(plot.rows) - 0.4, -0.6)
    tight = Axis.fitted(heights, plot.y_range, plot.y_log)
    stands = tight.low == 0 and not tight.log and not any(isinstance(mark, Points | Intervals) for mark in plot.marks)
    spare = _MARGIN * tight.high - _MARGIN * tight.low
    cut = plot.y_range is not None and tight.low != 0  # what goes on below should be seen to leave
    return Axis(tight.low - spare * (not stands and not cut), tight.high + spare, tight.log, tight.whole)


def _looks(plot: Plot) -> list[tuple[int, int]]:
    """Marks with one label share a colour, and curves choose first, as they do on the screen."""

    def kind(mark: Mark) -> type:
        return Curve if is_line(mark) else {Shade: Histogram, VLine: HLine}.get(type(mark), type(mark))

    turns: dict[tuple[type, str], int] = {}
    used: Counter[type] = Counter()
    colours: dict[object, int] = {}
    for mark in sorted(plot.marks, key=lambda mark: (not is_line(mark), not isinstance(mark, Intervals))):
        if (kind(mark), mark.label) not in turns and (mark.label or kind(mark) is not HLine):
            turns[kind(mark), mark.label] = used[kind(mark)]
            used[kind(mark)] += 1
        if kind(mark) not in (HLine, Histogram):
            colours.setdefault(mark.label or kind(mark), len(colours))
    return [(turns.get((kind(m), m.label), -1), colours.get(m.label or kind(m), 0)) for m in plot.marks]


def _cut(name: str) -> str:
    return name if len(name) <= _LONGEST_ROW_NAME else name[: _LONGEST_ROW_NAME - 1] + "…"


def _ticks(axis: Axis, most: int) -> dict[float, str]:
    """With 2e-6 written as 2×10⁻⁶, and on a linear axis the same decimals in each."""
    ticks = axis.ticks(most)
    if any("e" in label for label in ticks.values()):
        return {place: _with_power(label) for place, label in ticks.items()}
    decimals = max((len(label.partition(".")[2]) for label in ticks.values()), default=0)
    if axis.log or not decimals:
        return ticks
    parts = {place: label.partition(".") for place, label in ticks.items()}
    return {place: f"{whole}.{fraction:0<{decimals}}" for place, (whole, _, fraction) in parts.items()}


def _with_power(label: str) -> str:
    label = re.sub("e(-?[0-9]+)", lambda found: "×10" + found[1].translate(_RAISED), label)
    return re.sub("^(−?)1×", r"\1", label)
