"""The fields that describe a sample and its model, and what they are read as."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from tui_infer.calculators.models.families import Values, check_size, check_support, check_values, family_model
from tui_infer.calculators.models.typed import model_of, read_density, support_notes
from tui_infer.core.arrays import Array
from tui_infer.core.distributions import FAMILIES
from tui_infer.core.inference import SCALES
from tui_infer.core.likelihood import Censored, CensoredFormula, Model, Observations, Typed, maximise
from tui_infer.errors import UserError, laid_at, quoted
from tui_infer.inputs.fields import Assignments, Numbers, Outcomes, Select, Text
from tui_infer.report.model import Notice, rows_left_out
from tui_infer.report.numbers import plural

if TYPE_CHECKING:
    from tui_infer.inputs.tables import DataTable

Y = Numbers("y", "the observations", keep_missing=True)
STATUS = Outcomes("status", "1 where y was seen, and 0 where it is only known to be greater", optional=True, rare=True)
FAMILY = Select("family", "a built-in family", options=tuple(FAMILIES), optional=True)
LOGPDF = Text(
    "logpdf", "in place of a family, a log density in y and any columns, as log(r) - r*y", optional=True, rare=True
)
START = Assignments("start", "starting values for its parameters, as r=1", optional=True, rare=True)
FIX = Assignments("fix", "parameters that are known, as scale=1", optional=True, rare=True)
SCALE = Select("scale", "the scale on which Wald's method works", options=tuple(SCALES), default="natural", rare=True)


@dataclass(frozen=True)
class Sample:
    model: Model
    data: Observations
    warnings: list[Notice]

    def notes(self) -> Iterator[str]:
        yield from support_notes(self.model)
        if self.data.covariates:
            yield f"The density takes {', '.join(map(quoted, self.data.covariates))} from the data."


def read_sample(
    data: DataTable | None,
    y: Array,
    family: str | None,
    logpdf: str | None,
    start: Values,
    fix: Values,
    status: tuple[DataTable, str] | None = None,
    frequency: Array | None = None,
) -> Sample:
    """The complete rows and the model that the fields describe, having checked that it can give rise to them."""
    if family and logpdf:
        raise UserError("give a family or a log density, not both: clear one of them.", "logpdf")
    check_size(float(np.nanmax(np.abs(y))), "the largest value", "y")
    seen = None if status is None else _seen(*status, len(y))
    model: Model
    if logpdf:
        formula = read_density(logpdf, start, fix, data)
        columns = {name: _column(data, name, len(y)) for name in sorted(formula.symbols - {"y", *start, *fix}) if data}
        for name in [name for name, values in columns.items() if np.array_equal(values, y, equal_nan=True)]:
            formula = formula.substitute({name: read_density("y", start, fix)})  # the response, under its own name
            del columns[name]
        observations = _complete(y, columns, seen, frequency)
        model = model_of(formula, start, fix, observations)
    elif family:
        model, observations = family_model(family, fix), _complete(y, {}, seen, frequency)
        check_values(model, start, "start")  # though a family needs none
        check_support(family, fix, observations.y)
    else:
        raise UserError(f"choose one of {', '.join(FAMILIES)}; or type a log density in logpdf.", "family")
    warnings = rows_left_out(len(y) - len(observations.y), "" if status or observations.covariates else "y")
    return Sample(model if observations.censored is None else _censored(model, observations), observations, warnings)


def _seen(table: DataTable, column: str, rows: int) -> Array:
    """1 where y was seen, 0 where it is censored, and NaN where that is missing."""
    from tui_infer.inputs.tables import plain_events

    factor = table.status(column)
    if len(factor.codes) != rows:
        raise UserError(f"there are {len(factor.codes):,}, and y has {rows:,}. Give one for each value.", "status")
    seen, strange = plain_events(factor)
    if strange:
        wanted = "Give 1 or yes where y was seen, and 0 or no where it is censored."
        raise UserError(f"{quoted(strange[0])} does not say whether a value was seen. {wanted}", "status")
    return seen


def _column(data: DataTable, name: str, rows: int) -> Array:
    if data.rows != rows:
        message = f"it has {plural(rows, 'value')}, and the column {quoted(name)} has {data.rows:,}."
        raise UserError(f"{message} Name a column of the same data here.", "y")
    with laid_at("logpdf", always=True):
        return data.numbers(name)


def _complete(y: Array, columns: dict[str, Array], seen: Array | None, frequency: Array | None) -> Observations:
    kept = ~np.isnan(y if seen is None else y + seen)
    for values in columns.values():
        kept &= ~np.isnan(values)
    if not kept.any():
        raise UserError("every row has a missing value. Give at least 1 that is complete.", "y")
    censored = seen == 0 if seen is not None and (seen[kept] == 0).any() else None
    return Observations(y, columns, censored, frequency).part(kept)


def _censored(model: Model, data: Observations) -> Model:
    if not model.regular:
        reason = "its support moves with a parameter, or it has corners"
        raise UserError(f"this model cannot take censored values, because {reason}. Choose another.", "status")
    if data.censored is not None and data.censored.all() and len(model.names) > 1:
        raise UserError("every value is censored, which can bound only one parameter. Fix the others.", "status")
    if not isinstance(model, Typed):
        return Censored(model)
    space = model.sample_space(data, maximise(model, replace(data, censored=None)).theta)
    if space is None:
        message = "a censored value needs the chance of exceeding it, but this is not a density on any usual range."
        raise UserError(f"{message} Put in every term that has y or a parameter in it.", "logpdf")
    return CensoredFormula(model, space)
