"""The values of a formula's variables, in the rows that are used."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from tui_infer.core.arrays import Array, Mask
from tui_infer.errors import UserError, quoted, unknown
from tui_infer.inputs.formulas.polynomials import OrthogonalPolynomials, powers
from tui_infer.inputs.formulas.variables import Variable
from tui_infer.inputs.tables import DataTable, Factor, read_events
from tui_infer.inputs.tables.levels import same_level


def complete_rows(variables: Sequence[Variable], data: DataTable, also: Sequence[str], present: Mask | None) -> Mask:
    kept = np.ones(data.rows, bool) if present is None else present.copy()
    for column in also:
        kept &= ~data.missing(column)
    for variable in variables:
        for column in variable.columns:
            missing = data.missing(column)
            if missing.all():
                raise UserError(f"column {quoted(column)} has no values. Leave it out.")
            kept &= ~missing
    if not kept.any():
        raise UserError("every row lacks a value in one of the columns used. Leave out those that have few values.")
    return kept


def among(values: Array, kept: Mask) -> Array:
    return values if kept.all() else values[kept]


def among_levels(factor: Factor, kept: Mask, first: Sequence[str | None] = ()) -> Factor:
    """The factor in these rows, with only the levels that they have, and with those in `first` leading."""
    codes = factor.codes[kept]
    seen = np.flatnonzero(np.bincount(codes, minlength=len(factor.levels))).tolist()
    ranks = {level: rank for rank, level in enumerate(dict.fromkeys(first))}
    seen.sort(key=lambda code: ranks.get(factor.levels[code], len(ranks)))
    places = np.zeros(len(factor.levels), np.int64)
    places[seen] = range(len(seen))
    return Factor(places[codes], tuple(factor.levels[code] for code in seen))


def factor_values(variable: Variable, data: DataTable, kept: Mask, orders: Mapping[str, Sequence[str]]) -> Factor:
    whole, asked = data.factor(variable.expression.name), orders.get(variable.expression.name, ())
    first = [same_level(each, whole.levels) for each in asked]
    factor = among_levels(whole, kept, first)
    if asked and first[0] not in factor.levels:
        raise unknown(f"level of {variable.name} called", asked[0], factor.levels)
    if asked[1:] and (unlisted := [level for level in factor.levels if level not in first]):
        cure = "List it too, or leave its rows out with where."
        raise UserError(f"{quoted(variable.name)} has the level {quoted(unlisted[0])}, which is not in levels. {cure}")
    if len(factor.levels) < 2:
        raise UserError(
            f"{quoted(variable.name)} is {quoted(factor.levels[0])} in every row used. It needs at least 2 levels."
        )
    return factor


def polynomial(variable: Variable, x: Array, data: DataTable, kept: Mask) -> Callable[[Array], Array]:
    """What makes the columns of poly(…) from any values of its x."""
    if variable.raw:
        if not np.isfinite(powers(variable.degree, np.abs(x).max(keepdims=True))).all():
            raise UserError(f"{quoted(variable.name)} is too large. Use larger units, or leave out raw.")
        return partial(powers, variable.degree)
    if (distinct := len(np.unique(x))) <= variable.degree:
        needed = f"at least {variable.degree + 1} different values, and has {distinct}"
        raise UserError(f"{quoted(variable.name)} needs {needed}. Lower its degree.")
    return OrthogonalPolynomials.over(x, None if data.frequency is None else data.frequency[kept], variable.degree)


def _numbers(variable: Variable, data: DataTable, kept: Mask) -> Array:
    if variable.expression.head == "symbol":
        return among(data.numbers(variable.expression.name), kept)
    values = variable.computed.values(data)
    variable.computed.refuse(kept & ~np.isfinite(values), data, variable.name)
    return among(values, kept)


def predictor_values(variable: Variable, data: DataTable, kept: Mask) -> Array:
    try:
        return _numbers(variable, data, kept)
    except UserError as error:
        if variable.expression.head != "symbol" or variable.degree or variable.is_offset:
            raise
        raise UserError(f"{error.message} If the values are labels, write C({variable.name}).") from None


def response_values(
    variable: Variable, data: DataTable, kept: Mask, event: str | None, orders: Mapping[str, Sequence[str]]
) -> tuple[Array, tuple[str, ...]]:
    if event is not None:
        if variable.expression.head != "symbol":
            raise UserError(f"{quoted(variable.name)} is not a column, so it has no labels. Leave this out.", "event")
        events = read_events(data.factor(variable.expression.name), event, quoted(variable.name), "formula")
        return events.happened[kept], (events.others, events.label)
    if not variable.is_factor:
        return _numbers(variable, data, kept), ()
    factor = factor_values(variable, data, kept, orders)
    if len(factor.levels) > 2:
        raise UserError(
            f"the response {quoted(variable.name)} is text with {len(factor.levels):,} levels, such as "
            f"{quoted(factor.levels[0])}. It must be numbers, or have two levels. "
            f"If these are labels of numbers, write I({variable.name})."
        )
    return factor.codes.astype(float), factor.levels
