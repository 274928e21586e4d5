"""Binomial counts with an unknown number of trials.

Known as: binomial N, unknown sample size, population size.
"""

import math

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.core.arrays import Array
from tui_infer.core.binomial_index import IndexFit, fit_index, moments, profile
from tui_infer.core.distributions import cut_off
from tui_infer.inputs.fields import FREQUENCY, LEVEL, Data, Numbers
from tui_infer.report.model import Notice, Report
from tui_infer.report.numbers import interval, number, percent
from tui_infer.report.plot import Curve, HLine, Plot, Points


@calculator(
    Data(optional=True),
    Numbers("y", "the counts of successes", low=0, high=10**9, whole=True, at_least=2),
    FREQUENCY,
    LEVEL,
    example={"y": "16 18 22 25 27"},
    lesson="binomial-index",
    notes="""
    The counts are independent and binomial, each with ν trials and probability θ, both unknown. The estimate of the
    index ν maximises the profile likelihood over whole numbers, with θ = ȳ/ν. The interval holds the whole numbers
    whose profile log likelihood is within half the χ²₁ quantile of the maximum.

    As ν grows the model tends to the Poisson, and the profile levels off. So the upper limit is often infinite, and
    the estimate is too when the variance (with divisor n) reaches the mean. The problem is not regular, and the
    level is only approximate: for 5 counts with ν = 75 and θ = 0.32, the 95% interval covers about 90% of the time.
    A change of one in a count can double the estimate. A count may be up to 1,000,000,000.
    """,
)
def binomial_index(y: Array, frequency: Array | None, level: float) -> Report:
    fit = fit_index(y, level, frequency)
    mean, variance, index = moments(y, frequency)
    values = {"index": fit.index, "lower": fit.lower, "upper": fit.upper, "theta": fit.theta}
    values |= {"moment_index": index, "mean": mean, "variance": variance}
    labels = {
        "index": "number of trials ν (MLE)",
        "lower": f"{percent(level)} interval (profile likelihood)",
        "theta": "probability θ (MLE)",
        "moment_index": "ν from the mean and variance",
        "variance": "variance (divisor n)",
    }
    return Report(
        _summary(fit, level), values, {}, _warnings(fit, y), labels, plots=lambda: [_plot(y, frequency, fit, level)]
    )


def _summary(fit: IndexFit, level: float) -> str:
    if math.isnan(fit.index):
        return "Every count is zero, so the data say nothing about the number of trials."
    if math.isfinite(fit.upper):
        fitting = f"{interval(fit.lower, fit.upper)} trials" if fit.lower < fit.upper else "only that number"
    else:
        fitting = f"any number from {number(fit.lower)} up"
    estimate = f"is estimated to be {number(fit.index)}" if math.isfinite(fit.index) else "has no finite estimate"
    return (
        f"The number of trials {estimate}. The data are consistent with {fitting}, at a level of only roughly "
        f"{percent(level)}."
    )


def _warnings(fit: IndexFit, y: Array) -> list[Notice]:
    if math.isnan(fit.index):
        return [Notice(code="no-information", message="The estimate is undefined: with θ = 0, every ν fits perfectly.")]
    message = "The range of the counts depends on ν, so the level is approximate and no standard error is given."
    warnings = [Notice(code="non-regular", message=message)]
    if math.isinf(fit.index):
        message = "The variance is at least the mean, so the likelihood rises for ever towards that of Poisson counts."
        warnings.insert(0, Notice(code="infinite-estimate", message=message))
    if fit.index == y.max():
        warnings.append(Notice(code="boundary", message="The estimate is the least possible: the largest count."))
    return warnings


def _plot(y: Array, frequency: Array | None, fit: IndexFit, level: float) -> Plot:
    least = max(y.max(), 1)
    furthest = max(x for x in (least, fit.index, fit.lower, fit.upper) if math.isfinite(x))
    unbounded = math.isinf(fit.upper)
    most = 30 * furthest if unbounded else 2 * furthest - least + 2
    nu = np.unique(np.geomspace(least, most, 200).round())
    cut = cut_off(level) / 2
    if not math.isfinite(fit.index):
        ending = "never falls, so there is no upper limit"
    elif unbounded:
        ending = f"levels off {number(fit.loglik - fit.poisson_loglik, 2)} below its top, so there is no upper limit"
    else:
        ending = f"falls below it after ν = {number(fit.upper)}"
    mark = Points if len(nu) < 40 else Curve
    return Plot(
        [mark(nu, profile(y, nu, frequency) - fit.loglik, "profile"), HLine(-cut, f"{percent(level)} cut-off")],
        x="number of trials ν",
        y="log likelihood",
        x_log=most > 10 * least,
        y_range=(-2 * max(cut, 1), 0),
        caption=f"The profile log likelihood is above the cut-off from ν = {number(fit.lower)}. It {ending}.",
    )
