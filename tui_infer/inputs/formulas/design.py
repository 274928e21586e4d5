"""A formula and a table to the arrays that a model is fitted to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.errors import UserError, quoted, unknown
from tui_infer.inputs.formulas.coding import Coding, code_terms
from tui_infer.inputs.formulas.terms import Term, read_formula
from tui_infer.inputs.formulas.variables import Variable
from tui_infer.inputs.numerals import is_number, read_number
from tui_infer.inputs.tables import DataTable, Factor, read_events
from tui_infer.inputs.tables.spellings import tidy
from tui_infer.inputs.tables.table import find_name


@dataclass(frozen=True)
class Design:
    """A model's response and matrix, over the rows that are `kept`. Treat its arrays as read-only."""

    response: Array
    response_name: str
    response_levels: tuple[str, ...]  # the words coded as 0 and 1; empty if the response is a number
    matrix: Array
    names: tuple[str, ...]
    terms: Mapping[str, Sequence[int]]  # each term's columns; "Intercept" is a term too
    factors_of: Mapping[str, frozenset[str]]  # each term's variables: a is marginal to b if its set is within b's
    has_intercept: bool
    kept: Mask
    predictors: Mapping[str, Array | Factor]  # the data's columns that the terms use, before any function of them
    _coding: Coding = field(repr=False)
    _labels: Mapping[str, str] = field(repr=False)  # each column's name in `predictors`
    _data: DataTable = field(repr=False)

    @property
    def left_out(self) -> int:
        return int(np.count_nonzero(~self.kept))

    @property
    def frequency(self) -> Array | None:
        """How many rows each of these stands for, if the calculator was given a `frequency`: each is at least 1."""
        return None if self._data.frequency is None else self._data.frequency[self.kept]

    @property
    def cases(self) -> int:
        """The number of rows, with each counted as often as its frequency says."""
        return len(self.response) if self.frequency is None else int(self.frequency.sum())

    @property
    def row_numbers(self) -> Integers:
        """What to call each row: its place in the file's table, counting from 1."""
        return self._data.row_numbers[self.kept]

    def is_date(self, term: str) -> bool:
        """Whether the term is a column of dates, which count in days."""
        return term in self.predictors and self._data.summary(term).kind == "dates"

    @property
    def containing(self) -> dict[str, list[int]]:
        """For each term but the intercept, the columns of the other terms that contain it, as a:b contains a.

        A term is tested without those: a main effect means little beside its own interaction.
        """
        return {
            name: [column for other, wider in self.factors_of.items() if own < wider for column in self.terms[other]]
            for name, own in self.factors_of.items()
            if own
        }

    @property
    def columns_of(self) -> dict[str, tuple[str, ...]]:
        """For each variable, such as log(x), the `predictors` that it is a function of."""
        variables = [each for term in self._coding.blocks for each in term]
        return {each.name: tuple(self._labels[column] for column in each.columns) for each in variables}

    @property
    def levels(self) -> dict[str, Sequence[str]]:
        """The levels of each variable that is a factor, with the base first."""
        return {each.name: levels for each, levels in self._coding.levels.items()}

    def row(self, assignments: Mapping[str, str]) -> Array:
        """The matrix's row for a new case, from the typed value of every predictor."""
        given = {find_name(name, list(self.predictors), "predictor"): text for name, text in assignments.items()}
        if len(given) < len(assignments):
            raise UserError("one predictor is given twice. Give each once.")
        if lacking := [name for name in self.predictors if name not in given]:
            raise UserError(f"{quoted(lacking[0])} needs a value. Give one for each of: {', '.join(self.predictors)}.")
        row = self.rows_at(given)[0]
        if not np.isfinite(row).all():
            name = self.names[int(np.isfinite(row).argmin())]
            raise UserError(f"{quoted(name)} is not a finite number there. Choose values at which it is.")
        return row

    def rows_at(self, values: Mapping[str, ArrayLike]) -> Array:
        """The matrix at new values of all the `predictors`, for drawing a fit: nan outside a function's domain.

        A number may be one value or an array; a factor is one of its levels.
        """
        columns = {column: values[label] for column, label in self._labels.items()}
        coded = {each: self._value(each, columns) for term in self._coding.blocks for each in term}
        rows = max(map(np.size, coded.values()), default=1)
        return self._coding.matrix({each: np.broadcast_to(value, rows) for each, value in coded.items()}, rows)

    def _value(self, variable: Variable, columns: Mapping[str, ArrayLike]) -> Array | Integers:
        given = {column: columns[column] for column in variable.columns}
        if variable.is_factor:
            return np.array(_level_code(str(*given.values()), self._coding.levels[variable], variable.name))
        typed = {name: self._data.read_value(name, text) for name, text in given.items() if isinstance(text, str)}
        return variable.expression.evaluate(given | typed)


