"""How each mark of a plot looks, so that the marks can be told apart without colour, and the legend that says so."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_infer.report.lines import Line, Paper, Span, Style, line_width
from tui_infer.report.numbers import number
from tui_infer.report.plot import Contours, Curve, Histogram, HLine, Intervals, Mark, Plot, Points, Shade, Spikes, VLine

SERIES: Sequence[Style] = ("series0", "series1", "series2", "series3", "series4")

# A marker is what the legend shows. These are drawn in braille, and most others as the one character that they are.
DASHES = {"⠒⠒⠒": "#", "⠒⠒ ⠒": "####  ", "⠒ ⠒ ": "##  ", "⠒⠒⠐ ": "####  #  ", "⠂⠐ ⠂": "#  "}  # dot by dot
RULE, THIN, SOLID, HATCHED, SPECKS = "⠂⠂⠂", "⡇", "⣿", "⢕", "⠡⠂"
LINE_ART = "_.-'"  # in ASCII, a curve that is drawn with the character nearest to its height and slope
_CROWD = 100  # points; more than this are drawn small
_FEW = 20  # spikes, which have room to be thick

# For each kind of mark, in the order drawn: the markers of its successive series, in Unicode and in ASCII.
_MARKERS: dict[type, tuple[Sequence[str], Sequence[str]]] = {
    Histogram: ([HATCHED, SOLID, "░"], ":#%"),
    Shade: ([SOLID, HATCHED, "░"], "#:%"),
    HLine: ([RULE, "─", "═"], ["- -", "=", "~"]),
    Intervals: ("─━═", "-=#"),
    VLine: ("┆│║", "!|I"),
    Spikes: ([THIN, SOLID, "║"], "|#!"),
    **dict.fromkeys((Contours, Curve), ([*DASHES], [LINE_ART, *"*o+x"])),
    Points: ("●×○◆▲", "@xo%^"),
}
_UPRIGHT_INTERVALS = ([THIN, "┃", "║"], "|#!")


class Pen(NamedTuple):
    marker: str
    style: Style


def pens_for(plot: Plot, ascii: bool) -> list[Pen]:
    """A pen for each mark. Curves choose their colours first and then intervals, so that plots look alike."""
    ordered = sorted(plot.marks, key=lambda mark: (not is_line(mark), not isinstance(mark, Intervals)))
    series = {(type(mark), mark.label): mark for mark in ordered}
    kinds = Counter(kind for kind, _ in series)
    pens: dict[tuple[type, str], Pen] = {}
    used: Counter[type] = Counter()
    colours: dict[str, Style] = {}
    for (kind, label), mark in series.items():
        family = Curve if is_line(mark) else kind
        markers = (_UPRIGHT_INTERVALS if isinstance(mark, Intervals) and mark.vertical else _MARKERS[kind])[ascii]
        if kinds[kind] == 1 and _is_bold_alone(mark, kinds):
            markers = markers[1:]
        marker = markers[used[family] % len(markers)]
        if isinstance(mark, Points) and (mark.small or np.size(mark.x) > _CROWD) and not used[kind] and not plot.rows:
            marker = "." if ascii else SPECKS
        if isinstance(mark, HLine | VLine) or (kind is Histogram and kinds[Curve] and not used[kind]):
            pens[kind, label] = Pen(marker, "faint")
        else:
            colour = colours.setdefault(label or kind.__name__, SERIES[len(colours) % len(SERIES)])
            pens[kind, label] = Pen(marker, colour)
        used[family] += 1
    return [pens[type(mark), mark.label] for mark in plot.marks]


def is_line(mark: Mark) -> bool:
    return isinstance(mark, Curve | Contours)


def _is_bold_alone(mark: Mark, kinds: Counter[type]) -> bool:
    """The light marker is for telling one series from another, or for letting a curve be seen."""
    if isinstance(mark, Intervals):
        return not mark.vertical and not kinds[Points]
    if isinstance(mark, Spikes):
        return np.size(mark.x) <= _FEW
    return isinstance(mark, Histogram) and not kinds[Curve]


def depth(mark: Mark) -> int:
    """Later curves go over earlier ones, which show between their dashes."""
    return [*_MARKERS].index(Curve if is_line(mark) else type(mark))


def legend_lines(plot: Plot, pens: Sequence[Pen], paper: Paper) -> list[Line]:
    entries = [[Span(("^ " if paper.ascii else "↑ ") + paper.spell(plot.y), "faint")]] if plot.y else []
    for pen, label in dict.fromkeys(zip(pens, (legend_label(mark, plot) for mark in plot.marks), strict=True)):
        if label:
            entries.append([Span(pen.marker, pen.style), Span(" " + paper.spell(label))])
    lines: list[list[Span]] = []
    for entry in entries:
        if lines and line_width([*lines[-1], *entry]) + 3 <= paper.width:
            lines[-1] += [Span("   "), *entry]
        else:
            lines.append(entry)
    return list(lines)


def legend_label(mark: Mark, plot: Plot) -> str:
    """The ticks are too coarse to give a line's height, so the legend gives it."""
    alone = sum(each.label == mark.label for each in plot.marks) == 1
    if isinstance(mark, HLine) and mark.y and mark.label and alone and not re.search("[0-9]", mark.label):
        return f"{mark.label} ({number(mark.y, 3)})"
    return mark.label
