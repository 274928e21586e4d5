"""A plot as styled lines: its legend, its panel or panels of marks, and the name of its x axis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from tui_infer.core.arrays import Array, blocks
from tui_infer.report.axis import Axis
from tui_infer.report.canvas import Canvas
from tui_infer.report.frame import Ticks, framed, gutter_for
from tui_infer.report.labels import label_curves
from tui_infer.report.lines import Line, Paper, Span, line_width, width
from tui_infer.report.pens import Pen, depth, is_line, legend_lines, pens_for
from tui_infer.report.plot import Intervals, Plot, Points, Spikes, VLine

_NARROWEST_STACK = 19  # columns, with its axis: four fit an 80-column screen
_FULL = 0.9  # of the columns: with the axis's margins, more upright intervals than this could share one
_ROOMY = 3  # the most lines from one named row to the next


@dataclass(frozen=True)
class _Panel:
    x: Axis
    y: Axis
    y_ticks: Ticks
    columns: int
    rows: int


def draw(plot: Plot, paper: Paper, height: int = 14) -> list[Line]:
    """The plot with its legend and the names of its axes, in `height` lines if it can be done. For one thread only."""
    with np.errstate(all="ignore"):
        strokes = [mark.segments() for mark in plot.marks]
        pens = pens_for(plot, paper.ascii)
        legend = legend_lines(plot, pens, paper)
        panels, left_out = _panels(plot, strokes, paper, max(height - len(legend) - 3, 3))
        canvases = [_painted(plot, strokes, pens, panel, paper) for panel in panels]
        frames = [
            framed(canvas.lines(), panel.columns, _x_ticks(panel, paper), panel.y_ticks, paper)
            for canvas, panel in zip(canvases, panels, strict=True)
        ]
    notes = dict.fromkeys(chain(left_out, *(canvas.overlaps() for canvas in canvases)))
    body: list[Line] = [[*chain(*parts)] for parts in zip(*frames, strict=True)]
    return [*legend, *body, *_foot(plot.x, [*notes], gutter_for(panels[0].y_ticks), paper)]


def _panels(plot: Plot, strokes: Sequence[Array], paper: Paper, rows: int) -> tuple[list[_Panel], list[str]]:
    """The panels, and a note if they have no room for every interval."""
    across = np.hstack([np.empty((2, 0)), *(each[::2] for each in strokes)])
    open_ended = any(isinstance(mark, Intervals | Spikes | VLine | Points) for mark in plot.marks)
    x = Axis.fitted(across, plot.x_range, plot.x_log, margin=0.03 * open_ended)
    if plot.rows:
        return [_named_rows(plot.rows, x, paper, rows)], []
    if run := _run(plot, strokes, vertical=False):
        return _stacks(run, x, paper, rows)
    places, up = x.place(across), np.hstack([np.empty((2, 0)), *(each[1::2] for each in strokes)])
    in_view = (places.max(axis=0) >= 0) & (places.min(axis=0) <= 1)
    y = Axis.fitted(up[:, in_view], plot.y_range, plot.y_log).on_rows(rows)
    most = rows // 2 + 1 if y.step else (rows + 1) // 3 + 1  # ticks that fall between rows look uneven if crowded
    ticks = {place: paper.spell(label) for place, label in y.ticks(most).items()} if plot.y else {}
    columns = _columns(paper.width, ticks)
    if (run := _run(plot, strokes, vertical=True)) and len(run) > _FULL * columns:
        x = Axis(run.start, run.start + columns - 1, whole=True)  # a column for each
        return [_Panel(x, y, ticks, columns, rows)], _left_out(columns, run)
    return [_Panel(x, y, ticks, columns, rows)], []


def _named_rows(names: Sequence[str], x: Axis, paper: Paper, rows: int) -> _Panel:
    """Evenly spaced, with a margin above and below if there is room."""
    pitch = min(max((rows - 1) // max(len(names) - 1, 1), 1), _ROOMY if all(names) else 1)
    spanned = pitch * (len(names) - 1) + 1
    margin = int(spanned + 2 <= rows)
    y = Axis(len(names) - 1 + margin / pitch, -margin / pitch)
    labels = (_one_column_each(name, paper)[: paper.width // 3] for name in names)
    ticks = {float(y.place(np.array(row))): label + " " for row, label in enumerate(labels) if label}
    return _Panel(x, y, ticks, _columns(paper.width, ticks), spanned + 2 * margin)


def _run(plot: Plot, strokes: Sequence[Array], vertical: bool) -> range | None:
    """The positions of the intervals, if they are whole numbers in a row and nothing else sets that axis."""
    axis, settled = (0, plot.x_range or plot.x_log) if vertical else (1, plot.y_range or plot.y_log)
    marks = zip(plot.marks, strokes, strict=True)
    positions = [each[axis] for mark, each in marks if isinstance(mark, Intervals) and mark.vertical == vertical]
    at = np.unique(np.hstack([[], *positions]))
    if settled or at.size < 3 or not at[0].is_integer() or (np.diff(at) != 1).any():
        return None
    ends = np.hstack(strokes)[axis::2]
    astray = np.isfinite(ends) & ((ends < at[0]) | (ends > at[-1]))
    return None if astray.any() else range(int(at[0]), int(at[-1]) + 1)


def _stacks(run: range, x: Axis, paper: Paper, rows: int) -> tuple[list[_Panel], list[str]]:
    """A row for each interval, in as many stacks side by side as there is need and room for."""
    count = min(math.ceil(len(run) / rows), max(paper.width // _NARROWEST_STACK, 1))
    rows = min(rows, max(math.ceil(len(run) / count), 2))
    shown, panels = run[: count * rows], []
    size = max(len(str(shown[0])), len(str(shown[-1]))) + 1
    for first in shown[::rows]:
        y, numbered = Axis(first, first + rows - 1), (first, min(first + rows - 1, shown[-1]))
        ticks = {float(y.place(np.array(at))): str(at).rjust(size) for at in numbered}
        panels.append(_Panel(x, y, ticks, _columns(paper.width // count, ticks), rows))
    return panels, _left_out(len(shown), run)


def _left_out(room: int, run: range) -> list[str]:
    return [f"the first {room} of {len(run)}"] if room < len(run) else []


def _columns(room: int, y_ticks: Ticks) -> int:
    return max(room - gutter_for(y_ticks), 10)


def _painted(plot: Plot, strokes: Sequence[Array], pens: Sequence[Pen], panel: _Panel, paper: Paper) -> Canvas:
    canvas = Canvas((panel.columns, panel.rows), paper.ascii)
    layers = sorted(zip(plot.marks, strokes, pens, strict=True), key=lambda layer: depth(layer[0]))
    for mark, segments, pen in layers:
        placed = np.empty_like(segments)
        for block in blocks(segments.shape[1]):
            placed[::2, block] = panel.x.place(segments[::2, block])
            placed[1::2, block] = panel.y.place(segments[1::2, block])
        lost = np.isnan(placed).any(axis=0)
        canvas.add(mark, placed[:, ~lost] if lost.any() else placed, pen)
    label_curves(canvas, {pen: paper.spell(mark.label) for mark, _, pen in layers if is_line(mark)})
    return canvas


def _one_column_each(name: str, paper: Paper) -> str:
    """plotext takes every character to be one column wide."""
    name = paper.spell(name)
    return name if width(name) == len(name) else Paper(ascii=True).spell(name)


def _x_ticks(panel: _Panel, paper: Paper) -> Ticks:
    """As many as have room, but not so few that they give no scale."""
    ticks: Ticks = {}
    for most in range(max(panel.columns // 8, 5), 1, -1):
        if len(fewer := panel.x.ticks(most)) < 2 and ticks:
            break
        ticks = fewer
        if sum(len(label) + 4 for label in ticks.values()) <= panel.columns:
            break
    return {place: paper.spell(label) for place, label in ticks.items()}


def _foot(name: str, notes: Sequence[str], gutter: int, paper: Paper) -> list[Line]:
    """The name of the x axis, centred if the notes on its right allow."""
    note, size = "   ".join(notes), width(paper.spell(name))
    spare = paper.width - size - width(note) - 3 * bool(note)
    indent = max(min(gutter + (paper.width - gutter - size) // 2, spare), 0)
    *above, last = paper.say(name, "faint", " " * indent) or [[]]
    if spare < 0:
        return [*above, last, *paper.say(note, "faint")]
    return [[*last, Span(note.rjust(paper.width - line_width(last)) if note else "", "faint")]]
