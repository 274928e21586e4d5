"""The field `compare`: a factor, and the rows of the model matrix that give its adjusted means.

They are Searle, Speed and Milliken's (1980) marginal means: every level of the other factors counts equally, and each
covariate is at its mean. As in R's emmeans, a covariate with two values is averaged over like a factor,
and an offset is at its mean.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from tui_infer.calculators.formula_models.coefficients import in_terms
from tui_infer.calculators.wording import joined
from tui_infer.core.arrays import Array
from tui_infer.core.model import Combinations
from tui_infer.errors import UserError, quoted
from tui_infer.inputs.fields import Text
from tui_infer.inputs.formulas import Design
from tui_infer.inputs.tables import Factor
from tui_infer.inputs.tables.table import find_name
from tui_infer.report.numbers import number

COMPARE = Text("compare", "a factor whose levels are to be compared in pairs", optional=True, rare=True)

_MOST_LEVELS = 100  # which make 4,950 pairs
_MOST_CELLS = 5000  # that one term is averaged over

Grid = Mapping[str, Sequence[str | float]]  # the values that each predictor takes


@dataclass(frozen=True)
class AdjustedMeans:
    factor: str
    levels: Sequence[str]
    means: Combinations
    setting: str  # as "averaged equally over the levels of g, and at x = 3"
    partners: Sequence[str]  # the predictors that the factor's effect depends on
    partners_setting: str

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(len(self.levels)), 2))

    @property
    def differences(self) -> Combinations:
        """For each pair, the later level's mean less the earlier's."""
        earlier, later = np.transpose(self.pairs)
        return Combinations(
            self.means.weights[later] - self.means.weights[earlier], self.means.rows, self.means.offsets
        )


def read_means(name: str, design: Design) -> AdjustedMeans:
    factor = _factor(name, design)
    grid = {each: _values(values, design.frequency) for each, values in design.predictors.items()}
    levels, columns_of = [str(level) for level in grid[factor]], design.columns_of
    if len(levels) > _MOST_LEVELS:
        fault = f"{quoted(factor)} has {len(levels):,} levels, and the limit is {_MOST_LEVELS}."
        raise UserError(f"{fault} Keep some of them, with where.", COMPARE.name)
    uses = {term: {column for each in own for column in columns_of[each]} for term, own in design.factors_of.items()}
    rows = np.empty((len(levels), len(design.names)))
    for term, columns in design.terms.items():
        own = list(columns)
        rows[:, own] = [
            np.mean([design.rows_at(cell)[0, own] for cell in cells], axis=0)
            for cells in _cells(grid, factor, uses[term])
        ]
    offset = 0.0 if design.offset is None else np.average(design.offset, weights=design.frequency)
    used = in_terms(design)
    others = [each for each in used if each != factor]
    if not np.isfinite(rows).all():
        fault = f"a term is not a finite number when it is {_setting(design, grid, others)}."
        raise UserError(f"{fault} Make that term a column of the data.", COMPARE.name)
    partners = [each for each in others if any({factor, each} <= columns for columns in uses.values())]
    means = Combinations.each(rows, np.full(len(levels), offset))
    return AdjustedMeans(
        factor,
        levels,
        means,
        _setting(design, grid, others, design.offset is not None),
        partners,
        _setting(design, grid, partners),
    )


def _factor(name: str, design: Design) -> str:
    """A factor goes by its column's name, or as the formula has it."""
    factors = [each for each, values in design.predictors.items() if isinstance(values, Factor)]
    name = design.columns_of[name][0] if name in design.levels else name
    try:
        found = find_name(name, list(in_terms(design)), "predictor in the formula called")
    except UserError as error:
        raise UserError(error.message, COMPARE.name) from None
    if found not in factors:
        raise UserError(f"{quoted(found)} is a number, not a factor. Write C({found}) in the formula.", COMPARE.name)
    return found


def _values(values: Array | Factor, frequency: Array | None) -> Sequence[str | float]:
    if isinstance(values, Factor):
        return values.levels
    low, high = float(values.min()), float(values.max())
    if ((values == low) | (values == high)).all():
        return sorted({low, high})
    return [low + float(np.average(values - low, weights=frequency))]


def _cells(grid: Grid, factor: str, used: set[str]) -> Iterator[list[dict[str, str | float]]]:
    """For each level, the cells that a term in the columns `used` is averaged over; once, if it lacks the factor."""
    base, others = {name: values[0] for name, values in grid.items()}, sorted(used - {factor})
    if math.prod(len(grid[name]) for name in others) > _MOST_CELLS:
        raise UserError(
            f"one term has over {_MOST_CELLS:,} cells to average. Make it a column of the data.", COMPARE.name
        )
    for level in grid[factor] if factor in used else grid[factor][:1]:
        cells = product(*(grid[name] for name in others))
        yield [{**base, factor: level, **dict(zip(others, cell, strict=True))} for cell in cells]


def _setting(design: Design, grid: Grid, names: Sequence[str], offset: bool = False) -> str:
    averaged = [name for name in names if len(grid[name]) > 1]
    fixed = [
        name if design.is_date(name) else f"{name} ({number(float(grid[name][0]), within=np.ptp(values))})"
        for name in names
        if name not in averaged and not isinstance(values := design.predictors[name], Factor)
    ]
    fixed += ["the offset"] * offset
    parts = [f"averaged equally over the levels of {joined(averaged)}"] if averaged else []
    return ", and ".join(parts + ([f"taken at the mean of {joined(fixed)}"] if fixed else []))
