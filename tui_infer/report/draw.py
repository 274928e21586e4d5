"""The one place that calls plotext, whose figure is global: call this from one thread only.

plotext fails on infinite values and stalls on far-off ones, so it is given only the dots that fall on the canvas.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import plotext

from tui_infer.core.arrays import Array
from tui_infer.report.axis import Axis
from tui_infer.report.lines import Line, Paper, Span, Style, line_width, width
from tui_infer.report.numbers import number
from tui_infer.report.plot import Contours, Curve, Histogram, HLine, Intervals, Mark, Plot, Points, Shade, Spikes, VLine

_SERIES: Sequence[Style] = ("series0", "series1", "series2", "series3", "series4")
_COLOURS: Sequence[Style] = ("", "faint", *_SERIES)  # plotext's colour numbers are only a way to get these back
_DOTS = {"braille": (2, 4), "hd": (2, 2)}  # across and down one cell
_SOLID = ("braille", "*")
_CROWD = 150  # points; more than this are drawn small
_RUN = re.compile(r"(?:\x1b\[38;5;(\d+)m)?([^\x1b]+)")

# For each kind of mark, in the order drawn: the markers of its successive series, in Unicode and in ASCII.
_MARKERS: dict[type, tuple[Sequence[str], Sequence[str]]] = {
    Shade: ("░▒▓", "/%:"),
    Histogram: (["hd", "░", "▒"], "#:%"),
    HLine: ("┄─═", "-=~"),
    VLine: ("┆│║", ":|!"),
    Spikes: (["braille", "┃", "║"], "|#!"),
    Intervals: ("━═─", "=#-"),
    **dict.fromkeys((Contours, Curve), (["braille", "•", "+", "o", "x", "~"], "*.+ox~")),
    Points: ("●×○◆▲", "@xo#^"),
}
_UPRIGHT_INTERVALS = (["braille", "┃", "║"], "|#!")


class _Pen(NamedTuple):
    marker: str
    style: Style


def draw(plot: Plot, paper: Paper, height: int = 14) -> list[Line]:
    """The plot with its legend and the names of its axes, in `height` lines if it can be done."""
    with np.errstate(all="ignore"):
        strokes = [mark.segments() for mark in plot.marks]
        pens = _pens(plot.marks, paper.ascii)
        legend = _legend(plot, pens, paper)
        rows = max(len(plot.rows) or height - len(legend) - 3, 3)
        if 0 < 2 * len(plot.rows) - 1 <= height - len(legend) - 3:
            rows = max(2 * len(plot.rows) - 1, 3)
        x_axis, y_axis = _axes(plot, strokes, rows)
        y_ticks = _y_ticks(plot, y_axis, rows, paper)
        indent = max(map(len, y_ticks.values()), default=0) + 1
        columns = max(paper.width - indent, 10)
        _begin(columns + indent, rows + 2, _x_ticks(x_axis, columns, paper), y_ticks)
        layers = sorted(zip(plot.marks, strokes, pens, strict=True), key=lambda each: _depth(each[0], each[2]))
        for mark, (x0, y0, x1, y1), pen in layers:
            placed = np.array([x_axis.place(x0), y_axis.place(y0), x_axis.place(x1), y_axis.place(y1)])
            _stroke(mark, placed[:, ~np.isnan(placed).any(axis=0)], pen, columns, rows)
    name = paper.say(plot.x, "faint", " " * max(indent + (columns - width(paper.spell(plot.x))) // 2, 0))
    return [*legend, *_built(paper), *name]


def _pens(marks: Sequence[Mark], ascii: bool) -> list[_Pen]:
    pens: dict[tuple[type, str], _Pen] = {}
    used: Counter[type] = Counter()
    colours: dict[str, Style] = {}
    for mark in marks:
        kind = type(mark)
        if (kind, mark.label) in pens:
            continue
        family = Curve if kind is Contours else kind
        markers = (_UPRIGHT_INTERVALS if isinstance(mark, Intervals) and mark.vertical else _MARKERS[kind])[ascii]
        marker = markers[used[family] % len(markers)]
        if isinstance(mark, Points) and np.size(mark.x) > _CROWD and not used[kind]:
            marker = "." if ascii else "·"
        used[family] += 1
        if isinstance(mark, HLine | VLine) or (kind is Histogram and used[kind] == 1):
            pens[kind, mark.label] = _Pen(marker, "faint")
        else:
            colour = colours.setdefault(mark.label or kind.__name__, _SERIES[len(colours) % len(_SERIES)])
            pens[kind, mark.label] = _Pen(marker, colour)
    return [pens[type(mark), mark.label] for mark in marks]


def _depth(mark: Mark, pen: _Pen) -> tuple[int, bool]:
    """The first curve is the one that matters most, so it goes over the others."""
    return [*_MARKERS].index(type(mark)), isinstance(mark, Curve) and pen.marker in _SOLID


def _legend(plot: Plot, pens: Sequence[_Pen], paper: Paper) -> list[Line]:
    entries = [[Span(("^ " if paper.ascii else "↑ ") + paper.spell(plot.y), "faint")]] if plot.y else []
    keys = ((_key(mark, pen), pen, _label(mark, plot)) for mark, pen in zip(plot.marks, pens, strict=True))
    for key, pen, label in dict.fromkeys(keys):
        if label:
            entries.append([Span(key, pen.style), Span(" " + paper.spell(label))])
    lines: list[list[Span]] = []
    for entry in entries:
        if lines and line_width([*lines[-1], *entry]) + 3 <= paper.width:
            lines[-1] += [Span("   "), *entry]
        else:
            lines.append(entry)
    return list(lines)


def _label(mark: Mark, plot: Plot) -> str:
    """A row is too coarse to show a line's height, so the legend gives it."""
    alone = sum(each.label == mark.label for each in plot.marks) == 1
    if isinstance(mark, HLine) and mark.y and mark.label and alone and not re.search("[0-9]", mark.label):
        return f"{mark.label} ({number(mark.y, 3)})"
    return mark.label


