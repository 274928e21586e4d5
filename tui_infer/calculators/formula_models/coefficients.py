"""What the calculators that fit a formula have in common: the field, the tables, the refusals and the warnings."""

from collections.abc import Iterable, Sequence

import numpy as np

from tui_infer.calculators.wording import listed
from tui_infer.core.arrays import Array
from tui_infer.core.distributions import StudentT
from tui_infer.errors import UserError, quoted
from tui_infer.inputs.fields import Text
from tui_infer.inputs.formulas import Design
from tui_infer.inputs.tables import Factor
from tui_infer.report.model import Notice, Table, rows_left_out
from tui_infer.report.numbers import percent, plural

FORMULA = Text("formula", "the model, as y ~ x + group")
NO_LIMIT = " A coefficient shown as undefined has no limit: any value of it fits as well."
LARGEST_LOG = 700  # of a ratio that can be written down
QUICK = 20_000  # cells of a model matrix, up to which a fit needs no report that it has begun
_UNDER_INTERACTION = (
    "Under an interaction, a ratio holds where the other variables are 0 or at their base, or is a ratio of ratios."
)


def coefficient_table(names: Iterable[str], /, **columns: Array) -> Table:
    """A row for each name, as in `coefficient_table(names, estimate=…, se=…)`."""
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return {name: dict(zip(columns, row, strict=True)) for name, row in zip(names, rows, strict=True)}


def t_columns(estimate: Array, se: Array, df: Array | float, level: float) -> dict[str, Array]:
    """With limits and p-values from Student's t. An error of 0 gives no test."""
    law = StudentT(np.where(se > 0, df, 1))
    reach = se * law.upper_quantile((1 - level) / 2)
    p_value = np.where(se > 0, 2 * law.sf(np.abs(estimate / se)), np.nan)
    return {"estimate": estimate, "se": se, "lower": estimate - reach, "upper": estimate + reach, "p_value": p_value}


def coefficient_labels(level: float, method: str) -> dict[str, str]:
    """Headings for the table `coefficients`, whose intervals were found by `method`."""
    return {
        "coefficients": "coefficient",
        "coefficients/lower": f"{percent(level)} {method} interval",
        "coefficients/sandwich_se": "sandwich se",
    }


def aliased_warnings(design: Design, aliased: Sequence[int]) -> list[Notice]:
    """The warning, if one is due, that names the columns of the matrix that were left out."""
    if not aliased:
        return []
    names = listed([design.names[index] for index in aliased])
    subject, each = ("is", "It") if len(aliased) == 1 else ("are", "Each")
    message = (
        f"{names} {subject} aliased, and left out. {each} is a linear combination of the columns before it, so these "
        "data cannot tell its effect from theirs."
    )
    return [Notice(code="aliased", message=message)]


def design_warnings(design: Design, aliased: Sequence[int]) -> list[Notice]:
    """The columns left out as aliased, and the rows left out for missing values."""
    return aliased_warnings(design, aliased) + rows_left_out(design.left_out)


def coding_notes(design: Design) -> list[str]:
    """How a response of two words was made into numbers, if it was."""
    levels = design.response_levels
    return [f"The response is 0 for {quoted(levels[0])} and 1 for {quoted(levels[1])}."] if levels else []


def in_terms(design: Design) -> dict[str, Array | Factor]:
    """The predictors, but for those that are only in an offset."""
    columns_of = design.columns_of
    used = {column for own in design.factors_of.values() for each in own for column in columns_of[each]}
    return {name: values for name, values in design.predictors.items() if name in used}


def ratio_table(design: Design, kept: Sequence[int], estimate: Array, limits: Array) -> Table:
    """The exponentials of the coefficients that are differences. `limits` has a row for each of the columns `kept`."""
    places = _differences(design, kept)
    ratio, lower, upper = np.exp([estimate[places], *limits[places].T])
    return coefficient_table([design.names[kept[k]] for k in places], estimate=ratio, lower=lower, upper=upper)


def ratio_labels(ratio: str, interval: str) -> dict[str, str]:
    return {"ratios": "exp(coefficient)", "ratios/estimate": ratio, "ratios/lower": interval}


def ratio_notes(design: Design) -> list[str]:
    return [_UNDER_INTERACTION] * any(design.containing.values())


def _differences(design: Design, kept: Sequence[int]) -> list[int]:
    """The places of the coefficients that are differences: not the intercept, nor a factor that stands in for it."""
    baselines = {
        column
        for term, own in design.factors_of.items()
        for column in design.terms[term]
        if own <= design.levels.keys() and "[T." not in design.names[column]
    }
    return [place for place, column in enumerate(kept) if column not in baselines]


def check_rows(design: Design, rank: int, spare: bool) -> None:
    """Refuse a model with nothing to fit, or with too few rows. A dispersion or scale needs one to `spare`."""
    rows, columns = design.cases, len(design.names)
    if not rank:
        raise UserError("every column of the model is 0 in every row, so there is nothing to fit.", "formula")
    if rows == rank and (spare or rows < columns):
        fault = f"{plural(rows, 'complete row')} cannot support {plural(columns, 'coefficient')}."
        raise UserError(f"{fault} Give at least {columns + spare:,} rows, or use fewer terms.", "data")
