"""Putting lines side by side, and cutting them to fit."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import set_cell_size

from tui_infer.report.lines import Line, Paper, Span, Style, line_width, width

PROSE = 76  # what lessons' formulas are checked to fit
GUTTER = 4


def spelt(line: Line, paper: Paper) -> Line:
    return [Span(paper.spell(text), style) for text, style in line]


def cut(line: Line, paper: Paper, room: int) -> Line:
    """The line, ending in an ellipsis if it is wider than `room`."""
    line = spelt(line, paper)
    if line_width(line) <= room:
        return line
    ellipsis = paper.spell("…")
    left = room - len(ellipsis)
    kept = []
    for text, style in line:
        kept.append(Span(set_cell_size(text, max(min(width(text), left), 0)), style))
        left -= width(text)
    return [*kept, Span(ellipsis, "faint")]


def spread(left: Line, right: Line, paper: Paper, ruled: bool = False) -> Line:
    """One line with `left` and `right` at its ends. The left gives way."""
    right = spelt(right, paper)
    left = cut(left, paper, paper.width - line_width(right) - 2 * bool(right))
    gap = paper.width - line_width(left) - line_width(right)
    before, after = (" " * bool(line_width(side)) for side in (left, right))
    filling = before + paper.spell("─") * (gap - len(before + after)) + after if ruled else " " * gap
    return [*left, Span(filling, "faint" if ruled else ""), *right]


def beside(left: Sequence[Line], right: Sequence[Line], left_width: int) -> list[Line]:
    rows = zip_longest(left, right, fillvalue=())
    return [[*one, Span(" " * (left_width + GUTTER - line_width(one))), *other] for one, other in rows]


def restyled(lines: Sequence[Line], style: Style) -> list[Line]:
    return [[Span(span.text, style) for span in line] for line in lines]
