"""Whether a model suits the data: proportional hazards for Cox's, and the law of the errors for the others."""

import math

import numpy as np

from tui_infer.calculators.formula_models.nesting import rise_test
from tui_infer.calculators.lifetimes.study import Study
from tui_infer.calculators.wording import listed, p_is
from tui_infer.core.concave import ConcaveFit
from tui_infer.core.distributions import cut_off
from tui_infer.core.model import Status
from tui_infer.core.survival import Accelerated, Cox, drift, effects_by_period, kaplan_meier
from tui_infer.report.model import Notice, Report
from tui_infer.report.numbers import number, percent
from tui_infer.report.plot import Curve, HLine, Intervals, Mark, Plot, Points, steps

_ALL = "all together"
_DOUBTFUL = 0.05  # the p-value of the test of all the terms together, below which there is a warning
_PERIODS, _EVENTS_IN_A_PERIOD = 8, 7  # the most, and the fewest
_MOST_PLOTS = 4


def proportionality(study: Study, fit: ConcaveFit[Cox], level: float) -> Report:
    if not fit.kept:
        return Report("")
    if fit.status is Status.INFINITE:
        return Report("", notes=["Proportional hazards are not checked, since an estimate is infinite."])
    design, found = study.design, drift(fit, study.everyone)
    places = {term: [fit.kept.index(j) for j in design.terms[term] if j in fit.kept] for term in design.containing}
    tests = {term: rise_test(*found.test(own)) for term, own in places.items() if own}
    whole, warnings = rise_test(*found.test(range(len(fit.kept)))), []
    ranked = sorted(tests, key=lambda term: np.nan_to_num(tests[term]["p_value"], nan=1))
    if whole["p_value"] < _DOUBTFUL:
        message = (
            f"The hazards may not be proportional ({p_is(whole['p_value'])}), most clearly for {listed(ranked[:1])}. "
            "Its hazard ratio is then an average over these times. A factor can be given as the strata instead."
        )
        warnings.append(Notice(code="not-proportional", message=message))
    return Report(
        "",
        values={"proportionality_p_value": whole["p_value"]},
        tables={"proportionality": tests | ({_ALL: whole} if len(tests) > 1 else {})},
        labels={
            "proportionality_p_value": "",
            "proportionality": "drift in the hazard ratio",
            "proportionality/statistic": "score χ²",
        },
        warnings=warnings,
        plots=lambda: _drift_plots(study, fit, [place for term in ranked for place in places[term]], level),
    )


def _drift_plots(study: Study, fit: ConcaveFit[Cox], places: list[int], level: float) -> list[Plot]:
    periods = min(_PERIODS, int(study.everyone.events.sum() // _EVENTS_IN_A_PERIOD))
    if periods < 2:
        return []
    times, effects, errors = effects_by_period(fit, periods)
    plots = []
    for place in places[:_MOST_PLOTS] if len(times) > 1 else []:
        name, own, reach = (
            study.design.names[fit.kept[place]],
            effects[:, place],
            math.sqrt(cut_off(level)) * errors[:, place],
        )
        marks: list[Mark] = [
            Intervals(own - reach, own + reach, f"{percent(level)} limits", at=times, vertical=True),
            Points(times, own, "in each period"),
            HLine(fit.estimate[place], "overall"),
        ]
        caption = (
            f"By Schoenfeld's residuals, the coefficient of {name} is about {number(own[0], 2)} in the first of "
            f"{len(times)} periods and {number(own[-1], 2)} in the last. Under proportional hazards it is constant."
        )
        plots.append(Plot(marks, x=study.design.response_name, y=f"coefficient of {name}", caption=caption))
    return plots


def error_law(fit: ConcaveFit[Accelerated], model: str) -> Plot:
    """The residuals are censored as the times are, so they are shown by their own Kaplan–Meier curve."""
    part = fit.part
    curve = kaplan_meier(part.residuals(fit.theta), ~part.events, part.counts)
    w = np.linspace(curve.times[curve.events > 0][0] - 0.5, curve.times[-1], 200)
    fitted, at_steps = (np.exp(part.errors(each, np.zeros(len(each), bool))[0]) for each in (w, curve.times))
    gap = np.abs([curve.surviving - at_steps, np.append(1, curve.surviving[:-1]) - at_steps]).max()
    marks: list[Mark] = [steps(curve.times, curve.surviving, "residuals", start=w[0]), Curve(w, fitted, model)]
    caption = f"The Kaplan–Meier curve of the residuals is within {number(gap, 2)} of the {model} model's."
    return Plot(
        marks, x="(log time − fitted)/scale", y="surviving", caption=caption, x_range=(w[0], w[-1]), y_range=(0, 1)
    )
