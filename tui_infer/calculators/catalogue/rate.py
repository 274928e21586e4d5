"""A rate of events, from counts or from waiting times.

Known as: Poisson test, incidence rate, exponential mean.
"""

import math
from dataclasses import replace

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.wording import estimate_in, evidence, given
from tui_infer.core.arrays import Array, total_of
from tui_infer.core.distributions import LARGEST_COUNT
from tui_infer.core.elementary import Counts, Limits, Waits, dispersion
from tui_infer.errors import UserError
from tui_infer.inputs.fields import FREQUENCY, LEVEL, Data, Numbers, Real
from tui_infer.report.model import Notice, Report, rows_left_out
from tui_infer.report.numbers import interval, number, percent, plural
from tui_infer.report.plot import Curve, Mark, Plot, Shade, VLine

_EXACT_FIT = 1e-20  # a dispersion that is only rounding error, squared
_LEAST_TIME, _MOST_TIME = 1e-290, 1e300  # so that a count over the time is a float


@calculator(
    Data(optional=True),
    Numbers("counts", "the numbers of events", optional=True, low=0, whole=True, keep_missing=True),
    Numbers(
        "exposure",
        "the time at risk for each count; 1 if left blank",
        optional=True,
        low=0,
        keep_missing=True,
        one_for_all=True,
    ),
    Numbers("waits", "in place of counts, the times between events", optional=True, low=0),
    Real("null", "a rate to test", optional=True, low=0),
    FREQUENCY,
    LEVEL,
    example={"data": "ships", "counts": "incidents", "exposure": "service"},
    lesson="rates-and-proportions",
    notes="""
    Events are taken to occur independently at one constant rate: a Poisson process. The estimate is the number of
    events over the total time. There may be up to 1e15 events.

    For `counts`, the limits are Garwood's exact ones, and the p-value adds up the totals that are no more probable
    under `null` than the one seen. A single `exposure` applies to each count. `dispersion` is Pearson's X²/df, which
    is near 1 for Poisson counts. If it is above 1, and Potthoff and Whittinghill's test finds extra scatter at the 5%
    level, the summary uses the quasi-Poisson limits: t limits for the log of the rate, from `quasi_se`.

    For `waits`, each of which must end in an event, the limits come from the gamma distribution of their total, and
    the p-value is twice the smaller tail. If some are unfinished, use `survival`, or `fit` with a `status`.
    """,
)
def rate(
    counts: Array | None,
    exposure: Array | None,
    waits: Array | None,
    null: float | None,
    frequency: Array | None,
    level: float,
) -> Report:
    if waits is not None:
        if counts is not None or exposure is not None:
            raise UserError("give either waits, or counts with their exposure, but not both.", "waits")
        return _from_waits(waits, frequency, null, level)
    if counts is None:
        raise UserError("this is needed: give counts of events, or the waits between them.", "counts")
    return _from_counts(counts, np.ones(1) if exposure is None else exposure, frequency, null, level)


def _from_waits(waits: Array, frequency: Array | None, null: float | None, level: float) -> Report:
    total = Waits(waits.size if frequency is None else frequency.sum(), _total_time(waits, frequency, "waits"))
    report = _exact(total, "gamma", null, level)
    mean_wait = Limits(1 / report.values["upper"], 1 / report.values["lower"])
    return report.extended(
        values={"mean_wait": total.time / total.events, **mean_wait.named("wait_")},
        labels={"mean_wait": "mean wait", "wait_lower": f"{percent(level)} interval (exact gamma)"},
    )


