"""A linear model: coefficients, tests and prediction.

Known as: ANOVA, analysis of variance, ANCOVA, linear regression, least squares, OLS, lm, F test, Tukey HSD, AIC.
"""

import math
from dataclasses import replace

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.formula_models.adjusted_means import COMPARE, read_means
from tui_infer.calculators.formula_models.cases import PREDICT, Typed, read_cases
from tui_infer.calculators.formula_models.coefficients import (
    FORMULA,
    aliased_warnings,
    coding_notes,
    coefficient_labels,
    coefficient_table,
    t_columns,
)
from tui_infer.calculators.formula_models.effects import linear_lead, with_event
from tui_infer.calculators.formula_models.fit_plots import fit_plot
from tui_infer.calculators.formula_models.nesting import AGAINST, LIKELIHOOD_LABELS, rise_test
from tui_infer.calculators.formula_models.residual_plots import (
    influence_plots,
    normal_plots,
    residual_plot,
    standardised,
)
from tui_infer.calculators.formula_models.singular import checked_sandwich
from tui_infer.calculators.formula_models.sizes import SizeField, Sizes
from tui_infer.calculators.linear.model import LinearModel, read_linear_model
from tui_infer.calculators.linear.requests import with_cases, with_means, with_rival
from tui_infer.calculators.profiles import DERIVE, read_derived, successive_profiles, with_profiles
from tui_infer.core.arrays import Array
from tui_infer.core.distributions import StudentT
from tui_infer.core.least_squares import LinearFit, line_root, root_set
from tui_infer.inputs.dates import ORIGIN
from tui_infer.inputs.fields import EVENT, FREQUENCY, LEVEL, Data, Grid
from tui_infer.inputs.formulas import Design
from tui_infer.inputs.tables import DataTable, Factor
from tui_infer.report.model import Notice, Report, Table, notices
from tui_infer.report.numbers import number, percent, plural
from tui_infer.report.plot import Plot

_MOST_CANCELLATION = 1e12  # beyond this, fewer than the four figures shown are safe


