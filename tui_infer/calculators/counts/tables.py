"""2×2 tables of counts, typed in a grid or built from the columns of a file, with words for what they compare."""

from dataclasses import dataclass, field

import numpy as np

from tui_infer.calculators.groups import two_groups
from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.core.conditional import LARGEST_COUNT
from tui_infer.errors import UserError, laid_at, quoted
from tui_infer.inputs.fields import EVENT, FREQUENCY, Column, Data, Grid, Numbers, Text, column_for
from tui_infer.inputs.tables import DataTable, Factor, read_events
from tui_infer.report.model import Notice, rows_left_out

DATA = Data(optional=True)
BUILDING_FIELDS = (
    Column("group", "the column of the two groups", optional=True),
    Column("outcome", "the column of the two outcomes", optional=True),
    FREQUENCY,
    EVENT,
    Text("cells", "columns of counts: the four a, b, c, d, or with a group the two outcomes", optional=True),
)
BUILDING_NOTES = """
From a file, name a `group` and an `outcome` column, with a row for each subject or with a `frequency` column.
The later group in sorted order is compared with the earlier (1 with 0, yes with no), as in a regression.
Or name the columns of counts in `cells`: all four, or the two outcomes' beside a `group`. Rows are added up."""


def count_grid(name: str, help: str, rows: tuple[str, ...], columns: tuple[str, ...]) -> Grid:
    return Grid(name, help, rows=rows, columns=columns, low=0, high=LARGEST_COUNT, whole=True, optional=True)


@dataclass(frozen=True)
class Tables:
    """A row (a, b, c, d) for each stratum. The odds ratio is that of `odds` to `reference`, which are phrases."""

    cells: Integers
    odds: str = "the odds a/b of yes in group 1"
    reference: str = "the odds c/d in group 2"
    groups: tuple[str, str] = ("group 1", "group 2")
    outcomes: tuple[str, str] = ("yes", "no")
    strata: tuple[str, ...] = ()
    warnings: list[Notice] = field(default_factory=list)


@dataclass(frozen=True)
class Columns:
    """The names given in `BUILDING_FIELDS`, and that of the column of strata."""

    group: str | None
    outcome: str | None
    frequency: Array | None
    event: str | None
    cells: str | None
    stratum: str | None = None


def gather_tables(name: str, grid: Array | None, data: DataTable | None, columns: Columns) -> Tables:
    """The tables typed in the field `name`, or else those that the data's columns make."""
    named = [key for key, value in vars(columns).items() if value is not None]
    if grid is not None:
        refuse_both(name, named)
        return Tables(grid.astype(np.int64).reshape(-1, 4))
    if data is None:
        raise UserError("this is needed: type the counts, or give data and name its columns.", name)
    if columns.cells is not None:
        refuse_both("cells", [key for key in named if key in ("outcome", "event")])
        return _from_counts(data, columns, columns.cells)
    if columns.group is None or columns.outcome is None:
        listed = ", ".join(map(quoted, data.names[:12]))
        message = f"name a group and an outcome column, or the columns of counts in cells. The data have {listed}."
        raise UserError(message, "outcome" if columns.group else "group")
    return _from_subjects(data, columns, columns.group, columns.outcome)


def gather_pairs(data: DataTable, first: str, second: str, event: str | None) -> Tables:
    """The table of the outcomes of each pair, from a row for each pair or for each kind of pair."""
    one, other = data.factor(first), data.factor(second)
    levels = tuple(dict.fromkeys(max(one.levels, other.levels, key=len) + one.levels + other.levels))
    if len(one.levels) < 2 and len(other.levels) < 2:
        levels = tuple(sorted(levels))
    _, yes, no = read_events(Factor(one.codes[:0], levels), event, f"{quoted(first)} with {quoted(second)}", "first")
    counts = np.eye(4)[2 * _is_not(one, yes) + _is_not(other, yes)]
    cells, _, warnings = _totals(data, counts, (one.codes >= 0) & (other.codes >= 0), None)
    return Tables(cells, f"the odds of {yes} (against {no}) for {first}", f"those for {second}", warnings=warnings)


