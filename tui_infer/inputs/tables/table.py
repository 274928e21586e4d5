"""A table of named columns."""

import unicodedata
from collections.abc import Mapping, Sequence

from tui_infer.core.arrays import Array, Mask
from tui_infer.errors import UserError, quoted, unknown
from tui_infer.inputs.numerals import is_number, is_word
from tui_infer.inputs.tables.columns import Column, Factor, NumberColumn, tidy

Columns = Mapping[str, Column | NumberColumn]


class DataTable:
    """Columns of one length. Any method takes a column's name as `resolve` does, and its arrays are read-only.

    `notes` says what was set aside in finding the table, such as a row of totals. A frame's `index` may be asked for
    by name, but is not among `names`.
    """

    def __init__(
        self, columns: Columns, rows: int, source: str, notes: Sequence[str] = (), index: Columns | None = None
    ) -> None:
        self._columns = {**(index or {}), **columns}
        self.names = tuple(columns)
        self.rows = rows
        self.notes = tuple(notes)
        size = f"{_counted(rows, 'row')} and {_counted(len(columns), 'column')}"
        self.description = "; ".join([f"{size} from {source}", *notes])

    def resolve(self, name: str) -> str:
        """The column's own name: the exact match, or else the one that differs in case, accents or spacing."""
        if name in self._columns:
            return name
        if not self.has(name) and _matches(name, self._second_header()):
            raise UserError(
                f"there is no column {quoted(name)}, but that is in the row below the names. "
                f"Keep one row of names, or choose from: {', '.join(map(quoted, self.names[:10]))}."
            )
        return find_name(name, list(self._columns), "column")

    def has(self, name: str) -> bool:
        return bool(_matches(name, list(self._columns)))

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
        return [list(row) for row in zip(*(self._columns[name].head(rows) for name in self.names), strict=True)]

    def _second_header(self) -> list[str]:
        """The words in the first row that stand above numbers."""
        tops = [column.head(5) for column in self._columns.values()]
        return [top[0] for top in tops if is_word(top[0]) and any(map(is_number, top))]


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
