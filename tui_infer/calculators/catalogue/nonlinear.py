"""Any typed curve by least squares, with profile limits.

Known as: nonlinear regression, curve fitting, nls.
"""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from tui_infer.calculators.columns import parse_with_columns
from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.formula_models.coefficients import coefficient_labels, coefficient_table, design_warnings
from tui_infer.calculators.formula_models.curves import read_curve
from tui_infer.calculators.formula_models.fit_plots import across, agreement_plot, curve_plot
from tui_infer.calculators.formula_models.nesting import LIKELIHOOD_LABELS, Likelihood
from tui_infer.calculators.formula_models.residual_plots import residual_plot
from tui_infer.calculators.profiles import (
    DERIVE,
    Profiles,
    other_peak_warnings,
    paced,
    read_derived,
    successive_profiles,
    with_profiles,
)
from tui_infer.calculators.wording import listed
from tui_infer.core.arrays import Array
from tui_infer.core.least_squares import CurveFit, fit_nonlinear, normal_loglik
from tui_infer.core.model import Observations
from tui_infer.errors import UserError, quoted
from tui_infer.expressions import Expression, UnknownSymbolError
from tui_infer.inputs.fields import FREQUENCY, LEVEL, Assignments, Data, Text
from tui_infer.inputs.formulas import Design, build_design, split_formula
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Notice, Report, notices
from tui_infer.report.numbers import number, percent, plural
from tui_infer.report.plot import Plot

_MOST_PARAMETERS = 50  # each has a derivative to work out and two limits to find
_QUICK = 100_000  # values of the curve and its slopes


@calculator(
    Data(),
    Text("formula", "the curve, as y ~ a*exp(-k*x)"),
    Assignments("start", "a rough value of each parameter, as a=10, k=0.1"),
    FREQUENCY,
    DERIVE,
    LEVEL,
    example={"data": "puromycin", "formula": "rate ~ top*conc/(half + conc)", "start": "top=200, half=0.05"},
    lesson="nonlinear-regression",
    notes="""
    The right of the formula is ordinary mathematics in the data's columns and up to 50 parameters, which are the names
    in `start`. The left is a column or a function of columns, such as `log(y)`. On that scale the errors are taken as
    independent and normal, with one variance. A comparison in brackets is 1 or 0, as in `d*(state == 'treated')`.

    The fit uses exact derivatives and Levenberg–Marquardt steps, and solves directly for any parameters that enter
    linearly. Each of the others, up to 8, is then scanned for a lower minimum: a knot over every gap between rows, a
    frequency up to π over the median gap in x, and any other over its sizes, its signs and the columns' values. Of fits
    that tie, the nearest to `start` is given. A minimum at a corner has profile limits, but no standard errors.

    A fit that does not converge, or whose parameters cannot be told apart, is refused. So is one with no finite
    minimum, as when a saturating curve is fitted to a straight line.

    Standard errors come from s²(zᵀz)⁻¹, where z holds the derivatives of the mean. Each limit is where the residual
    sum of squares, with the other parameters refitted, rises by t²s². It is infinite if the sum levels off before that,
    and the edge of the parameter's range if the curve ceases to exist first. A lopsided limit is checked by the same
    scans. `derive` takes functions of the parameters, as `slope = top/half`, and profiles each.
    """,
)
def nonlinear(
    data: DataTable, formula: str, start: dict[str, float], derive: dict[str, str] | None, level: float
) -> Iterator[Report]:
    left, right = split_formula(formula)
    mean = _read_mean(right, data, start)
    derived = read_derived(derive, list(start))
    predictors = sorted(mean.symbols.difference(start))
    design = build_design(f"{left} ~ 1", data, also=predictors)
    columns = {name: data.numbers(name)[design.kept] for name in predictors}
    rows = design.cases
    if rows <= len(start):
        wanted = f"Give at least {len(start) + 1} rows, or use fewer parameters."
        raise UserError(f"{plural(rows, 'complete row')} cannot determine the curve and its errors. {wanted}", "data")
    if design.response_levels:
        raise UserError(f"the response {quoted(left)} is text. Give a column of numbers.", "formula")

    observations = Observations(design.response, columns, frequencies=design.frequency)
    fit = fit_nonlinear(read_curve(mean, start, columns), observations, start)
    profiles = successive_profiles(fit, list(start), derived, level)
    yield from paced(profiles, lambda found: _report(design, mean, columns, start, found), slow=fit.cost > _QUICK)