def refuse_both(name: str, others: list[str]) -> None:
    if others:
        raise UserError(f"this has no use beside {name}. Leave one of the two blank.", others[0])


def _from_subjects(data: DataTable, columns: Columns, group: str, outcome: str) -> Tables:
    if group == outcome:
        raise UserError(f"{quoted(outcome)} is the group too. Choose another column.", "outcome")
    happened, yes, no = read_events(data.factor(outcome), columns.event, quoted(outcome), "outcome")
    counts = np.column_stack([happened, 1 - happened])
    return _by_group(data, counts, group, columns.stratum, (f"{outcome} = {yes}", f"{outcome} = {no}"))


def _from_counts(data: DataTable, columns: Columns, text: str) -> Tables:
    words = text.split(",") if "," in text else text.split()
    if len(words) != (2 if columns.group else 4):
        wanted = "four columns, or two and a group, with commas between them"
        raise UserError(f"{quoted(text)} names {len(words)}. Give {wanted}.", "cells")
    names = [word.strip() for word in words]
    counts = np.column_stack([read_counts(data, name, "cells") for name in names])
    if columns.group:
        return _by_group(data, counts, columns.group, columns.stratum, (names[0], names[1]))
    cells, strata, warnings = _totals(data, counts, np.full(data.rows, True), columns.stratum)
    a, b, c, d = names
    odds, reference = f"the odds of {a} against {b}", f"those of {c} against {d}"
    return Tables(cells, odds, reference, (f"{a}, {b}", f"{c}, {d}"), ("first", "second"), strata, warnings)


def _by_group(data: DataTable, counts: Array, group: str, stratum: str | None, outcomes: tuple[str, str]) -> Tables:
    """The tables from each row's counts of the two outcomes."""
    factor = data.factor(group)
    first, second = reversed(two_groups(factor, group))
    later = _is_not(factor, first)[:, None]
    spread = np.hstack([counts * (1 - later), counts * later])
    cells, strata, warnings = _totals(data, spread, factor.codes >= 0, stratum)
    groups = f"{group} = {first}", f"{group} = {second}"
    odds = f"the odds of {outcomes[0]} (against {outcomes[1]}) where {groups[0]}"
    return Tables(cells, odds, f"those where {groups[1]}", groups, outcomes, strata, warnings)


def _totals(
    data: DataTable, counts: Array, known: Mask, stratum: str | None
) -> tuple[Integers, tuple[str, ...], list[Notice]]:
    """The complete rows of `counts` added up by stratum, the strata's names, and a count of the other rows."""
    strata = data.factor(stratum) if stratum else Factor(np.zeros(data.rows, np.int64), ("all",))
    kept = known & (strata.codes >= 0) & ~np.isnan(counts).any(1)
    if not kept.any():
        raise UserError("every row has a missing value in the columns named. At least 1 must be complete.", "data")
    counts = counts if data.frequency is None else counts * data.frequency[:, None]
    cells = np.column_stack([np.bincount(strata.codes[kept], cell, len(strata.levels)) for cell in counts[kept].T])
    if cells.max() > LARGEST_COUNT:
        raise UserError(f"a cell adds up to {cells.max():,.0f}, but each must be at most {LARGEST_COUNT:,}.", "data")
    return cells.astype(np.int64), strata.levels, rows_left_out(int((~kept).sum()))


def _is_not(factor: Factor, level: str) -> Integers:
    return (factor.codes != (factor.levels.index(level) if level in factor.levels else -2)).astype(np.int64)


def read_counts(data: DataTable, column: str, name: str) -> Array:
    with laid_at(name, always=True):
        return Numbers(name, low=0, whole=True).checked(data.numbers(column_for(column, data)), data)