def _key(mark: Mark, pen: _Pen) -> str:
    if pen.marker == "braille":
        return "⡇" if isinstance(mark, Spikes | Intervals) else "⠒⠒"
    return "█" if pen.marker == "hd" else pen.marker


def _axes(plot: Plot, strokes: Sequence[Array], rows: int) -> tuple[Axis, Axis]:
    ends = np.hstack([np.empty((4, 0)), *strokes])
    open_ended = any(isinstance(mark, Intervals | VLine) for mark in plot.marks)
    x_axis = Axis.fitted(ends[::2], plot.x_range, plot.x_log, margin=0.03 * open_ended)
    if plot.rows:
        last = len(plot.rows) - 1
        return x_axis, Axis(last, 0) if last else Axis(1, -1)
    places = x_axis.place(ends[::2])
    in_view = (places.max(axis=0) >= 0) & (places.min(axis=0) <= 1)
    return x_axis, Axis.fitted(ends[1::2, in_view], plot.y_range, plot.y_log).on_rows(rows)


def _y_ticks(plot: Plot, axis: Axis, rows: int, paper: Paper) -> dict[float, str]:
    if plot.rows:
        names = (_one_column_each(name, paper)[: paper.width // 3] for name in plot.rows)
        return {float(axis.place(np.array(row))): name for row, name in enumerate(names)}
    return {place: paper.spell(label) for place, label in axis.ticks(rows // 2 + 1).items()} if plot.y else {}


def _one_column_each(name: str, paper: Paper) -> str:
    """plotext takes every character to be one column wide."""
    name = paper.spell(name)
    return name if width(name) == len(name) else Paper(ascii=True).spell(name)


def _x_ticks(axis: Axis, columns: int, paper: Paper) -> dict[float, str]:
    for most in range(max(columns // 8, 2), 1, -1):
        ticks = axis.ticks(most)
        if sum(len(label) + 4 for label in ticks.values()) <= columns:
            break
    return {place: paper.spell(label) for place, label in ticks.items()}


def _begin(columns: int, rows: int, x_ticks: dict[float, str], y_ticks: dict[float, str]) -> None:
    plotext.clear_figure()
    plotext.limit_size(False, False)
    plotext.plot_size(columns, rows)
    plotext.theme("clear")
    plotext.xaxes(True, False)
    plotext.yaxes(True, False)
    plotext.xlim(0, 1)
    plotext.ylim(0, 1)
    plotext.xticks(list(x_ticks), list(x_ticks.values()))
    plotext.yticks(list(y_ticks), list(y_ticks.values()))
    plotext.scatter([0], [0], marker=" ")  # an empty plot still gets its axes


def _stroke(mark: Mark, segments: Array, pen: _Pen, columns: int, rows: int) -> None:
    across, down = _DOTS.get(pen.marker, (1, 1))
    size = np.array([[columns * across], [rows * down]])
    dots = _dots(_clipped(segments), size)
    if isinstance(mark, Curve | Contours) and pen.marker not in _SOLID:
        along = dots[0] if np.unique(dots[0]).size > 1 else dots[1]
        dots = dots[:, (along + _SERIES.index(pen.style)) % 2 == 0]  # dotted, so that a curve beneath shows through
    _scatter(dots / (size - 1), pen.marker, pen.style)
    if isinstance(mark, Intervals):
        along = int(mark.vertical)
        for beyond, edge, arrow in ((segments[along] < 0, 0, "<v"), (segments[along + 2] > 1, 1, ">^")):
            places = segments[:2, beyond].copy()
            places[along] = edge
            _scatter(places[:, (abs(places[1 - along] - 0.5) <= 0.5)], arrow[along], pen.style)


def _scatter(places: Array, marker: str, style: Style) -> None:
    if places.size:
        plotext.scatter(*places.tolist(), marker=marker, color=_COLOURS.index(style))


def _clipped(segments: Array) -> Array:
    """The parts of the segments that lie in the unit square, by Liang and Barsky's method."""
    start, change = segments[:2], segments[2:] - segments[:2]
    to_low, to_high = (-1e-9 - start) / change, (1 + 1e-9 - start) / change
    enter = np.fmax(np.fmin(to_low, to_high).max(axis=0), 0)
    leave = np.fmin(np.fmax(to_low, to_high).min(axis=0), 1)
    return np.vstack([start + enter * change, start + leave * change])[:, enter <= leave]


def _dots(segments: Array, size: Array) -> Array:
    """Each dot of a canvas of that size that the segments pass through, once."""
    shape = (*size.ravel(),) * 2
    ends = np.rint(np.clip(segments, 0, 1) * np.vstack([size - 1] * 2)).astype(int)
    ends = np.array(np.unravel_index(np.unique(np.ravel_multi_index(ends, shape)), shape))
    start, change = ends[:2], ends[2:] - ends[:2]
    steps = np.abs(change).max(axis=0)
    owner = np.repeat(np.arange(steps.size), steps + 1)
    share = (np.arange(owner.size) - (np.cumsum(steps + 1) - steps - 1)[owner]) / np.maximum(steps, 1)[owner]
    canvas = np.zeros(shape[:2], dtype=bool)
    canvas[*np.rint(start[:, owner] + share * change[:, owner]).astype(int)] = True
    return np.array(np.nonzero(canvas), dtype=float)


def _built(paper: Paper) -> list[Line]:
    rows = paper.spell if paper.ascii else str
    return [
        [
            Span(rows(text), _COLOURS[int(colour or 0)])
            for run in row.split("\x1b[0m")
            for colour, text in _RUN.findall(run)
        ]
        for row in plotext.build().splitlines()
    ]
