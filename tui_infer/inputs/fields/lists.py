"""Fields that hold data: tables, their columns, lists, grids and named values."""

from __future__ import annotations

import codecs
import math
import os
import re
from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, cast

import numpy as np

from tui_infer.core.arrays import Array, Mask
from tui_infer.errors import UserError, quoted
from tui_infer.inputs.fields.base import Field, Reading
from tui_infer.inputs.folder import expand
from tui_infer.inputs.numerals import read_number
from tui_infer.inputs.typed import (
    read_assignments,
    read_cells,
    read_numbers,
    read_rows,
    refuse_columns,
)

if TYPE_CHECKING:
    from tui_infer.inputs.tables import DataTable


_LONGEST_EXPRESSION = 5000
_NAME = re.compile(r"(?<![\w.])[^\W\d][\w.]*")
_OPERATOR = re.compile(r"[-+*/^<>=(≤≥≠]|\b(?:and|or|not)\b")


@dataclass(frozen=True)
class Encoding(Field):
    metavar: ClassVar[str] = "NAME"

    def convert(self, given: object, reading: Reading) -> str:
        try:
            b"a".decode(name := str(given).strip(), "ignore")
        except (LookupError, ValueError):
            raise UserError(f"there is no encoding {quoted(given)}. Give one such as cp1252 or utf-16.") from None
        return codecs.lookup(name).name


ENCODING = Encoding("encoding", "the file's encoding if it is not UTF-8, as cp1252 or utf-16", optional=True, rare=True)


@dataclass(frozen=True)
class Data(Field):
    """A table whose columns the later fields may name. The function gets it only if it has a parameter for it."""

    name: str = "data"
    help: str = "a file, a bundled data set's name or a pasted table"

    metavar: ClassVar[str] = "FILE"
    turn: ClassVar[int] = 0

    def read(self, given: object, reading: Reading) -> object:
        self._encoding(reading)  # so that a fault in it is laid at its own field
        return super().read(given, reading)

    def convert(self, given: object, reading: Reading) -> DataTable:
        from tui_infer.inputs.sources import read_table

        reading.data = read_table(given, self._encoding(reading)).afresh()
        return reading.data

    @staticmethod
    def _encoding(reading: Reading) -> str | None:
        return cast(str | None, ENCODING.read(reading.given.get(ENCODING.name), reading))


@dataclass(frozen=True)
class Column(Field):
    """One of the data's columns, or an expression in them. The function gets a name that the data answer to."""

    metavar: ClassVar[str] = "COLUMN"

    def convert(self, given: object, reading: Reading) -> object:
        if isinstance(given, Sized) and not isinstance(given, str):
            raise UserError("give a column's name here, and put its values in the data.")
        if reading.data is None:
            raise UserError(f"{quoted(given)} names a column, so give the data too.")
        return column_for(str(given).strip(), reading.data)


@dataclass(frozen=True)
class Outcomes(Column):
    """Words or numbers that label cases: a list of them, or a column. It is read as a table and a column's name."""

    metavar: ClassVar[str] = "LIST"

    def convert(self, given: object, reading: Reading) -> object:
        from tui_infer.inputs.sources import read_table

        if isinstance(given, str):
            words = given.replace(",", " ").split()
            if len(words) == 1 or (reading.data is not None and _uses_a_column(given.strip(), reading.data)):
                return reading.data, super().convert(given, reading)
            refuse_columns(given)
            given = words
        table = read_table({self.name: given})
        return table.part(reading.left_of(np.arange(table.rows, dtype=float)).astype(int)), self.name


@dataclass(frozen=True, kw_only=True)
class _Values(Field):
    low: float = -math.inf
    high: float = math.inf
    strict: bool = False  # whether `low` and `high` themselves are ruled out
    whole: bool = False

    def checked(self, values: Array, data: DataTable | None = None) -> Array:
        """`data` is the table whose column this is."""

        def refuse(bad: Mask, wanted: str) -> None:
            if bad.any():
                first = int(bad.argmax())
                place = first + 1 if data is None else data.row_numbers[first]
                raise UserError(f"value {place} is {values.flat[first]:.15g}, but each must be {wanted}.")

        refuse(np.isinf(values), "finite")
        if self.low > -math.inf:
            too_low = values <= self.low if self.strict else values < self.low
            refuse(too_low, f"{'above' if self.strict else 'at least'} {self.low:.15g}")
        if self.high < math.inf:
            too_high = values >= self.high if self.strict else values > self.high
            refuse(too_high, f"{'below' if self.strict else 'at most'} {self.high:.15g}")
        if self.whole:
            refuse(np.floor(values) < values, "a whole number")
        return values


