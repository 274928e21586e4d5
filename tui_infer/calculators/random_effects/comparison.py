"""The field `against` of `mixed`: a likelihood ratio test of fixed terms or of random ones, but not of both at once."""

from dataclasses import replace

from tui_infer.calculators.formula_models.nesting import AGAINST, Likelihood, Rival, rise_test, with_comparison
from tui_infer.calculators.random_effects.model import MixedModel, MixedRival
from tui_infer.calculators.wording import p_is
from tui_infer.core.distributions import ChiSquared
from tui_infer.core.mixed import Groups, MixedFit, fit_mixed
from tui_infer.errors import UserError, laid_at
from tui_infer.report.model import Report
from tui_infer.report.numbers import number, plural

_NO_RISE = 1e-7  # of log likelihood: two fits that differ by less are one


def with_rival(report: Report, model: MixedModel, rival: MixedRival) -> Report:
    with laid_at(AGAINST.name, always=True):
        ours, theirs = set(model.random.names), set(rival.random.names if rival.random else ())
        untied = len(theirs) > 1 and rival.correlated != model.fit.correlated
        if ours == theirs and not untied:
            return _of_fixed_terms(report, model, rival.fixed)
        if not rival.fixed.nested or rival.fixed.df:
            fault = "both its fixed and its random terms differ from the formula's."
            raise UserError(f"{fault} Change one kind at a time: to test fixed terms, repeat the random term.")
        if ours == theirs and model.fit.correlated:
            return _of_random_terms(report, model, rival, on_boundary=False)
        if theirs < ours and len(ours - theirs) == 1 and not untied:
            return _of_random_terms(report, model, rival, on_boundary=True)
        fault = "the likelihood ratio has a known law only if the random term loses one effect, or its correlations."
        raise UserError(f"{fault} Give the formula's own random term with one such change.")


def _of_fixed_terms(report: Report, model: MixedModel, rival: Rival) -> Report:
    """By maximum likelihood, since restricted likelihoods with different fixed terms are of different data."""
    fit, restricted = model.fit, model.fit.criterion.restricted
    groups = Groups(rival.design.matrix, rival.design.net_response, model.random.matrix, model.factor.codes)
    if groups.exact or groups.within_df < 1:
        raise UserError("it fits every group's rows exactly, so its likelihood has no maximum. Use fewer terms.")
    ours = _likelihood(fit_mixed(fit.groups, False, fit.correlated) if restricted else fit)
    theirs = _likelihood(fit_mixed(groups, False, fit.correlated))
    test, aic = rise_test(_rise(ours, theirs), rival.df), ours.values["aic"]
    compared = with_comparison(report.extended(values={"ml_aic": aic, "aic": aic}), rival, theirs, test, "LR χ²")
    note = "The two models are compared by maximum likelihood. With few groups, a term's F test is the safer."
    return replace(compared, notes=[*report.notes, note]).extended(
        values={"aic": report.values["aic"]}, labels={"ml_aic": "AIC, by ML" * restricted}
    )


def _of_random_terms(report: Report, model: MixedModel, rival: MixedRival, on_boundary: bool) -> Report:
    """An effect that takes k parameters with it has the law ½χ²ₖ₋₁ + ½χ²ₖ (Stram and Lee, 1994).

    Both fits have the formula's fixed columns, as a restricted likelihood moves with their units.
    """
    design, fit = model.design, model.fit
    if rival.random:
        groups = Groups(design.matrix, design.net_response, rival.random.matrix, model.factor.codes)
        theirs = _likelihood(fit_mixed(groups, fit.criterion.restricted, rival.correlated))
    else:
        theirs = Likelihood(fit.without_effects().loglik, fit.groups.p + 1)
    ours = _likelihood(fit)
    rise, df = _rise(ours, theirs), ours.parameters - theirs.parameters
    dfs = [df - 1, df] if on_boundary else [df]
    p_value = sum(float(ChiSquared(k).sf(rise) if k else not rise) for k in dfs) / len(dfs)
    values = {f"against_{key}": value for key, value in theirs.values.items()}
    values |= {"comparison_statistic": rise, "comparison_df": df, "comparison_p_value": p_value}
    labels = dict.fromkeys(values, "") | {"comparison_statistic": "LR against the other"}
    labels["comparison_p_value"] = "its p-value"
    fewer = plural(df, "variance parameter" if on_boundary else "correlation")
    note = f"A variance of 0 is a boundary, so the LR is referred to an equal mixture of χ² on {df - 1} and {df} df."
    return replace(
        report,
        summary=f"{report.summary} Against the model with {fewer} fewer, LR = {number(rise)} ({p_is(p_value)}).",
        notes=[*report.notes, *[note] * on_boundary],
    ).extended(values=values, labels=labels)


def _likelihood(fit: MixedFit) -> Likelihood:
    return Likelihood(fit.loglik, fit.groups.p + len(fit.theta))


def _rise(ours: Likelihood, theirs: Likelihood) -> float:
    gain = ours.loglik - theirs.loglik
    return 2 * gain if gain > _NO_RISE else 0.0
