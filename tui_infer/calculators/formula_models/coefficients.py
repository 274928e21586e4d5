"""What the calculators that fit a formula have in common: the field, the table, the warnings and the plots."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from tui_infer.calculators.wording import listed
from tui_infer.core.arrays import Array
from tui_infer.errors import quoted
from tui_infer.inputs.fields import Text
from tui_infer.inputs.formulas import Design
from tui_infer.inputs.tables import Factor
from tui_infer.report.model import Notice, Table, rows_left_out
from tui_infer.report.numbers import number, percent
from tui_infer.report.plot import Curve, HLine, Mark, Plot, Points

FORMULA = Text("formula", "the model, as y ~ x + group")

_MOST_CURVES = 4  # that can be told apart in one plot
_CURVE_POINTS = 200  # more than a plot has columns of dots


def coefficient_table(names: Iterable[str], **columns: Array) -> Table:
    """A row for each name, as in `coefficient_table(names, estimate=…, se=…)`."""
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return {name: dict(zip(columns, row, strict=True)) for name, row in zip(names, rows, strict=True)}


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


def fit_plot(design: Design, observed: Array, mean_at: Callable[[Array], Array], y: str = "") -> Plot:
    """The data and the fit. `mean_at` takes rows of the whole model matrix to their fitted means.

    With one numerical predictor the fit is a curve, or one for each of a few groups.
    """
    y = y or design.response_name
    numbers = {name: values for name, values in design.predictors.items() if not isinstance(values, Factor)}
    factors = {name: values for name, values in design.predictors.items() if isinstance(values, Factor)}
    if len(numbers) != 1 or len(factors) > 1 or any(len(each.levels) > _MOST_CURVES for each in factors.values()):
        return agreement_plot(design, mean_at(design.matrix), observed, y)
    ((x, values),) = numbers.items()
    grid = across(values)
    groups = {level: {name: level} for name, factor in factors.items() for level in factor.levels} or {"fit": {}}
    curves = {label: mean_at(design.rows_at({x: grid, **group})) for label, group in groups.items()}
    return curve_plot(values, observed, curves, x, y)


def across(values: Array) -> Array:
    """Where `curve_plot` needs its curves."""
    return np.linspace(values.min(), values.max(), _CURVE_POINTS)


def curve_plot(values: Array, observed: Array, curves: dict[str, Array], x: str, y: str) -> Plot:
    """The data against one predictor, under labelled curves that were worked out at `across(values)`."""
    grid, step = across(values), float(np.ptp(observed))
    marks: list[Mark] = [Curve(grid, heights, label) for label, heights in curves.items()]
    ends = [_course(heights, step) + f" for {label}" * (len(curves) > 1) for label, heights in curves.items()]
    low, high = (number(end, within=grid[-1] - grid[0]) for end in (grid[0], grid[-1]))
    caption = f"As {x} goes from {low} to {high}, the fitted {y} goes {'; '.join(ends)}."
    return Plot([*marks, Points(values, observed, "data")], x=x, y=y, caption=caption)


def _course(heights: Array, step: float) -> str:
    """As "from 1 up to 5, then to 2": the ends of a curve, and between them any peak or trough beyond both."""
    first, last = (number(end, within=step) for end in heights[[0, -1]])
    drawn = np.where(np.isnan(heights), heights[0], heights)
    turns = sorted([(drawn.argmax(), "up"), (drawn.argmin(), "down")])
    passed = [
        f"{way} to {text}, then "
        for at, way in turns
        if (text := number(heights[at], within=step)) not in (first, last)
    ]
    return f"from {first} {''.join(passed)}to {last}"


def agreement_plot(design: Design, fitted: Array, observed: Array, y: str) -> Plot:
    """The response against its fitted values, for a model with too many predictors to draw."""
    line = across(fitted)
    miss = math.sqrt(np.average((observed - fitted) ** 2, weights=design.frequency))
    caption = f"A perfect fit would put every point on the line. They miss it by {number(miss, 3)} (root mean square)."
    marks: list[Mark] = [Curve(line, line, "a perfect fit"), Points(fitted, observed, "data")]
    return Plot(marks, x=f"fitted {y}", y=y, caption=caption)


def residual_plot(design: Design, fitted: Array, residuals: Array, y: str = "residual") -> Plot:
    """Residuals against fitted values. The caption names the row of the data that is fitted worst."""
    worst = int(np.nan_to_num(np.abs(residuals)).argmax())
    caption = (
        f"The largest {y} is {number(residuals[worst], 3)}, in row {np.flatnonzero(design.kept)[worst] + 1:,}. A bend "
        "here would suggest that the mean has the wrong form, and a funnel that the variance has."
    )
    caption = caption if residuals.any() else f"Every {y} is zero."
    return Plot([HLine(0), Points(fitted, residuals)], x="fitted value", y=y, caption=caption)
