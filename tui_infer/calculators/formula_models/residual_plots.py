"""Plots that check a fit by its residuals: against the fitted values, the normal law and leverage."""

import numpy as np

from tui_infer.calculators.formula_models.fit_plots import grouped_points
from tui_infer.calculators.wording import joined
from tui_infer.core.arrays import Array
from tui_infer.core.distributions import Normal
from tui_infer.core.numerics import FULL_LEVERAGE
from tui_infer.inputs.formulas import Design
from tui_infer.report.numbers import number
from tui_infer.report.plot import Curve, HLine, Mark, Plot, Points

_WORST = 3  # rows that are named
_FEWEST = 3  # residuals that make a plot
_INFLUENTIAL = 0.5  # Cook's distance, by custom
_EQUAL = 1e-6  # of the greatest leverage: all are one but for rounding, as in a balanced design
_SHOWN = 2000  # points of a normal plot, evenly spaced along it: more would fall on the same dots


def residual_plot(design: Design, fitted: Array, residuals: Array, y: str = "residual") -> Plot:
    """Residuals against fitted values. The caption names the row of the data that is fitted worst."""
    worst = int(np.nan_to_num(np.abs(residuals)).argmax())
    caption = (
        f"The largest {y} is {number(residuals[worst], 3)}, in row {design.row_numbers[worst]:,}. A bend "
        "here would suggest that the mean has the wrong form, and a funnel that the variance has."
    )
    caption = caption if residuals.any() else f"Every {y} is zero."
    return Plot([HLine(0), *grouped_points(design, fitted, residuals)], x="fitted value", y=y, caption=caption)


def standardised(residuals: Array, leverage: Array, sd: float) -> Array:
    """Each over its own standard deviation. A row of full leverage has none."""
    return np.where(leverage < FULL_LEVERAGE, residuals / (sd * np.sqrt(1 - leverage)), np.nan)


def normal_plots(design: Design, residuals: Array, y: str, counted: bool = False) -> list[Plot]:
    """Standardised residuals against Blom's (1958) normal scores. A row of many cases has its first and last."""
    order = np.argsort(residuals)[: np.count_nonzero(~np.isnan(residuals))]
    if len(order) < _FEWEST:
        return []
    ranks = np.arange(1.0, len(order) + 1)
    if design.frequency is not None:
        last = np.cumsum(design.frequency[order])
        ranks = np.union1d(last - design.frequency[order] + 1, last)
        order = order[np.searchsorted(last, ranks)]
    scores, ordered = Normal().quantile((ranks - 3 / 8) / (ranks[-1] + 1 / 4)), residuals[order]
    worst, ends = 0 if -ordered[0] > ordered[-1] else -1, scores[[0, -1]]
    caption = (
        f"If the model is right, the points lie near the line{', unless the counts are small' * counted}. The furthest "
        f"out is {number(ordered[worst], 3)}, in row {design.row_numbers[order[worst]]:,}, where "
        f"{number(scores[worst], 3)} is expected. A bow would suggest skewness, and steep ends long tails."
    )
    shown = (
        np.unique(np.searchsorted(scores, np.linspace(ends[0], ends[1], _SHOWN)))
        if len(order) > _SHOWN
        else slice(None)
    )
    marks: list[Mark] = [Curve(ends, ends, "normal law"), Points(scores[shown], ordered[shown], "residuals")]
    return [Plot(marks, x="normal score", y=y, caption=caption)]


def influence_plots(design: Design, residuals: Array, leverage: Array, rank: int, y: str) -> list[Plot]:
    """Standardised residuals against leverage, with the rows of greatest Cook's (1977) distance named.

    Both are those of one case, where a row stands for several. Equal leverages give way to the rows' numbers.
    """
    distances, rows = residuals**2 * leverage / (1 - leverage) / rank, design.row_numbers
    known = np.flatnonzero(np.isfinite(distances))
    if len(known) < _FEWEST:
        return []
    worst = known[np.argsort(-distances[known], kind="stable")[:_WORST]]
    rest = np.setdiff1d(known, worst, assume_unique=True)
    balanced = np.ptp(leverage[known]) <= _EQUAL * leverage[known].max()
    x = rows if balanced else leverage
    marks: list[Mark] = [HLine(0), Points(x[rest], residuals[rest], "other rows", small=True)]
    marks += [Points(x[[k]], residuals[[k]], f"row {rows[k]:,}") for k in worst]
    named = joined([f"{rows[k]:,} ({number(distances[k], 2)})" for k in worst])
    verdict = "Try the fit without any that is" if distances[worst[0]] > _INFLUENTIAL else "None is"
    caption = f"Rows {named} have the most influence, by Cook's distance. {verdict} above {_INFLUENTIAL}."
    caption += f" The leverage of each is {number(leverage[known[0]], 2)}." * bool(balanced)
    if alone := [f"{row:,}" for row in rows[leverage >= FULL_LEVERAGE].tolist()]:
        caption += f" The fit must pass through row{'s' * (len(alone) > 1)} {joined(alone)}, of leverage 1."
    return [Plot(marks, x="row" if balanced else "leverage", y=y, caption=caption)]
