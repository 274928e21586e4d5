"""Logistic, Poisson and other generalised linear models.

Known as: logistic regression, logistic, logit, probit, Poisson regression, log-linear model, analysis of deviance,
negative binomial regression, odds ratio, rate ratio, AIC, conditional logistic regression, clogit, matched sets.
"""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from functools import partial

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.formula_models.adjusted_means import COMPARE, read_means
from tui_infer.calculators.formula_models.cases import PREDICT, Typed, read_cases
from tui_infer.calculators.formula_models.coefficients import FORMULA, QUICK
from tui_infer.calculators.formula_models.nesting import AGAINST
from tui_infer.calculators.formula_models.sizes import Sizes
from tui_infer.calculators.generalised.reading import FAMILY, MODEL_FIELDS, read_study
from tui_infer.calculators.generalised.report import stage_report, stages
from tui_infer.calculators.generalised.requests import answering
from tui_infer.calculators.generalised.study import Study
from tui_infer.calculators.profiles import DERIVE, RSTAR, paced, read_derived, successive_profiles
from tui_infer.core.glm import BINOMIAL, NEGATIVE_BINOMIAL, POISSON, GlmFit, WithDispersion, fit_firth, fit_glm
from tui_infer.core.model import Fit
from tui_infer.errors import UserError
from tui_infer.inputs.fields import FREQUENCY, LEVEL, Column, Data, Select
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Report
from tui_infer.report.numbers import plural


