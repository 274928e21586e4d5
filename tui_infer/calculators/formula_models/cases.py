"""The field `predict`: new cases as users type them, as rows of the model matrix."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from tui_infer.calculators.formula_models.coefficients import in_terms
from tui_infer.calculators.wording import joined
from tui_infer.core.arrays import Array
from tui_infer.core.model import Combinations
from tui_infer.errors import UserError, laid_at, printable, quoted
from tui_infer.inputs.fields import Field, Reading
from tui_infer.inputs.formulas import Design
from tui_infer.inputs.numerals import is_number, one_or_two, read_number
from tui_infer.inputs.tables import DataTable, Factor
from tui_infer.inputs.tables.levels import same_level
from tui_infer.inputs.tables.table import find_name
from tui_infer.inputs.typed import read_assignments
from tui_infer.report.model import Notice
from tui_infer.report.numbers import interval, plural

Typed = Sequence[Mapping[str, str]]

_MOST_CASES = 1000  # in glm each is two profile limits
_QUOTES = r"""`[^`]*`|"[^"]*"|(?<!\w)'[^']*'"""
_LINE = re.compile(rf"(?:{_QUOTES}|[^;\n])+")
_LIST_COMMA = re.compile(rf"({_QUOTES})|, +(?=[^=,]+(?:,|$))")  # what follows it is no new name
_THOUSANDS = re.compile(r"0\d\d")  # no number by itself starts so
_ROUNDING = 1e-12  # of a predictor's range: a value copied from the file is not outside it


@dataclass(frozen=True)
class CasesField(Field):
    """`x=1, g=a; x=2, g=b`, where a name that comes again starts a new case. In Python, columns or a list of rows."""

    metavar: ClassVar[str] = "NAME=VALUE,..."

    def convert(self, given: object, reading: Reading) -> Typed:
        if hasattr(given, "items"):
            columns = {str(name): _texts(values) for name, values in given.items()}
            return _side_by_side(columns)
        if isinstance(given, list | tuple) and given and all(isinstance(each, Mapping) for each in given):
            return [case for each in given for case in self.convert(each, reading)]
        cases: list[dict[str, str]] = [{}]
        for line in _LINE.findall(str(given)):
            values = read_assignments(_LIST_COMMA.sub(lambda match: match[1] or " ", line))
            if not cases[-1].keys().isdisjoint(values):
                cases.append({})
            cases[-1] |= values
        return cases


PREDICT = CasesField("predict", "where to predict, as x=3, group=b; x=5, group=a", optional=True)


@dataclass(frozen=True)
class Cases:
    names: Sequence[str]  # as "x = 3, group = b"
    wanted: Combinations
    exposures: Array | None  # if they were given
    warnings: list[Notice]


def read_cases(typed: Typed, design: Design, data: DataTable, exposure: Sequence[str] = ()) -> Cases:
    """A case may also give a value to the column of the `exposure`, if there is one."""
    with laid_at(PREDICT.name, always=True):
        extra = [name for name in exposure if not any(data.resolve(name) == data.resolve(p) for p in design.predictors)]
        cases = [each for case in typed for each in _spread(case, design, extra)]
        _check_count(len(cases))
        names = [", ".join(f"{name} = {value}" for name, value in case.items()) for case in cases]
        exposures = _exposures(cases, extra[0]) if extra else None
        cases = [{name: value for name, value in case.items() if name not in extra} for case in cases]
        for case in cases:
            if len(case) < len(design.predictors):
                design.row(case)  # which says what is lacking
        numbers = {
            name: np.array([data.read_value(name, case[name]) for case in cases])
            for name, values in design.predictors.items()
            if not isinstance(values, Factor)
        }
        return Cases(names, _rows(cases, numbers, design), exposures, _extrapolation(cases, numbers, design))


def _texts(values: object) -> list[str]:
    several = isinstance(values, Iterable) and not isinstance(values, str) and np.ndim(values) > 0  # type: ignore[arg-type]
    return [str(each) for each in values] if several else [str(values)]  # type: ignore[attr-defined]


def _check_count(count: int) -> None:
    if not 0 < count <= _MOST_CASES:
        raise UserError(f"there are {count:,} cases. Give from 1 to {_MOST_CASES:,}.")


def _side_by_side(columns: Mapping[str, Sequence[str]]) -> list[dict[str, str]]:
    """A single value holds for every case."""
    count = max(map(len, columns.values()), default=1)
    _check_count(count)
    for name, values in columns.items():
        if len(values) not in (1, count):
            raise UserError(
                f"{quoted(name)} has {plural(len(values), 'value')}, and another has {count:,}. Give 1 or {count:,}."
            )
    return [{name: values[k % len(values)] for name, values in columns.items()} for k in range(count)]


def _spread(case: Mapping[str, str], design: Design, extra: Sequence[str]) -> list[dict[str, str]]:
    """A value that is a list of numbers or of levels, as in x=10 15 20, makes a case of each."""
    columns = {}
    for typed, text in case.items():
        name = find_name(typed, [*design.predictors, *extra], "predictor")
        if name in columns:
            raise UserError(f"{quoted(name)} is given twice. Give it once in each case.")
        columns[name] = listed_values(text, design.predictors.get(name))
    return _side_by_side(columns)


def listed_values(text: str, values: Array | Factor | None) -> list[str]:
    """Those typed for a predictor. As in any list, a space parts two numbers and never sets off thousands."""
    words = re.split("[ \t]+", text)
    if isinstance(values, Factor):
        is_list = text not in values.levels and all(same_level(word, values.levels) for word in words)
        return words if is_list else [text]
    if not all(map(is_number, words)):
        return [text]
    if is_number(text) and any(_THOUSANDS.match(word) for word in words[1:]):
        raise one_or_two(text)
    return words


def _exposures(cases: Typed, name: str) -> Array | None:
    if not any(name in case for case in cases):
        return None
    values = np.array([read_number(case.get(name, "0")) for case in cases])
    if not ((values > 0) & np.isfinite(values)).all():
        raise UserError(f"give {quoted(name)} a positive value in every case, or in none for a unit of it.")
    return values


def _rows(cases: Typed, numbers: Mapping[str, Array], design: Design) -> Combinations:
    """The cases that share their levels are worked out together."""
    factors, groups = [name for name in design.predictors if name not in numbers], defaultdict(list)
    for place, case in enumerate(cases):
        groups[tuple(case[name] for name in factors)].append(place)
    rows, offsets = np.empty((len(cases), len(design.names))), np.empty(len(cases))
    for levels, places in groups.items():
        at: dict[str, ArrayLike] = {name: values[places] for name, values in numbers.items()}
        at.update(zip(factors, levels, strict=True))
        rows[places], offsets[places] = design.rows_at(at), design.offset_at(at)
    for place in np.flatnonzero(~np.isfinite(rows).all(axis=1) | ~np.isfinite(offsets)).tolist():
        design.row(cases[place])  # each says which term has no value there
        design.row_offset(cases[place])
    return Combinations.each(rows, offsets)


def _extrapolation(cases: Typed, numbers: Mapping[str, Array], design: Design) -> list[Notice]:
    phrases = []
    for name, values in in_terms(design).items():
        if isinstance(values, Factor):
            continue
        low, high = values.min(), values.max()
        outside = np.maximum(low - numbers[name], numbers[name] - high) > _ROUNDING * (high - low)
        if far := dict.fromkeys(cases[place][name] for place in np.flatnonzero(outside).tolist()):
            ends = "" if design.is_date(name) else f" ({interval(low, high)})"
            phrases.append(f"{name} = {joined([printable(text) for text in far])} is outside the data's range{ends}")
    message = f"This is extrapolation: {'; '.join(phrases)}. The intervals assume that the model still holds there."
    return [Notice(code="extrapolation", message=message)] if phrases else []
