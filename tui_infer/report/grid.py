"""Columns of text under their headings."""

from collections.abc import Sequence

from tui_infer.report.lines import Line, Paper, Span, pad, stacked, width

GAP = 3


def grid_lines(columns: Sequence[Sequence[str]], paper: Paper) -> list[Line]:
    """Columns that do not fit, even when set closer, go on below with the first column repeated."""
    first, *rest = (_padded(column, paper, right=index > 0) for index, column in enumerate(columns))
    panels, spare = [[first]], paper.width - sum(width(each[0]) for each in (first, *rest))
    gap = GAP - 1 if (GAP - 1) * len(rest) <= spare < GAP * len(rest) else GAP
    for column in rest:
        if len(panels[-1]) > 1 and sum(width(each[0]) + gap for each in panels[-1]) + width(column[0]) > paper.width:
            panels.append([first])
        panels[-1].append(column)
    texts = [[(" " * gap).join(row) for row in zip(*panel, strict=True)] for panel in panels]
    return stacked(*([[Span(row, "" if index else "faint")] for index, row in enumerate(rows)] for rows in texts))


def _padded(column: Sequence[str], paper: Paper, right: bool) -> list[str]:
    cells = [paper.spell(cell) for cell in column]
    size = max(map(width, cells))
    return [pad(cell, size, right) for cell in cells]