@calculator(
    Data(),
    FORMULA,
    replace(FAMILY, options=(*FAMILY.options, NEGATIVE_BINOMIAL.name)),
    *MODEL_FIELDS,
    FREQUENCY,
    Column("strata", "the matched sets, for conditional logistic regression", optional=True, rare=True),
    Select("method", "maximum likelihood, or Firth's bias reduction", options=("ml", "firth"), default="ml"),
    replace(PREDICT, rare=True),
    COMPARE,
    AGAINST,
    DERIVE,
    RSTAR,
    LEVEL,
    example={"data": "menarche", "formula": "reached ~ age", "family": "binomial", "trials": "total"},
    lesson="generalised-linear-models",
    notes="""
    A binomial response is 0 or 1, or words. `event` names the success, which is otherwise the later of two in sorted
    order. With `trials` the response is the number of successes, or their proportion; a table of outcomes and how often
    each occurred takes `frequency`. With `exposure` the mean is the exposure times the rate that the formula models.
    Under the log and cloglog links it is the same as `offset(log(exposure))`. No starting values are needed.

    Errors come from the expected information. Profile limits are where the deviance has risen by the χ²₁ quantile times
    the dispersion, which is Pearson's X²/df for the gaussian, gamma and quasi families, and otherwise 1. The p-value of
    a coefficient is that of the same test at 0, so it agrees with the interval. Under the logit, log and cloglog links,
    `ratios` has the exponentials. The sandwich errors need only the mean to be right, but they need many rows, and a
    coefficient that rests on one row has none. Each term is tested by the rise in deviance when it is dropped, given
    the terms that do not contain it: against χ², or against F if the dispersion is estimated. In small samples F is
    the safer, and its p-value is larger than the coefficient's.

    `negative-binomial` has variance μ + μ²/k. The `size` k is estimated by maximum likelihood, and the errors take it
    as known. Limits and tests estimate it afresh, so they differ a little from R's `confint` and `drop1`, which hold it
    fixed. The Poisson is the boundary k = ∞, so the likelihood ratio against it is referred to ½χ²₀ + ½χ²₁.

    `predict` gives the mean, probability or rate, with profile limits, for up to 1,000 cases typed as in `regression`.
    It is for one unit of exposure, unless the cases give that column a value.

    `compare` and `against` work as in `regression`. Adjusted means are averaged on the link's scale, and then taken
    back. Tukey's limits are Wald's, on the residual degrees of freedom if the dispersion is estimated. A difference
    with no standard error, such as an infinite one, has profile limits at the same cut-off. `against` uses the test of
    a term. `loglik` and `aic` are R's: a dispersion counts as a parameter, at the deviance over n. For Firth's fit they
    leave out the penalty, and a quasi family has neither.

    A binomial fit with a coefficient for every few trials, as with one for each matched set, exaggerates every effect.
    With six coefficients or more, no effect is quoted if there is one for every ten trials, or if that bias could reach
    a standard error.

    `strata` cures that, by conditioning on each set's number of successes: this is conditional logistic regression. The
    likelihood is exact for sets of any size and make-up. There is no intercept, and whatever is constant within every
    set is aliased, though it may interact. `loglik` is that of the single trials, as in R's `clogit`. It takes the
    logit link, and none of `firth`, `predict`, `compare` and `rstar`.

    Separation is decided from the data's geometry, not from the size of an estimate. A coefficient that it sends to
    infinity has one finite limit; one that may take any value is undefined; the rest are at their limiting values. A
    maximum on the edge of the possible means, as with the binomial's log link, has no standard errors.

    The deviance is tested for fit only if every expected count is at least 1 and four in five are at least 5. So it is
    never tested for ungrouped binary data, where it says nothing about fit.

    `firth` removes the first-order bias of binomial and Poisson estimates, and keeps them finite. Under the canonical
    link, limits and tests come from the penalised likelihood; under probit and cloglog they are Wald's.

    The penalised likelihood, the gamma's under the identity link and the gaussian's under log or inverse can have more
    than one peak in small samples. The estimate is the highest from up to 32 more starts, and each limit that is
    lopsided is checked in the same way. The inverse link keeps every mean positive.

    `derive` takes functions of the coefficients, as ``ld50 = -Intercept/`log(dose)` ``, and profiles each. `rstar` adds
    limits from the modified root r*, with any dispersion as one more parameter. For counts they have no continuity
    correction, and so match mid-p limits. There is no r* for a quasi family, the negative binomial or Firth's fit.
    """,
)
def glm(
    data: DataTable,
    formula: str,
    family: str,
    link: str | None,
    trials: Sizes | None,
    exposure: Sizes | None,
    event: str | None,
    strata: str | None,
    method: str,
    predict: Typed | None,
    compare: str | None,
    against: str | None,
    derive: dict[str, str] | None,
    rstar: bool,
    level: float,
) -> Iterator[Report]:
    if strata:
        from tui_infer.calculators.generalised.matched import check_request, conditional_logistic

        check_request(family, link, method, exposure=exposure, predict=predict, compare=compare, rstar=rstar)
        yield from conditional_logistic(data, formula, strata, trials, event, against, derive, level)
        return
    study = read_study(data, formula, family, link, trials, exposure, event=event, against=against)
    if rstar and family.startswith("quasi"):
        raise UserError(f"r* needs a likelihood, and {family} has none. Use {family[5:]}, or leave it out.", "rstar")
    if rstar and family == NEGATIVE_BINOMIAL.name:
        raise UserError(f"there is no r* for the {family} family. Use the profile limits, and leave it out.", "rstar")
    if rstar and method == "firth":
        raise UserError("r* corrects the maximum likelihood fit, not Firth's. Use ml, or leave it out.", "rstar")
    names, basis = study.design.names, study.model.basis
    kept = [names[j] for j in basis.kept]
    derived = read_derived(derive, kept, aliased=[names[j] for j in basis.aliased])
    cases = read_cases(predict, study.design, data, exposure.columns if exposure else ()) if predict else None
    means = read_means(compare, study.design) if compare else None
    if large := study.model.matrix.size > QUICK:
        yield Report(f"Fitting the model to {plural(len(study.sizes), 'row')}.", progress=0.0)
    fit = _firth(study) if method == "firth" else fit_glm(study.model)
    profiles = successive_profiles(fit, kept, derived, level, _whole_likelihood if rstar else None)

    def makers() -> Iterator[Callable[[], Report]]:
        for stage in stages(study, profiles):
            yield partial(stage_report, study, stage)
        for report in answering(stage_report(study, stage), study, stage.found.fit, means, cases, level):
            yield partial(copy, report)

    yield from paced(makers(), lambda make: make(), slow=large)


def _whole_likelihood(fit: GlmFit) -> Fit:
    return WithDispersion(fit) if fit.model.family.free_dispersion else fit


def _firth(study: Study) -> GlmFit:
    family, link = study.model.family, study.model.link
    if family not in (BINOMIAL, POISSON):
        raise UserError(f"'firth' is for binomial and poisson, not {family.name}. Use one of those, or ml.", "method")
    if study.model.constraints:
        raise UserError(f"'firth' does not suit the {link.name} link. Use {family.links[0].name}, or ml.", "method")
    return fit_firth(study.model)
