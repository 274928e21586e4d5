"""The plot of one coefficient's profile likelihood."""

import math
from collections.abc import Sequence

import numpy as np

from tui_infer.core.arrays import Array
from tui_infer.core.inference import cut_off, profile_deviance
from tui_infer.core.model import Fit, Status
from tui_infer.report.numbers import interval, number, percent
from tui_infer.report.plot import Curve, HLine, Mark, Plot

_PROFILE_POINTS = 25  # each is a refit, and these make a smooth curve
_MOST_PROFILED = 200_000  # cells of a model matrix, beyond which the plot would be slow to appear


def profile_plots(
    fit: Fit, names: Sequence[str], matrix: Array, limits: Array, level: float, label: str = "profile"
) -> list[Plot]:
    """Of an infinite coefficient if there is any, and otherwise of the first after the intercept."""
    estimates = fit.parameters[: len(names)]
    usable = np.flatnonzero(np.isinf(estimates) if fit.status is Status.INFINITE else np.isfinite(limits).all(axis=1))
    if not usable.size or matrix.size > _MOST_PROFILED:
        return []
    column = int(usable[int(names[usable[0]] == "Intercept" and usable.size > 1)])
    name, estimate, (lower, upper) = names[column], estimates[column], limits[column]
    if math.isinf(estimate):
        end = lower if estimate > 0 else upper
        step = math.copysign(max(abs(end), 1 / np.abs(matrix[:, column]).max()), estimate)
        grid, shape = end + step * np.linspace(-0.7, 6, _PROFILE_POINTS), f"rises for ever towards {number(estimate)}"
    else:
        grid = lower + (upper - lower) * np.linspace(-0.2, 1.2, _PROFILE_POINTS)
        shape = f"peaks at {number(estimate, within=upper - lower)}"
    if not (np.isfinite(grid).all() and upper > lower):
        return []
    cut = -cut_off(level) / 2
    curve = Curve(grid, -profile_deviance(fit, column, grid) / 2, label)
    caption = f"The profile of {name} {shape}, and is above the cut-off from {interval(lower, upper)}."
    marks: list[Mark] = [curve, HLine(cut, f"{percent(level)} cut-off")]
    axis = name if name == "Intercept" else f"coefficient of {name}"
    return [Plot(marks, x=axis, y="log likelihood", caption=caption, y_range=(2.2 * cut, 0))]