@dataclass(frozen=True, kw_only=True)
class Numbers(_Values):
    """A list of numbers, or a column of the data.

    Missing values are dropped and counted, unless `keep_missing` leaves them as NaN for a function that pairs lists.
    Their frequencies go with them. A list has a value for each row, unless it is not `per_row`, or has `one_for_all`.
    """

    at_least: int = 1
    at_most: int | None = None
    keep_missing: bool = False
    per_row: bool = True
    one_for_all: bool = False

    metavar: ClassVar[str] = "LIST"

    def blank(self, reading: Reading) -> object:
        if not self.optional and reading.data is not None and len(reading.data.names) == 1:
            return self.convert(reading.data.names[0], reading)
        return super().blank(reading)

    def convert(self, given: object, reading: Reading) -> Array:
        values = self._values(given, reading)
        missing = np.isnan(values)
        count = cases = values.size - int(np.count_nonzero(missing))
        if count < self.at_least and reading.frequency is not None and reading.frequency.shape == values.shape:
            cases = int(reading.frequency[~missing].sum())
        if cases < self.at_least:
            raise UserError(f"give at least {self.at_least} value{'s' * (self.at_least > 1)}; found {cases}.")
        if self.at_most is not None and count > self.at_most:
            raise UserError(f"give at most {self.at_most:,} values; found {count:,}.")
        if self.keep_missing or count == values.size:
            return values
        reading.left_out[self.name] = values.size - count
        if reading.frequency is not None and self.per_row:
            reading.frequency = reading.frequency[~missing]
        return values[~missing]

    def _values(self, given: object, reading: Reading) -> Array:
        data = reading.data
        if data is not None and isinstance(given, str) and names_a_column(given.strip(), data):
            return self.checked(data.numbers(column_for(given.strip(), data)), data)
        values = self.checked(read_numbers(given) if isinstance(given, str) else _array(given, 1))
        return values if not self.per_row or (self.one_for_all and values.size == 1) else reading.left_of(values)


@dataclass(frozen=True, kw_only=True)
class Grid(_Values):
    """Rows of numbers. `rows` and `columns` label a form's grid, and fix the shape where they are given."""

    rows: Sequence[str] = ()
    columns: Sequence[str] = ()

    metavar: ClassVar[str] = "ROWS"

    def convert(self, given: object, reading: Reading) -> Array:
        cells = read_rows(given) if isinstance(given, str) else _array(given, 2)
        shape = (len(self.rows) or len(cells), len(self.columns) or cells[:1].size)
        if self.rows and len(cells) == 1 and cells.size == math.prod(shape):
            cells = cells.reshape(shape)
        if not cells.size or cells[:1].size != shape[1] or len(cells) != shape[0]:
            rows = f"{len(self.rows)} rows" if self.rows else "rows"
            found = f"{len(cells)} of {cells[:1].size}"
            raise UserError(f"give {rows} of {shape[1] or 'some'} numbers, with ';' between rows; found {found}.")
        if np.isnan(cells).any():
            raise UserError("a cell is missing: give a number in each.")
        return self.checked(cells.reshape(shape))


@dataclass(frozen=True)
class Assignments(Field):
    """Named numbers, as `a=1, b=2` or a mapping. With `numeric=False` the values stay text."""

    numeric: bool = True

    metavar: ClassVar[str] = "NAME=VALUE,..."

    def convert(self, given: object, reading: Reading) -> dict[str, float] | dict[str, str]:
        if isinstance(given, Mapping):
            texts = {str(name): str(value) for name, value in given.items()}
        else:
            texts = read_assignments(str(given))
        return {name: read_number(text) for name, text in texts.items()} if self.numeric else texts


def column_for(text: str, data: DataTable) -> str:
    """The column that has exactly this name; or else the one that the text names loosely, or computes."""
    if text.isidentifier() or data.is_named(text):
        return data.resolve(text)
    from tui_infer.inputs.computed import find_column  # here, so that a plain name needs no parser

    return find_column(text, data)


def refuse_streams(text: str, field: Data) -> None:
    """Standard input is the keyboard here, and a pipe or a device would be read afresh at every key."""
    paths = [expand(each) for each in (text, text.strip().strip("'\"")) if "\0" not in each]
    if text.strip() == "-" or any(os.path.exists(p) and not (os.path.isfile(p) or os.path.isdir(p)) for p in paths):
        raise UserError("a form cannot read a pipe or a device. Give a file's path, or paste the table.", field.name)


def names_a_column(text: str, data: DataTable) -> bool:
    """As opposed to being a list of numbers."""
    is_word = text[0].isalpha() and not text.startswith(("NA ", "NA,", "c("))
    return "\n" not in text and (is_word or _uses_a_column(text, data))


def _uses_a_column(text: str, data: DataTable) -> bool:
    if "\n" in text or len(text) > _LONGEST_EXPRESSION:
        return False
    names = _NAME.findall(text.removeprefix("c("))
    return data.has(text) or "`" in text or bool(_OPERATOR.search(text) and any(map(data.has, names)))


def _array(given: object, dimensions: int) -> Array:
    try:
        values = np.asanyarray(given)
        is_text = dimensions == values.ndim == 1 and values.dtype.kind not in "biuf"
        values = values if is_text else values.astype(float, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise UserError(f"{quoted(given)} is not {'a list' if dimensions == 1 else 'rows'} of numbers.") from None
    if is_text:  # or dates, which a cast would make into counts of nanoseconds
        return read_cells(values)
    if type(values) is not np.ndarray:
        values = np.asarray(np.ma.filled(values, np.nan))  # a masked value is a missing one
    if dimensions == 2:
        return np.atleast_2d(values)
    if values.size != max(values.shape, default=1):
        raise UserError(f"give one list of numbers, not an array of shape {values.shape}.")
    return values.ravel()
