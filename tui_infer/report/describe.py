"""A plot for those who cannot see it: a short table of its curves, and a sentence for each other mark."""

from collections.abc import Sequence

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.report.axis import Axis
from tui_infer.report.figures import grid_lines
from tui_infer.report.lines import Line, Paper
from tui_infer.report.numbers import interval, number, plural
from tui_infer.report.plot import Curve, Histogram, HLine, Intervals, Mark, Plot, Points, Shade, Spikes, VLine

_MOST_ROWS = 7


def describe(plot: Plot, paper: Paper) -> list[Line]:
    with np.errstate(all="ignore"):
        marks = [(mark, mark.segments()) for mark in plot.marks]
        marks = [(mark, segments[:, ~np.isnan(segments).any(axis=0)]) for mark, segments in marks]
        marks = [(mark, segments) for mark, segments in marks if segments.size]
        tabled = [(mark, segments) for mark, segments in marks if _is_function(mark, segments)]
        others = [_sentence(mark, each, plot) for mark, each in marks if not _is_function(mark, each)]
        return [*_table(tabled, plot, paper), *(line for text in others[:_MOST_ROWS] for line in paper.say(text))]


def _is_function(mark: Mark, segments: Array) -> bool:
    return isinstance(mark, Curve | Histogram | Spikes) and bool((np.diff(segments[0]) > 0).all())


def _table(marks: Sequence[tuple[Mark, Array]], plot: Plot, paper: Paper) -> list[Line]:
    if not marks:
        return []
    places = np.array(
        Axis.fitted(np.hstack([each[::2] for _, each in marks]), plot.x_range, plot.x_log).marked(_MOST_ROWS)
    )
    for mark, segments in marks:
        if isinstance(mark, Spikes):  # a discrete law has heights only at its own values
            places = np.unique(segments[0, abs(segments[0][:, None] - places).argmin(axis=0)])
            break
    columns = [[plot.x, *(number(x, within=10 * float(np.ptp(places))) for x in places)]]
    for mark, segments in marks[:_MOST_ROWS]:
        columns.append(
            [(mark.label or plot.y or "height")[:30], *(number(y, 3) for y in _heights(mark, segments, places))]
        )
    return grid_lines(columns, paper)


def _heights(mark: Mark, segments: Array, places: Array) -> Array:
    x0, y0, x1, y1 = segments
    if isinstance(mark, Curve):
        return np.interp(places, np.append(x0, x1[-1]), np.append(y0, y1[-1]), left=np.nan, right=np.nan)
    distances = abs(x0[:, None] - places)
    reach = np.diff(x0).min(initial=np.inf) if isinstance(mark, Histogram) else 0
    return np.where(distances.min(axis=0) <= reach, y1[distances.argmin(axis=0)], 0)


def _sentence(mark: Mark, segments: Array, plot: Plot) -> str:
    x0, y0, x1, y1 = segments
    y_name = plot.y or "height"
    across, up = (
        interval(segments[::2].min(), segments[::2].max()),
        interval(segments[1::2].min(), segments[1::2].max()),
    )
    if isinstance(mark, HLine):
        said = f"a line at {y_name} = {number(y0[0])}"
    elif isinstance(mark, VLine):
        said = f"a line at {plot.x} = {number(x0[0])}"
    elif isinstance(mark, Shade):
        said = f"shaded for {plot.x} from {across}"
    elif isinstance(mark, Intervals) and x0.size <= _MOST_ROWS:
        at, lower, upper = (x0, y0, y1) if mark.vertical else (y0, x0, x1)
        said = "; ".join(_row(plot, row) + interval(a, b) for row, a, b in zip(at, lower, upper, strict=True))
    elif isinstance(mark, Points) and x0.size <= _MOST_ROWS:
        pairs = zip(x0, y0, strict=True)
        said = "; ".join(_row(plot, y) + number(x) if plot.rows else f"({number(x)}, {number(y)})" for x, y in pairs)
    else:
        things = {Points: plural(x0.size, "point"), Intervals: plural(x0.size, "interval")}.get(type(mark), "a curve")
        said = f"{things}, with {plot.x} from {across}" + (f" and {plot.y} from {up}" if plot.y else "")
    return f"{mark.label}: {said}." if mark.label else f"{said}."


def _row(plot: Plot, position: float) -> str:
    return f"{plot.rows[round(position)]} " if 0 <= round(position) < len(plot.rows) else ""
