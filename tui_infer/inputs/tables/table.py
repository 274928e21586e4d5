"""A table of named columns."""

import unicodedata
from collections.abc import Mapping, Sequence

from tui_infer.core.arrays import Array, Mask
from tui_infer.errors import UserError, quoted, unknown
from tui_infer.inputs.tables.columns import Column, Factor, NumberColumn, tidy


class DataTable:
    """Columns of one length. Any method takes a column's name as `resolve` does, and its arrays are read-only.

    `notes` says what was set aside in finding the table, such as a row of totals.
    """

    def __init__(
        self, columns: Mapping[str, Column | NumberColumn], rows: int, source: str, notes: Sequence[str] = ()
    ) -> None:
        self._columns = columns
        self.names = tuple(columns)
        self.rows = rows
        self.notes = tuple(notes)
        size = f"{_counted(rows, 'row')} and {_counted(len(columns), 'column')}"
        self.description = "; ".join([f"{size} from {source}", *notes])

    def resolve(self, name: str) -> str:
        """The column's own name: the exact match, or else the one that differs in case, accents or spacing."""
        return name if name in self._columns else find_name(name, self.names, "column")

    def has(self, name: str) -> bool:
        return bool(_matches(name, self.names))

    def is_numeric(self, name: str) -> bool:
        """Whether at least half of the values are numbers: a few stray words do not make a factor."""
        return self._columns[self.resolve(name)].is_numeric()

    def missing(self, name: str) -> Mask:
        return self._columns[self.resolve(name)].missing()

    def numbers(self, name: str) -> Array:
        """The column's finite numbers, with nan where one is missing. Anything else is reported with its row."""
        return self._columns[self.resolve(name)].numbers()

    def factor(self, name: str) -> Factor:
        """The column as levels: in numerical order if all are numbers, and otherwise in the order of text."""
        return self._columns[self.resolve(name)].factor()

    def preview(self, rows: int = 5) -> list[list[str]]:
        """The first rows as text, without the names."""
        return [list(row) for row in zip(*(column.head(rows) for column in self._columns.values()), strict=True)]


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
