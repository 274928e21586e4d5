"""A two-way table of any size, typed or counted from two columns: its names, and its plots."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from tui_infer.calculators.counts.tables import read_counts
from tui_infer.calculators.wording import joined
from tui_infer.core.arrays import Array, Integers
from tui_infer.errors import UserError, printable, quoted
from tui_infer.inputs.labels import Labels
from tui_infer.inputs.tables import ROW_NAMES, DataTable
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
    prefix: str = ""  # as "row ", before labels that belong to no column

    @property
    def keys(self) -> list[str]:
        """With the column's name, no label can be taken for one of a report's own keys, such as `lower`."""
        return [f"{self.column}[{level}]" if self.column else self.prefix + level for level in self.levels]

    def name(self, index: int) -> str:
        if not self.column:
            return self.prefix + self.levels[index]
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
    grid: tuple[Array, Labels] | None,
    data: DataTable | None,
    rows: str | None,
    columns: str | None,
    cells: str | None,
    frequency: Array | None,
) -> TwoWay:
    if grid is not None:
        for name, value in (("rows", rows), ("columns", columns), ("cells", cells), ("frequency", frequency)):
            if value is not None:
                raise UserError("this has no use beside table. Leave one of the two blank.", name)
        return _typed(*grid)
    if data is None:
        raise UserError("this is needed: type the counts, or give data and name its rows and columns.", "table")
    if cells is not None:
        if columns is not None:
            raise UserError("this has no use beside cells. Leave one of the two blank.", "columns")
        return _wide(data, rows, cells)
    if rows is None or columns is None:
        message = "name two columns of labels, in rows and columns; or list the columns of counts, in cells. "
        message += f"The data have {joined(data.names)}."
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


def _wide(data: DataTable, rows: str | None, cells: str) -> TwoWay:
    """A file that is the table already. Its rows keep their order, and those with one label are added up."""
    names = [word.strip() for word in (cells.split(",") if "," in cells else cells.split())]
    if len(set(names)) < max(len(names), 2):
        raise UserError("name at least two columns of counts, each once, with commas between them.", "cells")
    grid = np.column_stack([read_counts(data, name, "cells") for name in names])
    grid = grid if data.frequency is None else grid * data.frequency[:, None]
    labels = data.factor(rows or ROW_NAMES) if rows or data.is_named(ROW_NAMES) else None
    codes = np.arange(data.rows) if labels is None else labels.codes
    known = (codes >= 0) & ~np.isnan(grid).any(axis=1)
    order = [*dict.fromkeys(codes[known].tolist())]
    _check_size((len(order), len(names)), "cells")
    counts = np.column_stack([np.bincount(codes[known], each)[order] for each in grid[known].T])
    levels = [str(data.row_numbers[code]) if labels is None else labels.levels[code] for code in order]
    margins = Margin(rows, levels, "row "), Margin(None, names, "column ")
    return _checked(counts.astype(float), *margins, "cells", rows_left_out(int((~known).sum())))


def _typed(grid: Array, labels: Labels) -> TwoWay:
    _check_size(grid.shape, "table")
    rows, columns = (
        Margin(None, [*map(printable, own)], kind) if own else Margin(None, [f"{kind}{k + 1}" for k in range(count)])
        for kind, own, count in zip(("row ", "column "), labels, grid.shape, strict=True)
    )
    return _checked(grid, rows, columns, "table", [])


def _checked(grid: Array, rows: Margin, columns: Margin, field: str, warnings: list[Notice]) -> TwoWay:
    if grid.sum() > MOST_CASES:
        raise UserError(f"the counts add up to {grid.sum():.3g}, and the limit is {MOST_CASES:.0e}.", field)
    has_totals = min(grid.shape) > 2 and all((each[:-1].sum(0) == each[-1]).all() for each in (grid, grid.T))
    if has_totals and grid[-1, -1] >= _NO_ACCIDENT and np.linalg.matrix_rank(grid) > 1:
        cure = "Leave them out. If they really are counts, put the rows in another order."
        raise UserError(f"the last row and the last column are the totals of the others. {cure}", field)
    return _without_empty(grid.astype(np.int64), rows, columns, [_TOTALS] * has_totals + warnings, field)


def _check_size(shape: Sequence[int], field: str) -> None:
    if max(shape) > _MOST_LEVELS or shape[0] * shape[1] > _MOST_CELLS:
        limits = f"The limits are {_MOST_LEVELS:,} each way and {_MOST_CELLS:,} cells"
        raise UserError(f"the table is {shape[0]:,} by {shape[1]:,}. {limits}: group the labels.", field)


def _without_empty(
    counts: Integers, rows: Margin, columns: Margin, warnings: list[Notice], field: str = "table"
) -> TwoWay:
    margins, empty = [], []
    for kind, margin, used in (("rows", rows, counts.sum(1) > 0), ("columns", columns, counts.sum(0) > 0)):
        if used.sum() < 2:
            found = f"{quoted(margin.column)} gives" if margin.column else "found"
            cure = "" if margin.column else " Put ';' between rows." * (counts.shape[0] == 1 and field == "table")
            message = f"at least 2 {kind} must have counts; {found} {used.sum()}.{cure}"
            raise UserError(message, kind if margin.column else field)
        margins.append(replace(margin, levels=[*compress(margin.levels, used.tolist())]))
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
    group = f"each {groups.column or groups.name(0).split()[0]}"
    return Plot(
        [Points(share, np.arange(len(counts)), level) for share, level in zip(shares.T, kinds.levels, strict=True)],
        x=f"proportion{f' of {kinds.column}' * bool(kinds.column)} within {group}",
        rows=groups.levels,
        caption=f"Under independence, each proportion would be about the same for {group}. That of "
        f"{kinds.name(widest)} varies most, from {low} to {high}.",
    )
