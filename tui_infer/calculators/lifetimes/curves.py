"""What needs no model: Kaplan–Meier curves, their medians and the log-rank test."""

import math

import numpy as np

from tui_infer.calculators.formula_models.coefficients import coefficient_table
from tui_infer.calculators.lifetimes.study import Study
from tui_infer.calculators.wording import given, joined, p_is
from tui_infer.core.arrays import Array
from tui_infer.core.distributions import ChiSquared
from tui_infer.core.survival import Survivor, log_rank
from tui_infer.report.axis import round_numbers
from tui_infer.report.model import Record, Report
from tui_infer.report.numbers import interval, number, percent
from tui_infer.report.plot import Curve, Mark, Plot, Points, steps

MOST_CURVES = 6  # that can be told apart in a plot, or followed in a table

_MOST_TIMES = 6
_FEW_LEFT = 0.1  # the share still at risk, beyond which the curves say little
_MOST_TICKED = 30  # censored times in a curve: more would hide it


def curves_report(study: Study, times: Array | None, level: float) -> Report:
    curves, share = study.curves, percent(level)
    groups = {name: _group(curve, level) for name, curve in curves.items()}
    values, summary = {"events": study.everyone.events.sum()}, ""
    if study.groups:
        test = log_rank(study.times, study.events, study.groups.codes, study.design.frequency, study.strata)
        p_value = float(ChiSquared(test.df).sf(test.statistic)) if test.df else math.nan
        values |= {"logrank_statistic": test.statistic, "logrank_df": test.df, "logrank_p_value": p_value}
        groups = {name: {**row, "expected": e} for (name, row), e in zip(groups.items(), test.expected, strict=True)}
        summary = f"The log-rank test gives {p_is(p_value)}." if test.df else ""
    elif not study.design.containing:
        summary = _median_sentence(study, groups["all"], share)
    surviving: dict[str, Record] = {}
    for name, curve in curves.items():
        when = _round_times(study, curve) if times is None else times
        figures = dict(zip(("at_risk", "estimate", "se", "lower", "upper"), curve.at(when, level), strict=True))
        surviving |= coefficient_table([f"{name} at " * bool(study.groups) + given(t) for t in when], **figures)
    unreached = any(math.isnan(row["median"]) for row in groups.values())
    return Report(
        summary,
        values=values,
        tables={"groups": groups, "survival": surviving},
        labels={
            "logrank_statistic": "stratified " * (study.strata is not None) + "log-rank χ²",
            "logrank_df": "its degrees of freedom",
            "logrank_p_value": "its p-value",
            "groups": next(iter(study.design.containing)) if study.groups else "group",
            "groups/n": "rows",
            "median_lower": f"{share} log-log interval",
            "survival": f"Kaplan–Meier, by {study.design.response_name}",
            "at_risk": "at risk",
            "survival/lower": f"{share} log-log interval",
        },
        notes=["A median is undefined where the curve never falls to ½."] * unreached,
        plots=lambda: _plots(study, level),
    )


def _round_times(study: Study, curve: Survivor) -> Array:
    """The same for every curve, until its own times end. A few very long times do not stretch them."""
    everyone = study.everyone
    reach = everyone.times[everyone.at_risk >= _FEW_LEFT * everyone.at_risk[0]][-1]
    times = np.array(round_numbers(0, reach or 1, _MOST_TIMES)[1:] * (len(study.curves) <= MOST_CURVES))
    return times[: np.searchsorted(times, curve.times[-1]) + 1]


def _group(curve: Survivor, level: float) -> Record:
    median = dict(zip(("median", "median_lower", "median_upper"), curve.median(level), strict=True))
    return {"n": curve.at_risk[0], "events": curve.events.sum(), **median}


def _median_sentence(study: Study, row: Record, share: str) -> str:
    name, curve = study.design.response_name, study.everyone
    if math.isnan(row["median"]):
        return (
            f"The median is not reached: {percent(curve.surviving[-1])} last beyond {name} = {given(curve.times[-1])}."
        )
    limits = interval(row["median_lower"], row["median_upper"])
    return f"The Kaplan–Meier median of {name} is {number(row['median'])} ({share} log-log interval {limits})."


def _plots(study: Study, level: float) -> list[Plot]:
    """All the curves together, and then each with its limits."""
    curves = study.curves if len(study.curves) <= MOST_CURVES else {"all": study.everyone}
    last = float(study.times.max()) or 1.0
    ticks = np.array(round_numbers(0, last, _MOST_TIMES))

    def plot(marks: list[Mark], opening: str, names: list[str]) -> Plot:
        counts = {name: ", ".join(f"{n:.0f}" for n in curves[name].at(ticks, level)[0]) for name in names}
        at_risk = "; ".join(f"{name}: " * (len(names) > 1) + text for name, text in counts.items())
        caption = f"{opening} At risk at {joined([given(t) for t in ticks])} are {at_risk}."
        return Plot(
            marks, x=study.design.response_name, y="surviving", caption=caption, x_range=(0, last), y_range=(0, 1)
        )

    plots = []
    if len(curves) > 1:
        marks: list[Mark] = [steps(curve.times, curve.surviving, name) for name, curve in curves.items()]
        plots.append(plot([*marks, *_censored(*curves.values())], "Kaplan–Meier curves.", list(curves)))
    for name, curve in curves.items():
        limits: list[Curve] = [
            steps(curve.times, each, f"{percent(level)} limits", np.nan) for each in curve.limits(level)
        ]
        marks = [steps(curve.times, curve.surviving, name), *limits, *_censored(curve)]
        plots.append(plot(marks, f"Kaplan–Meier for {name}, with pointwise log-log limits.", [name]))
    return plots


def _censored(*curves: Survivor) -> list[Mark]:
    lost = [-np.diff(curve.at_risk, append=0) > curve.events for curve in curves]
    x, y = np.hstack([[curve.times[at], curve.surviving[at]] for curve, at in zip(curves, lost, strict=True)])
    return [Points(x, y, "censored")] if 0 < len(x) <= _MOST_TICKED else []
