"""A formula and a table to the arrays that a model is fitted to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tui_infer.core.arrays import Array, Integers, Mask
from tui_infer.errors import UserError, laid_at, quoted, unknown
from tui_infer.expressions import CONDITIONS
from tui_infer.inputs.formulas.coding import Coding, code_terms
from tui_infer.inputs.formulas.terms import Formula, Term, read_formula
from tui_infer.inputs.formulas.values import (
    among,
    among_levels,
    complete_rows,
    factor_values,
    polynomial,
    predictor_values,
    response_values,
)
from tui_infer.inputs.formulas.variables import Variable
from tui_infer.inputs.numerals import is_number, read_number
from tui_infer.inputs.tables import DataTable, Factor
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
    predictors: Mapping[str, Array | Factor]  # the data's columns that the formula uses, before any function of them
    offset: Array | None  # the sum of the formula's offsets, which is part of the linear predictor
    _offsets: Sequence[Variable] = field(repr=False)
    _powers: Mapping[Variable, Callable[[Array], Array]] = field(repr=False)  # each polynomial's columns, from its x
    _coding: Coding = field(repr=False)
    _labels: Mapping[str, str] = field(repr=False)  # each column's name in `predictors`
    _data: DataTable = field(repr=False)

    @property
    def net_response(self) -> Array:
        """The response less any offset, which is what a linear model fits."""
        return self.response if self.offset is None else self.response - self.offset

    @property
    def net_response_name(self) -> str:
        return self.response_name + " less the offset" * (self.offset is not None)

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

    def is_condition(self, term: str) -> bool:
        """Whether the term is 1 where something holds, and otherwise 0."""
        variables = (each for own in self._coding.blocks for each in own)
        return any(each.name == term and each.expression.head in CONDITIONS for each in variables)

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
        variables = [each for term in (*self._coding.blocks, self._offsets) for each in term]
        return {each.name: tuple(self._labels[column] for column in each.columns) for each in variables}

    @property
    def levels(self) -> dict[str, Sequence[str]]:
        """The levels of each variable that is a factor, with the base first."""
        return {each.name: levels for each, levels in self._coding.levels.items()}

    def row(self, assignments: Mapping[str, str]) -> Array:
        """The matrix's row for a new case, from the typed value of every predictor."""
        row = self.rows_at(self._case(assignments))[0]
        if not np.isfinite(row).all():
            raise _undefined_there(self.names[int(np.isfinite(row).argmin())])
        return row

    def row_offset(self, assignments: Mapping[str, str]) -> float:
        """The offset for that case; 0 if the formula has none."""
        offset = float(self.offset_at(self._case(assignments)))
        if not np.isfinite(offset):
            raise _undefined_there(" + ".join(each.name for each in self._offsets))
        return offset

    def rows_at(self, values: Mapping[str, ArrayLike]) -> Array:
        """The matrix at new values of all the `predictors`, for drawing a fit: nan outside a function's domain.

        A number may be one value or an array; a factor is one of its levels.
        """
        coded = {each: self._value(each, values) for term in self._coding.blocks for each in term}
        rows = max(map(np.size, [*coded.values(), self.offset_at(values)]))
        coded = {each: np.broadcast_to(value, rows) for each, value in coded.items()}
        return self._coding.matrix(coded | {each: at(coded[each]) for each, at in self._powers.items()}, rows)

    def offset_at(self, values: Mapping[str, ArrayLike]) -> Array:
        """The offset at those values; 0 if the formula has none."""
        return np.asarray(sum(self._value(each, values) for each in self._offsets), float)

    def _case(self, assignments: Mapping[str, str]) -> dict[str, str]:
        given = {find_name(name, list(self.predictors), "predictor"): text for name, text in assignments.items()}
        if len(given) < len(assignments):
            raise UserError("one predictor is given twice. Give each once.")
        if lacking := [name for name in self.predictors if name not in given]:
            raise UserError(f"{quoted(lacking[0])} needs a value. Give one for each of: {', '.join(self.predictors)}.")
        return given

    def _value(self, variable: Variable, values: Mapping[str, ArrayLike]) -> NDArray[Any]:
        given = {column: values[self._labels[column]] for column in variable.columns}
        if variable.is_factor:
            return np.array(_level_code(str(*given.values()), self._coding.levels[variable], variable.name))
        return variable.computed.at(self._data, given)


def _undefined_there(name: str) -> UserError:
    return UserError(f"{quoted(name)} is not a finite number there. Choose values at which it is.")


def build_design(
    formula: str,
    data: DataTable,
    also: Sequence[str] = (),
    present: Mask | None = None,
    *,
    event: str | None = None,
    takes_offset: bool = False,
) -> Design:
    """The design over the rows that are `present`, and complete in the formula's columns and the columns `also`.

    Columns are named and ordered as by formulaic. In the formula, `.` does not stand for the columns `also`.
    With an `event`, the response is 1 where it has that label, and otherwise 0. An offset is refused unless the
    caller `takes_offset`, so that none is ever ignored.
    """
    also = [data.resolve(name) for name in also]
    with laid_at("formula"):
        read = read_formula(formula, data, [*data.reserved, *(each for name in also for each in data.sources(name))])
        if read.offsets and not takes_offset:
            raise UserError(f"this calculator takes no offset. Leave out {quoted(read.offsets[0].name)}.")
        return _build(read, data, also, present, event)


def _build(formula: Formula, data: DataTable, also: Sequence[str], present: Mask | None, event: str | None) -> Design:
    variables = list(dict.fromkeys(variable for term in (*formula.terms, formula.offsets) for variable in term))
    kept = complete_rows([formula.response, *variables], data, also, present)
    factors = {each: factor_values(each, data, kept, formula.orders) for each in variables if each.is_factor}
    coding = code_terms(formula.terms, {each: factor.levels for each, factor in factors.items()})
    values: dict[Variable, NDArray[Any]] = {
        each: factors[each].codes if each.is_factor else predictor_values(each, data, kept) for each in variables
    }
    powers = {each: polynomial(each, values[each], data, kept) for each in variables if each.degree}
    values |= {each: at(values[each]) for each, at in powers.items()}
    response, response_levels = response_values(formula.response, data, kept, event, formula.orders)
    labels = {column: label for each in variables for column, label in each.columns.items()}
    as_factors = {name: among_levels(data.factor(name), kept) for each in variables for name in each.computed.labelled}
    as_factors |= {each.expression.name: factor for each, factor in factors.items()}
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
        predictors={label: as_factors.get(name) or among(data.numbers(name), kept) for name, label in labels.items()},
        offset=np.sum([values[each] for each in formula.offsets], axis=0) if formula.offsets else None,
        _offsets=formula.offsets,
        _powers=powers,
        _coding=coding,
        _labels=labels,
        _data=data,
    )


def _term_name(term: Term) -> str:
    return ":".join(variable.name for variable in term) or "Intercept"


def _level_code(text: str, levels: Sequence[str], name: str) -> int:
    if tidy(text) not in levels and is_number(text):
        same = [level for level in levels if is_number(level) and read_number(level) == read_number(text)]
        if not same:
            raise unknown(f"level of {name} called", text, levels)
        text = same[0]
    return levels.index(find_name(text, levels, f"level of {name} called"))