def _report(
    design: Design,
    mean: Expression,
    columns: Mapping[str, Array],
    start: Mapping[str, float],
    found: Profiles[CurveFit],
) -> Report:
    fit, (lower, upper) = found.fit, found.limits.T
    rivals = other_peak_warnings(found, "The sum of squares has another minimum")
    likelihood = Likelihood(normal_loglik(fit.rss, design.cases), len(start) + 1)
    report = Report(
        _summary(design, fit, found.level),
        values={"n": design.cases, "sigma": fit.sigma, "df": fit.df, "rss": fit.rss, **likelihood.values},
        tables={"coefficients": coefficient_table(start, estimate=fit.theta, se=fit.se, lower=lower, upper=upper)},
        warnings=[*_cautions(start, found), *rivals, *design_warnings(design, ())],
        labels={
            **LIKELIHOOD_LABELS,
            **coefficient_labels(found.level, "profile-t"),
            **{"coefficients": "parameter", "n": "rows used", "sigma": "residual sd s"},
            **{"df": "degrees of freedom", "rss": "residual sum of squares"},
        },
        plots=lambda: _plots(design, mean.substitute(dict(zip(start, fit.theta, strict=True))), columns, fit),
        progress=found.progress,
    )
    return with_profiles(report, found, "coefficients", "profile-t")


def _read_mean(text: str, data: DataTable, start: Mapping[str, float]) -> Expression:
    if not 0 < len(start) <= _MOST_PARAMETERS:
        raise UserError(f"there are {len(start):,} parameters. Give from 1 to {_MOST_PARAMETERS}.", "start")
    if infinite := [name for name, value in start.items() if not math.isfinite(value)]:
        raise UserError(f"give {listed(infinite)} a finite value.", "start")
    try:
        mean = parse_with_columns(text, start, data)
    except UserError as error:
        cure = " A new parameter needs a value in start." if isinstance(error, UnknownSymbolError) else ""
        raise UserError(error.message + cure, "formula") from None
    if unused := [name for name in start if name not in mean.symbols]:
        raise UserError(f"the formula does not use {listed(unused)}. Give values only for its parameters.", "start")
    return mean


def _summary(design: Design, fit: CurveFit, level: float) -> str:
    y, rows = design.response_name, plural(design.cases, "row")
    if not fit.rss:
        return f"The curve fits {y} exactly in {rows}, which leaves no scatter to judge its errors by."
    return (
        f"These estimates bring the curve closest to {y} in {rows}, which scatter about it with standard deviation "
        f"{number(fit.sigma)}. Each interval holds the values of a parameter that are consistent with the data at the "
        f"{percent(level)} level, once the others are refitted."
    )


def _cautions(start: Mapping[str, float], found: Profiles[CurveFit]) -> list[Notice]:
    fit, limits, messages = found.fit, dict(zip(start, found.limits, strict=True)), {}
    if infinite := [name for name, ends in limits.items() if np.isinf(ends).any()]:
        messages["infinite-limit"] = (
            f"A limit is infinite for {listed(infinite)}: values however far out fit within the cut-off, and so may "
            "values far out on the other side. Estimate ± t × se would hide that."
        )
    if fit.at_corner and fit.rss:
        messages["non-regular"] = (
            "The best fit has a corner exactly on a row, where the sum of squares has no slope or curvature. So there "
            "are no standard errors, and the level of the profile limits is only a guide."
        )
    if len(start) > 1 and (np.sign(fit.theta) * np.sign(list(start.values())) < 0).all():
        messages["opposite-sign"] = (
            "Every estimate has the opposite sign to its start. If those signs were meant, the data may bend the wrong "
            "way for this curve, which then has no finite best fit among them."
        )
    if not fit.rss:
        messages["boundary"] = "σ is estimated as 0, on its boundary, so the intervals have no width."
    return notices(messages)


def _plots(design: Design, curve: Expression, columns: Mapping[str, Array], fit: CurveFit) -> list[Plot]:
    observed, y = design.response, design.response_name
    fitted = observed - fit.residuals
    if len(columns) == 1:
        ((x, values),) = columns.items()
        first = curve_plot(values, observed, {"fit": curve.evaluate({x: across(values)})}, x, y)
    else:
        first = agreement_plot(design, fitted, observed, y)
    return [first, residual_plot(design, fitted, fit.residuals)]
