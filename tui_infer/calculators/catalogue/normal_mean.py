"""One normal sample: its mean, σ and the next value.

Known as: t test, one-sample t test, Student's t, z test, confidence interval for a mean.
"""

import math
from dataclasses import replace

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.interval_plot import stacked_intervals
from tui_infer.calculators.wording import estimate_in, evidence, given
from tui_infer.core.arrays import Array
from tui_infer.core.distributions import Normal
from tui_infer.core.elementary import Limits, NormalSample, equal_tails, summarise
from tui_infer.errors import UserError
from tui_infer.inputs.fields import FREQUENCY, LEVEL, Data, Numbers, Real
from tui_infer.report.model import Notice, Report
from tui_infer.report.numbers import interval, number, percent, plural
from tui_infer.report.plot import Curve, Plot

_CONFLICT = 2.576  # standard deviations: a right prior misses by more once in a hundred


@calculator(
    Data(optional=True),
    Numbers("y", "the observations"),
    Real("sigma", "the sd of one observation, if it is known", optional=True, low=0, strict=True, label="known σ"),
    Real("null", "the mean to test", default=0),
    Real("prior-mean", "the mean of a normal prior for μ", optional=True, rare=True),
    Real("prior-var", "that prior's variance", optional=True, low=0, strict=True, rare=True),
    FREQUENCY,
    LEVEL,
    example={"data": "sleep", "y": "gain"},
    lesson="confidence",
    notes="""
    The observations are taken as independent and normal, with mean μ and standard deviation σ. The limits and the
    two-sided p-value come from Student's t, or from the normal distribution if `sigma` is given. In large samples they
    hold well for other shapes too. The prediction limits, and the χ² limits for σ, need normality at every size.

    With `sigma`, `prior-mean` and `prior-var`, the result adds the normal posterior for μ and the predictive
    distribution of one more observation. It warns if the sample mean falls outside the central 99% of what the prior
    predicts. For a prior with σ unknown, use `bayes`.

    If all the values are equal and σ is unknown, there is no interval or test.
    """,
)
def normal_mean(
    y: Array,
    sigma: float | None,
    null: float,
    prior_mean: float | None,
    prior_var: float | None,
    frequency: Array | None,
    level: float,
) -> Report:
    prior = _prior(prior_mean, prior_var, sigma)
    sample = summarise(y, sigma, frequency)
    if sigma is None and sample.n < 2:
        raise UserError("give at least 2 values, or give sigma; found 1, which says nothing about spread.", "y")
    report = _constant(y, sample) if sigma is None and sample.sd == 0 else _confidence(y, sample, null, level)
    return report if prior is None else _with_posterior(report, sample, prior, level)


def _prior(mean: float | None, variance: float | None, sigma: float | None) -> Normal | None:
    if mean is None and variance is None:
        return None
    if mean is None or variance is None:
        raise UserError("a prior needs both prior-mean and prior-var.", "prior-mean" if mean is None else "prior-var")
    if sigma is None:
        raise UserError("a normal posterior needs σ to be known. Give sigma, or use the bayes calculator.", "sigma")
    return Normal(mean, math.sqrt(variance))


def _confidence(y: Array, sample: NormalSample, null: float, level: float) -> Report:
    limits, ahead, p_value = sample.limits(level), sample.prediction_limits(level), sample.p_value(null)
    spread = sample.sigma_limits(level) if sample.sd > 0 else Limits(math.nan, math.nan)
    share, pivot = percent(level), "t" if sample.sigma is None else "z"
    method = f"t, {sample.n - 1:,} df" if sample.sigma is None else "z, σ known"

    def plots() -> list[Plot]:
        caption = (
            f"μ lies in {interval(*limits)} with {share} confidence. One more observation is harder to pin"
            f" down: {interval(*ahead)}."
        )
        rows: dict[str, Limits | Array] = {"data": y, "mean μ": limits, "next value": ahead}
        return [stacked_intervals(rows, sample.mean, null, x="y", caption=caption)]

    return Report(
        f"The mean of {plural(sample.n, 'observation')} is {estimate_in(sample.mean, limits)}. True means from"
        f" {interval(*limits)} are consistent with the data at the {share} level ({pivot} interval). "
        + evidence(p_value, "a mean", null),
        values={
            **{"n": sample.n, "mean": sample.mean, "se": sample.se, **limits.named()},
            **{"statistic": sample.statistic(null), "p_value": p_value},
            **{**ahead.named("predict_"), "sd": sample.sd, **spread.named("sigma_")},
        },
        labels={
            "n": "",
            "se": "standard error",
            "lower": f"{share} interval for μ ({method})",
            "statistic": f"{pivot} statistic for μ = {given(null)}",
            "p_value": "p-value (two-sided)",
            "predict_lower": f"{share} prediction interval ({pivot})",
            "sd": "standard deviation s" if sample.n > 1 else "",
            "sigma_lower": f"{share} interval for σ (χ²)" if sample.sd > 0 else "",
        },
        warnings=_doubts_on_sigma(sample),
        plots=plots,
    )


