"""The plots of a mixed model: each group's predicted effects and curve, and the residuals from them."""

import numpy as np

from tui_infer.calculators.formula_models.coefficients import in_terms
from tui_infer.calculators.formula_models.residual_plots import residual_plot
from tui_infer.calculators.random_effects.model import MixedModel
from tui_infer.core.distributions import Normal
from tui_infer.inputs.tables import Factor
from tui_infer.report.numbers import number, percent
from tui_infer.report.plot import Curve, Intervals, Mark, Plot, Points, VLine

_MOST_NAMED = 10  # groups that each get a row of the plot
_MOST_DRAWN = 30  # groups, evenly spaced in rank: more would run together
_MOST_CURVES = 7
_CURVE_POINTS = 40


def mixed_plots(model: MixedModel, level: float) -> list[Plot]:
    residuals = model.fit.residuals
    effects = [_effect_plot(model, j, level) for j in np.flatnonzero(model.fit.sd).tolist()]
    return [*effects, *_curve_plots(model), residual_plot(model.design, model.design.response - residuals, residuals)]


def _some(count: int, most: int) -> list[int]:
    return [round(place) for place in np.linspace(0, count - 1, min(count, most))]


def _effect_plot(model: MixedModel, j: int, level: float) -> Plot:
    """Each group's effect in order, with the interval that holds it if the estimates are true."""
    effects, levels, name = model.fit.effects[:, j], model.factor.levels, model.random.names[j]
    places = np.array(_some(len(effects), _MOST_DRAWN))
    order = np.argsort(effects, kind="stable")[places]
    middle, reach = effects[order], Normal().upper_quantile((1 - level) / 2) * model.fit.effect_sd[order, j]
    ends = " to ".join(f"{number(effects[k], 3)} for {model.group} {levels[k]}" for k in order[[0, -1]])
    caption = f"The predicted effects run from {ends}. The intervals take the estimates as true."
    caption += f" {len(order)} of the {len(effects):,} groups are drawn." * (len(order) < len(effects))
    axis, label = f"effect on {'the intercept' if name == 'Intercept' else name}", f"{percent(level)} interval"
    if len(order) <= _MOST_NAMED:
        marks: list[Mark] = [
            VLine(0),
            Intervals(middle - reach, middle + reach, label),
            Points(middle, places, "predicted"),
        ]
        return Plot(marks, x=axis, caption=caption, rows=[levels[k] for k in order])
    marks = [Intervals(middle - reach, middle + reach, label, at=places + 1, vertical=True)]
    return Plot([*marks, Points(places + 1, middle, "predicted")], x=f"{model.group}, by rank", y=axis, caption=caption)


def _curve_plots(model: MixedModel) -> list[Plot]:
    """The groups' curves about the population's, if there is one predictor and it is a number."""
    design, random, fit = model.design, model.random, model.fit
    used = in_terms(design) | in_terms(random)
    if len(used) != 1 or design.offset is not None:
        return []
    ((x, values),) = used.items()
    if isinstance(values, Factor):
        return []
    grid = np.linspace(values.min(), values.max(), _CURVE_POINTS)
    mean = fit.groups.basis.positions(design.rows_at({x: grid})) @ fit.coordinates + np.zeros(len(grid))
    curves = mean + fit.effects @ random.rows_at({x: grid}).T
    shown = curves[np.argsort(curves[:, -1])[_some(len(curves), _MOST_CURVES)]]
    marks: list[Mark] = [Curve(grid, curve, f"by {model.group}") for curve in shown]
    first, last, low, high = (number(y, within=np.ptp(design.response)) for y in (*mean[[0, -1]], *shown[[0, -1], -1]))
    caption = (
        f"Across the range of {x}, the population's mean goes from {first} to {last}. The groups' own predicted means "
        f"end between {low} and {high}."
    )
    caption += f" {len(shown)} of the {len(curves):,} groups are drawn." * (len(shown) < len(curves))
    return [Plot([Curve(grid, mean, "population"), *marks], x=x, y=design.response_name, caption=caption)]
