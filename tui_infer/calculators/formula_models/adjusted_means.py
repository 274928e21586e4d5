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

from tui_infer.calculators.formula_models.cases import listed_values
from tui_infer.calculators.formula_models.coefficients import in_terms
from tui_infer.calculators.wording import joined
from tui_infer.core.arrays import Array
from tui_infer.core.model import Combinations
from tui_infer.errors import UserError, laid_at, quoted, unknown
from tui_infer.inputs.fields import Text
from tui_infer.inputs.formulas import Design
from tui_infer.inputs.numerals import read_number
from tui_infer.inputs.tables import Factor
from tui_infer.inputs.tables.levels import same_level
from tui_infer.inputs.tables.table import find_name
from tui_infer.report.numbers import number

COMPARE = Text("compare", "a factor to compare in pairs, as g; or within another, as g | h", optional=True, rare=True)

_MOST_LEVELS = 100  # which make 4,950 pairs
_MOST_CELLS = 5000  # that one term is averaged over

Grid = Mapping[str, Sequence[str | float]]  # the values that each predictor takes


@dataclass(frozen=True)
class AdjustedMeans:
    factor: str
    levels: Sequence[str]
    places: Sequence[str]  # at each of which the levels are compared, as "dose = 2"; or only ""
    means: Combinations  # of each level at the first place, then at the second, and so on
    setting: str  # as "averaged equally over the levels of g, and at x = 3"
    partners: Sequence[str]  # the predictors that the factor's effect depends on
    partners_setting: str
    request: str  # what would compare the levels at each value of a partner, if that was not asked for

    @property
    def pairs(self) -> list[tuple[int, int]]:
        count = len(self.levels)
        starts = range(0, count * len(self.places), count)
        return [pair for start in starts for pair in combinations(range(start, start + count), 2)]

    @property
    def names(self) -> list[str]:
        return [_placed(level, place) for place in self.places for level in self.levels]

    def pair_names(self, sign: str, bracketed: bool = False) -> list[str]:
        """`bracketed` keeps a level such as 25-34 from being read as a difference."""
        levels = [f"({each})" if bracketed and sign in each else each for each in self.levels]
        return [_placed(f"{b} {sign} {a}", place) for place in self.places for a, b in combinations(levels, 2)]

    @property
    def differences(self) -> Combinations:
        """For each pair, the later level's mean less the earlier's."""
        earlier, later = np.transpose(self.pairs)
        return Combinations(
            self.means.weights[later] - self.means.weights[earlier], self.means.rows, self.means.offsets
        )


def _placed(name: str, place: str) -> str:
    return f"{name} at {place}" if place else name


def read_means(text: str, design: Design) -> AdjustedMeans:
    """`g`; or `g | h` for each level of h in turn; or `g | x = 0 5` at those values."""
    with laid_at(COMPARE.name):
        return _read_means(text, design)


def _read_means(text: str, design: Design) -> AdjustedMeans:
    name, bar, within = (text, "", "") if text in design.predictors else text.partition("|")
    factor = _predictor(name, design)
    if not isinstance(design.predictors[factor], Factor):
        raise UserError(f"{quoted(factor)} is a number, not a factor. Write C({factor}) in the formula.")
    grid = {each: _values(values, design.frequency) for each, values in design.predictors.items()}
    by, places = _places(within, factor, design, grid) if bar else ("", {"": grid})
    levels, columns_of = [str(level) for level in grid[factor]], design.columns_of
    if len(levels) * len(places) > _MOST_LEVELS:
        fault = f"{quoted(factor)} has {len(levels):,} levels{f' at each of {len(places):,} values' * bool(by)}"
        raise UserError(f"{fault}, and the limit is {_MOST_LEVELS}. Keep some of them, with where.")
    uses = {term: {column for each in own for column in columns_of[each]} for term, own in design.factors_of.items()}
    rows = np.vstack([_rows(design, each, factor, uses) for each in places.values()])
    offset = 0.0 if design.offset is None else np.average(design.offset, weights=design.frequency)
    others = [each for each in in_terms(design) if each not in (factor, by)]
    if not np.isfinite(rows).all():
        if by:
            raise UserError(f"a term is not a finite number there. Choose values of {quoted(by)} at which it is.")
        fault = f"a term is not a finite number when it is {_setting(design, grid, others)}."
        raise UserError(f"{fault} Make that term a column of the data.")
    partners = [each for each in others if any({factor, each} <= columns for columns in uses.values())]
    return AdjustedMeans(
        factor,
        levels,
        list(places),
        Combinations.each(rows, np.full(len(rows), offset)),
        _setting(design, grid, others, design.offset is not None),
        partners,
        _setting(design, grid, partners),
        _request(factor, partners[0], grid) if partners and not by else "",
    )


def _rows(design: Design, grid: Grid, factor: str, uses: Mapping[str, set[str]]) -> Array:
    rows = np.empty((len(grid[factor]), len(design.names)))
    for term, columns in design.terms.items():
        own = list(columns)
        rows[:, own] = [
            np.mean([design.rows_at(cell)[0, own] for cell in cells], axis=0)
            for cells in _cells(grid, factor, uses[term])
        ]
    return rows


def _predictor(name: str, design: Design) -> str:
    """A factor goes by its column's name, or as the formula has it."""
    name = name.strip()
    name = design.columns_of[name][0] if name in design.levels else name
    return find_name(name, list(in_terms(design)), "predictor in the formula called")


def _places(text: str, factor: str, design: Design, grid: Grid) -> tuple[str, dict[str, Grid]]:
    """The predictor after the bar, and the grid at each of its values."""
    name, _, typed = text.partition("=")
    by = _predictor(name, design)
    if by == factor:
        raise UserError(f"{quoted(by)} is on both sides of the bar. Put another predictor after it.")
    if typed.strip():
        words = listed_values(typed.replace(", ", " ").strip(), design.predictors[by])
        values = {word: _value(word, by, design) for word in words}
    elif len(grid[by]) > 1:
        values = {each if isinstance(each, str) else f"{each:.15g}": each for each in grid[by]}
    else:
        raise UserError(f"{quoted(by)} is a number. Give its values, as in {_request(factor, by, grid)}.")
    return by, {f"{by} = {word}": {**grid, by: [value]} for word, value in values.items()}


def _value(word: str, name: str, design: Design) -> str | float:
    if not isinstance(values := design.predictors[name], Factor):
        return word if design.is_date(name) else read_number(word)
    if (level := same_level(word.strip("'\""), values.levels)) is None:
        raise unknown(f"level of {name} called", word, values.levels)
    return level


def _request(factor: str, by: str, grid: Grid) -> str:
    return f"{factor} | {by}{' = …' * (len(grid[by]) == 1)}"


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
        raise UserError(f"one term has over {_MOST_CELLS:,} cells to average. Make it a column of the data.")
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
