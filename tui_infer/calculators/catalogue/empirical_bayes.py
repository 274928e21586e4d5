"""Shrink several estimates towards their common mean.

Known as: shrinkage, James–Stein, random effects, meta-analysis.
"""

import math

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.formula_models.coefficients import coefficient_table
from tui_infer.core.arrays import Array, Integers
from tui_infer.core.empirical_bayes import Shrinkage, shrink
from tui_infer.errors import UserError
from tui_infer.inputs.fields import LEVEL, Data, Numbers
from tui_infer.report.model import Notice, Report, Table, rows_left_out
from tui_infer.report.numbers import interval, number, percent
from tui_infer.report.plot import Curve, Plot, Points

_MOST_LISTED, _MOST_PLOTTED = 50, 15  # groups: a few screens of table, and the rows of one plot
_HUGE = 1e150  # so that squares exist


@calculator(
    Data(optional=True),
    Numbers("estimates", "an estimate for each unit", low=-_HUGE, high=_HUGE, at_least=2, keep_missing=True),
    Numbers(
        "se",
        "their standard errors, or one for all",
        low=0,
        high=_HUGE,
        strict=True,
        keep_missing=True,
        one_for_all=True,
    ),
    LEVEL,
    example={"estimates": "4.1 -2.3 0.7 6.2 1.9 -0.8 3.3", "se": "1.0 1.5 0.8 2.0 1.2 0.9 1.1"},
    lesson="empirical-bayes",
    notes="""
    Each estimate is normal about its unit's true effect, with a known standard error, and the effects are normal with
    mean μ and variance τ². Both are estimated by maximum likelihood: the global maximum over τ² ≥ 0, with any other
    mode named. The interval for τ² is from its profile likelihood, with the χ²₁ cut-off.

    Each estimate then moves the share se²/(se² + τ²) of the way to μ. Its `error` is Datta and Lahiri's root mean
    squared error, which allows to second order for the fitting of μ and τ². The JSON also has `posterior_sd`, which
    treats them as known. When τ² is estimated as 0 every unit is given the same value, which does not show that the
    effects are equal.

    Up to 50 units are listed on screen. The JSON and the Python result hold them all.
    """,
)
def empirical_bayes(estimates: Array, se: Array, level: float) -> Report:
    if len(se) not in (1, len(estimates)):
        raise UserError(f"give one for each of the {len(estimates):,} estimates; found {len(se):,}.", "se")
    rows = (~np.isnan(estimates + se)).nonzero()[0]
    if len(rows) < 2:
        raise UserError(f"give at least 2 estimates that have standard errors; found {len(rows)}.", "se")
    y, errors = estimates[rows], np.broadcast_to(se, estimates.shape)[rows]
    if errors.min() < 1 / _HUGE:
        raise UserError(f"{errors.min():g} is too small to square. Choose units that make it at least 1e-150.", "se")
    fit = shrink(y, errors, level)
    values = {"mean": fit.mean, "mean_se": fit.mean_se, "tau2": fit.tau2}
    values |= {"tau2_lower": fit.tau2_set[0][0], "tau2_upper": fit.tau2_set[-1][1], "tau": math.sqrt(fit.tau2)}
    notes = ["The error of each posterior mean allows for the fitting of μ and τ²."]
    if len(rows) > _MOST_LISTED:
        notes.append(f"The {len(rows):,} units are too many to list here: ask for JSON to have them all.")
    return Report(
        _summary(fit),
        values,
        {"units": _units(rows, y, errors, fit)},
        [*_warnings(fit), *rows_left_out(len(estimates) - len(rows))],
        labels={
            "mean": "mean of the effects, μ",
            "mean_se": "its standard error",
            "tau2": "variance of the effects, τ²",
            "tau2_lower": f"{percent(level)} interval (profile likelihood)",
            "tau": "their standard deviation, τ",
            "units": "unit" if len(rows) <= _MOST_LISTED else "",
            "posterior_mean": "posterior mean",
            "posterior_sd": "",
            "error": "its error",
        },
        notes=notes,
        plots=lambda: [_plot(y, fit)],
    )


def _units(rows: Integers, y: Array, errors: Array, fit: Shrinkage) -> Table:
    return coefficient_table(
        map(str, (rows + 1).tolist()),
        estimate=y,
        se=errors,
        shrinkage=fit.weights,
        posterior_mean=fit.posterior_means,
        posterior_sd=fit.posterior_sds,
        error=fit.errors,
    )


def _summary(fit: Shrinkage) -> str:
    mean = number(fit.mean, within=4 * fit.mean_se)
    if fit.tau2 == 0:
        return f"Chance alone can explain how the estimates differ, so each shrinks all the way to their mean, {mean}."
    shares = " to ".join(dict.fromkeys(percent(share, 2) for share in (fit.weights.min(), fit.weights.max())))
    return (
        f"The true effects are estimated to vary about {mean} with a standard deviation of "
        f"{number(math.sqrt(fit.tau2))}, so each estimate moves {shares} of the way to that mean."
    )


def _warnings(fit: Shrinkage) -> list[Notice]:
    warnings = []
    if fit.tau2 == 0:
        message = f"τ² is estimated at its boundary, 0, but values up to {number(fit.tau2_set[-1][1])} also fit."
        warnings.append(Notice(code="boundary", message=f"{message} The effects need not be equal."))
    if fit.other_modes:
        message = f"The likelihood also has a lower peak at τ² = {' and '.join(map(number, fit.other_modes))}."
        if len(fit.tau2_set) > 1:
            message += f" The set for τ² is in pieces: {', and '.join(interval(*piece) for piece in fit.tau2_set)}."
        warnings.append(Notice(code="multimodal", message=message))
    return warnings


def _plot(y: Array, fit: Shrinkage) -> Plot:
    shrunk = fit.posterior_means
    joined = np.argsort(y)[np.linspace(0, len(y) - 1, min(len(y), _MOST_PLOTTED)).round().astype(int)]
    paths = np.column_stack([y[joined], shrunk[joined], np.full(len(joined), np.nan)]).ravel()
    return Plot(
        [Curve(paths, np.tile([0, 4, np.nan], len(joined))), Points(y, 0), Points(shrunk, 4)],
        x="effect",
        rows=["raw", "", "", "", "shrunk"],
        caption=f"The raw estimates run from {interval(y.min(), y.max())}, and the shrunk ones from "
        f"{interval(shrunk.min(), shrunk.max())}. The less precise an estimate, the greater the share that it moves.",
    )
