"""A Report's sentences, values and tables, laid out as lines."""

import math
from collections.abc import Mapping, Sequence

from tui_infer.report.grid import GAP, grid_lines
from tui_infer.report.lines import Line, Paper, Span, pad, stacked, width
from tui_infer.report.model import Record, Report, Table
from tui_infer.report.numbers import interval, number
from tui_infer.report.plot import Plot

_P_VALUES = ("p_value", "p_less", "p_greater")
_LABELS = {"p_value": "p-value", "lower": "interval"}


def report_lines(report: Report, paper: Paper, plot_height: int = 0) -> list[Line]:
    """The whole report, with its plots if they are given a height."""
    blocks = [paper.say(report.summary, "strong"), warning_lines(report, paper), figure_lines(report, paper)]
    if plot_height:
        blocks += [_plot_lines(plot, paper, plot_height) for plot in report.plots()]
    return stacked(*blocks)


def _plot_lines(plot: Plot, paper: Paper, height: int) -> list[Line]:
    if paper.plain:
        from tui_infer.report.describe import describe

        return [*paper.say(f"Plot. {plot.caption}"), *describe(plot, paper)]
    from tui_infer.report.draw import draw

    return [*draw(plot, paper, height), *paper.say(plot.caption)]


def warning_lines(report: Report, paper: Paper) -> list[Line]:
    return [line for notice in report.warnings for line in paper.say(notice["message"], "warning", "! ")]


def figure_lines(report: Report, paper: Paper) -> list[Line]:
    """The values, the tables and the notes on them."""
    tables = [grid_lines(columns, paper) for columns in _tables(report)]
    notes = [line for note in report.notes for line in paper.say(note)]
    return stacked(_value_lines(report, paper), *tables, notes)


def figure_tables(report: Report) -> list[Sequence[Sequence[str]]]:
    """The values and the tables as rows of text, each with a first row of headings."""
    values = [[("quantity", "value"), *shown]] if (shown := _values(report)) else []
    return [*values, *(list(zip(*columns, strict=True)) for columns in _tables(report))]


def _cells(record: Record) -> dict[str, str]:
    """Each value as text, and each pair of limits as one interval under the key of the lower."""
    uppers = {key: key.removesuffix("lower") + "upper" for key in record if key.rpartition("_")[2] == "lower"}
    pairs = {key: (record[key], record[upper]) for key, upper in uppers.items() if upper in record}
    cells = {}
    for key, value in record.items():
        if key in pairs:
            cells[key] = interval(*pairs[key])
        elif value == 0 and key.endswith(_P_VALUES):
            cells[key] = "< 1e-300"  # it has underflowed
        elif key not in (uppers[lower] for lower in pairs):
            # An estimate needs as many figures as its interval, or a large origin would swallow them all.
            widths = [high - low for low, high in pairs.values() if low <= value <= high]
            if key == "estimate":
                widths += [4 * record[error] for error in ("se", "sandwich_se") if error in record]
            cells[key] = number(value, within=min(widths, default=math.nan))
    return cells


def _values(report: Report) -> list[tuple[str, str]]:
    labels = _LABELS | dict(report.labels)
    return [(labels.get(key, key), text) for key, text in _cells(report.values).items() if labels.get(key, key)]


def _value_lines(report: Report, paper: Paper) -> list[Line]:
    shown = [(paper.spell(label), paper.spell(text)) for label, text in _values(report)]
    names = max((width(label) for label, _ in shown), default=0) + GAP
    if any(names + width(text) > paper.width for _, text in shown):
        return [line for label, text in shown for line in paper.say(f"{label}: {text}")]
    return [[Span(pad(label, names), "faint"), Span(text)] for label, text in shown]


def _tables(report: Report) -> list[list[list[str]]]:
    labels = _LABELS | dict(report.labels)
    return [_columns(name, table, labels) for name, table in report.tables.items() if table and labels.get(name, name)]


def _columns(name: str, table: Table, labels: Mapping[str, str]) -> list[list[str]]:
    def heading(key: str) -> str:
        return labels.get(f"{name}/{key}", labels.get(key, key))

    rows = [_cells(record) for record in table.values()]
    keys = [key for key in dict.fromkeys(key for row in rows for key in row) if heading(key)]
    shared = {key for row in rows for key in row}  # a level called lower does not take that column's heading
    columns = [[labels.get(name, name), *(row if row in shared else labels.get(f"{name}/{row}", row) for row in table)]]
    return columns + [[heading(key), *(row.get(key, "") for row in rows)] for key in keys]
