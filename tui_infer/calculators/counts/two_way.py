"""A two-way table of any size, typed or counted from two columns: its names, and its plots."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from tui_infer.calculators.wording import joined
from tui_infer.core.arrays import Array, Integers
from tui_infer.errors import UserError, quoted
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Notice, Table, rows_left_out
from tui_infer.report.numbers import number, percent
from tui_infer.report.plot import Plot, Points, VLine

MOST_CASES = 10**15  # so that a float counts them exactly
_MOST_LEVELS, _MOST_CELLS = 2000, 100_000
_MOST_PLOTTED, _MOST_SERIES = 12, 5
_NO_ACCIDENT = 10  # a grand total: a smaller table, or one in exact proportion, may look totalled by chance
_TOTALS = Notice(
    code="totals",
    message="The last row and the last column are the totals of the others. If that is what they are, leave them out: "
    "they have been taken as counts.",
)


@dataclass(frozen=True)
class Margin:
    column: str | None  # of the data
    levels: Sequence[str]

    @property
    def keys(self) -> list[str]:
        """With the column's name, no label can be taken for one of a report's own keys, such as `lower`."""
        return [f"{self.column}[{level}]" if self.column else level for level in self.levels]

    def name(self, index: int) -> str:
        if not self.column:
            return self.levels[index]
        return f"{f'({self.column})' if set(self.column) & set('<=>') else self.column} = {self.levels[index]}"


@dataclass(frozen=True)
class TwoWay:
    """No row or column is empty."""

    counts: Integers
    rows: Margin
    columns: Margin
    warnings: list[Notice]

    @property
    def subject(self) -> str:
        return f"{self.rows.column or 'rows'} and {self.columns.column or 'columns'}"

    def cell(self, row: int, column: int) -> str:
        return f"{self.rows.name(row)}, {self.columns.name(column)}"

    def keyed(self, cells: Array | Integers) -> Table:
        keys = self.columns.keys
        return {key: dict(zip(keys, row, strict=True)) for key, row in zip(self.rows.keys, cells.tolist(), strict=True)}

    def labels(self, tables: Iterable[str]) -> dict[str, str]:
        named = [pair for margin in (self.rows, self.columns) for pair in zip(margin.keys, margin.levels, strict=True)]
        return {f"{table}/{key}": level for table in tables for key, level in named}


def gather_two_way(
    grid: Array | None, data: DataTable | None, rows: str | None, columns: str | None, frequency: Array | None
) -> TwoWay:
    if grid is not None:
        for name, value in (("rows", rows), ("columns", columns), ("frequency", frequency)):
            if value is not None:
                raise UserError("this has no use beside table. Leave one of the two blank.", name)
        return _typed(grid)
    if data is None:
        raise UserError("this is needed: type the counts, or give data and name its rows and columns.", "table")
    if rows is None or columns is None:
        message = f"name two columns of labels, in rows and columns. The data have {joined(data.names)}."
        raise UserError(message, "columns" if rows else "rows")
    if rows == columns:
        raise UserError(f"{quoted(columns)} gives the rows too. Choose another column.", "columns")
    down, across = data.factor(rows), data.factor(columns)
    shape = len(down.levels), len(across.levels)
    _check_size(shape, "rows" if shape[0] > shape[1] else "columns")
    known = (down.codes >= 0) & (across.codes >= 0)
    places = (down.codes.astype(np.int64) * shape[1] + across.codes)[known]
    counts = np.bincount(places, None if frequency is None else frequency[known], shape[0] * shape[1]).reshape(shape)
    margins = Margin(rows, down.levels), Margin(columns, across.levels)
    return _without_empty(counts.astype(np.int64), *margins, rows_left_out(known.size - places.size))


def _typed(grid: Array) -> TwoWay:
    _check_size(grid.shape, "table")
    if grid.sum() > MOST_CASES:
        raise UserError(f"the counts add up to {grid.sum():.3g}, and the limit is {MOST_CASES:.0e}.", "table")
    rows, columns = (
        Margin(None, [f"{kind} {index + 1}" for index in range(count)])
        for kind, count in zip(("row", "column"), grid.shape, strict=True)
    )
    has_totals = min(grid.shape) > 2 and all((each[:-1].sum(0) == each[-1]).all() for each in (grid, grid.T))
    if has_totals and grid[-1, -1] >= _NO_ACCIDENT and np.linalg.matrix_rank(grid) > 1:
        cure = "Leave them out. If they really are counts, put the rows in another order."
        raise UserError(f"the last row and the last column are the totals of the others. {cure}", "table")
    return _without_empty(grid.astype(np.int64), rows, columns, [_TOTALS] * has_totals)


def _check_size(shape: Sequence[int], field: str) -> None:
    if max(shape) > _MOST_LEVELS or shape[0] * shape[1] > _MOST_CELLS:
        limits = f"The limits are {_MOST_LEVELS:,} each way and {_MOST_CELLS:,} cells"
        raise UserError(f"the table is {shape[0]:,} by {shape[1]:,}. {limits}: group the labels.", field)


def _without_empty(counts: Integers, rows: Margin, columns: Margin, warnings: list[Notice]) -> TwoWay:
    margins, empty = [], []
    for kind, margin, used in (("rows", rows, counts.sum(1) > 0), ("columns", columns, counts.sum(0) > 0)):
        if used.sum() < 2:
            found = f"{quoted(margin.column)} gives" if margin.column else "found"
            cure = "" if margin.column else " Put ';' between rows." * (counts.shape[0] == 1)
            message = f"at least 2 {kind} must have counts; {found} {used.sum()}.{cure}"
            raise UserError(message, kind if margin.column else "table")
        margins.append(Margin(margin.column, [*compress(margin.levels, used.tolist())]))
        empty += [margin.name(index) for index in np.flatnonzero(~used).tolist()]
    if empty:
        message = f"Left out for having no counts: {joined(empty)}."
        warnings = [Notice(code="empty", message=message), *warnings]
    return TwoWay(counts[counts.any(1)][:, counts.any(0)], margins[0], margins[1], warnings)


def two_way_plots(table: TwoWay, residuals: Array) -> list[Plot]:
    plots = [_residual_plot(table, residuals)]
    for counts, groups, kinds in (
        (table.counts, table.rows, table.columns),
        (table.counts.T, table.columns, table.rows),
    ):
        if len(groups.levels) <= _MOST_PLOTTED and len(kinds.levels) <= _MOST_SERIES:
            return [*plots, _share_plot(counts, groups, kinds)]
    return plots


def _residual_plot(table: TwoWay, residuals: Array) -> Plot:
    flat = residuals.ravel()
    largest = np.argsort(-abs(flat).round(9), kind="stable")[:_MOST_PLOTTED]
    cells = largest[np.argsort(-flat[largest].round(9), kind="stable")]
    places, shown = [divmod(int(cell), residuals.shape[1]) for cell in cells], flat[cells]
    which = "each cell" if cells.size == flat.size else f"the {cells.size} cells that depart most, of {flat.size:,}"
    return Plot(
        [Points(shown, np.arange(shown.size)), VLine(-2, "±2"), VLine(2, "±2")],
        x="adjusted residual",
        rows=[f"{table.rows.levels[row]}, {table.columns.levels[column]}" for row, column in places],
        caption=f"The residual of {which}. They run from {number(shown[0], 3)}, at {table.cell(*places[0])}, "
        f"to {number(shown[-1], 3)}, at {table.cell(*places[-1])}.",
    )


def _share_plot(counts: Integers, groups: Margin, kinds: Margin) -> Plot:
    shares = counts / counts.sum(1, keepdims=True)
    widest = int(np.ptp(shares, axis=0).argmax())
    low, high = percent(shares[:, widest].min()), percent(shares[:, widest].max())
    group = f"each {groups.column or groups.levels[0].split()[0]}"
    return Plot(
        [Points(share, np.arange(len(counts)), level) for share, level in zip(shares.T, kinds.levels, strict=True)],
        x=f"proportion{f' of {kinds.column}' * bool(kinds.column)} within {group}",
        rows=groups.levels,
        caption=f"Under independence, each proportion would be about the same for {group}. That of "
        f"{kinds.name(widest)} varies most, from {low} to {high}.",
    )