def _doubts_on_sigma(sample: NormalSample) -> list[Notice]:
    if sample.sigma is None or not sample.sd > 0 or sample.sigma_limits(0.99).cover(sample.sigma):
        return []
    message = f"The data's sd, {number(sample.sd)}, is at odds with σ = {given(sample.sigma)}. If in doubt, omit sigma."
    return [Notice(code="sigma-conflict", message=message)]


def _constant(y: Array, sample: NormalSample) -> Report:
    undefined = ("lower", "upper", "p_value", "predict_lower", "predict_upper", "sigma_lower", "sigma_upper")
    message = "σ is estimated as 0, on its boundary. If the values were rounded, give more figures, or give sigma."
    caption = f"Every observation is at {given(sample.mean)}."
    return Report(
        f"All {sample.n:,} values are {given(sample.mean)}. With no spread to judge error by, there is no interval"
        " or test.",
        values={"n": sample.n, "mean": sample.mean, "se": 0, "sd": 0} | dict.fromkeys(undefined, math.nan),
        labels=dict.fromkeys(("n", "se", *undefined), "") | {"sd": "standard deviation s"},
        warnings=[Notice(code="boundary", message=message)],
        plots=lambda: [stacked_intervals({"data": y}, sample.mean, None, x="y", caption=caption)],
    )


def _with_posterior(report: Report, sample: NormalSample, prior: Normal, level: float) -> Report:
    posterior, share, distance = sample.posterior(prior), percent(level), abs(sample.conflict(prior))
    credible, ahead = equal_tails(posterior, level), equal_tails(sample.predictive(prior), level)
    conflict = (
        f"The prior and the data conflict: the sample mean is {number(distance, 3)} standard deviations from where the"
        " prior expected it. The posterior is a compromise that may suit neither, so check them both."
    )
    return replace(
        report,
        summary=f"{report.summary} Under the prior, μ lies in {interval(*credible)} with probability {share}.",
        plots=lambda: [_updating_plot(sample, prior), *report.plots()],
    ).extended(
        values={
            **{"posterior_mean": posterior.mean, "posterior_var": posterior.variance()},
            **credible.named("posterior_"),
            **ahead.named("predictive_"),
        },
        labels={
            "posterior_mean": "posterior mean",
            "posterior_var": "posterior variance",
            "posterior_lower": f"{share} interval for μ (posterior)",
            "predictive_lower": f"{share} prediction interval (posterior)",
        },
        warnings=[Notice(code="prior-conflict", message=conflict)] if distance > _CONFLICT else [],
    )


def _updating_plot(sample: NormalSample, prior: Normal) -> Plot:
    posterior, weight = sample.posterior(prior), sample.data_weight(prior)
    laws = {"posterior": posterior, "likelihood": Normal(sample.mean, sample.se), "prior": prior}
    # A wide prior is shown only where the action is.
    spans = [law.mean + min(law.sd, 2 * sample.se) * np.linspace(-4, 4, 100) for law in laws.values()]
    spans = spans[:2] if prior.sd > 5 * sample.se else spans
    mu = np.unique([*spans, np.linspace(np.min(spans), np.max(spans), 100)])
    centre = estimate_in(posterior.expectation(), equal_tails(posterior, 0.95))
    caption = (
        f"The posterior centres on {centre}: an average that gives {percent(weight)} of the weight to the sample mean"
        " and the rest to the prior mean."
    )
    return Plot([Curve(mu, law.density(mu), name) for name, law in laws.items()], x="μ", y="density", caption=caption)
