"""Two samples, independent or paired: given side by side, or in one column with a row for each observation."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tui_infer.calculators.groups import two_groups
from tui_infer.calculators.wording import listed
from tui_infer.core.arrays import Array, Mask
from tui_infer.errors import UserError, laid_at, quoted
from tui_infer.inputs.fields import FREQUENCY, Column, Data, Flag, Named, NamedNumbers
from tui_infer.inputs.tables import DataTable, Factor
from tui_infer.report.model import Notice, rows_left_out
from tui_infer.report.numbers import plural

SAMPLE_FIELDS = (
    Data(optional=True),
    NamedNumbers("first", "the first sample", optional=True, at_least=2),
    NamedNumbers("second", "the second sample", optional=True, at_least=2),
    Flag("paired", "whether the samples are matched, value by value"),
    Column("y", "in place of first and second, a column that holds both samples", optional=True),
    Column("group", "the column that says which sample each y is in", optional=True),
    Column("id", "with y and group: the column that pairs the rows", optional=True, rare=True),
    FREQUENCY,
)
SAMPLE_NOTES = """
The difference is the first mean less the second. Give the samples as `first` and `second`, or as a column `y` with
a column `group` of two levels, which are taken in sorted order. For pairs, say that `first` and `second` are `paired`,
or name the `id` that a pair's two rows share. A pair that lacks either value is left out whole, and counted.
"""


class Sample(NamedTuple):
    """Its values are all present."""

    name: str
    values: Array
    frequency: Array | None = None

    @property
    def size(self) -> int:
        return len(self.values) if self.frequency is None else int(self.frequency.sum())

    def part(self, kept: Mask) -> "Sample":
        if kept.all():
            return self
        return Sample(self.name, self.values[kept], None if self.frequency is None else self.frequency[kept])


@dataclass(frozen=True)
class TwoSamples:
    """Each has at least 2 cases. If they are `paired`, they match value by value and have the same frequencies."""

    first: Sample
    second: Sample
    paired: bool
    warnings: list[Notice]


def read_samples(
    data: DataTable | None,
    first: Named | None,
    second: Named | None,
    paired: bool,
    y: str | None,
    group: str | None,
    id: str | None,
    frequency: Array | None,
) -> TwoSamples:
    """From the values of `SAMPLE_FIELDS`."""
    if data is not None and (y or group or id):
        if first is not None or second is not None:
            raise UserError(
                "y and group go in place of first and second. Leave one pair blank.", "id" if id else "group"
            )
        if y is None or group is None:
            raise UserError("y and group go together: name both columns.", "y" if y is None else "group")
        if paired and id is None:
            raise UserError("with y and group, paired samples need it: name the column that pairs the rows.", "id")
        return _from_rows(data, y, group, id)
    if first is None or second is None:
        message = "this is needed: give first and second, or the columns y and group."
        raise UserError(message, "first" if first is None else "second")
    one, other = Sample(*first, frequency), Sample(*second, frequency)
    if paired:
        return _side_by_side(one, other)
    present = [each.part(~np.isnan(each.values)) for each in (one, other)]
    gaps = rows_left_out(len(one.values) - len(present[0].values), "first")
    return TwoSamples(
        present[0], present[1], False, gaps + rows_left_out(len(other.values) - len(present[1].values), "second")
    )


def _side_by_side(one: Sample, other: Sample) -> TwoSamples:
    if len(one.values) != len(other.values):
        sizes = f"first has {len(one.values):,} values and second has {len(other.values):,}"
        raise UserError(f"paired samples must be equally long, but {sizes}. Write NA for a missing one.", "second")
    whole = ~(np.isnan(one.values) | np.isnan(other.values))
    return _pairs(
        one.part(whole), other.part(whole), rows_left_out(len(whole) - int(np.count_nonzero(whole))), "second"
    )


def _pairs(one: Sample, other: Sample, warnings: list[Notice], field: str) -> TwoSamples:
    if one.size < 2:
        raise UserError(f"give at least 2 complete pairs; found {one.size}.", field)
    return TwoSamples(one, other, True, warnings)


def _from_rows(data: DataTable, y: str, group: str, id: str | None) -> TwoSamples:
    with laid_at("y"):
        values = data.numbers(y)
    with laid_at("group"):
        factor = data.factor(group)
    names = [quoted(level) for level in two_groups(factor, group)]
    with laid_at("id"):
        ids = data.factor(id) if id else None
    present = ~np.isnan(values) & (True if ids is None else ids.codes >= 0)
    members = [present & (factor.codes == code) for code in (0, 1)]
    warnings = rows_left_out(data.rows - sum(map(np.count_nonzero, members)))
    one, other = (Sample(name, values, data.frequency).part(rows) for name, rows in zip(names, members, strict=True))
    if ids is not None:
        by_id = [
            _by_id(each, Factor(ids.codes[rows], ids.levels)) for each, rows in zip((one, other), members, strict=True)
        ]
        return _matched(by_id[0], by_id[1], ids, warnings)
    for each in (one, other):
        if each.size < 2:
            raise UserError(f"each group needs at least 2 values, but {each.name} has {each.size}.", "group")
    return TwoSamples(one, other, False, warnings)


def _by_id(sample: Sample, ids: Factor) -> Sample:
    """Each id's value, or nan."""
    counts = np.bincount(ids.codes, sample.frequency, len(ids.levels))
    if counts.max() > 1:
        repeated = f"{quoted(ids.levels[counts.argmax()])} has {counts.max():,.0f} rows in {sample.name}"
        raise UserError(f"{repeated}, but a pair has one in each group. Pick one with where, or correct the id.", "id")
    values = np.full(len(ids.levels), np.nan)
    values[ids.codes] = sample.values
    return Sample(sample.name, values)


def _matched(one: Sample, other: Sample, ids: Factor, warnings: list[Notice]) -> TwoSamples:
    in_one, in_other = ~np.isnan(one.values), ~np.isnan(other.values)
    if alone := np.flatnonzero(in_one != in_other).tolist():
        rows, whose = plural(len(alone), "row has", "rows have"), listed([ids.levels[at] for at in alone])
        message = f"{rows} no partner in the other group, and no part in the result: id {whose}."
        warnings = [Notice(code="unmatched", message=message), *warnings]
    return _pairs(one.part(in_one & in_other), other.part(in_one & in_other), warnings, "id")
