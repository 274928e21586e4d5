"""What `glm`, `gee` and `robust` share: the coefficient to lead with, Wald's table, and a check for enough rows."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import ndtr, ndtri

from tui_infer.calculators.formula_models.coefficients import coefficient_table
from tui_infer.core.arrays import Array
from tui_infer.errors import UserError
from tui_infer.inputs.formulas import Design
from tui_infer.inputs.tables import Factor
from tui_infer.report.model import Table
from tui_infer.report.numbers import plural


def headline(design: Design, kept: Sequence[int]) -> tuple[int, str, str]:
    """The place of the first coefficient after the intercept, the change that it measures, and what is held meanwhile.

    The change is blank if there is no plain way to put it.
    """
    place = int(design.has_intercept and len(kept) > 1)
    term = next(name for name, columns in design.terms.items() if kept[place] in columns)
    own, name = design.factors_of[term], design.names[kept[place]]
    if len(own) != 1 or design.containing[term]:
        return place, "", ""
    proviso = ", with the other terms held fixed" if len(design.terms) > 1 + design.has_intercept else ""
    if name == term:
        shared = len(design.predictors) < len(design.terms) - design.has_intercept  # I(x^2) cannot be held as x moves
        return (place, "", "") if shared else (place, f" for each unit of {name}", proviso)
    factor = design.predictors.get(term.removeprefix("C(").removesuffix(")"))
    if not isinstance(factor, Factor) or not name.startswith(f"{term}[T."):
        return place, "", ""
    return place, f" where {term} is {name[len(term) + 3 : -1]} and not {factor.levels[0]}", proviso


def wald_limits(estimate: Array, se: Array, level: float) -> Array:
    """A row of lower and upper limits for each estimate."""
    return estimate[:, None] + ndtri((1 - level) / 2) * se[:, None] * [1, -1]


def wald_table(names: Iterable[str], estimate: Array, level: float, **columns: Array) -> Table:
    """Intervals and p-values from the errors in the first of `columns`. The others come last."""
    (key, se), *others = columns.items()
    lower, upper = wald_limits(estimate, se, level).T
    p_value = np.where(se > 0, 2 * ndtr(-np.abs(estimate / se)), np.nan)
    figures = {"estimate": estimate, key: se, "lower": lower, "upper": upper, "p_value": p_value, **dict(others)}
    return coefficient_table(names, **figures)


def check_size(design: Design, rank: int, spare: bool) -> None:
    """Refuse a model with nothing to fit, or with too few rows. A dispersion or scale needs one to `spare`."""
    rows, columns = design.matrix.shape
    if not rank:
        raise UserError("every column of the model is 0 in every row, so there is nothing to fit.", "formula")
    if rows == rank and (spare or rows < columns):
        fault = f"{plural(rows, 'complete row')} cannot support {plural(columns, 'coefficient')}."
        raise UserError(f"{fault} Give at least {columns + spare:,} rows, or use fewer terms.", "data")