@calculator(
    Data(),
    FORMULA,
    SizeField("weights", "precisions: a row's variance is σ²/weight", optional=True, rare=True),
    Grid("covariance", "V, if the errors have covariance σ²V", optional=True, rare=True),
    FREQUENCY,
    EVENT,
    PREDICT,
    COMPARE,
    AGAINST,
    DERIVE,
    LEVEL,
    example={"data": "cars", "formula": "dist ~ speed", "predict": "speed=21"},
    lesson="linear-model",
    notes="""
    The errors are taken as independent and normal, with one variance σ². With `weights` a row's variance is σ²/weight,
    and rows of weight 0 are left out. With `covariance` it is σ²V, where V has a row and a column for each row of the
    data. σ² is always estimated. Intervals and p-values come from Student's t. The sandwich errors (HC0) allow unequal
    variances in large samples; they need independent rows, so they are undefined if V has correlations. So is
    that of a coefficient that rests on one row, whose residual must be 0.

    Each term has an F test given all the terms that do not contain it (type II), so the order of the formula does not
    matter. R² is measured about the weighted mean, or about zero if the formula has no intercept, after any offset has
    been taken from the response.

    `predict` takes up to 1,000 cases, as `x=3, g=a; x=5, g=b` or `x=3 4 5, g=a`, and in Python as columns. Several make
    the table `predictions`. A value outside the data's range brings a warning. The prediction interval is for a new,
    independent reading of variance σ², that is, of weight 1.

    `compare` gives the adjusted `means` of a factor of up to 100 levels, and their differences in `pairs`. Each mean is
    averaged equally over the other factors' levels, and over both values of a covariate that has only two. Other
    covariates, and any offset, are at their means. Limits and p-values hold for all pairs at once, by Tukey and
    Kramer's rule. That is exact in a balanced design and cautious for unequal groups; beside covariates it is close.
    Under an interaction, `g | h` compares within each level of h, and `g | x = 0 5` at those values. Both use the whole
    fit, and the rule is applied afresh at each value, as in R's emmeans.

    `against` fits a second formula, whose left side may be left off, to the rows that are complete in both. It has an F
    test if it is a special case of the first, whatever its terms are called: `I(a + b)` is one of `a + b`. Otherwise
    there is only its AIC, which is −2 `loglik` plus twice the number of coefficients and 2 for σ. Lower is better.

    The plots mark the first factor that has up to 5 levels, in up to 1,000 rows. The last two use standardised
    residuals, and name rows by their place in the file. With correlated errors there are neither.

    For a straight line α + βx, the root is −α/β. Fieller's set for it is an interval only if the slope differs
    significantly from zero; otherwise it is two rays or the whole line.

    `derive` takes functions of the coefficients, as ``peak = -x/(2 `I(x^2)`)``. Their limits are where the residual sum
    of squares rises by t²s². Those are the t limits of a linear function, and Fieller's set for a ratio. Beside a
    straight line's `root_set`, the pieces of a function called `root` are in `derived_root_set`.

    A column that is a combination of earlier ones, to 15 significant figures, is named and left out. Units and origin
    do not matter, even for powers of a timestamp, so long as the lower powers are there too: `t + I(t^2)`.
    """,
)
def regression(
    data: DataTable,
    formula: str,
    weights: Sizes | None,
    covariance: Array | None,
    event: str | None,
    predict: Typed | None,
    compare: str | None,
    against: str | None,
    derive: dict[str, str] | None,
    level: float,
) -> Report:
    model = read_linear_model(data, formula, weights, covariance, event, against)
    design, fit = model.design, model.fit
    quantile = StudentT(fit.df).upper_quantile((1 - level) / 2) if fit.df else math.nan
    names = [design.names[index] for index in fit.basis.kept]
    sandwich = checked_sandwich(
        names, fit.sandwich_se * (math.nan if model.correlated else 1), fit.se, fit.basis, counts=fit.counts
    )
    coefficients = coefficient_table(names, **t_columns(fit.estimate, fit.se, fit.df, level), sandwich_se=sandwich.se)
    report = Report(
        with_event(_summary(model, coefficients, level), design),
        values={
            "n": fit.n,
            "sigma": fit.sigma,
            "df": fit.df,
            "rss": fit.rss,
            "r_squared": fit.r_squared,
            **model.likelihood(fit).values,
        },
        tables={"coefficients": coefficients, "terms": _terms(design, fit)},
        warnings=[*aliased_warnings(design, fit.basis.aliased), *_cautions(fit), *sandwich.warnings, *model.warnings],
        labels={
            **coefficient_labels(level, "t"),
            **LIKELIHOOD_LABELS,
            "n": "rows used",
            "sigma": "residual sd s",
            "df": "degrees of freedom",
            "rss": "residual sum of squares",
            "r_squared": "R²" if design.has_intercept else "R² (about zero)",
            "terms": "term, given the others",
            "terms/df": "df",
            "terms/sum_of_squares": "sum of squares",
            "terms/statistic": "F",
        },
        notes=coding_notes(design),
        plots=lambda: _plots(model),
    )
    report = _with_root(report, model, quantile, level) if _is_line(design, fit) else report
    if derived := read_derived(derive, names, aliased=[design.names[index] for index in fit.basis.aliased]):
        *_, found = successive_profiles(fit, (), derived, level)
        report = with_profiles(report, found, "coefficients", "profile-t")
    report = with_rival(report, model) if model.rival else report
    report = with_means(report, model, read_means(compare, design), level) if compare else report
    return with_cases(report, model, read_cases(predict, design, data), quantile, level) if predict else report


def _is_line(design: Design, fit: LinearFit) -> bool:
    numerical = not any(isinstance(values, Factor) for values in design.predictors.values())
    return design.has_intercept and numerical and design.offset is None and len(design.names) == len(fit.estimate) == 2


