"""The one place that calls plotext, whose figure is global: call this from one thread only.

plotext fails on infinite values and stalls on far-off ones, so it is given only the cells that fall on the canvas.
"""

import re
from collections.abc import Sequence

import numpy as np
import plotext

from tui_infer.core.arrays import Array
from tui_infer.report.axis import Axis
from tui_infer.report.canvas import Canvas, Codes
from tui_infer.report.lines import Line, Paper, Span, Style, width
from tui_infer.report.pens import SERIES, depth, legend_lines, pens_for
from tui_infer.report.plot import Intervals, Plot, Spikes, VLine

_COLOURS: Sequence[Style] = ("", "faint", *SERIES)  # plotext's colour numbers are only a way to get these back
_RUN = re.compile(r"(?:\x1b\[38;5;(\d+)m)?([^\x1b]+)")


def draw(plot: Plot, paper: Paper, height: int = 14) -> list[Line]:
    """The plot with its legend and the names of its axes, in `height` lines if it can be done."""
    with np.errstate(all="ignore"):
        strokes = [mark.segments() for mark in plot.marks]
        pens = pens_for(plot.marks, paper.ascii)
        legend = legend_lines(plot, pens, paper)
        rows = max(len(plot.rows) or height - len(legend) - 3, 3)
        if 0 < 2 * len(plot.rows) - 1 <= height - len(legend) - 3:
            rows = max(2 * len(plot.rows) - 1, 3)
        x_axis, y_axis = _axes(plot, strokes, rows)
        y_ticks = _y_ticks(plot, y_axis, rows, paper)
        indent = max(map(len, y_ticks.values()), default=0) + 1
        columns = max(paper.width - indent, 10)
        _begin(columns + indent, rows + 2, _x_ticks(x_axis, columns, paper), y_ticks)
        canvas = Canvas(columns, rows)
        layers = sorted(zip(plot.marks, strokes, pens, strict=True), key=lambda each: depth(each[0], each[2]))
        for mark, (x0, y0, x1, y1), pen in layers:
            placed = np.array([x_axis.place(x0), y_axis.place(y0), x_axis.place(x1), y_axis.place(y1)])
            _scatter(canvas.stroke(mark, placed[:, ~np.isnan(placed).any(axis=0)], pen), pen.style)
    name = paper.say(plot.x, "faint", " " * max(indent + (columns - width(paper.spell(plot.x))) // 2, 0))
    return [*legend, *_built(paper), *name]


def _axes(plot: Plot, strokes: Sequence[Array], rows: int) -> tuple[Axis, Axis]:
    ends = np.hstack([np.empty((4, 0)), *strokes])
    open_ended = any(isinstance(mark, Intervals | Spikes | VLine) for mark in plot.marks)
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
    most = rows // 2 + 1 if axis.step else (rows + 1) // 3 + 1  # ticks that fall between rows look uneven if crowded
    return {place: paper.spell(label) for place, label in axis.ticks(most).items()} if plot.y else {}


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


def _scatter(codes: Codes, style: Style) -> None:
    if codes.any():
        places = np.array(np.nonzero(codes)) / (np.array(codes.shape)[:, None] - 1)
        markers = [*map(chr, codes[codes > 0].tolist())]
        plotext.scatter(*places.tolist(), marker=markers, color=_COLOURS.index(style))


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