def build_design(
    formula: str, data: DataTable, also: Sequence[str] = (), present: Mask | None = None, *, event: str | None = None
) -> Design:
    """The design over the rows that are `present`, and complete in the formula's columns and the columns `also`.

    Columns are named and ordered as by formulaic. In the formula, `.` does not stand for the columns `also`.
    With an `event`, the response is 1 where it has that label, and otherwise 0.
    """
    also = [data.resolve(name) for name in also]
    try:
        return _build(formula, data, also, present, event)
    except UserError as error:
        raise UserError(error.message, error.field or "formula") from None


def _build(text: str, data: DataTable, also: Sequence[str], present: Mask | None, event: str | None) -> Design:
    formula = read_formula(text, data, [*also, *data.reserved])
    variables = list(dict.fromkeys(variable for term in formula.terms for variable in term))
    kept = _complete_rows([formula.response, *variables], data, also, present)
    factors = {each: _factor(each, data, kept) for each in variables if each.is_factor}
    coding = code_terms(formula.terms, {each: factor.levels for each, factor in factors.items()})
    values = {each: factors[each].codes if each.is_factor else _predictor(each, data, kept) for each in variables}
    response, response_levels = _response(formula.response, data, kept, event)
    labels = {column: label for each in variables for column, label in each.columns.items()}
    as_factors = {each.expression.name: factor for each, factor in factors.items()}
    names: list[str] = []
    terms = {}
    for term in formula.terms:
        own = coding.names(term)
        terms[_term_name(term)] = tuple(range(len(names), len(names) + len(own)))
        names += own
    if len(set(names)) < len(names):
        raise UserError(f"two coefficients would be named {quoted(max(names, key=names.count))}. Rename that column.")
    return Design(
        response=response,
        response_name=formula.response.name,
        response_levels=response_levels,
        matrix=coding.matrix(values, len(response)),
        names=tuple(names),
        terms=terms,
        factors_of={_term_name(term): frozenset(each.name for each in term) for term in formula.terms},
        has_intercept=() in formula.terms,
        kept=kept,
        predictors={label: as_factors.get(name) or _among(data.numbers(name), kept) for name, label in labels.items()},
        _coding=coding,
        _labels=labels,
        _data=data,
    )


def _term_name(term: Term) -> str:
    return ":".join(variable.name for variable in term) or "Intercept"


def _complete_rows(variables: Sequence[Variable], data: DataTable, also: Sequence[str], present: Mask | None) -> Mask:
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


def _among(values: Array, kept: Mask) -> Array:
    return values if kept.all() else values[kept]


def _factor(variable: Variable, data: DataTable, kept: Mask) -> Factor:
    factor = data.factor(variable.expression.name)
    codes = factor.codes[kept]
    seen = np.bincount(codes, minlength=len(factor.levels)) > 0
    levels = tuple(level for level, is_seen in zip(factor.levels, seen, strict=True) if is_seen)
    if len(levels) < 2:
        raise UserError(
            f"{quoted(variable.name)} is {quoted(levels[0])} in every row used. It needs at least 2 levels."
        )
    return Factor((np.cumsum(seen) - 1)[codes], levels)


def _numbers(variable: Variable, data: DataTable, kept: Mask) -> Array:
    columns = {column: _among(data.numbers(column), kept) for column in variable.columns}
    if variable.expression.head == "symbol":
        return columns[variable.expression.name]
    values = variable.expression.evaluate(columns)
    if not np.isfinite(values).all():
        at = int(np.isfinite(values).argmin())
        where = ", ".join(f"{variable.columns[name]} is {column[at]:g}" for name, column in columns.items())
        raise UserError(
            f"{quoted(variable.name)} is not a finite number in row {data.row_numbers[kept][at]}, where {where}. "
            "Use a function that is defined there, or correct the row."
        )
    return values


def _predictor(variable: Variable, data: DataTable, kept: Mask) -> Array:
    try:
        return _numbers(variable, data, kept)
    except UserError as error:
        if variable.expression.head != "symbol":
            raise
        raise UserError(f"{error.message} If the values are labels, write C({variable.name}).") from None


def _response(variable: Variable, data: DataTable, kept: Mask, event: str | None) -> tuple[Array, tuple[str, ...]]:
    if event is not None:
        if variable.expression.head != "symbol":
            raise UserError(f"{quoted(variable.name)} is not a column, so it has no labels. Leave this out.", "event")
        events = read_events(data.factor(variable.expression.name), event, quoted(variable.name), "formula")
        return events.happened[kept], (events.others, events.label)
    if not variable.is_factor:
        return _numbers(variable, data, kept), ()
    factor = _factor(variable, data, kept)
    if len(factor.levels) > 2:
        raise UserError(
            f"the response {quoted(variable.name)} is text with {len(factor.levels):,} levels, such as "
            f"{quoted(factor.levels[0])}. It must be numbers, or have two levels. "
            f"If these are labels of numbers, write I({variable.name})."
        )
    return factor.codes.astype(float), factor.levels


def _level_code(text: str, levels: Sequence[str], name: str) -> int:
    if tidy(text) not in levels and is_number(text):
        same = [level for level in levels if is_number(level) and read_number(level) == read_number(text)]
        if not same:
            raise unknown(f"level of {name} called", text, levels)
        text = same[0]
    return levels.index(find_name(text, levels, f"level of {name} called"))
