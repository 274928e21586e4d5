"""Tables from Python: a mapping of columns, or anything that behaves like a data frame."""

from fractions import Fraction
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.errors import UserError, quoted
from tui_infer.inputs.tables.columns import Column, NumberColumn
from tui_infer.inputs.tables.limits import MOST_COLUMNS, MOST_ROWS, check_size
from tui_infer.inputs.tables.marks import Marks
from tui_infer.inputs.tables.spellings import tidy
from tui_infer.inputs.tables.table import DataTable

if TYPE_CHECKING:
    from tui_infer.inputs.tables.cells import Cells


class _Categories(Column):
    """A column that its frame declares to be a factor, even if its levels are numbers."""

    declared_factor = True


def read_frame(frame: Any) -> DataTable:
    keys = list(frame.columns if hasattr(frame, "columns") else frame)
    check_size(len(keys), MOST_COLUMNS, "columns")
    columns: dict[str, Column | NumberColumn] = {}
    rows = 0
    for key in keys:
        name = tidy(str(key))
        if name in columns or keys.count(key) > 1:
            raise UserError(f"two columns are named {quoted(name)}. Rename one of them.")
        columns[name], length = read_column(name, frame[key])
        if len(columns) > 1 and length != rows:
            raise UserError(
                f"column {quoted(name)} has {length} values but {quoted(keys[0])} has {rows}. Make them equal."
            )
        rows = length
    if not rows:
        raise UserError("the data have no rows. Give columns of values, such as {'y': [1.2, 3.4]}.")
    return DataTable(columns, rows, "the data given", index=_index(frame))


def read_list(values: object) -> Array:
    """The numbers in one column that has no table round it."""
    column = read_column("the list", values)[0]
    if column.kind() == "dates":
        raise UserError("these are dates. Give them as a column of the data, where they count in days.")
    return column.numbers().copy()


def _index(frame: Any) -> dict[str, Column | NumberColumn]:
    names = [name for name in getattr(getattr(frame, "index", None), "names", ()) if isinstance(name, str)]
    return {tidy(name): read_column(name, frame.index.get_level_values(name))[0] for name in names}


def read_column(name: str, given: Any) -> tuple[Column | NumberColumn, int]:
    try:
        values = np.asarray(given)
    except ValueError:
        values = np.empty((0, 0))
    if values.ndim != 1:
        raise UserError(f"column {quoted(name)} is not a list of values. Give one number or word for each row.")
    check_size(len(values), MOST_ROWS, "rows")
    if np.ma.is_masked(given):
        values = np.where(given.mask, np.array(None), values)
    if values.dtype.kind == "m":
        days = values / np.timedelta64(1, "D")
        return NumberColumn(name, days, note="holds durations, which count in days"), len(values)
    if values.dtype.kind == "M":  # `tolist` would give counts of nanoseconds
        values = np.datetime_as_string(values, "auto")
    declared = str(getattr(given, "dtype", "")).lower().startswith("categor")
    if values.dtype.kind in "biuf" and not declared:
        return NumberColumn(name, values), len(values)
    return (_Categories if declared else Column)(name, cache(partial(_cells, values)), Marks()), len(values)


def _cells(values: Any) -> "Cells":
    from tui_infer.inputs.tables.cells import Cells  # here, so that columns of numbers need no Arrow

    return Cells.of([value if type(value) is str else _text(value) for value in values.tolist()])


def _text(value: object) -> str:
    if isinstance(value, bool | np.bool_):  # as in a column of truth values that has no gaps
        return str(int(value))
    if isinstance(value, Fraction):
        return str(float(value))
    return "" if value is None else str(value)
