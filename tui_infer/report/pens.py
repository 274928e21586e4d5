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
# The pens that draw in braille, two dots across a cell and four down, as the legend shows them.
LINE, BEADS, RULE, THIN, THICK = FINE = "⠒⠒", "⠶ ⠶", "⠂⠂", "⡇", "⣿"
HEAVY = "┃"
SOLID = (LINE, "*")
_CROWD = 150  # points; more than this are drawn small

# For each kind of mark, in the order drawn: the markers of its successive series, in Unicode and in ASCII.
_MARKERS: dict[type, tuple[Sequence[str], Sequence[str]]] = {
    Shade: ([THICK, "░", "▒"], "/%:"),
    Histogram: ([THICK, "░", "▒"], "#:%"),
    HLine: ([RULE, "─", "═"], "-=~"),
    Intervals: ("━═─", "=#-"),
    VLine: ("┆│║", ":|!"),
    Spikes: ([THIN, THICK, "║"], "|#!"),
    **dict.fromkeys((Contours, Curve), ([LINE, BEADS, "+", "o", "x", "~"], "*.+ox~")),
    Points: ("●×○◆▲", "@xo#^"),
}
_UPRIGHT_INTERVALS = ([THIN, HEAVY, "║"], "|#!")


class Pen(NamedTuple):
    marker: str
    style: Style


def pens_for(marks: Sequence[Mark], ascii: bool) -> list[Pen]:
    pens: dict[tuple[type, str], Pen] = {}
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
            pens[kind, mark.label] = Pen(marker, "faint")
        else:
            colour = colours.setdefault(mark.label or kind.__name__, SERIES[len(colours) % len(SERIES)])
            pens[kind, mark.label] = Pen(marker, colour)
    return [pens[type(mark), mark.label] for mark in marks]


def depth(mark: Mark, pen: Pen) -> tuple[int, bool, bool]:
    """The first curve matters most, so only the second, in dots, goes over it, to show where the two coincide."""
    return [*_MARKERS].index(type(mark)), pen.marker in (BEADS, "."), pen.marker in SOLID


def legend_lines(plot: Plot, pens: Sequence[Pen], paper: Paper) -> list[Line]:
    entries = [[Span(("^ " if paper.ascii else "↑ ") + paper.spell(plot.y), "faint")]] if plot.y else []
    for pen, label in dict.fromkeys(zip(pens, (_label(mark, plot) for mark in plot.marks), strict=True)):
        if label:
            entries.append([Span(*pen), Span(" " + paper.spell(label))])
    lines: list[list[Span]] = []
    for entry in entries:
        if lines and line_width([*lines[-1], *entry]) + 3 <= paper.width:
            lines[-1] += [Span("   "), *entry]
        else:
            lines.append(entry)
    return list(lines)


def _label(mark: Mark, plot: Plot) -> str:
    """The ticks are too coarse to give a line's height, so the legend gives it."""
    alone = sum(each.label == mark.label for each in plot.marks) == 1
    if isinstance(mark, HLine) and mark.y and mark.label and alone and not re.search("[0-9]", mark.label):
        return f"{mark.label} ({number(mark.y, 3)})"
    return mark.label
