"""Plots of the data beside a formula's fit, with the groups marked."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from tui_infer.calculators.formula_models.coefficients import in_terms
from tui_infer.core.arrays import Array
from tui_infer.inputs.formulas import Design
from tui_infer.inputs.tables import Factor
from tui_infer.report.numbers import number
from tui_infer.report.plot import Curve, Mark, Plot, Points

_MOST_GROUPS = 5  # whose markers can be told apart in one plot
_MOST_MARKED = 1000  # points, beyond which one group's markers would hide the others
_MOST_STRIPS = 10  # groups that each get a row
_CURVE_POINTS = 200  # more than a plot has columns of dots


def fit_plot(design: Design, observed: Array, mean_at: Callable[[Array], Array], y: str = "") -> Plot:
    """The data and the fit. `mean_at` takes rows of the whole model matrix to their fitted means, with no offset.

    With one numerical predictor the fit is a curve, or one for each of a few groups. With one factor it is their means.
    """
    y, used = y or design.response_name, in_terms(design)
    numbers = {name: values for name, values in used.items() if not isinstance(values, Factor)}
    factors = {name: values for name, values in used.items() if isinstance(values, Factor)}
    levels = max((len(each.levels) for each in factors.values()), default=0)
    if not numbers and len(factors) == 1 and levels <= _MOST_STRIPS:
        return _strip_plot(next(iter(factors.values())), observed, mean_at(design.matrix), y)
    if len(numbers) != 1 or len(factors) > 1 or levels > _MOST_GROUPS:
        return agreement_plot(design, mean_at(design.matrix), observed, y)
    ((x, values),) = numbers.items()
    at = {name: each.levels[0] if isinstance(each, Factor) else each[0] for name, each in design.predictors.items()}
    at[x] = across(values)
    groups = {level: {name: level} for name, factor in factors.items() for level in factor.levels} or {"fit": {}}
    curves = {label: mean_at(design.rows_at({**at, **group})) for label, group in groups.items()}
    return curve_plot(values, observed, curves, x, y, grouped_points(design, values, observed, "data", named=False))


def grouped_points(design: Design, x: Array, y: Array, label: str = "", named: bool = True) -> list[Mark]:
    """With a marker for each level of the first factor that has few. If it is `named`, the legend says which."""
    for name, factor in in_terms(design).items():
        if isinstance(factor, Factor) and len(factor.levels) <= _MOST_GROUPS and len(x) <= _MOST_MARKED:
            labels = [f"{name} {level}" if named else level for level in factor.levels]
            return [Points(x[factor.codes == code], y[factor.codes == code], text) for code, text in enumerate(labels)]
    return [Points(x, y, label)]


def _strip_plot(factor: Factor, observed: Array, fitted: Array, y: str) -> Plot:
    means = fitted[np.unique(factor.codes, return_index=True)[1]]
    low, high = (
        f"{number(means[k], within=np.ptp(observed))} for {factor.levels[k]}" for k in (means.argmin(), means.argmax())
    )
    marks: list[Mark] = [Points(observed, factor.codes, "data"), Points(means, np.arange(len(means)), "fitted")]
    return Plot(marks, x=y, caption=f"The fitted {y} runs from {low} to {high}.", rows=factor.levels)


def across(values: Array) -> Array:
    """Where `curve_plot` needs its curves."""
    return np.linspace(values.min(), values.max(), _CURVE_POINTS)


def curve_plot(
    values: Array, observed: Array, curves: dict[str, Array], x: str, y: str, points: Sequence[Mark] = ()
) -> Plot:
    """The data against one predictor, under labelled curves that were worked out at `across(values)`."""
    grid, step = across(values), float(np.ptp(observed))
    marks: list[Mark] = [Curve(grid, heights, label) for label, heights in curves.items()]
    ends = [_course(heights, step) + f" for {label}" * (len(curves) > 1) for label, heights in curves.items()]
    low, high = (number(end, within=grid[-1] - grid[0]) for end in (grid[0], grid[-1]))
    caption = f"As {x} goes from {low} to {high}, the fitted {y} goes {'; '.join(ends)}."
    return Plot([*marks, *(points or [Points(values, observed, "data")])], x=x, y=y, caption=caption)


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
    marks: list[Mark] = [Curve(line, line, "a perfect fit"), *grouped_points(design, fitted, observed, "data")]
    return Plot(marks, x=f"fitted {y}", y=y, caption=caption)