def _from_counts(counts: Array, exposure: Array, frequency: Array | None, null: float | None, level: float) -> Report:
    counts, exposure, frequency, missing = _usable_rows(counts, exposure, frequency)
    total = Counts(total_of(counts, frequency), _total_time(exposure, frequency, "exposure"))
    if total.events > LARGEST_COUNT:
        raise UserError(f"these add up to {number(total.events)}, and the limit is 1e15.", "counts")
    scatter = dispersion(counts, exposure, total, frequency)
    report = _exact(total, "Poisson", null, level)
    # Counts that fit exactly give no measure of error.
    quasi = scatter.limits(level) if scatter.factor > _EXACT_FIT else Limits(math.nan, math.nan)
    labels = {
        "dispersion": "dispersion (X²/df; near 1 if Poisson)",
        "quasi_se": "standard error (quasi-Poisson)",
        "quasi_lower": f"{percent(level)} interval (quasi-Poisson)",
    }
    if math.isnan(scatter.factor) or counts.max() <= 1:  # single events cannot show a dispersion
        labels = dict.fromkeys(labels, "")
    summary, warnings = report.summary, []
    if not total.events:
        message = "With no events the estimate is on the boundary, at 0, and only the upper limit tells anything."
        warnings = [Notice(code="boundary", message=message)]
    elif scatter.factor > 1 and scatter.p_value < 0.05:
        summary = _summary(total, quasi, "quasi-Poisson", level)
        if null is not None:
            summary += " " + evidence(scatter.log_rate.p_value(np.log(null)), "a rate", null)
        message = (
            f"The counts vary {number(scatter.factor, 3)} times as much as Poisson counts would. The summary allows for"
            " that; the exact interval and test do not, and so claim too much."
        )
        warnings = [Notice(code="overdispersion", message=message)]
    return replace(
        report,
        summary=summary,
        values={**report.values, "dispersion": scatter.factor, "quasi_se": scatter.se, **quasi.named("quasi_")},
        labels={**report.labels, **labels},
        warnings=warnings + missing,
    )


def _usable_rows(
    counts: Array, exposure: Array, frequency: Array | None
) -> tuple[Array, Array, Array | None, list[Notice]]:
    """The rows that have a count and some exposure, and a warning for those with a value missing."""
    if exposure.size not in (1, counts.size):
        message = f"there are {plural(counts.size, 'count')} but {exposure.size:,} exposures. Give one for each."
        raise UserError(message, "exposure")
    exposure = np.broadcast_to(exposure, counts.shape)
    missing = 0
    if not (exposure.min() > 0 and counts.min() >= 0):  # false too if any is NaN
        if (impossible := (exposure == 0) & (counts > 0)).any():
            message = f"value {impossible.argmax() + 1} is 0, but its count is not. Events need an exposure above 0."
            raise UserError(message, "exposure")
        incomplete = np.isnan(counts) | np.isnan(exposure)
        usable, missing = ~incomplete & (exposure > 0), int(incomplete.sum())
        counts, exposure = counts[usable], exposure[usable]
        frequency = None if frequency is None else frequency[usable]
    return counts, exposure, frequency, rows_left_out(missing)


def _total_time(times: Array, frequency: Array | None, field: str) -> float:
    total = float(total_of(times, frequency))
    if total == 0:
        raise UserError("the total time is 0. Give at least 1 complete value above 0.", field)
    if not _LEAST_TIME < total < _MOST_TIME:
        raise UserError(f"the total time is {number(total)}. Choose units that put it within 1e-290 to 1e300.", field)
    return total


def _summary(total: Counts | Waits, limits: Limits, method: str, level: float) -> str:
    return (
        f"With {plural(total.events, 'event')} in a total time of {number(total.time, 6)}, the rate is estimated as"
        f" {estimate_in(total.estimate, limits)} per unit of time. Rates from {interval(*limits)} are consistent with"
        f" the data at the {percent(level)} level ({method} interval)."
    )


def _exact(total: Counts | Waits, method: str, null: float | None, level: float) -> Report:
    limits, share = total.limits(level), percent(level)
    summary = _summary(total, limits, "exact", level)
    values = {"estimate": total.estimate, **limits.named()}
    labels = {"estimate": "rate", "lower": f"{share} interval (exact {method})"}
    if null is not None:
        values["p_value"] = total.p_value(null)
        labels["p_value"] = f"p-value for {given(null)} (exact, two-sided)"
        summary += " " + evidence(values["p_value"], "a rate", null)
    return Report(summary, values, labels=labels, plots=lambda: [_plot(total, limits, null, share)])


def _plot(total: Counts | Waits, limits: Limits, null: float | None, share: str) -> Plot:
    shown = total.limits(0.9995)
    rates = np.unique([np.linspace(*shown, 200), np.linspace(*limits, 200)])
    height, inside = np.exp(total.log_relative_likelihood(rates)), limits.cover(rates)
    marks: list[Mark] = [Shade(rates[inside], height[inside], f"{share} interval"), Curve(rates, height)]
    if null is not None and abs(null - total.estimate) < 2 * (shown.upper - shown.lower):
        marks.append(VLine(null, "null"))
    caption = (
        f"The likelihood peaks at {estimate_in(total.estimate, limits)}. The shading marks the exact {share} interval,"
        f" {interval(*limits)}."
    )
    return Plot(marks, x="rate", y="relative likelihood", caption=caption)
