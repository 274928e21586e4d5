"""What else may be asked of a generalised linear model: `against`, `predict` and `compare`."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tui_infer.calculators.formula_models.adjusted_means import AdjustedMeans
from tui_infer.calculators.formula_models.cases import Cases
from tui_infer.calculators.formula_models.nesting import AGAINST, rise_test, with_comparison
from tui_infer.calculators.formula_models.pairs import Estimates, Predictor, comparing
from tui_infer.calculators.formula_models.predictions import at_cases, check_estimable, with_predictions
from tui_infer.calculators.generalised.report import (
    dispersion_df,
    interval_method,
    likelihood_of,
    statistic_name,
)
from tui_infer.calculators.generalised.study import Study
from tui_infer.core.glm import GlmFit, combined, fit_firth, fit_glm, nested_test
from tui_infer.core.inference import span, successive_sets
from tui_infer.core.model import Combinations, Interest, Status
from tui_infer.errors import laid_at
from tui_infer.report.model import Notice, Report


def answering(
    report: Report, study: Study, fit: GlmFit, means: AdjustedMeans | None, cases: Cases | None, level: float
) -> Iterator[Report]:
    """The report again and again as the answers are added. The last is whole."""
    if study.rival:
        yield (report := _with_rival(report, study, fit))
    if means:
        for latest in _comparing(report, study, fit, means, level):
            yield (report := latest)
    if cases:
        for latest in _predicting(report, study, fit, cases, level):
            yield (report := latest)
    yield replace(report, progress=1.0)


def _with_rival(report: Report, study: Study, fit: GlmFit) -> Report:
    rival, model = study.rival, study.rival_model
    assert rival
    with laid_at(AGAINST.name, always=True):
        rise, deviance = nested_test(fit, model) if rival.df else (math.nan, math.nan)
        if math.isnan(deviance):
            deviance = (fit_firth if fit.reduced and rival.rank else fit_glm)(model).deviance
    test = rise_test(rise, rival.df, fit.dispersion, dispersion_df(fit))
    return with_comparison(report, rival, likelihood_of(study, deviance, rival.rank), test, statistic_name(fit))


def _comparing(report: Report, study: Study, fit: GlmFit, means: AdjustedMeans, level: float) -> Iterator[Report]:
    def combine(wanted: Combinations) -> Estimates:
        found = combined(study.model, fit, wanted)
        return Estimates(found.estimate, found.se, found.estimable, found)

    slow = fit.status is not Status.INTERIOR
    predictor = Predictor(
        combine, dispersion_df(fit), study.quantity, study.linear, study.ratio, study.to_response, slow
    )
    notes = ["The adjusted means are for one unit of exposure."] * bool(study.exposure)
    return comparing(replace(report, notes=[*notes, *report.notes]), means, predictor, level)


def _predicting(report: Report, study: Study, fit: GlmFit, cases: Cases, level: float) -> Iterator[Report]:
    """The report as it is while the limits are found, and then with the predictions."""
    wanted, scale = cases.wanted, np.ones(len(cases.names))
    if cases.exposures is not None and study.exposure_is_offset:
        wanted = replace(wanted, offsets=wanted.offsets + np.log(cases.exposures))
    elif cases.exposures is not None:
        scale = cases.exposures
    found = combined(study.model, fit, wanted)
    warnings, places = check_estimable(cases, found.estimable), np.flatnonzero(found.estimable).tolist()
    limits = np.full((2, len(scale)), np.nan)
    for _, sets in successive_sets(found, [Interest.parameter(k) for k in places], level):
        if len(sets) == len(places):
            limits[:, places] = np.transpose([span(sets[k]) for k in range(len(places))])
        yield report
    mean, _, lower, upper = scale * study.to_response(np.array([found.estimate, found.se, *limits]))
    if (impossible := np.isnan(mean) & ~np.isnan(found.estimate)).any():
        message = f"The {study.model.link.name} link gives an impossible mean {at_cases(cases, impossible)}."
        warnings.append(Notice(code="impossible-mean", message=message))
    if (free := found.estimable & np.isnan(found.estimate)).any():
        message = f"Under separation, any mean {at_cases(cases, free)} fits as well."
        warnings.append(Notice(code="infinite-estimate", message=message))
    quantity = study.quantity
    if study.exposure and study.binary and cases.exposures is None:
        quantity += " in one unit of exposure"
    elif cases.exposures is not None and not study.binary:
        quantity = quantity.replace("rate", "mean", 1)
    columns = {"predict": mean, "mean_lower": lower, "mean_upper": upper}
    yield with_predictions(
        report, cases, columns, warnings, quantity=quantity, level=level, method=interval_method(fit)
    )