def _terms(design: Design, fit: LinearFit) -> Table:
    table = {}
    for name, containing in design.containing.items():
        squares, df = fit.extra_squares(design.terms[name], containing)
        table[name] = {"df": df, "sum_of_squares": squares, **rise_test(squares, df, fit.sigma**2, fit.df)}
    return table


def _summary(model: LinearModel, coefficients: Table, level: float) -> str:
    design, fit = model.design, model.fit
    y, rows = design.response_name, plural(fit.n, "row")
    if not fit.rss:
        return f"The model fits {y} exactly in {rows}, which leaves no scatter to judge its errors by."
    lead = linear_lead(design, fit.basis.kept, coefficients, level)
    if design.names == ("Intercept",):
        return lead
    variation = f"{'weighted ' * model.weighted}variation in {design.net_response_name}"
    variation += "" if design.has_intercept else " about zero"
    subject = "line" if _is_line(design, fit) else "model"
    return f"{lead} The {subject} accounts for {percent(fit.r_squared)} of the {variation}."


def _cautions(fit: LinearFit) -> list[Notice]:
    messages = {}
    if not fit.df:
        messages["saturated"] = (
            "There are as many coefficients as rows, so σ cannot be estimated. Errors, intervals and tests need at "
            f"least {len(fit.estimate) + 1:,} rows, or fewer terms."
        )
    elif not fit.rss:
        messages["boundary"] = "σ is estimated as 0, on its boundary: the intervals have no width and there is no test."
    if fit.cancellation > _MOST_CANCELLATION:
        messages["ill-conditioned"] = (
            "The columns differ only in their last few figures, so any rounding in them will show in the estimates. "
            "Subtract a typical value first, as in I((x - 2000)^2)."
        )
    return notices(messages)


def _with_root(report: Report, model: LinearModel, quantile: float, level: float) -> Report:
    root, pieces = line_root(model.fit), root_set(model.fit, quantile)
    at = f"at {model.design.names[1]} = {number(root, within=float(np.ptp(model.design.matrix[:, 1])))}"
    at += f", in days from {ORIGIN:%Y-%m-%d}" * model.design.is_date(model.design.names[1])
    table = {str(place): {"lower": low, "upper": high} for place, (low, high) in enumerate(pieces, 1)}
    unbounded = (
        "The slope could be zero, so the line could cross zero arbitrarily far away: Fieller's set is unbounded."
    )
    report = replace(report, notes=[*report.notes, unbounded]) if np.isinf(pieces).any() else report
    return report.extended(
        values={"root": root},
        tables={"root_set": table},
        labels={
            "root": "",
            "root_set": "the fitted line is level" if math.isnan(root) else f"the fitted line is 0 {at}",
            "root_set/lower": f"{percent(level)} set (Fieller)",
            **{f"root_set/{place}": "the true root lies in" if place == "1" else "or in" for place in table},
        },
    )


def _plots(model: LinearModel) -> list[Plot]:
    design, fit = model.design, model.fit
    scaled, fitted = model.weighted and not model.correlated, fit.fitted
    residuals = fit.response - fitted if model.correlated else fit.unit_residuals
    plots = [
        fit_plot(design, fit.response, fit.mean_at, design.net_response_name),
        residual_plot(
            design,
            fitted if design.offset is None else fitted + design.offset,
            residuals,
            "weighted residual" if scaled else "residual",
        ),
    ]
    if model.correlated or not fit.rss:
        return plots
    leverage = np.vecdot(fit.basis.q, fit.basis.q) / (1 if fit.counts is None else fit.counts)
    residuals, y = standardised(residuals, leverage, fit.sigma), "standardised residual"
    return (
        plots + normal_plots(design, residuals, y) + influence_plots(design, residuals, leverage, len(fit.estimate), y)
    )
