"""A table of named columns."""

import unicodedata
from collections.abc import Mapping, Sequence
from copy import copy
from typing import NamedTuple, Self

import numpy as np

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.errors import UserError, quoted, unknown
from tui_infer.inputs.tables.columns import Column, Kind, NumberColumn
from tui_infer.inputs.tables.levels import Factor
from tui_infer.inputs.tables.spellings import tidy

ROW_NAMES = "rownames"  # what R's answer to

Columns = Mapping[str, Column | NumberColumn]


class ColumnSummary(NamedTuple):
    name: str
    kind: Kind
    missing: int


class DataTable:
    """Columns of one length. Any method takes a column's name as `resolve` does, and its arrays are read-only.

    `notes` says what was decided in finding the table, such as to leave out a row of totals, and in reading each column
    that has been asked for. A frame's `index` may be asked for by name, but is not among `names`. `aliases` are other
    names for columns, such as those in a row of labels.
    """

    def __init__(
        self,
        columns: Columns,
        rows: int,
        source: str,
        notes: Sequence[str] = (),
        index: Columns | None = None,
        aliases: Mapping[str, str] = {},
    ) -> None:
        self._columns, self._aliases = {**columns, **(index or {}), **columns}, aliases  # an index comes last
        self.names = tuple(columns)
        self.rows = rows
        self.frequency: Array | None = None  # how many rows each stands for
        self.reserved: tuple[str, ...] = ()  # columns with another role, which a formula's `.` leaves out
        self.is_read = False  # whether any column has been asked for
        self._kept: Integers | None = None  # the rows, if they are not all that the columns have
        self._parts: dict[str, Column | NumberColumn] = {}  # the columns that have been cut down to those
        self._computed: dict[str, tuple[Column | NumberColumn, Sequence[str]]] = {}  # each with its sources
        self.notes = self._layout = tuple(notes)
        size = f"{_counted(rows, 'row')} and {_counted(len(columns), 'column')}"
        self.description = "; ".join([f"{size} from {source}", *notes])

    def afresh(self) -> Self:
        """The same table, with no notes yet on its columns: each calculation tells only of those that it uses."""
        twin = copy(self)
        twin.notes, twin.is_read = self._layout, False
        return twin

    def part(self, rows: Integers) -> Self:
        """Only these rows, as if the others had been cut from the file."""
        twin = copy(self)
        twin._computed = {name: (column.part(rows), sources) for name, (column, sources) in self._computed.items()}
        twin.rows, twin._parts, twin._kept = len(rows), {}, rows if self._kept is None else self._kept[rows]
        twin.frequency = None if self.frequency is None else self.frequency[rows]
        return twin

    def weigh(self, frequency: Array, column: str | None) -> None:
        """Let each row stand for several, by the frequencies in `column` or in a list."""
        self.frequency, self.reserved = frequency, tuple(self.sources(column)) if column else ()

    def add(self, name: str, values: Array, sources: Sequence[str]) -> str:
        """A column computed from others. It answers to exactly its name, which is not among `names`."""
        self._computed = {**self._computed, name: (NumberColumn(name, values), sources)}
        return name

    def sources(self, name: str) -> Sequence[str]:
        """The file's own columns that this one is, or is computed from."""
        return self._computed[name][1] if name in self._computed else [self.resolve(name)]

    @property
    def row_numbers(self) -> Integers:
        """What to call each row: its place in the whole table, counting from 1."""
        return 1 + (np.arange(self.rows) if self._kept is None else self._kept)

    def resolve(self, name: str) -> str:
        """The column's own name: the exact match, or else the one that differs in case, accents or spacing."""
        if self.is_named(name):
            return name
        if not self.has(name) and (alias := self._aliases.get(tidy(name))):
            return alias
        return find_name(name, list(self._columns), "column")

    def has(self, name: str) -> bool:
        return name in self._computed or bool(_matches(name, list(self._columns)))

    def is_named(self, name: str) -> bool:
        """Whether a column has exactly this name."""
        return name in self._columns or name in self._computed

    def answers_to(self, name: str) -> bool:
        return self.has(name) or tidy(name) in self._aliases

    def is_numeric(self, name: str) -> bool:
        """Whether at least half of the values are numbers or dates: a few stray words do not make a factor."""
        return self._column(name).kind() != "factor"

    def missing(self, name: str) -> Mask:
        return self._column(name).missing()

    def numbers(self, name: str) -> Array:
        """The column's finite numbers, with nan where one is missing. Anything else is reported with its row."""
        column = self._column(name := self.resolve(name))
        values = column.numbers()
        if column.note() and (note := f"{quoted(name)} {column.note()}") not in self.notes:
            self.notes += (note,)
        return values

    def read_value(self, name: str, text: str) -> float:
        """A value typed for a column: a date if it holds dates, and otherwise a number."""
        return self._column(name).read_value(text)

    def factor(self, name: str) -> Factor:
        """The column as levels: in order of value if all are numbers or dates, and otherwise in the order of text."""
        return self._column(name).factor()

    def status(self, name: str) -> Factor:
        """As `factor`, but a lone level keeps the whole file's: 1 beside 2 may mean the opposite of 1 beside 0."""
        factor = self.factor(name)
        if len(factor.levels) != 1 or self._kept is None or name in self._computed:
            return factor
        whole = self._columns[self.resolve(name)].factor()
        return Factor(whole.codes[self._kept], whole.levels)

    def summary(self, name: str) -> ColumnSummary:
        """How the column is read. A value that a calculator would refuse is no error here."""
        column = self._column(name := self.resolve(name))
        return ColumnSummary(name, column.kind(), int(column.missing().sum()))

    def preview(self, rows: int = 5, start: int = 0) -> list[list[str]]:
        """Some rows as they were written, made safe to print. The cost is that of these rows alone."""
        window = slice(min(start, self.rows), start + rows)
        return [list(row) for row in zip(*(self._column(name).texts(window) for name in self.names), strict=True)]

    def _column(self, name: str) -> Column | NumberColumn:
        self.is_read = True
        if name in self._computed:
            return self._computed[name][0]
        column = self._columns[name := self.resolve(name)]
        if self._kept is not None and name not in self._parts:
            self._parts[name] = column.part(self._kept)
        return self._parts.get(name, column)


def find_name(name: str, names: Sequence[str], kind: str) -> str:
    """The one of `names` that is meant. `kind` says what they are, for the error if none is."""
    matches = _matches(name, names)
    if not matches:
        raise unknown(kind, name, names)
    if len(matches) > 1:
        raise UserError(f"{quoted(name)} could be {' or '.join(map(quoted, matches[:5]))}. Write it exactly.")
    return matches[0]


def _matches(name: str, names: Sequence[str]) -> list[str]:
    name = tidy(name)
    if name in names:
        return [name]
    key = _loosely(name)
    return [each for each in names if _loosely(each) == key]


def _loosely(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(char for char in letters if not unicodedata.combining(char) and char not in " _.#")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
