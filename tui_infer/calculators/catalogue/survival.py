"""Censored times: Kaplan–Meier, Cox and Weibull models.

Known as: survival analysis, time to event, Kaplan-Meier, log-rank test, logrank, Cox regression, proportional hazards,
hazard ratio, Weibull regression, lognormal regression, accelerated failure time, reliability.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from tui_infer.calculators.declaration import calculator
from tui_infer.calculators.formula_models.coefficients import FORMULA
from tui_infer.calculators.formula_models.concave_report import Analysis
from tui_infer.calculators.formula_models.nesting import AGAINST
from tui_infer.calculators.lifetimes.checks import error_law, proportionality
from tui_infer.calculators.lifetimes.curves import curves_report
from tui_infer.calculators.lifetimes.study import Study, read_study
from tui_infer.calculators.profiles import DERIVE, Profiles
from tui_infer.core.arrays import Array
from tui_infer.core.concave import ConcaveFit
from tui_infer.core.survival import ERRORS, Accelerated, Cox, accelerated_model, cox_model
from tui_infer.inputs.fields import EVENT, FREQUENCY, LEVEL, Column, Data, Numbers, Select
from tui_infer.inputs.tables import DataTable
from tui_infer.report.model import Report
from tui_infer.report.numbers import percent


@calculator(
    Data(),
    replace(FORMULA, help="the model, as time ~ age + group, or time ~ 1"),
    Column("status", "the column that is 1 for an event, and 0 for a censored time"),
    replace(EVENT, help="the status that is an event, unless it is 1 or yes", rare=False),
    Select("model", "Cox's, or a law for the times", options=("cox", *ERRORS), default="cox"),
    Column("strata", "for cox, the groups that each have their own baseline hazard", optional=True, rare=True),
    Numbers("times", "when to give the Kaplan–Meier estimates; blank is round times", low=0, optional=True, rare=True),
    FREQUENCY,
    AGAINST,
    DERIVE,
    LEVEL,
    example={"data": "leukaemia", "formula": "weeks ~ treatment", "status": "relapsed"},
    lesson="censoring",
    notes="""
    Each row has one time, from 0, at which it had the event or was censored. Censoring must say nothing of the time
    still to come. A `status` that is not 0/1, yes/no or true/false needs `event`, and R's 1/2 does too. Every other
    value then counts as censored. If nothing is censored, give a condition that always holds, as `time >= 0`. Late
    entry and covariates that change with time are not provided for.

    `time ~ 1` gives one Kaplan–Meier curve. One factor, or one term with two values, gives a curve for each group and
    the log-rank test. Errors are Greenwood's, and limits are Wald's for log(−log S), as with R's `conf.type="log-log"`.
    They are undefined while the estimate is 1 and once it is 0, and so is the estimate after a censored last time. A
    median's limits are where those limits pass ½.

    `cox` maximises the partial likelihood, with Efron's rule for ties. A positive coefficient is a higher hazard, so
    a shorter time. `strata` stratifies both it and the log-rank test. The table `proportionality` has Grambsch and
    Therneau's score tests for a drift in each term's coefficients, against the Kaplan–Meier scale of time, as in R's
    `cox.zph`. A large p-value does not show that there is none.

    `weibull` and `lognormal` fit log time = formula + `scale` × error, as R's `survreg` does. Here a positive
    coefficient is a longer time. The Weibull's shape is 1/`scale`, and its hazards are proportional: `ratios` has
    each `hazard_ratio` too, and `derive` gives its limits, as `hr = exp(-age/scale)`. Their `loglik` is that of the
    times, so their `aic` can be compared with each other's, but not with Cox's.

    Errors come from the observed information, limits from the profile likelihood, and p-values from the same likelihood
    ratio. Each term is tested given those that do not contain it. A coefficient that the data send to infinity, as for
    a group with no events, has one finite limit. `against` and `derive` work as in `glm`.
    """,
)
def survival(
    data: DataTable,
    formula: str,
    status: str,
    event: str | None,
    model: str,
    strata: str | None,
    times: Array | None,
    against: str | None,
    derive: dict[str, str] | None,
    level: float,
) -> Iterator[Report]:
    study = read_study(data, formula, status, event, model, strata, against)
    curves = curves_report(study, times, level)
    yield from (
        _cox(study, curves, derive, level) if model == "cox" else _parametric(study, model, curves, derive, level)
    )


def _cox(study: Study, curves: Report, derive: Mapping[str, str] | None, level: float) -> Iterator[Report]:
    analysis = Analysis(
        study.design,
        study.rival,
        lambda each: cox_model(each.matrix, study.times, study.events, each.offset, each.frequency, study.strata),
        ratio="hazard ratio",
        subject="hazard is",
        cause="By some combination of the columns every event is at the top of its risk set, as when a group has none",
        conditioned="risk set",
    )
    checks: list[Report] = []

    def finish(report: Report, found: Profiles[ConcaveFit[Cox]]) -> Report:
        checks[:] = checks or [proportionality(study, found.fit, level)]
        note = "Cox's model, with Efron's rule for ties: a positive coefficient is a higher hazard."
        own = Report("", labels={"loglik": "partial log likelihood"}, notes=[note] * bool(found.names))
        return _together(study, report, curves, own, *checks)

    return analysis.reports(derive, level, finish)


def _parametric(
    study: Study, model: str, curves: Report, derive: Mapping[str, str] | None, level: float
) -> Iterator[Report]:
    times, events = study.design.response, study.events
    analysis = Analysis(
        study.design,
        study.rival,
        lambda each: accelerated_model(each.matrix, times, events, ERRORS[model], each.offset, each.frequency),
        ratio="time ratio",
        subject="time to the event is",
        cause="Some censored times can be made as long as we like without moving any event, as when a group has none",
    )

    def finish(report: Report, found: Profiles[ConcaveFit[Accelerated]]) -> Report:
        fit, (lower, upper) = found.fit, found.limits[-1]
        own = Report(
            "",
            values={"scale": fit.estimate[-1], "scale_se": fit.se[-1], "scale_lower": lower, "scale_upper": upper},
            labels={
                "scale": "scale of log time" + " (1/shape)" * (model == "weibull"),
                "scale_se": "",
                "scale_lower": f"its {percent(level)} profile interval",
            },
            notes=[f"The {model} model is linear in log time: a positive coefficient is a longer time."],
            plots=lambda: [error_law(fit, model)],
        )
        report = _with_hazard_ratios(report, fit.estimate[-1]) if model == "weibull" else report
        return _together(study, report, curves, own)

    return analysis.reports(derive, level, finish)


def _with_hazard_ratios(report: Report, scale: float) -> Report:
    """Their limits are left to `derive`: a profile for each would more than double the work."""
    coefficients = report.tables["coefficients"]
    ratios = {
        name: {**row, "hazard_ratio": np.exp(-coefficients[name]["estimate"] / scale)}
        for name, row in report.tables["ratios"].items()
    }
    note = "A hazard ratio is exp(−coefficient/scale). Give that to derive for its limits."
    report = report.extended(tables={"ratios": ratios}, labels={"ratios/hazard_ratio": "hazard ratio"})
    return replace(report, notes=[*report.notes, *[note] * bool(ratios)])


def _together(study: Study, fitted: Report, curves: Report, *others: Report) -> Report:
    parts = (fitted, curves, *others)
    return Report(
        " ".join([*filter(None, (part.summary for part in parts)), f"An event is {study.event}."]),
        values={"n": 0, "events": 0} | {key: x for part in (fitted, *others, curves) for key, x in part.values.items()},
        tables={name: table for part in (fitted, *others, curves) for name, table in part.tables.items()},
        warnings=[*(notice for part in parts for notice in part.warnings), *study.warnings],
        labels={key: label for part in parts for key, label in part.labels.items()},
        notes=[note for part in (*others, fitted, curves) for note in part.notes],
        plots=lambda: [plot for part in (curves, *others, fitted) for plot in part.plots()],
    )
