"""What a calculator or an experiment returns."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, SupportsFloat, TypedDict

if TYPE_CHECKING:
    from tui_infer.report.plot import Plot

Record = Mapping[str, float]
Table = Mapping[str, Record]


class Notice(TypedDict):
    """A warning: a fixed `code` for programs and a `message` for people."""

    code: str
    message: str


@dataclass(frozen=True)
class Report:
    """A result. What is undefined is NaN.

    `labels` gives the words to show for the key of a value, a table or a column, and for a row as "table/row". A key
    with no label is shown as it is, and one labelled "" is left to JSON. The pair `lower` and `upper`, or `x_lower` and
    `x_upper`, is shown as one interval under the label of the first.
    """

    summary: str
    values: Record = field(default_factory=dict)
    tables: Mapping[str, Table] = field(default_factory=dict)
    warnings: Sequence[Notice] = ()
    labels: Mapping[str, str] = field(default_factory=dict, repr=False)
    notes: Sequence[str] = field(default=(), repr=False)
    plots: Callable[[], Sequence[Plot]] = field(default=tuple, repr=False)  # called only when they are shown
    progress: float = field(default=1.0, repr=False)  # the share done, in a long job's successive reports

    def __post_init__(self) -> None:
        tables = {name: _in_floats(table) for name, table in self.tables.items()}
        object.__setattr__(self, "values", _floats(self.values))
        object.__setattr__(self, "tables", tables)
        object.__setattr__(self, "warnings", list(self.warnings))

    def extended(
        self,
        *,
        values: Mapping[str, float] = {},
        tables: Mapping[str, Table] = {},
        labels: Mapping[str, str] = {},
        warnings: Sequence[Notice] = (),
    ) -> Report:
        """A copy with these after its own. A key that it has already keeps its place, and takes the new value."""
        return replace(
            self,
            values={**self.values, **values},
            tables={**self.tables, **tables},
            labels={**self.labels, **labels},
            warnings=[*self.warnings, *warnings],
        )

    def amended(self, warnings: list[Notice], plots: Callable[[], Sequence[Plot]]) -> Report:
        """A copy that shares the tables, which `replace` would convert all over again."""
        twin = copy(self)
        vars(twin).update(warnings=warnings, plots=plots)
        return twin

    def to_json(self) -> str:
        import json

        tables = {name: {row: _spelt(cells) for row, cells in table.items()} for name, table in self.tables.items()}
        document = {"summary": self.summary, "values": _spelt(self.values), "tables": tables, "warnings": self.warnings}
        is_long = not all(isinstance(table, dict) for table in self.tables.values())
        return json.dumps(document, indent=None if is_long else 2)  # indenting takes several times as long


def notices(messages: Mapping[str, str]) -> list[Notice]:
    """A warning for each code."""
    return [Notice(code=code, message=message) for code, message in messages.items()]


def rows_left_out(count: int, name: str = "") -> list[Notice]:
    """The warning, if one is due, that counts the rows left out for missing values (of the field `name`)."""
    if not count:
        return []
    rows = "1 row was" if count == 1 else f"{count:,} rows were"
    return [Notice(code="missing", message=f"{rows} left out{f' of {name}' if name else ''} for missing values.")]


def _in_floats(table: Table) -> Table:
    """One that is no dictionary, as a `LongTable`, makes its own."""
    return {row: _floats(cells) for row, cells in table.items()} if isinstance(table, dict) else table


def _floats(record: Mapping[str, SupportsFloat]) -> dict[str, float]:
    return {key: float(value) for key, value in record.items()}


def _spelt(record: Record) -> dict[str, float | str | None]:
    """JSON has no infinity and no NaN."""
    return {key: x if math.isfinite(x) else None if math.isnan(x) else str(x) for key, x in record.items()}
