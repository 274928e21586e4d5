"""A linear model with random intercepts and slopes.

Known as: mixed model, random effects, multilevel, hierarchical model, variance components, REML, lmer, BLUP, ICC.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.formula_models.coefficients import (
    coding_notes,
    coefficient_labels,
    coefficient_table,
    design_warnings,
    t_columns,
)
from tui_infer.calculators.formula_models.effects import linear_lead, with_event
from tui_infer.calculators.formula_models.nesting import AGAINST, LIKELIHOOD_LABELS, Likelihood, rise_test
from tui_infer.calculators.profiles import DERIVE, read_derived, successive_profiles, with_profiles
from tui_infer.calculators.random_effects.comparison import with_rival
from tui_infer.calculators.random_effects.model import MOST_EFFECTS, MixedModel, read_mixed_model
from tui_infer.calculators.random_effects.plots import mixed_plots
from tui_infer.calculators.wording import joined
from tui_infer.core.inference import span
from tui_infer.core.mixed import MixedFit, Satterthwaite, sd_limits
from tui_infer.core.model import Range
from tui_infer.inputs.fields import LEVEL, Data, Select, Text
from tui_infer.inputs.formulas import Design
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Notice, Report, Table, notices
from tui_infer.report.numbers import interval, number, percent


@calculator(
    Data(),
    Text("formula", "the model, as y ~ x + (1 | group) or y ~ x + (x | group)"),
    Select("method", "restricted or full maximum likelihood", options=("reml", "ml"), default="reml"),
    replace(AGAINST, help="a smaller model to test this one against, as y ~ 1 + (1 | group)"),
    replace(DERIVE, help="functions of the coefficients to estimate too, as ratio = a/b"),
    LEVEL,
    example={"data": "sleep_deprivation", "formula": "reaction ~ days + (days | subject)"},
    lesson="random-effects",
    notes=f"""
    Each group has its own normal effects, about the fixed ones, and the errors are independent and normal with one
    variance. `(1 | g)` gives each group an intercept, `(x | g)` a slope too, and `(0 + x | g)` a slope alone. With `||`
    no two effects are correlated, even a factor's, and the model then depends on the origin of x. There is one grouping
    factor, with up to {MOST_EFFECTS} effects. Groups may be of any sizes, but some need more rows than effects.

    Intervals and p-values for the coefficients use Student's t on Satterthwaite's `df`, from the observed information.
    Each term has an F test given the terms that do not contain it (type II). Both are as in R's lmerTest, but
    that `a:x` contains `a` even if x is a number, as in `regression`. So no test depends on the origin of x.

    The limits for a standard deviation are from the profile of the likelihood that was maximised, with the χ²₁ cut-off.
    A variance of 0 or a correlation of ±1 is a boundary. There those limits are only a guide, and `df` treats the
    boundary as known. The search for the highest peak scans the effects' size, and tries several shapes of their
    covariance if there are few groups. Any lower peak that it finds is reported.

    `effects` holds each group's departures from the coefficients: their means given the data, if the estimates are
    true. The JSON has their standard deviations too, in `effect_sd`.

    The restricted `loglik` is lme4's. It and its `aic` compare only models with the same fixed terms, in the same
    units. To compare other models, use `against`, or `method` `ml`.

    `against` is a whole model, which differs in its fixed terms or in its random term, but not in both. Fixed terms are
    tested by the likelihood ratio, with both models fitted by maximum likelihood: `ml_aic` is then the formula's AIC.
    With few groups that p-value is too small, and a term's F test is the safer. Random terms are compared by the
    likelihood of `method`. If the correlations go, as with `||`, the law is χ². If one effect goes, and k parameters
    with it, the law is ½χ²ₖ₋₁ + ½χ²ₖ, since a variance of 0 is a boundary (Stram and Lee, 1994). So `y ~ x` tests the
    `(1 | g)` of `y ~ x + (1 | g)`. These laws need many groups, and no other variance near 0. All else is refused.

    `derive` takes functions of the coefficients, as `day_5 = Intercept + 5*days`. A linear one has its t interval, and
    a ratio has Fieller's set. Each has the Satterthwaite degrees of freedom of its linear approximation.
    """,
)
def mixed(
    data: DataTable, formula: str, method: str, against: str | None, derive: dict[str, str] | None, level: float
) -> Iterator[Report]:
    model = read_mixed_model(data, formula, method == "reml", against)
    report = _report(model, level)
    report = _with_derived(report, model, derive, level) if derive else report
    report = with_rival(report, model, model.rival) if model.rival else report
    sets: list[list[Range]] = []
    limits = sd_limits(model.fit, level)
    for _ in report.tables["variances"]:
        yield _with_limits(report, sets)
        sets.append(next(limits))
    yield _with_effects(_with_limits(report, sets), model)


def _report(model: MixedModel, level: float) -> Report:
    design, fit, names = model.design, model.fit, model.random.names
    basis, tests, restricted = fit.groups.basis, Satterthwaite(fit), fit.criterion.restricted
    se, df = tests.coefficients()
    coefficients = coefficient_table(
        [design.names[index] for index in basis.kept], **t_columns(fit.estimate, se, df, level), df=df
    )
    rows = [*(f"{model.group}:{name}" for name in names), "residual"]
    pairs = combinations(range(len(names)), 2) if fit.correlated else ()
    correlations = {f"{names[a]}, {names[b]}": {"estimate": fit.correlation[a, b]} for a, b in pairs}
    tables = {
        "coefficients": coefficients,
        "variances": coefficient_table(rows, sd=np.append(fit.sd, fit.sigma)),
        "correlations": correlations,
        "terms": _terms(design, tests),
    }
    values = {"n": design.cases, "groups": fit.groups.count, **Likelihood(fit.loglik, len(se) + len(fit.theta)).values}
    if names == ("Intercept",):
        values["intraclass"] = (fit.sd[0] / math.hypot(fit.sd[0], fit.sigma)) ** 2
    return Report(
        with_event(f"{linear_lead(design, basis.kept, coefficients, level)} {_spread(model)}", design),
        values=values,
        tables={name: table for name, table in tables.items() if table},
        warnings=[*design_warnings(design, basis.aliased), *_cautions(model)],
        labels={
            **coefficient_labels(level, "t"),
            **({"loglik": "restricted log likelihood", "aic": ""} if restricted else LIKELIHOOD_LABELS),
            "n": "rows used",
            "intraclass": "correlation within a group",
            "variances": f"variation, by {'REML' if restricted else 'ML'}",
            "variances/lower": f"{percent(level)} profile interval",
            "correlations": "correlation of effects",
            "terms": "term, given the others",
            "terms/statistic": "F",
            "terms/denominator_df": "denominator df",
            "effects": f"predicted effects of {model.group}",
            "effect_sd": "",
        },
        notes=[*coding_notes(design), "The degrees of freedom are Satterthwaite's."],
        plots=lambda: mixed_plots(model, level),
    )


def _terms(design: Design, tests: Satterthwaite) -> Table:
    table = {}
    for name, containing in design.containing.items():
        statistic, df, denominator = tests.term(design.terms[name], containing)
        test = rise_test(statistic * df, df, residual_df=denominator)
        table[name] = {"df": df, "denominator_df": denominator, **test}
    return table


def _with_derived(report: Report, model: MixedModel, derive: dict[str, str], level: float) -> Report:
    """One at a time, since each has its own degrees of freedom."""
    aliased = [model.design.names[index] for index in model.fit.groups.basis.aliased]
    derived, tests = (
        read_derived(derive, list(report.tables["coefficients"]), aliased=aliased),
        Satterthwaite(model.fit),
    )
    sets: dict[str, list[Range]] = {}
    for name, interest in derived.items():
        *_, found = successive_profiles(tests.for_function(interest), (), {name: interest}, level)
        sets |= found.sets
    return with_profiles(report, replace(found, derived=derived, sets=sets), "coefficients", "t")


def _with_limits(report: Report, sets: list[list[Range]]) -> Report:
    """With the sets found so far for the standard deviations."""
    variances, warnings = dict(report.tables["variances"]), list(report.warnings)
    for (row, cells), pieces in zip(variances.items(), [*sets, *[[]] * len(variances)], strict=False):
        variances[row] = {**cells, **dict(zip(("lower", "upper"), span(pieces), strict=True))}
        if len(pieces) > 1:
            message = f"The set for the sd of {row} is in pieces: {joined([interval(*each) for each in pieces])}."
            warnings.append(Notice(code="multimodal", message=message))
    tables = {**report.tables, "variances": variances}
    return replace(report, tables=tables, warnings=warnings, progress=(len(sets) + 1) / (len(variances) + 1))


def _with_effects(report: Report, model: MixedModel) -> Report:
    """Last, since these tables may be long, and each report on the way would copy them."""
    tables = {
        name: coefficient_table(model.factor.levels, **dict(zip(model.random.names, figures.T, strict=True)))
        for name, figures in (("effects", model.fit.effects), ("effect_sd", model.fit.effect_sd))
    }
    return report.extended(tables=tables)


def _spread(model: MixedModel) -> str:
    fit = model.fit
    parts = [
        f"{number(sd)} in {'the intercept' if name == 'Intercept' else f'the coefficient of {name}'}"
        for name, sd in zip(model.random.names, fit.sd, strict=True)
    ]
    return f"From one {model.group} to another the sd is {joined(parts)}; within one it is {number(fit.sigma)}."


def _cautions(model: MixedModel) -> list[Notice]:
    fit, messages = model.fit, {}
    if fit.rank < fit.groups.q:
        messages["boundary"] = (
            f"{_boundary(fit, model.random.names)}, on its boundary. That is common when the groups say little, and "
            "does not show that it is true. No Wald interval for it is valid, the profile limits are only a guide, "
            "and the coefficients' intervals treat the boundary as known, so they may be too short."
        )
    if len(fit.others):
        other = replace(fit, theta=fit.others.theta[0])
        messages["multimodal"] = (
            f"The log likelihood has another peak, lower by {number(fit.loglik - other.loglik, 3)}, where the effects "
            f"have sd {joined([number(sd, 3, within=other.sigma) for sd in other.sd])} and the residual sd is "
            f"{number(other.sigma, 3)}. The highest is reported."
        )
    return notices(messages)


def _boundary(fit: MixedFit, names: tuple[str, ...]) -> str:
    if zeros := [name for name, sd in zip(names, fit.sd, strict=True) if not sd]:
        return f"The variance between groups is estimated as 0 for {joined(zeros)}"
    if len(names) == 2:
        return f"The correlation of the two effects is estimated as {number(fit.correlation[0, 1])}"
    return "One random effect is estimated as an exact combination of the others, so their covariance is singular"
