"""An expression in columns, and its value in each row."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array, Mask
from tui_infer.errors import UserError, quoted, unknown
from tui_infer.expressions import Expression
from tui_infer.inputs.tables import DataTable
from tui_infer.inputs.tables.levels import same_level


def labels_of(column: str) -> str:
    """The symbol for a column that is read as labels. Its own name stands for its numbers."""
    return f"\0{column}"


@dataclass(frozen=True)
class Computed:
    """An expression in the data's own column names. A label is a number in it: its entry in `codes`."""

    expression: Expression
    columns: Mapping[str, str] = field(compare=False)  # each column that it uses, and how that was typed
    codes: Mapping[str, int] = field(compare=False, default_factory=dict)

    @property
    def numeric(self) -> list[str]:
        return [column for column in self.columns if column in self.expression.symbols]

    @property
    def labelled(self) -> list[str]:
        return [column for column in self.columns if labels_of(column) in self.expression.symbols]

    def values(self, data: DataTable, among: Mask | None = None) -> Array:
        """The value in each row, or nan. A cell that is no number is a fault only in the rows `among`."""
        inputs = {column: _numbers(data, column, among) for column in self.numeric}
        for column in self.labelled:
            factor = data.factor(column)
            inputs[labels_of(column)] = np.array([*map(self.codes.get, factor.levels), None], float)[factor.codes]
        return self.expression.evaluate(inputs)

    def finite_values(self, data: DataTable, name: str) -> Array:
        """As `values`, where only a row that has a missing value may lack one. `name` is for the message."""
        values = self.values(data)
        bad = ~np.isfinite(values)
        if bad.any():
            for column in self.columns:
                bad &= ~data.missing(column)
            self.refuse(bad, data, name)
            values = np.where(np.isfinite(values), values, np.nan)
        return values

    def refuse(self, undefined: Mask, data: DataTable, name: str) -> None:
        if undefined.any():
            at = int(undefined.argmax())
            where = ", ".join(f"{self.columns[column]} is {data.numbers(column)[at]:g}" for column in self.numeric)
            raise UserError(
                f"{quoted(name)} is not a finite number in row {data.row_numbers[at]}, where {where}. "
                "Use a function that is defined there, or correct the row."
            )

    def at(self, data: DataTable, given: Mapping[str, ArrayLike]) -> Array:
        """The value at new values of the columns, each of which may be typed."""
        inputs = {name: given[name] for name in self.numeric}
        inputs |= {name: data.read_value(name, text) for name, text in inputs.items() if isinstance(text, str)}
        for column in self.labelled:
            levels = data.factor(column).levels
            if (level := same_level(str(given[column]), levels)) is None:
                raise unknown(f"level of {self.columns[column]} called", str(given[column]), levels)
            inputs[labels_of(column)] = self.codes[level]
        return self.expression.evaluate(inputs)


def _numbers(data: DataTable, column: str, among: Mask | None) -> Array:
    try:
        return data.numbers(column)
    except UserError:
        if among is None or among.all():
            raise
    values = np.full(data.rows, np.nan)
    values[among] = data.part(np.flatnonzero(among)).numbers(column)
    return values
